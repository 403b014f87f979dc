//! An exception that leaves a constructor ends the object's members, but does not run its destructor.

use crate::ir::*;
use crate::sema::Analyzer;
use crate::sema::context::Frame;
use crate::sema::error::Result;
use crate::source::Span;
use std::collections::HashSet;

impl Analyzer<'_> {
    /// Guards each constructor in which Rust would drop the whole object.
    pub(super) fn guard_constructors(&mut self, throwing: &HashSet<FunctionId>) {
        for id in self.program.function_ids() {
            let function = &self.program[id];
            let Some(record) = function.declaration.parent else { continue };
            let class = &self.program[record];
            // Once another constructor has ended, the object is whole.
            let delegates = function.member_initializers.is_empty() && !class.fields.is_empty();
            let is_guarded = function.throws
                && function.kind == FunctionKind::Constructor
                && class.destructor.is_some()
                && !delegates;
            let Some(mut body) = function.block().filter(|_| is_guarded).cloned() else { continue };
            let may_throw = |statement: &Stmt| {
                let callees = self.callees(Child::Statements(std::slice::from_ref(statement)));
                callees.iter().any(|callee| throwing.contains(callee))
            };
            let Some(first) = body.statements.iter().position(may_throw) else { continue };
            // The body's variables end before the members do.
            let declares = |statement: &Stmt| matches!(statement.kind, StmtKind::Let(..));
            let first = body.statements[..first].iter().position(declares).unwrap_or(first);
            let (this, end) = (function.parameters[0], Span { start: body.span.end, ..body.span });
            let rest = body.statements.split_off(first);
            let guarded = self.elsewhere(Default::default(), end, |analyzer| {
                analyzer.context.frame = Some(Frame::new(id, Some(this), None));
                analyzer.guarded(id, record, rest, end)
            });
            self.program[id].body = match guarded {
                Ok(statements) => {
                    body.statements.extend(statements);
                    Body::Defined(body)
                }
                Err(fault) => Body::Failed(vec![*fault]),
            };
        }
    }

    /// `statements` as the body of a `try` whose handler takes the object apart.
    fn guarded(
        &mut self,
        constructor: FunctionId,
        record: RecordId,
        mut statements: Vec<Stmt>,
        end: Span,
    ) -> Result<Vec<Stmt>> {
        let start = Span { end: statements[0].span.start, ..statements[0].span };
        let attempt = self.program[constructor].add_label(Label { name: Some("attempt".into()) });
        statements.insert(0, self.attempt_marker(attempt, start)?);
        statements.push(Stmt::new(StmtKind::Return(None), end));
        let body = Block::new(statements, start.to(end));
        let mut out = vec![Stmt::new(StmtKind::Labeled(attempt, body), start)];
        let object = self.this_object(end)?;
        for index in (0..self.program[record].fields.len()).rev() {
            let member = self.field(object.clone(), index);
            if !self.program[record].is_union && !self.is_trivially_copyable(&member.ty) {
                out.push(Stmt::expression(self.destroy(member, end)?));
            }
        }
        out.push(Stmt::expression(self.call_library("__forget", vec![object], end)?));
        out.push(Stmt::expression(self.call_library("__raise", Vec::new(), end)?));
        Ok(out)
    }
}
