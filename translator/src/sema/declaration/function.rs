//! Declares functions, and joins the declarations of one function, in this unit and across units.

use super::{Callable, CallableId, Definition, Source, reject_attributes};
use crate::ir::ExecutionSpace;
use crate::parse::ast::{self, FunctionBody, FunctionKind, Reading};
use crate::sema::Analyzer;
use crate::sema::error::{Result, invalid};
use crate::sema::lookup::{Wanted, segment_name};
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::sema::template::{FunctionTemplate, Header};
use crate::source::Span;
use std::cmp::Ordering;
use std::collections::HashSet;

fn functions_of(entity: Option<Entity>) -> Vec<CallableId> {
    if let Some(Entity::Functions(all)) = entity { all } else { Vec::new() }
}

impl<'a> Analyzer<'a> {
    /// An empty `header` is the `template <>` of an explicit specialisation.
    pub(in crate::sema) fn declare_function(
        &mut self,
        syntax: &'a ast::Function,
        header: Option<Header<'a>>,
        span: Span,
    ) -> Result<()> {
        reject_attributes(&syntax.attributes)?;
        let is_declared_elsewhere = syntax.name.is_qualified()
            || syntax.body == FunctionBody::None
                && (header.is_some() || self.is_in_template(self.context.scope));
        let is_specialization = header.as_ref().is_some_and(|header| header.is_empty());
        if syntax.body == FunctionBody::Deleted && (is_specialization || self.is_library(span))
            || syntax.specifiers.is_friend && is_declared_elsewhere
        {
            return Ok(());
        }
        let (home, new) = self.new_callable(syntax, header.filter(|_| !is_specialization), span)?;
        match (self.context.reading, self[new].space()) {
            (Reading::HostOnly, ExecutionSpace::Device) => return Ok(()),
            (Reading::DeviceOnly, ExecutionSpace::Host) if !syntax.name.is_qualified() => {
                return Ok(());
            }
            _ => {}
        }
        let callable = if is_specialization || syntax.name.is_qualified() {
            let known = self.find_declared(home, new, &syntax.name)?;
            if is_specialization
                && self[known].definition.as_ref().is_some_and(|own| own.span != span)
            {
                self[known].definition = None;
            }
            self.merge_declaration(known, new)
        } else {
            let callable = match self.find_redeclared(home, new) {
                Some(known) => self.merge_declaration(known, new),
                None => new,
            };
            self.introduce(home, callable, syntax.specifiers.is_friend);
            callable
        };
        let is_lazy = self[callable].template.is_some() || self.is_in_template(self.context.scope);
        if self[new].definition.is_none() || is_lazy || self[callable].is_library {
            return Ok(());
        }
        if self.context.is_in_class_body {
            self.postponed.push(callable);
        } else {
            self.function_id(callable)?;
            self.analyze_body(callable);
        }
        Ok(())
    }

    /// What this one declaration says, and the scope that the function belongs to.
    fn new_callable(
        &mut self,
        syntax: &'a ast::Function,
        header: Option<Header<'a>>,
        span: Span,
    ) -> Result<(ScopeId, CallableId)> {
        let here = self.context.scope;
        let (home, scope) = match self.qualifier_scope(&syntax.name)? {
            Some(target) => (target, self.scope_inside(target)),
            None if syntax.specifiers.is_friend || self.current_function().is_some() => {
                (self.namespace_of(here), here)
            }
            None => (self.home(), here),
        };
        let source = Source::Function(syntax);
        let mut new = Callable::new(segment_name(&syntax.name.last), source, scope, span);
        new.record = self.record_of(home);
        new.has_object = new.record.is_some()
            && !syntax.specifiers.is_static
            && !matches!(new.name.trim_end_matches("[]"), "operator new" | "operator delete")
            && syntax.kind != FunctionKind::Constructor;
        new.is_library = self.is_library(span);
        new.is_internal = syntax.specifiers.is_static && new.record.is_none();
        if !matches!(syntax.body, FunctionBody::None | FunctionBody::Pure | FunctionBody::Deleted) {
            let (header, unit) = (header.clone(), self.linker.unit);
            new.definition = Some(Definition { source, scope, header, span, unit });
        }
        new.template = header.map(FunctionTemplate::new);
        let is_eager = new.template.is_none() && !new.is_library && new.record.is_none();
        let new = self.add_callable(new);
        if is_eager && !self.context.is_in_class_body {
            // Its types mean what they mean here. A failure is kept, for its uses to report.
            _ = self.prototype(new);
        }
        Ok((home, new))
    }

