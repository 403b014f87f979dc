//! Rust types for C++ types.

use super::literal::{Typing, number};
use super::plan::is_transparent;
use super::writer::{Rust, Writer};
use crate::analysis::places::{is_transparent_field, points_to_mutable};
use crate::analysis::uses::Item;
use crate::analysis::work_items::FULL_RANK;
use crate::ir::*;
use crate::source::Span;
use heck::ToUpperCamelCase;
use quote::{format_ident, quote};

pub fn integer_name(kind: IntKind) -> &'static str {
    use IntKind::*;
    match kind {
        Char | SignedChar => "i8",
        UnsignedChar => "u8",
        Short => "i16",
        UnsignedShort => "u16",
        Int => "i32",
        UnsignedInt => "u32",
        Long | LongLong => "i64",
        UnsignedLong => "usize",
        UnsignedLongLong => "u64",
        Int128 => "i128",
        UnsignedInt128 => "u128",
    }
}

/// The name of the Rust primitive that holds an arithmetic type.
pub fn primitive_name(program: &Program, ty: &Type) -> Option<&'static str> {
    match ty.kind() {
        TypeKind::Bool => Some("bool"),
        TypeKind::Float(FloatKind::Float) => Some("f32"),
        TypeKind::Float(FloatKind::Double) => Some("f64"),
        _ => program.integer_kind(ty).map(integer_name),
    }
}

/// Whether the Rust form of this type is an `Atomic`, or a vector of them.
pub fn is_atomic(program: &Program, ty: &Type) -> bool {
    let has_atomic_form = |id: RecordId| {
        program[id].declaration.mapping.as_ref().is_some_and(|mapping| mapping.has("rust_atomic"))
    };
    ty.is_volatile
        && (ty.is_scalar() && ty.pointee_signature().is_none()
            || ty.record().is_some_and(has_atomic_form))
}

/// Whether two types have one Rust form.
pub fn is_same_in_rust(program: &Program, first: &Type, second: &Type) -> bool {
    if is_atomic(program, first) != is_atomic(program, second) {
        return false;
    }
    let contents = |ty: &Type| {
        let record = &program[ty.record()?];
        is_transparent_field(record, 0).then(|| &record.fields[0].ty)
    };
    if contents(first).or(contents(second)).is_some() {
        let (first, second) =
            (contents(first).unwrap_or(first), contents(second).unwrap_or(second));
        return is_same_in_rust(program, first, second);
    }
    match (first.kind(), second.kind(), first.pointee(), second.pointee()) {
        (_, _, Some(a), Some(b)) => {
            points_to_mutable(first) == points_to_mutable(second) && is_same_in_rust(program, a, b)
        }
        (TypeKind::Array(a, one), TypeKind::Array(b, other), ..) => {
            one == other && is_same_in_rust(program, a, b)
        }
        (a, b, ..) => {
            a == b
                || primitive_name(program, first)
                    .is_some_and(|name| primitive_name(program, second) == Some(name))
        }
    }
}

