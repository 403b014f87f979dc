//! Deduces template arguments, and what `auto` stands for.
//!
//! Matching is lenient about qualifiers and bases. Whoever asks then substitutes what was found, and
//! checks the result as it would for a function or class that is no template.

use super::arguments::distribute;
use super::{Header, Pattern, TemplateValue};
use crate::analysis::places::library_call;
use crate::ir::{ExprKind, TemplateArgument, Type, TypeKind};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::declaration::CallableId;
use crate::sema::error::{Result, invalid, mismatch};
use crate::sema::expression::{Category, List, Operand, category};
use crate::sema::scope::{Entity, ScopeKind};
use crate::sema::type_rules::{
    bare, decayed, is_equivalent, qualifiers, record_type, reference, size_type,
};
use crate::sema::type_syntax::{PLACEHOLDER, has_placeholder, type_and_category};
use crate::source::Span;
use std::rc::Rc;

#[derive(Clone)]
pub struct Deduction {
    pub values: Vec<Option<TemplateValue>>,
    is_pack: Vec<bool>,
}

impl Deduction {
    pub fn new(header: &Header) -> Self {
        Self {
            values: vec![None; header.len()],
            is_pack: header.iter().map(|each| each.is_pack).collect(),
        }
    }

    fn set(&mut self, index: usize, value: &TemplateValue) -> bool {
        is_same_value(self.values[index].get_or_insert_with(|| value.clone()), value)
    }
}

pub fn is_same_value(first: &TemplateValue, second: &TemplateValue) -> bool {
    match (first, second) {
        (TemplateValue::Type(a), TemplateValue::Type(b)) => is_equivalent(a, b),
        (TemplateValue::Integer(a, _), TemplateValue::Integer(b, _)) => a == b,
        _ => first == second,
    }
}

impl<'a> Analyzer<'a> {
    fn match_value(
        &mut self,
        pattern: &Pattern,
        value: &TemplateValue,
        found: &mut Deduction,
    ) -> bool {
        match (pattern, value) {
            (Pattern::Parameter(index), _) => found.set(*index, value),
            (Pattern::Opaque, _) => true,
            (Pattern::Fixed(TemplateValue::Type(a)), TemplateValue::Type(b)) => {
                is_equivalent(&bare(a), &bare(b))
            }
            (Pattern::Fixed(fixed), _) => is_same_value(fixed, value),
            (_, TemplateValue::Type(ty)) => self.match_structure(pattern, ty, found),
            _ => false,
        }
    }

    fn match_type(&mut self, pattern: &Pattern, ty: &Type, found: &mut Deduction) -> bool {
        self.match_value(pattern, &TemplateValue::Type(ty.clone()), found)
    }

    fn match_structure(&mut self, pattern: &Pattern, ty: &Type, found: &mut Deduction) -> bool {
        match (pattern, ty.kind()) {
            (Pattern::Qualified { inner, is_const, is_volatile }, _) => {
                let (has_const, has_volatile) = qualifiers(ty);
                self.match_type(
                    inner,
                    &bare(ty).qualified(has_const && !is_const, has_volatile && !is_volatile),
                    found,
                )
            }
            (Pattern::Pointer(inner), TypeKind::Pointer(pointee)) => {
                self.match_type(inner, pointee, found)
            }
            (Pattern::Reference { inner, is_rvalue }, TypeKind::Reference(given)) => {
                *is_rvalue == given.is_rvalue && self.match_type(inner, &given.referent, found)
            }
            (Pattern::Array(inner, bound), TypeKind::Array(element, length)) => {
                self.match_type(inner, element, found)
                    && match (bound, length.value) {
                        (Some(bound), Some(length)) => self.match_value(
                            bound,
                            &TemplateValue::Integer(length.into(), size_type()),
                            found,
                        ),
                        (bound, length) => bound.is_none() && length.is_none(),
                    }
            }
            (Pattern::Function(result, parameters), TypeKind::Function(signature)) => {
                let given: Vec<_> =
                    signature.parameters.iter().cloned().map(TemplateValue::Type).collect();
                self.match_type(result, &signature.result, found)
                    && self.match_values(parameters, &given, found)
            }
            (Pattern::Instance(head, arguments), &TypeKind::Record(record)) => {
                if let Some((template, values)) = self[record].instance.clone() {
                    let mut attempt = found.clone();
                    if self.match_value(head, &TemplateValue::Template(template), &mut attempt)
                        && self.match_values(
                            arguments,
                            &TemplateValue::spread(&values),
                            &mut attempt,
                        )
                    {
                        *found = attempt;
                        return true;
                    }
                }
                self.class_scope(record, Span::default()).is_ok()
                    && self
                        .bases(record)
                        .into_iter()
                        .any(|(_, base)| self.match_structure(pattern, &record_type(base), found))
            }
            _ => false,
        }
    }

