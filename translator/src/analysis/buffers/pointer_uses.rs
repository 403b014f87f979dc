//! What each function does with its pointer variables, reference parameters, arrays and vectors.

use super::Key;
use super::indices::Indices;
use super::view::{View, is_vector, vector_variable, whole_variable};
use crate::analysis::null_tests::{Guard, tested_pointer};
use crate::analysis::places::{Variable, library_call, points_to_mutable, without_conversions};
use crate::ir::*;
use std::ops::Range;

/// Library functions that keep, or end the life of, the memory that they are given.
const KEEPS_ADDRESS: [&str; 9] =
    ["free", "realloc", "Free", "Register", "setbuf", "setvbuf", "strtok", "putenv", "Callback"];

/// Where a view starts, among the elements of its variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    First,
    Later,
    /// By an offset of unknown sign.
    Anywhere,
    /// Perhaps past an end, or at an offset that Rust cannot compute while it borrows the variable.
    Doubtful,
}

#[derive(Clone, Copy, Debug)]
pub enum PointerUse {
    /// `p[i]` or `*p`, or a part of that.
    Element {
        is_written: bool,
    },
    /// An index of it may be negative.
    Backward,
    /// A [`View`] of it is the argument for this parameter, or the first value of this variable.
    Viewed {
        to: Key,
        start: Start,
    },
    /// An address in the same memory is used for the length of one statement, and is given to this
    /// parameter or variable, if any.
    Lent {
        is_mutable: bool,
        to: Option<Key>,
    },
    /// It is compared with null, perhaps as a term of a [`Guard`].
    NullTested {
        is_guard: bool,
    },
    /// It is needed as a pointer: it is compared, moved along, or may be indexed past its ends.
    Inspected,
    Assigned,
    Swapped {
        with: Key,
    },
    /// The statement `free(p)` or `delete[] p`.
    Freed,
    Returned,
    Escapes,
}

impl PointerUse {
    /// What this use of a pointer is to the one that it was computed from.
    fn of_origin(self) -> Self {
        match self {
            Self::Element { is_written } => Self::Lent { is_mutable: is_written, to: None },
            Self::NullTested { .. } => Self::Inspected,
            Self::Freed | Self::Returned => Self::Escapes,
            _ => self,
        }
    }
}

/// A variable whose first value is a view of another.
pub struct Alias {
    pub variable: Key,
    pub origin: Key,
    /// The uses from its declaration to the end of its scope.
    pub in_scope: Range<usize>,
}

#[derive(Default)]
pub struct PointerUses {
    pub all: Vec<(Key, PointerUse)>,
    pub aliases: Vec<Alias>,
}

impl PointerUses {
    pub fn new(program: &Program) -> Self {
        let mut found = Self::default();
        program.function_ids().for_each(|function| found.add(program, function));
        found
    }

    fn add(&mut self, program: &Program, function: FunctionId) {
        let Some(body) = program[function].block() else { return };
        let indices = Indices::new(program, body);
        Scan { program, function, found: self, indices }.scope(&body.statements);
    }
}

/// The parameters whose elements the function reads, and does nothing else with.
pub fn only_read_parameters(program: &Program, function: FunctionId) -> Vec<LocalId> {
    let mut found = PointerUses::default();
    found.add(program, function);
    let mut parameters = program[function].parameters.clone();
    for ((_, local), usage) in found.all {
        if !matches!(usage, PointerUse::Element { is_written: false } | PointerUse::Backward) {
            parameters.retain(|&parameter| parameter != local);
        }
    }
    parameters
}

/// The pointer that the statement `expr` frees.
pub fn freed_pointer<'a>(program: &'a Program, expr: &'a Expr) -> Option<&'a Expr> {
    match (&expr.kind, library_call(program, expr)) {
        (ExprKind::Delete { pointer, is_array: true }, _) => Some(without_conversions(pointer)),
        (_, Some((function, _, [pointer]))) if &*function.declaration.name == "free" => {
            Some(without_conversions(pointer))
        }
        _ => None,
    }
}

/// The two variables, if the statement `expr` is `std::swap(p, q)`.
fn swapped_pointers(program: &Program, expr: &Expr) -> Option<(LocalId, LocalId)> {
    let (function, _, [first, second]) = library_call(program, expr)? else { return None };
    let variable = |reference: &Expr| match &reference.kind {
        ExprKind::AddressOf(place) if let ExprKind::Local(id) = place.kind => {
            place.ty.is_pointer().then_some(id)
        }
        _ => None,
    };
    variable(first).zip(variable(second)).filter(|_| &*function.declaration.name == "swap")
}

struct Scan<'a> {
    program: &'a Program,
    function: FunctionId,
    found: &'a mut PointerUses,
    indices: Indices<'a>,
}

impl<'a> Scan<'a> {
    fn note(&mut self, variable: LocalId, usage: PointerUse) {
        self.found.all.push(((self.function, variable), usage));
    }

