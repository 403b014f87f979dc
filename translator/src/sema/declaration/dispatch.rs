//! Virtual functions. The whole program is known, so an object carries the number of its class where
//! C++ has a pointer to a table, and a virtual call is a `switch` over that number.

use super::{CallableId, FieldSyntax, State};
use crate::ir::{
    Block, Body, Callee, CaseValue, Expr, ExprKind, FunctionId, FunctionKind, IntKind, Label,
    Local, RecordId, Stmt, StmtKind, Type,
};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::context::Frame;
use crate::sema::error::{Result, unsupported};
use crate::sema::expression::{Operand, referent};
use crate::sema::lookup::Wanted;
use crate::sema::scope::Entity;
use crate::sema::type_rules::{record_type, size_type};
use crate::source::Span;

/// What depends on an object's class.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Call(CallableId),
    Delete,
    /// Whether it is this class, or derives from it.
    Is(RecordId),
    /// Its part of this class, or null.
    Part(RecordId),
    /// Its `type_info`.
    Type,
}

/// A function that answers a question for each class that derives from `record`.
#[derive(Clone, Copy, PartialEq)]
pub struct Dispatcher {
    record: RecordId,
    question: Question,
    function: FunctionId,
}

fn declares_virtual(syntax: &ast::Class) -> bool {
    let mut members = syntax.members.iter().flatten();
    members.any(|member| matches!(&member.kind, ast::DeclarationKind::Function(function) if function.specifiers.is_virtual))
}

impl<'a> Analyzer<'a> {
    /// Gives a class the field for its number, unless a base has it.
    pub(super) fn prepare_dispatch(&mut self, id: RecordId, syntax: &ast::Class) -> Result<()> {
        let mut inherited = self
            .bases(id)
            .into_iter()
            .filter_map(|(index, base)| Some((index, self[base].class_number.clone()?)));
        self[id].class_number = match (inherited.next(), inherited.next()) {
            (Some(_), Some(_)) if self.repeats_polymorphic_base(id) => {
                return Err(unsupported(
                    syntax.span,
                    "a class that has one polymorphic base twice",
                ));
            }
            (Some((index, path)), _) => Some([vec![index], path].concat()),
            (None, _) if declares_virtual(syntax) => {
                let span = Span { end: syntax.span.start, ..syntax.span };
                let name = "class_number".into();
                let index = self.add_field(id, name, size_type(), span, FieldSyntax::default());
                self.program[id].fields[index].is_class_number = true;
                Some(vec![index])
            }
            (None, _) => None,
        };
        if self[id].class_number.is_some() && !self.polymorphic.contains(&id) {
            self.polymorphic.push(id);
        }
        Ok(())
    }

    /// Each base that holds a class number, or the class itself if it does, with the path to that number.
    fn number_holders(&self, id: RecordId) -> Vec<(RecordId, Vec<usize>)> {
        if let Some(own @ [_]) = self[id].class_number.as_deref() {
            return vec![(id, own.to_vec())];
        }
        let of_base = |(index, base)| {
            let numbers = self.number_holders(base).into_iter();
            numbers.map(move |(holder, path)| (holder, [vec![index], path].concat()))
        };
        self.bases(id).into_iter().flat_map(of_base).collect()
    }

    fn repeats_polymorphic_base(&self, id: RecordId) -> bool {
        let mut holders = std::collections::HashSet::new();
        !self.number_holders(id).into_iter().all(|(holder, _)| holders.insert(holder))
    }

    fn class_number_of(&self, object: Expr) -> Option<Expr> {
        let path = self[object.ty.record()?].class_number.as_ref()?;
        Some(path.iter().fold(object, |object, &index| self.field(object, index)))
    }

    /// The statements with which a constructor or a destructor makes the object one of its own class.
    pub(super) fn claim_object(&mut self, record: RecordId, span: Span) -> Result<Vec<Stmt>> {
        let object = self.this_object(span)?;
        let Some((_, number)) = self.polymorphic.iter().zip(1..).find(|(id, _)| **id == record)
        else {
            return Ok(Vec::new());
        };
        let number = Expr::integer(number, IntKind::UnsignedLong, span);
        let claim = |(_, path): (RecordId, Vec<usize>)| {
            let field =
                path.iter().fold(object.clone(), |object, &index| self.field(object, index));
            Stmt::expression(field.assign(number.clone()))
        };
        Ok(self.number_holders(record).into_iter().map(claim).collect())
    }

