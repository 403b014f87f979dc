//! Explicit conversions.

use super::{Operand, materialize, referent, value_of};
use crate::ir::{BinaryOp, Block, Expr, ExprKind, Type};
use crate::parse::ast::CastKind;
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::declaration::Question;
use crate::sema::error::{Result, unsupported};
use crate::sema::type_rules::{bare, is_rvalue_reference, qualifiers, without_reference};
use crate::source::Span;

impl Analyzer<'_> {
    /// `T(...)` or `T{...}`.
    pub(super) fn temporary(&mut self, ty: &Type, how: Initialization, span: Span) -> Result<Expr> {
        match how {
            Initialization::Direct(mut arguments) if arguments.len() == 1 => {
                self.cast(CastKind::CStyle, arguments.remove(0), ty, span)
            }
            _ if ty.is_void() => Ok(super::nothing(span)),
            how => self.initialize(ty, how, span).map(referent),
        }
    }

    pub(in crate::sema) fn cast(
        &mut self,
        kind: CastKind,
        operand: Operand,
        to: &Type,
        span: Span,
    ) -> Result<Expr> {
        if kind == CastKind::Dynamic {
            let from = self.settle_operand(operand)?;
            return self.dynamic_cast(from, to, span);
        }
        let from = match operand {
            Operand::Expr(from) if to.record().is_none() => from,
            Operand::Overloads(set) if self.pointed_member(to).is_some() => {
                return self.address_for(&set, to);
            }
            Operand::Overloads(set) if to.record().is_none() => {
                let exact = self.function_address(&set, to.pointee_signature());
                exact.or_else(|_| self.function_address(&set, None))?
            }
            other => {
                return self
                    .initialize(to, Initialization::Direct(vec![other]), span)
                    .map(referent);
            }
        };
        if to.is_void() {
            return Ok(Expr::new(ExprKind::Convert(Box::new(from)), Type::void(), span));
        }
        if to.is_reference() {
            return self.cast_to_reference(kind, from, to, span);
        }
        if from.ty.record().is_some() {
            if let Some((function, _)) = self.conversion_function(&from, to, true) {
                return self.convert_through(function, from, to);
            }
            if self.scalar_conversion_type(&from, None).is_none() {
                return self.convert_expr(from, to);
            }
        }
        let value = self.scalar_value(from)?;
        let is_possible = value.ty.is_scalar()
            && to.is_scalar()
            && (value.ty.is_arithmetic() == to.is_arithmetic()
                || !value.ty.is_float() && !to.is_float());
        if !is_possible {
            return Err(self.no_conversion(&value, to));
        }
        // Cast to its own type, a bit-field is no longer promoted by its width.
        if value.ty.kind() == to.kind() && self.bit_width(&value).is_some() {
            return Ok(Expr::new(ExprKind::Convert(Box::new(value)), to.unqualified(), span));
        }
        let value = if kind == CastKind::Reinterpret && !self.is_null_constant(&value) {
            value.convert(to)
        } else {
            self.convert_scalar(value, to)?
        };
        Ok(Expr { ty: to.unqualified(), ..value })
    }

    fn dynamic_cast(&mut self, from: Expr, to: &Type, span: Span) -> Result<Expr> {
        if self.rank_expr(&from, to, false).is_some() {
            return self.convert_expr(from, to).map(referent);
        }
        if let Some(class) = to.pointee().filter(|_| to.is_reference()) {
            let pointer =
                self.dynamic_cast(materialize(from).address(), &class.pointer_to(), span)?;
            return self.call_library("__cast_or_throw", vec![pointer], span);
        }
        let pointer = value_of(from);
        let class = |ty: &Type| ty.pointee().filter(|_| ty.is_pointer())?.record();
        let classes = class(&pointer.ty).zip(class(to));
        let Some((base, derived)) = classes.filter(|&(base, _)| self[base].class_number.is_some())
        else {
            return Err(unsupported(
                span,
                "a `dynamic_cast` that is not from a polymorphic class to a class",
            ));
        };
        let mut statements = Vec::new();
        let pointer =
            self.hidden_local("object", pointer.ty.clone(), pointer, &mut statements)?.load();
        let (exists, object) =
            (pointer.clone().convert(&Type::bool()), pointer.clone().dereference());
        if self.base_path(derived, base).is_none() {
            let part = self.ask(base, Question::Part(derived), object)?.convert(to);
            let null = Expr::new(ExprKind::Null, to.unqualified(), span);
            let choice = ExprKind::Conditional(Box::new(exists), Box::new(part), Box::new(null));
            let value = Box::new(Expr::new(choice, to.unqualified(), span));
            return Ok(Expr::new(
                ExprKind::Block(Block::new(statements, span), Some(value)),
                to.unqualified(),
                span,
            ));
        }
        let fits = self.ask(base, Question::Is(derived), object)?;
        let both = Expr::new(
            ExprKind::Binary(BinaryOp::And, Box::new(exists), Box::new(fits)),
            Type::bool(),
            span,
        );
        let (cast, null) =
            (self.convert_scalar(pointer, to)?, Expr::new(ExprKind::Null, to.unqualified(), span));
        let choice = Expr::new(
            ExprKind::Conditional(Box::new(both), Box::new(cast), Box::new(null)),
            to.unqualified(),
            span,
        );
        Ok(Expr::new(
            ExprKind::Block(Block::new(statements, span), Some(Box::new(choice))),
            to.unqualified(),
            span,
        ))
    }

    fn cast_to_reference(
        &mut self,
        kind: CastKind,
        from: Expr,
        to: &Type,
        span: Span,
    ) -> Result<Expr> {
        let target = without_reference(to);
        let is_related =
            self.relation(&from.ty, target).is_some() || self.relation(target, &from.ty).is_some();
        if kind != CastKind::Reinterpret && !is_related && self.rank_expr(&from, to, true).is_some()
        {
            return self.convert_expr(from, to).map(referent);
        }
        let mut place = materialize(from);
        if kind != CastKind::Reinterpret {
            place = self.as_base(place, target);
        }
        let ((was_const, was_volatile), (is_const, is_volatile)) =
            (qualifiers(&place.ty), qualifiers(target));
        if bare(&place.ty) == bare(target) && was_const <= is_const && was_volatile == is_volatile {
            return Ok(
                Expr::new(ExprKind::AddressOf(Box::new(place)), to.clone(), span).dereference()
            );
        }
        let pointer = match kind {
            CastKind::Reinterpret => place.address().convert(&target.pointer_to()),
            _ => self.convert_scalar(value_of(place.address()), &target.pointer_to())?,
        };
        let object = pointer.dereference();
        if !is_rvalue_reference(to) {
            return Ok(object);
        }
        Ok(Expr::new(ExprKind::AddressOf(Box::new(object)), to.clone(), span).dereference())
    }
}
