//! `throw` and `try`.
//!
//! Whether an exception can meet a handler is known only for the whole program. So a `throw` gets
//! two forms, and a `try` its handlers, and [`super::catching`] then keeps what is needed.

use crate::diagnostics::Diagnostic;
use crate::ir::{
    Block, Callee, Expr, ExprKind, FunctionId, Label, LabelId, Local, Stmt, StmtKind, Type,
    TypeKind,
};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::error::{Result, unsupported};
use crate::sema::expression::{comma, string, value_of};
use crate::sema::type_rules::{bare, decayed, without_reference};
use crate::source::Span;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Exceptions {
    pub(super) guarded: Vec<Guarded>,
    /// The types of all thrown objects.
    pub(super) thrown: Vec<Thrown>,
    /// For each type that a handler takes, the function that finds one in an exception.
    pub(super) finders: Vec<(Type, FunctionId)>,
    /// The functions whose address is taken.
    pub(super) addressed: BTreeSet<FunctionId>,
    /// The exceptions whose handlers are being analysed, each with its function.
    handling: Vec<(FunctionId, Expr)>,
}

pub(super) struct Thrown {
    pub ty: Type,
    /// The library function that gives the object of an exception, if it has this type.
    pub getter: FunctionId,
    /// Its method `what`, called on the object that a null pointer leads to.
    pub what: Option<Expr>,
}

/// A `try`. It is a block with this label, whose first statement is the labelled body.
pub(super) struct Guarded {
    pub function: FunctionId,
    pub label: LabelId,
    /// They matter only if the handlers can run.
    pub faults: Vec<Diagnostic>,
    pub span: Span,
}

impl<'a> Analyzer<'a> {
    /// `__is_caught() ? throw and raise : terminate`.
    pub(in crate::sema) fn throw(
        &mut self,
        syntax: Option<&'a ast::Expression>,
        span: Span,
    ) -> Result<Expr> {
        let raise = self.call_library("__raise", Vec::new(), span)?;
        let Some(syntax) = syntax else {
            let function = self.current_function();
            let handled = self
                .exceptions
                .handling
                .last()
                .filter(|(owner, _)| Some(*owner) == function)
                .cloned();
            let (_, exception) =
                handled.ok_or_else(|| unsupported(span, "`throw;` outside its handler"))?;
            return Ok(comma(self.call_method(exception, "rethrow", Vec::new(), span)?, raise));
        };
        let object = self.expression(syntax)?;
        let ty = bare(&decayed(&object.ty));
        let name = string(self.describe(&ty).as_bytes(), span);
        self.note_thrown(&ty, span)?;
        let copy = self.convert_expr(object.clone(), &ty)?;
        let caught = comma(self.call_library("__throw", vec![copy, name.clone()], span)?, raise);
        let uncaught = match self.what_of(object.clone(), span) {
            Some(what) => self.call_library("__terminate", vec![name, what], span)?,
            None => {
                let no_text = Expr::new(ExprKind::Null, Type::new(TypeKind::Null), span);
                let end = self.call_library("__terminate", vec![name, no_text], span)?;
                comma(value_of(object).convert(&Type::void()), end)
            }
        };
        let choice = self.call_library("__is_caught", Vec::new(), span)?;
        let both = ExprKind::Conditional(Box::new(choice), Box::new(caught), Box::new(uncaught));
        Ok(Expr::new(both, Type::void(), span))
    }

    fn what_of(&mut self, object: Expr, span: Span) -> Option<Expr> {
        object.ty.record()?;
        let what = self.call_method(object, "what", Vec::new(), span).ok();
        what.filter(|text| text.ty.is_pointer())
    }

    fn note_thrown(&mut self, ty: &Type, span: Span) -> Result<()> {
        if self.exceptions.thrown.iter().any(|known| known.ty == *ty) {
            return Ok(());
        }
        let null = Expr::new(ExprKind::Null, ty.pointer_to(), span);
        let exception = self.call_library("__catch", Vec::new(), span)?;
        let exception = crate::sema::expression::materialize(exception).address().dereference();
        let get = self.call_library(
            "__caught_object",
            vec![exception, string(b"", span), null.clone()],
            span,
        )?;
        if let ExprKind::Call(Callee::Direct(getter), _) = get.kind {
            // The object has exactly this type, so no override can answer in its place.
            let mut what = self.what_of(
                Expr::new(ExprKind::Temporary(Box::new(null.dereference())), ty.clone(), span),
                span,
            );
            what.iter_mut().for_each(|call| {
                call.rewrite_exprs(&mut |part| {
                    if let ExprKind::Temporary(object) = &mut part.kind
                        && object.is_place()
                    {
                        *part = object.take();
                    }
                })
            });
            self.exceptions.thrown.push(Thrown { ty: ty.clone(), getter, what });
        }
        Ok(())
    }

