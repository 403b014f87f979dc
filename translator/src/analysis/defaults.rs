//! Which structs derive `Default`: those of numbers alone that host code makes with no value.

use super::buffers::Fresh;
use crate::ir::*;
use std::collections::HashSet;

pub fn defaulted_records(program: &Program) -> HashSet<RecordId> {
    let mut pending = Vec::new();
    let on_host = program
        .functions
        .iter()
        .filter(|each| matches!(each.space, ExecutionSpace::Host | ExecutionSpace::Both));
    for body in on_host.filter_map(Function::block) {
        body.walk_exprs(&mut |expr| {
            let blank = match expr.kind {
                ExprKind::Zero | ExprKind::Uninitialized => Some(expr.ty.innermost()),
                // The elements of a `Vec` start as zeros.
                _ if matches!(
                    Fresh::of(program, expr),
                    Some(Fresh::Elements(_) | Fresh::Bytes(_))
                ) =>
                {
                    expr.ty.pointee()
                }
                _ => None,
            };
            pending.extend(blank.filter(|ty| can_default(program, ty)).and_then(Type::record));
        });
    }
    let mut defaulted = HashSet::new();
    while let Some(id) = pending.pop() {
        if defaulted.insert(id) {
            pending.extend(program[id].fields.iter().filter_map(|field| field.ty.record()));
        }
    }
    defaulted
}

/// Whether the type has, or could derive, a `Default` that is all zeros.
fn can_default(program: &Program, ty: &Type) -> bool {
    let Some(record) = ty.record().filter(|_| !ty.is_volatile).map(|id| &program[id]) else {
        return ty.is_arithmetic() && !ty.is_volatile && program.size_of(ty) <= Some(8);
    };
    if let Some(mapping) = &record.declaration.mapping {
        return mapping.has("rust_default");
    }
    // Rust may have an array for padding, and only short ones have a `Default`.
    let is_simple = |field: &Field| field.bit_width.is_none() && can_default(program, &field.ty);
    record.layout.is_some_and(|layout| layout.align <= 32)
        && !record.is_union
        && !record.fields.is_empty()
        && super::ownership::is_plain(program, ty)
        && record.fields.iter().all(is_simple)
}
