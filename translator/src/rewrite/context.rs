//! What a pass over one function's body needs: the program, and a supply of new locals and labels.

use crate::analysis::effects::Effects;
use crate::analysis::ownership::{is_plain, owns_memory};
use crate::analysis::places::escaped_locals;
use crate::ir::*;
use std::collections::HashSet;

pub struct Context<'a> {
    pub program: &'a Program,
    pub effects: &'a Effects,
    pub id: FunctionId,
    /// The function, less its body, which the passes hold.
    pub function: Function,
    /// Locals that code may reach without naming them.
    pub escaped: HashSet<LocalId>,
    /// The program has no `main`, so it may be built with overflow checks.
    pub is_library: bool,
}

impl<'a> Context<'a> {
    /// Splits a defined function into a context and its body.
    pub fn open(
        program: &'a Program,
        effects: &'a Effects,
        id: FunctionId,
        is_library: bool,
    ) -> Option<(Self, Block)> {
        let mut function = program[id].clone();
        let escaped = escaped_locals(program, &function);
        match (std::mem::replace(&mut function.body, Body::Missing), &function.declaration.mapping)
        {
            (Body::Defined(body), None) => {
                Some((Self { program, effects, id, function, escaped, is_library }, body))
            }
            _ => None,
        }
    }

    pub fn close(self, body: Block) -> Function {
        Function { body: Body::Defined(body), ..self.function }
    }

    pub fn label(&mut self, name: &str) -> LabelId {
        self.function.add_label(Label { name: Some(name.into()) })
    }

    /// Moves `value` into a new variable, declared in `before`, and leaves a use of that.
    pub fn name_value(&mut self, name: &str, value: &mut Expr, before: &mut Vec<Stmt>) {
        self.keep_temporaries(value, before);
        let (ty, span) = (value.ty.clone(), value.span);
        let local = self.temporary(name, value);
        before.push(Stmt::new(StmtKind::Let(local, value.take()), span));
        *value = self.take_from(Expr::new(ExprKind::Local(local), ty, span));
    }

    /// A new variable that can hold `value`.
    pub fn temporary(&mut self, name: &str, value: &Expr) -> LocalId {
        let local = Local::new(name, value.ty.clone(), value.span);
        self.function.add_local(Local { is_temporary: true, ..local })
    }

    /// The value of a place that is not read again: a copy if it is plain, else a move.
    pub fn take_from(&self, place: Expr) -> Expr {
        let (ty, span) = (place.ty.clone(), place.span);
        let take = if is_plain(self.program, &ty) { ExprKind::Load } else { ExprKind::Move };
        Expr::new(take(Box::new(place)), ty, span)
    }

    /// Gives a variable to each temporary that `value` may point into, as `f().c_str()` does, since it
    /// would end with the statement that names the value.
    fn keep_temporaries(&mut self, value: &mut Expr, before: &mut Vec<Stmt>) {
        let is_conditional = |part: &Expr| match part.kind {
            ExprKind::Binary(op, ..) => op.is_logical(),
            ExprKind::Conditional(..) | ExprKind::Block(..) | ExprKind::Comma(..) => true,
            _ => false,
        };
        if value.ty.is_arithmetic()
            || !is_plain(self.program, &value.ty)
            || value.any(&mut &is_conditional)
        {
            return;
        }
        value.rewrite_exprs(&mut |part| {
            if let ExprKind::Temporary(object) = &mut part.kind
                && (object.ty.is_array() || owns_memory(self.program, &object.ty))
            {
                let local = self.temporary("temporary", object);
                before.push(Stmt::new(StmtKind::Let(local, object.take()), part.span));
                part.kind = ExprKind::Local(local);
            }
        });
    }

    /// Whether only statements that name this local can change it.
    pub fn is_private(&self, local: LocalId) -> bool {
        !self.escaped.contains(&local) && !self.function[local].ty.is_volatile
    }
}

/// Makes `expr` run `before` first.
pub fn prepend(before: Vec<Stmt>, expr: &mut Expr) {
    if !before.is_empty() {
        let (ty, span) = (expr.ty.clone(), expr.span);
        *expr = Expr::new(
            ExprKind::Block(Block::new(before, span), Some(Box::new(expr.take()))),
            ty,
            span,
        );
    }
}

/// The opposite of a `bool`.
pub fn negated(condition: Expr) -> Expr {
    use BinaryOp::*;
    let Expr { kind, ty, span } = condition;
    let kind = match kind {
        ExprKind::Unary(UnaryOp::Not, inner) => return *inner,
        ExprKind::Bool(value) => ExprKind::Bool(!value),
        // With a NaN, `a < b` and `a >= b` are both false.
        ExprKind::Binary(op, left, right)
            if matches!(op, Equal | NotEqual) || op.is_comparison() && !left.ty.is_float() =>
        {
            let opposite = match op {
                Equal => NotEqual,
                NotEqual => Equal,
                Less => GreaterOrEqual,
                LessOrEqual => Greater,
                Greater => LessOrEqual,
                _ => Less,
            };
            ExprKind::Binary(opposite, left, right)
        }
        kind => ExprKind::Unary(UnaryOp::Not, Box::new(Expr::new(kind, ty.clone(), span))),
    };
    Expr::new(kind, ty, span)
}

/// `if !condition { break }`.
pub fn break_unless(condition: Expr, label: LabelId) -> Stmt {
    let span = condition.span;
    let leave = Block::new(vec![Stmt::new(StmtKind::Break(label), span)], span);
    Stmt::new(StmtKind::If(negated(condition), leave, None), span)
}
