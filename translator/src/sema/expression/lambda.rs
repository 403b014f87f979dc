//! Lambdas. Each is a class whose fields are its captures.

use super::{Operand, referent};
use crate::ir::{
    ExecutionSpace, Expr, ExprKind, FunctionId, FunctionKind, Local, LocalId, RecordId, Stmt,
    StmtKind, Type,
};
use crate::parse::ast::{self, CaptureMode};
use crate::sema::Analyzer;
use crate::sema::declaration::{Callable, Definition, FieldSyntax, Source, State};
use crate::sema::error::{Result, invalid, unknown, unsupported};
use crate::sema::lookup::Wanted;
use crate::sema::scope::Entity;
use crate::sema::template::{FunctionTemplate, Header, Parameter, header_of};
use crate::sema::type_rules::{bare, decayed, is_equivalent, record_type};
use crate::sema::type_syntax::{has_placeholder, invented_name};
use crate::source::{Name, Span};
use std::collections::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Captured {
    Local(FunctionId, LocalId),
    This,
}

/// The function that a lambda is written in, as far as captures need it.
#[derive(Clone, Copy)]
struct Site {
    function: FunctionId,
    this: Option<LocalId>,
    closure: Option<RecordId>,
}

pub struct Closure {
    site: Option<Site>,
    /// How a variable that is not listed is captured. `None` too once the object has been made.
    default: Option<CaptureMode>,
    fields: HashMap<Captured, usize>,
    /// The value of each field, as the site computes it.
    values: Vec<Expr>,
}

impl<'a> Analyzer<'a> {
    fn site(&self) -> Option<Site> {
        self.context.frame.as_ref().map(|frame| Site {
            function: frame.function,
            this: frame.this,
            closure: frame.closure,
        })
    }

    /// A variable of an enclosing function, as the current lambda sees it.
    pub(super) fn captured(&mut self, what: Captured, span: Span) -> Result<Expr> {
        self.seen_from(self.site(), what, span)
    }

    fn seen_from(&mut self, site: Option<Site>, what: Captured, span: Span) -> Result<Expr> {
        let unreachable = || invalid(span, "a variable of an enclosing function is not captured");
        let (function, this, closure) = match (site.ok_or_else(unreachable)?, what) {
            (site, Captured::Local(owner, local)) if owner == site.function => {
                return Ok(self.object_in(owner, local, span));
            }
            (Site { function, this: Some(this), closure: None }, Captured::This) => {
                return Ok(self.object_in(function, this, span));
            }
            (Site { function, this: Some(this), closure: Some(closure) }, _) => {
                (function, this, closure)
            }
            _ => return Err(unreachable()),
        };
        let index = match self.closures[&closure].fields.get(&what) {
            Some(&index) => index,
            None => {
                let mode = self.closures[&closure].default.ok_or_else(unreachable)?;
                self.capture(
                    closure,
                    what,
                    if what == Captured::This { CaptureMode::Reference } else { mode },
                    span,
                )?
            }
        };
        Ok(referent(self.field(self.object_in(function, this, span), index)))
    }

    fn capture(
        &mut self,
        closure: RecordId,
        what: Captured,
        mode: CaptureMode,
        span: Span,
    ) -> Result<usize> {
        let at_lambda = self.program[closure].declaration.span;
        let object = self.seen_from(
            self.closures[&closure].site,
            what,
            Span { end: at_lambda.start, ..at_lambda },
        );
        let object = object.map_err(|fault| self.consequence(&fault, span))?;
        let name = match what {
            Captured::Local(function, local) => self.program[function][local].name.clone(),
            Captured::This => "outer".into(),
        };
        let ty = if mode == CaptureMode::Reference {
            object.ty.reference_to()
        } else {
            bare(&object.ty)
        };
        let value = self.convert_expr(object, &ty)?;
        let index = self.add_capture(closure, name, value);
        self.closures.entry(closure).and_modify(|closure| _ = closure.fields.insert(what, index));
        Ok(index)
    }

