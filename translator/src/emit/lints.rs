//! What rustc would warn of in an item, judged from its syntax.

use proc_macro2::Ident;
use std::collections::{HashMap, HashSet};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Expr, Token};

/// Names that need no import.
const BUILT_IN: &str = "bool i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize f32 f64 core std rsycl Self self \
    Option Some None Ok Vec Box size_of align_of drop Clone Copy Drop IntoIterator \
    doc inline derive repr allow print println eprint eprintln vec assert todo unreachable";

/// Methods of Rust's own types.
const INHERENT: &str = "abs min max copysign to_bits is_nan is_infinite is_finite wrapping_add wrapping_sub wrapping_mul \
    wrapping_neg cast_signed cast_unsigned trailing_zeros reverse_bits swap_bytes rotate_left rotate_right \
    unsigned_abs abs_diff is_sign_negative to_degrees to_radians count_ones leading_zeros div_ceil rev step_by len is_empty push clear resize clone iter iter_mut copied unwrap";

/// The methods of floats that `std` has, and that device code gets from the prelude.
const MATHEMATICAL: &str = "sqrt cbrt exp exp2 ln log2 log10 powf powi sin cos tan asin acos atan atan2 sinh cosh \
    tanh floor ceil round round_ties_even trunc hypot mul_add exp_m1 ln_1p asinh acosh atanh";

/// The program's own names that an item mentions.
#[derive(Default)]
pub struct Vocabulary {
    pub names: HashSet<Ident>,
    /// Each `static mut`, and whether it is a scalar, whose methods take it by value.
    pub mutable_statics: HashMap<Ident, bool>,
}

#[derive(Default)]
pub struct Findings {
    /// It may name something from the prelude.
    pub uses_prelude: bool,
    /// It does so where there is no `std`.
    pub uses_float_methods: bool,
    pub borrows_mutable_static: bool,
}

pub fn inspect(file: &syn::File, vocabulary: &Vocabulary) -> Findings {
    let mut inspector = Inspector { vocabulary, found: Findings::default() };
    inspector.visit_file(file);
    inspector.found
}

/// Allows a lint in the function or method that `file` defines.
pub fn allow_in_function(file: &mut syn::File, lint: &str) {
    let attributes = file.items.iter_mut().find_map(|item| match item {
        syn::Item::Fn(function) => Some(&mut function.attrs),
        syn::Item::Impl(block) => match block.items.first_mut()? {
            syn::ImplItem::Fn(method) => Some(&mut method.attrs),
            _ => None,
        },
        _ => None,
    });
    let lint = quote::format_ident!("{lint}");
    attributes.into_iter().for_each(|list| list.push(syn::parse_quote!(#[allow(#lint)])));
}

struct Inspector<'a> {
    vocabulary: &'a Vocabulary,
    found: Findings,
}

impl Inspector<'_> {
    fn note_name(&mut self, name: &Ident, known: &str) {
        self.found.uses_prelude = self.found.uses_prelude
            || !self.vocabulary.names.contains(name)
                && !known.split_whitespace().any(|word| name == word);
    }

    /// If `place` lies in a `static mut`, whether that is a scalar.
    fn mutable_static(&self, place: &Expr) -> Option<bool> {
        match place {
            // The way to a field borrows a pointer.
            Expr::Field(field) if matches!(*field.base, Expr::Path(_)) => {
                self.mutable_static(&field.base).map(|_| false)
            }
            Expr::Field(field) => self.mutable_static(&field.base),
            Expr::Index(index) => self.mutable_static(&index.expr),
            Expr::Path(path) => {
                self.vocabulary.mutable_statics.get(path.path.get_ident()?).copied()
            }
            _ => None,
        }
    }

    /// Formatting borrows its arguments, also those that the template names.
    fn is_borrowed_by_format(&self, argument: &Expr) -> bool {
        let Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(template), .. }) = argument else {
            return self.mutable_static(argument).is_some();
        };
        let template = template.value();
        self.vocabulary.mutable_statics.keys().any(|name| template.contains(&format!("{{{name}")))
    }
}

impl<'ast> Visit<'ast> for Inspector<'_> {
    fn visit_expr(&mut self, expr: &'ast Expr) {
        match expr {
            Expr::Reference(reference) => {
                self.found.borrows_mutable_static |= self.mutable_static(&reference.expr).is_some();
            }
            Expr::MethodCall(call) => {
                self.found.borrows_mutable_static |=
                    self.mutable_static(&call.receiver) == Some(false);
                if MATHEMATICAL.split_whitespace().any(|name| call.method == name) {
                    self.found.uses_float_methods = true;
                } else {
                    self.note_name(&call.method, INHERENT);
                }
            }
            Expr::Call(call) => {
                if let Expr::Path(callee) = &*call.func
                    && let Some(first) = callee.path.segments.first()
                {
                    self.note_name(&first.ident, BUILT_IN);
                }
            }
            // A variable.
            Expr::Path(path)
                if path
                    .path
                    .get_ident()
                    .is_some_and(|name| !name.to_string().starts_with(char::is_uppercase)) =>
            {
                return;
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    /// Documentation is an attribute with a value.
    fn visit_meta_name_value(&mut self, _: &'ast syn::MetaNameValue) {}

    /// These name traits and lints.
    fn visit_meta_list(&mut self, list: &'ast syn::MetaList) {
        self.visit_path(&list.path);
    }

    fn visit_path(&mut self, path: &'ast syn::Path) {
        if let Some(first) = path.segments.first() {
            self.note_name(&first.ident, BUILT_IN);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        self.visit_path(&call.path);
        let arguments = call
            .parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated)
            .map(Vec::from_iter)
            .or_else(|_| {
                call.parse_body_with(Punctuated::<Expr, Token![;]>::parse_terminated)
                    .map(Vec::from_iter)
            });
        self.found.uses_prelude |= arguments.is_err();
        for argument in arguments.iter().flatten() {
            self.found.borrows_mutable_static |= self.is_borrowed_by_format(argument);
            self.visit_expr(argument);
        }
    }
}
