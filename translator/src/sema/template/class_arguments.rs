//! Deduces a class template's arguments from an initialiser, as in `std::pair p(1, 2.0)`.

use super::deduce::Deduction;
use super::{Header, Pattern, Subject, TemplateId, TemplateValue};
use crate::ir::Type;
use crate::parse::ast::{self, DeclarationKind};
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::error::{Result, invalid, unsupported};
use crate::sema::expression::Operand;
use crate::sema::lookup::Wanted;
use crate::sema::scope::{Entity, ScopeId};
use crate::sema::type_rules::{bare, decayed, size_type};
use crate::source::Span;

/// A deduction guide that the program writes.
#[derive(Clone)]
pub struct Guide<'a> {
    header: Header<'a>,
    scope: ScopeId,
    parameters: &'a [ast::Parameter],
    result: &'a ast::Type,
}

impl<'a> Analyzer<'a> {
    pub(in crate::sema) fn declare_guide(
        &mut self,
        header: Header<'a>,
        parameters: &'a [ast::Parameter],
        result: &'a ast::Type,
    ) -> Result<()> {
        let ast::TypeKind::Named(name) = &result.kind else {
            return Err(invalid(result.span, "a deduction guide leads to no template"));
        };
        let (id, scope) = (self.template_named(name)?, self.context.scope);
        self[id].guides.push(Guide { header, scope, parameters, result });
        Ok(())
    }

    /// The class that a guide gives for these arguments, if they fit it.
    fn guided_class(
        &mut self,
        guide: &Guide<'a>,
        arguments: &[Operand],
        span: Span,
    ) -> Option<Type> {
        let is_open = guide.parameters.last().is_some_and(|last| last.is_pack);
        let values =
            self.deduce_parameters(guide.scope, &guide.header, guide.parameters, arguments)?;
        if values.len() < guide.header.len()
            || !is_open && guide.parameters.len() != arguments.len()
        {
            return None;
        }
        let scope = self.bind_values(guide.scope, &guide.header, &values);
        let fitting = self.elsewhere(scope, span, |this| {
            let mut types = Vec::new();
            for parameter in guide.parameters {
                types.extend(this.parameter_types(parameter)?);
            }
            let fits = types.len() == arguments.len()
                && types.iter().zip(arguments).all(|(ty, argument)| {
                    this.unevaluated(|this| this.convert(argument.clone(), ty)).is_ok()
                });
            fits.then(|| this.resolve_type(guide.result)).transpose()
        });
        fitting.ok().flatten()
    }

    /// The leading template arguments that a call with these parameters deduces.
    fn deduce_parameters(
        &mut self,
        scope: ScopeId,
        header: &Header<'a>,
        parameters: &'a [ast::Parameter],
        arguments: &[Operand],
    ) -> Option<Vec<TemplateValue>> {
        let patterns: Vec<Pattern> = self.with_undeduced(scope, header, None, |this| {
            parameters.iter().map(|each| this.parameter_pattern(each)).collect()
        });
        let mut found = Deduction::new(header);
        let matches =
            |this: &mut Self, pattern: &Pattern, argument: &Operand, found: &mut Deduction| {
                pattern.parameters().is_empty() || this.match_argument(pattern, argument, found)
            };
        self.match_each(&patterns, arguments, &mut found, matches)
            .then(|| found.values.into_iter().map_while(|value| value).collect())
    }

    /// The class template that a type names without giving it arguments.
    pub(in crate::sema) fn bare_template(&mut self, syntax: &'a ast::Type) -> Option<TemplateId> {
        let ast::TypeKind::Named(name) = &syntax.kind else { return None };
        match name.last.arguments.is_none().then(|| self.try_lookup(name, Wanted::Type))? {
            Ok(Some(Entity::Template(id))) => Some(id),
            _ => None,
        }
    }

