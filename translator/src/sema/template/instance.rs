//! Makes instances, and picks the specialisation that each comes from.

use super::arguments::distribute;
use super::deduce::Deduction;
use super::{Form, Pattern, Subject, TemplateId, TemplateValue};
use crate::ir::{RecordId, Type};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::declaration::{Callable, CallableId};
use crate::sema::error::{Result, invalid};
use crate::sema::scope::{Entity, ScopeId};
use crate::sema::type_rules::record_type;
use crate::source::{Name, Span};
use std::rc::Rc;

impl<'a> Analyzer<'a> {
    /// What a name stands for with the template arguments that follow it, unless it is a function's.
    pub(in crate::sema) fn apply_arguments(
        &mut self,
        entity: Entity,
        segment: &'a ast::NameSegment,
    ) -> Result<Entity> {
        let (Some(arguments), Some(id)) = (&segment.arguments, self.template_of(&entity)) else {
            return Ok(entity);
        };
        let values = self.template_values(arguments)?;
        self.instance(id, values, segment.span)
    }

    fn arguments_of(
        &mut self,
        id: TemplateId,
        values: &[TemplateValue],
        span: Span,
    ) -> Result<Vec<TemplateValue>> {
        let (header, name) = (self[id].header.clone(), self[id].name.clone());
        let misfit = || invalid(span, format!("the template arguments of `{name}` do not fit"));
        let given = distribute(&header, values).ok_or_else(misfit)?;
        Ok(self.complete_arguments(self[id].scope, &header, given, span)?.ok_or_else(misfit)?.1)
    }

    pub(in crate::sema) fn instance(
        &mut self,
        id: TemplateId,
        written: Vec<TemplateValue>,
        span: Span,
    ) -> Result<Entity> {
        if let Some(known) = self[id].instances.get(&written) {
            return Ok(known.clone());
        }
        let values = self.arguments_of(id, &written, span)?;
        let key = TemplateValue::spread(&values);
        let entity = match self[id].instances.get(&key) {
            Some(known) => known.clone(),
            None => self.new_instance(id, values, span)?,
        };
        self[id].instances.extend([(written, entity.clone()), (key, entity.clone())]);
        Ok(entity)
    }

    fn new_instance(
        &mut self,
        id: TemplateId,
        values: Vec<TemplateValue>,
        span: Span,
    ) -> Result<Entity> {
        let shown = self.shown_values(id, &values);
        let (name, arguments) = (self[id].name.clone(), TemplateValue::flatten(shown));
        self.count_instantiation(&arguments, span)?;
        if let Subject::Class(mut syntax) = self[id].primary.subject {
            // An instance that is only pointed to still needs the Rust form of its specialisation.
            if shown.len() < values.len()
                && let (_, Subject::Class(special), _) = self.choose_form(id, &values, span)?
            {
                syntax = special;
            }
            let record = self.add_class(self[id].scope, name, syntax.span);
            self.describe_class(record, syntax);
            let names = super::arguments::parameter_names(&self[id].header, shown);
            let declaration = &mut self.program[record].declaration;
            (declaration.template_parameters, declaration.template_arguments) = (names, arguments);
            self[record].instance = Some((id, values));
            return Ok(Entity::Type(record_type(record)));
        }
        let (_, subject, scope) = self.choose_form(id, &values, span)?;
        self.elsewhere(scope, span, |this| match subject {
            Subject::Variable(variable) => {
                let global = this.instantiate_variable(name, variable)?;
                this.program[global].declaration.template_arguments = arguments;
                Ok(Entity::Global(global))
            }
            Subject::Alias(alias) => this.resolve_type(&alias.ty).map(Entity::Type),
            Subject::Class(class) => {
                Err(invalid(class.span, "a class specialises what is no class"))
            }
        })
    }

