//! Overload resolution.

use super::Analyzer;
use super::conversion::{Conversion, Rank};
use super::declaration::CallableId;
use super::error::{Fault, Result, fault, noted};
use super::expression::Operand;
use super::template::TemplateValue;
use super::type_rules::{is_equivalent, record_type, reference};
use crate::diagnostics::Code;
use crate::ir::{Expr, ExprKind, Signature, Type, TypeKind};
use crate::source::{Name, Span};
use std::cmp::Ordering;

/// The functions that a name may stand for.
#[derive(Clone, Debug)]
pub struct Overloads {
    pub name: Name,
    pub candidates: Vec<CallableId>,
    pub template_arguments: Option<Vec<TemplateValue>>,
    /// The name has a qualifier, so that a call of it is never virtual.
    pub is_qualified: bool,
    pub span: Span,
}

impl Overloads {
    pub fn new(name: Name, candidates: Vec<CallableId>, span: Span) -> Self {
        Self { name, candidates, template_arguments: None, is_qualified: false, span }
    }
}

/// Where a method's object comes from.
#[derive(Clone, Copy, Default)]
pub enum Object<'e> {
    #[default]
    None,
    Given(&'e Expr),
    /// As in an operator, whose candidates may or may not be members.
    FirstArgument,
}

#[derive(Default)]
pub struct CallForm<'e> {
    pub object: Object<'e>,
    /// The parameter types of a built-in or implicit operation that competes with the functions.
    pub built_in: Option<Vec<Type>>,
    /// Set while looking for a user-defined conversion, since two cannot be chained.
    pub is_standard_only: bool,
}

pub enum Choice {
    Function(CallableId),
    BuiltIn,
    /// With the reason that a template or a declaration failed, if one did.
    None(Option<Fault>),
    Ambiguous,
}

struct Viable {
    callable: Option<CallableId>,
    conversions: Vec<Conversion>,
}

