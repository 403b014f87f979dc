//! Makes every assignment a statement, as Rust needs.
//!
//! Afterwards there is no `Step` and no `Comma`. A `CompoundAssign` is left only where Rust's
//! operator does the same. An assignment whose value is used stands in a block, for `hoist` to lift.

use super::context::{Context, negated, prepend};
use crate::analysis::ownership::runs_code;
use crate::analysis::places::{Variable, bit_field, borrowed_variable, mention_count};
use crate::ir::*;

pub fn separate_assignments(context: &mut Context, body: &mut Block) {
    scope(context, &mut body.statements);
}

fn scope(context: &mut Context, statements: &mut Vec<Stmt>) {
    for mut statement in std::mem::take(statements) {
        let first = statements.len();
        let mut after = Vec::new();
        if let StmtKind::Expr(root) | StmtKind::Let(_, root) = &mut statement.kind {
            let whole = root.clone();
            root.children_mut(&mut |child| defer_steps_in(context, child, &whole, &mut after));
            if matches!(statement.kind, StmtKind::Let(..)) {
                statement.children_mut(&mut |child| defer_root_step(context, child, &mut after));
            }
        }
        let span = statement.span;
        match statement.kind {
            StmtKind::Expr(expr) => discard(context, expr, statements),
            _ => {
                statement.children_mut(&mut |child| operand(context, child));
                statements.push(statement);
            }
        }
        after.into_iter().for_each(|step| discard(context, step, statements));
        statements[first..].iter_mut().for_each(|made| made.span = span);
    }
}

/// Whether `expr` always evaluates all of its operands, in no order that matters.
pub fn evaluates_all_operands(expr: &Expr) -> bool {
    use ExprKind::*;
    match &expr.kind {
        Binary(op, ..) => !op.is_logical(),
        Conditional(..) | Comma(..) | Block(..) | Aggregate(_) | Repeat(_) | New { .. } => false,
        _ => true,
    }
}

/// Turns `a[i++] = x` into `a[i] = x`, and puts `i++` in `after`.
fn defer_steps_in(context: &Context, child: ChildMut, whole: &Expr, after: &mut Vec<Expr>) {
    let ChildMut::Expr(expr) = child else { return };
    if !evaluates_all_operands(whole) {
        return;
    }
    if stepped_local(context, expr)
        .is_some_and(|local| mention_count(Child::Expr(whole), local) == 1)
    {
        defer_root_step(context, ChildMut::Expr(expr), after);
    } else if evaluates_all_operands(expr) {
        expr.children_mut(&mut |child| defer_steps_in(context, child, whole, after));
    }
}

fn defer_root_step(context: &Context, child: ChildMut, after: &mut Vec<Expr>) {
    if let ChildMut::Expr(expr) = child
        && stepped_local(context, expr).is_some()
        && let ExprKind::Step(_, target) = &expr.kind
    {
        let old = (**target).clone().load();
        after.push(std::mem::replace(expr, old));
    }
}

fn stepped_local(context: &Context, expr: &Expr) -> Option<LocalId> {
    match &expr.kind {
        ExprKind::Step(StepOp { is_postfix: true, .. }, target) => match target.kind {
            ExprKind::Local(id) if context.is_private(id) => Some(id),
            _ => None,
        },
        _ => None,
    }
}

fn operand(context: &mut Context, child: ChildMut) {
    match child {
        ChildMut::Expr(expr) => used(context, expr),
        ChildMut::Statements(statements) => scope(context, statements),
    }
}