impl Writer<'_> {
    pub fn ty(&mut self, ty: &Type) -> Rust {
        if is_atomic(self.program, ty) {
            return self.atomic_type(ty);
        }
        if let Some(alias) = ty.alias.filter(|&alias| self.can_use_alias(alias, ty)) {
            return self.item_name(Item::Alias(alias), Span::default());
        }
        match ty.kind() {
            TypeKind::Void | TypeKind::Function(_) => quote!(c_void),
            TypeKind::Float(FloatKind::LongDouble) => quote!(LongDouble),
            TypeKind::Bool | TypeKind::Int(_) | TypeKind::Float(_) => self.primitive(ty),
            TypeKind::Null => quote!(Ptr<c_void>),
            TypeKind::Pointer(pointee)
            | TypeKind::Reference(Reference { referent: pointee, .. }) => {
                if let TypeKind::Function(signature) = pointee.kind() {
                    let function = self.function_type(signature);
                    return quote!(Option<#function>);
                }
                let pointee = self.ty(pointee);
                if points_to_mutable(ty) {
                    quote!(Ptr<#pointee>)
                } else {
                    quote!(ConstPtr<#pointee>)
                }
            }
            TypeKind::Array(element, length) => {
                let (element, length) = (self.ty(element), self.array_length(length));
                if length.clone().into_iter().count() == 1 && !length.to_string().starts_with('(') {
                    quote!(Array<#element, #length>)
                } else {
                    quote!(Array<#element, { #length }>)
                }
            }
            TypeKind::Record(id) => {
                self.named_type(Item::Record(*id)).unwrap_or_else(|| quote!(c_void))
            }
            TypeKind::Enum(id) => {
                self.named_type(Item::Enum(*id)).unwrap_or_else(|| self.primitive(ty))
            }
        }
    }

    fn can_use_alias(&self, alias: AliasId, ty: &Type) -> bool {
        !is_transparent(self.program, alias)
            && self.plan.names.get(Item::Alias(alias)).is_some()
            && (!self.on_device || self.plan.on_device.contains(&Item::Alias(alias)))
            && is_same_in_rust(self.program, &self.program[alias].ty, ty)
    }

    pub fn primitive(&self, ty: &Type) -> Rust {
        let name = format_ident!("{}", primitive_name(self.program, ty).unwrap_or("LongDouble"));
        quote!(#name)
    }

    /// `None` for a library type with no Rust form, and for an enumeration with no name.
    fn named_type(&mut self, item: Item) -> Option<Rust> {
        let declaration = item.declaration(self.program);
        if self.on_device
            && !crate::analysis::sides::can_be_on_device(self.program, &self.plan.uses, item)
        {
            let message =
                format!("device code uses `{}`, which only the host has", declaration.name);
            let span =
                self.current().map_or(declaration.span, |function| function.declaration.span);
            self.fail(crate::diagnostics::Code::UnsupportedOnDevice, span, message);
            return None;
        }
        match &declaration.mapping {
            None if let Some(class) = self.generic_class(item) => Some(class),
            Some(mapping)
                if let (Some("$base"), Item::Record(id)) = (mapping.get("rust"), item) =>
            {
                Some(self.ty(&self.program[id].fields.first()?.ty))
            }
            Some(mapping) => Some(self.expand_type(mapping.get("rust")?, declaration)),
            None if matches!(item, Item::Enum(_)) && declaration.name.is_empty() => None,
            None => Some(self.item_name(item, declaration.span)),
        }
    }

    fn atomic_type(&mut self, ty: &Type) -> Rust {
        if let Some(declaration) = ty.record().map(|id| &self.program[id].declaration) {
            let template =
                declaration.mapping.as_ref().and_then(|mapping| mapping.get("rust_atomic"));
            return self.expand_type(template.unwrap_or_default(), declaration);
        }
        match primitive_name(self.program, ty) {
            Some(name) => {
                let name = format_ident!("Atomic{}", name.to_upper_camel_case());
                quote!(#name)
            }
            None => {
                let plain = self.ty(&ty.unqualified());
                quote!(Atomic<#plain>)
            }
        }
    }

    /// A `usize` expression.
    pub fn array_length(&mut self, length: &ArrayLength) -> Rust {
        if let Some(name) = length.spelling.as_ref().and_then(|own| self.generic_constant(own)) {
            return name;
        }
        let is_available = |writer: &Self, spelling: &Expr| {
            !spelling.any(&mut |part| match part.kind {
                ExprKind::Global(id) => {
                    !super::global::is_const_item(&writer.program[id])
                        || writer.on_device && !writer.plan.on_device.contains(&Item::Global(id))
                }
                // A type's own size cannot appear in its definition, and a call is not `const`.
                ExprKind::SizeOf(_) | ExprKind::Call(..) | ExprKind::Local(_) => true,
                _ => false,
            })
        };
        match length
            .spelling
            .as_deref()
            .filter(|spelling| is_available(self, spelling) && !self.is_loose(spelling))
        {
            Some(spelling) => {
                let was_constant = std::mem::replace(&mut self.is_constant, true);
                let length =
                    self.converted(spelling, &Type::int(IntKind::UnsignedLong), Typing::Known);
                self.is_constant = was_constant;
                length
            }
            None => number(length.value.unwrap_or(0)),
        }
    }

    pub fn function_type(&mut self, signature: &Signature) -> Rust {
        let parameters: Vec<_> = signature
            .parameters
            .iter()
            .map(|parameter| self.ty(&parameter.unqualified()))
            .collect();
        let rank = number(FULL_RANK);
        if self.plan.work_items.kernel_signatures.contains(signature) && !self.on_device {
            return quote!(unsafe fn(#(#parameters),*) -> Kernel<#rank>);
        }
        let item =
            self.plan.work_items.item_signatures.contains(signature).then(|| quote!(NdItem<#rank>));
        let parameters = item.into_iter().chain(parameters);
        let result = (!signature.result.is_void())
            .then(|| self.ty(&signature.result.unqualified()))
            .into_iter();
        quote!(unsafe fn(#(#parameters),*) #(-> #result)*)
    }
}
