//! The state of merging one template's instances, and the parameters that it starts with.

use super::parameter::*;
use super::{Generic, Generics, Lessons, each, require, same};
use crate::analysis::uses::Item;
use crate::emit::names::{camel, shouty, variant};
use crate::emit::plan::Plan;
use crate::ir::*;
use proc_macro2::Ident;
use std::collections::HashMap;

/// Each method takes a node of every instance, and gives the node that stands for them all, or
/// `None` to refuse the template.
pub struct Merger<'a> {
    pub plan: &'a Plan<'a>,
    /// The program that the instances are in.
    pub program: &'a Program,
    /// The templates that are merged so far.
    pub generics: &'a mut Generics,
    pub lessons: &'a mut Lessons,
    pub generic: Generic,
    /// The instances, if they are functions.
    pub functions: Vec<FunctionId>,
    /// The record that stands for each list of a class's instances.
    pub classes: HashMap<Vec<RecordId>, RecordId>,
    /// Those of the merged function.
    pub locals: Vec<Local>,
    /// The first instance's callees that every instance calls at the same place.
    pub fixed_callees: Vec<FunctionId>,
}

impl<'a> Merger<'a> {
    pub fn new(
        plan: &'a Plan<'a>,
        generics: &'a mut Generics,
        lessons: &'a mut Lessons,
        instances: &[Item],
    ) -> Option<Self> {
        let functions = instances.iter().filter_map(|item| match *item {
            Item::Function(id) => Some(id),
            _ => None,
        });
        let mut merger = Self {
            plan,
            program: plan.program,
            generics,
            lessons,
            generic: Generic { instances: instances.to_vec(), ..Generic::default() },
            functions: functions.collect(),
            classes: HashMap::new(),
            locals: Vec::new(),
            fixed_callees: Vec::new(),
        };
        merger.declare_parameters()?;
        Some(merger)
    }

    pub fn first(&self) -> FunctionId {
        self.functions[0]
    }

    /// The arguments that pass each parameter on.
    pub fn own_arguments(&self) -> Vec<Argument> {
        self.generic.parameters.iter().map(Parameter::as_argument).collect()
    }

    fn declare_parameters(&mut self) -> Option<()> {
        let (program, first) = (self.program, self.generic.instances[0]);
        let own =
            Vec::from_iter(self.generic.instances.iter().map(|item| item.declaration(program)));
        let mut outer_count = 0;
        if let Some(class) = self.generics.class_of(first).filter(|_| !self.functions.is_empty()) {
            let outer = each(&own, |member| Some(&program[member.parent?].declaration))?;
            let positions = self.generics.items[&class].parameters.iter().map(|own| own.position);
            for position in Vec::from_iter(positions) {
                self.declare_parameter(&outer, position, position, true)?;
            }
            outer_count = outer[0].template_arguments.len();
        }
        for index in 0..same(own.iter().map(|own| own.template_arguments.len()))? {
            self.declare_parameter(&own, index, outer_count + index, false)?;
        }
        // Instances that Rust took for one would share their `__shared__` variables.
        let parameters = &self.generic.parameters;
        let are_apart =
            |one, other| parameters.iter().any(|own| own.separates(program, one, other));
        require((0..own.len()).all(|one| (0..one).all(|other| are_apart(one, other))))
    }

    /// Declares a parameter for the argument at `index`, if that differs.
    fn declare_parameter(
        &mut self,
        declarations: &[&Declaration],
        index: usize,
        position: usize,
        is_of_class: bool,
    ) -> Option<()> {
        let arguments = each(declarations, |own| own.template_arguments.get(index))?;
        let original = declarations[0].template_parameters.get(index).map_or("", |name| name);
        // Parameters that always have the same argument cannot be told apart, so they are one.
        let (name, kind) = if let Some(types) = varying_types(self.program, &arguments)
            && self.type_parameter(&Vec::from_iter(&types)).is_none()
        {
            let name = self.free_name(&camel(original));
            let stand_in = self.stand_in_type(&name);
            (name, ParameterKind::Type(TypeParameter { stand_in, types, is_computed_with: false }))
        } else if let Some((values, mut ty)) = varying_values(&arguments)
            && self.constant_parameter(&values).is_none()
        {
            if self.lessons.lengths.contains(&(self.generic.instances[0], position)) {
                require(values.iter().all(|&value| u64::try_from(value).is_ok()))?;
                ty = Type::int(IntKind::UnsignedLong);
            }
            let name = self.free_name(&shouty(original));
            let stand_in = self.generics.program.add_global(Global {
                declaration: library_declaration(&name),
                ty: ty.qualified(true, false),
                storage: Storage::Host,
                alignment: None,
                initializer: Initializer::Missing,
            });
            (name, ParameterKind::Constant(Constant { stand_in, ty, values }))
        } else {
            return Some(());
        };
        self.generic.parameters.push(Parameter { name, position, is_of_class, kind });
        Some(())
    }

    fn free_name(&self, name: &str) -> Ident {
        variant(name, |candidate| {
            !self.plan.names.is_taken(candidate)
                && self.generic.parameters.iter().all(|parameter| parameter.name != candidate)
        })
    }

    fn stand_in_type(&mut self, name: &Ident) -> Type {
        let id = self.generics.program.add_record(Record {
            declaration: library_declaration(name),
            is_union: false,
            fields: Vec::new(),
            // No `SizeOf` of a type that varies is left to read this.
            layout: Some(Layout { size: 1, align: 1 }),
            packing: None,
            is_copyable: true,
            copy_constructor: None,
            destructor: None,
        });
        Type::new(TypeKind::Record(id))
    }
}

fn library_declaration(name: &Ident) -> Declaration {
    let attributes = vec![("rust".into(), vec![name.to_string()])];
    Declaration {
        name: name.to_string().as_str().into(),
        mapping: Some(Mapping { attributes }),
        ..Declaration::default()
    }
}
