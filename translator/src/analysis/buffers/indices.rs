//! What the form of an index, and the loops around it, say about its range.

use crate::analysis::places::{loaded_local, without_conversions, written_locals};
use crate::ir::*;
use std::collections::{HashMap, HashSet};

pub struct Indices<'a> {
    program: &'a Program,
    /// The counted loops around the code in question.
    pub loops: Vec<&'a CountedRange>,
    /// The variables that keep their first value.
    values: HashMap<LocalId, &'a Expr>,
    written: HashSet<LocalId>,
    decremented: HashSet<LocalId>,
    declared_in_loops: HashSet<LocalId>,
}

impl<'a> Indices<'a> {
    pub fn new(program: &'a Program, body: &'a Block) -> Self {
        let written = written_locals(program, Child::Statements(&body.statements));
        let (mut values, mut decremented) = (HashMap::new(), HashSet::new());
        let mut declared_in_loops = HashSet::new();
        body.walk(&mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Loop(repeated), .. }) => {
                repeated.body.walk_statements(&mut |statement| {
                    if let StmtKind::Let(id, _) = statement.kind {
                        declared_in_loops.insert(id);
                    }
                })
            }
            Node::Stmt(Stmt { kind: StmtKind::Let(id, value), .. }) if !written.contains(id) => {
                values.insert(*id, value);
            }
            Node::Expr(Expr {
                kind:
                    ExprKind::CompoundAssign(BinaryOp::Subtract, target, _)
                    | ExprKind::Step(StepOp { is_increment: false, .. }, target),
                ..
            }) if let ExprKind::Local(id) = target.kind => _ = decremented.insert(id),
            _ => {}
        });
        Self { program, loops: Vec::new(), values, written, decremented, declared_in_loops }
    }

    /// Whether an index has the look of those that go one past an end, which C forgives and a slice
    /// does not: it is counted down by hand, counts up to a bound inclusive, or has a constant added
    /// or something subtracted that its loop leaves no room for.
    pub fn may_overshoot(&self, index: &Expr) -> bool {
        use BinaryOp::*;
        let index = without_conversions(index);
        let is_step =
            |term: &Expr| matches!(without_conversions(term).kind, ExprKind::Integer(1.., _));
        let is_scaled = |term: &Expr| {
            matches!(&without_conversions(term).kind,
                ExprKind::Binary(Multiply, a, b) if is_step(a) || is_step(b))
        };
        let adds = |term: &Expr, step: &Expr| {
            is_step(step) && !is_scaled(term) && !self.has_room_above(term, step)
        };
        match &index.kind {
            // Such as the width of a row, or the last element.
            ExprKind::Binary(Multiply | Subtract, ..) if !self.varies(index) => false,
            ExprKind::Binary(Multiply, left, right) => {
                [left, right].iter().any(|factor| self.varies(factor) && self.may_overshoot(factor))
            }
            ExprKind::Binary(Subtract, left, right) if self.has_room_below(left, right) => {
                match &without_conversions(left).kind {
                    ExprKind::Binary(Add, earlier, _) => self.may_overshoot(earlier),
                    _ => false,
                }
            }
            ExprKind::Binary(Subtract, ..) => !self.is_mirrored(index),
            ExprKind::Binary(Add, left, right) if adds(left, right) || adds(right, left) => true,
            ExprKind::Local(id) => {
                self.decremented.contains(id)
                    || self.counter(*id).is_some_and(|range| range.is_inclusive)
            }
            _ => {
                let mut found = false;
                index.children(&mut |child| {
                    found |= !matches!(child, Child::Expr(part) if !self.may_overshoot(part))
                });
                found
            }
        }
    }

    /// Whether a value can change during one call of the function.
    fn varies(&self, value: &Expr) -> bool {
        value.any(&mut |part| match part.kind {
            ExprKind::Local(id) => {
                self.written.contains(&id)
                    || self.counter(id).is_some()
                    || self.declared_in_loops.contains(&id)
            }
            ExprKind::Index(..) | ExprKind::Deref(_) | ExprKind::Call(..) => true,
            _ => false,
        })
    }

    /// Whether it is `n - 1 - i` or `n - i - 1`, where `i` counts up to `n`.
    fn is_mirrored(&self, index: &Expr) -> bool {
        let ExprKind::Binary(BinaryOp::Subtract, rest, last) = &index.kind else { return false };
        let ExprKind::Binary(BinaryOp::Subtract, bound, first) = &without_conversions(rest).kind
        else {
            return false;
        };
        let variable = |expr: &Expr| loaded_local(without_conversions(expr));
        [(first, last), (last, first)].into_iter().any(|(counter, one)| {
            let range = variable(counter).and_then(|id| self.counter(id));
            let end = range.filter(|range| !range.is_inclusive).and_then(|it| variable(&it.end));
            end.is_some()
                && end == variable(bound)
                && evaluate_integer(self.program, one) == Some(1)
        })
    }

    /// Whether `term` ends in a counter that stops `amount` short of some bound.
    fn has_room_above(&self, term: &Expr, amount: &Expr) -> bool {
        self.last_counter(term).is_some_and(|range| match &without_conversions(&range.end).kind {
            ExprKind::Binary(BinaryOp::Subtract, _, margin) => self.is_at_least(margin, amount),
            _ => false,
        })
    }

    /// Whether `term` ends in a counter that starts at `amount` or later.
    fn has_room_below(&self, term: &Expr, amount: &Expr) -> bool {
        self.last_counter(term).is_some_and(|range| self.is_at_least(&range.start, amount))
    }

    fn last_counter(&self, term: &Expr) -> Option<&'a CountedRange> {
        match &without_conversions(term).kind {
            ExprKind::Binary(BinaryOp::Add, _, last) => self.last_counter(last),
            _ => self.counter(loaded_local(without_conversions(term))?),
        }
    }

    fn counter(&self, id: LocalId) -> Option<&'a CountedRange> {
        self.loops.iter().rev().copied().find(|range| range.variable == id)
    }

    fn is_at_least(&self, value: &Expr, least: &Expr) -> bool {
        let [value, least] = [value, least].map(|each| evaluate_integer(self.program, each));
        value.zip(least).is_some_and(|(value, least)| value >= least)
    }

    /// Whether an index is known not to be negative, unless it overflows.
    pub fn is_forward(&self, index: &Expr) -> bool {
        self.is_forward_within(index, &mut 64)
    }

    /// `steps` bounds the work, since a variable's value may be visited many times.
    fn is_forward_within(&self, index: &Expr, steps: &mut u32) -> bool {
        use BinaryOp::*;
        let Some(left) = steps.checked_sub(1) else { return false };
        *steps = left;
        if let Some(value) = evaluate_integer(self.program, index) {
            return (0..=i64::MAX.into()).contains(&value);
        }
        let mut is_forward = |part: &Expr| self.is_forward_within(part, steps);
        let kind = self.program.integer_kind(&index.ty);
        match &index.kind {
            _ if kind.is_some_and(|kind| !kind.is_signed() && kind.bits() < 64) => true,
            ExprKind::Convert(inner) => is_forward(inner),
            ExprKind::Binary(Add | Multiply | Divide | BitOr | BitXor, left, right) => {
                is_forward(left) && is_forward(right)
            }
            ExprKind::Binary(Remainder | ShiftLeft | ShiftRight, left, _) => is_forward(left),
            ExprKind::Binary(BitAnd, left, right) => is_forward(left) || is_forward(right),
            _ if let Some(id) = loaded_local(index) => {
                let counting_to = self.loops.iter().copied().find(|range| {
                    loaded_local(without_conversions(&range.end)) == Some(id)
                        && !self.written.contains(&id)
                });
                let least = self.counter(id).or(counting_to).map(|range| &range.start);
                least.or(self.values.get(&id).copied()).is_some_and(is_forward)
            }
            _ => false,
        }
    }
}
