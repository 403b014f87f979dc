//! Turns `cout << a << b` into `println!`, where the text is the same whatever ran before.

use super::literal::Typing;
use super::place::Access;
use super::print::print_macro;
use super::text::text_of;
use super::writer::{Rust, Writer};
use crate::analysis::formats::{Look, insertion, without_bases};
use crate::analysis::places::{is_misaligned, library_call, without_conversions};
use crate::ir::*;
use quote::quote;

enum Piece<'a> {
    Text(String),
    /// With its width, if `setw` gives it one.
    Value(&'a Expr, Option<i128>),
}

impl Writer<'_> {
    /// The statement for a chain of `<<` on a standard stream, whose result is unused.
    pub fn print_chain(&mut self, chain: &Expr) -> Option<Rust> {
        let (mut stream, mut operands) = (chain, Vec::new());
        while let Some((before, operand)) = insertion(self.program, stream) {
            operands.insert(0, operand);
            stream = without_bases(self.program, before);
        }
        let prefix = match self.library_name(stream)? {
            "cout" => "",
            "cerr" | "clog" => "e",
            _ => return None,
        };
        // Rust evaluates every value before it prints the first.
        if operands.iter().skip(1).any(|operand| self.plan.effects.in_expr(operand)) {
            return None;
        }
        let (mut pieces, mut width) = (Vec::new(), None);
        for operand in operands {
            match library_call(self.program, operand) {
                Some((function, _, [value])) if &*function.declaration.name == "setw" => {
                    width =
                        Some(evaluate_integer(self.program, value).filter(|&width| width < 1000)?)
                }
                _ => pieces.push(self.piece(operand, width.take().filter(|&width| width > 0))?),
            }
        }
        if width.is_some() || self.plan.formats.may_change(Look::Everything) {
            return None;
        }
        let (mut template, mut values) = (String::new(), Vec::new());
        for piece in pieces {
            match piece {
                Piece::Text(text) => template += &text.replace('{', "{{").replace('}', "}}"),
                Piece::Value(operand, width) => {
                    let value = self.displayed(operand);
                    let name = syn::parse2::<syn::Ident>(value.clone()).ok();
                    let width = width.map(|width| format!(":{width}")).unwrap_or_default();
                    let shown = name.as_ref().map(ToString::to_string).unwrap_or_default();
                    template += &format!("{{{shown}{width}}}");
                    values.extend(name.is_none().then_some(value));
                }
            }
        }
        Some(print_macro(prefix, &template, &values))
    }

    fn library_name(&self, expr: &Expr) -> Option<&str> {
        let place = if let ExprKind::Load(place) = &expr.kind { place } else { expr };
        let ExprKind::Global(id) = place.kind else { return None };
        let declaration = &self.program[id].declaration;
        declaration.mapping.as_ref().map(|_| &*declaration.name)
    }

    fn piece<'e>(&self, operand: &'e Expr, width: Option<i128>) -> Option<Piece<'e>> {
        use IntKind::{Char, SignedChar, UnsignedChar};
        let is_fixed = |look| !self.plan.formats.may_change(look);
        if width.is_some() && !is_fixed(Look::Padding)
            || operand.any(&mut |part| is_misaligned(self.program, part))
        {
            return None;
        }
        let literal = match (&operand.kind, operand.ty.kind()) {
            (ExprKind::Integer(code @ 1..128, _), TypeKind::Int(Char)) => {
                Some(char::from(*code as u8).to_string())
            }
            _ => text_of(operand).map(String::from),
        };
        if let Some(text) = literal {
            let padding = (width.unwrap_or(0) as usize).saturating_sub(text.len());
            return Some(Piece::Text(" ".repeat(padding) + &text));
        }
        let is_expressible = match operand.ty.pointee().unwrap_or(&operand.ty).kind() {
            TypeKind::Int(Char) if operand.ty.is_pointer() => width.is_none(),
            _ if operand.ty.is_pointer() => false,
            TypeKind::Int(Char | SignedChar | UnsignedChar) => false,
            TypeKind::Int(_) | TypeKind::Bool => is_fixed(Look::Integers),
            TypeKind::Float(_) => is_fixed(Look::Floats),
            TypeKind::Record(id) if self.program[*id].declaration.name.contains("string") => {
                width.is_none()
            }
            _ => {
                let ends_line = self.library_name(operand) == Some("endl") && width.is_none();
                return ends_line.then(|| Piece::Text("\n".into()));
            }
        };
        is_expressible.then_some(Piece::Value(operand, width))
    }

    fn displayed(&mut self, operand: &Expr) -> Rust {
        match operand.ty.kind() {
            TypeKind::Reference(_) => self.place(&operand.clone().dereference(), Access::Read),
            TypeKind::Bool => self.converted(operand, &Type::int(IntKind::Int), Typing::Open),
            TypeKind::Pointer(_) if self.is_text(operand) => self.text(operand),
            TypeKind::Pointer(_) => {
                let text = without_conversions(operand);
                let is_text =
                    text.ty.pointee().is_some_and(|ty| ty.kind() == &TypeKind::Int(IntKind::Char));
                let value = self.value(if is_text { text } else { operand }, Typing::Open);
                quote!(fmt::Str(#value))
            }
            TypeKind::Float(_) => {
                let value = self.value(operand, Typing::Open);
                quote!(fmt::General(#value))
            }
            _ => self.value(operand, Typing::Open),
        }
    }
}
