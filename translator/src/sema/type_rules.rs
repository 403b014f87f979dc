//! The language's rules about types: promotions, similarity, completeness, and how to spell one.

use super::Analyzer;
use super::error::{Result, mismatch, noted};
use super::template::TemplateValue;
use crate::ir::{Expr, ExprKind, IntKind, RecordId, Reference, Signature, Type, TypeKind};
use crate::source::Span;

pub fn record_type(record: RecordId) -> Type {
    Type::new(TypeKind::Record(record))
}

pub fn size_type() -> Type {
    Type::int(IntKind::UnsignedLong)
}

/// A reference to `referent`, with references to references collapsed. One to a function is a pointer.
pub fn reference(referent: &Type, is_rvalue: bool) -> Type {
    let (referent, is_rvalue) = match referent.kind() {
        TypeKind::Function(_) => return referent.pointer_to(),
        TypeKind::Reference(inner) => (inner.referent.clone(), inner.is_rvalue && is_rvalue),
        _ => (referent.clone(), is_rvalue),
    };
    Type::new(TypeKind::Reference(Reference { referent, is_rvalue }))
}

pub fn is_rvalue_reference(ty: &Type) -> bool {
    matches!(ty.kind(), TypeKind::Reference(reference) if reference.is_rvalue)
}

pub fn without_reference(ty: &Type) -> &Type {
    if let TypeKind::Reference(reference) = ty.kind() { &reference.referent } else { ty }
}

/// The type of a parameter or a copy that is declared as `ty`.
pub fn decayed(ty: &Type) -> Type {
    match ty.kind() {
        TypeKind::Array(element, _) => element.pointer_to(),
        TypeKind::Function(_) => ty.pointer_to(),
        _ => ty.unqualified(),
    }
}

/// Whether it is `const` and whether it is `volatile`; for an array, its elements.
pub fn qualifiers(ty: &Type) -> (bool, bool) {
    (ty.innermost().is_const, ty.innermost().is_volatile)
}

pub fn has_qualifiers_of(ty: &Type, other: &Type) -> bool {
    let (ty, other) = (ty.innermost(), other.innermost());
    ty.is_const >= other.is_const && ty.is_volatile >= other.is_volatile
}

/// Removes qualifiers; for an array, from its element.
pub fn bare(ty: &Type) -> Type {
    match ty.kind() {
        TypeKind::Array(element, length) if qualifiers(ty) != (false, false) => {
            Type::new(TypeKind::Array(bare(element), length.clone()))
        }
        _ => ty.unqualified(),
    }
}

/// Rebuilds a type with `change` applied to each type that is no pointer, reference, array or function.
fn map_leaves(ty: &Type, change: &impl Fn(&TypeKind) -> TypeKind) -> Type {
    let map = |inner: &Type| map_leaves(inner, change);
    let kind = match ty.kind() {
        TypeKind::Pointer(pointee) => TypeKind::Pointer(map(pointee)),
        TypeKind::Reference(Reference { referent, is_rvalue }) => {
            TypeKind::Reference(Reference { referent: map(referent), is_rvalue: *is_rvalue })
        }
        TypeKind::Array(element, length) => TypeKind::Array(map(element), length.clone()),
        TypeKind::Function(signature) => TypeKind::Function(Signature {
            parameters: signature.parameters.iter().map(map).collect(),
            result: map(&signature.result),
            is_variadic: signature.is_variadic,
        }),
        leaf => change(leaf),
    };
    Type::new(kind).qualified(ty.is_const, ty.is_volatile)
}

pub fn without_aliases(ty: &Type) -> Type {
    map_leaves(ty, &TypeKind::clone)
}

/// Equal, but for `long` against `long long`. The library's `int64_t` is the latter and glibc's is the
/// former, so a valid program may use them as one type.
pub fn is_equivalent(first: &Type, second: &Type) -> bool {
    let widen = |kind: &TypeKind| match kind {
        TypeKind::Int(IntKind::Long) => TypeKind::Int(IntKind::LongLong),
        TypeKind::Int(IntKind::UnsignedLong) => TypeKind::Int(IntKind::UnsignedLongLong),
        other => other.clone(),
    };
    first == second || map_leaves(first, &widen) == map_leaves(second, &widen)
}

fn unsigned(kind: IntKind) -> IntKind {
    match kind {
        IntKind::Int => IntKind::UnsignedInt,
        IntKind::Long => IntKind::UnsignedLong,
        IntKind::LongLong => IntKind::UnsignedLongLong,
        IntKind::Int128 => IntKind::UnsignedInt128,
        other => other,
    }
}

/// The common type of two promoted arithmetic types.
pub fn usual_arithmetic_conversions(left: &Type, right: &Type) -> Type {
    let is_left = match (left.kind(), right.kind()) {
        (TypeKind::Float(a), TypeKind::Float(b)) => a >= b,
        (TypeKind::Int(a), TypeKind::Int(b)) => {
            let (high, low) = (*a.max(b), *a.min(b));
            if high.is_signed() && !low.is_signed() && high.bits() == low.bits() {
                return Type::int(unsigned(high));
            }
            a >= b
        }
        _ => left.is_float(),
    };
    if is_left { left.unqualified() } else { right.unqualified() }
}

