//! Merges statements.

use super::arithmetic::spelled_out;
use super::library::library_value;
use super::merger::Merger;
use super::{each, require, same};
use crate::analysis::buffers::{Buffer, Fresh, RESULT};
use crate::analysis::places::{borrowed_variable, written_place};
use crate::analysis::sizes::element_count;
use crate::emit::plan::is_shared;
use crate::ir::*;
use std::mem::discriminant;

impl Merger<'_> {
    pub fn statements(&mut self, lists: &[&[Stmt]]) -> Option<Vec<Stmt>> {
        let mut merged = Vec::new();
        for index in 0..same(lists.iter().map(|list| list.len()))? {
            let nodes = each(lists, |list| list.get(index))?;
            let kind = self.statement(&nodes, &mut merged)?;
            merged.push(Stmt::new(kind, nodes[0].span));
        }
        Some(merged)
    }

    /// Adds to `before` what must come first.
    fn statement(&mut self, nodes: &[&Stmt], before: &mut Vec<Stmt>) -> Option<StmtKind> {
        require(nodes.iter().all(|node| has_same_head(nodes[0], node)))?;
        if let Some((owner, _)) = self.allocation(nodes[0]) {
            return self.owner_statement(nodes, owner);
        }
        match nodes[0].kind {
            StmtKind::Expr(_) => {
                let values = each(nodes, |node| match &node.kind {
                    StmtKind::Expr(value) => Some(value),
                    _ => None,
                });
                return self.effect(&values?, before).map(StmtKind::Expr);
            }
            StmtKind::Static(_) => {
                let variables = each(nodes, |node| match node.kind {
                    StmtKind::Static(id) => Some(id),
                    _ => None,
                });
                return self.variable(&variables?).map(StmtKind::Static);
            }
            StmtKind::Let(local, _)
                if self.plan.buffers.get(self.first(), local) == Some(Buffer::Array) =>
            {
                let ty = self.locals[local.0 as usize].ty.clone();
                self.zeroes(ty.element()?);
            }
            _ => {}
        }
        let mut merged = nodes[0].clone();
        let children = self.children(nodes, Stmt::children)?;
        merged.children_mut(&mut children.replacer());
        // A range, a pattern and the count of a stack array need a primitive type.
        let number = match &merged.kind {
            StmtKind::Match(value, _) | StmtKind::LetVariableArray(_, value) => Some(value),
            StmtKind::Loop(repeated) if let LoopKind::Counted(range) = &repeated.kind => {
                require(!range.stride.iter().any(|stride| self.is_parameter(&stride.ty)))?;
                Some(&range.start)
            }
            _ => None,
        };
        require(!number.is_some_and(|number| self.is_parameter(&number.ty)))?;
        Some(merged.kind)
    }

    /// One variable, or the `__shared__` one that each instance has for itself.
    pub fn variable(&mut self, variables: &[GlobalId]) -> Option<GlobalId> {
        if let Some(&only) = same(variables) {
            return Some(only);
        }
        let globals: Vec<_> = variables.iter().map(|&id| &self.program[id]).collect();
        let is_own = |(global, &instance): (&&Global, &FunctionId)| {
            is_shared(global) && global.declaration.owner == Some(instance)
        };
        require(globals.iter().zip(&self.functions).all(is_own))?;
        let shape = |global: &&Global| (global.declaration.span, global.storage, global.alignment);
        same(globals.iter().map(shape))?;
        // One macro may declare several.
        same(globals.iter().map(|global| &global.declaration.name))?;
        self.generics.program[variables[0]].ty =
            self.ty(&each(&globals, |global| Some(&global.ty))?)?;
        Some(variables[0])
    }

    /// The `Vec` that a statement allocates, with the value that it gives it.
    fn allocation<'s>(&self, statement: &'s Stmt) -> Option<(LocalId, &'s Expr)> {
        let (owner, value) = match &statement.kind {
            StmtKind::Let(local, value) => (*local, value),
            StmtKind::Return(Some(value)) => (RESULT, value),
            StmtKind::Expr(Expr { kind: ExprKind::Assign(target, value), .. })
                if let ExprKind::Local(local) = target.kind =>
            {
                (local, &**value)
            }
            _ => return None,
        };
        require(self.plan.buffers.get(self.first(), owner) == Some(Buffer::Vector))?;
        let fresh = Fresh::of(self.program, value)?;
        matches!(fresh, Fresh::Elements(_) | Fresh::Bytes(_)).then_some((owner, value))
    }

    fn owner_statement(&mut self, nodes: &[&Stmt], owner: LocalId) -> Option<StmtKind> {
        let values = each(nodes, |node| self.allocation(node).filter(|found| found.0 == owner))?;
        let values: Vec<_> = values.into_iter().map(|(_, value)| value).collect();
        let ty = self.type_of(&values)?;
        self.zeroes(ty.pointee()?);
        let value = self.vector(&values, ty.clone())?;
        Some(match nodes[0].kind {
            StmtKind::Let(..) => StmtKind::Let(owner, value),
            StmtKind::Return(_) => StmtKind::Return(Some(value)),
            _ => StmtKind::Expr(Expr::new(ExprKind::Local(owner), ty, value.span).assign(value)),
        })
    }

    /// The allocation of a `Vec`, as a count of elements, since their size is not known.
    fn vector(&mut self, values: &[&Expr], ty: Type) -> Option<Expr> {
        let (program, span) = (self.program, values[0].span);
        let size_type = Type::int(IntKind::UnsignedLong);
        let amounts = each(values, |value| Fresh::of(program, value))?;
        let count = |(amount, value): (&Fresh, &&Expr)| match *amount {
            Fresh::Elements(count) => Some(count.clone().convert(&size_type)),
            Fresh::Bytes(bytes) => {
                element_count(program, bytes, program.size_of(value.ty.pointee()?)?)
            }
            Fresh::Nothing | Fresh::Result(_) => None,
        };
        let element = ty.pointee()?.unqualified();
        let count = match amounts.iter().zip(values).map(count).collect::<Option<Vec<_>>>() {
            Some(counts) => self.expression(&Vec::from_iter(&counts))?,
            None => {
                let bytes = amounts.iter().map(|amount| match *amount {
                    Fresh::Bytes(bytes) => Some(bytes),
                    _ => None,
                });
                let bytes = self.expression(&bytes.collect::<Option<Vec<_>>>()?)?;
                let size =
                    self.size("size_of", &each(values, |value| value.ty.pointee())?, span)?;
                library_value(self, "$0.div_ceil($1)", vec![bytes, size], &size_type, span)
            }
        };
        let value = Box::new(Expr::new(ExprKind::Zero, element, span));
        Some(Expr::new(ExprKind::New { count: Some(Box::new(count)), value }, ty, span))
    }

    fn effect(&mut self, nodes: &[&Expr], before: &mut Vec<Stmt>) -> Option<Expr> {
        let operator = |node: &&Expr| match node.kind {
            ExprKind::CompoundAssign(op, ..) => Some(op),
            _ => None,
        };
        let is_compound = match same(nodes.iter().map(operator)) {
            Some(None) => return self.expression(nodes),
            Some(Some(op)) => !op.is_shift() || same(nodes.iter().map(|node| &node.ty)).is_some(),
            None => false,
        };
        if !is_compound {
            let assignments = each(nodes, |node| spelled_out(&self.plan.effects, node))?;
            return self.expression(&Vec::from_iter(&assignments));
        }
        let mut merged = self.operation(nodes)?;
        let ExprKind::CompoundAssign(op, target, value) = &mut merged.kind else { return None };
        if !self.is_parameter(&target.ty) {
            let is_offset = target.ty.is_pointer() && self.is_offset(value);
            return (is_offset || !self.is_parameter(&value.ty)).then_some(merged);
        }
        self.has_operator(*op, &target.ty)?;
        if nodes.iter().any(|node| self.must_evaluate_first(node)) {
            let (ty, span) = (value.ty.clone(), nodes[0].span);
            let local = LocalId(self.locals.len() as u32);
            self.locals.push(Local::new("value", ty.clone(), span));
            before.push(Stmt::new(StmtKind::Let(local, value.take()), span));
            **value = Expr::new(ExprKind::Local(local), ty, span).load();
        }
        Some(merged)
    }

    /// A primitive's `+=` evaluates its right side first. A trait's borrows its left side first.
    fn must_evaluate_first(&self, assignment: &Expr) -> bool {
        let ExprKind::CompoundAssign(_, target, value) = &assignment.kind else { return true };
        let root = borrowed_variable(target);
        if !matches!(target.kind, ExprKind::Local(_)) {
            let effects = &self.plan.effects;
            return root.is_none_or(|root| root.is_in(value))
                || effects.in_expr(value)
                || effects.in_expr(target);
        }
        value.any(&mut |part| match &part.kind {
            ExprKind::AddressOf(place) => borrowed_variable(place) == root,
            _ => written_place(part).is_some_and(|place| borrowed_variable(place) == root),
        })
    }
}