    fn child(&mut self, child: Child<'a>) {
        match child {
            Child::Expr(place) if place.is_place() => self.place(place, PointerUse::Escapes),
            Child::Expr(value) => self.value(value, PointerUse::Escapes),
            Child::Statements(statements) => self.scope(statements),
        }
    }

    fn scope(&mut self, statements: &'a [Stmt]) {
        let mut declared = Vec::new();
        for statement in statements {
            self.statement(statement);
            if let StmtKind::Let(id, value) = &statement.kind
                && let Some(view) = View::of(self.program, value)
            {
                declared.push((*id, view.variable, self.found.all.len()));
            }
        }
        for (variable, origin, first) in declared {
            self.found.aliases.push(Alias {
                variable: (self.function, variable),
                origin: (self.function, origin),
                in_scope: first..self.found.all.len(),
            });
        }
    }

    fn statement(&mut self, statement: &'a Stmt) {
        if let Some(guard) = Guard::of(self.program, statement) {
            for (term, variable) in guard.terms {
                match variable {
                    Some(id) => self.note(id, PointerUse::NullTested { is_guard: true }),
                    None => self.child(Child::Expr(term)),
                }
            }
            if let StmtKind::If(_, body, _) = &statement.kind {
                self.scope(&body.statements);
            }
            return;
        }
        match &statement.kind {
            StmtKind::Let(id, value) if value.ty.pointee().is_some() => {
                self.give(value, (self.function, *id))
            }
            StmtKind::Return(Some(value)) if value.ty.is_pointer() => {
                self.value(value, PointerUse::Returned)
            }
            StmtKind::Expr(expr) => match (freed_pointer(self.program, expr), &expr.kind) {
                (Some(pointer), _) => self.value(pointer, PointerUse::Freed),
                _ if let Some(pair) = swapped_pointers(self.program, expr) => {
                    for (id, other) in [pair, (pair.1, pair.0)] {
                        self.note(id, PointerUse::Swapped { with: (self.function, other) });
                    }
                }
                (_, ExprKind::Call(Callee::Direct(callee), arguments)) => {
                    self.call(*callee, arguments, true)
                }
                _ => self.child(Child::Expr(expr)),
            },
            StmtKind::Static(id) => {
                if let Initializer::Dynamic(value) = &self.program[*id].initializer {
                    value.walk_exprs(&mut |part| {
                        if let ExprKind::Local(id) = part.kind {
                            self.note(id, PointerUse::Escapes);
                        }
                    });
                }
            }
            StmtKind::Loop(repeated) if let LoopKind::Counted(range) = &repeated.kind => {
                let bounds = [&range.start, &range.end].into_iter().chain(&range.stride);
                bounds.for_each(|bound| self.child(Child::Expr(bound)));
                self.indices.loops.push(range);
                self.scope(&repeated.body.statements);
                self.indices.loops.pop();
            }
            _ => statement.children(&mut |child| self.child(child)),
        }
    }

    /// `value` is what the parameter or variable `to` starts with.
    fn give(&mut self, value: &'a Expr, to: Key) {
        let Some(View { variable, offsets }) = View::of(self.program, value) else {
            let is_mutable = points_to_mutable(&value.ty);
            return self.value(value, PointerUse::Lent { is_mutable, to: Some(to) });
        };
        let is_doubtful = |offset: &&Expr| {
            self.indices.may_overshoot(offset) || Variable::Local(variable).is_in(offset)
        };
        let start = match () {
            _ if offsets.is_empty() => Start::First,
            _ if offsets.iter().any(is_doubtful) => Start::Doubtful,
            _ if offsets.iter().all(|offset| self.indices.is_forward(offset)) => Start::Later,
            _ => Start::Anywhere,
        };
        self.note(variable, PointerUse::Viewed { to, start });
        offsets.into_iter().for_each(|offset| self.child(Child::Expr(offset)));
    }