    pub(super) fn try_statement(
        &mut self,
        body: &'a ast::Block,
        handlers: &'a [ast::Handler],
        span: Span,
    ) -> Result<StmtKind> {
        let function = self.frame(span)?.function;
        let [label, attempt] = ["handled", "attempt"]
            .map(|name| self.program[function].add_label(Label { name: Some(name.into()) }));
        let (start, end) =
            (Span { end: span.start, ..span }, Span { start: body.span.end, ..body.span });
        let marker = self.attempt_marker(attempt, start)?;
        let body = self.in_new_block(|this| this.block(body));
        let (whole, body) = (body.span, Stmt::new(StmtKind::Block(body), start));
        let guarded = Block::new(vec![marker, body, Stmt::new(StmtKind::Break(label), end)], whole);
        let mut statements = vec![Stmt::new(StmtKind::Labeled(attempt, guarded), start)];

        let earlier = self.frame(span)?.faults.len();
        let outcome = self.handlers(handlers, label, end, &mut statements);
        let mut faults = self.frame(span)?.faults.split_off(earlier);
        faults.extend(outcome.err().map(|fault| *fault));
        self.exceptions.guarded.push(Guarded {
            function,
            label,
            faults,
            span: Span { end: whole.start, ..span },
        });
        Ok(StmtKind::Labeled(label, Block::new(statements, span)))
    }

    /// The first statement of the block `attempt`. It shows every later pass that an exception can leave the block.
    pub(super) fn attempt_marker(&mut self, attempt: LabelId, span: Span) -> Result<Stmt> {
        let may_throw = self.call_library("__may_throw", Vec::new(), span)?;
        let leave = Block::new(vec![Stmt::new(StmtKind::Break(attempt), span)], span);
        Ok(Stmt::new(StmtKind::If(may_throw, leave, None), span))
    }

    fn handlers(
        &mut self,
        all: &'a [ast::Handler],
        label: LabelId,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let caught = self.call_library("__catch", Vec::new(), span)?;
        let exception = self.hidden_local("exception", caught.ty.clone(), caught, out)?;
        let function = self.frame(span)?.function;
        self.exceptions.handling.push((function, exception.clone()));
        let outcome = all.iter().try_for_each(|each| {
            self.in_new_block(|this| this.handler(each, &exception, label, out))
        });
        let passing_on = self.throw(None, span);
        self.exceptions.handling.pop();
        outcome?;
        out.push(Stmt::new(StmtKind::Expr(passing_on?), span));
        Ok(())
    }

    fn handler(
        &mut self,
        syntax: &'a ast::Handler,
        exception: &Expr,
        label: LabelId,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let whole = syntax.body.span;
        let (span, mut first, mut test) = (Span { end: whole.start, ..whole }, Vec::new(), None);
        if let Some(parameter) = &syntax.parameter {
            let ty = self.resolve_type(&parameter.ty)?;
            let (wanted, pointer) =
                (bare(without_reference(&ty)), bare(without_reference(&ty)).pointer_to());
            let finder = self.finder(&wanted, &exception.ty, span)?;
            let argument = self.convert_expr(exception.clone(), &exception.ty.reference_to())?;
            let find = Expr::new(
                ExprKind::Call(Callee::Direct(finder), vec![argument]),
                pointer.clone(),
                span,
            );
            let found = self.hidden_local("caught", pointer, find, out)?.load();
            test = Some(found.clone().convert(&Type::bool()));
            if let Some(name) = &parameter.name {
                let value = self.convert_expr(found.dereference(), &ty)?;
                let local = self.bind_local(Local::new(name.clone(), ty, parameter.name_span))?;
                first.push(Stmt::new(StmtKind::Let(local, value), span));
            }
        }
        let mut body = self.block(&syntax.body);
        body.statements.splice(0..0, first);
        body.statements.push(Stmt::new(StmtKind::Break(label), Span { start: whole.end, ..whole }));
        let kind = match test {
            Some(test) => StmtKind::If(test, body, None),
            None => StmtKind::Block(body),
        };
        out.push(Stmt::new(kind, span));
        Ok(())
    }
}
