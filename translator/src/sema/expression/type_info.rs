//! `typeid`.

use super::string;
use crate::ir::*;
use crate::parse::ast::{self, ExpressionKind as Syntax};
use crate::sema::Analyzer;
use crate::sema::declaration::Question;
use crate::sema::error::{Result, unknown, unsupported};
use crate::sema::scope::Entity;
use crate::sema::type_rules::{bare, without_reference};
use crate::source::Span;

const STRING: &str = "NSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";

impl<'a> Analyzer<'a> {
    pub(super) fn type_id(&mut self, syntax: &'a ast::Expression) -> Result<Expr> {
        let span = syntax.span;
        let ty = match &syntax.kind {
            Syntax::TypeIdOfType(ty) => self.resolve_type(ty)?,
            Syntax::TypeIdOfExpression(operand) => {
                let object = self.unevaluated(|this| this.expression(operand))?;
                if let Some(record) = object.ty.record().filter(|_| self.may_be_derived(&object)) {
                    let object = self.expression(operand)?;
                    return self.ask(record, Question::Type, object).map(super::referent);
                }
                object.ty
            }
            _ => return Err(unsupported(span, "this `typeid`")),
        };
        self.type_info(&ty, span)
    }

    pub(in crate::sema) fn type_info_type(&mut self, span: Span) -> Result<Type> {
        let Some(Entity::Type(info)) = self.library_entity(&["std", "type_info"]) else {
            return Err(unknown(span, "unknown type `std::type_info`"));
        };
        self.require_complete(&info, span)?;
        Ok(info)
    }

    /// The object that describes `ty`.
    pub(in crate::sema) fn type_info(&mut self, ty: &Type, span: Span) -> Result<Expr> {
        let described = bare(without_reference(ty));
        let name = self.mangled(&described);
        let name = name.ok_or_else(|| unsupported(span, "`typeid` of a type of this kind"))?;
        let info = self.type_info_type(span)?;
        // A program may keep the object's address.
        let ty = info.qualified(true, false);
        let title = format!("type_id_{}", self.describe(&described).replace("std::", ""));
        let id = *self.type_infos.entry(name).or_insert_with_key(|name| {
            let fields = vec![super::value_of(string(name.as_bytes(), span))];
            let span = Span { end: span.start, ..span };
            self.program.add_global(Global {
                declaration: Declaration { name: title.into(), span, ..Default::default() },
                ty: ty.clone(),
                storage: Storage::Host,
                alignment: None,
                initializer: Initializer::Constant(Expr::new(
                    ExprKind::Aggregate(fields),
                    info,
                    span,
                )),
            })
        });
        Ok(Expr::new(ExprKind::Global(id), ty, span))
    }

    /// The name that the Itanium C++ ABI gives a type, as far as that needs no substitutions.
    fn mangled(&self, ty: &Type) -> Option<String> {
        use IntKind::*;
        let declaration = match ty.kind() {
            TypeKind::Record(id) => &self.program[*id].declaration,
            TypeKind::Enum(id) => &self.program[*id].declaration,
            TypeKind::Pointer(pointee) if !pointee.is_volatile => {
                return Some(format!(
                    "P{}{}",
                    if pointee.is_const { "K" } else { "" },
                    self.mangled(pointee)?
                ));
            }
            kind => {
                let letter = match kind {
                    TypeKind::Void => 'v',
                    TypeKind::Bool => 'b',
                    TypeKind::Float(FloatKind::Float) => 'f',
                    TypeKind::Float(FloatKind::Double) => 'd',
                    TypeKind::Float(FloatKind::LongDouble) => 'e',
                    TypeKind::Int(Char) => 'c',
                    TypeKind::Int(SignedChar) => 'a',
                    TypeKind::Int(UnsignedChar) => 'h',
                    TypeKind::Int(Short) => 's',
                    TypeKind::Int(UnsignedShort) => 't',
                    TypeKind::Int(Int) => 'i',
                    TypeKind::Int(UnsignedInt) => 'j',
                    TypeKind::Int(Long) => 'l',
                    TypeKind::Int(UnsignedLong) => 'm',
                    TypeKind::Int(LongLong) => 'x',
                    TypeKind::Int(UnsignedLongLong) => 'y',
                    TypeKind::Int(Int128) => 'n',
                    TypeKind::Int(UnsignedInt128) => 'o',
                    _ => return None,
                };
                return Some(letter.into());
            }
        };
        if self.is_library(declaration.span)
            && &*declaration.name == "vector"
            && let [TemplateArgument::Type(element)] = &declaration.template_arguments[..]
        {
            let name = self.mangled(element)?;
            let again =
                if name == STRING { "S5_" } else { Some(&*name).filter(|name| name.len() == 1)? };
            return Some(format!("St6vectorI{name}SaI{again}EE"));
        }
        if self.is_library(declaration.span)
            && matches!(&*declaration.name, "string" | "basic_string")
        {
            return Some(STRING.into());
        }
        let is_simple = declaration.template_arguments.is_empty()
            && declaration.parent.is_none()
            && declaration.owner.is_none()
            && !declaration.name.is_empty()
            && declaration.namespaces.first().is_none_or(|outer| &**outer != "std");
        let parts = declaration.namespaces.iter().chain([&declaration.name]);
        let name: String = parts.map(|part| format!("{}{part}", part.len())).collect();
        is_simple
            .then(|| if declaration.namespaces.is_empty() { name } else { format!("N{name}E") })
    }
}