impl Analyzer<'_> {
    /// Takes part in arithmetic without a cast, which a scoped enumeration does not.
    pub(super) fn is_number(&self, ty: &Type) -> bool {
        match ty.kind() {
            TypeKind::Enum(id) => !self.program[*id].is_scoped,
            _ => ty.is_arithmetic(),
        }
    }

    pub(super) fn is_integral(&self, ty: &Type) -> bool {
        self.is_number(ty) && !ty.is_float()
    }

    pub(super) fn bit_width(&self, expr: &Expr) -> Option<u32> {
        match &expr.kind {
            ExprKind::Field(record, index) => {
                self.program[record.ty.record()?].fields[*index].bit_width
            }
            ExprKind::Load(place) | ExprKind::Assign(place, _) | ExprKind::Comma(_, place) => {
                self.bit_width(place)
            }
            ExprKind::CompoundAssign(_, place, _) => self.bit_width(place),
            ExprKind::Step(_, place) => self.bit_width(place),
            _ => None,
        }
    }

    /// The type of an arithmetic expression after the integral promotions.
    pub(super) fn promoted_type(&self, expr: &Expr) -> Type {
        let Some(kind) = self.program.integer_kind(&expr.ty) else {
            return if expr.ty.is_bool() { Type::int(IntKind::Int) } else { expr.ty.unqualified() };
        };
        match self.bit_width(expr).unwrap_or(kind.bits()).min(kind.bits()) {
            ..32 => Type::int(IntKind::Int),
            32 if kind.bits() > 32 && kind.is_signed() => Type::int(IntKind::Int),
            32 if kind.bits() > 32 => Type::int(IntKind::UnsignedInt),
            _ if matches!(expr.ty.kind(), TypeKind::Enum(_)) => Type::int(kind),
            _ => expr.ty.unqualified(),
        }
    }

    pub(super) fn promote(&self, value: Expr) -> Expr {
        let ty = self.promoted_type(&value);
        value.convert(&ty)
    }

    /// Makes sure that objects of this type can exist, instantiating its class if need be.
    pub(super) fn require_complete(&mut self, ty: &Type, span: Span) -> Result<()> {
        if let Some(record) = ty.innermost().record() {
            self.class_scope(record, span)?;
        }
        if self.program.size_of(ty).is_none() {
            let fault = mismatch(span, "a type is incomplete where its size is needed");
            return Err(noted(fault, format!("the type is `{}`", self.describe(ty))));
        }
        Ok(())
    }

    pub(super) fn describe(&self, ty: &Type) -> String {
        let text = match ty.kind() {
            TypeKind::Void => "void".into(),
            TypeKind::Bool => "bool".into(),
            TypeKind::Null => "nullptr_t".into(),
            TypeKind::Int(kind) => words(&format!("{kind:?}")),
            TypeKind::Float(kind) => words(&format!("{kind:?}")),
            TypeKind::Pointer(pointee) => {
                return format!(
                    "{} *{}",
                    self.describe(pointee),
                    if ty.is_const { "const" } else { "" }
                );
            }
            TypeKind::Reference(Reference { referent, is_rvalue }) => {
                format!("{} {}", self.describe(referent), if *is_rvalue { "&&" } else { "&" })
            }
            TypeKind::Array(element, length) => {
                let length = length.value.map(|length| length.to_string()).unwrap_or_default();
                format!("{}[{length}]", self.describe(element))
            }
            TypeKind::Enum(id) => self.program[*id].declaration.name.to_string(),
            TypeKind::Record(id) => {
                let name = &self.program[*id].declaration.name;
                match &self[*id].instance {
                    Some((template, values)) => {
                        format!(
                            "{name}<{}>",
                            self.describe_values(self.shown_values(*template, values))
                        )
                    }
                    None => name.to_string(),
                }
            }
            TypeKind::Function(Signature { parameters, result, .. }) => {
                let parameters: Vec<_> = parameters.iter().map(|ty| self.describe(ty)).collect();
                format!("{}({})", self.describe(result), parameters.join(", "))
            }
        };
        let prefix = |is_set, word| if is_set { word } else { "" };
        format!("{}{}{text}", prefix(ty.is_const, "const "), prefix(ty.is_volatile, "volatile "))
    }

    fn describe_values(&self, values: &[TemplateValue]) -> String {
        let describe = |value: &TemplateValue| match value {
            // Nested instances can double in length at each level.
            TemplateValue::Type(ty) => match ty.record() {
                Some(id) => self.program[id].declaration.name.to_string(),
                None => self.describe(ty),
            },
            TemplateValue::Integer(value, _) => value.to_string(),
            TemplateValue::Function(id, _) => self.program[*id].declaration.name.to_string(),
            TemplateValue::Template(id) => self[*id].name.to_string(),
            TemplateValue::Pack(values) => self.describe_values(values),
        };
        values.iter().map(describe).collect::<Vec<_>>().join(", ")
    }
}

/// `UnsignedLong` as `unsigned long`.
fn words(variant: &str) -> String {
    heck::AsSnakeCase(variant).to_string().replace('_', " ")
}
