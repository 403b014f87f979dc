//! Performs implicit conversions.

use super::rank::binds_temporary;
use crate::ir::{Expr, ExprKind, FloatKind, IntKind, Type, TypeKind};
use crate::sema::Analyzer;
use crate::sema::declaration::CallableId;
use crate::sema::error::{Fault, Result, mismatch, noted};
use crate::sema::expression::{Category, Operand, category, materialize, value_of};
use crate::sema::type_rules::{
    bare, has_qualifiers_of, qualifiers, record_type, reference, without_reference,
};

impl Analyzer<'_> {
    /// Copy-initialises a `to`, as an argument, a result or `T x = from` does.
    pub(in crate::sema) fn convert(&mut self, from: Operand, to: &Type) -> Result<Expr> {
        match from {
            Operand::Expr(expr) => self.convert_expr(expr, to),
            Operand::List(list) => self.list_initialize(list, to, false),
            Operand::Overloads(set) => {
                let pointer = self.address_for(&set, without_reference(to))?;
                self.convert_expr(pointer, to)
            }
        }
    }

    pub(in crate::sema) fn convert_expr(&mut self, from: Expr, to: &Type) -> Result<Expr> {
        if to.is_reference() {
            return self.bind_reference(from, to);
        }
        if to.is_array() {
            return self.initialize_array(from, to);
        }
        if to.record().is_none() && from.ty.record().is_none() {
            return self.convert_standard(from, to);
        }
        if self.relation(&from.ty, to).is_some() {
            let object = self.as_base(from, to);
            return self.copy_object(object);
        }
        if self.is_lambda_for(&from.ty, to) {
            return self.lambda_pointer(&from, to);
        }
        if to.record().is_some() {
            self.require_complete(to, from.span)?;
        }
        match self.user_conversion(&from, to) {
            Some((function, _)) => self.convert_through(function, from, to),
            None => Err(self.no_conversion(&from, to)),
        }
    }

    pub(in crate::sema) fn convert_through(
        &mut self,
        function: CallableId,
        from: Expr,
        to: &Type,
    ) -> Result<Expr> {
        let span = from.span;
        let converted = if self[function].has_object {
            self.call_virtually(function, Some(from), Vec::new(), span)?
        } else {
            self.call(function, None, vec![Operand::Expr(from)], span)?
        };
        self.convert_expr(converted, to)
    }

    pub(in crate::sema) fn no_conversion(&self, from: &Expr, to: &Type) -> Fault {
        let (source, target) = (self.describe(&from.ty), self.describe(to));
        let fault = mismatch(from.span, "a value does not convert to the type that is needed");
        noted(fault, format!("it is a `{source}`, and must be a `{target}`"))
    }

    fn convert_standard(&mut self, from: Expr, to: &Type) -> Result<Expr> {
        if self.rank_standard(&from, to).is_none() && !self.converts_in_c(&from, to) {
            return Err(self.no_conversion(&from, to));
        }
        self.convert_scalar(from, to)
    }

    fn converts_in_c(&self, from: &Expr, to: &Type) -> bool {
        let is_address = from.ty.is_pointer() || from.ty.is_array();
        self.linker.is_c
            && (is_address && to.is_pointer() || from.ty.is_arithmetic() && to.is_arithmetic())
    }

    /// Converts between scalars. A pointer to a class is adjusted to its base, or from it.
    pub(in crate::sema) fn convert_scalar(&mut self, from: Expr, to: &Type) -> Result<Expr> {
        let span = from.span;
        if !to.is_arithmetic() && self.is_null_constant(&from) {
            let null = Expr::new(ExprKind::Null, to.unqualified(), span);
            let has_effects = from.any(&mut |part| matches!(part.kind, ExprKind::Call(..)));
            return Ok(if has_effects { crate::sema::expression::comma(from, null) } else { null });
        }
        let value = value_of(from);
        let pointed_record = |ty: &Type| ty.pointee()?.record();
        if let (Some(source), Some(target)) = (pointed_record(&value.ty), pointed_record(to)) {
            if let Some(offset) = self.base_offset(source, target, span) {
                return Ok(match value.kind {
                    ExprKind::AddressOf(object) => {
                        self.as_base(*object, &record_type(target)).address()
                    }
                    _ => self.moved_address("__to_base", value, offset)?,
                }
                .convert(to));
            }
            if let Some(offset) = self.base_offset(target, source, span) {
                return Ok(self.moved_address("__from_base", value, offset)?.convert(to));
            }
        }
        Ok(value.convert(to))
    }

    fn moved_address(&mut self, function: &str, pointer: Expr, offset: Expr) -> Result<Expr> {
        let (span, bytes) = (pointer.span, Type::int(IntKind::Char).pointer_to());
        self.call_library(function, vec![pointer.convert(&bytes), offset], span)
    }

    fn bind_reference(&mut self, from: Expr, to: &Type) -> Result<Expr> {
        let (referent, span) = (without_reference(to), from.span);
        let is_related = self.relation(&from.ty, referent).is_some();
        let is_lvalue = category(&from) == Category::Lvalue;
        if is_related && self.bit_width(&from).is_none() {
            if !has_qualifiers_of(referent, &from.ty) || !is_lvalue && !binds_temporary(to) {
                return Err(self.no_conversion(&from, to));
            }
            let place = self.as_base(materialize(from), referent);
            if bare(&place.ty) == bare(referent) {
                return Ok(Expr::new(ExprKind::AddressOf(Box::new(place)), to.clone(), span));
            }
            let (is_const, is_volatile) = qualifiers(referent);
            let own = reference(&place.ty.qualified(is_const, is_volatile), false);
            return Ok(Expr::new(ExprKind::AddressOf(Box::new(place)), own, span).convert(to));
        }
        if !binds_temporary(to) {
            return match self.conversion_function(&from, to, false) {
                Some((function, _)) => self.convert_through(function, from, to),
                None => Err(self.no_conversion(&from, to)),
            };
        }
        let value = self.convert_expr(from, referent)?;
        Ok(bind_temporary(value, to))
    }

    /// The base class subobject of type `base`, or the object itself if it has none.
    pub(in crate::sema) fn as_base(&mut self, object: Expr, base: &Type) -> Expr {
        let path = object.ty.record().zip(base.record()).and_then(|(a, b)| self.base_path(a, b));
        path.unwrap_or_default().into_iter().fold(object, |object, index| self.field(object, index))
    }

    /// The value of a scalar, or of an object that converts to one in a single way.
    pub(in crate::sema) fn scalar_value(&mut self, from: Expr) -> Result<Expr> {
        match self.scalar_conversion_type(&from, None) {
            Some(ty) => self.convert_expr(from, &ty),
            None => Ok(value_of(from)),
        }
    }

    /// The scalar type that an object takes as a built-in operator's operand, beside `other`.
    pub(in crate::sema) fn scalar_conversion_type(
        &mut self,
        from: &Expr,
        other: Option<&Type>,
    ) -> Option<Type> {
        let mut types = Vec::new();
        for function in self.conversion_functions(from) {
            if !self[function].is_explicit
                && self[function].template.is_none()
                && let Some(result) = self.prototype(function).ok().and_then(|p| p.result.clone())
            {
                let ty = without_reference(&result).unqualified();
                if ty.is_scalar() && !types.contains(&ty) {
                    types.push(ty);
                }
            }
        }
        // Of `T *` and `const T *`, an object that can give the first does.
        let has_mutable_twin = |ty: &Type| {
            ty.pointee()
                .is_some_and(|p| p.is_const && types.contains(&p.unqualified().pointer_to()))
        };
        let types: Vec<_> = types.iter().filter(|ty| !has_mutable_twin(ty)).collect();
        match types.as_slice() {
            [only] => Some((*only).clone()),
            // With several, C++ calls the operator ambiguous. The library's half types rely on this.
            _ => {
                let is_library = self.program[from.ty.record()?].declaration.mapping.is_some();
                let widest = types.iter().find(|ty| ty.is_float());
                widest.filter(|_| is_library && other.is_none()).map(|ty| (*ty).clone())
            }
        }
    }

    /// Converts to `bool` as a condition does, where an `explicit` conversion counts.
    pub(in crate::sema) fn truth(&mut self, from: Expr) -> Result<Expr> {
        if let Some((function, _)) = self.conversion_function(&from, &Type::bool(), true) {
            return self.convert_through(function, from, &Type::bool());
        }
        if *from.ty.kind() == TypeKind::Null {
            return Ok(Expr::boolean(false, from.span));
        }
        self.convert_expr(from, &Type::bool())
    }

    /// An argument for C's `...`, after the default promotions.
    pub(in crate::sema) fn variadic_argument(&mut self, from: Operand) -> Result<Expr> {
        let value = value_of(self.settle_operand(from)?);
        Ok(match value.ty.kind() {
            TypeKind::Float(FloatKind::Float) => value.convert(&Type::float(FloatKind::Double)),
            TypeKind::Null => Expr::new(ExprKind::Null, Type::void().pointer_to(), value.span),
            TypeKind::Void => return Err(mismatch(value.span, "an argument has type `void`")),
            _ => self.promote(value),
        })
    }
}

pub fn bind_temporary(value: Expr, reference: &Type) -> Expr {
    let span = value.span;
    Expr::new(ExprKind::AddressOf(Box::new(materialize(value))), reference.clone(), span)
}
