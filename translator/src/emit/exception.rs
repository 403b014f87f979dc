//! The way of an exception: out of a `try` block by `break`, and out of a function as an `Err`.

use super::writer::{Rust, Writer};
use crate::source::Span;
use quote::quote;

impl Writer<'_> {
    fn attempt_label(&mut self) -> Option<syn::Lifetime> {
        let target = self.targets.iter().rfind(|target| target.is_attempt)?;
        self.needs.labels.insert(target.label);
        Some(target.name.clone())
    }

    /// Leaves for the handler, once the exception has been thrown.
    pub fn raise(&mut self, span: Span) -> Rust {
        match self.attempt_label() {
            Some(label) => quote!(break #label),
            None if self.current().is_some_and(|function| function.throws) => {
                quote!(return Err(exception::Thrown))
            }
            None => self.uncaught(span),
        }
    }

    /// The value of `call`, whose function may throw.
    pub fn unless_thrown(&mut self, call: Rust, span: Span) -> Rust {
        match self.attempt_label() {
            Some(label) => quote!((attempt!(#call, #label))),
            None if self.current().is_some_and(|function| function.throws) => quote!((#call?)),
            None => {
                let uncaught = self.uncaught(span);
                quote!((#call.unwrap_or_else(|_| #uncaught)))
            }
        }
    }

    fn uncaught(&mut self, span: Span) -> Rust {
        let function = self.program.uncaught.map(|id| self.function_path(id, span));
        quote!(#function())
    }
}
