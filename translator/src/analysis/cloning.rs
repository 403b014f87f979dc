//! Which classes that C++ cannot copy can do without `Clone` in Rust.

use super::ownership::is_plain;
use crate::ir::*;
use std::collections::HashSet;

/// A class keeps it if the library is given it, since containers ask for it, or if a move of it is a `clone`.
pub fn without_clone(program: &Program) -> HashSet<RecordId> {
    let is_candidate = |&id: &RecordId| {
        !program[id].is_copyable && !is_plain(program, &Type::new(TypeKind::Record(id)))
    };
    let mut found: HashSet<_> = program.record_ids().filter(is_candidate).collect();
    if found.is_empty() {
        return found;
    }
    let mut needs = |ty: &Type| {
        let mut ty = ty.innermost();
        while let Some(pointee) = ty.pointee() {
            ty = pointee.innermost();
        }
        if let Some(id) = ty.record() {
            found.remove(&id);
        }
    };
    let functions = program.functions.iter().map(|function| &function.declaration);
    for declaration in functions.chain(program.records.iter().map(|record| &record.declaration)) {
        // `std::move` and `std::forward` leave no trace.
        if declaration
            .mapping
            .as_ref()
            .is_some_and(|mapping| mapping.get("rust_intrinsic") != Some("cast"))
        {
            for argument in &declaration.template_arguments {
                if let TemplateArgument::Type(ty) = argument {
                    needs(ty);
                }
            }
        }
    }
    // A variable that is returned is moved.
    let mut returned = HashSet::new();
    let mut visit = |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => {
            returned.insert(std::ptr::from_ref(value));
        }
        Node::Expr(value @ Expr { kind: ExprKind::Load(place) | ExprKind::Move(place), .. })
            if value.ty.innermost().record().is_some()
                && !(matches!(place.kind, ExprKind::Local(_))
                    && returned.contains(&std::ptr::from_ref(value))) =>
        {
            needs(&value.ty);
        }
        _ => {}
    };
    program.functions.iter().filter_map(Function::block).for_each(|body| body.walk(&mut visit));
    for global in &program.globals {
        if let Initializer::Dynamic(value) = &global.initializer {
            Child::Expr(value).walk(&mut visit);
        }
    }
    // Whatever derives `Clone` asks its fields for it.
    loop {
        let derives =
            |id: &RecordId| !found.contains(id) && program[*id].copy_constructor.is_none();
        let fields = program.record_ids().filter(derives).flat_map(|id| &program[id].fields);
        let parts = fields.filter_map(|field| field.ty.innermost().record());
        let needed: HashSet<_> = parts.filter(|part| found.contains(part)).collect();
        if needed.is_empty() {
            return found;
        }
        found.retain(|id| !needed.contains(id));
    }
}