    pub(in crate::sema) fn deduce_class(
        &mut self,
        id: TemplateId,
        how: &Initialization,
        span: Span,
    ) -> Result<Type> {
        let (arguments, list) = match how {
            Initialization::Default => (Vec::new(), None),
            Initialization::Direct(arguments) => (arguments.clone(), None),
            Initialization::List(list) | Initialization::Copy(Operand::List(list)) => (
                list.elements.iter().map(|each| each.value.clone()).collect(),
                Some(Operand::List(list.clone())),
            ),
            Initialization::Copy(value) => (vec![value.clone()], None),
        };
        if let [Operand::Expr(source)] = &arguments[..]
            && source.ty.record().is_some_and(|record| {
                self[record].instance.as_ref().is_some_and(|(of, _)| *of == id)
            })
        {
            return Ok(bare(&source.ty));
        }
        // A constructor from an `initializer_list` comes before every guide.
        let mut listed = list.map_or(Vec::new(), |list| self.constructor_guides(id, &[list]));
        listed.retain(|values| !values.is_empty());
        if let [only] = &self.initializable(id, listed, how, span)[..] {
            return Ok(only.clone());
        }
        let guides = self[id].guides.clone();
        let mut guided: Vec<_> = guides
            .iter()
            .filter_map(|guide| {
                Some((guide.header.len(), self.guided_class(guide, &arguments, span)?))
            })
            .collect();
        // A guide that is no template wins. Others are not ordered, so they must agree.
        if guided.iter().any(|(count, _)| *count == 0) {
            guided.retain(|(count, _)| *count == 0);
        }
        match guided.split_first() {
            Some(((_, ty), rest)) if rest.iter().all(|(_, other)| other == ty) => {
                return Ok(ty.clone());
            }
            Some(_) => return Err(unsupported(span, "a choice between deduction guides")),
            None => {}
        }
        let mut tries = Vec::from_iter(self.library_guide(id, &arguments));
        tries.extend(self.constructor_guides(id, &arguments));
        match &self.initializable(id, tries, how, span)[..] {
            [only] => Ok(only.clone()),
            _ => Err(unsupported(span, "this deduction of a class's arguments")),
        }
    }

    /// The distinct instances, of those with these arguments, that can be initialised so.
    fn initializable(
        &mut self,
        id: TemplateId,
        tries: Vec<Vec<TemplateValue>>,
        how: &Initialization,
        span: Span,
    ) -> Vec<Type> {
        let mut found = Vec::new();
        for values in tries {
            if let Ok(Entity::Type(ty)) = self.instance(id, values, span)
                && !found.contains(&ty)
                && self.unevaluated(|this| this.initialize(&ty, how.clone(), span)).is_ok()
            {
                found.push(ty);
            }
        }
        found
    }

    /// The standard's own guides, for the classes whose constructors do not tell.
    fn library_guide(&self, id: TemplateId, arguments: &[Operand]) -> Option<Vec<TemplateValue>> {
        let type_of = |argument: &Operand| match argument {
            Operand::Expr(value) => Some(TemplateValue::Type(decayed(&value.ty).unqualified())),
            _ => None,
        };
        match &*self[id].name {
            _ if !self.is_library(self[id].span) => None,
            "array" => Some(vec![
                type_of(arguments.first()?)?,
                TemplateValue::Integer(arguments.len() as i128, size_type()),
            ]),
            "pair" | "tuple" | "optional" => arguments.iter().map(type_of).collect(),
            _ => None,
        }
    }

    /// The arguments that each constructor of the primary template deduces.
    fn constructor_guides(
        &mut self,
        id: TemplateId,
        arguments: &[Operand],
    ) -> Vec<Vec<TemplateValue>> {
        let form = self[id].primary.clone();
        let Subject::Class(class) = form.subject else { return Vec::new() };
        let mut guides = Vec::from_iter(arguments.is_empty().then(Vec::new));
        for member in class.members.iter().flatten() {
            let DeclarationKind::Function(function) = &member.kind else { continue };
            if function.kind != ast::FunctionKind::Constructor {
                continue;
            }
            let parameters = &function.signature.parameters;
            let values = self.deduce_parameters(form.scope, &form.header, parameters, arguments);
            guides.extend(values.map(|values| TemplateValue::spread(&values)));
        }
        guides
    }
}
