//! Tokens to text: drops the brackets and dereferences that Rust does not need, then pretty-prints.

use super::writer::Rust;
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{BinOp, Expr, Stmt, UnOp, parse_quote};

pub fn format_items(items: Rust) -> syn::Result<String> {
    tidy_items(items).map(|file| print_items(&file))
}

pub fn tidy_items(items: Rust) -> syn::Result<syn::File> {
    let mut file: syn::File = syn::parse2(items)?;
    Tidy.visit_file_mut(&mut file);
    Ok(file)
}

pub fn print_items(file: &syn::File) -> String {
    super::comments::restore(&without_last_commas(&prettyplease::unparse(file)))
}

/// rustfmt keeps the comma after a macro's last argument, even where it joins the lines.
fn without_last_commas(code: &str) -> String {
    let (mut out, mut closers) = (String::new(), Vec::new());
    for line in code.lines() {
        if closers.pop_if(|closer: &mut String| line.starts_with(&**closer)).is_some()
            && out.ends_with(",\n")
        {
            out.remove(out.len() - 2);
        }
        if line.ends_with("print!(") || line.ends_with("println!(") {
            closers.push(format!("{})", &line[..line.len() - line.trim_start().len()]));
        }
        out += line;
        out.push('\n');
    }
    out
}

/// For an expression inside a macro whose syntax only the macro knows.
pub fn tidy_expression(tokens: Rust) -> Rust {
    let Ok(mut expr) = syn::parse2::<Expr>(tokens.clone()) else { return tokens };
    Tidy.visit_expr_mut(&mut expr);
    expr.into_token_stream()
}

/// Removes every bracket. The printer puts back those that precedence needs.
struct Tidy;

fn unwrap_brackets(expr: &mut Expr) {
    while let Expr::Paren(inner) = expr {
        *expr = take(&mut inner.expr);
    }
}

fn take(expr: &mut Expr) -> Expr {
    std::mem::replace(expr, Expr::PLACEHOLDER)
}

/// The operand of a marker call such as `__borrowed(x)`.
fn marked<'a>(expr: &'a mut Expr, marker: &str) -> Option<&'a mut Expr> {
    unwrap_brackets(expr);
    match expr {
        Expr::Call(call) if matches!(&*call.func, Expr::Path(path) if path.path.is_ident(marker)) => {
            call.args.first_mut()
        }
        _ => None,
    }
}

/// `__borrowed(x)` is `*x` for a Rust reference, which a receiver or an indexed value need not spell out.
fn use_automatic_dereference(base: &mut Expr) {
    if let Some(reference) = marked(base, "__borrowed") {
        *base = take(reference);
    }
}