    fn add_capture(&mut self, closure: RecordId, name: Name, value: Expr) -> usize {
        let index =
            self.add_field(closure, name, value.ty.clone(), value.span, FieldSyntax::default());
        self.closures.entry(closure).and_modify(|closure| closure.values.push(value));
        index
    }

    pub(super) fn lambda(&mut self, syntax: &'a ast::Lambda) -> Result<Expr> {
        let span = syntax.span;
        let record = self.add_class(self.context.scope, "lambda".into(), span);
        let (site, default) = (self.site(), syntax.default_capture);
        self.closures
            .insert(record, Closure { site, default, fields: HashMap::new(), values: Vec::new() });
        self[record].state = State::BeingDefined;
        for capture in &syntax.captures {
            self.explicit_capture(record, capture)?;
        }

        let (scope, source, header) =
            (self[record].scope, Source::Lambda(syntax), generic_header(syntax));
        let mut call = Callable::new("operator()".into(), source, scope, span);
        (call.record, call.has_object, call.is_constexpr) = (Some(record), true, true);
        call.qualifiers.is_const = !syntax.is_mutable;
        call.definition = Some(Definition {
            source,
            scope,
            header: header.clone(),
            span,
            unit: self.linker.unit,
        });
        call.template = header.map(FunctionTemplate::new);
        let call = self.add_callable(call);
        self.bind_parameter(scope, &"operator()".into(), Entity::Functions(vec![call]));
        if self[call].template.is_none() {
            self.function_id(call)?;
            self.analyze_body(call);
        } else if default.is_some() {
            self.capture_named(record, syntax);
        }

        self.lay_out(record, None)?;
        self[record].state = State::Complete;
        let closure = self.closures.get_mut(&record).expect("it was added above");
        closure.default = None;
        Ok(Expr::new(
            ExprKind::Aggregate(std::mem::take(&mut closure.values)),
            record_type(record),
            span,
        ))
    }

    fn explicit_capture(&mut self, record: RecordId, capture: &'a ast::Capture) -> Result<()> {
        let (mode, span) = (capture.mode, capture.span);
        let Some(name) = &capture.name else {
            return self.capture(record, Captured::This, mode, span).map(drop);
        };
        let Some(initializer) = &capture.initializer else {
            let mut pending = Vec::from_iter(self.find_unqualified(name, Wanted::Anything));
            while let Some(entity) = pending.pop() {
                match entity {
                    Entity::Local(function, local) => {
                        _ = self.capture(record, Captured::Local(function, local), mode, span)?
                    }
                    Entity::Pack(all) => pending.extend(all.iter().rev().cloned()),
                    Entity::Part(whole, _) => pending.push((*whole).clone()),
                    Entity::Poisoned(cause) => return Err(self.consequence(&cause, span)),
                    Entity::Field(..) => {
                        return Err(unsupported(span, "capturing another lambda's own variable"));
                    }
                    _ => return Err(unknown(span, format!("unknown variable `{name}`"))),
                }
            }
            return Ok(());
        };
        let object = self.expression(initializer)?;
        let ty = if mode == CaptureMode::Reference {
            object.ty.reference_to()
        } else {
            decayed(&object.ty)
        };
        let value = self.convert(Operand::Expr(object), &ty)?;
        let index = self.add_capture(record, name.clone(), value);
        self.bind_parameter(self[record].scope, name, Entity::Field(record, vec![index]));
        Ok(())
    }

