//! Unary, binary and subscript operators, as built into the language.

use super::member::pointee;
use super::{Operand, comma, materialize, value_of};
use crate::ir::{BinaryOp, Expr, ExprKind, IntKind, StepOp, Type, TypeKind, UnaryOp};
use crate::parse::ast::{self, BinaryOperator, OperatorName, UnaryOperator};
use crate::sema::Analyzer;
use crate::sema::error::{Fault, Result, mismatch, noted};
use crate::sema::type_rules::{qualifiers, usual_arithmetic_conversions};
use crate::source::Span;

pub fn binary_op(operator: BinaryOperator, span: Span) -> Result<BinaryOp> {
    use BinaryOperator::*;
    Ok(match operator {
        Add => BinaryOp::Add,
        Subtract => BinaryOp::Subtract,
        Multiply => BinaryOp::Multiply,
        Divide => BinaryOp::Divide,
        Remainder => BinaryOp::Remainder,
        ShiftLeft => BinaryOp::ShiftLeft,
        ShiftRight => BinaryOp::ShiftRight,
        BitAnd => BinaryOp::BitAnd,
        BitOr => BinaryOp::BitOr,
        BitXor => BinaryOp::BitXor,
        Less => BinaryOp::Less,
        LessEqual => BinaryOp::LessOrEqual,
        Greater => BinaryOp::Greater,
        GreaterEqual => BinaryOp::GreaterOrEqual,
        Equal => BinaryOp::Equal,
        NotEqual => BinaryOp::NotEqual,
        LogicalAnd => BinaryOp::And,
        LogicalOr => BinaryOp::Or,
        Comma | MemberPointer | ArrowMemberPointer => {
            return Err(mismatch(span, "this operator does no arithmetic"));
        }
    })
}

fn combine(op: BinaryOp, left: Expr, right: Expr, span: Span) -> Expr {
    let ty = if op.is_comparison() { Type::bool() } else { left.ty.clone() };
    Expr::new(ExprKind::Binary(op, Box::new(left), Box::new(right)), ty, span)
}

impl<'a> Analyzer<'a> {
    pub(super) fn bad_operands(&self, operands: &[&Expr], span: Span) -> Fault {
        let types: Vec<_> = operands.iter().map(|each| self.describe(&each.ty)).collect();
        noted(
            mismatch(span, "an operator does not fit its operands"),
            format!("they are ({})", types.join(", ")),
        )
    }

    pub(super) fn unary(
        &mut self,
        operator: UnaryOperator,
        syntax: &'a ast::Expression,
        span: Span,
    ) -> Result<Operand> {
        if operator == UnaryOperator::AddressOf
            && let Some(pointer) = self.field_pointer(syntax)?
        {
            return Ok(Operand::Expr(pointer));
        }
        let operand = match self.operand(syntax)? {
            functions @ Operand::Overloads(_)
                if matches!(operator, UnaryOperator::AddressOf | UnaryOperator::Dereference) =>
            {
                return Ok(functions);
            }
            other => self.settle_operand(other)?,
        };
        self.unary_value(operator, operand, span).map(Operand::Expr)
    }