impl VisitMut for Tidy {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        if let Some(place) = marked(expr, "__reborrowed") {
            use_automatic_dereference(place);
            *expr = take(place);
        }
        if let Some(reference) = marked(expr, "__borrowed") {
            let reference = take(reference);
            *expr = parse_quote!(*#reference);
        }
        match expr {
            Expr::MethodCall(call) => use_automatic_dereference(&mut call.receiver),
            Expr::Index(index) => use_automatic_dereference(&mut index.expr),
            _ => {}
        }
        visit_mut::visit_expr_mut(self, expr);
        simplify(expr);
        // rustc takes `--x` for an attempt to decrement.
        if let Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), expr: operand, .. }) = expr
            && matches!(**operand, Expr::Unary(syn::ExprUnary { op: UnOp::Neg(_), .. }))
        {
            **operand = parse_quote!((#operand));
        }
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        visit_mut::visit_field_value_mut(self, field);
        if matches!((&field.member, &field.expr), (syn::Member::Named(name), Expr::Path(value)) if value.path.is_ident(name))
        {
            field.colon_token = None;
        }
    }

    fn visit_expr_path_mut(&mut self, path: &mut syn::ExprPath) {
        visit_mut::visit_expr_path_mut(self, path);
        // `<Ptr<T>>::null` is `Ptr::<T>::null`.
        if let Some(syn::QSelf { ty, position: 0, .. }) = &path.qself
            && let syn::Type::Path(owner) = &**ty
        {
            let mut joined = owner.path.clone();
            for segment in &mut joined.segments {
                if let syn::PathArguments::AngleBracketed(arguments) = &mut segment.arguments {
                    arguments.colon2_token = Some(Default::default());
                }
            }
            joined.segments.extend(path.path.segments.iter().cloned());
            (path.qself, path.path) = (None, joined);
        }
    }

    fn visit_macro_mut(&mut self, call: &mut syn::Macro) {
        let arguments = &call.tokens;
        let takes_expressions = call.path.get_ident().is_some_and(|name| name != "local_memory");
        if call.path.is_ident("attempt") {
            let mut tokens = Vec::from_iter(arguments.clone());
            // A comma, and the two tokens of a label.
            let label = tokens.split_off(tokens.len().saturating_sub(3));
            call.tokens =
                tidy_expression(tokens.into_iter().collect()).into_iter().chain(label).collect();
            return;
        }
        // `[a; n]` is an expression as `[a, b]` is.
        if takes_expressions && let Ok(mut list) = syn::parse2::<Expr>(quote::quote!([#arguments]))
        {
            self.visit_expr_mut(&mut list);
            if let Some(proc_macro2::TokenTree::Group(group)) =
                list.into_token_stream().into_iter().next()
            {
                call.tokens = group.stream();
            }
        }
    }
}

fn simplify(expr: &mut Expr) {
    match expr {
        Expr::Field(field) => {
            if let Expr::Unary(unary) = &mut *field.base
                && matches!(unary.op, UnOp::Deref(_))
                && !matches!(*unary.expr, Expr::Block(_))
            {
                *field.base = take(&mut unary.expr);
            }
        }
        // A temporary has no raw address, but a borrow of it coerces to one.
        Expr::RawAddr(address)
            if matches!(address.mutability, syn::PointerMutability::Mut(_))
                && matches!(
                    *address.expr,
                    Expr::Call(_)
                        | Expr::MethodCall(_)
                        | Expr::Macro(_)
                        | Expr::Struct(_)
                        | Expr::Block(_)
                ) =>
        {
            let value = take(&mut address.expr);
            *expr = parse_quote!(&mut #value);
        }
        Expr::If(conditional) => {
            if let Some((_, otherwise)) = &mut conditional.else_branch
                && let Expr::Block(block) = &mut **otherwise
                && let [Stmt::Expr(inner @ Expr::If(_), None)] = &mut block.block.stmts[..]
            {
                **otherwise = take(inner);
            }
        }
        Expr::Binary(binary) => {
            // A vote gives a `bool`, which CUDA's form of it widens and C then tests.
            if let (Expr::Cast(cast), Expr::Lit(zero)) = (&mut *binary.left, &*binary.right)
                && zero.to_token_stream().to_string() == "0"
                && matches!(&*cast.expr, Expr::MethodCall(call) if ["all", "any", "barrier_all", "barrier_any"].iter().any(|name| call.method == name))
                && matches!(binary.op, BinOp::Ne(_) | BinOp::Eq(_))
            {
                let vote = take(&mut cast.expr);
                *expr = if matches!(binary.op, BinOp::Ne(_)) { vote } else { parse_quote!(!#vote) };
                return;
            }
            let outer = binary.op;
            [&mut binary.left, &mut binary.right]
                .into_iter()
                .for_each(|operand| clarify(&outer, operand));
        }
        _ => {}
    }
}

/// Brackets an operand where few readers know the precedence, or where it differs from C's.
fn clarify(outer: &BinOp, operand: &mut Expr) {
    use BinOp::*;
    let Expr::Binary(inner) = operand else { return };
    let is_bitwise = |op: &BinOp| matches!(op, Shl(_) | Shr(_) | BitAnd(_) | BitOr(_) | BitXor(_));
    let is_unclear = is_bitwise(outer) && *outer != inner.op
        || matches!(outer, Eq(_) | Ne(_) | Lt(_) | Le(_) | Gt(_) | Ge(_)) && is_bitwise(&inner.op)
        || matches!((outer, &inner.op), (Or(_), And(_)));
    if is_unclear {
        *operand = Expr::Paren(syn::ExprParen {
            attrs: Vec::new(),
            paren_token: Default::default(),
            expr: Box::new(take(operand)),
        });
    }
}
