//! The parameters of a generic item: those of its template whose arguments differ.

use super::{each, same};
use crate::analysis::ownership::is_plain;
use crate::emit::types::{is_same_in_rust, primitive_name};
use crate::ir::*;
use proc_macro2::Ident;

pub struct Parameter {
    pub name: Ident,
    /// Its place among the template's arguments, which for a member follow those of its class.
    pub position: usize,
    pub is_of_class: bool,
    pub kind: ParameterKind,
}

pub enum ParameterKind {
    Type(TypeParameter),
    Constant(Constant),
}

pub struct TypeParameter {
    /// The library type that stands for it in the merged function.
    pub stand_in: Type,
    /// Its argument in each instance.
    pub types: Vec<Type>,
    /// Whether the function does more with its values than copy them.
    pub is_computed_with: bool,
}

pub struct Constant {
    /// The library constant that stands for it in the merged function.
    pub stand_in: GlobalId,
    /// As declared, or `size_t` if it is the length of an array.
    pub ty: Type,
    /// Its argument in each instance.
    pub values: Vec<i128>,
}

/// What a use of a generic function gives for one parameter.
#[derive(Clone, PartialEq)]
pub enum Argument {
    Type(Type),
    Value(i128, Type),
    /// A constant of the generic function that makes the use.
    Constant(Ident),
}

/// The traits of `cu2rs_compat::num`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound {
    Arithmetic,
    Integer,
    Real,
}

impl Parameter {
    /// Its argument in the instance that has this index.
    pub fn argument(&self, index: usize) -> Argument {
        match &self.kind {
            ParameterKind::Type(own) => Argument::Type(own.types[index].clone()),
            ParameterKind::Constant(own) => Argument::Value(own.values[index], own.ty.clone()),
        }
    }

    /// The argument that passes it on.
    pub fn as_argument(&self) -> Argument {
        match &self.kind {
            ParameterKind::Type(own) => Argument::Type(own.stand_in.clone()),
            ParameterKind::Constant(_) => Argument::Constant(self.name.clone()),
        }
    }

    /// Whether Rust tells the arguments of two instances apart.
    pub fn separates(&self, program: &Program, one: usize, other: usize) -> bool {
        match &self.kind {
            ParameterKind::Type(own) => {
                !is_same_in_rust(program, &own.types[one], &own.types[other])
            }
            ParameterKind::Constant(own) => own.values[one] != own.values[other],
        }
    }
}

impl TypeParameter {
    /// The strongest bound that all its arguments meet. A caller's is thus never weaker than a callee's.
    pub fn bound(&self, program: &Program) -> Option<Bound> {
        let bound = |ty: &Type| if ty.is_float() { Bound::Real } else { Bound::Integer };
        self.types
            .iter()
            .all(|ty| is_number(program, ty))
            .then(|| same(self.types.iter().map(bound)).unwrap_or(Bound::Arithmetic))
    }
}

/// Whether the Rust form of `ty` has the trait `Arithmetic`.
pub fn is_number(program: &Program, ty: &Type) -> bool {
    !matches!(primitive_name(program, ty), None | Some("bool" | "i128" | "u128"))
}

/// These arguments as types, if they differ and a parameter can stand for them.
pub fn varying_types(program: &Program, arguments: &[&TemplateArgument]) -> Option<Vec<Type>> {
    let types = each(arguments, |argument| {
        let TemplateArgument::Type(ty) = argument else { return None };
        let is_value = match ty.kind() {
            TypeKind::Record(id) => program[*id].layout.is_some() && is_plain(program, ty),
            _ => ty.is_bool() || is_number(program, ty),
        };
        is_value.then(|| Type::new(ty.kind().clone()))
    })?;
    same(&types).is_none().then_some(types)
}

/// These arguments as numbers of one type, if they differ.
pub fn varying_values(arguments: &[&TemplateArgument]) -> Option<(Vec<i128>, Type)> {
    let typed = each(arguments, |argument| match argument {
        TemplateArgument::Integer(value, ty) => Some((*value, ty.unqualified())),
        _ => None,
    })?;
    let (values, types): (Vec<_>, Vec<_>) = typed.into_iter().unzip();
    let ty = same(types)?;
    same(&values).is_none().then_some((values, ty))
}