    pub(in crate::sema) fn unary_value(
        &mut self,
        operator: UnaryOperator,
        operand: Expr,
        span: Span,
    ) -> Result<Expr> {
        use UnaryOperator::*;
        let name = match operator {
            Plus => OperatorName::Binary(BinaryOperator::Add),
            Negate => OperatorName::Binary(BinaryOperator::Subtract),
            Dereference => OperatorName::Binary(BinaryOperator::Multiply),
            AddressOf => OperatorName::Binary(BinaryOperator::BitAnd),
            Not => OperatorName::Not,
            Complement => OperatorName::Complement,
            PreIncrement | PostIncrement => OperatorName::Increment,
            PreDecrement | PostDecrement => OperatorName::Decrement,
        };
        let is_postfix = matches!(operator, PostIncrement | PostDecrement);
        let mut operands = vec![Operand::Expr(operand)];
        operands.extend(is_postfix.then(|| Operand::Expr(Expr::integer(0, IntKind::Int, span))));
        if let Some(call) = self.overloaded(name, &mut operands, span)? {
            return Ok(call);
        }
        let operand = self.settle_operand(operands.swap_remove(0))?;
        let expr = match operator {
            AddressOf if matches!(operand.kind, ExprKind::Function(_)) => operand,
            AddressOf if self.variable_length(&operand).is_some() => value_of(operand),
            AddressOf => materialize(operand).address(),
            Not => Expr::new(
                ExprKind::Unary(UnaryOp::Not, Box::new(self.truth(operand)?)),
                Type::bool(),
                span,
            ),
            PreIncrement | PostIncrement | PreDecrement | PostDecrement => {
                if !operand.is_place() || !operand.ty.is_scalar() || operand.ty.is_const {
                    return Err(self.bad_operands(&[&operand], span));
                }
                self.require_steppable(&operand.ty, span)?;
                let ty = if is_postfix { operand.ty.unqualified() } else { operand.ty.clone() };
                let op = StepOp { is_increment: name == OperatorName::Increment, is_postfix };
                Expr::new(ExprKind::Step(op, Box::new(operand)), ty, span)
            }
            Plus | Negate | Complement | Dereference => {
                let value = self.scalar_value(operand)?;
                let op = match operator {
                    Dereference if value.ty.pointee_signature().is_some() => return Ok(value),
                    Dereference if value.ty.is_pointer() => {
                        return Ok(Expr { span, ..pointee(value) });
                    }
                    Plus if value.ty.is_scalar() => return Ok(self.promote(value)),
                    Negate if self.is_number(&value.ty) => UnaryOp::Negate,
                    Complement if self.is_integral(&value.ty) => UnaryOp::Complement,
                    _ => return Err(self.bad_operands(&[&value], span)),
                };
                let value = self.promote(value);
                Expr { ty: value.ty.clone(), kind: ExprKind::Unary(op, Box::new(value)), span }
            }
        };
        Ok(Expr { span, ..expr })
    }

    /// Arithmetic on a pointer needs the size of what it points to.
    pub(super) fn require_steppable(&mut self, ty: &Type, span: Span) -> Result<()> {
        match ty.pointee() {
            Some(pointee) if !pointee.is_void() => self.require_complete(pointee, span),
            _ => Ok(()),
        }
    }

    pub(in crate::sema) fn binary(
        &mut self,
        operator: BinaryOperator,
        left: Operand,
        right: Operand,
        span: Span,
    ) -> Result<Expr> {
        let mut operands = vec![left, right];
        if let Some(call) = self.overloaded(OperatorName::Binary(operator), &mut operands, span)? {
            return Ok(call);
        }
        let (right, left) =
            (self.settle_operand(operands.remove(1))?, self.settle_operand(operands.remove(0))?);
        if operator == BinaryOperator::Comma {
            return Ok(comma(left, right));
        }
        if matches!(operator, BinaryOperator::MemberPointer | BinaryOperator::ArrowMemberPointer) {
            return self.selected_field(operator, left, right, span);
        }
        let op = binary_op(operator, span)?;
        if op.is_logical() {
            return Ok(combine(op, self.truth(left)?, self.truth(right)?, span));
        }
        let (left, right) = (self.scalar_value(left)?, self.scalar_value(right)?);
        let takes_floats = op.is_comparison()
            || matches!(
                op,
                BinaryOp::Add | BinaryOp::Subtract | BinaryOp::Multiply | BinaryOp::Divide
            );
        let fits = |ty: &Type| self.is_number(ty) && (takes_floats || !ty.is_float());
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        match (left.ty.kind(), right.ty.kind()) {
            (TypeKind::Enum(a), TypeKind::Enum(b)) if a == b && op.is_comparison() => {
                Ok(combine(op, left, right, span))
            }
            (TypeKind::Bool, TypeKind::Bool) if is_equality => Ok(combine(op, left, right, span)),
            _ if fits(&left.ty) && fits(&right.ty) && op.is_shift() => {
                Ok(combine(op, self.promote(left), self.promote(right), span))
            }
            _ if fits(&left.ty) && fits(&right.ty) => {
                let ty = self.common_number(&left, &right);
                Ok(combine(op, left.convert(&ty), right.convert(&ty), span))
            }
            _ if op.is_comparison() => {
                let ty = self
                    .common_pointer(&left, &right)
                    .ok_or_else(|| self.bad_operands(&[&left, &right], span))?;
                Ok(combine(
                    op,
                    self.convert_scalar(left, &ty)?,
                    self.convert_scalar(right, &ty)?,
                    span,
                ))
            }
            _ => self.pointer_arithmetic(op, left, right, span),
        }
    }

