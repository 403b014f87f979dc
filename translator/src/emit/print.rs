//! Turns host `printf` into `println!`, where Rust's format can say exactly the same.

use super::literal::Typing;
use super::text::{is_c_string, text_of};
use super::writer::{Rust, Writer};
use crate::analysis::places::is_misaligned;
use crate::ir::*;
use quote::{format_ident, quote};

/// One `%` conversion.
struct Conversion<'a> {
    flags: &'a str,
    width: &'a str,
    precision: Option<&'a str>,
    length: &'a str,
    letter: char,
}

enum Piece<'a> {
    Text(&'a str),
    Conversion(Conversion<'a>, &'a Expr),
}

/// Whether `format` is a literal with an integer's conversion for `argument`, which is one of `values`.
pub fn prints_as_integer(format: &Expr, values: &[Expr], argument: &Expr) -> bool {
    text_of(format).and_then(|format| parse(format, values)).into_iter().flatten().any(|piece| {
        matches!(piece, Piece::Conversion(conversion, value)
            if std::ptr::eq(value, argument) && "diuxXoc".contains(conversion.letter))
    })
}

impl Writer<'_> {
    /// The statement for a call of `printf`, `fprintf` or `puts` whose result is unused.
    pub fn print(&mut self, intrinsic: &str, arguments: &[Expr]) -> Option<Rust> {
        let (prefix, arguments) = match (intrinsic, arguments) {
            ("printf" | "puts", _) => ("", arguments),
            ("fprintf", [stream, rest @ ..]) => (self.stream_prefix(stream)?, rest),
            _ => return None,
        };
        let (format, values) = arguments.split_first()?;
        let pieces = match (intrinsic, text_of(format)) {
            ("puts", Some(line)) => vec![Piece::Text(line), Piece::Text("\n")],
            ("puts", None) => parse("%s\n", arguments)?,
            (_, format) => parse(format?, values)?,
        };
        if !pieces.iter().all(|piece| self.is_expressible(piece)) {
            return None;
        }
        let (mut template, mut values) = (String::new(), Vec::new());
        for piece in pieces {
            match piece {
                Piece::Text(text) => template += &text.replace('{', "{{").replace('}', "}}"),
                Piece::Conversion(conversion, argument) => {
                    let (value, specification) =
                        (self.printed_value(&conversion, argument), conversion.specification());
                    let name = syn::parse2::<syn::Ident>(value.clone()).ok();
                    template += &format!(
                        "{{{}{specification}}}",
                        name.as_ref().map(ToString::to_string).unwrap_or_default()
                    );
                    values.extend(name.is_none().then_some(value));
                }
            }
        }
        Some(print_macro(prefix, &template, &values))
    }

    fn stream_prefix(&self, stream: &Expr) -> Option<&'static str> {
        let ExprKind::Load(place) = &stream.kind else { return None };
        let ExprKind::Global(id) = place.kind else { return None };
        let declaration = Some(&self.program[id].declaration)
            .filter(|declaration| declaration.mapping.is_some())?;
        match &*declaration.name {
            "stdout" => Some(""),
            "stderr" => Some("e"),
            _ => None,
        }
    }

    fn is_expressible(&self, piece: &Piece) -> bool {
        let Piece::Conversion(conversion, argument) = piece else { return true };
        let has_only = |allowed: &str| conversion.flags.chars().all(|flag| allowed.contains(flag));
        let is_packed = argument.any(&mut |part| is_misaligned(self.program, part));
        let is_whole = |argument: &Expr| {
            let passed = self.program.integer_kind(&argument.ty).map(IntKind::bits);
            conversion.precision.is_none()
                && passed.is_some_and(|bits| bits >= conversion.integer_kind().bits())
        };
        !is_packed
            && match conversion.letter {
                'd' | 'i' => has_only("-+0") && is_whole(argument),
                'u' | 'x' | 'X' | 'o' => has_only("-0") && is_whole(argument),
                'f' | 'e' | 'g' => {
                    has_only("-+0") && argument.ty.is_float() && conversion.length != "L"
                }
                's' => {
                    has_only("-")
                        && conversion.length.is_empty()
                        && (self.is_text(argument) || is_c_string(&argument.ty))
                }
                _ => false,
            }
    }

    fn printed_value(&mut self, conversion: &Conversion, argument: &Expr) -> Rust {
        let wrapper = match conversion.letter {
            's' if self.is_text(argument) => return self.text(argument),
            's' => quote!(Str),
            'f' => quote!(Fixed),
            'e' => quote!(Exponent),
            'g' => quote!(General),
            _ => {
                let shown = Type::int(conversion.integer_kind());
                let original = match &argument.kind {
                    ExprKind::Convert(inner) if self.is_lossless(&inner.ty, &argument.ty) => inner,
                    _ => argument,
                };
                let is_decimal_or_unsigned = !matches!(conversion.letter, 'x' | 'X' | 'o')
                    || !conversion.integer_kind().is_signed();
                return match self.is_lossless(&original.ty, &shown) && is_decimal_or_unsigned {
                    true => self.value(original, Typing::Open),
                    false => self.converted(argument, &shown, Typing::Open),
                };
            }
        };
        let original = match &argument.kind {
            ExprKind::Convert(inner)
                if matches!(inner.ty.kind(), TypeKind::Float(FloatKind::Float)) =>
            {
                inner
            }
            _ => argument,
        };
        let value = self.value(original, Typing::Open);
        quote!(fmt::#wrapper(#value))
    }
}

