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
