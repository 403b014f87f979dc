//! Switches, labels, jumps and returns.

use crate::ir::{
    CaseValue, Expr, ExprKind, FunctionId, Label, LabelId, Notation, Stmt, StmtKind, TypeKind,
};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::error::{Result, invalid, mismatch, unsupported};
use crate::sema::expression::{Operand, moved};
use crate::sema::type_rules::reference;
use crate::source::{Name, Span};

/// The most values that GNU's `case a ... b:` may span.
const CASE_RANGE_LIMIT: i128 = 1024;

impl<'a> Analyzer<'a> {
    pub(super) fn switch(&mut self, value: Expr, body: &'a ast::Statement) -> Result<StmtKind> {
        let (value, span) = (self.scalar_value(value)?, body.span);
        let value = match value.ty.kind() {
            TypeKind::Enum(_) => value,
            _ if self.is_integral(&value.ty) => self.promote(value),
            _ => return Err(mismatch(value.span, "an integer is needed")),
        };
        let label = self.new_label(span)?;
        let frame = self.frame(span)?;
        frame.breaks.push(label);
        frame.switches.push(value.ty.clone());
        let body = self.body(body);
        let frame = self.frame(span)?;
        frame.breaks.pop();
        frame.switches.pop();
        Ok(StmtKind::Switch(label, value, body))
    }

    pub(super) fn case(
        &mut self,
        value: &'a ast::Expression,
        last: Option<&'a ast::Expression>,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let ty = self
            .frame(span)?
            .switches
            .last()
            .cloned()
            .ok_or_else(|| invalid(span, "a `case` outside a switch"))?;
        let spelling = self.integer_value(value)?.convert(&ty);
        let first = self.require_integer(&spelling)?;
        let last = last.map(|last| self.constant_integer(last)).transpose()?.unwrap_or(first);
        if last.saturating_sub(first) > CASE_RANGE_LIMIT {
            return Err(unsupported(span, "a `case` range of this length"));
        }
        out.push(Stmt::new(StmtKind::Case(Some(CaseValue { value: first, spelling })), span));
        for value in first + 1..=last {
            let spelling = Expr::new(ExprKind::Integer(value, Notation::Decimal), ty.clone(), span);
            out.push(Stmt::new(StmtKind::Case(Some(CaseValue { value, spelling })), span));
        }
        Ok(())
    }

    pub(super) fn named_label(
        &mut self,
        name: &Name,
        is_definition: bool,
        span: Span,
    ) -> Result<LabelId> {
        let Some(frame) = &mut self.context.frame else {
            return Err(invalid(span, "a label outside a function"));
        };
        let (label, first_use) = frame.labels.entry(name.clone()).or_insert_with(|| {
            (self.program[frame.function].add_label(Label { name: Some(name.clone()) }), Some(span))
        });
        if is_definition && first_use.take().is_none() {
            return Err(invalid(span, "a label is defined twice"));
        }
        Ok(*label)
    }

    pub(super) fn jump_target(&mut self, is_continue: bool, span: Span) -> Result<LabelId> {
        let frame = self.frame(span)?;
        let targets = if is_continue { &frame.continues } else { &frame.breaks };
        targets
            .last()
            .copied()
            .ok_or_else(|| invalid(span, "a `break` or `continue` outside a loop"))
    }

    pub(super) fn return_statement(
        &mut self,
        syntax: Option<&'a ast::Expression>,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let function = self.frame(span)?.function;
        let operand = syntax.map(|syntax| self.operand(syntax)).transpose()?;
        if let (Some(operand), Some(&callable)) = (&operand, self.callable_of.get(&function))
            && self.prototype(callable)?.result.is_none()
        {
            let result = self.deduce_placeholder(&self[callable].syntax.result, operand)?;
            self.settle_result(callable, result.unqualified());
        }
        let value = match operand {
            Some(operand) if self.program[function].result.is_void() => {
                out.push(Stmt::new(StmtKind::Expr(self.settle_operand(operand)?), span));
                None
            }
            Some(operand) => Some(self.returned(function, operand)?),
            None => None,
        };
        out.push(Stmt::new(StmtKind::Return(value), span));
        Ok(())
    }

    /// A local object is not copied: it becomes the result. A parameter is moved from.
    fn returned(&mut self, function: FunctionId, operand: Operand) -> Result<Expr> {
        let result = self.program[function].result.clone();
        match operand {
            Operand::Expr(object)
                if let ExprKind::Local(local) = object.kind
                    && object.ty.kind() == result.kind()
                    && !self.is_trivially_copyable(&result) =>
            {
                if !self.program[function].parameters.contains(&local) {
                    return Ok(moved(object));
                }
                let expiring = Expr { ty: reference(&object.ty, true), ..object.address() };
                self.copy_object(expiring.dereference())
            }
            // So is a variable that converts to the result, if it converts as an rvalue.
            Operand::Expr(object)
                if matches!(object.kind, ExprKind::Local(_))
                    && result.record().is_some()
                    && !self.is_trivially_copyable(&object.ty) =>
            {
                let expiring = Expr { ty: reference(&object.ty, true), ..object.clone().address() };
                self.convert_expr(expiring.dereference(), &result)
                    .or_else(|_| self.convert_expr(object, &result))
            }
            other => self.convert(other, &result),
        }
    }
}
