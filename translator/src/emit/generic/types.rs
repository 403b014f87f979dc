//! Merges types and constants: each is the same in every instance, or is made of parameters.

use super::merger::Merger;
use super::parameter::*;
use super::{each, require, same};
use crate::ir::*;
use crate::source::Span;
use std::rc::Rc;

impl Merger<'_> {
    pub fn ty(&mut self, types: &[&Type]) -> Option<Type> {
        if let Some(&only) = same(types) {
            return Some(only.clone());
        }
        let is_const = same(types.iter().map(|ty| ty.is_const))?;
        require(types.iter().all(|ty| !ty.is_volatile))?;
        let merged = match types[0].kind() {
            TypeKind::Pointer(_) => {
                self.ty(&each(types, |ty| ty.pointee().filter(|_| ty.is_pointer()))?)?.pointer_to()
            }
            TypeKind::Reference(_) => {
                let referents = each(types, |ty| ty.pointee().filter(|_| ty.is_reference()))?;
                self.ty(&referents)?.reference_to()
            }
            TypeKind::Array(..) => {
                let lengths = each(types, |ty| match ty.kind() {
                    TypeKind::Array(_, length) => Some(length),
                    _ => None,
                });
                let element = self.ty(&each(types, Type::element)?)?;
                Type::new(TypeKind::Array(element, self.length(&lengths?)?))
            }
            // A class comes first, so that a caller and its callee read one type alike.
            TypeKind::Record(_)
                if let Some(records) = each(types, Type::record)
                    && let Some(class) = self.class_type(&records) =>
            {
                class
            }
            _ => self.type_parameter(types)?.stand_in.clone(),
        };
        Some(merged.qualified(is_const, false))
    }

    pub fn type_of(&mut self, nodes: &[&Expr]) -> Option<Type> {
        self.ty(&each(nodes, |node| Some(&node.ty))?)
    }

    /// Rust takes a parameter as a length only if it is a `usize`, and stands alone.
    fn length(&mut self, lengths: &[&ArrayLength]) -> Option<ArrayLength> {
        if let Some(&only) = same(lengths) {
            return Some(only.clone());
        }
        let values = each(lengths, |length| length.value.map(i128::from))?;
        let position = self.constant_parameter(&values)?.0.position;
        self.lessons.lengths.insert((self.generic.instances[0], position));
        let spelling = self.constant(&values, Span::default()).map(Rc::new);
        // Lengths are compared by value, and no array is this long.
        Some(ArrayLength { value: Some((1 << 56) + position as u64), spelling })
    }

    /// The parameter that has these values, with the type that it has in Rust.
    pub fn constant(&self, values: &[i128], span: Span) -> Option<Expr> {
        let (_, Constant { stand_in, ty, .. }) = self.constant_parameter(values)?;
        Some(Expr::new(ExprKind::Global(*stand_in), ty.qualified(true, false), span).load())
    }

    pub fn constant_parameter(&self, values: &[i128]) -> Option<(&Parameter, &Constant)> {
        self.generic.parameters.iter().find_map(|parameter| match &parameter.kind {
            ParameterKind::Constant(own) if own.values == values => Some((parameter, own)),
            _ => None,
        })
    }

    pub fn type_parameter(&self, types: &[&Type]) -> Option<&TypeParameter> {
        self.generic.parameters.iter().find_map(|parameter| match &parameter.kind {
            ParameterKind::Type(own)
                if own.types.iter().map(Type::kind).eq(types.iter().map(|ty| ty.kind())) =>
            {
                Some(own)
            }
            _ => None,
        })
    }

    /// The parameter that a merged type is.
    fn parameter_of(&mut self, ty: &Type) -> Option<&mut TypeParameter> {
        self.generic.parameters.iter_mut().find_map(|parameter| match &mut parameter.kind {
            ParameterKind::Type(own) if own.stand_in.kind() == ty.kind() => Some(own),
            _ => None,
        })
    }

    pub fn is_parameter(&mut self, ty: &Type) -> bool {
        self.parameter_of(ty).is_some()
    }

    /// The bound of the parameter that a merged type is, which the function needs from now on.
    pub fn compute_with(&mut self, ty: &Type) -> Option<Bound> {
        let program = self.program;
        let parameter = self.parameter_of(ty)?;
        let bound = parameter.bound(program)?;
        parameter.is_computed_with = true;
        Some(bound)
    }

    /// Requires that a merged type is a parameter that has what `needed` gives.
    pub fn needs(&mut self, ty: &Type, needed: Bound) -> Option<()> {
        require([Bound::Arithmetic, self.compute_with(ty)?].contains(&needed))
    }

    /// Notes that the function makes a zero of a merged type. Only a bound has one for safe code.
    pub fn zeroes(&mut self, ty: &Type) {
        self.compute_with(ty);
    }
}
