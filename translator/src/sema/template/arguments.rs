//! Template parameters, their arguments, and the expansion of packs.

use super::TemplateId;
use crate::ir::{Expr, ExprKind, FunctionId, Notation, TemplateArgument, Type};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::context::Expansion;
use crate::sema::error::{Result, invalid, unsupported};
use crate::sema::lookup::Wanted;
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::sema::type_rules::without_aliases;
use crate::sema::type_syntax::has_placeholder;
use crate::sema::type_syntax::is_invented;
use crate::source::{Name, Span};
use std::rc::Rc;

pub type Header<'a> = Rc<[Parameter<'a>]>;

#[derive(Clone)]
pub struct Parameter<'a> {
    pub name: Option<Name>,
    pub kind: &'a ast::TemplateParameterKind,
    pub default: Option<&'a ast::TemplateArgument>,
    pub is_pack: bool,
}

pub fn header_of(parameters: &[ast::TemplateParameter]) -> Header<'_> {
    let all = parameters.iter().map(|each| Parameter {
        name: each.name.clone(),
        kind: &each.kind,
        default: each.default.as_ref(),
        is_pack: each.is_pack,
    });
    all.collect()
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateValue {
    Type(Type),
    /// Also a `bool`, an enumerator or a null pointer.
    Integer(i128, Type),
    Function(FunctionId, Type),
    Template(TemplateId),
    Pack(Vec<TemplateValue>),
}

impl TemplateValue {
    /// The values with each pack's elements in its place.
    pub fn spread(values: &[TemplateValue]) -> Vec<TemplateValue> {
        let elements = |value: &TemplateValue| match value {
            TemplateValue::Pack(all) => all.clone(),
            single => vec![single.clone()],
        };
        values.iter().flat_map(elements).collect()
    }

    pub fn flatten(values: &[TemplateValue]) -> Vec<TemplateArgument> {
        let convert = |value| match value {
            TemplateValue::Type(ty) => Some(TemplateArgument::Type(ty)),
            TemplateValue::Integer(value, ty) => {
                ty.is_arithmetic().then_some(TemplateArgument::Integer(value, ty))
            }
            TemplateValue::Function(id, _) => Some(TemplateArgument::Function(id)),
            TemplateValue::Template(_) | TemplateValue::Pack(_) => None,
        };
        Self::spread(values).into_iter().filter_map(convert).collect()
    }
}

/// The parameter's name for each of the [flattened](TemplateValue::flatten) values.
pub fn parameter_names(header: &Header, values: &[TemplateValue]) -> Vec<Name> {
    let names = header.iter().zip(values).flat_map(|(parameter, value)| {
        let count = TemplateValue::flatten(std::slice::from_ref(value)).len();
        let name = parameter.name.clone().unwrap_or_default();
        std::iter::repeat_n(if is_invented(&name) { "T".into() } else { name }, count)
    });
    names.collect()
}

/// Gives each parameter its argument, in order. A pack takes the rest. `None` if there are too many.
pub fn distribute(header: &Header, values: &[TemplateValue]) -> Option<Vec<Option<TemplateValue>>> {
    let mut rest = values;
    let mut next = |parameter: &Parameter| {
        if parameter.is_pack && !rest.is_empty() {
            return Some(TemplateValue::Pack(std::mem::take(&mut rest).to_vec()));
        }
        rest.split_off_first().cloned()
    };
    let given = header.iter().map(&mut next).collect();
    rest.is_empty().then_some(given)
}

fn entity_of(value: &TemplateValue) -> Entity {
    let (kind, ty) = match value {
        TemplateValue::Type(ty) => return Entity::Type(ty.clone()),
        TemplateValue::Template(id) => return Entity::Template(*id),
        TemplateValue::Pack(all) => return Entity::Pack(all.iter().map(entity_of).collect()),
        TemplateValue::Function(id, ty) => (ExprKind::Function(*id), ty),
        TemplateValue::Integer(value, ty) if ty.is_bool() => (ExprKind::Bool(*value != 0), ty),
        TemplateValue::Integer(_, ty) if !ty.is_arithmetic() => (ExprKind::Null, ty),
        TemplateValue::Integer(value, ty) => (ExprKind::Integer(*value, Notation::Decimal), ty),
    };
    Entity::Value(Expr::new(kind, ty.clone(), Span::default()))
}

fn span_of(argument: &ast::TemplateArgument) -> Span {
    match argument {
        ast::TemplateArgument::Type(ty) => ty.span,
        ast::TemplateArgument::Expression(expression) => expression.span,
        ast::TemplateArgument::Name(name) => name.span,
        ast::TemplateArgument::PackExpansion(inner) => span_of(inner),
    }
}

impl<'a> Analyzer<'a> {
    /// Does `work` once or, for a pattern with `...`, once for each element of the packs that it names.
    pub(in crate::sema) fn expand_if<T>(
        &mut self,
        is_pack: bool,
        span: Span,
        mut work: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        if !is_pack {
            return Ok(vec![work(self)?]);
        }
        let outer = self.context.expansion;
        let mut all = Vec::new();
        let outcome = loop {
            self.context.expansion = Some(Expansion { index: all.len(), length: None });
            match (work(self), self.context.expansion.and_then(|expansion| expansion.length)) {
                (_, Some(0)) => break Ok(all),
                (Err(fault), _) => break Err(fault),
                (Ok(_), None) => break Err(invalid(span, "`...` follows no pack")),
                (Ok(element), Some(length)) => {
                    all.push(element);
                    if all.len() >= length {
                        break Ok(all);
                    }
                }
            }
        };
        self.context.expansion = outer;
        outcome
    }

