//! Moves the declaration of a variable whose first value means nothing down to its first assignment.

use super::context::Context;
use crate::analysis::liveness::is_placeholder;
use crate::analysis::ownership::is_plain;
use crate::analysis::places::{mention_count, mentions_in_statement};
use crate::ir::*;

pub fn sink_declarations(context: &mut Context, body: &mut Block) {
    body.rewrite_scopes(&mut |scope| flatten_blocks(context, scope));
    body.rewrite_scopes(&mut |scope| {
        let mut position = 0;
        while position < scope.len() {
            let (declaration, rest) =
                scope[position..].split_first_mut().expect("position is in range");
            let is_sunk = match &declaration.kind {
                StmtKind::Let(local, value)
                    if is_placeholder(context.program, value) && context.is_private(*local) =>
                {
                    let is_unused =
                        rest.iter().all(|statement| mentions_in_statement(statement, *local) == 0);
                    // A destructor may read a temporary after its last mention.
                    is_unused && is_blank(value)
                        || !context.function[*local].is_temporary && sink(*local, rest)
                }
                _ => false,
            };
            if is_sunk {
                scope.remove(position);
            } else {
                position += 1;
            }
        }
    });
}

fn is_blank(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Uninitialized | ExprKind::Null)
}

/// Variables get distinct names, so a nested block matters only if it ends some object's life.
fn flatten_blocks(context: &Context, scope: &mut Vec<Stmt>) {
    let ends_a_life = |statement: &Stmt| match &statement.kind {
        StmtKind::Let(_, value) => {
            value.any(&mut |part| !part.is_place() && !is_plain(context.program, &part.ty))
        }
        StmtKind::LetVariableArray(..) => true,
        _ => false,
    };
    for statement in std::mem::take(scope) {
        match statement.kind {
            StmtKind::Block(block) if !block.statements.iter().any(ends_a_life) => {
                scope.extend(block.statements)
            }
            _ => scope.push(statement),
        }
    }
}

/// Declares `local` at the assignment that comes before all its other uses in `scope`, if one does.
fn sink(local: LocalId, scope: &mut [Stmt]) -> bool {
    let mut users =
        scope.iter_mut().filter(|statement| mentions_in_statement(statement, local) > 0);
    let Some(first) = users.next() else { return false };
    if let StmtKind::Expr(Expr { kind: ExprKind::Assign(target, value), .. }) = &mut first.kind
        && matches!(target.kind, ExprKind::Local(id) if id == local)
        && mention_count(Child::Expr(value), local) == 0
    {
        first.kind = StmtKind::Let(local, value.take());
        return true;
    }
    let total = mentions_in_statement(first, local);
    let mut is_sunk = false;
    if users.next().is_none() {
        first.children_mut(&mut |child| {
            if let ChildMut::Statements(inner) = child
                && mention_count(Child::Statements(inner), local) == total
            {
                is_sunk = sink(local, inner);
            }
        });
    }
    is_sunk
}
