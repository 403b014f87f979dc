//! Statements. A fault in one is kept with the function, and the analysis goes on with the next.

mod catching;
mod exception;
mod jump;
mod range;
mod unfinished;

pub use exception::Exceptions;

use super::Analyzer;
use super::error::{Result, mismatch};
use crate::diagnostics::{Code, Diagnostic, Severity};
use crate::ir::{
    Block, Expr, ExprKind, Label, LabelId, Loop, LoopKind, Stmt, StmtKind, Type, UnaryOp,
};
use crate::parse::ast::{self, StatementKind as Syntax};
use crate::source::Span;

/// Later faults in one function are mostly consequences of these.
const FAULT_LIMIT: usize = 20;

impl<'a> Analyzer<'a> {
    /// The statements of a block, in the current scope.
    pub(super) fn block(&mut self, syntax: &'a ast::Block) -> Block {
        let mut statements = Vec::new();
        for statement in &syntax.statements {
            self.recovering(statement, &mut statements);
        }
        Block::new(statements, syntax.span)
    }

    fn recovering(&mut self, syntax: &'a ast::Statement, out: &mut Vec<Stmt>) {
        if let Err(fault) = self.statement(syntax, out) {
            match &mut self.context.frame {
                Some(frame) if frame.faults.len() < FAULT_LIMIT => frame.faults.push(*fault),
                Some(_) => {}
                None => self.diagnostics.push(*fault),
            }
        }
    }

    /// A branch or a loop's body, which is a scope even without braces.
    fn body(&mut self, syntax: &'a ast::Statement) -> Block {
        self.in_new_block(|this| match &syntax.kind {
            Syntax::Block(block) => this.block(block),
            _ => {
                let mut statements = Vec::new();
                this.recovering(syntax, &mut statements);
                Block::new(statements, syntax.span)
            }
        })
    }

    /// A statement that may declare variables before itself, for which it is the scope.
    fn scoped(
        &mut self,
        span: Span,
        work: impl FnOnce(&mut Self, &mut Vec<Stmt>) -> Result<StmtKind>,
    ) -> Result<StmtKind> {
        let mut before = Vec::new();
        let kind = self.in_new_block(|this| work(this, &mut before))?;
        if before.is_empty() {
            return Ok(kind);
        }
        before.push(Stmt::new(kind, span));
        Ok(StmtKind::Block(Block::new(before, span)))
    }

    fn statement(&mut self, syntax: &'a ast::Statement, out: &mut Vec<Stmt>) -> Result<()> {
        let span = syntax.span;
        let kind = match &syntax.kind {
            Syntax::Empty => return Ok(()),
            Syntax::Declaration(declaration) => return self.declare_in_block(declaration, out),
            Syntax::Expression(expression) => StmtKind::Expr(self.expression(expression)?),
            Syntax::Block(_) => StmtKind::Block(self.body(syntax)),
            Syntax::If { is_constexpr, initializer, condition, then, otherwise } => {
                self.scoped(span, |this, before| {
                    initializer
                        .iter()
                        .try_for_each(|initializer| this.statement(initializer, before))?;
                    let condition =
                        this.tested(condition, before).and_then(|value| this.truth(value))?;
                    if *is_constexpr {
                        let taken = if this.require_integer(&condition)? != 0 {
                            Some(then)
                        } else {
                            otherwise.as_ref()
                        };
                        let nothing = Block::new(Vec::new(), span);
                        return Ok(StmtKind::Block(
                            taken.map_or(nothing, |branch| this.body(branch)),
                        ));
                    }
                    Ok(StmtKind::If(
                        condition,
                        this.body(then),
                        otherwise.as_ref().map(|branch| this.body(branch)),
                    ))
                })?
            }
            Syntax::Switch { initializer, condition, body } => {
                self.scoped(span, |this, before| {
                    initializer
                        .iter()
                        .try_for_each(|initializer| this.statement(initializer, before))?;
                    let value = this.tested(condition, before)?;
                    this.switch(value, body)
                })?
            }
            Syntax::While { condition, body, unroll } => {
                self.for_loop(None, Some(condition), None, body, unroll)?
            }
            Syntax::For { initializer, condition, step, body, unroll } => self.for_loop(
                initializer.as_deref(),
                condition.as_ref(),
                step.as_ref(),
                body,
                unroll,
            )?,
            Syntax::DoWhile { body, condition, unroll } => {
                let (label, body) = self.loop_body(body)?;
                looped(label, LoopKind::DoWhile(self.condition(condition)?), body, unroll)
            }
            Syntax::RangeFor { variable, range, body, unroll } => {
                self.scoped(span, |this, before| {
                    let (label, kind, body) = this.range_for(variable, range, body, before)?;
                    Ok(looped(label, kind, body, unroll))
                })?
            }
            Syntax::Case { value, last } => return self.case(value, last.as_ref(), span, out),
            Syntax::Default => StmtKind::Case(None),
            Syntax::Label(name) => StmtKind::Label(self.named_label(name, true, span)?),
            Syntax::Goto(name) => StmtKind::Goto(self.named_label(name, false, span)?),
            Syntax::Break => StmtKind::Break(self.jump_target(false, span)?),
            Syntax::Continue => StmtKind::Continue(self.jump_target(true, span)?),
            Syntax::Return(value) => return self.return_statement(value.as_ref(), span, out),
            Syntax::Try { body, handlers } => self.try_statement(body, handlers, span)?,
            Syntax::Asm(asm) => self.inline_ptx(asm, span)?,
            Syntax::Pragma(_) => {
                let note = Diagnostic::error(
                    Code::SerialPragma,
                    span,
                    "what this pragma governs runs on one thread",
                );
                self.diagnostics.push(Diagnostic { severity: Severity::Note, ..note });
                return Ok(());
            }
        };
        out.push(Stmt::new(kind, span));
        Ok(())
    }

