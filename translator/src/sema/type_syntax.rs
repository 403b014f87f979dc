//! From types as written to the IR's types.

use super::Analyzer;
use super::error::{Result, invalid, unsupported};
use super::expression::{Category, category};
use super::lookup::{Wanted, spelling};
use super::scope::{Entity, ScopeKind};
use super::type_rules::{decayed, reference, without_reference};
use crate::ir::{ArrayLength, Expr, ExprKind, FloatKind, IntKind, Signature, Type, TypeKind};
use crate::parse::ast;
use std::rc::Rc;

/// The name under which a scope binds what `auto` stands for.
pub const PLACEHOLDER: &str = "auto";

/// Whether the type is `auto`, or is made from it.
pub fn has_placeholder(ty: &ast::Type) -> bool {
    use ast::TypeKind::*;
    match &ty.kind {
        Auto | DecltypeAuto => true,
        Pointer(inner) | LvalueReference(inner) | RvalueReference(inner) => has_placeholder(inner),
        _ => false,
    }
}

/// What `decltype` gives for an expression that is not a plain name.
pub fn type_and_category(expr: &Expr) -> Type {
    match category(expr) {
        Category::Lvalue => reference(&expr.ty, false),
        Category::Xvalue => reference(&expr.ty, true),
        Category::Prvalue => expr.ty.clone(),
    }
}

fn builtin(ty: ast::BuiltinType) -> Type {
    use ast::BuiltinType as Builtin;
    Type::int(match ty {
        Builtin::Void => return Type::void(),
        Builtin::Bool => return Type::bool(),
        Builtin::Float => return Type::float(FloatKind::Float),
        Builtin::Double => return Type::float(FloatKind::Double),
        Builtin::LongDouble => return Type::float(FloatKind::LongDouble),
        Builtin::Char => IntKind::Char,
        Builtin::SignedChar => IntKind::SignedChar,
        Builtin::UnsignedChar => IntKind::UnsignedChar,
        Builtin::Short => IntKind::Short,
        Builtin::UnsignedShort | Builtin::Char16 => IntKind::UnsignedShort,
        Builtin::Int | Builtin::WideChar => IntKind::Int,
        Builtin::UnsignedInt | Builtin::Char32 => IntKind::UnsignedInt,
        Builtin::Long => IntKind::Long,
        Builtin::UnsignedLong => IntKind::UnsignedLong,
        Builtin::LongLong => IntKind::LongLong,
        Builtin::UnsignedLongLong => IntKind::UnsignedLongLong,
        Builtin::Int128 => IntKind::Int128,
        Builtin::UnsignedInt128 => IntKind::UnsignedInt128,
    })
}

impl<'a> Analyzer<'a> {
    pub(super) fn resolve_type(&mut self, ty: &'a ast::Type) -> Result<Type> {
        use ast::TypeKind as Syntax;
        let resolved = match &ty.kind {
            Syntax::Builtin(kind) => builtin(*kind),
            Syntax::Named(name) => self.named_type(name, Wanted::Type)?,
            Syntax::Elaborated(kind, name) => self.elaborated_type(*kind, name)?,
            Syntax::Class(class) => self.inline_class(class, None)?,
            Syntax::Enum(enumeration) => self.inline_enum(enumeration, None)?,
            Syntax::Auto | Syntax::DecltypeAuto => {
                let bound = self.find_unqualified(PLACEHOLDER, Wanted::Type);
                match bound.map(|entity| self.settle(entity, ty.span)).transpose()? {
                    Some(Entity::Type(deduced)) => deduced,
                    _ => return Err(invalid(ty.span, "`auto` has nothing to be deduced from")),
                }
            }
            Syntax::Decltype(operand) => self.declared_type(operand)?,
            Syntax::Typeof(operand) => without_reference(&self.declared_type(operand)?).clone(),
            Syntax::Pointer(pointee) => {
                let pointee = self.resolve_type(pointee)?;
                if pointee.is_reference() {
                    return Err(invalid(ty.span, "a pointer to a reference"));
                }
                pointee.pointer_to()
            }
            Syntax::LvalueReference(referent) | Syntax::RvalueReference(referent) => {
                let referent = self.resolve_type(referent)?;
                if referent.is_void() {
                    return Err(invalid(ty.span, "a reference to `void`"));
                }
                reference(&referent, matches!(ty.kind, Syntax::RvalueReference(_)))
            }
            Syntax::MemberPointer { class, pointee } => self.member_pointer_type(class, pointee)?,
            Syntax::Array { element, length } => {
                let element = self.resolve_type(element)?;
                if element.is_void() || element.is_reference() {
                    return Err(invalid(ty.span, "an array of `void` or of references"));
                }
                let length = match length {
                    Some(length) => {
                        let length = self.integer_value(length)?;
                        self.array_length(length)?
                    }
                    None => ArrayLength { value: None, spelling: None },
                };
                Type::new(TypeKind::Array(element, length))
            }
            Syntax::Function(function) => {
                let mut parameters = Vec::new();
                for parameter in &function.parameters {
                    parameters
                        .extend(self.parameter_types(parameter)?.iter().map(Type::unqualified));
                }
                let result = self.resolve_type(&function.result)?.unqualified();
                let is_variadic = function.is_variadic;
                Type::new(TypeKind::Function(Signature { parameters, result, is_variadic }))
            }
        };
        Ok(resolved.qualified(ty.qualifiers.is_const, ty.qualifiers.is_volatile))
    }

