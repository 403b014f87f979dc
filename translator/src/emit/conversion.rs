//! C's conversions between scalar types, with the casts that Rust needs and no others.

use super::literal::Typing;
use super::types::{is_atomic, is_same_in_rust};
use super::writer::{Rust, Writer};
use crate::analysis::places::points_to_mutable;
use crate::ir::*;
use quote::quote;

/// A number as written, perhaps negated or converted.
pub fn is_literal(expr: &Expr) -> bool {
    expr.ty.is_arithmetic()
        && match &expr.kind {
            ExprKind::Integer(..) | ExprKind::Float(..) | ExprKind::Bool(_) => true,
            ExprKind::Unary(UnaryOp::Negate, inner) | ExprKind::Convert(inner) => is_literal(inner),
            _ => false,
        }
}

fn written_literal(expr: &Expr) -> &ExprKind {
    match &expr.kind {
        ExprKind::Unary(_, inner) | ExprKind::Convert(inner) => written_literal(inner),
        kind => kind,
    }
}

/// The `bool` that `expr` widens, if it is one.
pub fn widened_bool(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        _ if expr.ty.is_bool() => Some(expr),
        ExprKind::Convert(inner) if expr.ty.is_arithmetic() => widened_bool(inner),
        _ => None,
    }
}

impl Writer<'_> {
    /// `value` as a `target`.
    pub fn converted(&mut self, value: &Expr, target: &Type, typing: Typing) -> Rust {
        if is_long_double(target) || is_long_double(&value.ty) && !is_literal(value) {
            return self.unsupported(value.span, "`long double`");
        }
        if target.is_void() {
            let value = self.value(value, Typing::Open);
            return quote!(({ _ = #value; }));
        }
        if target.is_arithmetic()
            && is_literal(value)
            && let Some(folded) = self.converted_literal(value, target, typing)
        {
            return folded;
        }
        match target.pointee() {
            Some(_) => self.pointer_conversion(value, target, typing),
            None if is_same_in_rust(self.program, &value.ty, target) => self.value(value, typing),
            None if target.is_bool() => self.truth(value),
            None if target.is_arithmetic() => self.number_conversion(value, target, typing),
            None => self.unsupported(value.span, "this conversion"),
        }
    }

    fn converted_literal(&mut self, value: &Expr, target: &Type, typing: Typing) -> Option<Rust> {
        let whole = value.clone().convert(target);
        if target.is_float() {
            let digits = if let ExprKind::Float(_, digits) = written_literal(value) {
                digits.as_deref()
            } else {
                None
            };
            return Some(self.float(evaluate_float(self.program, &whole)?, digits, target, typing));
        }
        let result = evaluate_integer(self.program, &whole)?;
        if target.is_bool() {
            let truth = result != 0;
            return Some(quote!(#truth));
        }
        let notation = match written_literal(value) {
            ExprKind::Integer(original, notation) if original.abs() == result.abs() => *notation,
            _ if result > 0xffff => Notation::Hexadecimal,
            _ => Notation::Decimal,
        };
        Some(self.integer(result, notation, target, typing))
    }

    /// Whether a scalar is not zero.
    fn truth(&mut self, value: &Expr) -> Rust {
        use BinaryOp::*;
        if let Some(truth) = widened_bool(value) {
            return self.value(truth, Typing::Known);
        }
        match &value.kind {
            ExprKind::Binary(op @ (BitAnd | BitOr | BitXor), left, right)
                if self.is_zero_or_one(value) =>
            {
                let (left, right, op) =
                    (self.truth(left), self.truth(right), super::operator::symbol(*op));
                quote!((#left #op #right))
            }
            ExprKind::Convert(inner) if self.is_lossless(&inner.ty, &value.ty) => self.truth(inner),
            _ => self.zero_test(value, false),
        }
    }

    fn is_zero_or_one(&self, value: &Expr) -> bool {
        use BinaryOp::*;
        match &value.kind {
            ExprKind::Binary(BitAnd | BitOr | BitXor, left, right) => {
                self.is_zero_or_one(left) && self.is_zero_or_one(right)
            }
            _ => widened_bool(value).is_some(),
        }
    }

    /// `value == 0`, or its opposite.
    pub fn zero_test(&mut self, value: &Expr, is_equal: bool) -> Rust {
        let operand =
            self.tested_owner(value).unwrap_or_else(|| self.borrowable(value, Typing::Open));
        let op = if is_equal { quote!(==) } else { quote!(!=) };
        match value.ty.kind() {
            _ if value.ty.pointee_signature().is_some() => {
                if is_equal {
                    quote!((#operand.is_none()))
                } else {
                    quote!((#operand.is_some()))
                }
            }
            TypeKind::Pointer(_) | TypeKind::Null if is_equal => quote!((#operand.is_null())),
            TypeKind::Pointer(_) | TypeKind::Null => quote!((!#operand.is_null())),
            TypeKind::Float(_) => quote!((#operand #op 0.0)),
            _ => quote!((#operand #op 0)),
        }
    }

    /// Whether every value of one integer type is a value of the other.
    pub fn is_lossless(&self, from: &Type, to: &Type) -> bool {
        match (self.program.integer_kind(from), self.program.integer_kind(to)) {
            (Some(from), Some(to)) if from.is_signed() == to.is_signed() => {
                from.bits() <= to.bits()
            }
            (Some(from), Some(to)) => to.is_signed() && from.bits() < to.bits(),
            _ => false,
        }
    }

    fn number_conversion(&mut self, value: &Expr, target: &Type, typing: Typing) -> Rust {
        let program = self.program;
        let (from, to) = (program.integer_kind(&value.ty), program.integer_kind(target));
        if let ExprKind::Convert(inner) = &value.kind {
            let is_truncated_again = program.integer_kind(&inner.ty).is_some()
                && from.zip(to).is_some_and(|(from, to)| to.bits() <= from.bits());
            if self.is_lossless(&inner.ty, &value.ty) || is_truncated_again || inner.ty.is_bool() {
                return self.converted(inner, target, typing);
            }
        }
        // A cast would pass its type down to a bare literal under `-`, `!` or `if`.
        let is_opaque = matches!(value.kind, ExprKind::Binary(..) | ExprKind::Load(_));
        let operand = self.value(value, if is_opaque { Typing::Open } else { Typing::Exact });
        let name = self.ty(&target.unqualified());
        match (value.ty.kind(), to) {
            _ if value.ty.pointee_signature().is_some() => {
                quote!((#operand.map_or(0, |function| function as usize) as #name))
            }
            (TypeKind::Pointer(_) | TypeKind::Null, _) => quote!((#operand.addr() as #name)),
            (TypeKind::Bool, None) => quote!((#operand as u8 as #name)),
            (TypeKind::Float(_), Some(kind))
                if let Some(wide) = wider_integer(kind, self.on_device) =>
            {
                let wide = self.primitive(&Type::int(wide));
                quote!((#operand as #wide as #name))
            }
            _ => quote!((#operand as #name)),
        }
    }

    fn pointer_conversion(&mut self, value: &Expr, target: &Type, typing: Typing) -> Rust {
        let is_null = matches!(value.ty.kind(), TypeKind::Null)
            || matches!(value.kind, ExprKind::Null)
            || value.ty.is_arithmetic() && evaluate_integer(self.program, value) == Some(0);
        if is_null {
            return self.null(target, typing);
        }
        if let Some(address) = self.buffer_address(value, target) {
            return address;
        }
        let Some(pointee) = value.ty.pointee() else {
            if target.pointee_signature().is_some() {
                return self
                    .unsupported(value.span, "a conversion from an integer to a function pointer");
            }
            let (address, ty) = (
                self.converted(value, &Type::int(IntKind::UnsignedLong), Typing::Known),
                self.ty(&target.unqualified()),
            );
            return quote!((<#ty>::from_addr(#address)));
        };
        if is_same_in_rust(self.program, &value.ty, target) {
            return self.value(value, typing);
        }
        if value.ty.pointee_signature().is_some() || target.pointee_signature().is_some() {
            let (from, to) = (self.ty(&value.ty), self.ty(&target.unqualified()));
            let value = self.value(value, Typing::Known);
            return quote!((core::mem::transmute::<#from, #to>(#value)));
        }
        match &value.kind {
            ExprKind::Convert(inner)
                if inner.ty.is_pointer() && inner.ty.pointee_signature().is_none() =>
            {
                self.pointer_conversion(inner, target, typing)
            }
            ExprKind::AddressOf(place) => self.address(place, target),
            ExprKind::Decay(array) => self.decay(array, target),
            _ => {
                let pointer = self.value(value, Typing::Exact);
                self.adapt_pointer(pointer, pointee, points_to_mutable(&value.ty), target)
            }
        }
    }

    pub fn null(&mut self, ty: &Type, typing: Typing) -> Rust {
        let name = if ty.pointee().is_none() || points_to_mutable(ty) {
            quote!(Ptr)
        } else {
            quote!(ConstPtr)
        };
        match (ty.pointee_signature(), typing) {
            (Some(_), Typing::Known) => quote!(None),
            (None, Typing::Known) => quote!((#name::null())),
            (Some(signature), _) => {
                let function = self.function_type(signature);
                quote!((None::<#function>))
            }
            (None, _) => {
                let pointee =
                    ty.pointee().map_or_else(|| quote!(c_void), |pointee| self.ty(pointee));
                quote!((#name::<#pointee>::null()))
            }
        }
    }

    /// Casts a pointer to `pointee`, mutable or not, to the pointer or reference type `target`.
    pub fn adapt_pointer(
        &mut self,
        mut pointer: Rust,
        pointee: &Type,
        is_mutable: bool,
        target: &Type,
    ) -> Rust {
        let program = self.program;
        let Some(wanted) = target.pointee() else { return pointer };
        if is_atomic(program, wanted) && is_same_in_rust(program, pointee, &wanted.unqualified()) {
            pointer = quote!((#pointer.atomic()));
        } else if !is_same_in_rust(program, pointee, wanted) {
            let wanted = self.ty(wanted);
            pointer = quote!((#pointer.cast::<#wanted>()));
        }
        match (is_mutable, points_to_mutable(target)) {
            (true, false) => quote!((#pointer.cast_const())),
            (false, true) => quote!((#pointer.cast_mut())),
            _ => pointer,
        }
    }
}

/// Rust saturates a float to the target. Both processors convert it to this integer, and truncate that.
pub fn wider_integer(target: IntKind, on_device: bool) -> Option<IntKind> {
    match target {
        _ if target.bits() < 32 && on_device && !target.is_signed() => Some(IntKind::UnsignedInt),
        _ if target.bits() < 32 => Some(IntKind::Int),
        IntKind::UnsignedInt if !on_device => Some(IntKind::Long),
        _ => None,
    }
}

pub fn is_long_double(ty: &Type) -> bool {
    matches!(ty.kind(), TypeKind::Float(FloatKind::LongDouble))
}