    /// What an `if`, a `switch` or a loop tests. A variable that it declares goes to `before`.
    fn tested(&mut self, condition: &'a ast::Condition, before: &mut Vec<Stmt>) -> Result<Expr> {
        let variable = match condition {
            ast::Condition::Expression(expression) => return self.expression(expression),
            ast::Condition::Variable(variable) => variable,
        };
        self.declare_local(variable, None, before)?;
        let name = variable
            .name
            .as_ref()
            .ok_or_else(|| mismatch(variable.span, "a condition has no name"))?;
        let operand = self.name_operand(name)?;
        self.settle_operand(operand)
    }

    fn new_label(&mut self, span: Span) -> Result<LabelId> {
        let function = self.frame(span)?.function;
        Ok(self.program[function].add_label(Label::default()))
    }

    fn loop_body(&mut self, syntax: &'a ast::Statement) -> Result<(LabelId, Block)> {
        let label = self.new_label(syntax.span)?;
        let frame = self.frame(syntax.span)?;
        frame.breaks.push(label);
        frame.continues.push(label);
        let body = self.body(syntax);
        let frame = self.frame(syntax.span)?;
        frame.breaks.pop();
        frame.continues.pop();
        Ok((label, body))
    }

    fn for_loop(
        &mut self,
        initializer: Option<&'a ast::Statement>,
        condition: Option<&'a ast::Condition>,
        step: Option<&'a ast::Expression>,
        body: &'a ast::Statement,
        unroll: &Option<ast::Unroll>,
    ) -> Result<StmtKind> {
        self.in_new_block(|this| {
            let (mut initial, mut each_time) = (Vec::new(), Vec::new());
            initializer
                .into_iter()
                .try_for_each(|initializer| this.statement(initializer, &mut initial))?;
            let step = step.map(|step| this.expression(step)).transpose()?;
            let value =
                condition.map(|condition| this.tested(condition, &mut each_time)).transpose()?;
            let mut condition = value.map(|value| this.truth(value)).transpose()?;
            let (label, mut body) = this.loop_body(body)?;
            if let Some(holds) = condition.take_if(|_| !each_time.is_empty()) {
                let span = holds.span;
                let fails =
                    Expr::new(ExprKind::Unary(UnaryOp::Not, Box::new(holds)), Type::bool(), span);
                let leave = Block::new(vec![Stmt::new(StmtKind::Break(label), span)], span);
                each_time.push(Stmt::new(StmtKind::If(fails, leave, None), span));
                body.statements.splice(0..0, each_time);
            }
            Ok(looped(label, LoopKind::For { initial, condition, step }, body, unroll))
        })
    }
}

fn looped(label: LabelId, kind: LoopKind, body: Block, unroll: &Option<ast::Unroll>) -> StmtKind {
    let unroll = unroll.as_ref().map(|unroll| unroll.count.map(u64::from));
    StmtKind::Loop(Box::new(Loop { label, kind, body, unroll }))
}
