//! Which variable a place belongs to, and which locals a piece of code reads, writes or gives away.

use crate::ir::*;
use std::collections::HashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Variable {
    Local(LocalId),
    Global(GlobalId),
}

impl Variable {
    pub fn of(expr: &Expr) -> Option<Self> {
        match expr.kind {
            ExprKind::Local(id) => Some(Variable::Local(id)),
            ExprKind::Global(id) => Some(Variable::Global(id)),
            _ => None,
        }
    }

    pub fn is_in(self, expr: &Expr) -> bool {
        expr.any(&mut |inner| Variable::of(inner) == Some(self))
    }
}

/// The outermost object that holds `place`, reached through no pointer.
pub fn storage(place: &Expr) -> &Expr {
    match &place.kind {
        ExprKind::Field(record, _) => storage(record),
        ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => match &pointer.kind {
            ExprKind::Decay(inner) | ExprKind::AddressOf(inner) => storage(inner),
            _ => place,
        },
        _ => place,
    }
}

pub fn storage_local(place: &Expr) -> Option<LocalId> {
    match storage(place).kind {
        ExprKind::Local(id) => Some(id),
        _ => None,
    }
}

/// The variable that holds `place`, or the reference to its holder if that `is_borrowed`.
pub fn holder(place: &Expr, is_borrowed: impl Fn(LocalId) -> bool) -> Option<LocalId> {
    match &storage(place).kind {
        ExprKind::Local(id) => Some(*id),
        ExprKind::Deref(pointer) => loaded_local(pointer).filter(|&id| is_borrowed(id)),
        _ => None,
    }
}

/// The variable that Rust borrows to reach `place`. Indexing a `Ptr` borrows the pointer.
pub fn borrowed_variable(place: &Expr) -> Option<Variable> {
    use ExprKind::*;
    match &place.kind {
        Field(inner, _)
        | Index(inner, _)
        | Deref(inner)
        | Load(inner)
        | Decay(inner)
        | AddressOf(inner) => borrowed_variable(inner),
        Call(_, arguments) if place.ty.is_reference() => borrowed_variable(arguments.first()?),
        _ => Variable::of(place),
    }
}

/// The local whose value `expr` is.
pub fn loaded_local(expr: &Expr) -> Option<LocalId> {
    match &expr.kind {
        ExprKind::Load(place) => match place.kind {
            ExprKind::Local(id) => Some(id),
            _ => None,
        },
        _ => None,
    }
}

pub fn without_conversions(expr: &Expr) -> &Expr {
    match &expr.kind {
        ExprKind::Convert(inner) => without_conversions(inner),
        _ => expr,
    }
}

/// The place that `expr` itself stores to.
pub fn written_place(expr: &Expr) -> Option<&Expr> {
    match &expr.kind {
        ExprKind::Assign(target, _)
        | ExprKind::CompoundAssign(_, target, _)
        | ExprKind::Step(_, target)
        | ExprKind::Move(target) => Some(target),
        _ => None,
    }
}

/// Whether writes are possible through this pointer or reference type.
pub fn points_to_mutable(ty: &Type) -> bool {
    ty.pointee().is_some_and(|pointee| !pointee.innermost().is_const)
}

/// The library function that `expr` calls, with its mapping and arguments.
pub fn library_call<'a>(
    program: &'a Program,
    expr: &'a Expr,
) -> Option<(&'a Function, &'a Mapping, &'a [Expr])> {
    let ExprKind::Call(Callee::Direct(id), arguments) = &expr.kind else { return None };
    Some((&program[*id], program[*id].declaration.mapping.as_ref()?, arguments))
}

pub fn mention_count(code: Child, local: LocalId) -> usize {
    let mut count = 0;
    code.walk(&mut |node| {
        count += usize::from(
            matches!(node, Node::Expr(Expr { kind: ExprKind::Local(id), .. }) if *id == local),
        );
    });
    count
}

pub fn mentions_in_statement(statement: &Stmt, local: LocalId) -> usize {
    let mut count = 0;
    statement.children(&mut |child| count += mention_count(child, local));
    count
}

/// Locals that `code` stores to, or lends out for writing.
pub fn written_locals(program: &Program, code: Child) -> HashSet<LocalId> {
    let mut written = HashSet::new();
    let mut element_accesses: HashSet<*const Expr> = HashSet::new();
    code.walk(&mut |node| {
        let Node::Expr(expr) = node else { return };
        if let Some((_, mapping, [container, ..])) = library_call(program, expr)
            && mapping.is_element_access()
            && container.ty.pointee().is_some_and(|ty| super::ownership::owns_memory(program, ty))
        {
            element_accesses.insert(container);
        }
        let place = match &expr.kind {
            ExprKind::AddressOf(place) | ExprKind::Decay(place) => {
                let lends =
                    points_to_mutable(&expr.ty) && !element_accesses.contains(&(expr as *const _));
                lends.then_some(&**place)
            }
            _ => written_place(expr),
        };
        written.extend(place.and_then(storage_local));
    });
    written
}