    /// `usage` is what becomes of the value, if that is an address.
    fn value(&mut self, expr: &'a Expr, usage: PointerUse) {
        use ExprKind::*;
        if let Some(id) = whole_variable(expr).or(vector_variable(self.program, expr)) {
            return self.note(id, usage);
        }
        if let Some(pointer) = tested_pointer(expr) {
            return self.value(pointer, PointerUse::NullTested { is_guard: false });
        }
        let of_origin = usage.of_origin();
        match &expr.kind {
            Load(place) => {
                // Writing through a `Ptr` borrows the place that holds it mutably.
                let writes = matches!(
                    usage,
                    PointerUse::Element { is_written: true }
                        | PointerUse::Lent { is_mutable: true, to: None }
                );
                let is_written = writes && place.ty.is_pointer() && !place.ty.is_const;
                self.place(place, PointerUse::Element { is_written });
            }
            Decay(array) if matches!(usage, PointerUse::Element { .. }) => self.place(array, usage),
            AddressOf(place) | Decay(place) => self.place(place, of_origin),
            Convert(inner) if expr.ty.pointee().is_some() => self.value(inner, of_origin),
            PointerOffset(_, pointer, offset) => {
                self.value(pointer, of_origin);
                self.child(Child::Expr(offset));
            }
            Binary(_, left, right) | PointerDifference(left, right) if left.ty.is_pointer() => {
                self.value(left, PointerUse::Inspected);
                self.value(right, PointerUse::Inspected);
            }
            Assign(target, value) | CompoundAssign(_, target, value) => match target.kind {
                Local(id) if target.ty.is_pointer() => {
                    let is_whole = matches!(expr.kind, Assign(..));
                    self.note(
                        id,
                        if is_whole { PointerUse::Assigned } else { PointerUse::Inspected },
                    );
                    let (is_mutable, to) =
                        (points_to_mutable(&value.ty), Some((self.function, id)));
                    self.value(value, PointerUse::Lent { is_mutable, to });
                }
                _ => {
                    self.place(target, PointerUse::Element { is_written: true });
                    self.child(Child::Expr(value));
                }
            },
            Call(_, arguments) if self.points_into_vector(expr) => {
                self.value(&arguments[0], of_origin);
                arguments[1..].iter().for_each(|index| self.child(Child::Expr(index)));
            }
            Call(Callee::Direct(callee), arguments) => self.call(*callee, arguments, false),
            _ => expr.children(&mut |child| self.child(child)),
        }
    }

    fn points_into_vector(&self, call: &Expr) -> bool {
        let Some((function, _, [object, ..])) = library_call(self.program, call) else {
            return false;
        };
        matches!(&*function.declaration.name, "operator[]" | "data" | "begin" | "end")
            && object.ty.pointee().is_some_and(|ty| is_vector(self.program, ty))
    }

    fn place(&mut self, place: &'a Expr, usage: PointerUse) {
        match &place.kind {
            ExprKind::Local(id) => self.note(*id, PointerUse::Escapes),
            ExprKind::Field(record, _) if record.is_place() => self.place(record, usage),
            ExprKind::Deref(pointer) => self.value(pointer, usage),
            ExprKind::Index(pointer, index) => {
                match whole_variable(pointer) {
                    Some(id) if self.indices.may_overshoot(index) => {
                        self.note(id, PointerUse::Inspected)
                    }
                    Some(id) if !self.indices.is_forward(index) => {
                        self.note(id, PointerUse::Backward)
                    }
                    _ => {}
                }
                self.value(pointer, usage);
                self.child(Child::Expr(index));
            }
            _ => self.value(place, PointerUse::Escapes),
        }
    }

    fn call(&mut self, id: FunctionId, arguments: &'a [Expr], is_statement: bool) {
        let callee = &self.program[id];
        let is_library = callee.declaration.mapping.is_some();
        let forgets = is_library && self.forgets_addresses(callee, arguments, is_statement);
        for (position, argument) in arguments.iter().enumerate() {
            let is_mutable = points_to_mutable(&argument.ty);
            match callee.call_parameters().get(position) {
                _ if forgets => self.value(argument, PointerUse::Lent { is_mutable, to: None }),
                Some(&parameter) if !is_library => self.give(argument, (id, parameter)),
                _ => self.value(argument, PointerUse::Escapes),
            }
        }
    }

    /// Whether a library function has nowhere to keep an address that it is given.
    fn forgets_addresses(&self, callee: &Function, arguments: &[Expr], is_statement: bool) -> bool {
        let can_hold = |ty: &Type| {
            let is_container = |id: RecordId| {
                let declaration = &self.program[id].declaration;
                declaration.template_arguments.iter().any(|argument| {
                    !matches!(argument, TemplateArgument::Type(element) if is_numbers(self.program, element))
                })
            };
            ty.is_pointer() || ty.record().is_some_and(is_container)
        };
        let stores = |argument: &Expr| {
            points_to_mutable(&argument.ty) && argument.ty.pointee().is_some_and(can_hold)
        };
        let result = &callee.result;
        let is_element = result.is_reference() && result.pointee().and_then(Type::record).is_none();
        (is_statement
            || result.is_void()
            || result.is_arithmetic()
            || result.is_reference() && !is_element && callee.kind == FunctionKind::Method)
            && !arguments.iter().any(stores)
            && !KEEPS_ADDRESS.iter().any(|word| callee.declaration.name.contains(word))
    }
}

/// Whether the type is a number, or one of the program's structs of those.
fn is_numbers(program: &Program, ty: &Type) -> bool {
    match ty.innermost().record().map(|id| &program[id]) {
        Some(record) => {
            record.declaration.mapping.is_none()
                && record.fields.iter().all(|field| is_numbers(program, &field.ty))
        }
        None => ty.innermost().is_arithmetic(),
    }
}