    /// Whether the object may be of a class that derives from its type.
    pub(in crate::sema) fn may_be_derived(&self, object: &Expr) -> bool {
        let is_part = |record: &Expr, index: usize| {
            record.ty.record().is_some_and(|id| self.program[id].fields[index].is_base)
        };
        object.ty.record().is_some_and(|record| self[record].class_number.is_some())
            && match &object.kind {
                ExprKind::Field(record, index) => is_part(record, *index),
                kind => matches!(kind, ExprKind::Deref(_)),
            }
    }

    /// The method of `record` or of a base that has the name and the parameters of `method`.
    fn counterpart(&mut self, record: RecordId, method: CallableId) -> Option<CallableId> {
        let (name, own) = (self[method].name.clone(), self.prototype(method).ok()?);
        let converts = self[method].kind == ast::FunctionKind::Conversion;
        let namesakes = match self.find_in(self[record].scope, &name, Wanted::Anything) {
            _ if converts => self[record].conversions.clone(),
            Some(Entity::Functions(all)) => all,
            _ => Vec::new(),
        };
        for other in namesakes {
            // What a `using` brings from a base overrides nothing.
            if self[other].record == Some(record)
                && self[other].template.is_none()
                && self[other].qualifiers == self[method].qualifiers
                && self[other].syntax.reference == self[method].syntax.reference
                && self.prototype(other).is_ok_and(|theirs| {
                    theirs.links_with(&own) && (!converts || theirs.result == own.result)
                })
            {
                return Some(other);
            }
        }
        // Where the method's own class is among the bases, no other base overrides it.
        let (leading, others): (Vec<_>, _) =
            self.bases(record).into_iter().partition(|&(_, base)| {
                self[method].record.is_some_and(|own| self.base_path(base, own).is_some())
            });
        let bases = if leading.is_empty() { others } else { leading };
        bases.into_iter().find_map(|(_, base)| self.counterpart(base, method))
    }

    pub(in crate::sema) fn is_virtual(&mut self, method: CallableId) -> bool {
        let Some(record) =
            self[method].record.filter(|&record| self[record].class_number.is_some())
        else {
            return false;
        };
        self[method].is_virtual
            || self.bases(record).into_iter().any(|(_, base)| {
                self.counterpart(base, method).is_some_and(|hidden| self.is_virtual(hidden))
            })
    }

    pub(in crate::sema) fn dispatcher(
        &mut self,
        record: RecordId,
        question: Question,
    ) -> Result<FunctionId> {
        if let Some(known) =
            self.dispatchers.iter().find(|each| (each.record, each.question) == (record, question))
        {
            return Ok(known.function);
        }
        let (name, result, model) = match question {
            Question::Part(class) => {
                let name = format!("as {}", self.program[class].declaration.name);
                (name, record_type(class).qualified(true, false).pointer_to(), None)
            }
            Question::Type => {
                let info = self.type_info_type(self.program[record].declaration.span)?;
                ("type id".into(), info.qualified(true, false).reference_to(), None)
            }
            Question::Call(method) => {
                let id = self.function_id(method)?;
                let model = self.program[id].clone();
                (format!("{} virtually", model.declaration.name), model.result.clone(), Some(model))
            }
            Question::Delete => ("delete virtually".into(), Type::void(), None),
            Question::Is(class) => {
                (format!("is {}", self.program[class].declaration.name), Type::bool(), None)
            }
        };
        let function =
            self.synthesize(record, name.into(), FunctionKind::Method, result, |_, _| {
                Ok(Vec::new())
            })?;
        if let Some(model) = model {
            let own = &mut self.program[function];
            let parameters = model.parameters.iter().map(|&local| &model[local]);
            own.locals = parameters
                .map(|local| Local::new(local.name.clone(), local.ty.clone(), own.declaration.span))
                .collect();
            (own.parameters, own.space) = (own.local_ids().collect(), model.space);
        }
        if matches!(question, Question::Is(_) | Question::Part(_) | Question::Type) {
            self.program[function].locals[0].ty =
                record_type(record).qualified(true, false).reference_to();
        }
        self.dispatchers.push(Dispatcher { record, question, function });
        Ok(function)
    }

