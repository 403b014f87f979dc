//! Places that Rust will not borrow, because a packed struct may misalign them.

use super::literal::Typing;
use super::place::Access;
use super::writer::{Rust, Writer};
use crate::analysis::places::{is_misaligned, without_conversions};
use crate::ir::*;
use quote::{ToTokens, quote};

impl Writer<'_> {
    /// An element of an array in a packed struct.
    pub fn misaligned_element(&mut self, array: &Expr, index: Rust, access: Access) -> Rust {
        let element = array.ty.element().unwrap_or(&array.ty);
        let element = super::expression::without_const(element);
        let pointer = element.qualified(access == Access::Read, false).pointer_to();
        let (first, function) = (self.decay(array, &pointer), self.prelude_function("unaligned"));
        let first = if access == Access::Read { quote!(#first.cast_mut()) } else { first };
        quote!((#function(#first)[#index].0))
    }

    /// A value that may be indexed or compared. Those borrow a pointer, which takes an aligned copy.
    pub fn borrowable(&mut self, value: &Expr, typing: Typing) -> Rust {
        let rust = self.value(value, typing);
        match &without_conversions(value).kind {
            ExprKind::Load(place)
                if value.ty.pointee().is_some() && is_misaligned(self.program, place) =>
            {
                quote!(({ #rust }))
            }
            _ => rust,
        }
    }

    /// A place to give a library function. One that only reads gets a copy of a misaligned place.
    pub fn lent_place(&mut self, place: &Expr, access: Access) -> Rust {
        if !is_misaligned(self.program, place) {
            return self.place(place, access);
        }
        if access == Access::Write {
            return self.unsupported(place.span, "a library call that changes a packed member");
        }
        let place = self.place(place, access);
        quote!(({ #place }))
    }
}

/// `&raw` refuses a part of `value[i]`, but takes one of `*&value[i]`. This is `place` written so, if
/// it needs that.
pub fn through_reference(place: &Rust, access: Access) -> Option<Rust> {
    fn base(expr: &mut syn::Expr) -> Option<&mut syn::Expr> {
        match expr {
            syn::Expr::Paren(inner) => Some(&mut inner.expr),
            syn::Expr::Field(field) => Some(&mut field.base),
            syn::Expr::Index(index) => Some(&mut index.expr),
            _ => None,
        }
    }
    fn starts_at_value(expr: &mut syn::Expr) -> bool {
        match expr {
            syn::Expr::Path(_) | syn::Expr::Unary(_) => false,
            syn::Expr::Call(call) => call.func.to_token_stream().to_string() != "__borrowed",
            _ => base(expr).is_none_or(starts_at_value),
        }
    }
    let mut whole = syn::parse2(place.clone()).ok()?;
    if !starts_at_value(&mut whole) {
        return None;
    }
    let mut element = &mut whole;
    while !matches!(element, syn::Expr::Index(_)) {
        element = base(element)?;
    }
    let mutability = (access == Access::Write).then(|| quote!(mut));
    *element = syn::parse_quote!((*&#mutability #element));
    Some(whole.into_token_stream())
}
