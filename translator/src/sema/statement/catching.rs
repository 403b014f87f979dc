//! Decides, for the whole program, which exceptions can meet a handler, and how they get there.

use super::exception::Guarded;
use crate::diagnostics::{Diagnostic, Severity};
use crate::ir::*;
use crate::sema::Analyzer;
use crate::sema::context::Frame;
use crate::sema::error::{Result, noted, unsupported};
use crate::sema::expression::{referent, string, value_of};
use crate::source::Span;
use std::collections::HashSet;

impl Analyzer<'_> {
    /// The function that gives the `ty` in an exception, or null. Its body waits for all thrown types.
    pub(super) fn finder(&mut self, ty: &Type, exception: &Type, span: Span) -> Result<FunctionId> {
        if let Some((_, known)) = self.exceptions.finders.iter().find(|(known, _)| known == ty) {
            return Ok(*known);
        }
        let name = format!("catch {}", self.describe(ty).replace('*', " pointer")).into();
        let declaration =
            Declaration { name, span: self.span_of_support(span), ..Default::default() };
        let mut function =
            Function::new(declaration, FunctionKind::Free, ExecutionSpace::Host, ty.pointer_to());
        let parameter = function.add_local(Local::new("exception", exception.reference_to(), span));
        function.parameters.push(parameter);
        let id = self.program.add_function(function);
        self.exceptions.finders.push((ty.clone(), id));
        Ok(id)
    }

    /// Just after the function that is being analysed.
    fn span_of_support(&self, span: Span) -> Span {
        let whole = self.current_function().map_or(span, |id| self.program[id].declaration.span);
        Span { start: whole.end, ..whole }
    }

    pub(in crate::sema) fn settle_exceptions(&mut self) {
        let throwing = self.throwing_functions();
        let (mut live, mut reached) = (HashSet::new(), Vec::new());
        let mut failures = Vec::new();
        // Inner ones come first, and so are settled before the bodies that hold them are judged.
        for Guarded { function, label, faults, span } in
            std::mem::take(&mut self.exceptions.guarded)
        {
            let Some(mut block) = self.program[function].block().cloned() else { continue };
            let mut is_live = false;
            block.rewrite_scopes(&mut |scope| {
                for statement in scope {
                    let StmtKind::Labeled(own, whole) = &mut statement.kind else { continue };
                    let Some(StmtKind::Labeled(_, body)) = whole
                        .statements
                        .first_mut()
                        .map(|first| &mut first.kind)
                        .filter(|_| *own == label)
                    else {
                        continue;
                    };
                    let callees = self.callees(Child::Statements(&body.statements));
                    is_live = callees.iter().any(|id| throwing.contains(id));
                    if is_live {
                        reached.extend(callees);
                    } else {
                        statement.kind = body.statements.remove(1).kind;
                    }
                }
            });
            self.program[function].body = Body::Defined(block);
            if is_live {
                live.insert(function);
                failures.extend((!faults.is_empty()).then_some((function, faults)));
            } else if !self.is_library(span) {
                let note = unsupported(span, "catching");
                self.diagnostics.push(Diagnostic {
                    severity: Severity::Note,
                    message: "these handlers are left out, since nothing here throws".into(),
                    ..*noted(note, "where the standard library would throw, the translation panics")
                });
            }
        }
        self.mark_throwers(reached, &throwing, &mut failures);
        for id in self.program.function_ids() {
            let is_caught = live.contains(&id) || self.program[id].throws;
            self.choose_throws(id, is_caught);
        }
        self.guard_constructors(&throwing);
        if let Some(&first) = live.iter().min() {
            self.write_support(first);
        }
        for (function, faults) in failures {
            self.program[function].body = Body::Failed(faults);
        }
    }

    /// What `code` may call. A call through a pointer may be of any function whose address is taken.
    pub(super) fn callees(&self, code: Child) -> Vec<FunctionId> {
        let mut callees = Vec::new();
        code.walk(&mut |node| {
            let Node::Expr(expr) = node else { return };
            match &expr.kind {
                ExprKind::Call(Callee::Direct(id), _) => callees.push(*id),
                ExprKind::Call(Callee::Indirect(_), _) => {
                    callees.extend(&self.exceptions.addressed)
                }
                ExprKind::Load(_) => callees
                    .extend(expr.ty.record().and_then(|id| self.program[id].copy_constructor)),
                _ => {}
            }
        });
        callees
    }

    fn callees_of(&self, id: FunctionId) -> Vec<FunctionId> {
        let function = &self.program[id];
        let body = function.block().map(|block| Child::Statements(&block.statements));
        let parts = function.member_initializers.iter().map(Child::Expr).chain(body);
        parts.flat_map(|part| self.callees(part)).collect()
    }

    /// `__raise`, and the functions from which a call may lead to it.
    fn throwing_functions(&mut self) -> HashSet<FunctionId> {
        if self.exceptions.guarded.is_empty() {
            return HashSet::new();
        }
        for block in self.program.functions.iter().filter_map(Function::block) {
            block.walk_exprs(&mut |expr| {
                if let ExprKind::Function(id) = expr.kind {
                    self.exceptions.addressed.insert(id);
                }
            });
        }
        let callees: Vec<_> =
            self.program.function_ids().map(|id| (id, self.callees_of(id))).collect();
        // A handler passes on only what was thrown, so it is no source.
        let mut throwing: HashSet<_> = self
            .program
            .function_ids()
            .filter(|&id| self.program[id].is_intrinsic("throw"))
            .collect();
        loop {
            let count = throwing.len();
            for (id, callees) in &callees {
                if self.program[*id].kind != FunctionKind::Destructor
                    && callees.iter().any(|id| throwing.contains(id))
                {
                    throwing.insert(*id);
                }
            }
            if throwing.len() == count {
                return throwing;
            }
        }
    }

    /// Marks the functions through which an exception passes on its way to a handler.
    fn mark_throwers(
        &mut self,
        mut pending: Vec<FunctionId>,
        throwing: &HashSet<FunctionId>,
        failures: &mut Vec<(FunctionId, Vec<Diagnostic>)>,
    ) {
        let mut seen = HashSet::new();
        while let Some(id) = pending.pop() {
            // A library function whose Rust form panics is translated from its body, which throws.
            if throwing.contains(&id) && self.program[id].block().is_some() {
                self.program[id].declaration.mapping = None;
            }
            let function = &self.program[id];
            if !throwing.contains(&id) || function.declaration.mapping.is_some() || !seen.insert(id)
            {
                continue;
            }
            let is_copy = function
                .declaration
                .parent
                .is_some_and(|class| self.program[class].copy_constructor == Some(id));
            if is_copy || self.exceptions.addressed.contains(&id) {
                let what = "catching an exception from a copy constructor, or from a call through a pointer,";
                failures.push((id, vec![*unsupported(function.declaration.span, what)]));
            } else {
                pending.extend(self.callees_of(id));
                self.program[id].throws = true;
            }
        }
    }

    /// Keeps one of the two forms of each `throw` in a function.
    fn choose_throws(&mut self, id: FunctionId, is_caught: bool) {
        if self.exceptions.thrown.is_empty() {
            return;
        }
        let mut function = self.program[id].clone();
        let mut choose = |expr: &mut Expr| {
            if let ExprKind::Conditional(choice, caught, uncaught) = &mut expr.kind
                && matches!(choice.kind, ExprKind::Call(Callee::Direct(id), _) if self.program[id].is_intrinsic("is_caught"))
            {
                *expr = if is_caught { caught.take() } else { uncaught.take() };
            }
        };
        function.member_initializers.iter_mut().for_each(|value| value.rewrite_exprs(&mut choose));
        for body in [&mut function.body].into_iter().chain(&mut function.device_body) {
            if let Body::Defined(block) = body {
                block.rewrite_exprs(&mut choose);
            }
        }
        self.program[id] = function;
    }

    /// Writes the finders, and the function that ends the program, beside the first that catches.
    fn write_support(&mut self, beside: FunctionId) {
        let whole = self.program[beside].declaration.span;
        let declaration = Declaration {
            name: "uncaught".into(),
            span: Span { start: whole.end, ..whole },
            ..Default::default()
        };
        let uncaught =
            Function::new(declaration, FunctionKind::Free, ExecutionSpace::Host, Type::void());
        let uncaught = self.program.add_function(uncaught);
        self.program.uncaught = Some(uncaught);
        let finders = self.exceptions.finders.clone().into_iter().map(|(ty, id)| (Some(ty), id));
        for (wanted, id) in finders.chain([(None, uncaught)]) {
            let span = self.program[id].declaration.span;
            let statements = self.elsewhere(Default::default(), span, |this| {
                this.context.frame = Some(Frame::new(id, None, None));
                match &wanted {
                    Some(wanted) => this.finding(id, wanted, span),
                    None => this.terminating(span),
                }
            });
            self.program[id].body = statements.map_or_else(
                |fault| Body::Failed(vec![*fault]),
                |all| Body::Defined(Block::new(all, span)),
            );
        }
    }

    /// Declares a pointer to the exception's object, which is null unless that has the `index`th type.
    fn object_of(&mut self, exception: &Expr, index: usize, out: &mut Vec<Stmt>) -> Result<Expr> {
        let (thrown, span) = (&self.exceptions.thrown[index], exception.span);
        let (pointer, getter) = (thrown.ty.pointer_to(), thrown.getter);
        let name = value_of(string(self.describe(&thrown.ty).as_bytes(), span));
        let exception = self.convert_expr(exception.clone(), &exception.ty.reference_to())?;
        let arguments = vec![exception, name, Expr::new(ExprKind::Null, pointer.clone(), span)];
        let call =
            Expr::new(ExprKind::Call(Callee::Direct(getter), arguments), pointer.clone(), span);
        Ok(self.hidden_local("object", pointer, call, out)?.load())
    }

    fn finding(&mut self, id: FunctionId, wanted: &Type, span: Span) -> Result<Vec<Stmt>> {
        let parameter = self.program[id].parameters[0];
        let exception = referent(Expr::new(
            ExprKind::Local(parameter),
            self.program[id][parameter].ty.clone(),
            span,
        ));
        let give = |value| Stmt::new(StmtKind::Return(Some(value)), span);
        let mut out = Vec::new();
        for index in 0..self.exceptions.thrown.len() {
            let ty = self.exceptions.thrown[index].ty.clone();
            let pointee = |ty: &Type| ty.pointee().filter(|_| ty.is_pointer()).cloned();
            let fits = match pointee(&ty).zip(pointee(wanted)) {
                Some((from, to)) => {
                    (to.is_const || !from.is_const)
                        && (to.is_void() || self.relation(&from, &to).is_some())
                }
                None => {
                    ty == *wanted || ty.record().is_some() && self.relation(&ty, wanted).is_some()
                }
            };
            if fits {
                let object = self.object_of(&exception, index, &mut out)?;
                let part = self
                    .as_base(object.clone().dereference(), wanted)
                    .address()
                    .convert(&wanted.pointer_to());
                out.push(Stmt::new(
                    StmtKind::If(
                        object.convert(&Type::bool()),
                        Block::new(vec![give(part)], span),
                        None,
                    ),
                    span,
                ));
            }
        }
        out.push(give(Expr::new(ExprKind::Null, wanted.pointer_to(), span)));
        Ok(out)
    }

    fn terminating(&mut self, span: Span) -> Result<Vec<Stmt>> {
        let mut out = Vec::new();
        let caught = self.call_library("__catch", Vec::new(), span)?;
        let exception = self.hidden_local("exception", caught.ty.clone(), caught, &mut out)?;
        let name = self.call_method(exception.clone(), "type_name", Vec::new(), span)?;
        for index in 0..self.exceptions.thrown.len() {
            let Some(mut what) = self.exceptions.thrown[index].what.clone() else { continue };
            let object = self.object_of(&exception, index, &mut out)?;
            what.rewrite_exprs(&mut |part| {
                *part = match part.kind {
                    ExprKind::Null => object.clone(),
                    _ => Expr { span, ..part.take() },
                }
            });
            let end = Stmt::expression(self.call_library(
                "__terminate",
                vec![name.clone(), what],
                span,
            )?);
            out.push(Stmt::new(
                StmtKind::If(object.convert(&Type::bool()), Block::new(vec![end], span), None),
                span,
            ));
        }
        let no_text = Expr::new(ExprKind::Null, Type::new(TypeKind::Null), span);
        out.push(Stmt::expression(self.call_library("__terminate", vec![name, no_text], span)?));
        Ok(out)
    }
}
