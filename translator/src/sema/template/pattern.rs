//! Patterns: types and arguments as written in a template, reduced to what deduction can see.

use super::{Form, Header, Subject, TemplateValue};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::declaration::CallableId;
use crate::sema::lookup::Wanted;
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::sema::type_rules::decayed;
use crate::sema::type_syntax::{PLACEHOLDER, has_placeholder, invented_name};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    /// The template's parameter at this position.
    Parameter(usize),
    /// It names no parameter.
    Fixed(TemplateValue),
    /// It names parameters, but none can be deduced from it.
    Opaque,
    Qualified {
        inner: Box<Pattern>,
        is_const: bool,
        is_volatile: bool,
    },
    Pointer(Box<Pattern>),
    Reference {
        inner: Box<Pattern>,
        is_rvalue: bool,
    },
    Array(Box<Pattern>, Option<Box<Pattern>>),
    /// A template, and its arguments.
    Instance(Box<Pattern>, Vec<Pattern>),
    /// The result, and the parameters.
    Function(Box<Pattern>, Vec<Pattern>),
    Expansion(Box<Pattern>),
}

impl Pattern {
    /// The parameters that can be deduced from it.
    pub fn parameters(&self) -> Vec<usize> {
        use Pattern::*;
        match self {
            Parameter(index) => vec![*index],
            Fixed(_) | Opaque => Vec::new(),
            Qualified { inner, .. }
            | Pointer(inner)
            | Reference { inner, .. }
            | Expansion(inner) => inner.parameters(),
            Array(element, length) => {
                [element].into_iter().chain(length).flat_map(|each| each.parameters()).collect()
            }
            Instance(head, rest) | Function(head, rest) => {
                [&**head].into_iter().chain(rest).flat_map(Pattern::parameters).collect()
            }
        }
    }

    pub fn unqualified(&self) -> &Pattern {
        if let Pattern::Qualified { inner, .. } = self { inner.unqualified() } else { self }
    }

    pub fn without_reference(&self) -> &Pattern {
        if let Pattern::Reference { inner, .. } = self { inner } else { self }
    }
}

impl<'a> Analyzer<'a> {
    /// Runs `work` where the header's names stand for patterns, by default for themselves.
    pub(super) fn with_undeduced<T: Default>(
        &mut self,
        outer: ScopeId,
        header: &Header,
        given: Option<&[Pattern]>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let scope = self.add_scope(outer, ScopeKind::Template);
        for (index, parameter) in header.iter().enumerate() {
            let pattern = match given {
                None => Pattern::Parameter(index),
                Some(given) => match (given.get(index..), parameter.is_pack) {
                    (Some([first, ..]), false) => first.clone(),
                    (Some([Pattern::Expansion(each)]), true) => (**each).clone(),
                    _ => Pattern::Opaque,
                },
            };
            if let Some(name) = &parameter.name {
                self.bind_parameter(scope, name, Entity::Undeduced(Rc::new(pattern)));
            }
        }
        self.elsewhere(scope, Default::default(), |this| Ok(this.unevaluated(work)))
            .unwrap_or_default()
    }

    pub(super) fn function_patterns(&mut self, id: CallableId) -> Rc<(Pattern, Vec<Pattern>)> {
        let template = self[id].template.as_ref().expect("only a template has patterns");
        if let Some(known) = &template.patterns {
            return known.clone();
        }
        let (header, syntax) = (template.header.clone(), self[id].syntax);
        let mut all = self.with_undeduced(self[id].scope, &header, None, |this| {
            let mut all: Vec<_> =
                syntax.parameters.iter().map(|each| this.parameter_pattern(each)).collect();
            all.push(if has_placeholder(&syntax.result) {
                Pattern::Opaque
            } else {
                this.type_pattern(&syntax.result)
            });
            all
        });
        let patterns = Rc::new((all.pop().unwrap_or(Pattern::Opaque), all));
        self[id].template.as_mut().expect("only a template has patterns").patterns =
            Some(patterns.clone());
        patterns
    }

    pub(super) fn parameter_pattern(&mut self, parameter: &'a ast::Parameter) -> Pattern {
        let mut scope = self.context.scope;
        if has_placeholder(&parameter.ty)
            && let Some(invented) = self.find_unqualified(&invented_name(parameter), Wanted::Type)
        {
            scope = self.add_scope(scope, ScopeKind::Template);
            self.bind_parameter(scope, &PLACEHOLDER.into(), invented);
        }
        let pattern = match self.within(scope, |this| this.type_pattern(&parameter.ty)) {
            Pattern::Array(element, _) => Pattern::Pointer(element),
            Pattern::Qualified { ref inner, is_const, is_volatile }
                if let Pattern::Array(element, _) = &**inner =>
            {
                Pattern::Pointer(Box::new(Pattern::Qualified {
                    inner: element.clone(),
                    is_const,
                    is_volatile,
                }))
            }
            function @ Pattern::Function(..) => Pattern::Pointer(Box::new(function)),
            Pattern::Fixed(TemplateValue::Type(ty)) => {
                Pattern::Fixed(TemplateValue::Type(decayed(&ty)))
            }
            other => other.unqualified().clone(),
        };
        if parameter.is_pack { Pattern::Expansion(Box::new(pattern)) } else { pattern }
    }