    /// The arguments that the IR and messages have. A library container's `std::allocator` has no part in its Rust form.
    pub(in crate::sema) fn shown_values<'v>(
        &self,
        id: TemplateId,
        values: &'v [TemplateValue],
    ) -> &'v [TemplateValue] {
        let is_standard_allocator = |ty: &Type| {
            let class = ty.record().map(|record| &self.program[record].declaration);
            class.is_some_and(|class| &*class.name == "allocator" && self.is_library(class.span))
        };
        match values {
            [shown @ .., TemplateValue::Type(last)]
                if !shown.is_empty()
                    && self.is_library(self[id].span)
                    && is_standard_allocator(last) =>
            {
                shown
            }
            _ => values,
        }
    }

    /// Gives an instance of a class template the syntax and the scope that define it, if there are any.
    pub(in crate::sema) fn choose_definition(
        &mut self,
        record: RecordId,
        span: Span,
    ) -> Result<()> {
        let Some((id, values)) =
            self[record].instance.clone().filter(|_| self[record].syntax.is_none())
        else {
            return Ok(());
        };
        if let (specialization, Subject::Class(syntax), outer) =
            self.choose_form(id, &values, span)?
            && syntax.members.is_some()
        {
            let scope = self[record].scope;
            self[scope].parent = Some(outer);
            (self[record].syntax, self[record].specialization) = (Some(syntax), specialization);
            self.program[record].declaration.mapping = None;
            self.describe_class(record, syntax);
        }
        Ok(())
    }

    /// The most specialised form that matches, with a scope that binds its parameters.
    fn choose_form(
        &mut self,
        id: TemplateId,
        values: &[TemplateValue],
        span: Span,
    ) -> Result<(Option<usize>, Subject<'a>, ScopeId)> {
        let mut matching = Vec::new();
        for index in 0..self[id].specializations.len() {
            let mut form = self[id].specializations[index].clone();
            let patterns = self.form_patterns(&mut form);
            self[id].specializations[index].patterns = Some(patterns.clone());
            matching.extend(
                self.match_form(id, &form, &patterns, values, span)
                    .map(|scope| (index, patterns, scope)),
            );
        }
        let is_best = |(_, own, _): &&(usize, Rc<[Pattern]>, ScopeId)| {
            matching.iter().all(|(_, other, _)| self.covers(other, own))
        };
        // Opaque patterns cover anything, so several may seem best. A full specialisation then is.
        let best = matching
            .iter()
            .filter(is_best)
            .min_by_key(|(index, ..)| self[id].specializations[*index].header.len());
        match best {
            Some(&(index, _, scope)) => {
                Ok((Some(index), self[id].specializations[index].subject, scope))
            }
            None if matching.is_empty() => {
                let Form { header, subject, scope, .. } = self[id].primary.clone();
                Ok((None, subject, self.bind_values(scope, &header, values)))
            }
            None => {
                Err(invalid(span, format!("several specialisations of `{}` match", self[id].name)))
            }
        }
    }

    fn form_patterns(&mut self, form: &mut Form<'a>) -> Rc<[Pattern]> {
        let (scope, header, arguments) = (form.scope, &form.header, form.arguments);
        let read = |this: &mut Self| {
            arguments.iter().map(|each| this.argument_pattern(each)).collect::<Vec<_>>()
        };
        form.patterns
            .get_or_insert_with(|| self.with_undeduced(scope, header, None, read).into())
            .clone()
    }

    /// The scope in which a specialisation's arguments mean `values`, if there is one.
    fn match_form(
        &mut self,
        id: TemplateId,
        form: &Form<'a>,
        patterns: &[Pattern],
        values: &[TemplateValue],
        span: Span,
    ) -> Option<ScopeId> {
        let mut found = Deduction::new(&form.header);
        if !self.match_values(patterns, &TemplateValue::spread(values), &mut found) {
            return None;
        }
        let (scope, _) =
            self.complete_arguments(form.scope, &form.header, found.values, span).ok()??;
        let written =
            self.elsewhere(scope, span, |this| this.template_values(form.arguments)).ok()?;
        (self.arguments_of(id, &written, span).ok()? == values).then_some(scope)
    }

    /// Gives an instance those members called `name` that its template defines outside the class.
    pub(in crate::sema) fn define_outside_members(&mut self, record: RecordId, name: &Name) {
        let Some((id, values)) = self[record].instance.clone() else {
            let declaration = &self.program[record].declaration;
            if let Some(outer) = declaration.parent {
                self.define_outside_members(outer, &declaration.name.clone());
            }
            return;
        };
        for index in 0..self[id].outside_members.len() {
            let member = &mut self[id].outside_members[index];
            if member.name != *name || !member.given_to.insert(record) {
                continue;
            }
            let (mut class, declaration, span) =
                (member.class.clone(), member.declaration, member.span);
            let patterns = self.form_patterns(&mut class);
            let is_of_this_form = match self[record].specialization {
                Some(own) => self[id].specializations[own].patterns.as_ref() == Some(&patterns),
                None => patterns
                    .iter()
                    .all(|each| matches!(each, Pattern::Parameter(_) | Pattern::Expansion(_))),
            };
            if let Some(scope) =
                self.match_form(id, &class, &patterns, &values, span).filter(|_| is_of_this_form)
            {
                let result = self.elsewhere(scope, span, |this| match &declaration.kind {
                    ast::DeclarationKind::Function(function) => {
                        this.declare_function(function, None, span)
                    }
                    ast::DeclarationKind::Template(inner) => this.declare_template(inner, span),
                    _ => this.declare(declaration),
                });
                if let Err(fault) = result {
                    self.warn(*fault);
                }
            }
        }
    }

    pub(super) fn function_instance(
        &mut self,
        template: CallableId,
        found: Deduction,
        span: Span,
    ) -> Result<Option<CallableId>> {
        let Some(header) = self[template].template.as_ref().map(|own| own.header.clone()) else {
            return Ok(None);
        };
        let Some((scope, values)) =
            self.complete_arguments(self[template].scope, &header, found.values, span)?
        else {
            return Ok(None);
        };
        self.count_instantiation_of(template, &values, span)?;
        let Some(mut own) = self[template].template.take() else { return Ok(None) };
        let instance = *own.instances.entry(values.clone()).or_insert_with(|| {
            let (origin, definition, device_definition) = (Some((template, values)), None, None);
            self.add_callable(Callable {
                scope,
                origin,
                definition,
                device_definition,
                ..self[template].clone()
            })
        });
        self[template].template = Some(own);
        Ok(Some(instance))
    }

    fn count_instantiation_of(
        &mut self,
        template: CallableId,
        values: &[TemplateValue],
        span: Span,
    ) -> Result<()> {
        let is_known =
            self[template].template.as_ref().is_some_and(|own| own.instances.contains_key(values));
        if is_known {
            Ok(())
        } else {
            self.count_instantiation(&TemplateValue::flatten(values), span)
        }
    }
}
