//! Runs the tests' small subset of the IR, with C's forms of control flow and with Rust's.

use super::random::Random;
use crate::ir::*;
use std::collections::HashMap;

const LONGEST_LOG: usize = 100;

/// Why control leaves a statement early.
enum Exit {
    Break(LabelId),
    Continue(LabelId),
    Goto(LabelId),
    Stop,
}

/// The mark that control is on its way to, passing all else.
#[derive(Clone, Copy, PartialEq)]
enum Mark {
    Label(LabelId),
    Case(Option<i128>),
}

struct Machine {
    random: Random,
    values: HashMap<LocalId, u32>,
    log: Vec<Option<u32>>,
}

pub fn run(function: &Function, input: u64) -> Vec<Option<u32>> {
    let mut machine = Machine { random: Random(input), values: HashMap::new(), log: Vec::new() };
    let result = machine.scope(&function.block().unwrap().statements, None);
    assert!(matches!(result, Ok(()) | Err(Exit::Stop)));
    machine.log
}

fn holds(statement: &Stmt, mark: Mark) -> bool {
    let mut found = false;
    match (&statement.kind, mark) {
        (StmtKind::Label(label), _) => found = mark == Mark::Label(*label),
        (StmtKind::Case(case), _) => {
            found = mark == Mark::Case(case.as_ref().map(|case| case.value))
        }
        (StmtKind::Switch(..), Mark::Case(_)) => {}
        _ => statement.children(&mut |child| {
            found |= matches!(child, Child::Statements(inner) if position(inner, mark).is_some());
        }),
    }
    found
}

fn position(statements: &[Stmt], mark: Mark) -> Option<usize> {
    statements.iter().position(|statement| holds(statement, mark))
}

fn until_break(label: LabelId, result: Result<(), Exit>) -> Result<(), Exit> {
    if matches!(result, Err(Exit::Break(target)) if target == label) { Ok(()) } else { result }
}

impl Machine {
    fn record(&mut self, event: Option<u32>) -> Result<(), Exit> {
        self.log.push(event);
        if self.log.len() < LONGEST_LOG { Ok(()) } else { Err(Exit::Stop) }
    }

    fn value(&mut self, expr: &Expr) -> Result<Option<u32>, Exit> {
        Ok(match &expr.kind {
            ExprKind::Integer(value, _) => Some(*value as u32),
            ExprKind::Bool(value) => Some(u32::from(*value)),
            ExprKind::Uninitialized => None,
            ExprKind::Local(local) => self.values.get(local).copied(),
            ExprKind::Load(place) => self.value(place)?,
            ExprKind::Call(Callee::Direct(callee), _) => {
                self.record(Some(callee.0))?;
                Some(self.random.below(6))
            }
            ExprKind::Unary(UnaryOp::Not, operand) => Some(u32::from(!self.test(operand)?)),
            ExprKind::Binary(BinaryOp::Or, left, right) => {
                Some(u32::from(self.test(left)? || self.test(right)?))
            }
            ExprKind::Binary(BinaryOp::And, left, right) => {
                Some(u32::from(self.test(left)? && self.test(right)?))
            }
            other => panic!("unexpected {other:?}"),
        })
    }

    fn test(&mut self, condition: &Expr) -> Result<bool, Exit> {
        Ok(self.value(condition)?.expect("a condition is initialised") % 2 == 1)
    }

    fn store(&mut self, local: LocalId, value: &Expr) -> Result<(), Exit> {
        match self.value(value)? {
            Some(value) => self.values.insert(local, value),
            None => self.values.remove(&local),
        };
        Ok(())
    }

    fn end_lives(&mut self, statements: &[Stmt]) {
        for statement in statements {
            if let StmtKind::Let(local, _) = &statement.kind {
                self.values.remove(local);
            }
        }
    }

    fn scope(&mut self, statements: &[Stmt], mut mark: Option<Mark>) -> Result<(), Exit> {
        let mut index = mark.map_or(0, |mark| position(statements, mark).unwrap());
        let result = loop {
            let Some(statement) = statements.get(index) else { break Ok(()) };
            match self.statement(statement, mark.take()) {
                Ok(()) => index += 1,
                Err(Exit::Goto(label))
                    if let Some(target) = position(statements, Mark::Label(label)) =>
                {
                    self.end_lives(&statements[target..]);
                    (index, mark) = (target, Some(Mark::Label(label)));
                }
                exit => break exit,
            }
        };
        self.end_lives(statements);
        result
    }

