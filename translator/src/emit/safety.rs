//! Which functions need no `unsafe`: those that use values, references and checked containers alone.

use super::function::write_function;
use super::plan::Plan;
use crate::analysis::buffers::{RESULT, whole_variable};
use crate::analysis::sides::is_constant;
use crate::analysis::uses::Item;
use crate::ir::*;
use proc_macro2::{TokenStream, TokenTree};
use std::collections::HashSet;

/// Names in emitted code that are `unsafe`, or that stand for a contract.
const UNSAFE_NAMES: &str = "Ptr ConstPtr Array Late Str zeroed uninitialized transmute raw c_bytes c_str addresses \
    unaligned new_array new_object new_uninitialized delete_array";

pub fn safe_functions(plan: &Plan) -> HashSet<FunctionId> {
    let functions = plan.items.iter().filter_map(|item| match *item {
        Item::Function(id) => Some(id),
        _ => None,
    });
    let mut safe: HashSet<_> = functions.filter(|&id| has_safe_operations(plan, id)).collect();
    keep_closed(plan, &mut safe);
    // Only writing a function tells which library calls remain, since some become Rust's macros.
    safe.retain(|&id| {
        let (rust, writer) = write_function(plan, id);
        writer.errors.is_empty() && !writer.needs.has_unsafe_call && !has_unsafe_name(rust)
    });
    keep_closed(plan, &mut safe);
    safe
}

/// Removes the functions that call one of the program's which is not among them.
fn keep_closed(plan: &Plan, safe: &mut HashSet<FunctionId>) {
    loop {
        let is_unsafe =
            |id: FunctionId| plan.program[id].declaration.mapping.is_none() && !safe.contains(&id);
        let lost: HashSet<_> =
            safe.iter().copied().filter(|&id| plan.uses.functions_of(id).any(is_unsafe)).collect();
        if lost.is_empty() {
            return;
        }
        safe.retain(|id| !lost.contains(id));
    }
}

fn has_safe_operations(plan: &Plan, id: FunctionId) -> bool {
    use ExprKind::*;
    let (program, function) = (plan.program, &plan.program[id]);
    let Some(block) = function.block().filter(|_| function.space != ExecutionSpace::Kernel) else {
        return false;
    };
    let is_safe_local = |local: LocalId| {
        let ty = &function[local].ty;
        match ty.pointee().or(ty.element()) {
            _ if plan.texts.contains(&(id, local)) => true,
            Some(inner) if ty.is_reference() && is_own_struct(program, inner) => true,
            Some(inner) if ty.is_reference() || plan.buffers.get(id, local).is_some() => {
                is_inert(program, inner)
            }
            _ => is_inert(program, ty),
        }
    };
    let is_buffer = |pointer: &Expr| {
        whole_variable(pointer).is_some_and(|local| plan.buffers.get(id, local).is_some())
    };
    let owned = function.result.pointee().filter(|_| plan.buffers.get(id, RESULT).is_some());
    let mut is_safe = is_inert(program, owned.unwrap_or(&function.result))
        && function.call_parameters().iter().copied().all(is_safe_local);
    block.walk(&mut |node| {
        is_safe &= match node {
            Node::Stmt(Stmt { kind: StmtKind::Let(local, _), .. }) => {
                is_safe_local(*local) && !function[*local].ty.is_reference()
            }
            Node::Stmt(statement) => !matches!(statement.kind, StmtKind::LetVariableArray(..)),
            Node::Expr(expr) => match &expr.kind {
                Local(local) => is_safe_local(*local),
                Deref(pointer) | Index(pointer, _) => {
                    pointer.ty.is_reference() || is_buffer(pointer)
                }
                Global(global) => {
                    program[*global].declaration.mapping.is_some()
                        || is_constant(&program[*global])
                        || plan.statics.contains_key(global)
                }
                Field(whole, index) if expr.is_place() && is_own_struct(program, &whole.ty) => {
                    let field = whole.ty.record().map(|id| &program[id].fields[*index]);
                    field.is_some_and(|field| field.bit_width.is_none())
                        && (is_inert(program, &expr.ty) || is_own_struct(program, &expr.ty))
                }
                Conditional(..) => !expr.ty.is_reference(),
                Call(Callee::Indirect(_), _)
                | Launch(_)
                | Function(_)
                | Delete { is_array: false, .. } => false,
                _ => expr.ty.record().is_none() || is_inert(program, &expr.ty),
            },
        };
    });
    is_safe
}

/// A reference to such a struct is harmless, whatever it holds: each use of a field is judged apart.
fn is_own_struct(program: &Program, ty: &Type) -> bool {
    let record = ty.record().filter(|_| !ty.is_volatile).map(|id| &program[id]);
    record.is_some_and(|record| record.declaration.mapping.is_none() && !record.is_union)
}

pub fn has_unsafe_name(rust: TokenStream) -> bool {
    rust.into_iter().any(|token| match token {
        TokenTree::Group(group) => has_unsafe_name(group.stream()),
        TokenTree::Ident(name) => UNSAFE_NAMES.split_whitespace().any(|known| name == known),
        _ => false,
    })
}

/// Whether the type holds no pointer, unchecked array or union. The library's own classes look after
/// their fields, so only their elements count.
pub fn is_inert(program: &Program, ty: &Type) -> bool {
    let TypeKind::Record(id) = ty.kind() else {
        return !ty.is_volatile && (ty.is_void() || ty.is_arithmetic());
    };
    let record = &program[*id];
    let is_library = record.declaration.mapping.is_some();
    let is_simple = |field: &Field| {
        is_library && field.name.starts_with("__") && field.ty.innermost().is_arithmetic()
            || field.bit_width.is_none() && is_inert(program, &field.ty)
    };
    let is_simple_argument = |argument: &TemplateArgument| match argument {
        // A container of the program's records may be a part of those.
        TemplateArgument::Type(element)
            if element.record().is_some_and(|id| program[id].declaration.mapping.is_none()) =>
        {
            crate::analysis::ownership::is_plain(program, element) && is_inert(program, element)
        }
        TemplateArgument::Type(element) => is_inert(program, element),
        _ => true,
    };
    !ty.is_volatile
        && !record.is_union
        && record.fields.iter().all(is_simple)
        && (!is_library || record.declaration.template_arguments.iter().all(is_simple_argument))
}

/// Whether the Rust form of a library function may be `unsafe`. `is_text` says which arguments are
/// passed as `&str`.
pub fn is_unsafe_call(
    program: &Program,
    function: &Function,
    is_text: &dyn Fn(usize) -> bool,
    on_device: bool,
) -> bool {
    let has = |attribute| {
        function.declaration.mapping.as_ref().is_some_and(|mapping| mapping.has(attribute))
    };
    let is_safe =
        |ty: &Type| is_inert(program, ty.pointee().filter(|_| ty.is_reference()).unwrap_or(ty));
    let parameters = function.call_parameters().iter().enumerate();
    let parameters = parameters.filter(|(position, _)| !is_text(*position));
    let mut types = parameters.map(|(_, &id)| &function[id].ty).chain([&function.result]);
    !types.all(is_safe)
        || function.is_variadic
        || has("rust_unsafe")
        || on_device && !has("rust_pure")
}