    /// The answer to a question that takes nothing but the object, which is a `record`.
    pub(in crate::sema) fn ask(
        &mut self,
        record: RecordId,
        question: Question,
        object: Expr,
    ) -> Result<Expr> {
        let (id, span) = (self.dispatcher(record, question)?, object.span);
        let object =
            self.convert_expr(object, &record_type(record).qualified(true, false).reference_to())?;
        Ok(Expr::new(
            ExprKind::Call(Callee::Direct(id), vec![object]),
            self.program[id].result.clone(),
            span,
        ))
    }

    /// Writes each dispatcher for the classes that are known now, which asks for their overrides.
    pub(in crate::sema) fn write_dispatchers(&mut self) {
        for dispatcher in self.dispatchers.clone() {
            let (id, scope) = (dispatcher.function, self[dispatcher.record].scope);
            let span = self.program[id].declaration.span;
            let body = self.elsewhere(scope, span, |this| {
                this.context.frame =
                    Some(Frame::new(id, Some(this.program[id].parameters[0]), None));
                this.dispatch(dispatcher, span)
            });
            self.program[id].body =
                body.map_or_else(|fault| Body::Failed(vec![*fault]), Body::Defined);
        }
    }

    fn dispatch(
        &mut self,
        Dispatcher { record, question, function }: Dispatcher,
        span: Span,
    ) -> Result<Block> {
        let (object, mut arms) = (self.this_object(span)?, Vec::new());
        for (derived, number) in self.polymorphic.clone().into_iter().zip(1..) {
            if !matches!(self[derived].state, State::Complete)
                || self.base_path(derived, record).is_none()
            {
                continue;
            }
            let pointer = record_type(derived).qualified(object.ty.is_const, false).pointer_to();
            let pointer = self.convert_scalar(object.clone().address(), &pointer)?;
            let method = if let Question::Call(method) = question { Some(method) } else { None };
            let value = match method.and_then(|method| self.counterpart(derived, method)) {
                _ if let Question::Is(class) = question => {
                    Expr::boolean(self.base_path(derived, class).is_some(), span)
                }
                _ if let Question::Part(class) = question => match self.base_path(derived, class) {
                    Some(_) => pointer,
                    None => Expr::new(ExprKind::Null, self.program[function].result.clone(), span),
                },
                _ if question == Question::Type => self.type_info(&record_type(derived), span)?,
                Some(target) if self[target].is_pure => continue,
                Some(target) => {
                    let parameters = self.program[function].parameters.iter().skip(1);
                    let forward = |&local| {
                        Operand::Expr(referent(Expr::new(
                            ExprKind::Local(local),
                            self.program[function][local].ty.clone(),
                            span,
                        )))
                    };
                    let arguments = parameters.map(forward).collect();
                    self.call(target, Some(pointer.dereference()), arguments, span)?
                }
                None => self.release(pointer, false, span)?,
            };
            let spelling = Expr::integer(number, IntKind::UnsignedLong, span);
            arms.push(StmtKind::Case(Some(CaseValue { value: number, spelling })));
            match self.program[function].result.clone() {
                result if result.is_void() => {
                    arms.extend([StmtKind::Expr(value), StmtKind::Return(None)])
                }
                result => arms.push(StmtKind::Return(Some(self.convert_expr(value, &result)?))),
            }
        }
        arms.extend([
            StmtKind::Case(None),
            StmtKind::Expr(self.call_library("__pure_virtual", Vec::new(), span)?),
        ]);
        let arms = Block::new(arms.into_iter().map(|kind| Stmt::new(kind, span)).collect(), span);
        let number = self
            .class_number_of(object)
            .ok_or_else(|| unsupported(span, "this virtual function"))?;
        let label = self.program[function].add_label(Label::default());
        Ok(Block::new(vec![Stmt::new(StmtKind::Switch(label, number.load(), arms), span)], span))
    }
}
