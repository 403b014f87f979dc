//! Which reference parameters can be Rust references. The others become pointers.
//!
//! Rust promises the optimiser that nothing else changes a referent during a call, and C++ promises
//! nothing. So a parameter qualifies in three cases: it is `const` and the function writes no memory;
//! it is the only way out of an [isolated](super::isolation) function;
//! or every call binds it to a private variable that no other argument, and no pointer, leads to.

use super::effects::Effects;
use super::isolation::isolated_functions;
use super::ownership::is_plain;
use super::places::*;
use super::uses::Uses;
use crate::ir::*;
use std::collections::HashSet;

pub struct References {
    borrowed: HashSet<(FunctionId, LocalId)>,
    /// The isolated functions that are given one address.
    narrow: HashSet<FunctionId>,
}

impl References {
    pub fn new(program: &Program, uses: &Uses, effects: &Effects) -> Self {
        let mut borrowed = HashSet::new();
        for id in program.function_ids() {
            let function = &program[id];
            // `Clone` has only a shared borrow to give.
            let is_copy = function
                .declaration
                .parent
                .is_some_and(|parent| program[parent].copy_constructor == Some(id));
            let writes_source = is_copy
                && function.call_parameters().iter().any(|&it| points_to_mutable(&function[it].ty));
            if function.declaration.mapping.is_some()
                || function.space == ExecutionSpace::Kernel
                || uses.address_taken.contains(&id)
                || writes_source
            {
                continue;
            }
            let can_borrow = |ty: &Type| {
                ty.is_reference()
                    && ty.pointee_signature().is_none()
                    && ty.pointee().is_some_and(|referent| !referent.innermost().is_volatile)
            };
            let parameters =
                function.call_parameters().iter().filter(|&&local| can_borrow(&function[local].ty));
            borrowed.extend(parameters.map(|&local| (id, local)));
        }
        let mut narrow = isolated_functions(program, uses, effects);
        narrow.retain(|&id| {
            let parameters = program[id].call_parameters().iter();
            parameters.filter(|&&local| program[id][local].ty.pointee().is_some()).count() == 1
        });
        let mut references = Self { borrowed, narrow };
        loop {
            let mut refuted = Vec::new();
            for id in program.function_ids().filter(|&id| program[id].declaration.mapping.is_none())
            {
                references.check(program, effects, id, &mut refuted);
            }
            references.check_initializers(program, &mut refuted);
            let before = references.borrowed.len();
            references.borrowed.retain(|parameter| !refuted.contains(parameter));
            if references.borrowed.len() == before {
                return references;
            }
        }
    }

    pub fn is_borrowed(&self, function: FunctionId, parameter: LocalId) -> bool {
        self.borrowed.contains(&(function, parameter))
    }

    pub fn borrows_argument(&self, program: &Program, callee: FunctionId, position: usize) -> bool {
        program[callee]
            .call_parameters()
            .get(position)
            .is_some_and(|&local| self.is_borrowed(callee, local))
    }

    /// The variable or borrowed parameter that holds `place`.
    fn holder(&self, function: FunctionId, place: &Expr) -> Option<LocalId> {
        holder(place, |id| self.is_borrowed(function, id))
    }

    fn check(
        &self,
        program: &Program,
        effects: &Effects,
        id: FunctionId,
        refuted: &mut Vec<(FunctionId, LocalId)>,
    ) {
        let Some(block) = program[id].block() else { return };
        let mut escaped = HashSet::new();
        let is_lent = |callee: FunctionId, position| {
            library_forgets_addresses(&program[callee])
                || self.borrows_argument(program, callee, position)
        };
        visit_kept_addresses(Child::Statements(&block.statements), &is_lent, &mut |_, place| {
            escaped.extend(self.holder(id, place));
        });
        refuted.extend(escaped.iter().map(|&local| (id, local)));

        block.walk_exprs(&mut |expr| {
            let ExprKind::Call(Callee::Direct(callee), arguments) = &expr.kind else { return };
            let parameters = program[*callee].call_parameters().iter().zip(arguments).enumerate();
            for (position, (&parameter, argument)) in parameters {
                if !self.is_borrowed(*callee, parameter) {
                    continue;
                }
                let is_mutable = points_to_mutable(&argument.ty);
                let qualifies = match &argument.kind {
                    ExprKind::AddressOf(place) if is_misaligned(program, place) => false,
                    ExprKind::AddressOf(_) if !is_mutable && effects.is_pure(*callee) => true,
                    ExprKind::AddressOf(place)
                        if self.narrow.contains(callee) && is_borrowable(place, is_mutable) =>
                    {
                        true
                    }
                    ExprKind::AddressOf(place)
                        if matches!(storage(place).kind, ExprKind::Temporary(_)) =>
                    {
                        true
                    }
                    ExprKind::AddressOf(place) => self.holder(id, place).is_some_and(|holder| {
                        let conflicts = |(other_position, other): (usize, &Expr)| {
                            let lasts =
                                other.ty.pointee().is_some() || !is_plain(program, &other.ty);
                            other_position != position
                                && Variable::Local(holder).is_in(other)
                                && (is_mutable && lasts || points_to_mutable(&other.ty))
                        };
                        // A shared borrow that rests on its function being pure may have aliases, but
                        // such a function only calls others that are pure.
                        !escaped.contains(&holder) && !arguments.iter().enumerate().any(conflicts)
                    }),
                    _ => false,
                };
                if !qualifies {
                    refuted.push((*callee, parameter));
                }
            }
        });
    }

    fn check_initializers(&self, program: &Program, refuted: &mut Vec<(FunctionId, LocalId)>) {
        for global in &program.globals {
            let Initializer::Dynamic(value) = &global.initializer else { continue };
            value.walk_exprs(&mut |expr| {
                if let ExprKind::Call(Callee::Direct(callee), _) = expr.kind {
                    refuted.extend(program[callee].parameters.iter().map(|&local| (callee, local)));
                }
            });
        }
    }
}

/// Whether the way to a place starts from a local variable and, for a mutable borrow, has no pointer
/// to constant on it. Rust refuses, or warns of, a borrow of some others.
fn is_borrowable(place: &Expr, is_mutable: bool) -> bool {
    use ExprKind::*;
    match &place.kind {
        Deref(pointer) | Index(pointer, _) if is_mutable && !points_to_mutable(&pointer.ty) => {
            false
        }
        Field(inner, _)
        | Index(inner, _)
        | Deref(inner)
        | Load(inner)
        | Decay(inner)
        | AddressOf(inner) => is_borrowable(inner, is_mutable),
        Call(_, arguments) if place.ty.is_reference() => {
            arguments.first().is_some_and(|object| is_borrowable(object, is_mutable))
        }
        kind => matches!(kind, Local(_)),
    }
}