    /// Values beyond the patterns are taken to be defaults.
    pub(super) fn match_values(
        &mut self,
        patterns: &[Pattern],
        values: &[TemplateValue],
        found: &mut Deduction,
    ) -> bool {
        let required =
            patterns.iter().filter(|each| !matches!(each, Pattern::Expansion(_))).count();
        values.len() >= required && self.match_each(patterns, values, found, Self::match_value)
    }

    /// Pairs patterns with what is given. An expansion at the end takes all that is left.
    pub(super) fn match_each<T>(
        &mut self,
        patterns: &[Pattern],
        given: &[T],
        found: &mut Deduction,
        matches: impl Fn(&mut Self, &Pattern, &T, &mut Deduction) -> bool,
    ) -> bool {
        for (position, pattern) in patterns.iter().enumerate() {
            let Pattern::Expansion(inner) = pattern else {
                if given.get(position).is_some_and(|each| !matches(self, pattern, each, found)) {
                    return false;
                }
                continue;
            };
            if position + 1 < patterns.len() {
                return true;
            }
            let mut packs = inner.parameters();
            packs.retain(|&index| found.is_pack[index]);
            packs.dedup();
            let before: Vec<_> = packs.iter().map(|&index| found.values[index].take()).collect();
            let mut elements = vec![Vec::new(); packs.len()];
            for each in given.iter().skip(position) {
                if !matches(self, inner, each, found) {
                    return false;
                }
                for (&index, elements) in packs.iter().zip(&mut elements) {
                    elements.extend(found.values[index].take());
                }
            }
            for ((index, before), elements) in packs.into_iter().zip(before).zip(elements) {
                found.values[index] = before.or(Some(TemplateValue::Pack(elements)));
            }
        }
        true
    }

    pub(super) fn match_argument(
        &mut self,
        pattern: &Pattern,
        argument: &Operand,
        found: &mut Deduction,
    ) -> bool {
        let referent = pattern.without_reference();
        let expr = match (argument, referent.unqualified()) {
            (Operand::Expr(expr), _) => expr,
            (Operand::Overloads(set), _) => {
                let address = self.unevaluated(|this| this.function_address(set, None));
                return address
                    .ok()
                    .is_none_or(|address| self.match_type(referent, &address.ty, found));
            }
            (Operand::List(list), Pattern::Instance(head, arguments)) => {
                let is_list = matches!(**head, Pattern::Fixed(TemplateValue::Template(id)) if self.is_initializer_list(id));
                return !is_list
                    || list
                        .elements
                        .iter()
                        .all(|each| self.match_argument(&arguments[0], &each.value, found));
            }
            (Operand::List(list), Pattern::Array(element, bound)) => {
                let length = TemplateValue::Integer(list.elements.len() as i128, size_type());
                return list
                    .elements
                    .iter()
                    .all(|each| self.match_argument(element.unqualified(), &each.value, found))
                    && bound.as_ref().is_none_or(|bound| self.match_value(bound, &length, found));
            }
            (Operand::List(_), _) => return true,
        };
        match pattern {
            Pattern::Reference { inner, is_rvalue: true }
                if matches!(**inner, Pattern::Parameter(_))
                    && category(expr) == Category::Lvalue =>
            {
                self.match_type(inner, &reference(&expr.ty, false), found)
            }
            Pattern::Reference { inner, .. } => self.match_type(inner, &expr.ty, found),
            _ => self.match_type(pattern.unqualified(), &decayed(&expr.ty), found),
        }
    }

    fn start_deduction(
        &self,
        template: CallableId,
        explicit: &[TemplateValue],
    ) -> Option<Deduction> {
        let header = &self[template].template.as_ref()?.header;
        Some(Deduction { values: distribute(header, explicit)?, ..Deduction::new(header) })
    }

    pub(in crate::sema) fn deduce_call(
        &mut self,
        template: CallableId,
        explicit: &[TemplateValue],
        arguments: &[Operand],
        span: Span,
    ) -> Result<Option<CallableId>> {
        let Some(mut found) = self.start_deduction(template, explicit) else { return Ok(None) };
        // An argument for a parameter that leaves nothing to deduce may be converted.
        let is_given: Vec<_> = found.values.iter().map(Option::is_some).collect();
        let matches =
            |this: &mut Self, pattern: &Pattern, argument: &Operand, found: &mut Deduction| {
                pattern.parameters().iter().all(|&index| is_given[index])
                    || this.match_argument(pattern, argument, found)
            };
        let patterns = self.function_patterns(template);
        if !self.match_each(&patterns.1, arguments, &mut found, matches) {
            return Ok(None);
        }
        self.function_instance(template, found, span)
    }