    /// A generic lambda's body is analysed later, so it captures whatever that body might mean.
    fn capture_named(&mut self, record: RecordId, syntax: &'a ast::Lambda) {
        let is_parameter = |name: &Name| {
            syntax.signature.parameters.iter().any(|each| each.name.as_ref() == Some(name))
        };
        let names = ast::names_in(&syntax.body).into_iter().filter(|name| !is_parameter(name));
        let mut pending: Vec<_> =
            names.map(|name| (self.find_unqualified(&name, Wanted::Anything), name)).collect();
        pending.reverse();
        while let Some((entity, name)) = pending.pop() {
            let what = match entity {
                Some(Entity::Local(function, local)) => Captured::Local(function, local),
                Some(Entity::Pack(all)) => {
                    pending.extend(all.iter().rev().map(|each| (Some(each.clone()), name.clone())));
                    continue;
                }
                Some(Entity::Part(whole, _)) => {
                    pending.push((Some((*whole).clone()), name));
                    continue;
                }
                Some(Entity::Field(..)) => Captured::This,
                Some(Entity::Functions(all)) if all.iter().any(|&each| self[each].has_object) => {
                    Captured::This
                }
                None if &*name == "this" => Captured::This,
                _ => continue,
            };
            let mode = syntax
                .default_capture
                .filter(|_| what != Captured::This)
                .unwrap_or(CaptureMode::Reference);
            if !self.closures[&record].fields.contains_key(&what) {
                // If the body needs what cannot be captured, it reports that itself.
                _ = self.capture(record, what, mode, syntax.span);
            }
        }
    }

    /// Whether `from` is a lambda with no captures, and `to` a pointer to a function that it can be.
    pub(in crate::sema) fn is_lambda_for(&mut self, from: &Type, to: &Type) -> bool {
        let closure = from
            .record()
            .filter(|id| self.closures.contains_key(id) && self.program[*id].fields.is_empty());
        closure.zip(to.pointee_signature()).is_some_and(|(id, signature)| {
            self.methods(id).into_iter().any(|call| {
                self[call].template.is_some()
                    || self
                        .prototype(call)
                        .is_ok_and(|own| own.takes(&signature.parameters, is_equivalent))
            })
        })
    }

    /// The address of a function that calls the lambda.
    pub(in crate::sema) fn lambda_pointer(&mut self, from: &Expr, to: &Type) -> Result<Expr> {
        let (Some(record), Some(signature)) = (from.ty.record(), to.pointee_signature().cloned())
        else {
            return Err(self.no_conversion(from, to));
        };
        let space =
            if self.context.is_device { ExecutionSpace::Device } else { ExecutionSpace::Host };
        let result = signature.result.clone();
        let id = self.synthesize(
            record,
            "invoke".into(),
            FunctionKind::Free,
            result.clone(),
            |this, id| {
                let span = this.program[id].declaration.span;
                this.program[id].parameters.clear();
                let mut arguments = Vec::new();
                for ty in signature.parameters {
                    let (local, place) = this.add_local(Local::new("argument", ty, span))?;
                    this.program[id].parameters.push(local);
                    arguments.push(Operand::Expr(referent(place)));
                }
                let closure = Expr::new(ExprKind::Aggregate(Vec::new()), record_type(record), span);
                let call = this.call_method(closure, "operator()", arguments, span)?;
                let kind = match result.is_void() {
                    true => StmtKind::Expr(call),
                    false => StmtKind::Return(Some(this.convert_expr(call, &result)?)),
                };
                Ok(vec![Stmt::new(kind, span)])
            },
        )?;
        self.program[id].space = space;
        Ok(Expr::new(ExprKind::Function(id), to.unqualified(), from.span))
    }

    /// The object of the innermost lambda, where a name means one of its own variables.
    pub(super) fn closure_object(&self, record: RecordId, span: Span) -> Option<Expr> {
        let site = self.site().filter(|site| site.closure == Some(record))?;
        Some(self.object_in(site.function, site.this?, span))
    }
}

/// The template parameters that are written, and one for each `auto` parameter.
fn generic_header(syntax: &ast::Lambda) -> Option<Header<'_>> {
    let invented =
        syntax.signature.parameters.iter().filter(|each| has_placeholder(&each.ty)).map(|each| {
            Parameter {
                name: Some(invented_name(each).into()),
                kind: &ast::TemplateParameterKind::Type,
                default: None,
                is_pack: each.is_pack,
            }
        });
    let header: Header =
        header_of(&syntax.template_parameters).iter().cloned().chain(invented).collect();
    (!header.is_empty()).then_some(header)
}