    fn introduce(&mut self, home: ScopeId, callable: CallableId, is_friend: bool) {
        let (name, span, here) = (self[callable].name.clone(), self[callable].span, self.home());
        let entity = Entity::Functions(vec![callable]);
        if is_friend && let Some(record) = self.record_of(here) {
            self[record].friends.push(callable);
            if self.is_in_template(here) {
                return;
            }
        }
        let Some(record) = self[callable].record else {
            if !self[callable].is_library {
                self.linker.remember_function(home, &name, callable);
                if !self.is_in_template(self.context.scope) {
                    self.linker.order.add_function(callable);
                }
            }
            if matches!(self[here].kind, ScopeKind::Block | ScopeKind::Function(_)) {
                self.bind_in(here, &name, span, entity.clone());
            }
            return self.bind_in(home, &name, span, entity);
        };
        let list = match self[callable].kind {
            FunctionKind::Constructor => &mut self[record].constructors,
            FunctionKind::Conversion => &mut self[record].conversions,
            FunctionKind::Destructor => return self[record].destructor = Some(callable),
            FunctionKind::Ordinary => return self.bind_in(home, &name, span, entity),
        };
        if !list.contains(&callable) {
            list.push(callable);
        }
    }

    fn namesakes(&mut self, home: ScopeId, new: CallableId) -> Vec<CallableId> {
        let name = self[new].name.clone();
        match (self[new].record, self[new].kind) {
            (Some(record), FunctionKind::Constructor) => self[record].constructors.clone(),
            (Some(record), FunctionKind::Conversion) => self[record].conversions.clone(),
            (Some(record), FunctionKind::Destructor) => {
                self[record].destructor.into_iter().collect()
            }
            _ => functions_of(self.find_in(home, &name, Wanted::Anything)),
        }
    }

    /// The function that a qualified name, a specialisation or an explicit instantiation means.
    fn find_declared(
        &mut self,
        home: ScopeId,
        new: CallableId,
        name: &'a ast::QualifiedName,
    ) -> Result<CallableId> {
        let mut candidates = self.namesakes(home, new);
        if candidates.is_empty() {
            candidates = functions_of(self.try_lookup(name, Wanted::Anything)?);
        }
        candidates.retain(|&each| self[each].record == self[new].record);
        if name.last.arguments.is_none()
            && let Some(known) = self.find_alike(&candidates, new)
        {
            return Ok(known);
        }
        let mut best: Option<(CallableId, CallableId)> = None;
        if self[new].template.is_none() {
            let own = self.prototype(new)?;
            let explicit =
                self.template_values(name.last.arguments.as_deref().unwrap_or_default())?;
            candidates.retain(|&each| self[each].template.is_some());
            for template in candidates {
                let (parameters, result) = (Some(own.parameters.as_slice()), own.result.as_ref());
                if let Some(instance) =
                    self.deduce_signature(template, &explicit, parameters, result, name.span)
                    && self.prototype(instance).is_ok_and(|theirs| theirs.links_with(&own))
                    && best.is_none_or(|(other, _)| {
                        self.order_templates(template, other, own.parameters.len())
                            == Ordering::Less
                    })
                {
                    best = Some((template, instance));
                }
            }
        }
        let missing = || invalid(name.span, format!("`{}` matches no declaration", self[new].name));
        best.map(|(_, instance)| instance).ok_or_else(missing)
    }

    /// An earlier declaration of the function that an unqualified name declares.
    fn find_redeclared(&mut self, home: ScopeId, new: CallableId) -> Option<CallableId> {
        let is_second_reading = self.context.reading == Reading::DeviceOnly;
        if self[new].is_library || self[new].record.is_some() && !is_second_reading {
            return None;
        }
        let mut visible = self.namesakes(home, new);
        visible.retain(|&each| !self[each].is_library && !self.conflicts(each, new));
        self.find_alike(&visible, new).or_else(|| {
            let earlier = self.linker.earlier(home, &self[new].name);
            let mut earlier: Vec<_> =
                earlier.into_iter().flat_map(|each| functions_of(Some(each))).collect();
            earlier.retain(|&each| !self.conflicts(each, new) && self.links(each, new));
            self.find_alike(&earlier, new).or_else(|| {
                // C has no overloads, and does not mind if a declaration's qualifiers differ.
                let count = |id: CallableId| self[id].syntax.parameters.len();
                let fits = |&each: &CallableId| {
                    count(each) == count(new)
                        && (self.linker.is_c || self.linker.c_functions.contains(&each))
                };
                earlier.iter().copied().find(fits)
            })
        })
    }