/// Visits each address that `code` takes and that may outlive the expression: not an array that is
/// only indexed, nor a direct argument of a call for which `is_lent(callee, position)`.
pub fn visit_kept_addresses<'a>(
    code: Child<'a>,
    is_lent: &dyn Fn(FunctionId, usize) -> bool,
    visit: &mut dyn FnMut(&'a Expr, &'a Expr),
) {
    let mut passing: HashSet<*const Expr> = HashSet::new();
    code.walk(&mut |node| {
        let Node::Expr(expr) = node else { return };
        match &expr.kind {
            ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => {
                passing.extend([&**pointer as *const Expr])
            }
            ExprKind::Call(Callee::Direct(id), arguments) => {
                let lent =
                    arguments.iter().enumerate().filter(|(position, _)| is_lent(*id, *position));
                passing
                    .extend(lent.map(|(_, argument)| without_conversions(argument) as *const Expr));
            }
            ExprKind::AddressOf(place) | ExprKind::Decay(place)
                if !passing.contains(&(expr as *const _)) =>
            {
                visit(expr, place);
            }
            _ => {}
        }
    });
}

/// Whether a library function is done with the addresses that it was given once it returns.
pub fn library_forgets_addresses(function: &Function) -> bool {
    let returns_address =
        function.result.pointee().is_some() && function.kind != FunctionKind::Method;
    function
        .declaration
        .mapping
        .as_ref()
        .is_some_and(|mapping| !returns_address || mapping.has("rust_pure"))
}

/// Locals that may be read or written through a pointer, by code that does not name them.
pub fn escaped_locals(program: &Program, function: &Function) -> HashSet<LocalId> {
    let mut escaped = HashSet::new();
    let Some(block) = function.block() else { return escaped };
    let is_lent = |callee: FunctionId, position: usize| {
        let callee = &program[callee];
        let parameter = callee.call_parameters().get(position).map(|&id| &callee[id].ty);
        let only_reads = parameter.is_some_and(|ty| ty.is_reference() && !points_to_mutable(ty));
        library_forgets_addresses(callee) || only_reads && callee.kind != FunctionKind::Constructor
    };
    visit_kept_addresses(Child::Statements(&block.statements), &is_lent, &mut |_, place| {
        escaped.extend(storage_local(place));
    });
    escaped
}

/// The field that `place` is, if that is a bit-field.
pub fn bit_field<'a>(program: &'a Program, place: &Expr) -> Option<&'a Field> {
    let ExprKind::Field(record, index) = &place.kind else { return None };
    Some(&program[record.ty.record()?].fields[*index]).filter(|field| field.bit_width.is_some())
}

/// The alignment that the packed records around `place` leave it.
fn packing_around(program: &Program, place: &Expr) -> Option<u64> {
    match &place.kind {
        ExprKind::Field(record, _) => {
            let own = program[record.ty.record()?].packing;
            own.into_iter().chain(packing_around(program, record)).min()
        }
        ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => match &pointer.kind {
            ExprKind::Decay(array) => is_misaligned(program, array).then_some(1),
            _ => None,
        },
        _ => None,
    }
}

/// Whether `place` may be less aligned than its type, so that Rust cannot borrow it.
pub fn is_misaligned(program: &Program, place: &Expr) -> bool {
    packing_around(program, place).is_some_and(|limit| program.align_of(&place.ty) > Some(limit))
}

/// Whether a field is all of a library class in Rust: its base, or one that is marked so.
pub fn is_transparent_field(record: &Record, index: usize) -> bool {
    let is_marked = |mapping: &Mapping| mapping.has("rust_transparent");
    let field = record.fields.get(index).filter(|_| record.declaration.mapping.is_some());
    field.is_some_and(|field| field.is_base || field.mapping.as_ref().is_some_and(is_marked))
}

pub fn without_added_const(pointer: &Expr) -> &Expr {
    match (&pointer.kind, pointer.ty.pointee()) {
        (ExprKind::Convert(inner), Some(to))
            if inner.ty.pointee().is_some_and(|from| from.qualified(true, false) == *to) =>
        {
            without_added_const(inner)
        }
        _ => pointer,
    }
}
