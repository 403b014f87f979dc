//! Makes a host call evaluate its arguments from right to left, as g++ does, where that shows.

use super::context::{Context, prepend};
use crate::analysis::places::{storage_local, written_locals};
use crate::analysis::sides::is_constant;
use crate::ir::*;

pub fn order_arguments(context: &mut Context, body: &mut Block) {
    if context.function.space != ExecutionSpace::Host {
        return;
    }
    body.rewrite_exprs(&mut |call| {
        if call.ty.record().is_some() && context.program.braced_lists.contains(&call.span) {
            return;
        }
        let (callee, arguments) = match &mut call.kind {
            ExprKind::Call(callee, arguments) => (&*callee, arguments),
            ExprKind::Launch(launch) => (&launch.kernel, &mut launch.arguments),
            _ => return,
        };
        let function = match callee {
            Callee::Direct(id) => Some(&context.program[*id]),
            Callee::Indirect(_) => None,
        };
        let symbol = function.and_then(|function| {
            let rest = function.declaration.name.strip_prefix("operator");
            rest.filter(|rest| {
                !rest.starts_with(|next: char| next == '_' || next.is_alphanumeric())
            })
        });
        // C++17 evaluates a method's object first, unless it is a left operand, and these operators' operands in order.
        let is_method = function.is_some_and(|function| function.kind == FunctionKind::Method);
        let first = usize::from(is_method && matches!(symbol, None | Some("()" | "[]")));
        let is_ordered = matches!(symbol, Some("<<" | ">>" | "&&" | "||" | "," | "->*"));
        // The value for `$default` is no argument of the program's, and may be evaluated many times.
        let form = function.and_then(|function| function.declaration.mapping.as_ref()?.get("rust"));
        let end = arguments
            .len()
            .saturating_sub(form.is_some_and(|form| form.contains("$default")).into());
        if is_ordered || end < first + 2 {
            return;
        }
        let arguments = &mut arguments[first..end];
        let is_involved: Vec<bool> = (0..arguments.len())
            .map(|one| {
                let interferes =
                    |a: usize, b: usize| disturbs(context, &arguments[a], &arguments[b]);
                (0..arguments.len())
                    .any(|other| other != one && (interferes(one, other) || interferes(other, one)))
            })
            .collect();
        // The leftmost can stay, since it is evaluated last either way.
        let Some(leftmost) = is_involved.iter().position(|&involved| involved) else { return };
        let mut before = Vec::new();
        for position in
            (leftmost + 1..arguments.len()).rev().filter(|&position| is_involved[position])
        {
            let parameter = function.and_then(|function| {
                function.call_parameters().get(first + position).map(|&id| &function[id])
            });
            let name = parameter
                .map(|local| &*local.name)
                .filter(|name| !name.is_empty())
                .unwrap_or("argument");
            name_argument(context, name, &mut arguments[position], &mut before);
        }
        prepend(before, call);
    });
}

/// Names an argument's value, and leaves a reference to a temporary as such.
pub fn name_argument(
    context: &mut Context,
    name: &str,
    argument: &mut Expr,
    before: &mut Vec<Stmt>,
) {
    let is_reference = argument.ty.is_reference();
    if let ExprKind::AddressOf(place) = &mut argument.kind
        && let ExprKind::Temporary(value) = &mut place.kind
    {
        return context.name_value(name, value, before);
    }
    context.name_value(name, argument, before);
    if is_reference {
        let (ty, span) = (argument.ty.clone(), argument.span);
        *argument =
            Expr::new(ExprKind::AddressOf(Box::new(argument.take().dereference())), ty, span);
    }
}

/// Whether evaluating `first` can change what `second` gives or does.
fn disturbs(context: &Context, first: &Expr, second: &Expr) -> bool {
    if !context.effects.in_expr(first) {
        return false;
    }
    let written = written_locals(context.program, Child::Expr(first));
    let reaches_memory = first.any(&mut |part| {
        let private_target = crate::analysis::places::written_place(part).and_then(storage_local);
        context.effects.in_node(part)
            && !private_target.is_some_and(|local| context.is_private(local))
    });
    second.any(&mut |part| match &part.kind {
        ExprKind::Local(id) if written.contains(id) => true,
        ExprKind::Load(place) => {
            reaches_memory
                && match crate::analysis::places::storage(place).kind {
                    ExprKind::Local(id) => !context.is_private(id),
                    ExprKind::Global(id) => {
                        !is_constant(&context.program[id])
                            && context.program[id].declaration.mapping.is_none()
                    }
                    _ => true,
                }
        }
        ExprKind::Call(Callee::Direct(id), _) => {
            reaches_memory
                && !context.program[*id]
                    .declaration
                    .mapping
                    .as_ref()
                    .is_some_and(|mapping| mapping.has("rust_pure"))
        }
        ExprKind::Call(Callee::Indirect(_), _) => reaches_memory,
        _ => false,
    })
}
