//! Which values that a function stores in its variables are never read.

use super::flow::opens_attempt;
use super::places::library_call;
use crate::ir::*;
use std::collections::{HashMap, HashSet};

#[derive(Clone, Default)]
pub struct Liveness {
    /// Variables whose first value is a mere placeholder, and is overwritten on every path.
    pub deferred: HashSet<LocalId>,
    /// Variables that some path assigns twice, not counting the declaration.
    pub reassigned: HashSet<LocalId>,
    /// Variables that are only ever stored to.
    pub never_read: HashSet<LocalId>,
    /// Whether another variable gets a value that nothing reads.
    pub has_dead_store: bool,
}

impl Liveness {
    /// An array that `is_buffer` is Rust's own, so that a store to an element does not use it.
    pub fn of(
        program: &Program,
        function: &Function,
        body: &Block,
        is_buffer: &dyn Fn(LocalId) -> bool,
    ) -> Self {
        let mut walk = Walk {
            program,
            is_buffer,
            targets: HashMap::new(),
            attempts: Vec::new(),
            found: Findings::default(),
        };
        let at_entry = walk.statements(&body.statements, Future::default(), true);
        let Findings { read, mut dead, mut placeholders, kept, mut reassigned } = walk.found;
        dead.extend(function.parameters.iter().filter(|&&id| !at_entry.reads.contains(id)));
        let can_defer = |id: &LocalId| {
            let Local { ty, alignment, .. } = &function[*id];
            read.contains(id) && !kept.contains(id) && !ty.is_volatile && alignment.is_none()
        };
        dead.extend(placeholders.extract_if(|id| !can_defer(id)));
        // A temporary that is declared ahead of its expression gets its one value there.
        body.walk_statements(&mut |statement| {
            if let StmtKind::Let(id, Expr { kind: ExprKind::Uninitialized, .. }) = &statement.kind
                && function[*id].is_temporary
            {
                placeholders.insert(*id);
                dead.remove(id);
                reassigned.remove(id);
            }
        });
        Self {
            deferred: placeholders,
            reassigned,
            never_read: function.local_ids().filter(|id| !read.contains(id)).collect(),
            has_dead_store: !dead.is_disjoint(&read),
        }
    }
}

#[derive(Clone, Default)]
struct LocalSet(Vec<u64>);

impl LocalSet {
    fn contains(&self, id: LocalId) -> bool {
        self.0.get(id.0 as usize / 64).is_some_and(|word| word >> (id.0 % 64) & 1 == 1)
    }

    fn set(&mut self, id: LocalId, is_member: bool) {
        let (index, bit) = (id.0 as usize / 64, id.0 % 64);
        self.0.resize(self.0.len().max(index + 1), 0);
        self.0[index] = self.0[index] & !(1 << bit) | u64::from(is_member) << bit;
    }

    fn join(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0.iter_mut().zip(&other.0).for_each(|(word, other)| *word |= other);
    }
}

/// What may happen to each variable from some point on.
#[derive(Clone, Default)]
struct Future {
    reads: LocalSet,
    assignments: LocalSet,
}

impl Future {
    fn joined(mut self, other: &Self) -> Self {
        self.reads.join(&other.reads);
        self.assignments.join(&other.assignments);
        self
    }
}

#[derive(Default)]
struct Findings {
    read: HashSet<LocalId>,
    dead: HashSet<LocalId>,
    placeholders: HashSet<LocalId>,
    /// Variables with a declaration whose value must stay.
    kept: HashSet<LocalId>,
    reassigned: HashSet<LocalId>,
}

struct Walk<'a> {
    program: &'a Program,
    is_buffer: &'a dyn Fn(LocalId) -> bool,
    /// The enclosing `try` blocks, which a call that throws leaves.
    attempts: Vec<LabelId>,
    /// What follows a `break` to each label, and a `continue`.
    targets: HashMap<LabelId, (Future, Future)>,
    found: Findings,
}

