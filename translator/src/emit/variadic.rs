//! The arguments of a C library function's `...`.

use super::literal::Typing;
use super::writer::{Rust, Writer};
use crate::analysis::ownership::is_plain;
use crate::ir::*;
use quote::{format_ident, quote};

impl Writer<'_> {
    /// `fixed` are the arguments before `rest`. A format is the last of them.
    pub fn variadic_arguments(&mut self, fixed: &[Expr], rest: &[Expr]) -> Rust {
        let arguments = rest.iter().map(|argument| {
            let is_integer = || {
                fixed
                    .last()
                    .is_some_and(|format| super::print::prints_as_integer(format, rest, argument))
            };
            match self.register_of(&argument.ty) {
                Some(register) if is_integer() => {
                    let (ty, value) = (self.ty(&argument.ty), self.value(argument, Typing::Known));
                    quote!(Arg::from(u64::from(core::mem::transmute::<#ty, #register>(#value))))
                }
                _ if !argument.ty.is_scalar() || argument.ty.pointee_signature().is_some() => self
                    .unsupported(
                        argument.span,
                        "a variadic argument that is not a number or an object's address",
                    ),
                _ => {
                    let value = self.value(argument, Typing::Open);
                    quote!(Arg::from(#value))
                }
            }
        });
        let arguments: Vec<_> = arguments.collect();
        quote!(&[#(#arguments),*])
    }

    /// The x86-64 ABI passes a class that wraps one integer, as `__half` does, in that integer's register.
    fn register_of(&self, ty: &Type) -> Option<proc_macro2::Ident> {
        let [only] = &self.program[ty.record()?].fields[..] else { return None };
        let bits = self.program.integer_kind(&only.ty)?.bits();
        let is_whole =
            only.bit_width.is_none() && self.program.size_of(ty) == Some(u64::from(bits / 8));
        (is_whole && bits <= 64 && is_plain(self.program, ty) && !self.on_device)
            .then(|| format_ident!("u{bits}"))
    }
}
