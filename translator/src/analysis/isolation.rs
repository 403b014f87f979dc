//! Which host functions reach no memory but their own variables and what their references refer to.
//! During a call of one, nothing can use a referent by any other way than its arguments.

use super::effects::Effects;
use super::ownership::owns_memory;
use super::places::loaded_local;
use super::sides::{device_items, is_constant};
use super::uses::{Item, Uses};
use crate::ir::*;
use std::collections::HashSet;

pub fn isolated_functions(
    program: &Program,
    uses: &Uses,
    effects: &Effects,
) -> HashSet<FunctionId> {
    let is_own = |&id: &FunctionId| {
        let function = &program[id];
        function.declaration.mapping.is_none() && function.block().is_some()
    };
    let mut isolated: HashSet<_> = program.function_ids().filter(is_own).collect();
    loop {
        let reaches_out = |&id: &FunctionId| {
            let mut found = false;
            program[id].block().inspect(|body| {
                body.walk_exprs(&mut |expr| {
                    found |= !stays_within(program, effects, &isolated, expr)
                })
            });
            found
        };
        let lost: Vec<_> = isolated.iter().copied().filter(reaches_out).collect();
        if lost.is_empty() {
            // There, other threads are at work meanwhile.
            let on_device = device_items(program, uses);
            isolated.retain(|&id| !on_device.contains(&Item::Function(id)));
            return isolated;
        }
        lost.iter().for_each(|id| _ = isolated.remove(id));
    }
}

fn stays_within(
    program: &Program,
    effects: &Effects,
    isolated: &HashSet<FunctionId>,
    operation: &Expr,
) -> bool {
    use ExprKind::*;
    let ty = &operation.ty;
    // Making, copying or dropping such an object may run the program's code, or follow a pointer.
    if ty.is_volatile || !operation.is_place() && !is_data(program, ty) {
        return false;
    }
    match &operation.kind {
        Global(id) => program[*id].declaration.mapping.is_some() || is_constant(&program[*id]),
        Index(start, _) => matches!(start.kind, Decay(_)),
        Deref(reference) => {
            reference.ty.is_reference()
                && (loaded_local(reference).is_some() || matches!(reference.kind, Call(..)))
        }
        Load(place) => !ty.is_pointer() && (!ty.is_reference() || matches!(place.kind, Local(_))),
        Call(Callee::Direct(id), arguments) => match &program[*id].declaration.mapping {
            None => isolated.contains(id),
            Some(mapping) => {
                let is_on_container = program[*id]
                    .declaration
                    .parent
                    .is_some_and(|class| owns_memory(program, &Type::new(TypeKind::Record(class))));
                let mut referents = arguments.iter().filter_map(|argument| argument.ty.pointee());
                referents.all(|referent| referent.is_void() || is_data(program, referent))
                    && (effects.is_pure(*id)
                        || is_on_container
                        || mapping.has("rust_intrinsic")
                        || mapping.has("rust_borrowing"))
            }
        },
        Call(Callee::Indirect(_), _) | Launch(_) | Function(_) | Delete { .. } => false,
        _ => true,
    }
}

/// Whether an object of the type holds no address but that of a container's own elements.
fn is_data(program: &Program, ty: &Type) -> bool {
    let Some(record) = ty.innermost().record().map(|id| &program[id]) else { return true };
    let is_part = |ty: &Type| ty.innermost().pointee().is_none() && is_data(program, ty);
    match &record.declaration.mapping {
        Some(_) if super::buffers::is_vector(program, ty) => {
            let element = record.declaration.template_arguments.first();
            matches!(element, Some(TemplateArgument::Type(element)) if element.is_arithmetic())
        }
        Some(mapping) if mapping.has("rust_owning") => &*record.declaration.name == "basic_string",
        _ => {
            record.destructor.is_none()
                && record.copy_constructor.is_none()
                && record.fields.iter().all(|field| is_part(&field.ty))
        }
    }
}