    pub(in crate::sema) fn template_values(
        &mut self,
        arguments: &'a [ast::TemplateArgument],
    ) -> Result<Vec<TemplateValue>> {
        let mut values = Vec::new();
        for argument in arguments {
            match argument {
                ast::TemplateArgument::PackExpansion(pattern) => {
                    values.extend(
                        self.expand_if(true, span_of(pattern), |this| {
                            this.template_value(pattern)
                        })?,
                    );
                }
                single => values.push(self.template_value(single)?),
            }
        }
        Ok(values)
    }

    pub(super) fn template_value(
        &mut self,
        argument: &'a ast::TemplateArgument,
    ) -> Result<TemplateValue> {
        let operand = match argument {
            ast::TemplateArgument::Type(ty) => {
                return Ok(TemplateValue::Type(without_aliases(&self.resolve_type(ty)?)));
            }
            ast::TemplateArgument::Expression(expression) => self.operand(expression)?,
            ast::TemplateArgument::Name(name) => {
                let entity = self.lookup(name, Wanted::Anything)?;
                match self.apply_arguments(entity, &name.last)? {
                    Entity::Type(ty) => return Ok(TemplateValue::Type(without_aliases(&ty))),
                    Entity::Template(id) => return Ok(TemplateValue::Template(id)),
                    _ => self.name_operand(name)?,
                }
            }
            ast::TemplateArgument::PackExpansion(inner) => {
                return Err(invalid(span_of(inner), "a misplaced `...`"));
            }
        };
        let expr = self.settle_operand(operand)?;
        let value = self.scalar_value(expr)?;
        let ty = without_aliases(&value.ty);
        match value.kind {
            ExprKind::Function(id) => Ok(TemplateValue::Function(id, ty)),
            ExprKind::Null => Ok(TemplateValue::Integer(0, ty)),
            _ if ty.is_arithmetic() && !ty.is_float() => {
                Ok(TemplateValue::Integer(self.require_integer(&value)?, ty))
            }
            _ => {
                Err(unsupported(value.span, "a template argument that is an object or its address"))
            }
        }
    }

    /// A scope in which the header's names stand for `values`.
    pub(in crate::sema) fn bind_values(
        &mut self,
        outer: ScopeId,
        header: &Header,
        values: &[TemplateValue],
    ) -> ScopeId {
        let scope = self.add_scope(outer, ScopeKind::Template);
        for (parameter, value) in header.iter().zip(values) {
            if let Some(name) = &parameter.name {
                self.bind_parameter(scope, name, entity_of(value));
            }
        }
        scope
    }

    /// Fills in the defaults, and converts each value to its parameter's type. `None` if one is missing
    /// or of the wrong kind.
    pub(super) fn complete_arguments(
        &mut self,
        outer: ScopeId,
        header: &Header<'a>,
        given: Vec<Option<TemplateValue>>,
        span: Span,
    ) -> Result<Option<(ScopeId, Vec<TemplateValue>)>> {
        let scope = self.add_scope(outer, ScopeKind::Template);
        self.elsewhere(scope, span, |this| {
            let mut values = Vec::new();
            for (parameter, value) in header.iter().zip(given) {
                let value = match (value, parameter.default) {
                    (Some(value), _) => value,
                    (None, Some(default)) => this.template_value(default)?,
                    (None, None) if parameter.is_pack => TemplateValue::Pack(Vec::new()),
                    (None, None) => return Ok(None),
                };
                let Some(value) = this.fit_argument(parameter, value)? else { return Ok(None) };
                if let Some(name) = &parameter.name {
                    this.bind_parameter(scope, name, entity_of(&value));
                }
                values.push(value);
            }
            Ok(Some((scope, values)))
        })
    }

    fn fit_argument(
        &mut self,
        parameter: &Parameter<'a>,
        value: TemplateValue,
    ) -> Result<Option<TemplateValue>> {
        use ast::TemplateParameterKind as Kind;
        Ok(match (parameter.kind, value) {
            (_, TemplateValue::Pack(all)) => {
                let fitted = all.into_iter().map(|each| self.fit_argument(parameter, each));
                fitted.collect::<Result<Option<_>>>()?.map(TemplateValue::Pack)
            }
            (Kind::Type, TemplateValue::Type(ty)) => {
                Some(TemplateValue::Type(without_aliases(&ty)))
            }
            (Kind::Template(_), value @ TemplateValue::Template(_)) => Some(value),
            (Kind::Template(_), TemplateValue::Type(ty)) => {
                self.template_of(&Entity::Type(ty)).map(TemplateValue::Template)
            }
            (Kind::Value(_), value @ TemplateValue::Function(..)) => Some(value),
            (Kind::Value(ty), value @ TemplateValue::Integer(..)) if has_placeholder(ty) => {
                Some(value)
            }
            (Kind::Value(ty), TemplateValue::Integer(value, _)) => {
                let ty = without_aliases(&self.resolve_type(ty)?).unqualified();
                let value = self
                    .program
                    .integer_kind(&ty)
                    .map_or(i128::from(value != 0), |kind| kind.wrap(value));
                Some(TemplateValue::Integer(value, ty))
            }
            _ => None,
        })
    }
}
