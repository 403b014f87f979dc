//! Which of the host's global numbers need no `static mut`.

use super::effects::Effects;
use super::sides::is_constant;
use super::uses::{Item, Uses, main_function};
use crate::ir::*;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SafeStatic {
    /// Nothing writes it, or takes its address.
    Fixed,
    /// It is only loaded and stored. That is never in a loop, which an atomic access could slow.
    Cell,
}

pub fn safe_statics(
    program: &Program,
    uses: &Uses,
    effects: &Effects,
) -> HashMap<GlobalId, SafeStatic> {
    // A library's users may do anything with them.
    if main_function(program).is_none() {
        return HashMap::new();
    }
    let in_initializers = program.global_ids().flat_map(|id| uses.of(Item::Global(id)));
    let mut needs_address: HashSet<_> = in_initializers.collect();
    let (mut written, mut in_loops) = (HashSet::new(), HashSet::new());
    for function in &program.functions {
        let Some(body) = function.block() else { continue };
        let mut accessed: HashSet<*const Expr> = HashSet::new();
        body.walk(&mut |node| match node {
            Node::Stmt(statement @ Stmt { kind: StmtKind::Loop(_), .. }) => {
                statement.walk(&mut |inner| {
                    if let Node::Expr(expr) = inner {
                        in_loops.extend(global(expr));
                    }
                })
            }
            Node::Stmt(_) => {}
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Load(place) => _ = accessed.insert(&**place),
                // Its new value would be computed from the one that it had before the effect.
                ExprKind::CompoundAssign(_, _, value) if effects.in_expr(value) => {}
                ExprKind::Assign(place, _) | ExprKind::CompoundAssign(_, place, _) => {
                    accessed.insert(&**place);
                    written.extend(global(place));
                }
                ExprKind::Global(id) if !accessed.contains(&std::ptr::from_ref(expr)) => {
                    needs_address.insert(Item::Global(*id));
                }
                _ => {}
            },
        });
    }
    let choose = |id: GlobalId| {
        let variable = &program[id];
        let is_number = variable.ty.is_arithmetic()
            && !variable.ty.is_volatile
            && program.size_of(&variable.ty) <= Some(8)
            && variable.storage == Storage::Host
            && variable.declaration.mapping.is_none()
            && matches!(variable.initializer, Initializer::Constant(_));
        match () {
            _ if !is_number || is_constant(variable) => None,
            _ if needs_address.contains(&Item::Global(id)) => None,
            _ if !written.contains(&id) => Some((id, SafeStatic::Fixed)),
            _ => (!in_loops.contains(&id)).then_some((id, SafeStatic::Cell)),
        }
    };
    program.global_ids().filter_map(choose).collect()
}

fn global(expr: &Expr) -> Option<GlobalId> {
    if let ExprKind::Global(id) = expr.kind { Some(id) } else { None }
}