    fn statement(&mut self, statement: &Stmt, mark: Option<Mark>) -> Result<(), Exit> {
        match &statement.kind {
            StmtKind::Label(_) | StmtKind::Case(_) => Ok(()),
            StmtKind::Let(local, value) => self.store(*local, value),
            StmtKind::Expr(Expr { kind: ExprKind::Assign(target, value), .. }) => {
                let ExprKind::Local(local) = target.kind else { panic!("unexpected {target:?}") };
                self.store(local, value)
            }
            StmtKind::Expr(expr) => self.value(expr).and_then(|value| self.record(value)),
            StmtKind::Block(block) => self.scope(&block.statements, mark),
            StmtKind::Labeled(label, block) => {
                until_break(*label, self.scope(&block.statements, mark))
            }
            StmtKind::If(condition, then, otherwise) => {
                let is_taken = match mark {
                    Some(mark) => position(&then.statements, mark).is_some(),
                    None => self.test(condition)?,
                };
                let branch = if is_taken { Some(then) } else { otherwise.as_ref() };
                branch.map_or(Ok(()), |branch| self.scope(&branch.statements, mark))
            }
            StmtKind::Loop(repeated) => {
                let result = self.repeat(repeated, mark);
                if let LoopKind::For { initial, .. } = &repeated.kind {
                    self.end_lives(initial);
                }
                until_break(repeated.label, result)
            }
            StmtKind::Switch(label, value, body) => {
                let marks = match mark {
                    Some(mark) => [mark; 2],
                    None => [Mark::Case(self.value(value)?.map(i128::from)), Mark::Case(None)],
                };
                let mark =
                    marks.into_iter().find(|&mark| position(&body.statements, mark).is_some());
                mark.map_or(Ok(()), |mark| {
                    until_break(*label, self.scope(&body.statements, Some(mark)))
                })
            }
            StmtKind::Match(value, arms) => {
                let value = self.value(value)?.map(i128::from);
                let fits = |arm: &&Arm| {
                    arm.values.is_empty() || arm.values.iter().any(|case| Some(case.value) == value)
                };
                arms.iter().find(fits).map_or(Ok(()), |arm| self.scope(&arm.body.statements, None))
            }
            StmtKind::Break(label) => Err(Exit::Break(*label)),
            StmtKind::Continue(label) => Err(Exit::Continue(*label)),
            StmtKind::Goto(label) => Err(Exit::Goto(*label)),
            StmtKind::Return(_) => Err(Exit::Stop),
            other => panic!("unexpected {other:?}"),
        }
    }

    fn repeat(&mut self, repeated: &Loop, mut mark: Option<Mark>) -> Result<(), Exit> {
        if let (LoopKind::For { initial, .. }, None) = (&repeated.kind, mark) {
            initial.iter().try_for_each(|statement| self.statement(statement, None))?;
        }
        loop {
            if let (LoopKind::For { condition: Some(condition), .. }, None) = (&repeated.kind, mark)
                && !self.test(condition)?
            {
                return Ok(());
            }
            match self.scope(&repeated.body.statements, mark.take()) {
                Err(Exit::Continue(label)) if label == repeated.label => {}
                result => result?,
            }
            match &repeated.kind {
                LoopKind::DoWhile(condition) if !self.test(condition)? => return Ok(()),
                LoopKind::For { step: Some(step), .. } => _ = self.value(step)?,
                _ => {}
            }
        }
    }
}

/// Checks that only Rust's forms are left, and that each variable and label is used within its scope.
pub fn check_is_rust(
    statements: &[Stmt],
    locals: &mut Vec<LocalId>,
    labels: &mut Vec<LabelId>,
    seed: u64,
) {
    for statement in statements {
        let (local_count, label_count) = (locals.len(), labels.len());
        match &statement.kind {
            StmtKind::Switch(..) | StmtKind::Case(_) | StmtKind::Label(_) | StmtKind::Goto(_) => {
                panic!("seed {seed}: {:?} is left", statement.kind)
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                assert!(labels.contains(label), "seed {seed}")
            }
            StmtKind::Labeled(label, _) => labels.push(*label),
            StmtKind::Loop(repeated) => labels.push(repeated.label),
            _ => {}
        }
        let initial = match &statement.kind {
            StmtKind::Loop(repeated) if let LoopKind::For { initial, .. } = &repeated.kind => {
                Some(initial.as_slice())
            }
            _ => None,
        };
        statement.children(&mut |child| match child {
            Child::Statements(inner) => {
                let outer_count = locals.len();
                check_is_rust(inner, locals, labels, seed);
                if !initial.is_some_and(|initial| std::ptr::eq(initial, inner)) {
                    locals.truncate(outer_count);
                }
            }
            Child::Expr(expr) => expr.walk_exprs(&mut |part| {
                assert!(
                    !matches!(part.kind, ExprKind::Local(local) if !locals.contains(&local)),
                    "seed {seed}"
                );
            }),
        });
        locals.truncate(local_count);
        labels.truncate(label_count);
        if let StmtKind::Let(local, _) = statement.kind {
            locals.push(local);
        }
    }
}
