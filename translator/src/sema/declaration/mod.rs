//! Declarations: hands each to its kind's module, and deals with namespaces, aliases and failures.

mod body;
mod callable;
mod class;
mod dispatch;
mod enumeration;
mod function;
mod global;
mod implicit;
mod layout;
mod local;
mod members;
mod memberwise;

pub use callable::{Callable, CallableId, Definition, Source};
pub use class::{Class, FieldSyntax, State};
pub use dispatch::{Dispatcher, Question};
pub use enumeration::EnumInfo;
pub use memberwise::Transfer;

use super::Analyzer;
use super::error::{Fault, Result, invalid, noted, unsupported};
use super::lookup::{Wanted, segment_name};
use super::scope::{Entity, ScopeId, ScopeKind};
use crate::diagnostics::{Diagnostic, Severity};
use crate::ir::{self, Type};
use crate::parse::ast::{self, DeclarationKind};
use crate::source::Name;
use std::rc::Rc;

/// Attributes that change what a declaration means.
const UNSUPPORTED_ATTRIBUTES: &[&str] =
    &["vector_size", "ext_vector_type", "mode", "constructor", "destructor", "cleanup", "alias"];

fn reject_attributes(attributes: &ast::Attributes) -> Result<()> {
    match UNSUPPORTED_ATTRIBUTES.iter().find_map(|name| attributes.find(name)) {
        Some(found) => Err(unsupported(found.span, format!("the attribute `{}`", found.name))),
        None => Ok(()),
    }
}

fn add_enum_names(enumeration: &ast::Enum, names: &mut Vec<Name>) {
    names.extend(enumeration.name.as_ref().map(|name| segment_name(&name.last)));
    let enumerators = enumeration.enumerators.iter().flatten().filter(|_| !enumeration.is_scoped);
    names.extend(enumerators.map(|enumerator| enumerator.name.clone()));
}

fn add_type_names(ty: &ast::Type, names: &mut Vec<Name>) {
    match &ty.kind {
        ast::TypeKind::Class(class) => {
            names.extend(class.name.as_ref().map(|name| segment_name(&name.last)));
        }
        ast::TypeKind::Enum(enumeration) => add_enum_names(enumeration, names),
        ast::TypeKind::Pointer(inner) => add_type_names(inner, names),
        _ => {}
    }
}

/// The names that a declaration brings into its scope. One with a qualified name brings its first part.
fn declared_names(declaration: &ast::Declaration) -> Vec<Name> {
    let first =
        |name: &ast::QualifiedName| segment_name(name.qualifiers.first().unwrap_or(&name.last));
    let mut names = Vec::new();
    match &declaration.kind {
        DeclarationKind::Group(all) => names.extend(all.iter().flat_map(declared_names)),
        DeclarationKind::Variable(variable) => {
            names.extend(variable.name.as_ref().map(first));
            add_type_names(&variable.ty, &mut names);
        }
        DeclarationKind::StructuredBinding(binding) => {
            names.extend(binding.names.iter().map(|(name, _)| name.clone()));
        }
        DeclarationKind::Function(function) => names.push(first(&function.name)),
        DeclarationKind::Alias(alias) => {
            names.push(alias.name.clone());
            add_type_names(&alias.ty, &mut names);
        }
        DeclarationKind::Class(class) => names.extend(class.name.as_ref().map(first)),
        DeclarationKind::Enum(enumeration) => add_enum_names(enumeration, &mut names),
        DeclarationKind::Template(template) => return declared_names(&template.declaration),
        DeclarationKind::Using(name)
        | DeclarationKind::DeductionGuide {
            result: ast::Type { kind: ast::TypeKind::Named(name), .. },
            ..
        } => names.push(segment_name(&name.last)),
        DeclarationKind::NamespaceAlias { name, .. } => names.push(name.clone()),
        DeclarationKind::Error { name, .. } => names.extend(name.clone()),
        _ => {}
    }
    names
}