impl Walk<'_> {
    /// Goes backwards. Unless `is_final`, the back edges of loops are left out, and nothing is found.
    fn statements(&mut self, statements: &[Stmt], after: Future, is_final: bool) -> Future {
        statements.iter().rev().fold(after, |after, each| self.statement(each, after, is_final))
    }

    fn statement(&mut self, statement: &Stmt, mut after: Future, is_final: bool) -> Future {
        match &statement.kind {
            StmtKind::Let(id, value) => {
                if is_final {
                    self.judge_declaration(*id, value, after.reads.contains(*id));
                }
                after.reads.set(*id, false);
                after.assignments.set(*id, false);
                self.reads(value, after, is_final)
            }
            StmtKind::Expr(expr) => self.effect(expr, after, is_final),
            StmtKind::LetVariableArray(_, count) => self.reads(count, after, is_final),
            StmtKind::Return(Some(value)) => self.reads(value, Future::default(), is_final),
            StmtKind::Return(None) => Future::default(),
            StmtKind::Break(label) => self.targets.get(label).map_or(after, |to| to.0.clone()),
            StmtKind::Continue(label) => self.targets.get(label).map_or(after, |to| to.1.clone()),
            StmtKind::Block(block) => self.statements(&block.statements, after, is_final),
            StmtKind::Labeled(label, block) => {
                self.targets.insert(*label, (after.clone(), Future::default()));
                let depth = self.attempts.len();
                let is_attempt =
                    block.statements.iter().any(|each| opens_attempt(self.program, each));
                self.attempts.extend(is_attempt.then_some(*label));
                let before = self.statements(&block.statements, after, is_final);
                self.attempts.truncate(depth);
                before
            }
            StmtKind::If(..) if opens_attempt(self.program, statement) => after,
            StmtKind::If(condition, then, otherwise) => {
                let otherwise = otherwise.as_ref().map_or(&[][..], |block| &block.statements);
                let then = self.statements(&then.statements, after.clone(), is_final);
                let otherwise = self.statements(otherwise, after, is_final);
                self.test(condition, then, otherwise, is_final)
            }
            StmtKind::Match(value, arms) => {
                let has_default = arms.iter().any(|arm| arm.values.is_empty());
                let mut any = if has_default { Future::default() } else { after.clone() };
                for arm in arms {
                    any =
                        self.statements(&arm.body.statements, after.clone(), is_final).joined(&any);
                }
                self.reads(value, any, is_final)
            }
            StmtKind::Loop(repeated) => self.repetition(repeated, after, is_final),
            StmtKind::Static(id) => match &self.program[*id].initializer {
                Initializer::Dynamic(value) => self.reads(value, after, is_final),
                _ => after,
            },
            StmtKind::Switch(..) | StmtKind::Case(_) | StmtKind::Label(_) | StmtKind::Goto(_) => {
                after
            }
        }
    }

    fn repetition(&mut self, repeated: &Loop, after: Future, is_final: bool) -> Future {
        let mut at_head = self.iteration(repeated, &after, Future::default(), false);
        if is_final {
            at_head = self.iteration(repeated, &after, at_head, true);
        }
        let operands = match &repeated.kind {
            LoopKind::Counted(range) => {
                [&range.start, &range.end].into_iter().chain(&range.stride).collect()
            }
            LoopKind::Each(_, range) => vec![range],
            LoopKind::For { .. } | LoopKind::DoWhile(_) => Vec::new(),
        };
        operands.into_iter().fold(at_head, |after, operand| self.reads(operand, after, is_final))
    }

    fn iteration(
        &mut self,
        repeated: &Loop,
        after: &Future,
        next: Future,
        is_final: bool,
    ) -> Future {
        self.targets.insert(repeated.label, (after.clone(), next.clone()));
        let mut body = self.statements(&repeated.body.statements, next, is_final);
        match &repeated.kind {
            LoopKind::For { condition: None, .. } => body,
            LoopKind::For { condition: Some(condition), .. } | LoopKind::DoWhile(condition) => {
                self.test(condition, body, after.clone(), is_final)
            }
            LoopKind::Counted(CountedRange { variable, .. }) | LoopKind::Each(variable, _) => {
                self.found.kept.insert(*variable);
                body.reads.set(*variable, false);
                body.joined(after)
            }
        }
    }

    fn judge_declaration(&mut self, id: LocalId, value: &Expr, is_read: bool) {
        if !is_read && is_placeholder(self.program, value) {
            self.found.placeholders.insert(id);
        } else {
            self.found.kept.insert(id);
            self.found.dead.extend((!is_read).then_some(id));
        }
    }

    fn effect(&mut self, expr: &Expr, mut after: Future, is_final: bool) -> Future {
        let (ExprKind::Assign(target, value) | ExprKind::CompoundAssign(_, target, value)) =
            &expr.kind
        else {
            let ends = library_call(self.program, expr)
                .is_some_and(|(_, mapping, _)| mapping.has("noreturn"));
            return self.reads(expr, if ends { Future::default() } else { after }, is_final);
        };
        let mut whole = &**target;
        while let ExprKind::Field(record, _) = &whole.kind {
            whole = record;
        }
        let mut index = None;
        if let ExprKind::Index(pointer, offset) = &whole.kind
            && let ExprKind::Decay(array) = &pointer.kind
            && matches!(array.kind, ExprKind::Local(id) if (self.is_buffer)(id))
        {
            (whole, index) = (array, Some(&**offset));
        }
        let ExprKind::Local(id) = whole.kind else { return self.reads(expr, after, is_final) };
        let replaces =
            matches!((&expr.kind, &target.kind), (ExprKind::Assign(..), ExprKind::Local(_)));
        if is_final {
            self.found.dead.extend((!after.reads.contains(id)).then_some(id));
            self.found.reassigned.extend(after.assignments.contains(id).then_some(id));
        }
        if replaces {
            after.reads.set(id, false);
            after.assignments.set(id, true);
        } else if is_final {
            // Rust allows these only on a variable that has a value, whoever reads the result.
            self.found.kept.extend((!after.reads.contains(id)).then_some(id));
        }
        index
            .into_iter()
            .chain([&**value])
            .fold(after, |after, part| self.reads(part, after, is_final))
    }

    /// What may happen before a condition, from what follows each of its outcomes.
    fn test(&mut self, condition: &Expr, holds: Future, fails: Future, is_final: bool) -> Future {
        match &condition.kind {
            ExprKind::Unary(UnaryOp::Not, inner) => self.test(inner, fails, holds, is_final),
            ExprKind::Binary(BinaryOp::And, first, second) => {
                let second = self.test(second, holds, fails.clone(), is_final);
                self.test(first, second, fails, is_final)
            }
            ExprKind::Binary(BinaryOp::Or, first, second) => {
                let second = self.test(second, holds.clone(), fails, is_final);
                self.test(first, holds, second, is_final)
            }
            _ => self.reads(condition, holds.joined(&fails), is_final),
        }
    }

    /// Follows the statements inside `expr`, as far as it is certain when they run.
    fn reads(&mut self, expr: &Expr, after: Future, is_final: bool) -> Future {
        use ExprKind::*;
        match &expr.kind {
            Block(block, value) => {
                let after =
                    value.iter().fold(after, |after, value| self.reads(value, after, is_final));
                self.statements(&block.statements, after, is_final)
            }
            Binary(op, ..) if op.is_logical() => self.test(expr, after.clone(), after, is_final),
            Conditional(condition, then, otherwise) => {
                let then = self.reads(then, after.clone(), is_final);
                let otherwise = self.reads(otherwise, after, is_final);
                self.test(condition, then, otherwise, is_final)
            }
            Binary(_, first, second) | Index(first, second) | PointerOffset(_, first, second) => {
                let after = self.reads(second, after, is_final);
                self.reads(first, after, is_final)
            }
            Unary(_, inner) | Convert(inner) | Load(inner) | Deref(inner) | Field(inner, _) => {
                self.reads(inner, after, is_final)
            }
            _ => self.mentions(expr, after),
        }
    }

    /// Every mention inside an expression counts as a read, and none as the end of a value.
    fn mentions(&mut self, expr: &Expr, mut after: Future) -> Future {
        Child::Expr(expr).walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Local(id), .. }) => {
                self.found.read.insert(*id);
                after.reads.set(*id, true);
            }
            Node::Expr(Expr { kind: ExprKind::Assign(target, _), .. }) => {
                if let ExprKind::Local(id) = target.kind {
                    self.found.reassigned.insert(id);
                }
            }
            Node::Expr(Expr { kind: ExprKind::Call(Callee::Direct(id), _), .. })
                if self.program[*id].throws || self.program[*id].is_intrinsic("raise") =>
            {
                if let Some((caught, _)) = self.attempts.last().and_then(|id| self.targets.get(id))
                {
                    after = std::mem::take(&mut after).joined(caught);
                }
            }
            Node::Stmt(Stmt {
                kind: StmtKind::Break(label) | StmtKind::Continue(label), ..
            }) => {
                if let Some((broken, continued)) = self.targets.get(label) {
                    after = std::mem::take(&mut after).joined(broken).joined(continued);
                }
            }
            _ => {}
        });
        after
    }
}

/// A value that C programs give to a variable only so that it has one.
pub fn is_placeholder(program: &Program, value: &Expr) -> bool {
    use ExprKind::*;
    match &value.kind {
        Integer(..) | Float(..) | Bool(_) | Null => true,
        Zero | Uninitialized => super::ownership::is_plain(program, &value.ty),
        Convert(inner) | Unary(_, inner) => is_placeholder(program, inner),
        _ => false,
    }
}
