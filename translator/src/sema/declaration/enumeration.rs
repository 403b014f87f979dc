//! Enumerations and their enumerators.

use crate::ir::{self, EnumId, Expr, ExprKind, IntKind, Type, TypeKind};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::error::{Result, invalid};
use crate::sema::link::is_same_syntax;
use crate::sema::lookup::segment_name;
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::source::Name;
use std::rc::Rc;

pub struct EnumInfo<'a> {
    pub scope: ScopeId,
    definition: Option<&'a ast::Enum>,
}

/// The first of these types that holds every value.
fn fitting(values: impl Iterator<Item = i128> + Clone) -> IntKind {
    let kinds = [IntKind::Int, IntKind::UnsignedInt, IntKind::Long];
    let fits = |kind: &IntKind| values.clone().all(|value| kind.wrap(value) == value);
    kinds.into_iter().find(fits).unwrap_or(IntKind::UnsignedLong)
}

impl<'a> Analyzer<'a> {
    /// Declares an enumeration, once for all declarators. `alias` names it if nothing else does.
    pub(in crate::sema) fn inline_enum(
        &mut self,
        syntax: &'a Rc<ast::Enum>,
        alias: Option<&Name>,
    ) -> Result<Type> {
        let home = self.home();
        let key = (Rc::as_ptr(syntax) as usize, home);
        if let Some(ty) = self.inline_types.get(&key) {
            return Ok(ty.clone());
        }
        let own_name = syntax.name.as_ref().map(|name| segment_name(&name.last));
        let id = self.linked_enum(syntax, own_name.as_ref().or(alias));
        let ty = Type::new(TypeKind::Enum(id));
        if let Some(name) = &own_name {
            self.binding(home, name, syntax.span).tag = Some(Entity::Type(ty.clone()));
        }
        if self.linker.enums[&id].definition.is_none() {
            self.within(self.linker.enums[&id].scope, |this| this.define_enum(id, syntax))?;
        }
        for (index, enumerator) in syntax.enumerators.iter().flatten().enumerate() {
            let value = Entity::Value(Expr::new(
                ExprKind::Enumerator(id, index),
                ty.clone(),
                enumerator.span,
            ));
            self.bind_parameter(self.linker.enums[&id].scope, &enumerator.name, value.clone());
            if !syntax.is_scoped {
                self.bind(&enumerator.name, enumerator.span, value);
            }
        }
        self.inline_types.insert(key, ty.clone());
        Ok(ty)
    }

    /// The enumeration that an earlier declaration or unit has under this name, or a new one.
    fn linked_enum(&mut self, syntax: &'a ast::Enum, name: Option<&Name>) -> EnumId {
        let home = self.home();
        let key = name.cloned().unwrap_or_else(|| format!("{:?}", syntax.span).into());
        for earlier in self.linker.earlier(home, &key) {
            if let Entity::Type(ty) = earlier
                && let TypeKind::Enum(id) = *ty.kind()
                && (syntax.enumerators.is_none()
                    || self.linker.enums[&id]
                        .definition
                        .is_none_or(|first| is_same_syntax(first, syntax)))
            {
                return id;
            }
        }
        let declaration =
            self.item(home, name.cloned().unwrap_or_default(), syntax.span, &syntax.attributes);
        let (is_scoped, underlying) = (syntax.is_scoped, IntKind::Int);
        let id = self.program.add_enum(ir::Enum {
            declaration,
            is_scoped,
            is_fixed: is_scoped || syntax.underlying.is_some(),
            underlying,
            enumerators: Vec::new(),
        });
        let scope = self.add_scope(self.context.scope, ScopeKind::Enum);
        self.linker.enums.insert(id, EnumInfo { scope, definition: None });
        self.linker.remember(home, &key, Entity::Type(Type::new(TypeKind::Enum(id))));
        id
    }

    fn define_enum(&mut self, id: EnumId, syntax: &'a ast::Enum) -> Result<()> {
        let declared = match &syntax.underlying {
            Some(ty) => Some(match self.resolve_type(ty)? {
                ty if ty.is_bool() => IntKind::UnsignedChar,
                resolved => (self.program.integer_kind(&resolved))
                    .ok_or_else(|| invalid(ty.span, "an enumeration is not based on an integer"))?,
            }),
            None => None,
        };
        let mut enumerators: Vec<ir::Enumerator> = Vec::new();
        for each in syntax.enumerators.iter().flatten() {
            let value = match &each.value {
                Some(value) => self.constant_integer(value)?,
                None => enumerators.last().map_or(0, |last| last.value.wrapping_add(1)),
            };
            let kind = declared.unwrap_or(fitting([value].into_iter()));
            let value = kind.wrap(value);
            self.bind_parameter(
                self.context.scope,
                &each.name,
                Entity::Value(Expr::integer(value, kind, each.span)),
            );
            let mapping = self.mapping(each.span, &each.attributes);
            enumerators.push(ir::Enumerator {
                name: each.name.clone(),
                value,
                span: each.span,
                mapping,
            });
        }
        let enumeration = &mut self.program[id];
        enumeration.underlying =
            declared.unwrap_or(fitting(enumerators.iter().map(|each| each.value)));
        enumeration.enumerators = enumerators;
        enumeration.declaration.span = syntax.span;
        self.linker
            .enums
            .entry(id)
            .and_modify(|info| info.definition = syntax.enumerators.as_ref().and(Some(syntax)));
        Ok(())
    }
}
