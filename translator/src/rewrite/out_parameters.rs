//! Makes a reference of each pointer parameter that is only ever `*p`, and is given only `&x`,
//! or the address of an element that it is sure to use.
//! Whether it then becomes a Rust reference is decided as for any other.

use crate::analysis::flow::surely_mentions;
use crate::analysis::places::{loaded_local, without_added_const};
use crate::analysis::uses::Uses;
use crate::ir::*;
use std::collections::HashSet;

type Parameter = (FunctionId, LocalId);

pub fn refer_to_pointees(program: &mut Program, uses: &Uses) {
    let chosen = choose(program, uses);
    for &(function, local) in &chosen {
        let ty = &mut program[function][local].ty;
        *ty = as_reference(ty);
    }
    for id in program.function_ids().filter(|_| !chosen.is_empty()) {
        let Body::Defined(mut body) = program[id].body.clone() else { continue };
        body.rewrite_exprs(&mut |expr| {
            let local = if let ExprKind::Local(local) = expr.kind {
                Some(local)
            } else {
                loaded_local(expr)
            };
            if local.is_some_and(|local| chosen.contains(&(id, local))) {
                expr.ty = as_reference(&expr.ty);
            }
            let ExprKind::Call(Callee::Direct(callee), arguments) = &mut expr.kind else { return };
            for (&parameter, argument) in program[*callee].call_parameters().iter().zip(arguments) {
                if chosen.contains(&(*callee, parameter)) {
                    let place = match without_added_const(argument).clone() {
                        Expr { kind: ExprKind::AddressOf(place), .. } => *place,
                        Expr {
                            kind: ExprKind::PointerOffset(BinaryOp::Add, start, index),
                            ty,
                            span,
                        } => {
                            let element = ty.pointee().cloned().unwrap_or(ty);
                            Expr::new(ExprKind::Index(start, index), element, span)
                        }
                        passed_on => passed_on.dereference(),
                    };
                    *argument =
                        Expr { ty: program[*callee][parameter].ty.clone(), ..place.address() };
                }
            }
        });
        program[id].body = Body::Defined(body);
    }
}

fn as_reference(pointer: &Type) -> Type {
    pointer.pointee().map_or_else(|| pointer.clone(), Type::reference_to)
}

fn choose(program: &Program, uses: &Uses) -> HashSet<Parameter> {
    let mut chosen = HashSet::new();
    for id in uses.with_known_callers(program) {
        let function = &program[id];
        let points_to_object = |&&local: &&LocalId| {
            let ty = &function[local].ty;
            let is_object =
                |pointee: &Type| program.size_of(pointee).is_some() && !pointee.is_volatile;
            ty.is_pointer() && !ty.is_volatile && ty.pointee().is_some_and(is_object)
        };
        let parameters = function.call_parameters().iter().filter(points_to_object);
        chosen.extend(parameters.map(|&local| (id, local)));
    }
    loop {
        let refuted: Vec<_> =
            program.function_ids().flat_map(|id| refutations(program, &chosen, id)).collect();
        let count = chosen.len();
        refuted.iter().for_each(|parameter| _ = chosen.remove(parameter));
        if chosen.len() == count {
            return chosen;
        }
    }
}

/// The parameters that the body of `id` uses as pointers, or passes a pointer to.
fn refutations(program: &Program, chosen: &HashSet<Parameter>, id: FunctionId) -> Vec<Parameter> {
    let mut refuted = Vec::new();
    let mut followed: HashSet<*const Expr> = HashSet::new();
    let Some(block) = program[id].block() else { return refuted };
    let follow = |pointer: &Expr, followed: &mut HashSet<*const Expr>| match &pointer.kind {
        ExprKind::Load(place)
            if loaded_local(pointer).is_some_and(|local| chosen.contains(&(id, local))) =>
        {
            followed.insert(&**place)
        }
        _ => false,
    };
    block.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Static(global), .. }) => {
            if matches!(program[*global].initializer, Initializer::Dynamic(_)) {
                refuted.extend(program[id].parameters.iter().map(|&local| (id, local)));
            }
        }
        Node::Stmt(_) => {}
        Node::Expr(expr) => match &expr.kind {
            ExprKind::Deref(pointer) => _ = follow(pointer, &mut followed),
            ExprKind::Local(local) if !followed.contains(&(expr as *const _)) => {
                refuted.push((id, *local))
            }
            ExprKind::Call(Callee::Direct(callee), arguments) => {
                for (&parameter, argument) in
                    program[*callee].call_parameters().iter().zip(arguments)
                {
                    let argument = without_added_const(argument);
                    let is_address = || match &argument.kind {
                        ExprKind::AddressOf(place)
                            if !matches!(place.kind, ExprKind::Index(..)) =>
                        {
                            matches!(place.kind, ExprKind::Local(_) | ExprKind::Field(..))
                        }
                        ExprKind::AddressOf(_) | ExprKind::PointerOffset(BinaryOp::Add, ..) => {
                            takes_element(program, &program[*callee], parameter)
                        }
                        _ => false,
                    };
                    if chosen.contains(&(*callee, parameter))
                        && !is_address()
                        && !follow(argument, &mut followed)
                    {
                        refuted.push((*callee, parameter));
                    }
                }
            }
            _ => {}
        },
    });
    refuted
}

/// `&p[i]` may lie past the end, where a reference must not, unless the function is sure to use it.
/// Beside another address it could not be borrowed in any case.
fn takes_element(program: &Program, function: &Function, parameter: LocalId) -> bool {
    let is_other_address = |&id: &LocalId| id != parameter && function[id].ty.pointee().is_some();
    function.space == ExecutionSpace::Host
        && !function.call_parameters().iter().any(is_other_address)
        && function.block().is_some_and(|body| surely_mentions(program, body, parameter))
}
