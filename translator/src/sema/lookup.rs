//! Name lookup: unqualified, qualified and argument-dependent.

use super::Analyzer;
use super::declaration::CallableId;
use super::error::{Result, invalid, unknown, unsupported};
use super::expression::{Operand, operator_name};
use super::scope::{Binding, Entity, ScopeId, ScopeKind};
use super::template::TemplateValue;
use crate::ir::{RecordId, Type, TypeKind};
use crate::parse::ast;
use crate::source::{Name, Span};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wanted {
    Anything,
    /// What may name a type or stand before `::`.
    Type,
    /// What may follow `struct` or `enum`.
    Tag,
}

impl Binding {
    fn select(&self, wanted: Wanted) -> Option<&Entity> {
        let is_value = |entity: &&Entity| {
            use Entity::*;
            matches!(entity, Functions(_) | Global(_) | Local(..) | Value(_) | Part(..) | Field(..))
        };
        let ordinary = self.ordinary.as_ref();
        match wanted {
            Wanted::Anything => ordinary.or(self.tag.as_ref()),
            Wanted::Type => ordinary.filter(|entity| !is_value(entity)).or(self.tag.as_ref()),
            Wanted::Tag => self.tag.as_ref().or(ordinary.filter(|entity| !is_value(entity))),
        }
    }
}

/// The text by which the last part of a name is looked up.
pub fn segment_name(segment: &ast::NameSegment) -> Name {
    match &segment.kind {
        ast::NameKind::Identifier(name) => name.clone(),
        ast::NameKind::Destructor(name) => format!("~{name}").into(),
        ast::NameKind::Operator(operator) => operator_name(*operator),
        ast::NameKind::Conversion(_) => "operator".into(),
        ast::NameKind::LiteralOperator(suffix) => format!("operator\"\"{suffix}").into(),
        ast::NameKind::Decltype(_) => "decltype".into(),
    }
}

pub fn spelling(name: &ast::QualifiedName) -> String {
    name.qualifiers.iter().chain([&name.last]).map(segment_name).collect::<Vec<_>>().join("::")
}

impl<'a> Analyzer<'a> {
    /// Functions overload. Otherwise the first stays, unless only the second is the program's own.
    fn merge(&self, first: Option<Entity>, second: Option<Entity>) -> Option<Entity> {
        match (first, second) {
            (Some(Entity::Functions(mut all)), Some(Entity::Functions(more))) => {
                for callable in more {
                    if !all.contains(&callable) {
                        all.push(callable);
                    }
                }
                Some(Entity::Functions(all))
            }
            (Some(Entity::Functions(first)), Some(second))
                if first.iter().all(|&each| self[each].is_library) =>
            {
                Some(second)
                    .filter(|second| !self.is_from_library(second))
                    .or(Some(Entity::Functions(first)))
            }
            (first, second) => first.or(second),
        }
    }

    fn is_from_library(&self, entity: &Entity) -> bool {
        match entity {
            Entity::Global(id) => self.program[*id].declaration.mapping.is_some(),
            Entity::Template(id) => self.is_library(self[*id].span),
            Entity::Type(ty) => {
                ty.record().is_some_and(|id| self.program[id].declaration.mapping.is_some())
            }
            _ => false,
        }
    }

    /// What `scope` itself declares.
    pub(super) fn find_in(&mut self, scope: ScopeId, name: &str, wanted: Wanted) -> Option<Entity> {
        let select = |binding: &Binding| binding.select(wanted).cloned();
        if self.context.sees_only_library && self[scope].is_namespace() {
            self.declare_deferred(scope, name);
            return self[scope].library_names.get(name).and_then(select);
        }
        let own = self[scope].names.get(name).and_then(select);
        if own.as_ref().is_some_and(|own| !matches!(own, Entity::Functions(_))) {
            return own;
        }
        self.declare_deferred(scope, name);
        let own = self[scope].names.get(name).and_then(select);
        self.merge(own, self[scope].library_names.get(name).and_then(select))
    }

    fn find_in_class(&mut self, record: RecordId, name: &str, wanted: Wanted) -> Option<Entity> {
        self.find_in(self[record].scope, name, wanted).or_else(|| {
            let bases = self.bases(record);
            bases.into_iter().find_map(|(_, base)| self.find_in_class(base, name, wanted))
        })
    }

    fn add_nominated(&self, scope: ScopeId, all: &mut Vec<ScopeId>) {
        for &namespace in &self[scope].nominated {
            if !all.contains(&namespace) {
                all.push(namespace);
                self.add_nominated(namespace, all);
            }
        }
    }

