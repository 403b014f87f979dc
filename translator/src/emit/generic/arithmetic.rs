//! Merges operators, and gives a parameter the bound that has them.

use super::library::library_value;
use super::merger::Merger;
use super::parameter::Bound;
use super::{each, require};
use crate::analysis::effects::Effects;
use crate::analysis::uses::Item;
use crate::ir::*;

/// The form of `-x` for a type that may be unsigned.
pub const NEGATED: &str = "$0.negated()";

impl Merger<'_> {
    pub fn unary(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        let mut merged = self.operation(nodes)?;
        let ExprKind::Unary(op, operand) = &mut merged.kind else { return None };
        if !self.is_parameter(&merged.ty) {
            return Some(merged);
        }
        match (op, self.compute_with(&merged.ty)?) {
            (UnaryOp::Negate, Bound::Real) | (UnaryOp::Complement, Bound::Integer) => Some(merged),
            (UnaryOp::Negate, _) => {
                Some(library_value(self, NEGATED, vec![operand.take()], &merged.ty, merged.span))
            }
            _ => None,
        }
    }

    pub fn binary(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        let lefts = each(nodes, |node| match &node.kind {
            ExprKind::Binary(_, left, _) => Some(&**left),
            _ => None,
        })?;
        let mut merged = match self.type_of(&lefts) {
            Some(_) => self.operation(nodes)?,
            None => {
                let comparisons = each(nodes, |node| unpromoted(self.program, node))?;
                self.operation(&Vec::from_iter(&comparisons))?
            }
        };
        let ExprKind::Binary(op, left, right) = &mut merged.kind else { return None };
        let varies = self.is_parameter(&left.ty);
        if op.is_shift() && (varies || self.is_parameter(&right.ty)) {
            return self.shift(*op, left.take(), right.take());
        }
        if varies {
            self.has_operator(*op, &left.ty)?;
            // A trait's comparison borrows its left side, and reads it only after the right.
            let is_read_late = op.is_comparison() && matches!(left.kind, ExprKind::Load(_));
            let has_effects = |node: &&Expr| matches!(&node.kind, ExprKind::Binary(_, _, right) if self.plan.effects.in_expr(right));
            require(!is_read_late || !nodes.iter().any(has_effects))?;
        }
        Some(merged)
    }

    /// Requires that the parameter `ty` has a binary operator.
    pub fn has_operator(&mut self, op: BinaryOp, ty: &Type) -> Option<()> {
        use BinaryOp::*;
        match op {
            // A library does not choose its profile, so its integers wrap by methods.
            Add | Subtract | Multiply if self.plan.main.is_none() => self.needs(ty, Bound::Real),
            Add | Subtract | Multiply | Divide => self.needs(ty, Bound::Arithmetic),
            Remainder | BitAnd | BitOr | BitXor => self.needs(ty, Bound::Integer),
            _ => self.needs(ty, Bound::Arithmetic).filter(|()| op.is_comparison()),
        }
    }

    /// A shift whose value or count has the type of a parameter. Both are promoted.
    fn shift(&mut self, op: BinaryOp, value: Expr, count: Expr) -> Option<Expr> {
        let (ty, span) = (value.ty.clone(), value.span);
        for side in [&value, &count] {
            if self.is_parameter(&side.ty) {
                self.needs(&side.ty, Bound::Integer)?;
            }
        }
        let is_in_range = evaluate_integer(&self.generics.program, &count)
            .is_some_and(|count| (0..32).contains(&count));
        let clamps = self.plan.on_device.contains(&Item::Function(self.first())) && !is_in_range;
        let is_left = op == BinaryOp::ShiftLeft;
        if clamps {
            let form = if is_left { "shl($0, $1)" } else { "shr($0, $1)" };
            return Some(library_value(self, form, vec![value, count], &ty, span));
        }
        if is_in_range && matches!(count.kind, ExprKind::Integer(_, Notation::Decimal)) {
            return Some(Expr::new(
                ExprKind::Binary(op, Box::new(value), Box::new(count)),
                ty,
                span,
            ));
        }
        // The bound shifts by a `u32`, and a literal that is shifted must state its type.
        let count = self.cast(count, &Type::int(IntKind::UnsignedInt));
        let form = if is_left { "$address0 << $1" } else { "$address0 >> $1" };
        Some(library_value(self, form, vec![value, count], &ty, span))
    }
}

/// An assignment, with `a += b` as `a = a + b`. `None` if that could change the order of effects.
pub fn spelled_out(effects: &Effects, assignment: &Expr) -> Option<Expr> {
    let ExprKind::CompoundAssign(op, target, value) = &assignment.kind else {
        return Some(assignment.clone());
    };
    let ty = target.ty.unqualified();
    let is_promoted = !matches!(ty.kind(), TypeKind::Int(kind) if kind.bits() < 32);
    require(ty.is_arithmetic() && (is_promoted || !op.is_shift()))?;
    require(!effects.in_expr(target) && !effects.in_expr(value))?;
    let result = ExprKind::Binary(*op, Box::new(target.clone().load()), value.clone());
    Some(target.clone().assign(Expr::new(result, ty, assignment.span)))
}

/// `value` as a `ty`, computed in that type as far as the low bits of a result need no higher ones.
pub fn narrowed(program: &Program, value: &Expr, ty: &Type) -> Expr {
    use BinaryOp::*;
    let bits = |ty: &Type| program.integer_kind(ty).map(IntKind::bits);
    let keeps_enough = bits(ty).is_some() && bits(ty) <= bits(&value.ty);
    match &value.kind {
        ExprKind::Convert(inner) if keeps_enough && bits(&inner.ty).is_some() => {
            narrowed(program, inner, ty)
        }
        ExprKind::Binary(
            op @ (Add | Subtract | Multiply | BitAnd | BitOr | BitXor),
            left,
            right,
        ) if keeps_enough => {
            let [left, right] = [left, right].map(|side| Box::new(narrowed(program, side, ty)));
            Expr::new(ExprKind::Binary(*op, left, right), ty.unqualified(), value.span)
        }
        ExprKind::Conditional(test, then, otherwise) if keeps_enough => {
            let [then, otherwise] =
                [then, otherwise].map(|side| Box::new(narrowed(program, side, ty)));
            Expr::new(
                ExprKind::Conditional(test.clone(), then, otherwise),
                ty.unqualified(),
                value.span,
            )
        }
        _ => value.clone().convert(ty),
    }
}

/// A comparison, in the type that its operands have before their promotion if they both fit it.
fn unpromoted(program: &Program, comparison: &Expr) -> Option<Expr> {
    let ExprKind::Binary(op, left, right) = &comparison.kind else { return None };
    require(op.is_comparison())?;
    let narrow = |side: &Expr| match (&side.kind, side.ty.kind()) {
        (ExprKind::Convert(inner), TypeKind::Int(IntKind::Int)) => {
            matches!(inner.ty.kind(), TypeKind::Int(kind) if kind.bits() < 32)
                .then(|| (**inner).clone())
        }
        _ => None,
    };
    let Some(left) = narrow(left) else { return Some(comparison.clone()) };
    let kind = program.integer_kind(&left.ty)?;
    let fits = evaluate_integer(program, right).is_some_and(|value| kind.wrap(value) == value);
    let right = match narrow(right) {
        Some(right) if right.ty == left.ty => right,
        _ => fits.then(|| (**right).clone().convert(&left.ty))?,
    };
    let kind = ExprKind::Binary(*op, Box::new(left), Box::new(right));
    Some(Expr::new(kind, Type::bool(), comparison.span))
}