impl Analyzer<'_> {
    pub(super) fn choose(
        &mut self,
        set: &Overloads,
        arguments: &[Operand],
        form: &CallForm,
    ) -> Result<Choice> {
        let (mut viable, mut cause) = (Vec::new(), None);
        for &candidate in &set.candidates {
            match self.try_candidate(candidate, set, arguments, form) {
                Ok(found) => viable.extend(found),
                Err(fault) if self[candidate].template.is_some() || self[candidate].is_library => {
                    cause = Some(fault);
                }
                // It might have been the best, so that any other choice would be a guess. An operator
                // is seen by too many expressions that have nothing to do with it.
                Err(fault) if matches!(form.object, Object::FirstArgument) => cause = Some(fault),
                Err(fault) => return Err(self.consequence(&fault, set.span)),
            }
        }
        if let Some(parameters) = &form.built_in {
            let pairs = arguments.iter().zip(parameters);
            let ranks = pairs.map(|(from, to)| self.rank(from, to, !form.is_standard_only));
            let conversions = ranks.collect::<Option<_>>();
            viable.extend(conversions.map(|conversions| Viable { callable: None, conversions }));
        }
        if viable.is_empty() {
            return Ok(Choice::None(cause));
        }
        let mut best = 0;
        for index in 1..viable.len() {
            if self.is_better(&viable[index], &viable[best], arguments.len()) {
                best = index;
            }
        }
        for index in (0..viable.len()).filter(|&index| index != best) {
            if !self.is_better(&viable[best], &viable[index], arguments.len()) {
                return Ok(Choice::Ambiguous);
            }
        }
        Ok(match viable[best].callable {
            Some(callable) if self[callable].is_deleted => {
                let message = format!("the best `{}` for these arguments is deleted", set.name);
                Choice::None(Some(fault(Code::TypeMismatch, set.span, message)))
            }
            callable => callable.map_or(Choice::BuiltIn, Choice::Function),
        })
    }

    fn try_candidate(
        &mut self,
        mut callable: CallableId,
        set: &Overloads,
        mut arguments: &[Operand],
        form: &CallForm,
    ) -> Result<Option<Viable>> {
        let mut conversions = Vec::new();
        let object = match (form.object, arguments) {
            (Object::Given(object), _) => Some(object),
            (Object::FirstArgument, [Operand::Expr(first), rest @ ..])
                if self[callable].has_object =>
            {
                arguments = rest;
                Some(first)
            }
            _ => None,
        };
        if let Some(object) = object {
            let Some(conversion) = self.rank_object(object, callable) else { return Ok(None) };
            conversions.push(conversion);
        }
        if !self[callable].may_take(arguments.len()) {
            return Ok(None);
        }
        if self[callable].template.is_some() {
            let explicit = set.template_arguments.as_deref().unwrap_or_default();
            let Some(instance) = self.deduce_call(callable, explicit, arguments, set.span)? else {
                return Ok(None);
            };
            callable = instance;
        } else if set.template_arguments.is_some() {
            return Ok(None);
        }
        let prototype = self.prototype(callable)?;
        let mut omitted = prototype.origins.iter().skip(arguments.len());
        if arguments.len() > prototype.parameters.len() && !prototype.is_variadic
            || omitted.any(|&origin| self[callable].defaults[origin].is_none())
        {
            return Ok(None);
        }
        for (index, argument) in arguments.iter().enumerate() {
            let conversion = match prototype.parameters.get(index) {
                Some(parameter) => self.rank(argument, parameter, !form.is_standard_only),
                None => Some(Conversion::of(Rank::Ellipsis)),
            };
            let Some(conversion) = conversion else { return Ok(None) };
            conversions.push(conversion);
        }
        Ok(Some(Viable { callable: Some(callable), conversions }))
    }

    /// The reference type of a method's `this`.
    pub(super) fn object_type(&self, method: CallableId) -> Option<Type> {
        let method = &self[method];
        let qualifiers = method.qualifiers;
        let record = record_type(method.record.filter(|_| method.has_object)?);
        Some(reference(&record.qualified(qualifiers.is_const, qualifiers.is_volatile), false))
    }

    fn is_better(&mut self, first: &Viable, second: &Viable, argument_count: usize) -> bool {
        let pairs = first.conversions.iter().zip(&second.conversions);
        let orders: Vec<_> = pairs.map(|(a, b)| a.compare(b)).collect();
        if orders.contains(&Ordering::Greater) {
            return false;
        }
        if orders.contains(&Ordering::Less) {
            return true;
        }
        let (Some(first), Some(second)) = (first.callable, second.callable) else {
            return first.callable.is_none();
        };
        match (self[first].template_origin(), self[second].template_origin()) {
            (None, Some(_)) => return true,
            (Some(_), None) => return false,
            (Some(a), Some(b)) => match self.order_templates(a, b, argument_count) {
                Ordering::Equal => {}
                order => return order == Ordering::Less,
            },
            (None, None) => {}
        }
        if self[first].is_library != self[second].is_library {
            return self[second].is_library;
        }
        // A derived class's method hides the one that a using-declaration brings from its base.
        if let (Some(derived), Some(base)) = (self[first].record, self[second].record)
            && derived != base
        {
            return self.base_path(derived, base).is_some();
        }
        // The library declares some functions in two headers, or in two namespaces.
        self[first].is_library && first < second && self.have_same_parameters(first, second)
    }

    fn have_same_parameters(&mut self, first: CallableId, second: CallableId) -> bool {
        matches!((self.prototype(first), self.prototype(second)), (Ok(a), Ok(b)) if a.links_with(&b))
    }

    /// The function that a call selects, where no built-in operation competes.
    pub(super) fn select(
        &mut self,
        set: &Overloads,
        arguments: &[Operand],
        form: &CallForm,
    ) -> Result<CallableId> {
        match self.choose(set, arguments, form)? {
            Choice::Function(callable) => Ok(callable),
            // A lone function's own conversions give a better message, and know C's looser rules.
            Choice::None(None)
                if let &[only] = set.candidates.as_slice()
                    && self[only].template.is_none()
                    && set.template_arguments.is_none() =>
            {
                Ok(only)
            }
            failure => Err(self.no_choice(set, arguments, failure)),
        }
    }

    pub(super) fn no_choice(&self, set: &Overloads, arguments: &[Operand], why: Choice) -> Fault {
        let name = &set.name;
        let message = match &why {
            Choice::None(Some(cause))
                if cause.code != Code::InvalidDeclaration && cause.code != Code::TypeMismatch =>
            {
                return self.consequence(cause, set.span);
            }
            Choice::Ambiguous => format!("the call of `{name}` is ambiguous"),
            _ => format!("no overload of `{name}` fits"),
        };
        let types: Vec<_> = arguments.iter().map(|each| self.describe_operand(each)).collect();
        let fault = fault(Code::NoMatchingOverload, set.span, message);
        let fault = noted(fault, format!("the arguments are ({})", types.join(", ")));
        match why {
            Choice::None(Some(cause)) => noted(fault, format!("in a candidate, {}", cause.message)),
            _ => fault,
        }
    }

    pub(super) fn describe_operand(&self, operand: &Operand) -> String {
        match operand {
            Operand::Expr(expr) => self.describe(&expr.ty),
            Operand::List(_) => "{...}".into(),
            Operand::Overloads(set) => set.name.to_string(),
        }
    }

    /// The member of `set` whose address has the type `target` or, without one, its only member.
    pub(super) fn addressed_function(
        &mut self,
        set: &Overloads,
        target: Option<&Signature>,
    ) -> Result<CallableId> {
        let explicit = set.template_arguments.as_deref();
        let mut found = Vec::new();
        for &candidate in &set.candidates {
            let callable = match (&self[candidate].template, target) {
                (None, _) => Some(candidate).filter(|_| explicit.is_none()),
                (Some(_), _) => {
                    let parameters = target.map(|target| target.parameters.as_slice());
                    let result = target.map(|target| &target.result);
                    let explicit = explicit.unwrap_or_default();
                    self.deduce_signature(candidate, explicit, parameters, result, set.span)
                }
            };
            let Some(callable) = callable else { continue };
            let prototype = match self.prototype(callable) {
                Err(cause) if set.candidates.len() == 1 => {
                    return Err(self.consequence(&cause, set.span));
                }
                Err(_) => continue,
                Ok(prototype) => prototype,
            };
            if target.is_none_or(|target| prototype.takes(&target.parameters, is_equivalent)) {
                found.push(callable);
            }
        }
        if target.is_some() && found.iter().any(|&each| self[each].template_origin().is_none()) {
            found.retain(|&each| self[each].template_origin().is_none());
        }
        if found.iter().any(|&each| !self[each].is_library) {
            found.retain(|&each| !self[each].is_library);
        }
        match found.as_slice() {
            [only] => Ok(*only),
            [first, ..] if target.is_some() && self[*first].is_library => Ok(*first),
            _ => {
                let message = format!("the address of `{}` names no single function", set.name);
                Err(fault(Code::NoMatchingOverload, set.span, message))
            }
        }
    }

    pub(super) fn function_address(
        &mut self,
        set: &Overloads,
        target: Option<&Signature>,
    ) -> Result<Expr> {
        let callable = self.addressed_function(set, target)?;
        if self[callable].has_object {
            return self.method_pointer(callable, None, set.span);
        }
        let id = self.use_function(callable, set.span)?;
        let prototype = self.prototype(callable)?;
        let signature = Signature {
            parameters: prototype.parameters.clone(),
            result: self.program[id].result.clone(),
            is_variadic: prototype.is_variadic,
        };
        let ty = Type::new(TypeKind::Function(signature)).pointer_to();
        Ok(Expr::new(ExprKind::Function(id), ty, set.span))
    }
}