    pub(super) fn common_number(&self, left: &Expr, right: &Expr) -> Type {
        usual_arithmetic_conversions(&self.promoted_type(left), &self.promoted_type(right))
    }

    /// The type that two pointers, or a pointer and a null constant, are compared or chosen in.
    pub(super) fn common_pointer(&mut self, left: &Expr, right: &Expr) -> Option<Type> {
        let (Some(a), Some(b)) = (left.ty.pointee(), right.ty.pointee()) else {
            let (pointer, null) = if left.ty.is_pointer() { (left, right) } else { (right, left) };
            let ty = if pointer.ty.is_pointer() {
                pointer.ty.clone()
            } else {
                Type::void().pointer_to()
            };
            return (self.is_null_constant(null)
                && (pointer.ty.is_pointer() || self.is_null_constant(pointer)))
            .then_some(ty);
        };
        let is_right = b.is_void()
            || !a.is_void() && a.record() != b.record() && self.relation(a, b).is_some();
        let (chosen, (is_const, is_volatile)) =
            if is_right { (b, qualifiers(a)) } else { (a, qualifiers(b)) };
        Some(chosen.qualified(is_const, is_volatile).pointer_to())
    }

    /// An index or an offset keeps its integer type.
    pub(super) fn offset_value(&self, value: Expr) -> Expr {
        if matches!(value.ty.kind(), TypeKind::Int(_)) { value } else { self.promote(value) }
    }

    fn pointer_arithmetic(
        &mut self,
        op: BinaryOp,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Result<Expr> {
        let (pointer, offset) = match op {
            BinaryOp::Add if right.ty.is_pointer() && self.is_integral(&left.ty) => (right, left),
            BinaryOp::Add | BinaryOp::Subtract
                if left.ty.is_pointer() && self.is_integral(&right.ty) =>
            {
                (left, right)
            }
            BinaryOp::Subtract if left.ty.is_pointer() && right.ty.is_pointer() => {
                self.require_steppable(&left.ty, span)?;
                let ty = self
                    .common_pointer(&left, &right)
                    .map_or_else(|| left.ty.clone(), |ty| as_bytes_if_void(&ty));
                let kind = ExprKind::PointerDifference(
                    Box::new(left.convert(&ty)),
                    Box::new(right.convert(&ty)),
                );
                return Ok(Expr::new(kind, Type::int(IntKind::Long), span));
            }
            _ => return Err(self.bad_operands(&[&left, &right], span)),
        };
        self.require_steppable(&pointer.ty, span)?;
        let (ty, stepped) = (pointer.ty.clone(), as_bytes_if_void(&pointer.ty));
        let kind = ExprKind::PointerOffset(
            op,
            Box::new(pointer.convert(&stepped)),
            Box::new(self.offset_value(offset)),
        );
        Ok(Expr::new(kind, stepped, span).convert(&ty))
    }

    pub(in crate::sema) fn subscript(
        &mut self,
        base: Expr,
        index: Operand,
        span: Span,
    ) -> Result<Expr> {
        let mut operands = vec![Operand::Expr(base), index];
        if let Some(call) = self.overloaded(OperatorName::Index, &mut operands, span)? {
            return Ok(call);
        }
        let (index, base) =
            (self.settle_operand(operands.remove(1))?, self.settle_operand(operands.remove(0))?);
        let (base, index) = (self.scalar_value(base)?, self.scalar_value(index)?);
        let (pointer, index) = if index.ty.is_pointer() { (index, base) } else { (base, index) };
        let Some(element) = pointer.ty.pointee().cloned().filter(|_| self.is_integral(&index.ty))
        else {
            return Err(self.bad_operands(&[&pointer, &index], span));
        };
        self.require_complete(&element, span)?;
        Ok(Expr::new(
            ExprKind::Index(Box::new(pointer), Box::new(self.offset_value(index))),
            element,
            span,
        ))
    }
}

/// GNU C steps a `void *` by bytes.
fn as_bytes_if_void(pointer: &Type) -> Type {
    match pointer.pointee().filter(|pointee| pointee.is_void()) {
        Some(void) => Type::int(IntKind::UnsignedChar).qualified(void.is_const, false).pointer_to(),
        None => pointer.clone(),
    }
}
