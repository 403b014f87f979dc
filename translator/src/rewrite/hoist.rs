//! Lifts blocks out of the expressions that hold them, so that `x = { i += 1; i }` is two statements.

use super::assignments::evaluates_all_operands;
use super::context::{Context, break_unless};
use super::temporaries::keep_temporaries;
use crate::analysis::ownership::is_plain;
use crate::ir::*;

pub fn hoist_blocks(context: &mut Context, body: &mut Block) {
    body.rewrite_scopes(&mut |scope| {
        for mut statement in std::mem::take(scope) {
            let mut lifter =
                Lifter { context, before: Vec::new(), is_blocked: false, takes_objects: false };
            let mut objects = Vec::new();
            match &mut statement.kind {
                // A reference may be bound to a temporary at the root.
                StmtKind::Let(_, root) if root.ty.is_reference() => lifter.lift(root),
                StmtKind::Let(_, root)
                | StmtKind::Expr(root)
                | StmtKind::Return(Some(root))
                | StmtKind::If(root, ..)
                | StmtKind::Match(root, _) => objects = lifter.lift_all(root),
                StmtKind::Loop(repeated) => lifter.lift_condition(repeated),
                _ => {}
            }
            scope.extend(
                lifter.before.into_iter().map(|lifted| Stmt { span: statement.span, ..lifted }),
            );
            scope.extend(keep_temporaries(context, &mut statement, objects));
            scope.push(statement);
        }
    });
}

struct Lifter<'a> {
    context: &'a Context<'a>,
    before: Vec<Stmt>,
    /// Something with an effect stays in the statement, so nothing after it may move ahead of it.
    is_blocked: bool,
    /// Temporaries that have a destructor are lifted too.
    takes_objects: bool,
}

impl Lifter<'_> {
    /// Lifts what can leave the statement. Gives what must stay in a scope with it, because the
    /// temporaries of a part last as long as the whole.
    fn lift_all(&mut self, root: &mut Expr) -> Vec<Stmt> {
        self.lift(root);
        if matches!(root.kind, ExprKind::Block(..)) {
            return Vec::new();
        }
        let mut second =
            Lifter { before: Vec::new(), is_blocked: false, takes_objects: true, ..*self };
        second.lift(root);
        second.before
    }

    fn lift(&mut self, expr: &mut Expr) {
        if self.is_blocked {
            return;
        }
        let is_eager = evaluates_all_operands(expr);
        let (context, takes_objects) = (self.context, self.takes_objects);
        let drops = |statement: &Stmt| {
            matches!(&statement.kind, StmtKind::Let(id, value)
                if !(is_plain(context.program, &value.ty) || takes_objects && context.function[*id].is_temporary))
        };
        match &mut expr.kind {
            ExprKind::Block(block, Some(value)) if !block.statements.iter().any(drops) => {
                self.before.append(&mut block.statements);
                *expr = value.take();
                return self.lift(expr);
            }
            ExprKind::Assign(target, value) | ExprKind::CompoundAssign(_, target, value) => {
                self.lift(value);
                self.lift(target);
            }
            _ if is_eager => expr.children_mut(&mut |child| {
                if let ChildMut::Expr(operand) = child {
                    self.lift(operand);
                }
            }),
            ExprKind::Binary(_, first, _) | ExprKind::Conditional(first, ..) => self.lift(first),
            _ => {}
        }
        self.is_blocked |= if is_eager {
            self.context.effects.in_node(expr)
        } else {
            self.context.effects.in_expr(expr)
        };
    }

    /// `while ({ a; b }) { c }` becomes `loop { a; if !b { break } c }`.
    fn lift_condition(&mut self, repeated: &mut Loop) {
        let LoopKind::For { condition: slot, .. } = &mut repeated.kind else { return };
        let Some(condition) = slot else { return };
        self.lift(condition);
        if !self.before.is_empty() {
            self.before
                .extend(slot.take().map(|condition| break_unless(condition, repeated.label)));
            repeated.body.statements.splice(0..0, self.before.drain(..));
        }
    }
}