/// Appends the statements that have the effects of `expr`.
fn discard(context: &mut Context, mut expr: Expr, out: &mut Vec<Stmt>) {
    use ExprKind::*;
    let span = expr.span;
    let branch = |context: &mut Context, expr: Expr| {
        let mut statements = Vec::new();
        discard(context, expr, &mut statements);
        crate::ir::Block::new(statements, span)
    };
    let constructs = expr.any(&mut |part| !part.is_place() && runs_code(context.program, &part.ty));
    if !context.effects.in_expr(&expr) && !constructs {
        return;
    }
    match expr.kind {
        Assign(..) | CompoundAssign(..) | Step(..) => drop(perform(context, expr, false, out)),
        Comma(first, second) => {
            discard(context, *first, out);
            discard(context, *second, out);
        }
        Convert(inner) | Deref(inner) | AddressOf(inner) | Temporary(inner) | Unary(_, inner) => {
            discard(context, *inner, out)
        }
        Load(place) if !place.ty.is_volatile && !runs_code(context.program, &place.ty) => {
            discard(context, *place, out)
        }
        Conditional(mut condition, then, otherwise) => {
            used(context, &mut condition);
            let (then, otherwise) = (branch(context, *then), branch(context, *otherwise));
            let kind = match (then.statements.is_empty(), otherwise.statements.is_empty()) {
                (_, true) => StmtKind::If(*condition, then, None),
                (true, false) => StmtKind::If(negated(*condition), otherwise, None),
                (false, false) => StmtKind::If(*condition, then, Some(otherwise)),
            };
            out.push(Stmt::new(kind, span));
        }
        Binary(op, mut left, right) if op.is_logical() => {
            used(context, &mut left);
            let condition = if op == BinaryOp::And { *left } else { negated(*left) };
            out.push(Stmt::new(StmtKind::If(condition, branch(context, *right), None), span));
        }
        Block(mut block, value) => {
            scope(context, &mut block.statements);
            value.into_iter().for_each(|value| discard(context, *value, &mut block.statements));
            out.push(Stmt::new(StmtKind::Block(block), span));
        }
        _ => {
            used(context, &mut expr);
            out.push(Stmt::expression(expr));
        }
    }
}

fn is_sequence(expr: &Expr) -> bool {
    matches!(
        expr.kind,
        ExprKind::Assign(..)
            | ExprKind::CompoundAssign(..)
            | ExprKind::Step(..)
            | ExprKind::Comma(..)
    )
}

/// Rewrites an expression whose value or place is needed.
fn used(context: &mut Context, expr: &mut Expr) {
    let mut before = Vec::new();
    let is_plain_operation = !is_sequence(expr);
    match &mut expr.kind {
        ExprKind::Load(place) if is_sequence(place) => {
            *expr = result_of(context, place.take(), true, &mut before).load();
            prepend(before, expr);
        }
        _ if is_plain_operation => expr.children_mut(&mut |child| operand(context, child)),
        _ => {
            *expr = result_of(context, expr.take(), false, &mut before);
            if expr.is_place() {
                let mut address = expr.take().address();
                prepend(before, &mut address);
                *expr = address.dereference();
            } else {
                prepend(before, expr);
            }
        }
    }
}

fn result_of(context: &mut Context, expr: Expr, only_value: bool, out: &mut Vec<Stmt>) -> Expr {
    match expr.kind {
        ExprKind::Comma(first, mut second) => {
            discard(context, *first, out);
            if is_sequence(&second) {
                return result_of(context, *second, only_value, out);
            }
            used(context, &mut second);
            *second
        }
        _ => {
            let stored = perform(context, expr, true, out);
            match out.last_mut().map(|statement| &mut statement.kind) {
                // The value of an assignment to a volatile is not read back.
                Some(StmtKind::Expr(Expr { kind: ExprKind::Assign(_, value), .. }))
                    if only_value && stored.ty.is_volatile =>
                {
                    let mut named = Vec::new();
                    context.name_value("value", value, &mut named);
                    let value = (**value).clone();
                    out.splice(out.len() - 1..out.len() - 1, named);
                    value
                }
                _ => stored,
            }
        }
    }
}

