//! Templates: their declarations, their arguments, deduction and instantiation.

mod arguments;
mod class_arguments;
mod deduce;
mod instance;
mod limits;
mod ordering;
mod pattern;
mod trial;

pub use arguments::{Header, Parameter, TemplateValue, header_of};
pub use pattern::Pattern;

use super::Analyzer;
use super::declaration::CallableId;
use super::error::{Result, invalid, unsupported};
use super::link::is_same_syntax;
use super::lookup::{Wanted, segment_name};
use super::scope::{Entity, ScopeId};
use crate::ir::RecordId;
use crate::parse::ast::{self, DeclarationKind};
use crate::source::{Name, Span};
use std::collections::{HashMap, HashSet};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TemplateId(u32);

/// A class, alias or variable template.
pub struct Template<'a> {
    pub name: Name,
    pub span: Span,
    pub scope: ScopeId,
    /// Of the declaration that has the default arguments.
    header: Header<'a>,
    /// The definition, or for a class that has none yet, its declaration.
    primary: Form<'a>,
    specializations: Vec<Form<'a>>,
    /// The members that are defined outside the class, as in `void A<T>::f() {}`.
    outside_members: Vec<OutsideMember<'a>>,
    guides: Vec<class_arguments::Guide<'a>>,
    instances: HashMap<Vec<TemplateValue>, Entity>,
}

/// The primary template or one specialisation of it.
#[derive(Clone)]
struct Form<'a> {
    header: Header<'a>,
    subject: Subject<'a>,
    scope: ScopeId,
    arguments: &'a [ast::TemplateArgument],
    patterns: Option<Rc<[Pattern]>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Subject<'a> {
    Class(&'a ast::Class),
    Alias(&'a ast::Alias),
    Variable(&'a ast::Variable),
}

struct OutsideMember<'a> {
    name: Name,
    /// The class, with the arguments that the member's qualifier gives it.
    class: Form<'a>,
    declaration: &'a ast::Declaration,
    span: Span,
    given_to: HashSet<RecordId>,
}

#[derive(Clone)]
pub struct FunctionTemplate<'a> {
    header: Header<'a>,
    /// Of the result, and of each parameter.
    patterns: Option<Rc<(Pattern, Vec<Pattern>)>>,
    instances: HashMap<Vec<TemplateValue>, CallableId>,
}

impl<'a> FunctionTemplate<'a> {
    pub fn new(header: Header<'a>) -> Self {
        Self { header, patterns: None, instances: HashMap::new() }
    }

    pub fn parameter_names(&self, values: &[TemplateValue]) -> Vec<Name> {
        arguments::parameter_names(&self.header, values)
    }
}

impl Subject<'_> {
    fn is_definition(self) -> bool {
        !matches!(self, Subject::Class(class) if class.members.is_none())
    }
}

impl<'a> Index<TemplateId> for Analyzer<'a> {
    type Output = Template<'a>;
    fn index(&self, id: TemplateId) -> &Template<'a> {
        &self.templates[id.0 as usize]
    }
}

impl IndexMut<TemplateId> for Analyzer<'_> {
    fn index_mut(&mut self, id: TemplateId) -> &mut Self::Output {
        &mut self.templates[id.0 as usize]
    }
}

fn declared_name(declaration: &ast::Declaration) -> Option<&ast::QualifiedName> {
    match &declaration.kind {
        DeclarationKind::Function(function) if !function.specifiers.is_friend => {
            Some(&function.name)
        }
        DeclarationKind::Variable(variable) => variable.name.as_ref(),
        DeclarationKind::Class(class) => class.name.as_ref(),
        DeclarationKind::Template(template) => declared_name(&template.declaration),
        _ => None,
    }
}

