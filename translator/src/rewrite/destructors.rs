//! Runs the destructors of a statement's temporaries at its end, where Rust would run one with a part of
//! it: a named operand, an operand of a comma, of `&&` or of `||`, or a part of `?:`.

use super::context::{Context, prepend};
use super::temporaries::{declare, enclose, first_store, store_apart};
use crate::analysis::ownership::has_destructor;
use crate::analysis::places::without_conversions;
use crate::ir::*;

pub fn delay_destructors(context: &mut Context, body: &mut Block) {
    body.rewrite_scopes(&mut |scope| {
        for statement in scope {
            let Some(root) = full_expression(context, statement) else { continue };
            if ends_early(context, root, false) {
                // All are declared, so that they end in the reverse of the order that makes them.
                let mut objects = Vec::new();
                declare_all(context, root, false, &mut objects);
                if let StmtKind::Expr(_) = statement.kind {
                    enclose(context, statement, objects);
                } else if let Some(root) = full_expression(context, statement) {
                    prepend(objects, root);
                }
            }
        }
    });
}

fn full_expression<'a>(context: &Context, statement: &'a mut Stmt) -> Option<&'a mut Expr> {
    match &mut statement.kind {
        // A named operand is part of another statement, and a reference may keep its temporary.
        StmtKind::Let(id, root) if context.function[*id].is_temporary || root.ty.is_reference() => {
            None
        }
        StmtKind::Let(_, root)
        | StmtKind::Expr(root)
        | StmtKind::Return(Some(root))
        | StmtKind::If(root, ..)
        | StmtKind::Match(root, _) => Some(root),
        StmtKind::Loop(repeated) => match &mut repeated.kind {
            LoopKind::For { condition: Some(root), .. } | LoopKind::DoWhile(root) => Some(root),
            _ => None,
        },
        _ => None,
    }
}

/// Whether Rust would end an object in `expr` before the statement. `is_part`: it ends all of them there.
fn ends_early(context: &Context, expr: &Expr, mut is_part: bool) -> bool {
    match &expr.kind {
        ExprKind::Repeat(_) | ExprKind::New { count: Some(_), .. } => return false,
        ExprKind::Temporary(_) if is_part && has_destructor(context.program, &expr.ty) => {
            return true;
        }
        ExprKind::Field(record, _) if is_part && is_object(context, record) => return true,
        ExprKind::Comma(first, _) if is_object(context, without_conversions(first)) => return true,
        ExprKind::Comma(..) | ExprKind::Conditional(..) => is_part = true,
        ExprKind::Binary(op, ..) => is_part |= op.is_logical(),
        ExprKind::Block(block, result) => {
            let is_early = |statement: &Stmt| match &statement.kind {
                StmtKind::Let(id, value) if context.function[*id].is_temporary => {
                    let is_result = result.as_ref().is_some_and(|result| is_value_of(result, *id));
                    is_part && is_object(context, value)
                        || ends_early(context, value, is_part || !is_result)
                }
                _ => false,
            };
            if block.statements.iter().any(is_early) {
                return true;
            }
        }
        _ => {}
    }
    let mut found = false;
    expr.children(&mut |child| {
        found =
            found || matches!(child, Child::Expr(operand) if ends_early(context, operand, is_part));
    });
    found
}

/// Declares each object that has a destructor, and the temporaries that it is made from, to which it may refer.
fn declare_all(context: &mut Context, expr: &mut Expr, is_within: bool, objects: &mut Vec<Stmt>) {
    if is_field_of_object(context, expr) {
        let object = whole_record(expr);
        declare_all(context, object, true, objects);
        let stored = store_apart(context, object, objects);
        *expr = context.take_from(expr.take());
        return prepend(vec![stored], expr);
    }
    let is_within = is_within
        || matches!(expr.kind, ExprKind::Temporary(_)) && has_destructor(context.program, &expr.ty);
    match &mut expr.kind {
        ExprKind::Repeat(_) | ExprKind::New { count: Some(_), .. } => return,
        ExprKind::Comma(first, _) if is_object(context, without_conversions(first)) => {
            while let ExprKind::Convert(inner) = &mut first.kind {
                **first = inner.take();
            }
            let (ty, span) = (first.ty.clone(), first.span);
            **first = Expr::new(ExprKind::Temporary(Box::new(first.take())), ty, span);
        }
        ExprKind::Block(block, _) => {
            for statement in &mut block.statements {
                if let StmtKind::Let(id, value) = &mut statement.kind
                    && context.function[*id].is_temporary
                {
                    let is_object = is_object(context, value);
                    declare_all(context, value, is_within || is_object, objects);
                    if is_object {
                        *statement = first_store(*id, value.take(), objects);
                    }
                }
            }
        }
        _ => {}
    }
    expr.children_mut(&mut |child| {
        if let ChildMut::Expr(operand) = child {
            declare_all(context, operand, is_within, objects);
        }
    });
    if is_within {
        declare(context, expr, objects);
    }
}

fn is_object(context: &Context, value: &Expr) -> bool {
    !value.is_place()
        && !matches!(value.kind, ExprKind::Uninitialized)
        && has_destructor(context.program, &value.ty)
}

fn is_value_of(expr: &Expr, local: LocalId) -> bool {
    matches!(&expr.kind, ExprKind::Load(place) | ExprKind::Move(place)
        if matches!(place.kind, ExprKind::Local(id) if id == local))
}

fn is_field_of_object(context: &Context, expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Field(record, _)
        if is_object(context, record) || is_field_of_object(context, record))
}

fn whole_record(expr: &mut Expr) -> &mut Expr {
    match expr {
        Expr { kind: ExprKind::Field(record, _), .. } => whole_record(record),
        _ => expr,
    }
}