    /// Looks `name` up as if after `scope::`. A class must be as complete as it can be.
    pub(super) fn find_member(
        &mut self,
        scope: ScopeId,
        name: &str,
        wanted: Wanted,
    ) -> Option<Entity> {
        if let Some(record) = self.record_of(scope) {
            return self.find_in_class(record, name, wanted);
        }
        self.find_in(scope, name, wanted).or_else(|| {
            let mut nominated = Vec::new();
            self.add_nominated(scope, &mut nominated);
            nominated.into_iter().fold(None, |found, namespace| {
                let more = self.find_in(namespace, name, wanted);
                self.merge(found, more)
            })
        })
    }

    pub(super) fn find_unqualified(&mut self, name: &str, wanted: Wanted) -> Option<Entity> {
        self.find_outwards(name, wanted, true)
    }

    pub(super) fn find_outwards(
        &mut self,
        name: &str,
        wanted: Wanted,
        sees_members: bool,
    ) -> Option<Entity> {
        let (mut nominated, mut inherited) = (Vec::new(), None);
        let mut next = Some(self.context.scope);
        while let Some(scope) = next {
            self.add_nominated(scope, &mut nominated);
            let mut found = match self.record_of(scope) {
                Some(_) if !sees_members => None,
                Some(record) => self.find_from_within(record, name, wanted, &mut inherited),
                None => self.find_in(scope, name, wanted),
            };
            // A using-directive puts its names in the nearest namespace around both it and them.
            for &namespace in &nominated {
                if self[scope].is_namespace() && self.enclosing(namespace).any(|s| s == scope) {
                    let more = self.find_in(namespace, name, wanted);
                    found = self.merge(found, more);
                }
            }
            if found.is_some() {
                if self[scope].kind == ScopeKind::Template {
                    self.template_parameter_uses += 1;
                    self[scope].last_use = self.template_parameter_uses;
                }
                return match found {
                    Some(outer) if self.hides_dependent_base(&outer) => Some(outer),
                    _ => inherited.or(found),
                };
            }
            next = self[scope].parent;
        }
        inherited
    }

    /// A member, as code in the class names it. One that only a dependent base has goes to `inherited`.
    fn find_from_within(
        &mut self,
        record: RecordId,
        name: &str,
        wanted: Wanted,
        inherited: &mut Option<Entity>,
    ) -> Option<Entity> {
        self.find_in(self[record].scope, name, wanted).or_else(|| {
            self.bases(record).into_iter().find_map(|(_, base)| {
                let found = self.find_in_class(base, name, wanted);
                if !self[record].dependent_bases.contains(&base) {
                    return found;
                }
                *inherited = inherited.take().or(found);
                None
            })
        })
    }

    /// g++ does not look into a dependent base, and Microsoft's compiler looks there first. The
    /// base's member stands wherever g++ would hardly compile the use.
    fn hides_dependent_base(&self, outer: &Entity) -> bool {
        match outer {
            Entity::Functions(all) => all.iter().any(|&each| !self[each].is_library),
            Entity::Template(_) | Entity::Namespace(_) => false,
            _ => !self.is_from_library(outer),
        }
    }

    /// Picks the element of a pack and the side of a split name, and reports a poisoned one.
    pub(super) fn settle(&mut self, entity: Entity, span: Span) -> Result<Entity> {
        match entity {
            Entity::Poisoned(cause) => Err(self.consequence(&cause, span)),
            Entity::Split(sides) => {
                self.context.depends_on_side = true;
                self.settle(sides[usize::from(self.context.is_device)].clone(), span)
            }
            Entity::Pack(elements) => {
                let unexpanded = || invalid(span, "a parameter pack is not expanded");
                let expansion = self.context.expansion.as_mut().ok_or_else(unexpanded)?;
                expansion.length = Some(elements.len());
                elements.get(expansion.index).cloned().ok_or_else(unexpanded)
            }
            entity => Ok(entity),
        }
    }

    /// The scope that a name's qualifiers select, or `None` if it has none.
    pub(super) fn qualifier_scope(
        &mut self,
        name: &'a ast::QualifiedName,
    ) -> Result<Option<ScopeId>> {
        self.scope_after(name, name.qualifiers.len())
    }

    /// The scope that the first `count` qualifiers select.
    pub(super) fn scope_after(
        &mut self,
        name: &'a ast::QualifiedName,
        count: usize,
    ) -> Result<Option<ScopeId>> {
        let mut scope = name.is_global.then_some(ScopeId::GLOBAL);
        for segment in &name.qualifiers[..count] {
            let entity = match &segment.kind {
                ast::NameKind::Decltype(operand) => Entity::Type(self.declared_type(operand)?),
                _ => {
                    let found = self.find_segment(scope, segment, Wanted::Type)?;
                    let missing =
                        || unknown(name.span, format!("unknown name `{}`", spelling(name)));
                    self.apply_arguments(found.ok_or_else(missing)?, segment)?
                }
            };
            scope = Some(match entity {
                Entity::Namespace(namespace) => namespace,
                Entity::Type(ty) => self.scope_of_type(&ty, segment.span)?,
                _ => return Err(invalid(segment.span, "a qualifier is no class or namespace")),
            });
        }
        Ok(scope)
    }

