//! Tests of a pointer variable against null, and the guards that are made of them.

use super::places::{library_call, loaded_local, without_conversions};
use crate::ir::*;

pub fn is_null(expr: &Expr) -> bool {
    matches!(without_conversions(expr).kind, ExprKind::Null | ExprKind::Integer(0, _))
}

/// The pointer that this operation itself compares with null.
pub fn tested_pointer(expr: &Expr) -> Option<&Expr> {
    let pointer = match &expr.kind {
        ExprKind::Convert(pointer) if expr.ty.is_bool() => pointer,
        ExprKind::Binary(BinaryOp::Equal | BinaryOp::NotEqual, left, right) => {
            [(left, right), (right, left)].into_iter().find(|(_, other)| is_null(other))?.0
        }
        _ => return None,
    };
    pointer.ty.is_pointer().then_some(pointer)
}

/// The variable that decides `condition`, and the value that gives it by not being null.
fn outcome(program: &Program, condition: &Expr) -> Option<(LocalId, bool)> {
    if let Some(pointer) = tested_pointer(condition) {
        let holds = !matches!(condition.kind, ExprKind::Binary(BinaryOp::Equal, ..));
        let variable = without_conversions(pointer);
        return Some((loaded_local(variable).filter(|_| variable.ty.is_pointer())?, holds));
    }
    match &condition.kind {
        ExprKind::Convert(inner) => outcome(program, inner),
        ExprKind::Unary(UnaryOp::Not, inner) => {
            outcome(program, inner).map(|(local, holds)| (local, !holds))
        }
        ExprKind::Binary(op @ (BinaryOp::Equal | BinaryOp::NotEqual), inner, constant) => {
            let (local, holds) = outcome(program, inner)?;
            let is_equal = i128::from(holds) == evaluate_integer(program, constant)?;
            Some((local, is_equal == (*op == BinaryOp::Equal)))
        }
        _ => None,
    }
}

/// An `assert`, or an `if` with no `else`, seen as a list of reasons to act.
pub struct Guard<'a> {
    /// The operands of its `&&` or `||`, each with the variable whose being null is that reason.
    pub terms: Vec<(&'a Expr, Option<LocalId>)>,
    joint: BinaryOp,
}

impl<'a> Guard<'a> {
    pub fn of(program: &'a Program, statement: &'a Stmt) -> Option<Self> {
        let (condition, joint) = match &statement.kind {
            StmtKind::If(condition, _, None) => (condition, BinaryOp::Or),
            StmtKind::Expr(call) => match library_call(program, call)? {
                (function, _, [condition, ..]) if function.is_intrinsic("assert") => {
                    (condition, BinaryOp::And)
                }
                _ => return None,
            },
            _ => return None,
        };
        let (mut terms, mut pending) = (Vec::new(), vec![condition]);
        while let Some(term) = pending.pop() {
            match &term.kind {
                ExprKind::Binary(op, left, right) if *op == joint => {
                    pending.extend([&**right, &**left])
                }
                _ => {
                    let idle = outcome(program, term)
                        .filter(|&(_, holds)| holds == (joint == BinaryOp::And));
                    terms.push((term, idle.map(|(local, _)| local)));
                }
            }
        }
        terms.iter().any(|(_, local)| local.is_some()).then_some(Self { terms, joint })
    }

    /// The condition, less its tests of variables that are never null. `None` if nothing is left.
    pub fn condition(&self, is_never_null: impl Fn(LocalId) -> bool) -> Option<Expr> {
        let kept = self.terms.iter().filter(|(_, local)| !local.is_some_and(&is_never_null));
        kept.map(|(term, _)| (*term).clone()).reduce(|left, right| {
            let span = left.span;
            Expr::new(ExprKind::Binary(self.joint, left.into(), right.into()), Type::bool(), span)
        })
    }
}
