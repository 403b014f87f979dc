//! Merges the instances of a class template, and the uses of those as types.

use super::merger::Merger;
use super::parameter::{Argument, ParameterKind};
use super::{Generic, each, require, same};
use crate::analysis::ownership::{has_reversed_fields, holds};
use crate::analysis::uses::Item;
use crate::emit::record::has_hidden_fields;
use crate::ir::*;

/// The Rust form of `std::vector`, the one library class whose argument may be a parameter.
const VECTOR: &str = "Vec<$T0>";

impl Merger<'_> {
    pub fn class(mut self) -> Option<Generic> {
        let records = self.generic.instances.iter().map(|item| match *item {
            Item::Record(id) => Some(id),
            _ => None,
        });
        let records: Vec<_> = records.collect::<Option<_>>()?;
        require(records.iter().all(|&id| has_natural_layout(self.program, &self.program[id])))?;
        same(records.iter().map(|&id| {
            let record = &self.program[id];
            let names = Vec::from_iter(record.fields.iter().map(|field| &field.name));
            let has_own = [record.destructor, record.copy_constructor].map(|own| own.is_some());
            let is_on_device = self.plan.on_device.contains(&Item::Record(id));
            (names, has_own, is_on_device, self.plan.without_clone.contains(&id))
        }))?;
        let class = self.applied(&records, self.own_arguments())?;
        // Rust wants a use of each type parameter, and the class's own name is none.
        let fields = &self.generics.program[class.record()?].fields;
        let is_used = |parameter: &Type| {
            fields.iter().any(|field| self.mentions(&field.ty, parameter, class.record()))
        };
        require(self.generic.parameters.iter().all(|parameter| match &parameter.kind {
            ParameterKind::Type(own) => is_used(&own.stand_in),
            ParameterKind::Constant(_) => true,
        }))?;
        self.generic.class = Some(class);
        Some(self.generic)
    }

    /// A generic class or a vector, with the arguments that make it each of these records.
    pub fn class_type(&mut self, records: &[RecordId]) -> Option<Type> {
        if let Some(&known) = self.classes.get(records) {
            return Some(Type::new(TypeKind::Record(known)));
        }
        let is_vector = |&id: &RecordId| {
            let mapping = self.program[id].declaration.mapping.as_ref();
            mapping.is_some_and(|mapping| mapping.get("rust") == Some(VECTOR))
        };
        if !records.iter().all(is_vector) {
            let items = Vec::from_iter(records.iter().copied().map(Item::Record));
            let arguments = self.generic_arguments(&items)?;
            return self.applied(records, arguments);
        }
        let declarations = records.iter().map(|&id| &self.program[id].declaration);
        let mut vector = self.program[records[0]].clone();
        vector.declaration.template_arguments =
            self.template_arguments(&Vec::from_iter(declarations))?;
        let id = self.generics.program.add_record(vector);
        self.classes.insert(records.to_vec(), id);
        Some(Type::new(TypeKind::Record(id)))
    }

    /// A new record that has the merged fields of `records`.
    fn applied(&mut self, records: &[RecordId], arguments: Vec<Argument>) -> Option<Type> {
        let originals = Vec::from_iter(records.iter().map(|&id| &self.program[id]));
        // With no size and no offsets, it needs no padding.
        let layout = Some(Layout { size: 0, align: 1 });
        let mut record = Record { layout, ..originals[0].clone() };
        record.declaration.template_arguments.clear();
        let id = self.generics.program.add_record(record);
        self.generics.applied_classes.insert(id, (Item::Record(records[0]), arguments));
        self.classes.insert(records.to_vec(), id);
        for index in 0..originals[0].fields.len() {
            let ty = self.ty(&each(&originals, |record| Some(&record.fields.get(index)?.ty))?)?;
            let field = &mut self.generics.program[id].fields[index];
            (field.ty, field.offset_in_bits) = (ty, 0);
        }
        Some(Type::new(TypeKind::Record(id)))
    }

    /// Whether the merged type `ty` names `parameter`, other than as an argument of `ignored`.
    pub fn mentions(&self, ty: &Type, parameter: &Type, ignored: Option<RecordId>) -> bool {
        let mentions = |inner: &Type| self.mentions(inner, parameter, ignored);
        match ty.record() {
            _ if ty.kind() == parameter.kind() => true,
            None => ty.pointee().or(ty.element()).is_some_and(mentions),
            Some(id) if Some(id) == ignored => false,
            Some(id) if let Some((_, arguments)) = self.generics.applied_classes.get(&id) => {
                arguments.iter().any(|own| matches!(own, Argument::Type(ty) if mentions(ty)))
            }
            Some(id) => (self.generics.program[id].declaration.template_arguments.iter())
                .any(|own| matches!(own, TemplateArgument::Type(ty) if mentions(ty))),
        }
    }
}

/// Whether `repr(C)` and a list of its fields are all that the record needs.
fn has_natural_layout(program: &Program, record: &Record) -> bool {
    let fields = || record.fields.iter();
    let alignment = fields().filter_map(|field| program.align_of(&field.ty)).max().unwrap_or(1);
    let copies_itself =
        |part: &Record| part.declaration.mapping.is_none() && part.copy_constructor.is_some();
    !has_hidden_fields(program, record)
        && record.packing.is_none()
        && record.layout.is_some_and(|layout| layout.align == alignment)
        && fields()
            .all(|field| field.mapping.is_none() && !holds(program, &field.ty, &copies_itself))
        && !has_reversed_fields(program, record)
}