    pub(super) fn named_type(
        &mut self,
        name: &'a ast::QualifiedName,
        wanted: Wanted,
    ) -> Result<Type> {
        let entity = self.lookup(name, wanted)?;
        match self.apply_arguments(entity, &name.last)? {
            Entity::Type(ty) => Ok(ty),
            Entity::Template(_) => Err(unsupported(name.span, "deduction of a class's arguments")),
            _ => Err(invalid(name.span, format!("`{}` is not a type", spelling(name)))),
        }
    }

    pub(super) fn array_length(&mut self, length: Expr) -> Result<ArrayLength> {
        if self.try_integer(&length).is_none()
            && length.any(&mut |e| matches!(e.kind, ExprKind::Local(_)))
        {
            return Err(unsupported(length.span, "an inner array bound that is not constant"));
        }
        let value = u64::try_from(self.require_integer(&length)?)
            .map_err(|_| invalid(length.span, "an array has a negative length"))?;
        let is_bound_to_place = |expr: &Expr| match &expr.kind {
            ExprKind::Global(id) => self.program[*id].declaration.owner.is_some(),
            kind => {
                matches!(kind, ExprKind::Local(_) | ExprKind::Call(..) | ExprKind::Temporary(_))
            }
        };
        let is_portable = !length.any(&mut |expr| is_bound_to_place(expr));
        Ok(ArrayLength { value: Some(value), spelling: is_portable.then(|| Rc::new(length)) })
    }

    /// The types of a parameter's variables: one, unless it is a pack.
    pub(super) fn parameter_types(&mut self, parameter: &'a ast::Parameter) -> Result<Vec<Type>> {
        let mut scope = self.context.scope;
        if has_placeholder(&parameter.ty)
            && let Some(invented) = self.find_unqualified(&invented_name(parameter), Wanted::Type)
        {
            scope = self.add_scope(scope, ScopeKind::Template);
            self.bind_parameter(scope, &PLACEHOLDER.into(), invented);
        }
        let resolve = |this: &mut Self| {
            // The first bound is ignored, and need not be constant.
            if let ast::TypeKind::Array { element, .. } = &parameter.ty.kind {
                return Ok(this.resolve_type(element)?.pointer_to());
            }
            let ty = this.resolve_type(&parameter.ty)?;
            match ty.kind() {
                TypeKind::Void => Err(invalid(parameter.span, "a parameter of type `void`")),
                TypeKind::Array(..) | TypeKind::Function(_) => Ok(decayed(&ty)),
                _ => Ok(ty),
            }
        };
        self.within(scope, |this| this.expand_if(parameter.is_pack, parameter.span, resolve))
    }

    /// `decltype(operand)`.
    pub(super) fn declared_type(&mut self, operand: &'a ast::Expression) -> Result<Type> {
        let expr = self.unevaluated(|this| this.expression(operand))?;
        let mut operand = operand;
        while let ast::ExpressionKind::Macro { inner, .. } = &operand.kind {
            operand = inner;
        }
        let ast::ExpressionKind::Name(name) = &operand.kind else {
            let is_member = matches!(operand.kind, ast::ExpressionKind::Member { .. });
            return Ok(if is_member {
                self.type_of_named(&expr)
            } else {
                type_and_category(&expr)
            });
        };
        // A variable keeps its declared type where it is captured, or folded to its value.
        if let Ok(Entity::Local(function, local)) = self.lookup(name, Wanted::Anything) {
            return Ok(self.program[function][local].ty.clone());
        }
        Ok(self.type_of_named(&expr))
    }

    pub(super) fn type_of_named(&self, expr: &Expr) -> Type {
        match &expr.kind {
            ExprKind::Deref(reference) if reference.ty.is_reference() => reference.ty.clone(),
            ExprKind::Field(record, index) => match record.ty.record() {
                Some(id) => self.program[id].fields[*index].ty.clone(),
                None => expr.ty.clone(),
            },
            ExprKind::Function(_) => expr.ty.pointee().unwrap_or(&expr.ty).clone(),
            _ => expr.ty.clone(),
        }
    }
}

/// The name of the template parameter that a lambda's `auto` parameter implies.
pub fn invented_name(parameter: &ast::Parameter) -> String {
    format!("auto {parameter:p}")
}

/// Such a name differs from run to run, so no output may have it.
pub fn is_invented(name: &str) -> bool {
    name.starts_with("auto ")
}
