//! Finds where a constructor, or what it calls, stores an address in the object under construction.
//!
//! The order of statements is ignored. A call through a pointer, and a library function other than a
//! container's method, is taken to store nothing.

use super::ownership::{holds, owns_memory};
use super::places::storage_local;
use crate::ir::*;
use crate::source::Span;
use std::collections::HashMap;

/// How many pointers lead from a value or a place to the object. A part of the object itself has 0.
type Distance = u8;

/// As far as a reference to a closure that holds a reference to a pointer.
const FARTHEST: Distance = 4;

/// What a function does with one of its variables.
#[derive(Clone, Copy, Default)]
struct Outcome {
    stored_at: Option<Span>,
    result: Option<Distance>,
}

pub struct SelfPointers<'a> {
    program: &'a Program,
    known: HashMap<(FunctionId, LocalId, Distance), Outcome>,
}

impl<'a> SelfPointers<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self { program, known: HashMap::new() }
    }

    /// Where `function` stores an address in its variable `object`, or makes a call that does.
    pub fn stored_at(&mut self, function: FunctionId, object: LocalId) -> Option<Span> {
        self.follow(function, object, 0).stored_at
    }

    fn follow(&mut self, function: FunctionId, variable: LocalId, distance: Distance) -> Outcome {
        let key = (function, variable, distance);
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        // A recursive call adds nothing.
        self.known.insert(key, Outcome::default());
        let body = self.program[function].block();
        let locals = HashMap::from([(variable, distance)]);
        let mut flow = Flow { all: self, locals, outcome: Outcome::default() };
        let mut count = 0;
        while count < flow.locals.len() {
            count = flow.locals.len();
            body.iter().for_each(|body| body.walk(&mut |node| flow.visit(node)));
        }
        let outcome = flow.outcome;
        self.known.insert(key, outcome);
        outcome
    }
}

struct Flow<'a, 'p> {
    all: &'a mut SelfPointers<'p>,
    locals: HashMap<LocalId, Distance>,
    outcome: Outcome,
}

impl Flow<'_, '_> {
    fn visit(&mut self, node: Node) {
        match node {
            Node::Stmt(Stmt { kind: StmtKind::Let(local, value), .. }) => {
                if let Some(distance) = self.distance(value) {
                    self.store_in_variable(*local, distance, value.span);
                }
            }
            Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => {
                self.outcome.result = self.outcome.result.or(self.distance(value));
            }
            Node::Stmt(_) => {}
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Assign(place, value) => self.store(Some(place), value),
                ExprKind::New { value, .. } => self.store(None, value),
                ExprKind::Launch(launch) => {
                    launch.arguments.iter().for_each(|argument| self.store(None, argument));
                }
                ExprKind::Call(Callee::Direct(id), arguments) => {
                    self.call(*id, arguments, expr.span);
                }
                _ => {}
            },
        }
    }

    /// With no `place`, the value goes to memory that outlives the constructor.
    fn store(&mut self, place: Option<&Expr>, value: &Expr) {
        let Some(distance) = self.distance(value) else { return };
        if let Some(local) = place.and_then(storage_local) {
            self.store_in_variable(local, distance, value.span);
        } else if place.and_then(|place| self.distance(place)).is_none_or(|own| own == 0) {
            self.outcome.stored_at.get_or_insert(value.span);
        }
    }

    fn store_in_variable(&mut self, local: LocalId, distance: Distance, span: Span) {
        if *self.locals.entry(local).or_insert(distance) == 0 {
            self.outcome.stored_at.get_or_insert(span);
        }
    }

    fn distance(&mut self, expr: &Expr) -> Option<Distance> {
        use ExprKind::*;
        let distance = match &expr.kind {
            Local(id) => self.locals.get(id).copied(),
            AddressOf(place) | Decay(place) => self.distance(place).map(|own| own + 1),
            Deref(pointer) | Index(pointer, _) => self.distance(pointer)?.checked_sub(1),
            Load(place) | Move(place) => self.distance(place).filter(|&own| own > 0),
            Field(inner, _)
            | Temporary(inner)
            | Convert(inner)
            | PointerOffset(_, inner, _)
            | Comma(_, inner)
            | Assign(inner, _)
            | CompoundAssign(_, inner, _)
            | Step(_, inner)
            | Union(_, inner)
            | Block(_, Some(inner)) => self.distance(inner),
            Conditional(_, then, otherwise) => {
                self.distance(then).or_else(|| self.distance(otherwise))
            }
            Aggregate(parts) => parts.iter().filter_map(|part| self.distance(part)).min(),
            Call(Callee::Direct(id), arguments) => self.call(*id, arguments, expr.span),
            _ => None,
        }?;
        let is_possible = match distance {
            0 => expr.is_place(),
            _ => distance <= FARTHEST && holds_address(self.all.program, &expr.ty),
        };
        is_possible.then_some(distance)
    }

    /// Notes what a call stores, and gives the distance of its result.
    fn call(&mut self, id: FunctionId, arguments: &[Expr], span: Span) -> Option<Distance> {
        let callee = &self.all.program[id];
        let mut result = None;
        for (position, (argument, &parameter)) in
            arguments.iter().zip(callee.call_parameters()).enumerate()
        {
            let Some(distance) = self.distance(argument) else { continue };
            let returned = if callee.declaration.mapping.is_none() {
                let outcome = self.all.follow(id, parameter, distance);
                self.outcome.stored_at =
                    self.outcome.stored_at.or(outcome.stored_at.and(Some(span)));
                outcome.result
            } else {
                self.library_returns(callee, arguments, position, distance).then_some(distance)
            };
            result = result.or(returned);
        }
        result
    }

    /// Notes what a library call stores of one argument, and tells whether its result holds that.
    fn library_returns(
        &mut self,
        callee: &Function,
        arguments: &[Expr],
        position: usize,
        distance: Distance,
    ) -> bool {
        let (program, argument) = (self.all.program, &arguments[position]);
        let is_method = callee.kind == FunctionKind::Method;
        if is_method && position == 0 {
            // The elements of the object's own containers do not move with it.
            let is_container = argument.ty.pointee().is_some_and(|ty| owns_memory(program, ty));
            return callee.result.pointee().is_some() && (distance > 1 || !is_container);
        }
        let class = callee.declaration.parent.map(|id| &program[id].declaration);
        let declarations = class.into_iter().chain([&callee.declaration]);
        let is_element = declarations.flat_map(|own| &own.template_arguments).any(
            |own| matches!(own, TemplateArgument::Type(ty) if ty.kind() == argument.ty.kind()),
        );
        let record = argument.ty.record().map(|id| &*program[id].declaration.name);
        if is_method && (is_element || record.is_some_and(|name| name != "__callback")) {
            self.store(Some(&arguments[0].clone().dereference()), argument);
        }
        (is_element || record.is_some())
            && (callee.result.record().is_some() || callee.result.kind() == argument.ty.kind())
    }
}

fn holds_address(program: &Program, ty: &Type) -> bool {
    let is_address = |ty: &Type| ty.innermost().pointee().is_some();
    is_address(ty)
        || holds(program, ty, &|record| {
            record.declaration.mapping.is_some()
                || record.fields.iter().any(|field| is_address(&field.ty))
        })
}