impl<'a> Analyzer<'a> {
    pub(super) fn declare_template(&mut self, syntax: &'a ast::Template, span: Span) -> Result<()> {
        let (header, declaration) = (header_of(&syntax.parameters), &syntax.declaration);
        let name = declared_name(declaration);
        let is_class_applied = self.context.scope != self.home();
        let class =
            name.and_then(|name| name.qualifiers.iter().position(|each| each.arguments.is_some()));
        if let (Some(name), Some(position), false) =
            (name, class, header.is_empty() || is_class_applied)
        {
            return self.declare_outside_member(header, name, position, declaration, span);
        }
        let subject = match &declaration.kind {
            DeclarationKind::Function(function) => {
                return self.declare_function(function, Some(header), span);
            }
            DeclarationKind::Template(inner) => {
                // After `template <>` the class has its arguments, and only the member's header is left.
                let mut scope = self.context.scope;
                if !inner.parameters.is_empty() {
                    scope = self.bind_values(scope, &header, &[]);
                }
                return self.within(scope, |this| this.declare_template(inner, span));
            }
            DeclarationKind::Variable(_) if class.is_some() && header.is_empty() => {
                return self.declare(declaration);
            }
            DeclarationKind::Class(class) => Subject::Class(class),
            DeclarationKind::Alias(alias) => Subject::Alias(alias),
            DeclarationKind::Variable(variable) => Subject::Variable(variable),
            DeclarationKind::DeductionGuide { parameters, result } => {
                return self.declare_guide(header, parameters, result);
            }
            DeclarationKind::FriendType(_) => return Ok(()),
            DeclarationKind::Error { diagnostic, .. } => return Err(diagnostic.clone()),
            _ => return Err(unsupported(span, "a template of this kind")),
        };
        let form =
            Form { header, subject, scope: self.context.scope, arguments: &[], patterns: None };
        match (name, subject) {
            (Some(name), _) if let Some(arguments) = &name.last.arguments => {
                let id = self.template_named(name)?;
                self.add_specialization(id, Form { arguments, ..form });
            }
            (Some(name), _) if name.is_qualified() => {
                let id = self.template_named(name)?;
                self[id].primary = Form { scope: self[id].scope, ..form };
            }
            (Some(name), _) => self.declare_primary(segment_name(&name.last), form, span),
            (None, Subject::Alias(alias)) => self.declare_primary(alias.name.clone(), form, span),
            (None, _) => return Err(invalid(span, "a template has no name")),
        }
        Ok(())
    }

    fn template_named(&mut self, name: &'a ast::QualifiedName) -> Result<TemplateId> {
        let entity = self.lookup(name, Wanted::Type)?;
        self.template_of(&entity).ok_or_else(|| invalid(name.span, "this specialises no template"))
    }

    /// Within a class template, its own name is both a type and a template.
    fn template_of(&self, entity: &Entity) -> Option<TemplateId> {
        match entity {
            Entity::Template(id) => Some(*id),
            Entity::Type(ty) => self[ty.record()?].instance.as_ref().map(|(id, _)| *id),
            _ => None,
        }
    }

    fn declare_primary(&mut self, name: Name, form: Form<'a>, span: Span) {
        let home = self.home();
        let visible = self.binding(home, &name, span).ordinary.clone();
        let earlier =
            if self.is_library(span) { Vec::new() } else { self.linker.earlier(home, &name) };
        let known = visible.into_iter().chain(earlier).find_map(|entity| {
            let Entity::Template(id) = entity else { return None };
            let first = self[id].primary.subject;
            let is_same = !first.is_definition()
                || !form.subject.is_definition()
                || is_same_syntax(&first, &form.subject);
            is_same.then_some(id)
        });
        let id = known.unwrap_or_else(|| {
            let (header, primary, scope) = (form.header.clone(), form.clone(), form.scope);
            let (specializations, outside_members, instances) = Default::default();
            let name = name.clone();
            self.templates.push(Template {
                name,
                span,
                scope,
                header,
                primary,
                specializations,
                outside_members,
                guides: Vec::new(),
                instances,
            });
            TemplateId(self.templates.len() as u32 - 1)
        });
        if known.is_none() && !self.is_library(span) {
            self.linker.remember(home, &name, Entity::Template(id));
        }
        let defaults =
            |header: &Header| header.iter().filter(|each| each.default.is_some()).count();
        let template = &mut self[id];
        if defaults(&form.header) > defaults(&template.header) {
            template.header = form.header.clone();
        }
        if !template.primary.subject.is_definition() {
            template.primary = form;
        }
        self.binding(home, &name, span).ordinary = Some(Entity::Template(id));
    }

    fn add_specialization(&mut self, id: TemplateId, form: Form<'a>) {
        let all = &mut self[id].specializations;
        if form.subject.is_definition() && all.iter().all(|known| known.subject != form.subject) {
            all.push(form);
        }
    }

    fn declare_outside_member(
        &mut self,
        header: Header<'a>,
        name: &'a ast::QualifiedName,
        position: usize,
        declaration: &'a ast::Declaration,
        span: Span,
    ) -> Result<()> {
        let (outer, segment) = (self.scope_after(name, position)?, &name.qualifiers[position]);
        let found = self.find_segment(outer, segment, Wanted::Type)?;
        let id = found.and_then(|entity| self.template_of(&entity));
        let id = id.ok_or_else(|| invalid(segment.span, "a qualifier is no class template"))?;
        let arguments = segment.arguments.as_deref().unwrap_or_default();
        let class = Form {
            header,
            scope: self.context.scope,
            arguments,
            patterns: None,
            ..self[id].primary.clone()
        };
        let name = segment_name(name.qualifiers.get(position + 1).unwrap_or(&name.last));
        let all = &mut self[id].outside_members;
        if all.iter().all(|known| known.declaration != declaration) {
            all.push(OutsideMember { name, class, declaration, span, given_to: HashSet::new() });
        }
        Ok(())
    }

    pub(super) fn is_initializer_list(&self, id: TemplateId) -> bool {
        &*self[id].name == "initializer_list" && self.is_library(self[id].span)
    }
}
