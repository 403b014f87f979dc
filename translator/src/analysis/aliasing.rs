//! Which pointer parameters of a kernel lead to memory that nothing else in the kernel writes or sees written.
//!
//! That is so where the author says `__restrict__`, and where every launch gives each pointer an
//! allocation of its own. An optimiser may move accesses to such memory across a barrier, so in a
//! kernel whose threads may talk to each other, only what is never written counts.

use super::buffers::only_read_parameters;
use super::places::{points_to_mutable, without_conversions, written_place};
use super::uses::{Item, Uses, main_function};
use crate::ir::*;
use std::collections::{HashMap, HashSet};

pub fn restricted_parameters(program: &Program, uses: &Uses) -> HashSet<(FunctionId, LocalId)> {
    let launches = launches(program);
    let mut restricted = HashSet::new();
    for id in program.function_ids().filter(|&id| program[id].space == ExecutionSpace::Kernel) {
        let kernel = &program[id];
        let reached = uses.closure([Item::Function(id)], |_| true);
        let is_apart = main_function(program).is_some()
            && !uses.address_taken.contains(&id)
            && launches.get(&id) == Some(&true)
            && !reached.iter().any(
                |item| matches!(*item, Item::Global(id) if holds_pointer(program, &program[id].ty)),
            );
        let communicates = reached
            .iter()
            .any(|item| matches!(*item, Item::Function(id) if communicates(program, id)));
        let only_read = only_read_parameters(program, id);
        for &local in &kernel.parameters {
            let Local { ty, is_restrict, .. } = &kernel[local];
            let is_plain = ty.is_pointer()
                && ty.pointee_signature().is_none()
                && ty.pointee().is_some_and(|pointee| !pointee.innermost().is_volatile);
            let is_only_read = *is_restrict && !points_to_mutable(ty) || only_read.contains(&local);
            if is_plain && (*is_restrict || is_apart) && (is_only_read || !communicates) {
                restricted.insert((id, local));
            }
        }
    }
    restricted
}

/// Whether a function has a barrier, an atomic, a volatile access or anything else with unknown effects.
fn communicates(program: &Program, id: FunctionId) -> bool {
    let function = &program[id];
    if let Some(mapping) = &function.declaration.mapping {
        return !mapping.has("rust_pure");
    }
    let mut found = false;
    function.block().inspect(|block| {
        block.walk_exprs(&mut |expr| {
            found |=
                expr.ty.is_volatile || matches!(expr.kind, ExprKind::Call(Callee::Indirect(_), _))
        })
    });
    found
}

fn holds_pointer(program: &Program, ty: &Type) -> bool {
    let ty = ty.innermost();
    ty.pointee().is_some()
        || ty.record().is_some_and(|id| {
            program[id].fields.iter().any(|field| holds_pointer(program, &field.ty))
        })
}

/// For each kernel, whether all its launches give it separate allocations, and no other pointer.
fn launches(program: &Program) -> HashMap<FunctionId, bool> {
    let mut launches = HashMap::new();
    for block in program.functions.iter().filter_map(Function::block) {
        let mut allocations = None;
        block.walk_exprs(&mut |expr| {
            let ExprKind::Launch(launch) = &expr.kind else { return };
            let Callee::Direct(kernel) = launch.kernel else { return };
            let allocations = allocations.get_or_insert_with(|| allocated_locals(program, block));
            let mut given = HashSet::new();
            let is_apart = launch
                .arguments
                .iter()
                .filter(|each| holds_pointer(program, &each.ty))
                .all(|argument| {
                    let local = super::places::loaded_local(without_conversions(argument));
                    argument.ty.pointee().is_some_and(|pointee| !holds_pointer(program, pointee))
                        && local.is_some_and(|local| {
                            allocations.contains(&local) && given.insert(local)
                        })
                });
            *launches.entry(kernel).or_insert(true) &= is_apart;
        });
    }
    launches
}

/// The variables that only ever hold a device allocation that was made for them.
fn allocated_locals(program: &Program, block: &Block) -> HashSet<LocalId> {
    let (mut declared, mut spoilt) = (HashSet::new(), HashSet::new());
    let mut filled: HashSet<*const Expr> = HashSet::new();
    let is_fresh = |value: &Expr| match &without_conversions(value).kind {
        ExprKind::Call(Callee::Direct(id), _) => &*program[*id].declaration.name == "malloc_device",
        kind => matches!(kind, ExprKind::Null | ExprKind::Uninitialized),
    };
    block.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Let(local, value), .. }) => {
            (if is_fresh(value) { &mut declared } else { &mut spoilt }).insert(*local);
        }
        Node::Stmt(_) => {}
        Node::Expr(expr) => {
            let place = match &expr.kind {
                ExprKind::Call(Callee::Direct(id), arguments)
                    if &*program[*id].declaration.name == "cudaMalloc" =>
                {
                    filled.extend(
                        arguments
                            .first()
                            .map(|address| without_conversions(address) as *const Expr),
                    );
                    None
                }
                ExprKind::Assign(_, value) if is_fresh(value) => None,
                ExprKind::AddressOf(place) => {
                    (!filled.contains(&(expr as *const _))).then_some(&**place)
                }
                _ => written_place(expr),
            };
            if let Some(ExprKind::Local(local)) = place.map(|place| &place.kind) {
                spoilt.insert(*local);
            }
        }
    });
    &declared - &spoilt
}