/// `print!` or `println!`, or with the prefix `e`, their forms for stderr.
pub fn print_macro(prefix: &str, template: &str, values: &[Rust]) -> Rust {
    let (template, suffix) =
        template.strip_suffix('\n').map_or((template, ""), |line| (line, "ln"));
    let name = format_ident!("{prefix}print{suffix}");
    if template.is_empty() && suffix == "ln" {
        quote!(#name!())
    } else {
        quote!(#name!(#template #(, #values)*))
    }
}

/// `None` unless there is one value for each conversion.
fn parse<'a>(mut format: &'a str, values: &'a [Expr]) -> Option<Vec<Piece<'a>>> {
    fn take<'a>(text: &mut &'a str, characters: &str) -> &'a str {
        let (taken, rest) =
            text.split_at(text.find(|next| !characters.contains(next)).unwrap_or(text.len()));
        *text = rest;
        taken
    }
    const DIGITS: &str = "0123456789";
    let (mut pieces, mut values) = (Vec::new(), values.iter());
    while let Some((text, mut rest)) = format.split_once('%') {
        pieces.push(Piece::Text(text));
        let (flags, width) = (take(&mut rest, "-+ #0'"), take(&mut rest, DIGITS));
        let precision = (take(&mut rest, ".") == ".").then(|| take(&mut rest, DIGITS));
        let (length, letter) = (take(&mut rest, "hlLzjt"), rest.chars().next()?);
        pieces.push(match letter {
            '%' => Piece::Text("%"),
            _ if width.len() > 3 || precision.is_some_and(|digits| digits.len() > 3) => {
                return None;
            }
            _ => Piece::Conversion(
                Conversion { flags, width, precision, length, letter },
                values.next()?,
            ),
        });
        format = &rest[letter.len_utf8()..];
    }
    pieces.push(Piece::Text(format));
    values.next().is_none().then_some(pieces)
}

impl Conversion<'_> {
    fn integer_kind(&self) -> IntKind {
        let (signed, unsigned) = match self.length {
            "hh" => (IntKind::SignedChar, IntKind::UnsignedChar),
            "h" => (IntKind::Short, IntKind::UnsignedShort),
            "" => (IntKind::Int, IntKind::UnsignedInt),
            _ => (IntKind::LongLong, IntKind::UnsignedLongLong),
        };
        if matches!(self.letter, 'd' | 'i') { signed } else { unsigned }
    }

    /// What follows the argument's name in Rust's `{}`.
    fn specification(&self) -> String {
        let has = |flag| self.flags.contains(flag) && (flag == '+' || !self.width.is_empty());
        let alignment = match self.letter {
            _ if has('-') => "<",
            's' if !self.width.is_empty() => ">",
            _ => "",
        };
        let sign = if has('+') { "+" } else { "" };
        let zero = if has('0') && !has('-') { "0" } else { "" };
        let precision = self
            .precision
            .map(|digits| format!(".{}", digits.parse().unwrap_or(0u32)))
            .unwrap_or_default();
        let radix = if matches!(self.letter, 'x' | 'X' | 'o') {
            self.letter.to_string()
        } else {
            String::new()
        };
        let specification = format!("{alignment}{sign}{zero}{}{precision}{radix}", self.width);
        if specification.is_empty() { specification } else { format!(":{specification}") }
    }
}
