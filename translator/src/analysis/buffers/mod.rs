//! Which of the host's pointers and arrays can be a `Vec`, a Rust array or a slice.
//!
//! A variable owns its memory if it is only given fresh memory, and no copy of its address outlives
//! the statement that makes it. A parameter or a variable is a slice if it keeps no such copy either,
//! and is only given a view of an owner or a slice that nothing else writes, or sees written, meanwhile.

mod candidates;
mod indices;
mod pointer_uses;
mod view;

pub use candidates::Fresh;
pub use pointer_uses::{freed_pointer, only_read_parameters};
pub use view::{View, is_vector, whole_variable};

use super::places::{Variable, points_to_mutable};
use super::uses::{Uses, direct_calls};
use crate::ir::*;
use candidates::Candidates;
use pointer_uses::{Alias, PointerUse, PointerUses, Start};
use std::collections::{HashMap, HashSet};

type Key = (FunctionId, LocalId);

/// Stands for a function's result among its variables.
pub const RESULT: LocalId = LocalId(u32::MAX);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    Vector,
    Array,
    Slice {
        is_mutable: bool,
    },
    /// A `std::vector`, which stays as it is, and can lend slices.
    Container,
}

#[derive(Clone, PartialEq)]
pub struct Buffers {
    kinds: HashMap<Key, Buffer>,
    /// Those that the original may have null.
    nullable: HashSet<Key>,
    /// The slices that may start after the first element of their memory.
    inner: HashSet<Key>,
    /// The owners whose allocation the program checks.
    tested: HashSet<Key>,
}

impl Buffers {
    pub fn new(program: &Program, uses: &Uses) -> Self {
        let PointerUses { all, aliases } = PointerUses::new(program);
        let Candidates { mut kinds, moves, nullable } = Candidates::new(program, uses);
        let kept = kept_addresses(program, &all);
        kinds.retain(|key, _| !kept.contains(key));
        let mut buffers = Self { kinds, nullable, inner: HashSet::new(), tested: HashSet::new() };
        let calls = direct_calls(program);
        loop {
            let before = buffers.clone();
            for &(key, usage) in &all {
                buffers.check_use(program, key, usage);
            }
            for &(caller, callee, arguments) in &calls {
                buffers.check_call(program, caller, callee, arguments);
            }
            for alias in &aliases {
                buffers.check_alias(program, alias, &all[alias.in_scope.clone()]);
            }
            for &(from, to) in &moves {
                buffers.check_move(from, to);
            }
            if buffers == before {
                return buffers;
            }
        }
    }

    /// The Rust form of a pointer or an array.
    pub fn get(&self, function: FunctionId, local: LocalId) -> Option<Buffer> {
        self.kinds.get(&(function, local)).copied().filter(|&kind| kind != Buffer::Container)
    }

    /// Whether a failure to allocate must leave the owner null, and not end the program.
    pub fn is_tested(&self, function: FunctionId, local: LocalId) -> bool {
        self.tested.contains(&(function, local))
    }

    fn check_use(&mut self, program: &Program, key: Key, usage: PointerUse) {
        let Some(&kind) = self.kinds.get(&key) else { return };
        let (is_owner, is_slice) = (kind == Buffer::Vector, matches!(kind, Buffer::Slice { .. }));
        // A slice has no null value to test, or to hand on.
        let hides_null = is_slice && self.nullable.contains(&key);
        let can_lend = |to: Option<Key>| {
            kind != Buffer::Array && to.is_none_or(|to| to.0 != key.0 && !hides_null)
        };
        let is_allowed = match usage {
            PointerUse::Element { .. } => true,
            PointerUse::Viewed { to, .. } if self.kinds.contains_key(&to) => true,
            PointerUse::Viewed { to, .. } => can_lend(Some(to)),
            PointerUse::Lent { to, .. } => can_lend(to),
            PointerUse::Backward => !self.inner.contains(&key),
            PointerUse::NullTested { is_guard } => is_owner || is_slice && is_guard && !hides_null,
            PointerUse::Assigned | PointerUse::Swapped { .. } | PointerUse::Freed => is_owner,
            PointerUse::Returned => is_owner && self.kinds.contains_key(&(key.0, RESULT)),
            PointerUse::Inspected | PointerUse::Escapes => false,
        };
        if !is_allowed {
            self.kinds.remove(&key);
            return;
        }
        if is_slice && self.writes(program, usage) {
            self.kinds.insert(key, Buffer::Slice { is_mutable: true });
        }
        match usage {
            PointerUse::NullTested { .. } => _ = self.tested.insert(key),
            PointerUse::Viewed { to, start } => self.check_view(key, to, start),
            PointerUse::Swapped { with } => self.check_move(key, with),
            _ => {}
        }
    }

