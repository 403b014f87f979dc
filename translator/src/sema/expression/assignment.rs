//! Assignment, plain and compound.

use super::operator::binary_op;
use super::{Category, Operand, category, materialize, referent};
use crate::ir::{BinaryOp, Callee, Expr, ExprKind, RecordId};
use crate::parse::ast::{BinaryOperator, OperatorName};
use crate::sema::Analyzer;
use crate::sema::declaration::Transfer;
use crate::sema::error::{Result, mismatch};
use crate::sema::overload::{CallForm, Choice, Object, Overloads};
use crate::sema::type_rules::record_type;
use crate::source::Span;

fn require_assignable(target: &Expr) -> Result<()> {
    if !target.is_place() || target.ty.is_const || target.ty.is_array() {
        return Err(mismatch(target.span, "what is assigned to cannot be changed"));
    }
    Ok(())
}

impl Analyzer<'_> {
    pub(in crate::sema) fn assign(
        &mut self,
        target: Expr,
        value: Operand,
        span: Span,
    ) -> Result<Expr> {
        if let Some(record) = target.ty.record() {
            return self.assign_object(record, target, value, span);
        }
        require_assignable(&target)?;
        let value = self.convert(value, &target.ty.unqualified())?;
        Ok(Expr { span, ..target.assign(value) })
    }

    fn assign_object(
        &mut self,
        record: RecordId,
        target: Expr,
        value: Operand,
        span: Span,
    ) -> Result<Expr> {
        let ty = record_type(record);
        self.require_complete(&ty, span)?;
        let (is_of_class, given) = match &value {
            Operand::Expr(source) if self.relation(&source.ty, &ty).is_some() => {
                let is_kept = category(source) == Category::Lvalue || source.ty.is_const;
                (true, if is_kept { Transfer::Copy } else { Transfer::Move })
            }
            _ => (false, Transfer::Move),
        };
        let is_defaulted = self[record].unwritten.assignments.contains(&given);
        let transfer =
            if is_defaulted || self.has_implicit_moves(record) { given } else { Transfer::Copy };
        let mut operands = vec![Operand::Expr(target), value];
        let set = Overloads::new("operator=".into(), self.assignment_operators(record), span);
        if !(set.candidates.is_empty() || is_defaulted && is_of_class) {
            let implicit = vec![ty.reference_to(), ty.qualified(true, false).reference_to()];
            let built_in = (!self.declares_assignment(record)).then_some(implicit);
            let form = CallForm { object: Object::FirstArgument, built_in, ..Default::default() };
            match self.choose(&set, &operands, &form)? {
                Choice::Function(callable) => return self.call_operator(callable, operands, span),
                _ if form.built_in.is_some() => {}
                failure => return Err(self.no_choice(&set, &operands, failure)),
            }
        }
        let (value, target) =
            (operands.remove(1), materialize(self.settle_operand(operands.remove(0))?));
        require_assignable(&target)?;
        if self.is_assigned_whole(&ty) {
            let value = self.convert(value, &ty)?;
            return Ok(Expr { span, ..target.assign(value) });
        }
        if self.is_optional(record) {
            return self.call_method(target, "__assign", vec![value], span);
        }
        let function = self.implicit_assignment(record, transfer)?;
        let object = self.convert_expr(target, &ty.reference_to())?;
        let source = self.convert(value, &transfer.parameter(&ty))?;
        Ok(referent(Expr::new(
            ExprKind::Call(Callee::Direct(function), vec![object, source]),
            ty.reference_to(),
            span,
        )))
    }

    pub(super) fn compound_assign(
        &mut self,
        operator: BinaryOperator,
        target: Expr,
        value: Operand,
        span: Span,
    ) -> Result<Expr> {
        let mut operands = vec![Operand::Expr(target), value];
        if let Some(call) =
            self.overloaded(OperatorName::Assign(Some(operator)), &mut operands, span)?
        {
            return Ok(call);
        }
        let (value, target) =
            (self.settle_operand(operands.remove(1))?, self.settle_operand(operands.remove(0))?);
        let (op, value) = (binary_op(operator, span)?, self.scalar_value(value)?);
        require_assignable(&target)?;
        let value = match op {
            BinaryOp::Add | BinaryOp::Subtract
                if target.ty.is_pointer() && self.is_integral(&value.ty) =>
            {
                self.require_steppable(&target.ty, span)?;
                self.offset_value(value)
            }
            _ if !self.is_number(&target.ty) || !self.is_number(&value.ty) => {
                return Err(self.bad_operands(&[&target, &value], span));
            }
            _ if op.is_shift() => self.promote(value),
            _ => {
                let ty = self.common_number(&target, &value);
                value.convert(&ty)
            }
        };
        let ty = target.ty.clone();
        Ok(Expr::new(ExprKind::CompoundAssign(op, Box::new(target), Box::new(value)), ty, span))
    }
}