    pub(super) fn type_pattern(&mut self, ty: &'a ast::Type) -> Pattern {
        use ast::TypeKind as Syntax;
        if let Ok(fixed) = self.resolve_type(ty) {
            return Pattern::Fixed(TemplateValue::Type(fixed));
        }
        let mut inner = |ty| Box::new(self.type_pattern(ty));
        let pattern = match &ty.kind {
            Syntax::Named(name) | Syntax::Elaborated(_, name) => self.name_pattern(name),
            Syntax::Auto => match self.find_unqualified(PLACEHOLDER, Wanted::Type) {
                Some(Entity::Undeduced(pattern)) => (*pattern).clone(),
                _ => Pattern::Opaque,
            },
            Syntax::Pointer(pointee) => Pattern::Pointer(inner(pointee)),
            Syntax::LvalueReference(referent) => {
                Pattern::Reference { inner: inner(referent), is_rvalue: false }
            }
            Syntax::RvalueReference(referent) => {
                Pattern::Reference { inner: inner(referent), is_rvalue: true }
            }
            Syntax::Array { element, length } => {
                let element = inner(element);
                Pattern::Array(
                    element,
                    length.as_ref().map(|length| Box::new(self.value_pattern(length))),
                )
            }
            Syntax::Function(function) => {
                let result = inner(&function.result);
                Pattern::Function(
                    result,
                    function.parameters.iter().map(|each| self.parameter_pattern(each)).collect(),
                )
            }
            Syntax::MemberPointer { class, pointee } => {
                let (member, mut class) = (*inner(pointee), self.class_pattern(class));
                if matches!(&pointee.kind, Syntax::Function(method) if method.qualifiers.is_const) {
                    class = Pattern::Qualified {
                        inner: Box::new(class),
                        is_const: true,
                        is_volatile: false,
                    };
                }
                self.member_pointer_template().map_or(Pattern::Opaque, |id| {
                    let head = Pattern::Fixed(TemplateValue::Template(id));
                    Pattern::Instance(Box::new(head), vec![member, class])
                })
            }
            _ => Pattern::Opaque,
        };
        match (ty.qualifiers.is_const, ty.qualifiers.is_volatile) {
            (false, false) => pattern,
            (is_const, is_volatile) => {
                Pattern::Qualified { inner: Box::new(pattern), is_const, is_volatile }
            }
        }
    }

    fn class_pattern(&mut self, name: &'a ast::QualifiedName) -> Pattern {
        match self.named_type(name, Wanted::Type) {
            Ok(class) => Pattern::Fixed(TemplateValue::Type(class)),
            Err(_) => self.name_pattern(name),
        }
    }

    fn value_pattern(&mut self, expression: &'a ast::Expression) -> Pattern {
        if let Ok(value) = self.integer_value(expression)
            && let Some(number) = self.try_integer(&value)
        {
            return Pattern::Fixed(TemplateValue::Integer(number, value.ty));
        }
        match &expression.unwrapped().kind {
            ast::ExpressionKind::Name(name) => self.name_pattern(name),
            _ => Pattern::Opaque,
        }
    }

    pub(super) fn argument_pattern(&mut self, argument: &'a ast::TemplateArgument) -> Pattern {
        match argument {
            ast::TemplateArgument::Type(ty) => self.type_pattern(ty),
            ast::TemplateArgument::Expression(expression) => self.value_pattern(expression),
            ast::TemplateArgument::Name(name) => self
                .template_value(argument)
                .map_or_else(|_| self.name_pattern(name), Pattern::Fixed),
            ast::TemplateArgument::PackExpansion(inner) => {
                Pattern::Expansion(Box::new(self.argument_pattern(inner)))
            }
        }
    }

    /// The pattern of a name that depends on a parameter.
    fn name_pattern(&mut self, name: &'a ast::QualifiedName) -> Pattern {
        let Ok(entity) = self.lookup(name, Wanted::Anything) else { return Pattern::Opaque };
        let Some(arguments) = &name.last.arguments else {
            return if let Entity::Undeduced(pattern) = entity {
                (*pattern).clone()
            } else {
                Pattern::Opaque
            };
        };
        let arguments: Vec<_> = arguments.iter().map(|each| self.argument_pattern(each)).collect();
        let head = match (self.template_of(&entity), entity) {
            (Some(id), _) => match self[id].primary.clone() {
                Form { subject: Subject::Alias(alias), header, scope, .. } => {
                    let expand = |this: &mut Self| Some(this.type_pattern(&alias.ty));
                    return match self.with_undeduced(scope, &header, Some(&arguments), expand) {
                        // As with `void_t`, the arguments must still be valid.
                        None | Some(Pattern::Fixed(_)) => Pattern::Opaque,
                        Some(pattern) => pattern,
                    };
                }
                Form { subject: Subject::Variable(_), .. } => return Pattern::Opaque,
                _ => Pattern::Fixed(TemplateValue::Template(id)),
            },
            (None, Entity::Undeduced(pattern)) => (*pattern).clone(),
            (None, _) => return Pattern::Opaque,
        };
        Pattern::Instance(Box::new(head), arguments)
    }
}