/// Appends an assignment, and returns its result: the target, or a postfix step's old value.
fn perform(context: &mut Context, expr: Expr, is_used: bool, out: &mut Vec<Stmt>) -> Expr {
    let span = expr.span;
    let (op, mut target, mut value, is_postfix) = match expr.kind {
        ExprKind::Assign(target, value) => (None, *target, *value, false),
        ExprKind::CompoundAssign(op, target, value) => (Some(op), *target, *value, false),
        ExprKind::Step(step, target) => {
            let ty = if target.ty.is_pointer() || target.ty.is_bool() {
                Type::int(IntKind::Int)
            } else {
                target.ty.unqualified()
            };
            let one = Expr::integer(1, IntKind::Int, span).convert(&ty);
            (
                Some(if step.is_increment { BinaryOp::Add } else { BinaryOp::Subtract }),
                *target,
                one,
                step.is_postfix,
            )
        }
        _ => unreachable!("only assignments are performed"),
    };
    used(context, &mut value);
    if is_sequence(&target) {
        target = result_of(context, target, false, out);
    } else {
        used(context, &mut target);
    }
    let is_native = op.is_none_or(|op| has_native_operator(context, op, &target, &value));
    if is_used || !is_native {
        let keeps_value = is_used && borrowed_variable(&target).is_some();
        if context.effects.in_expr(&target) && context.effects.in_expr(&value) {
            context.name_value("value", &mut value, out);
        }
        stabilize(context, &mut target, keeps_value, out);
    }
    let mut result = target.clone();
    if is_postfix && is_used {
        result = result.load();
        context.name_value("old", &mut result, out);
    }
    let ty = target.ty.clone();
    let assignment = match op {
        None => target.assign(value),
        Some(op) if is_native => {
            let value = if op.is_shift() || ty.is_pointer() { value } else { value.convert(&ty) };
            Expr::new(ExprKind::CompoundAssign(op, Box::new(target), Box::new(value)), ty, span)
        }
        Some(op) => {
            // C++17 evaluates the right side before it reads the target.
            if context.effects.in_expr(&value) && !value.any(&mut |part| part.ty.is_volatile) {
                context.name_value("value", &mut value, out);
            }
            let old = if is_postfix && is_used { result.clone() } else { target.clone().load() };
            target.assign(combine(context, op, old, value).convert(&ty))
        }
    };
    out.push(Stmt::expression(Expr { span, ..assignment }));
    result
}

fn has_native_operator(context: &Context, op: BinaryOp, target: &Expr, value: &Expr) -> bool {
    use BinaryOp::*;
    let program = context.program;
    if target.ty.is_volatile || bit_field(program, target).is_some() {
        return false;
    }
    match (program.integer_kind(&target.ty), program.integer_kind(&value.ty)) {
        _ if target.ty.is_pointer() => {
            target.ty.pointee().is_some_and(|pointee| !pointee.is_void())
        }
        (Some(kind), _) if op.is_shift() => match evaluate_integer(program, value) {
            Some(amount) => (0..i128::from(kind.bits())).contains(&amount),
            None => kind.bits() >= 32 && context.function.space == ExecutionSpace::Host,
        },
        // Only an `int` or wider may not overflow in C, and only with its own type.
        (Some(kind), Some(other))
            if context.is_library && matches!(op, Add | Subtract | Multiply) =>
        {
            kind.is_signed() && kind.bits() >= 32 && kind == other
        }
        // The low bits of these results depend only on the low bits of the operands.
        (Some(_), Some(_)) if matches!(op, Add | Subtract | Multiply | BitAnd | BitOr | BitXor) => {
            true
        }
        _ => !target.ty.is_bool() && target.ty.kind() == value.ty.kind(),
    }
}

fn combine(context: &Context, op: BinaryOp, old: Expr, value: Expr) -> Expr {
    let span = old.span;
    if old.ty.is_pointer() {
        let ty = old.ty.clone();
        return Expr::new(ExprKind::PointerOffset(op, Box::new(old), Box::new(value)), ty, span);
    }
    let ty = match context.program.integer_kind(&old.ty) {
        _ if !op.is_shift() => value.ty.clone(),
        Some(kind) if kind.bits() >= 32 => Type::int(kind),
        _ => Type::int(IntKind::Int),
    };
    Expr::new(ExprKind::Binary(op, Box::new(old.convert(&ty)), Box::new(value)), ty, span)
}

/// Names the parts of a place that would differ if it were evaluated again. If `survives_store`,
/// that includes an index that the store itself could change, as in `a[a[0]] = 1`.
fn stabilize(context: &mut Context, place: &mut Expr, survives_store: bool, out: &mut Vec<Stmt>) {
    let root: Option<Variable> = borrowed_variable(place).filter(|_| survives_store);
    match &mut place.kind {
        ExprKind::Field(inner, _) | ExprKind::Decay(inner) | ExprKind::AddressOf(inner) => {
            stabilize(context, inner, survives_store, out);
        }
        ExprKind::Deref(pointer) => stabilize(context, pointer, survives_store, out),
        ExprKind::Index(pointer, index) => {
            stabilize(context, pointer, survives_store, out);
            if context.effects.in_expr(index) || root.is_some_and(|root| root.is_in(index)) {
                context.name_value("index", index, out);
            }
        }
        _ => {
            if !place.is_place() && context.effects.in_expr(place) {
                context.name_value("target", place, out);
            }
        }
    }
}
