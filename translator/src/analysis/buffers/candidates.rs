//! The variables and results that their types and their values allow to be buffers.

use super::view::{View, is_vector, whole_variable};
use super::{Buffer, Key, RESULT};
use crate::analysis::null_tests::is_null;
use crate::analysis::ownership::is_plain;
use crate::analysis::places::{library_call, without_added_const, without_conversions};
use crate::analysis::uses::Uses;
use crate::ir::*;
use std::collections::{BTreeMap, HashMap, HashSet};

/// A pointer that nothing else has a copy of.
pub enum Fresh<'a> {
    /// New elements, which start with no particular value or as zeros.
    Elements(&'a Expr),
    Bytes(&'a Expr),
    /// Null, or no value yet.
    Nothing,
    /// It is fresh if that function's result is a `Vec`.
    Result(FunctionId),
}

impl<'a> Fresh<'a> {
    pub fn of(program: &'a Program, value: &'a Expr) -> Option<Self> {
        if is_null(value) || is_blank(value) {
            return Some(Self::Nothing);
        }
        let size = program.size_of(value.ty.pointee()?)?;
        match &without_added_const(value).kind {
            ExprKind::New { count: Some(count), value: element } => {
                return is_blank(element).then_some(Self::Elements(count));
            }
            ExprKind::Call(Callee::Direct(id), _) if program[*id].block().is_some() => {
                return Some(Self::Result(*id));
            }
            _ => {}
        }
        let (function, _, arguments) = library_call(program, without_conversions(value))?;
        match (&*function.declaration.name, arguments) {
            // An owner's address is never looked at, so its alignment shows only in wider accesses.
            ("aligned_alloc" | "memalign", [alignment, bytes])
                if evaluate_integer(program, alignment)
                    .is_some_and(|alignment| (alignment as u128).is_power_of_two()) =>
            {
                Some(Self::Bytes(bytes))
            }
            ("malloc", [bytes]) => Some(Self::Bytes(bytes)),
            ("calloc", [count, each] | [each, count])
                if evaluate_integer(program, each) == Some(size.into()) =>
            {
                Some(Self::Elements(count))
            }
            _ => None,
        }
    }
}

fn is_blank(value: &Expr) -> bool {
    matches!(value.kind, ExprKind::Uninitialized | ExprKind::Zero)
}

#[derive(Default)]
pub struct Candidates {
    pub kinds: HashMap<Key, Buffer>,
    /// An owner, and one that takes its memory over. Both are a `Vec`, or neither is.
    pub moves: Vec<(Key, Key)>,
    pub nullable: HashSet<Key>,
}

impl Candidates {
    pub fn new(program: &Program, uses: &Uses) -> Self {
        let called_directly = uses.with_known_callers(program);
        let mut candidates = Self::default();
        let mut owned_calls = HashSet::new();
        for id in program.function_ids() {
            let function = &program[id];
            let Some(body) = function.block().filter(|_| function.space == ExecutionSpace::Host)
            else {
                continue;
            };
            let is_known = called_directly.contains(&id);
            for &local in function.call_parameters() {
                if is_known && points_to_elements(program, &function[local].ty) {
                    candidates.kinds.insert((id, local), Buffer::Slice { is_mutable: false });
                }
            }
            for (local, values) in values_by_variable(function, body) {
                if local == RESULT && !is_known || function.parameters.contains(&local) {
                    continue;
                }
                candidates.consider(program, (id, local), &values);
                if candidates.kinds.get(&(id, local)) == Some(&Buffer::Vector) {
                    let calls = values.into_iter().map(without_added_const);
                    owned_calls.extend(calls.map(std::ptr::from_ref));
                }
            }
        }
        for body in program.functions.iter().filter_map(Function::block) {
            body.walk_exprs(&mut |expr| {
                if let ExprKind::Call(Callee::Direct(callee), _) = expr.kind
                    && !owned_calls.contains(&std::ptr::from_ref(expr))
                {
                    candidates.kinds.remove(&(callee, RESULT));
                }
            });
        }
        candidates
    }

    fn consider(&mut self, program: &Program, key: Key, values: &[&Expr]) {
        let function = &program[key.0];
        let ty = if key.1 == RESULT { &function.result } else { &function[key.1].ty };
        let kind = match (ty.kind(), values) {
            _ if is_vector(program, ty) && key.1 != RESULT => {
                self.nullable.insert(key);
                Some(Buffer::Container)
            }
            (TypeKind::Array(element, length), [value]) => {
                let is_complete = match &value.kind {
                    ExprKind::Aggregate(elements) => length.value == Some(elements.len() as u64),
                    _ => is_blank(value),
                };
                (is_simple(program, element) && is_complete).then_some(Buffer::Array)
            }
            _ if !points_to_elements(program, ty) => None,
            (_, [value]) if key.1 != RESULT && View::of(program, value).is_some() => {
                Some(Buffer::Slice { is_mutable: false })
            }
            _ => self.owns(program, key, values).then_some(Buffer::Vector),
        };
        self.kinds.extend(kind.map(|kind| (key, kind)));
    }

    fn owns(&mut self, program: &Program, key: Key, values: &[&Expr]) -> bool {
        let mut has_elements = false;
        for value in values {
            match (Fresh::of(program, value), whole_variable(value)) {
                (Some(Fresh::Nothing), _) => {
                    self.nullable.insert(key);
                    continue;
                }
                (Some(Fresh::Result(callee)), _) => self.moves.push(((callee, RESULT), key)),
                (Some(Fresh::Elements(_) | Fresh::Bytes(_)), _) => {}
                (None, Some(local)) if key.1 == RESULT => self.moves.push(((key.0, local), key)),
                (None, _) => return false,
            }
            has_elements = true;
        }
        has_elements
    }
}

/// All that each declared variable is given, and all that the function returns.
fn values_by_variable<'a>(
    function: &Function,
    body: &'a Block,
) -> BTreeMap<LocalId, Vec<&'a Expr>> {
    let mut values: BTreeMap<_, Vec<_>> = BTreeMap::new();
    body.walk(&mut |node| match node {
        Node::Stmt(Stmt { kind: StmtKind::Let(local, value), .. })
            if function[*local].alignment.is_none() =>
        {
            values.entry(*local).or_default().push(value)
        }
        Node::Stmt(Stmt { kind: StmtKind::Return(Some(value)), .. }) => {
            values.entry(RESULT).or_default().push(value)
        }
        Node::Expr(Expr { kind: ExprKind::Assign(target, value), .. })
            if let ExprKind::Local(local) = target.kind
                && let Some(earlier) = values.get_mut(&local) =>
        {
            earlier.push(value)
        }
        _ => {}
    });
    values
}

fn points_to_elements(program: &Program, ty: &Type) -> bool {
    ty.is_pointer() && !ty.is_volatile && ty.pointee().is_some_and(|it| is_simple(program, it))
}

fn is_simple(program: &Program, element: &Type) -> bool {
    let is_data = element.is_arithmetic()
        || element.record().is_some_and(|id| !program[id].fields.is_empty());
    is_data
        && !element.is_volatile
        && is_plain(program, element)
        && program.size_of(element).is_some()
}