    /// Whether both have bodies, and so are two functions, whatever their signatures say.
    fn conflicts(&self, known: CallableId, new: CallableId) -> bool {
        let (Some(first), Some(second)) = (&self[known].definition, &self[new].definition) else {
            return false;
        };
        if first.unit != second.unit {
            return first.source != second.source;
        }
        let is_other_overload =
            self[new].template.is_some() && self[known].device_definition.is_some();
        self.context.reading != Reading::DeviceOnly || is_other_overload
    }

    fn links(&self, earlier: CallableId, new: CallableId) -> bool {
        let (known, new) = (&self[earlier], &self[new]);
        if !known.is_internal && !new.is_internal {
            return true;
        }
        known.span == new.span
            && known.definition.is_some()
            && (known.template.is_some()
                || known.id.is_some_and(|id| self.can_be_shared(id, &mut HashSet::new())))
    }

    fn find_alike(&mut self, candidates: &[CallableId], new: CallableId) -> Option<CallableId> {
        let mut nearly = None;
        for &known in candidates {
            let (a, b) = (&self[known], &self[new]);
            if a.qualifiers != b.qualifiers
                || a.syntax.reference != b.syntax.reference
                || a.syntax.parameters.len() != b.syntax.parameters.len()
                || a.template.is_some() != b.template.is_some()
            {
                continue;
            }
            if a.template.is_some() {
                if self.is_same_template(known, new) {
                    return Some(known);
                }
                continue;
            }
            match (self.prototype(known), self.prototype(new)) {
                (Ok(a), Ok(b))
                    if self[new].kind == FunctionKind::Conversion && a.result != b.result => {}
                (Ok(a), Ok(b)) if a.takes(&b.parameters, |a, b| a == b) => return Some(known),
                (Ok(a), Ok(b)) if a.links_with(&b) => {
                    let is_completed =
                        self[known].definition.is_some() != self[new].definition.is_some();
                    nearly = nearly.or(is_completed.then_some(known));
                }
                (Err(_), Err(_)) => return Some(known),
                _ => {}
            }
        }
        nearly
    }

    fn merge_declaration(&mut self, known: CallableId, new: CallableId) -> CallableId {
        let Callable { attributes, defaults, definition, is_constexpr, is_library, .. } =
            self[new].clone();
        let is_second_reading = self.context.reading == Reading::DeviceOnly;
        let own = &mut self[known];
        own.attributes.extend(attributes);
        own.is_constexpr |= is_constexpr;
        own.defaults.iter_mut().zip(defaults).for_each(|(old, new)| *old = old.or(new));
        match (&own.definition, definition) {
            (None, Some(definition)) => {
                own.is_library &= is_library;
                own.definition = Some(definition);
            }
            (Some(first), Some(second)) if is_second_reading && first.unit == second.unit => {
                own.device_definition = Some(second);
                own.is_analyzed = false;
            }
            _ => {}
        }
        known
    }

    /// `template void f<int>(int);` or `template class A<int>;`.
    pub(super) fn instantiate_explicitly(
        &mut self,
        declaration: &'a ast::Declaration,
    ) -> Result<()> {
        let span = declaration.span;
        let callables = match &declaration.kind {
            ast::DeclarationKind::Function(syntax) => {
                let (home, new) = self.new_callable(syntax, None, span)?;
                vec![self.find_declared(home, new, &syntax.name)?]
            }
            ast::DeclarationKind::Class(class) if let Some(name) = &class.name => {
                let ty = self.named_type(name, Wanted::Type)?;
                let record = ty.record().ok_or_else(|| invalid(span, "this is no class"))?;
                self.class_scope(record, span)?;
                self.methods(record)
            }
            _ => Vec::new(),
        };
        for callable in callables {
            if self[callable].template.is_none() {
                self.use_function(callable, span)?;
            }
        }
        Ok(())
    }
}
