//! Aggregate initialisation, with elided braces and designators.

use crate::ir::{ArrayLength, Expr, ExprKind, Type, TypeKind};
use crate::sema::Analyzer;
use crate::sema::error::{Result, mismatch, unknown, unsupported};
use crate::sema::expression::{Designator, Element, List, Operand};
use crate::sema::lookup::Wanted;
use crate::sema::scope::Entity;
use crate::sema::type_rules::bare;
use crate::source::Span;
use std::collections::VecDeque;

/// The most elements that are spelled out one by one where the source does not.
const IMPLIED_ELEMENTS: u64 = 1 << 20;

/// What the list has said about an object so far.
#[derive(Default)]
enum Slot {
    #[default]
    Empty,
    Whole(Expr),
    Parts(Vec<Slot>),
}

/// Why the elements that follow go to a subobject.
#[derive(Clone, Copy, PartialEq)]
enum Entry {
    Braces,
    Elision,
    Designator,
}

impl Analyzer<'_> {
    pub(in crate::sema) fn is_aggregate(&self, ty: &Type) -> bool {
        ty.is_array() || ty.record().is_some_and(|record| self[record].is_aggregate())
    }

    pub(in crate::sema) fn is_string_for(&self, value: &Expr, ty: &Type) -> bool {
        let element = ty.element().and_then(|element| self.program.integer_kind(element));
        element.is_some_and(|kind| kind.bits() == 8) && self.string_literal(value).is_some()
    }

    pub(in crate::sema) fn initialize_array(&mut self, from: Expr, to: &Type) -> Result<Expr> {
        let (TypeKind::Array(element, length), Some(bytes), true) =
            (to.kind(), self.string_literal(&from), self.is_string_for(&from, to))
        else {
            let is_copy = bare(&from.ty) == bare(to);
            return if is_copy { Ok(from.load()) } else { Err(self.no_conversion(&from, to)) };
        };
        let ty = match length.value {
            None => element.array_of(bytes.len() as u64 + 1),
            Some(length) if length >= bytes.len() as u64 => to.clone(),
            Some(_) => return Err(mismatch(from.span, "a string is too long for its array")),
        };
        Ok(Expr::new(ExprKind::String(bytes), bare(&ty), from.span))
    }

    pub(in crate::sema) fn aggregate(&mut self, list: List, ty: &Type) -> Result<Expr> {
        let mut parts = Vec::new();
        self.fill(ty, &mut parts, &mut list.elements.into(), Entry::Braces, list.span)?;
        let ty = match ty.kind() {
            TypeKind::Array(element, ArrayLength { value: None, .. }) => {
                element.array_of(parts.len() as u64)
            }
            _ => ty.clone(),
        };
        let slot = if parts.is_empty() && !self.needs_construction(&ty) {
            Slot::Empty
        } else {
            Slot::Parts(parts)
        };
        self.finish(slot, &ty, list.span)
    }

    fn part_type(&self, ty: &Type, index: usize) -> Option<Type> {
        match ty.kind() {
            TypeKind::Array(element, length) => {
                length.value.is_none_or(|length| (index as u64) < length).then(|| element.clone())
            }
            _ => Some(self.program[ty.record()?].fields.get(index)?.ty.clone()),
        }
    }

    fn is_padding(&self, ty: &Type, index: usize) -> bool {
        let field = ty.record().and_then(|record| self.program[record].fields.get(index));
        field.is_some_and(|field| field.name.is_empty() && field.bit_width.is_some())
    }

    fn fill(
        &mut self,
        ty: &Type,
        parts: &mut Vec<Slot>,
        elements: &mut VecDeque<Element>,
        entry: Entry,
        span: Span,
    ) -> Result<()> {
        let is_union = ty.record().is_some_and(|record| self.program[record].is_union);
        let (mut index, mut is_first) = (0, true);
        while let Some(element) = elements.front_mut() {
            if !element.designators.is_empty() {
                if entry != Entry::Braces && !(is_first && entry == Entry::Designator) {
                    break;
                }
                index = self.designate(ty, &mut element.designators, span)?;
            } else if is_union && !is_first {
                index = usize::MAX;
            } else {
                while self.is_padding(ty, index) {
                    index += 1;
                }
            }
            let Some(part_type) = self.part_type(ty, index) else {
                if entry == Entry::Braces || is_first {
                    return Err(mismatch(span, "an aggregate has too many initialisers"));
                }
                break;
            };
            if is_union && !matches!(parts.get(index), Some(Slot::Parts(_))) {
                parts.clear();
            }
            if index.saturating_sub(parts.len()) as u64 > IMPLIED_ELEMENTS {
                return Err(unsupported(span, "a designator this far into an array"));
            }
            if parts.len() <= index {
                parts.resize_with(index + 1, Slot::default);
            }
            self.fill_part(&part_type, &mut parts[index], elements, span)?;
            (index, is_first) = (index + 1, false);
        }
        Ok(())
    }

    fn fill_part(
        &mut self,
        ty: &Type,
        slot: &mut Slot,
        elements: &mut VecDeque<Element>,
        span: Span,
    ) -> Result<()> {
        let Some(element) = elements.pop_front() else { return Ok(()) };
        let is_whole = match &element.value {
            _ if !element.designators.is_empty() => false,
            _ if !self.is_aggregate(ty) => true,
            Operand::List(_) => true,
            Operand::Expr(value) if ty.is_array() => self.is_string_for(value, ty),
            Operand::Expr(value) => {
                value.ty.record().is_some()
                    && (self.relation(&value.ty, ty).is_some()
                        || self.user_conversion(value, ty).is_some())
            }
            Operand::Overloads(_) => false,
        };
        if is_whole {
            *slot = Slot::Whole(self.convert(element.value, ty)?);
            return Ok(());
        }
        let entry = if element.designators.is_empty() { Entry::Elision } else { Entry::Designator };
        elements.push_front(element);
        let mut parts = match std::mem::take(slot) {
            Slot::Empty => Vec::new(),
            Slot::Parts(parts) => parts,
            Slot::Whole(_) => {
                return Err(unsupported(span, "initialising part of an object twice"));
            }
        };
        self.fill(ty, &mut parts, elements, entry, span)?;
        *slot = Slot::Parts(parts);
        Ok(())
    }

    /// Takes the first designator, and gives the index of the part of `ty` that it is in.
    fn designate(
        &mut self,
        ty: &Type,
        designators: &mut Vec<Designator>,
        span: Span,
    ) -> Result<usize> {
        match (designators.remove(0), ty.record()) {
            (Designator::Index(index), None) => Ok(index),
            (Designator::Field(name), Some(record)) => {
                match self.find_in(self[record].scope, &name, Wanted::Anything) {
                    Some(Entity::Field(_, path)) => {
                        if path.len() > 1 {
                            designators.insert(0, Designator::Field(name));
                        }
                        Ok(path[0])
                    }
                    _ => Err(unknown(span, format!("unknown member `{name}`"))),
                }
            }
            _ => Err(mismatch(span, "a designator does not fit its aggregate")),
        }
    }

    fn finish(&mut self, slot: Slot, ty: &Type, span: Span) -> Result<Expr> {
        let mut parts = match slot {
            Slot::Empty => return self.default_value(ty, true, span),
            Slot::Whole(value) => return Ok(value),
            Slot::Parts(parts) if parts.is_empty() => return self.default_value(ty, true, span),
            Slot::Parts(parts) => parts,
        };
        let kind = match ty.kind() {
            TypeKind::Array(element, length) => {
                let length = length.value.unwrap_or_default();
                if self.needs_construction(element) {
                    if length > IMPLIED_ELEMENTS {
                        return Err(unsupported(span, "a partly initialised array of this length"));
                    }
                    parts.resize_with(length as usize, Slot::default);
                }
                let values = parts.into_iter().map(|part| self.finish(part, element, span));
                ExprKind::Aggregate(values.collect::<Result<_>>()?)
            }
            TypeKind::Record(record) if self.program[*record].is_union => {
                let index = parts.len() - 1;
                let field = self.program[*record].fields[index].ty.clone();
                ExprKind::Union(index, Box::new(self.finish(parts.remove(index), &field, span)?))
            }
            TypeKind::Record(record) => {
                parts.resize_with(self.program[*record].fields.len(), Slot::default);
                let mut values = Vec::new();
                for (index, part) in parts.into_iter().enumerate() {
                    let field = self.program[*record].fields[index].ty.clone();
                    values.push(match part {
                        // A default that fails here may read an earlier field.
                        Slot::Empty => {
                            let scope = self[*record].scope;
                            self.elsewhere(scope, span, |this| {
                                this.field_default(*record, index, true, span)
                            })
                            .ok()
                        }
                        part => Some(self.finish(part, &field, span)?),
                    });
                }
                if values.iter().any(Option::is_none) {
                    return self.complete_from_fields(*record, values, span);
                }
                ExprKind::Aggregate(values.into_iter().flatten().collect())
            }
            _ => return Err(mismatch(span, "a designator does not fit its aggregate")),
        };
        Ok(Expr::new(kind, bare(ty), span))
    }
}