/// Whether two statements are the same, but for their expressions, blocks and static variables.
fn has_same_head(one: &Stmt, other: &Stmt) -> bool {
    use StmtKind::*;
    match (&one.kind, &other.kind) {
        (Let(a, _), Let(b, _)) | (LetVariableArray(a, _), LetVariableArray(b, _)) => a == b,
        (Break(a), Break(b)) | (Continue(a), Continue(b)) | (Labeled(a, _), Labeled(b, _)) => {
            a == b
        }
        (Loop(a), Loop(b)) => {
            (a.label, a.unroll) == (b.label, b.unroll) && is_same_loop(&a.kind, &b.kind)
        }
        (Match(_, a), Match(_, b)) => {
            let cases = |arm: &Arm| Vec::from_iter(arm.values.iter().map(|case| case.value));
            a.iter().map(cases).eq(b.iter().map(cases))
        }
        (a @ (Static(_) | Expr(_) | Block(_) | If(..) | Return(_)), b) => {
            discriminant(a) == discriminant(b)
        }
        _ => false,
    }
}

fn is_same_loop(one: &LoopKind, other: &LoopKind) -> bool {
    match (one, other) {
        (LoopKind::For { step: None, .. }, LoopKind::For { step: None, .. }) => true,
        (LoopKind::Each(a, _), LoopKind::Each(b, _)) => a == b,
        (LoopKind::Counted(a), LoopKind::Counted(b)) => {
            (a.variable, a.is_inclusive, a.is_reversed)
                == (b.variable, b.is_inclusive, b.is_reversed)
        }
        _ => false,
    }
}