    /// Whether Rust borrows the variable mutably for this use, or moves it.
    fn writes(&self, program: &Program, usage: PointerUse) -> bool {
        match usage {
            PointerUse::Element { is_written } => is_written,
            PointerUse::Viewed { to, .. } => match self.kinds.get(&to) {
                Some(&taken) => taken == Buffer::Slice { is_mutable: true },
                None => points_to_mutable(&program[to.0][to.1].ty),
            },
            PointerUse::Lent { is_mutable, .. } => is_mutable,
            PointerUse::Backward | PointerUse::NullTested { .. } => false,
            _ => true,
        }
    }

    fn check_view(&mut self, from: Key, to: Key, start: Start) {
        let is_inner = self.inner.contains(&from);
        if start == Start::Doubtful || start == Start::Anywhere && is_inner {
            self.kinds.remove(&to);
        }
        self.inner.extend((is_inner || start != Start::First).then_some(to));
        self.nullable.extend(self.nullable.contains(&from).then_some(to));
    }

    fn check_move(&mut self, from: Key, to: Key) {
        if [from, to].iter().any(|key| self.kinds.get(key) != Some(&Buffer::Vector)) {
            self.kinds.retain(|key, kind| *kind != Buffer::Vector || ![from, to].contains(key));
        }
        self.nullable.extend(self.nullable.contains(&from).then_some(to));
        self.tested.extend(self.tested.contains(&to).then_some(from));
    }

    /// A slice variable borrows its origin to the end of its scope.
    fn check_alias(&mut self, program: &Program, alias: &Alias, in_scope: &[(Key, PointerUse)]) {
        let Some(&Buffer::Slice { is_mutable }) = self.kinds.get(&alias.variable) else { return };
        let conflicts = |&(key, usage): &(Key, PointerUse)| {
            key == alias.origin && (is_mutable || self.writes(program, usage))
        };
        if !self.kinds.contains_key(&alias.origin) || in_scope.iter().any(conflicts) {
            self.kinds.remove(&alias.variable);
        }
    }

    fn check_call(
        &mut self,
        program: &Program,
        caller: FunctionId,
        callee: FunctionId,
        arguments: &[Expr],
    ) {
        let parameters = program[callee].call_parameters();
        for (position, (&parameter, argument)) in parameters.iter().zip(arguments).enumerate() {
            let Some(Buffer::Slice { is_mutable }) = self.get(callee, parameter) else { continue };
            let conflicts = |source: LocalId| {
                let others = parameters
                    .iter()
                    .zip(arguments)
                    .enumerate()
                    .filter(|(other, _)| *other != position);
                others.filter(|(_, (_, other))| Variable::Local(source).is_in(other)).any(
                    |(_, (&taker, other))| {
                        let only_reads = self.get(callee, taker)
                            == Some(Buffer::Slice { is_mutable: false })
                            || !other.any(&mut |part| may_write(program, part))
                                && !points_to_mutable(&other.ty);
                        is_mutable || !only_reads
                    },
                )
            };
            let source = View::of(program, argument).map(|view| view.variable);
            if source
                .filter(|&local| self.kinds.contains_key(&(caller, local)))
                .is_none_or(conflicts)
            {
                self.kinds.remove(&(callee, parameter));
            }
        }
    }
}

/// Whether this operation is a call or a move that could change a variable that it is given.
fn may_write(program: &Program, operation: &Expr) -> bool {
    match &operation.kind {
        ExprKind::Call(Callee::Direct(id), arguments) => {
            program[*id].declaration.mapping.is_none()
                || arguments.iter().any(|argument| points_to_mutable(&argument.ty))
        }
        kind => matches!(kind, ExprKind::Call(..) | ExprKind::Move(_)),
    }
}

/// The variables whose addresses may be stored, or be returned or freed by another.
fn kept_addresses(program: &Program, all: &[(Key, PointerUse)]) -> HashSet<Key> {
    let mut givers: HashMap<Key, Vec<Key>> = HashMap::new();
    let mut pending = Vec::new();
    let mut given_up = Vec::new();
    for (key, usage) in all {
        match *usage {
            PointerUse::Viewed { to, .. } | PointerUse::Lent { to: Some(to), .. } => {
                givers.entry(to).or_default().push(*key);
                pending.extend(program[to.0].block().is_none().then_some(*key));
            }
            PointerUse::Escapes => pending.push(*key),
            PointerUse::Freed | PointerUse::Returned | PointerUse::Swapped { .. } => {
                given_up.push(*key)
            }
            _ => {}
        }
    }
    pending.extend(given_up.iter().flat_map(|key| givers.get(key)).flatten());
    let mut kept = HashSet::new();
    while let Some(key) = pending.pop() {
        if kept.insert(key) {
            pending.extend(givers.get(&key).into_iter().flatten());
        }
    }
    kept
}