impl<'a> Analyzer<'a> {
    /// Declares the contents of a namespace. The library's wait until something names them.
    pub(super) fn declare_all(&mut self, declarations: &'a [ast::Declaration]) {
        for declaration in declarations {
            let is_container = matches!(
                declaration.kind,
                DeclarationKind::Namespace { .. }
                    | DeclarationKind::NamespaceAlias { .. }
                    | DeclarationKind::Linkage { .. }
                    | DeclarationKind::UsingNamespace(_)
            );
            if !self.is_library(declaration.span) {
                self.linker.order.begin_declaration(declaration.span);
            }
            if is_container || !self.is_library(declaration.span) {
                if let Err(fault) = self.declare(declaration) {
                    self.poison(declaration, &fault);
                    self.warn(*fault);
                }
                continue;
            }
            let unit = self.linker.unit;
            if *self.linker.library_spans.entry(declaration.span).or_insert(unit) == unit {
                self.defer(declaration);
            }
        }
    }

    /// Reports something that stops the translation only where it is used.
    pub(super) fn warn(&mut self, mut fault: Diagnostic) {
        fault.severity = Severity::Warning;
        self.diagnostics.push(fault.with_note(super::LEFT_OUT));
    }

    fn defer(&mut self, declaration: &'a ast::Declaration) {
        let scope = self.context.scope;
        for name in declared_names(declaration) {
            self[scope].deferred.entry(name).or_default().push_back(declaration);
        }
    }

    pub(super) fn declare_deferred(&mut self, scope: ScopeId, name: &str) {
        while let Some(declaration) =
            self[scope].deferred.get_mut(name).and_then(|all| all.pop_front())
        {
            if !self.declared.insert((std::ptr::from_ref(declaration) as usize, scope)) {
                continue;
            }
            let result = self.elsewhere(scope, declaration.span, |this| this.declare(declaration));
            if let Err(fault) = result {
                self.within(scope, |this| this.poison(declaration, &fault));
            }
        }
    }

    /// Makes each use of what a failed declaration names report that failure.
    pub(super) fn poison(&mut self, declaration: &ast::Declaration, fault: &Fault) {
        let (home, cause) = (self.home(), Rc::new((**fault).clone()));
        for name in declared_names(declaration) {
            let binding = self.binding(home, &name, declaration.span);
            let is_unbound = binding.ordinary.is_none() && binding.tag.is_none();
            if is_unbound || matches!(binding.ordinary, Some(Entity::Local(..))) {
                binding.ordinary = Some(Entity::Poisoned(cause.clone()));
            }
        }
    }

    /// Any declaration but a field or a block's variable.
    pub(super) fn declare(&mut self, declaration: &'a ast::Declaration) -> Result<()> {
        let outer = (self.context.reading, self.context.is_device);
        if declaration.reading != ast::Reading::Both {
            self.context.reading = declaration.reading;
        }
        self.context.is_device |= declaration.reading == ast::Reading::DeviceOnly;
        let result = self.declare_kind(declaration);
        (self.context.reading, self.context.is_device) = outer;
        result
    }

    fn declare_kind(&mut self, declaration: &'a ast::Declaration) -> Result<()> {
        let span = declaration.span;
        match &declaration.kind {
            DeclarationKind::Group(all) => all.iter().try_for_each(|each| self.declare(each))?,
            DeclarationKind::Variable(variable) => self.declare_global(variable)?,
            DeclarationKind::StructuredBinding(_) => {
                return Err(unsupported(span, "a structured binding outside a function"));
            }
            DeclarationKind::Function(function) => self.declare_function(function, None, span)?,
            DeclarationKind::Alias(alias) => self.declare_alias(alias)?,
            DeclarationKind::Class(class) => _ = self.declare_class(class, None)?,
            DeclarationKind::Enum(enumeration) => _ = self.inline_enum(enumeration, None)?,
            DeclarationKind::Template(template) => self.declare_template(template, span)?,
            DeclarationKind::ExplicitInstantiation { is_extern: false, declaration } => {
                self.instantiate_explicitly(declaration)?;
            }
            DeclarationKind::Namespace { name, is_inline, declarations } => {
                let scope = self.namespace(name.as_ref(), *is_inline);
                self.within(scope, |this| this.declare_all(declarations));
            }
            DeclarationKind::NamespaceAlias { name, target } => {
                let target = self.lookup(target, Wanted::Type)?;
                self.bind(name, span, target);
            }
            DeclarationKind::UsingNamespace(name) => match self.lookup(name, Wanted::Type)? {
                Entity::Namespace(namespace) => {
                    let scope = self.context.scope;
                    self[scope].nominated.push(namespace);
                }
                _ => return Err(invalid(span, "`using namespace` names no namespace")),
            },
            DeclarationKind::Using(name) => {
                let entity = self.lookup(name, Wanted::Anything)?;
                self.bind(&segment_name(&name.last), span, entity);
            }
            DeclarationKind::UsingEach(name) => {
                for entity in
                    self.expand_if(true, span, |this| this.lookup(name, Wanted::Anything))?
                {
                    self.bind(&segment_name(&name.last), span, entity);
                }
            }
            DeclarationKind::DeductionGuide { parameters, result } => {
                self.declare_guide(Rc::from([]), parameters, result)?;
            }
            DeclarationKind::Linkage { is_c, declarations } => {
                let outer = std::mem::replace(&mut self.linker.is_extern_c, *is_c);
                self.declare_all(declarations);
                self.linker.is_extern_c = outer;
            }
            DeclarationKind::StaticAssert { condition, message } => {
                // It has no effect on the program, so one that cannot be evaluated loses nothing.
                if let Ok(false) = self.constant_condition(condition) {
                    let fault = invalid(span, "a static assertion fails");
                    return Err(noted(fault, message.clone().unwrap_or_default()));
                }
            }
            DeclarationKind::Error { diagnostic, .. } => self.poison(declaration, diagnostic),
            DeclarationKind::ExplicitInstantiation { .. }
            | DeclarationKind::Access(_)
            | DeclarationKind::FriendType(_) => {}
        }
        Ok(())
    }

