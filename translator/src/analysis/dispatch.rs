//! Where a program depends on the class of a polymorphic object: virtual calls, `dynamic_cast` and `typeid`.

use crate::ir::*;
use std::collections::HashSet;

fn field_of<'a>(program: &'a Program, place: &'a Expr) -> Option<(&'a Expr, &'a Field)> {
    let ExprKind::Field(object, index) = &place.kind else { return None };
    Some((object, &program[object.ty.record()?].fields[*index]))
}

pub fn is_class_number(program: &Program, place: &Expr) -> bool {
    field_of(program, place).is_some_and(|(_, field)| field.is_class_number)
}

/// Whether `expr` passes on the variable `object`, or a base of it, and may ask for an object's class.
pub fn may_dispatch_on(program: &Program, expr: &Expr, object: LocalId) -> bool {
    let passes_object = expr.any(&mut |inner| match &inner.kind {
        ExprKind::AddressOf(place) => is_object(program, place, object),
        _ => false,
    });
    passes_object && asks_for_class(program, expr)
}

fn is_object(program: &Program, place: &Expr, object: LocalId) -> bool {
    match field_of(program, place) {
        Some((whole, field)) => field.is_base && is_object(program, whole, object),
        None => matches!(place.kind, ExprKind::Local(id) if id == object),
    }
}

fn asks_for_class(program: &Program, expr: &Expr) -> bool {
    let (mut pending, mut seen) = (Vec::new(), HashSet::new());
    expr.walk_exprs(&mut |inner| pending.push(inner));
    while let Some(expr) = pending.pop() {
        match &expr.kind {
            ExprKind::Load(place) if is_class_number(program, place) => return true,
            ExprKind::Call(Callee::Indirect(_), _) => return true,
            &ExprKind::Call(Callee::Direct(id), _) if seen.insert(id) => {
                let mut add = |inner| pending.push(inner);
                program[id].member_initializers.iter().for_each(|value| value.walk_exprs(&mut add));
                if let Body::Defined(body) = &program[id].body {
                    body.walk_exprs(&mut add);
                }
            }
            _ => {}
        }
    }
    false
}
