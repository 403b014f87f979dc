//! IR to IR: from the forms that C++ has to those that Rust has.

mod allocations;
mod argument_order;
mod assignments;
mod borrows;
mod constructors;
mod context;
mod control_flow;
mod counted_loops;
mod declarations;
mod destructors;
mod error_checks;
mod formulas;
mod hoist;
mod host_device;
mod kernel_objects;
mod library;
mod loops;
mod out_parameters;
mod subscripts;
mod temporaries;
mod unreachable;
mod volatile;

use crate::analysis::effects::Effects;
use crate::analysis::ignored_errors::ignored_errors;
use crate::analysis::propagation::able_to_propagate;
use crate::analysis::references::References;
use crate::analysis::uses::{Uses, main_function};
use crate::analysis::volatile::Remedies;
use crate::ir::{Block, Program};
use context::Context;

/// The first passes, which leave the program as the volatile analysis reads it.
pub fn structure(program: &mut Program) {
    host_device::split_host_and_device(program);
    kernel_objects::pass_objects_as_bytes(program);
    constructors::lower_constructors(program);
    library::expand_forwarders(program);
    program.functions.iter_mut().for_each(control_flow::structure_control_flow);
}

/// The other passes. Returns which references are borrows, which the last passes have relied on.
pub fn run(program: &mut Program, remedies: &Remedies) -> References {
    volatile::apply_remedies(program, remedies);
    program.functions.iter_mut().for_each(subscripts::prefer_subscripts);
    program.ignored_errors = ignored_errors(program);
    error_checks::remove_error_checks(program);
    let able = able_to_propagate(program, &Uses::new(program));
    allocations::type_allocations(program, &able);

    out_parameters::refer_to_pointees(program, &Uses::new(program));

    let effects = Effects::new(program);
    for_each_body(program, &effects, |context, body| {
        counted_loops::count_loops(context, body);
        loops::simplify_loops(context, body);
        argument_order::order_arguments(context, body);
        destructors::delay_destructors(context, body);
        assignments::separate_assignments(context, body);
        hoist::hoist_blocks(context, body);
    });
    let references = References::new(program, &Uses::new(program), &effects);
    for_each_body(program, &effects, |context, body| {
        borrows::separate_borrows(context, &references, body);
        destructors::delay_destructors(context, body);
        hoist::hoist_blocks(context, body);
        unreachable::remove_unreachable(context.program, body);
        declarations::sink_declarations(context, body);
    });
    library::free_members(program);
    formulas::call_formulas(program);
    references
}

fn for_each_body(
    program: &mut Program,
    effects: &Effects,
    pass: impl Fn(&mut Context, &mut Block),
) {
    let is_library = main_function(program).is_none();
    for id in program.function_ids() {
        if let Some((mut context, mut body)) = Context::open(program, effects, id, is_library) {
            pass(&mut context, &mut body);
            program[id] = context.close(body);
        }
    }
}