    /// The instance that has these parameters and this result, as far as they are given.
    pub(in crate::sema) fn deduce_signature(
        &mut self,
        template: CallableId,
        explicit: &[TemplateValue],
        parameters: Option<&[Type]>,
        result: Option<&Type>,
        span: Span,
    ) -> Option<CallableId> {
        let mut found = self.start_deduction(template, explicit)?;
        let patterns = self.function_patterns(template);
        let fits = self.match_each(
            &patterns.1,
            parameters.unwrap_or_default(),
            &mut found,
            Self::match_type,
        ) && result
            .is_none_or(|result| self.match_type(&patterns.0, result, &mut found));
        self.function_instance(template, fits.then_some(found)?, span).ok()?
    }

    /// The type that `syntax` stands for when it is initialised with `value`.
    pub(in crate::sema) fn deduce_placeholder(
        &mut self,
        syntax: &'a ast::Type,
        value: &Operand,
    ) -> Result<Type> {
        if let (ast::TypeKind::DecltypeAuto, Operand::Expr(value)) = (&syntax.kind, value) {
            let is_variable = matches!(value.kind, ExprKind::Local(_) | ExprKind::Field(..));
            return Ok(if is_variable {
                self.type_of_named(value)
            } else {
                type_and_category(value)
            });
        }
        let scope = self.add_scope(self.context.scope, ScopeKind::Block);
        self.bind_parameter(
            scope,
            &PLACEHOLDER.into(),
            Entity::Undeduced(Rc::new(Pattern::Parameter(0))),
        );
        let pattern = self.within(scope, |this| this.type_pattern(syntax));
        let mut found = Deduction { values: vec![None], is_pack: vec![false] };
        let fits = self.match_argument(&pattern, value, &mut found);
        let (true, Some(TemplateValue::Type(deduced))) = (fits, found.values.remove(0)) else {
            return Err(mismatch(syntax.span, "`auto` cannot be deduced from its initialiser"));
        };
        self.bind_parameter(scope, &PLACEHOLDER.into(), Entity::Type(deduced));
        self.within(scope, |this| this.resolve_type(syntax))
    }

    /// A variable's type, which may have `auto` in it, and how to initialise the variable then.
    pub(in crate::sema) fn deduce_variable(
        &mut self,
        syntax: &'a ast::Type,
        how: Initialization,
    ) -> Result<(Type, Initialization)> {
        if let Some(template) = self.bare_template(syntax) {
            let ty = self.deduce_class(template, &how, syntax.span)?;
            return Ok((
                ty.qualified(syntax.qualifiers.is_const, syntax.qualifiers.is_volatile),
                how,
            ));
        }
        if !has_placeholder(syntax) {
            return Ok((self.resolve_type(syntax)?, how));
        }
        let value = match how {
            Initialization::Copy(Operand::List(list)) => {
                return Ok((self.initializer_list_of(&list)?, Initialization::List(list)));
            }
            Initialization::Copy(value) => value,
            Initialization::Direct(mut values) if values.len() == 1 => values.remove(0),
            Initialization::List(mut list) if list.elements.len() == 1 => {
                list.elements.remove(0).value
            }
            _ => return Err(invalid(syntax.span, "`auto` has nothing to be deduced from")),
        };
        if let Operand::Expr(element) = &value
            && let ExprKind::Deref(call) = &element.kind
            && let Some((_, _, [container, ..])) = library_call(&self.program, call)
            && container.ty.pointee().is_some_and(|container| self.is_bit_proxy(syntax, container))
        {
            return Ok((element.ty.reference_to(), Initialization::Copy(value)));
        }
        Ok((self.deduce_placeholder(syntax, &value)?, Initialization::Copy(value)))
    }

    /// Whether a variable of this type, given an element of `container`, refers to it. An `auto` does in a `vector<bool>`.
    pub(in crate::sema) fn is_bit_proxy(&self, variable: &ast::Type, container: &Type) -> bool {
        let class = container.record().map(|id| &self.program[id].declaration);
        matches!(variable.kind, ast::TypeKind::Auto)
            && !container.is_const
            && class.is_some_and(|class| {
                class.mapping.is_some()
                    && &*class.name == "vector"
                    && class.template_arguments.first()
                        == Some(&TemplateArgument::Type(Type::bool()))
            })
    }

    fn initializer_list_of(&mut self, list: &List) -> Result<Type> {
        if let Some(Operand::Expr(first)) = list.elements.first().map(|element| &element.value)
            && let Some(Entity::Template(id)) = self.library_entity(&["std", "initializer_list"])
            && let Entity::Type(ty) =
                self.instance(id, vec![TemplateValue::Type(decayed(&first.ty))], list.span)?
        {
            return Ok(ty);
        }
        Err(mismatch(list.span, "`auto` cannot be deduced from its initialiser"))
    }
}
