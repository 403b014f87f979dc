//! Where control can go in structured code, judged as Rust's type checker judges it.

use super::places::library_call;
use crate::ir::*;

pub fn breaks_to(block: &Block, label: LabelId) -> bool {
    count(block, |kind| matches!(kind, StmtKind::Break(target) if *target == label)) > 0
}

pub fn continues_to(block: &Block, label: LabelId) -> usize {
    count(block, |kind| matches!(kind, StmtKind::Continue(target) if *target == label))
}

fn count(block: &Block, test: impl Fn(&StmtKind) -> bool) -> usize {
    let mut count = 0;
    block.walk_statements(&mut |statement| count += usize::from(test(&statement.kind)));
    count
}

/// Whether control can reach the end of these statements.
pub fn completes(program: &Program, statements: &[Stmt]) -> bool {
    let block = |block: &Block| completes(program, &block.statements);
    statements.iter().all(|statement| match &statement.kind {
        StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Continue(_) => false,
        StmtKind::Expr(expr) => {
            !library_call(program, expr).is_some_and(|(_, mapping, _)| mapping.has("noreturn"))
        }
        StmtKind::Block(body) => block(body),
        StmtKind::If(_, then, Some(otherwise)) => block(then) || block(otherwise),
        StmtKind::Labeled(label, body) => block(body) || breaks_to(body, *label),
        StmtKind::Match(_, arms) => {
            arms.iter().all(|arm| !arm.values.is_empty()) || arms.iter().any(|arm| block(&arm.body))
        }
        StmtKind::Loop(repeated) => {
            !matches!(repeated.kind, LoopKind::For { condition: None, .. })
                || breaks_to(&repeated.body, repeated.label)
        }
        _ => true,
    })
}

/// Whether the statement only marks the block that it opens as the body of a `try`.
pub fn opens_attempt(program: &Program, statement: &Stmt) -> bool {
    matches!(&statement.kind, StmtKind::If(condition, ..)
        if library_call(program, condition).is_some_and(|(function, ..)| function.is_intrinsic("may_throw")))
}

/// Whether running the block evaluates `local` before anything could lead elsewhere.
pub fn surely_mentions(program: &Program, block: &Block, local: LocalId) -> bool {
    let is_evaluated = |expr| is_evaluated(program, expr, local);
    for statement in &block.statements {
        let inner = match &statement.kind {
            StmtKind::Let(_, expr) | StmtKind::Expr(expr) if !is_evaluated(expr) => continue,
            StmtKind::Let(..) | StmtKind::Expr(_) => return true,
            StmtKind::Return(Some(expr)) => return is_evaluated(expr),
            StmtKind::If(condition, ..) if is_evaluated(condition) => return true,
            StmtKind::If(condition, then, otherwise) => match truth(program, condition) {
                Some(true) => Some(then),
                Some(false) => otherwise.as_ref(),
                None => None,
            },
            StmtKind::Block(inner) => Some(inner),
            _ => None,
        };
        return inner.is_some_and(|inner| surely_mentions(program, inner, local));
    }
    false
}

fn is_evaluated(program: &Program, expr: &Expr, local: LocalId) -> bool {
    let mut found = matches!(expr.kind, ExprKind::Local(id) if id == local);
    match &expr.kind {
        ExprKind::Conditional(first, ..) => found = is_evaluated(program, first, local),
        ExprKind::Binary(op, first, second) if op.is_logical() => {
            let goes_on = truth(program, first) == Some(*op == BinaryOp::And);
            found = is_evaluated(program, first, local)
                || goes_on && is_evaluated(program, second, local)
        }
        _ => expr.children(&mut |child| {
            found |= matches!(child, Child::Expr(part) if is_evaluated(program, part, local))
        }),
    }
    found
}

fn truth(program: &Program, condition: &Expr) -> Option<bool> {
    evaluate_integer(program, condition).map(|value| value != 0)
}
