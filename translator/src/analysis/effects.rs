//! Whether evaluating something can be observed: by a store, input or output, or synchronisation.

use super::ownership::runs_code;
use super::places::{points_to_mutable, storage, written_place};
use crate::ir::*;

pub struct Effects {
    is_pure: Vec<bool>,
}

impl Effects {
    pub fn new(program: &Program) -> Self {
        let assumed =
            program.functions.iter().map(|function| match &function.declaration.mapping {
                Some(mapping) => library_function_is_pure(function, mapping),
                None => function
                    .block()
                    .is_some_and(|body| !has_unwritten_calls(program, function, body)),
            });
        let mut effects = Self { is_pure: assumed.collect() };
        loop {
            let impure: Vec<_> = (program.function_ids())
                .filter(|&id| effects.is_pure(id) && effects.body_has_effects(&program[id]))
                .collect();
            if impure.is_empty() {
                return effects;
            }
            impure.into_iter().for_each(|id| effects.is_pure[id.0 as usize] = false);
        }
    }

    /// Whether a call may read memory, but writes none outside the function's own variables.
    pub fn is_pure(&self, function: FunctionId) -> bool {
        self.is_pure.get(function.0 as usize).copied().unwrap_or(false)
    }

    pub fn in_expr(&self, expr: &Expr) -> bool {
        expr.any(&mut |inner| self.in_node(inner))
    }

    /// Whether this operation has an effect, whatever its operands have.
    pub fn in_node(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Block(block, _) => !block.statements.is_empty(),
            _ => written_place(expr).is_some() || self.reaches_outside(expr),
        }
    }

    fn reaches_outside(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Call(Callee::Direct(id), _) => !self.is_pure(*id),
            ExprKind::Call(Callee::Indirect(_), _) | ExprKind::Launch(_) => true,
            ExprKind::New { .. } | ExprKind::Delete { .. } => true,
            ExprKind::Load(place) => place.ty.is_volatile,
            _ => false,
        }
    }

    fn body_has_effects(&self, function: &Function) -> bool {
        let (None, Some(block)) = (&function.declaration.mapping, function.block()) else {
            return false;
        };
        let mut found = false;
        block.walk(&mut |node| {
            found |= match node {
                Node::Stmt(statement) => matches!(statement.kind, StmtKind::Static(_)),
                Node::Expr(expr) => {
                    let is_private = |place| {
                        matches!(storage(place).kind, ExprKind::Local(_) | ExprKind::Temporary(_))
                    };
                    self.reaches_outside(expr)
                        || written_place(expr).is_some_and(|place| !is_private(place))
                }
            };
        });
        found
    }
}

/// Whether a function has an object whose destructor or copy constructor is called with no expression for it.
fn has_unwritten_calls(program: &Program, function: &Function, body: &Block) -> bool {
    // A constructor's object is built from its fields, and moved out.
    let made = function.parameters.first().filter(|_| function.kind == FunctionKind::Constructor);
    let is_made = |expr: &Expr| {
        made.is_some()
            && expr.ty == function.result
            && matches!(expr.kind, ExprKind::Aggregate(_) | ExprKind::Move(_) | ExprKind::Zero)
    };
    let mut others = function.local_ids().filter(|id| Some(id) != made);
    let mut found = others.any(|id| runs_code(program, &function[id].ty));
    body.walk_exprs(&mut |expr| {
        found = found || !expr.is_place() && !is_made(expr) && runs_code(program, &expr.ty);
    });
    found
}

fn library_function_is_pure(function: &Function, mapping: &Mapping) -> bool {
    let takes_mutable = |&id: &LocalId| points_to_mutable(&function[id].ty);
    let is_accessor = function.kind == FunctionKind::Method
        && !function.result.is_void()
        && !mapping.has("rust_collective")
        && !mapping.has("rust_changes")
        && (!function.parameters.iter().any(takes_mutable)
            || mapping.has("rust_accessor")
            || &*function.declaration.name == "operator[]");
    mapping.has("rust_pure") || is_accessor
}
