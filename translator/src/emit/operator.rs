//! Unary and binary operators, and pointer arithmetic.

use super::conversion::{is_literal, widened_bool};
use super::literal::{Typing, number};
use super::types::is_same_in_rust;
use super::writer::{Rust, Writer};
use crate::analysis::null_tests::is_null;
use crate::analysis::places::without_conversions;
use crate::ir::*;
use quote::{format_ident, quote};

pub fn symbol(op: BinaryOp) -> Rust {
    use BinaryOp::*;
    match op {
        Add => quote!(+),
        Subtract => quote!(-),
        Multiply => quote!(*),
        Divide => quote!(/),
        Remainder => quote!(%),
        ShiftLeft => quote!(<<),
        ShiftRight => quote!(>>),
        BitAnd => quote!(&),
        BitOr => quote!(|),
        BitXor => quote!(^),
        Equal => quote!(==),
        NotEqual => quote!(!=),
        Less => quote!(<),
        LessOrEqual => quote!(<=),
        Greater => quote!(>),
        GreaterOrEqual => quote!(>=),
        And => quote!(&&),
        Or => quote!(||),
    }
}

pub fn assigning_symbol(op: BinaryOp) -> Rust {
    format!("{}=", symbol(op)).parse().expect("an operator is a token")
}

impl Writer<'_> {
    pub fn unary(&mut self, op: UnaryOp, operand: &Expr, whole: &Expr, typing: Typing) -> Rust {
        let is_unsigned =
            self.program.integer_kind(&operand.ty).is_some_and(|kind| !kind.is_signed());
        match (op, &operand.kind) {
            (UnaryOp::Negate, _) if is_literal(whole) => self.converted(whole, &whole.ty, typing),
            (UnaryOp::Negate, _) if is_unsigned || self.is_least(operand) => {
                let operand = self.value(operand, Typing::Exact);
                quote!((#operand.wrapping_neg()))
            }
            (UnaryOp::Negate, _) => {
                let operand = self.value(operand, typing);
                quote!((-#operand))
            }
            (UnaryOp::Not, ExprKind::Convert(inner)) if widened_bool(inner).is_none() => {
                self.zero_test(inner, true)
            }
            (UnaryOp::Not | UnaryOp::Complement, _) => {
                let operand = self.value(operand, typing);
                quote!((!#operand))
            }
        }
    }

    /// Whether this is the constant whose negation overflows.
    fn is_least(&self, operand: &Expr) -> bool {
        let kind = self.program.integer_kind(&operand.ty);
        let value = kind.and_then(|_| evaluate_integer(self.program, operand));
        kind.zip(value)
            .is_some_and(|(kind, value)| value < 0 && kind.wrap(value.wrapping_neg()) < 0)
    }

    pub fn binary(&mut self, op: BinaryOp, left: &Expr, right: &Expr, typing: Typing) -> Rust {
        if op.is_shift() {
            return self.shift(op, left, right, typing);
        }
        if op.is_comparison() {
            return self.comparison(op, left, right);
        }
        if let Some(query) = self.work_item_query(op, left, right) {
            return query;
        }
        if let Some(method) = self.wrapping_method(op, left, right) {
            let (left, right) = (self.value(left, Typing::Exact), self.value(right, Typing::Known));
            return quote!((#left.#method(#right)));
        }
        let (left, right) = self.operands(left, right, typing);
        let op = symbol(op);
        quote!((#left #op #right))
    }

    /// Two operands of one type, of which one states it.
    fn operands(&mut self, left: &Expr, right: &Expr, typing: Typing) -> (Rust, Rust) {
        let left_typing = if self.is_loose(right) { typing } else { Typing::Known };
        let left_typing = if self.is_loose(left) { left_typing } else { Typing::Open };
        (self.borrowable(left, left_typing), self.borrowable(right, Typing::Known))
    }

    /// Plain operators wrap, but not in a constant, and a reader should see where it is the intent.
    fn wrapping_method(
        &self,
        op: BinaryOp,
        left: &Expr,
        right: &Expr,
    ) -> Option<proc_macro2::Ident> {
        let kind = self.program.integer_kind(&left.ty)?;
        let (a, b) = (evaluate_integer(self.program, left), evaluate_integer(self.program, right));
        let (name, exact) = match op {
            BinaryOp::Add => ("add", a.zip(b).map(|(a, b)| a.checked_add(b))),
            BinaryOp::Subtract => ("sub", a.zip(b).map(|(a, b)| a.checked_sub(b))),
            BinaryOp::Multiply => ("mul", a.zip(b).map(|(a, b)| a.checked_mul(b))),
            _ => return None,
        };
        let wraps = match exact {
            Some(result) => result.is_none_or(|result| kind.wrap(result) != result),
            // A library does not choose its profile, so overflow checks may be on.
            None if self.plan.main.is_none() => !kind.is_signed() || kind.bits() < 32,
            None => {
                op == BinaryOp::Multiply
                    && !kind.is_signed()
                    && a.or(b).is_some_and(|factor| factor >> (kind.bits() / 2) > 0)
            }
        };
        wraps.then(|| format_ident!("wrapping_{name}"))
    }

    fn shift(&mut self, op: BinaryOp, left: &Expr, right: &Expr, typing: Typing) -> Rust {
        let bits = self.program.integer_kind(&left.ty).map_or(32, IntKind::bits);
        let is_in_range = self.upper_bound(right).is_some_and(|most| most < i128::from(bits));
        let amount = self.offset(right);
        if self.on_device && !is_in_range && !self.is_constant {
            let function =
                self.prelude_function(if op == BinaryOp::ShiftLeft { "shl" } else { "shr" });
            let left = self.value(left, Typing::Exact);
            return quote!((#function(#left, #amount)));
        }
        // The result's type does not flow back to a bare literal until the amount's is known.
        let (left, op) = (
            self.value(
                left,
                if typing == Typing::Known && is_in_range {
                    typing
                } else {
                    typing.at_least_open()
                },
            ),
            symbol(op),
        );
        quote!((#left #op #amount))
    }

    /// The greatest value of an expression that is known never to be negative.
    fn upper_bound(&self, amount: &Expr) -> Option<i128> {
        let constant = |expr| evaluate_integer(self.program, expr).filter(|&value| value >= 0);
        constant(amount).or_else(|| match &amount.kind {
            ExprKind::Binary(BinaryOp::BitAnd, left, right) => constant(right).or(constant(left)),
            _ => None,
        })
    }

    fn comparison(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Rust {
        let is_equality = matches!(op, BinaryOp::Equal | BinaryOp::NotEqual);
        if is_equality && left.ty.is_pointer() && (is_null(left) || is_null(right)) {
            return self
                .zero_test(if is_null(right) { left } else { right }, op == BinaryOp::Equal);
        }
        if is_equality && left.ty.pointee_signature().is_some() {
            self.needs.allowed_lints.insert("unpredictable_function_pointer_comparisons");
        }
        if !is_equality
            && (self.is_limit(op, left, right, true) || self.is_limit(op, right, left, false))
        {
            self.needs.allowed_lints.insert("unused_comparisons");
        }
        let symbol = symbol(op);
        // Promotion changes no comparison between values that both fit the narrow type.
        if let ExprKind::Convert(narrow) = &left.kind
            && (self.is_lossless(&narrow.ty, &left.ty) || narrow.ty.is_bool() && is_equality)
            && !self.is_loose(narrow)
            && let Some(other) = self.narrowed(right, &narrow.ty)
        {
            let narrow = self.value(narrow, Typing::Open);
            return quote!((#narrow #symbol #other));
        }
        let (left, right) = self.operands(left, right, Typing::Open);
        quote!((#left #symbol #right))
    }

    /// Whether an ordering of `value` and the literal `bound` has one result, as `unsigned >= 0` has.
    fn is_limit(&self, op: BinaryOp, value: &Expr, bound: &Expr, is_value_first: bool) -> bool {
        let is_from_below =
            matches!(op, BinaryOp::Less | BinaryOp::GreaterOrEqual) == is_value_first;
        let bound = evaluate_integer(self.program, bound).filter(|_| is_literal(bound));
        let beyond = bound.map(|bound| bound.wrapping_add(if is_from_below { -1 } else { 1 }));
        let kinds =
            [value, without_conversions(value)].map(|side| self.program.integer_kind(&side.ty));
        beyond.is_some_and(|beyond| {
            kinds[0].is_some_and(|kind| kind.wrap(beyond) != beyond)
                || bound != Some(0) && kinds[1].is_some_and(|kind| kind.wrap(beyond) != beyond)
        })
    }

    fn narrowed(&mut self, wide: &Expr, narrow: &Type) -> Option<Rust> {
        match &wide.kind {
            ExprKind::Convert(inner) if is_same_in_rust(self.program, &inner.ty, narrow) => {
                Some(self.value(inner, Typing::Known))
            }
            _ if is_literal(wide) => {
                let (value, kind) =
                    (evaluate_integer(self.program, wide)?, self.program.integer_kind(narrow)?);
                (kind.wrap(value) == value && value != 0)
                    .then(|| self.converted(wide, narrow, Typing::Known))
            }
            _ => None,
        }
    }

    /// `blockIdx.x * blockDim.x + threadIdx.x` and `gridDim.x * blockDim.x` have names of their own.
    fn work_item_query(&mut self, op: BinaryOp, left: &Expr, right: &Expr) -> Option<Rust> {
        let product_axis = |product: &Expr, other: &str| match &product.kind {
            ExprKind::Binary(BinaryOp::Multiply, a, b) => {
                self.axis_of_pair(a, b, "blockDim", other)
            }
            _ => None,
        };
        let (query, axis) = match op {
            BinaryOp::Multiply => {
                ("global_range", self.axis_of_pair(left, right, "blockDim", "gridDim")?)
            }
            BinaryOp::Add => {
                let sum = |base, lane| {
                    product_axis(base, "blockIdx")
                        .filter(|&axis| self.built_in_axis(lane, "threadIdx") == Some(axis))
                };
                ("global", sum(left, right).or_else(|| sum(right, left))?)
            }
            _ => return None,
        };
        let (item, method) =
            (self.work_item(left.span), format_ident!("{query}_{}", ["x", "y", "z"][axis]));
        Some(quote!((#item.#method())))
    }

    fn axis_of_pair(&self, a: &Expr, b: &Expr, one: &str, other: &str) -> Option<usize> {
        let ordered = |a, b| {
            self.built_in_axis(a, one).filter(|&axis| self.built_in_axis(b, other) == Some(axis))
        };
        ordered(a, b).or_else(|| ordered(b, a))
    }

    fn built_in_axis(&self, expr: &Expr, name: &str) -> Option<usize> {
        let ExprKind::Load(place) = &expr.kind else { return None };
        let ExprKind::Field(variable, axis) = &place.kind else { return None };
        let ExprKind::Global(id) = variable.kind else { return None };
        let declaration = &self.program[id].declaration;
        (declaration.mapping.is_some() && &*declaration.name == name).then_some(*axis)
    }

    /// An index or a shift's amount, which may have any integer type.
    pub fn offset(&mut self, offset: &Expr) -> Rust {
        match &offset.kind {
            ExprKind::Convert(inner) if self.is_lossless(&inner.ty, &offset.ty) => {
                self.offset(inner)
            }
            ExprKind::Integer(value, notation) if i32::try_from(*value).is_ok() => {
                self.integer(*value, *notation, &Type::int(IntKind::Int), Typing::Open)
            }
            _ if offset.ty.is_bool() => {
                self.converted(offset, &Type::int(IntKind::Int), Typing::Open)
            }
            _ => self.value(offset, Typing::Open),
        }
    }

    /// An index. In shared memory, whose addresses have 32 bits, `~i` and `-i` count backwards even if unsigned.
    pub fn element_offset(&mut self, index: &Expr) -> Rust {
        let is_negated =
            matches!(index.kind, ExprKind::Unary(UnaryOp::Complement | UnaryOp::Negate, _));
        if self.on_device
            && is_negated
            && matches!(index.ty.kind(), TypeKind::Int(IntKind::UnsignedInt))
        {
            return self.converted(index, &Type::int(IntKind::Int), Typing::Open);
        }
        self.offset(index)
    }

    /// `pointer`, of type `ty`, moved by `offset` elements.
    pub fn moved_pointer(&mut self, pointer: Rust, ty: &Type, op: BinaryOp, offset: &Expr) -> Rust {
        if matches!(offset.kind, ExprKind::Integer(0, _)) {
            return pointer;
        }
        let (amount, symbol) = (self.element_offset(offset), symbol(op));
        match ty.pointee() {
            _ if self.is_constant && op == BinaryOp::Add => {
                quote!((#pointer.offset(#amount as isize)))
            }
            _ if self.is_constant => quote!((#pointer.offset(-(#amount as isize)))),
            Some(pointee) if pointee.is_void() => {
                quote!(((#pointer.cast::<u8>() #symbol #amount).cast::<c_void>()))
            }
            _ => quote!((#pointer #symbol #amount)),
        }
    }

    pub fn size_query(&mut self, function: &str, ty: &Type, value: Option<u64>) -> Rust {
        if is_opaque(self.program, ty) || ty.is_void() {
            return number(format!("{}usize", value.unwrap_or(1)));
        }
        let (function, ty) = (self.prelude_function(function), self.ty(&ty.unqualified()));
        quote!((#function::<#ty>()))
    }
}

/// Whether `ty` is a library type whose Rust form may have another size.
pub fn is_opaque(program: &Program, ty: &Type) -> bool {
    ty.innermost().record().is_some_and(|id| {
        let mapping = program[id].declaration.mapping.as_ref();
        let is_array = program[id].fields.first().is_some_and(|field| {
            field.mapping.as_ref().is_some_and(|own| own.has("rust_transparent"))
        });
        mapping.is_some_and(|mapping| !mapping.has("rust_atomic")) && !is_array
    })
}

impl Typing {
    pub fn at_least_open(self) -> Self {
        if self == Typing::Known { Typing::Open } else { self }
    }
}
