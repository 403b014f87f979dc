//! Makes temporaries last to the end of their statement, where Rust would end them with a block or a branch.

use super::context::{Context, prepend};
use crate::analysis::ownership::{has_destructor, is_plain};
use crate::ir::*;

/// `objects` declare the temporaries that have been lifted out of the statement. Gives what goes before it.
pub fn keep_temporaries(
    context: &mut Context,
    statement: &mut Stmt,
    mut objects: Vec<Stmt>,
) -> Vec<Stmt> {
    // An operand that has been named is used by a later statement.
    let is_operand = matches!(&statement.kind, StmtKind::Let(id, value)
        if context.function[*id].is_temporary && may_point(context.program, value));
    match &mut statement.kind {
        StmtKind::Let(_, root) if is_operand => {
            declare_outside(context, root, false, &mut objects);
            return objects;
        }
        // A reference may be bound to a temporary at the root.
        StmtKind::Let(_, root) if root.ty.is_reference() => {}
        StmtKind::Let(_, root)
        | StmtKind::Expr(root)
        | StmtKind::Return(Some(root))
        | StmtKind::If(root, ..)
        | StmtKind::Match(root, _) => {
            declare_outside(context, root, false, &mut objects);
        }
        _ => {}
    }
    if !objects.is_empty() {
        enclose(context, statement, objects);
    }
    Vec::new()
}

fn may_point(program: &Program, value: &Expr) -> bool {
    !value.ty.is_arithmetic() && !value.ty.is_void() && is_plain(program, &value.ty)
}

/// Declares each temporary that the value of a block or a branch may point into. It gets its value in place.
fn declare_outside(
    context: &mut Context,
    expr: &mut Expr,
    is_in_branch: bool,
    objects: &mut Vec<Stmt>,
) {
    let program = context.program;
    let points = may_point(program, expr);
    let is_in_branch = is_in_branch && !expr.ty.is_arithmetic()
        || points && matches!(expr.kind, ExprKind::Conditional(..));
    if matches!(expr.kind, ExprKind::Repeat(_) | ExprKind::New { count: Some(_), .. }) {
        return;
    }
    if let (ExprKind::Block(block, _), true) = (&mut expr.kind, points) {
        for statement in &mut block.statements {
            if let StmtKind::Let(id, value) = &mut statement.kind
                && context.function[*id].is_temporary
                && !is_plain(program, &value.ty)
                && !matches!(value.kind, ExprKind::Uninitialized)
            {
                *statement = first_store(*id, value.take(), objects);
            }
        }
    }
    expr.children_mut(&mut |child| {
        if let ChildMut::Expr(operand) = child {
            declare_outside(context, operand, is_in_branch, objects);
        }
    });
    if is_in_branch && !is_plain(program, &expr.ty) {
        declare(context, expr, objects);
    }
}

/// If `expr` is a temporary, makes it a variable among `objects` that gets its value in place.
pub fn declare(context: &mut Context, expr: &mut Expr, objects: &mut Vec<Stmt>) {
    let ExprKind::Temporary(value) = &mut expr.kind else { return };
    if let ExprKind::Move(named) = &mut value.kind
        && matches!(named.kind, ExprKind::Local(id) if context.function[id].is_temporary)
    {
        expr.kind = named.take().kind;
        return;
    }
    let stored = store_apart(context, value, objects);
    let variable = value.take();
    let mut address = Expr { ty: expr.ty.pointer_to(), ..variable.address() };
    prepend(vec![stored], &mut address);
    *expr = address.dereference();
}

/// Leaves a new variable, declared among `objects`, in place of `value`. Gives the statement that stores it.
pub fn store_apart(context: &mut Context, value: &mut Expr, objects: &mut Vec<Stmt>) -> Stmt {
    let id = context.temporary("temporary", value);
    let variable = Expr::new(ExprKind::Local(id), value.ty.clone(), value.span);
    first_store(id, std::mem::replace(value, variable), objects)
}

/// Declares a variable among `objects`, and gives the statement that gives it its value.
pub fn first_store(id: LocalId, value: Expr, objects: &mut Vec<Stmt>) -> Stmt {
    let at = |kind| Expr::new(kind, value.ty.clone(), value.span);
    objects.push(Stmt::new(StmtKind::Let(id, at(ExprKind::Uninitialized)), value.span));
    Stmt::expression(at(ExprKind::Local(id)).assign(value))
}

/// Puts `objects` in one scope with the statement's expression, whose own temporaries end first.
pub fn enclose(context: &mut Context, statement: &mut Stmt, mut objects: Vec<Stmt>) {
    let span = statement.span;
    match &mut statement.kind {
        StmtKind::Expr(root) => {
            objects.push(Stmt::new(StmtKind::Expr(root.take()), span));
            statement.kind = StmtKind::Block(Block::new(objects, span));
        }
        StmtKind::Let(_, root)
        | StmtKind::Return(Some(root))
        | StmtKind::If(root, ..)
        | StmtKind::Match(root, _) => {
            let ends = |part: &Expr| {
                matches!(part.kind, ExprKind::Temporary(_))
                    && has_destructor(context.program, &part.ty)
            };
            if root.any(&mut &ends) && !root.ty.is_void() {
                context.name_value("value", root, &mut objects);
            }
            prepend(objects, root);
        }
        _ => {}
    }
}