    /// Opens a namespace. A named one outlasts the unit.
    fn namespace(&mut self, name: Option<&Name>, is_inline: bool) -> ScopeId {
        let outer = self.context.scope;
        let known = match name {
            Some(name) => self.linker.namespaces.get(&(outer, name.clone())),
            None => self.linker.anonymous.get(&outer),
        };
        let scope = match known {
            Some(&scope) => scope,
            None => self.add_scope(outer, ScopeKind::Namespace(name.cloned())),
        };
        if let Some(name) = name {
            self.linker.namespaces.insert((outer, name.clone()), scope);
            let binding = self[outer].library_names.entry(name.clone()).or_default();
            binding.ordinary = Some(Entity::Namespace(scope));
        } else {
            self.linker.anonymous.insert(outer, scope);
        }
        if (is_inline || name.is_none()) && !self[outer].nominated.contains(&scope) {
            self[outer].nominated.push(scope);
        }
        scope
    }

    fn declare_alias(&mut self, alias: &'a ast::Alias) -> Result<()> {
        reject_attributes(&alias.attributes)?;
        match &alias.ty.kind {
            ast::TypeKind::Class(class) => _ = self.inline_class(class, Some(alias))?,
            ast::TypeKind::Enum(syntax) => _ = self.inline_enum(syntax, Some(&alias.name))?,
            _ => {}
        }
        let mut ty = self.resolve_type(&alias.ty)?;
        if self[self.context.scope].is_namespace() && !self.is_library(alias.span) {
            ty.alias = Some(self.alias_id(alias, &ty));
        }
        self.bind(&alias.name, alias.span, Entity::Type(ty));
        Ok(())
    }

    fn alias_id(&mut self, alias: &ast::Alias, ty: &Type) -> ir::AliasId {
        let home = self.context.scope;
        for earlier in self.linker.earlier(home, &alias.name) {
            if let Entity::Type(earlier) = earlier
                && let Some(id) = earlier.alias.filter(|_| earlier == *ty)
            {
                return id;
            }
        }
        let declaration = self.item(home, alias.name.clone(), alias.span, &alias.attributes);
        let id = self.program.add_alias(ir::Alias { declaration, ty: ty.clone() });
        let mut named = ty.clone();
        named.alias = Some(id);
        self.linker.remember(home, &alias.name, Entity::Type(named));
        id
    }

    /// The scope of a definition that stands outside `target`, as in `void A<T>::f() {}`. It sees
    /// the members of `target`, and the template parameters that are in force here.
    fn scope_inside(&mut self, target: ScopeId) -> ScopeId {
        let around = self.enclosing(self.context.scope);
        let headers: Vec<_> = around.take_while(|&s| self[s].kind == ScopeKind::Template).collect();
        headers.into_iter().rev().fold(target, |outer, header| {
            let scope = self.add_scope(outer, ScopeKind::Template);
            self[scope].names = self[header].names.clone();
            scope
        })
    }
}
