//! Pointers that are a variable's elements, from the first or from a later one.

use crate::analysis::places::{library_call, without_added_const};
use crate::ir::*;

/// `p`, `p + i`, `&p[i]`, or for a `std::vector`, `v.data()` and `&v[i]`.
pub struct View<'a> {
    pub variable: LocalId,
    /// Their sum is the index of its first element.
    pub offsets: Vec<&'a Expr>,
}

impl<'a> View<'a> {
    pub fn of(program: &'a Program, pointer: &'a Expr) -> Option<Self> {
        let pointer = without_added_const(Some(pointer).filter(|each| each.ty.is_pointer())?);
        let whole = |variable| Self { variable, offsets: Vec::new() };
        let of_vector = |call: &'a Expr, name: &str| {
            let (function, _, [object, rest @ ..]) = library_call(program, call)? else {
                return None;
            };
            let variable = vector_variable(program, object)?;
            (&*function.declaration.name == name).then(|| (whole(variable), rest.first()))
        };
        let (mut view, offset) = match &pointer.kind {
            ExprKind::PointerOffset(BinaryOp::Add, start, offset) => {
                (Self::of(program, start)?, Some(&**offset))
            }
            ExprKind::AddressOf(place) => match &place.kind {
                ExprKind::Index(start, index) => (Self::of(program, start)?, Some(&**index)),
                ExprKind::Deref(element) => of_vector(element, "operator[]")?,
                _ => return None,
            },
            ExprKind::Call(..) => of_vector(pointer, "data")?,
            _ => (whole(whole_variable(pointer)?), None),
        };
        view.offsets.extend(offset.filter(|offset| evaluate_integer(program, offset) != Some(0)));
        Some(view)
    }
}

/// The variable whose first element `pointer` points to, as such or as `const`.
pub fn whole_variable(pointer: &Expr) -> Option<LocalId> {
    match &without_added_const(pointer).kind {
        ExprKind::Load(place) | ExprKind::Decay(place) => match place.kind {
            ExprKind::Local(id) => Some(id),
            _ => None,
        },
        _ => None,
    }
}

/// The `std::vector` variable that `reference` is bound to.
pub fn vector_variable(program: &Program, reference: &Expr) -> Option<LocalId> {
    let ExprKind::AddressOf(place) = &reference.kind else { return None };
    let ExprKind::Local(id) = place.kind else { return None };
    is_vector(program, &place.ty).then_some(id)
}

pub fn is_vector(program: &Program, ty: &Type) -> bool {
    let mapping = ty.record().and_then(|id| program[id].declaration.mapping.as_ref());
    mapping.is_some_and(|mapping| mapping.get("rust") == Some("Vec<$T0>"))
}