    fn scope_of_type(&mut self, ty: &Type, span: Span) -> Result<ScopeId> {
        match ty.kind() {
            TypeKind::Record(record) => self.class_scope(*record, span),
            TypeKind::Enum(id) => Ok(self.linker.enums[id].scope),
            _ => Err(invalid(span, "a qualifier is no class or namespace")),
        }
    }

    pub(super) fn find_segment(
        &mut self,
        scope: Option<ScopeId>,
        segment: &ast::NameSegment,
        wanted: Wanted,
    ) -> Result<Option<Entity>> {
        let name = segment_name(segment);
        self.context.sees_only_library = self.is_library(segment.span);
        let found = match scope {
            Some(scope) => self.find_member(scope, &name, wanted),
            None => self.find_unqualified(&name, wanted),
        };
        self.context.sees_only_library = false;
        found.map(|entity| self.settle(entity, segment.span)).transpose()
    }

    /// What a name stands for, before any template arguments on its last part.
    pub(super) fn try_lookup(
        &mut self,
        name: &'a ast::QualifiedName,
        wanted: Wanted,
    ) -> Result<Option<Entity>> {
        if matches!(name.last.kind, ast::NameKind::Destructor(_)) {
            return Err(unsupported(name.span, "an explicit destructor call"));
        }
        let scope = self.qualifier_scope(name)?;
        self.find_segment(scope, &name.last, wanted)
    }

    pub(super) fn lookup(
        &mut self,
        name: &'a ast::QualifiedName,
        wanted: Wanted,
    ) -> Result<Entity> {
        let what = if wanted == Wanted::Anything { "name" } else { "type" };
        let missing = || unknown(name.span, format!("unknown {what} `{}`", spelling(name)));
        let found = self.try_lookup(name, wanted)?;
        found.or_else(|| self.external_entity(name, wanted)).ok_or_else(missing)
    }

    /// Looks up a name of the library's that the language itself depends on.
    pub(super) fn library_entity(&mut self, path: &[&str]) -> Option<Entity> {
        let global = Entity::Namespace(ScopeId::GLOBAL);
        self.context.sees_only_library = true;
        let found = path.iter().try_fold(global, |entity, name| match entity {
            Entity::Namespace(scope) => self.find_member(scope, name, Wanted::Anything),
            _ => None,
        });
        self.context.sees_only_library = false;
        found
    }

    /// Adds the functions that the types of `arguments` bring into view.
    pub(super) fn add_associated(
        &mut self,
        name: &str,
        arguments: &[Operand],
        candidates: &mut Vec<CallableId>,
    ) {
        let mut scopes = Vec::new();
        for argument in arguments {
            if let Operand::Expr(expr) = argument {
                self.associated_scopes(&expr.ty, &mut scopes);
            }
        }
        for scope in scopes {
            let found = match self.record_of(scope) {
                Some(record) => {
                    let friends = self[record].friends.iter().copied();
                    friends.filter(|&friend| &*self[friend].name == name).collect()
                }
                None => match self.find_in(scope, name, Wanted::Anything) {
                    Some(Entity::Functions(found)) => found,
                    _ => continue,
                },
            };
            for callable in found {
                if !candidates.contains(&callable) {
                    candidates.push(callable);
                }
            }
        }
        // A vector's iterators are classes of `std` in C++, and pointers here.
        let is_pointer =
            |each: &Operand| matches!(each, Operand::Expr(expr) if expr.ty.is_pointer());
        if candidates.is_empty()
            && arguments.iter().any(is_pointer)
            && let Some(Entity::Functions(found)) = self.library_entity(&["std", name])
        {
            candidates.extend(found);
        }
    }

    fn associated_scopes(&self, ty: &Type, scopes: &mut Vec<ScopeId>) {
        let scope = match ty.kind() {
            TypeKind::Pointer(inner) | TypeKind::Array(inner, _) => {
                return self.associated_scopes(inner, scopes);
            }
            TypeKind::Record(record) => self[*record].scope,
            TypeKind::Enum(id) => self.linker.enums[id].scope,
            _ => return,
        };
        if scopes.contains(&scope) {
            return;
        }
        scopes.push(scope);
        let namespace = self.namespace_of(scope);
        if !scopes.contains(&namespace) {
            scopes.push(namespace);
        }
        let Some(record) = ty.record() else { return };
        for (_, base) in self.bases(record) {
            self.associated_scopes(&Type::new(TypeKind::Record(base)), scopes);
        }
        for argument in self[record].instance.iter().flat_map(|(_, arguments)| arguments) {
            if let TemplateValue::Type(ty) = argument {
                self.associated_scopes(ty, scopes);
            }
        }
    }
}
