//! Turns `cudaMalloc(&p, n * sizeof(T));` into `p = queue.malloc_device::<T>(n)?`, and
//! `posix_memalign(&p, ...);` into an assignment too.

use crate::analysis::places::{library_call, without_conversions};
use crate::analysis::sizes::element_count;
use crate::ir::*;
use std::collections::HashSet;

/// Only `able` functions can use `?`.
pub fn type_allocations(program: &mut Program, able: &HashSet<FunctionId>) {
    for id in program.function_ids() {
        let Some(mut body) = program[id].block().cloned() else { continue };
        body.rewrite_scopes(&mut |scope| {
            for statement in scope {
                if let StmtKind::Expr(call) = &mut statement.kind
                    && let Some(assignment) = aligned_allocation(program, call)
                        .or_else(|| able.contains(&id).then(|| typed_allocation(program, call))?)
                {
                    *call = assignment;
                }
            }
        });
        program[id].body = Body::Defined(body);
    }
}

/// The two functions agree on an alignment that `posix_memalign` accepts.
fn aligned_allocation(program: &mut Program, call: &Expr) -> Option<Expr> {
    let (function, _, [address, alignment, bytes]) = library_call(program, call)? else {
        return None;
    };
    let ExprKind::AddressOf(target) = &without_conversions(address).kind else { return None };
    let is_valid = |alignment: i128| alignment >= 8 && (alignment as u128).is_power_of_two();
    if &*function.declaration.name != "posix_memalign"
        || !target.ty.is_pointer()
        || target.ty.pointee_signature().is_some()
        || !evaluate_integer(program, alignment).is_some_and(is_valid)
    {
        return None;
    }
    let (arguments, target) = (vec![alignment.clone(), bytes.clone()], (**target).clone());
    let result = Type::void().pointer_to();
    let mut allocator =
        Function::library("libc::memalign($0, $1)", vec![bytes.ty.clone(); 2], result.clone());
    allocator.declaration.name = "memalign".into();
    let allocation = ExprKind::Call(Callee::Direct(program.add_function(allocator)), arguments);
    let value = Expr::new(allocation, result, call.span).convert(&target.ty);
    Some(Expr { span: call.span, ..target.assign(value) })
}

fn typed_allocation(program: &mut Program, call: &Expr) -> Option<Expr> {
    let (_, mapping, [address, bytes, options @ ..]) = library_call(program, call)? else {
        return None;
    };
    let method = mapping.get("rust_allocation")?.to_owned();
    let ExprKind::AddressOf(target) = &without_conversions(address).kind else { return None };
    let pointee = target
        .ty
        .pointee()
        .filter(|_| target.ty.is_pointer() && target.ty.pointee_signature().is_none())?;
    if options.iter().any(|option| evaluate_integer(program, option).is_none()) {
        return None;
    }
    let (element, count) =
        match program.size_of(pointee).and_then(|size| element_count(program, bytes, size)) {
            Some(count) => (pointee.clone(), count),
            None => (Type::int(IntKind::UnsignedChar), bytes.clone()),
        };
    let result = if element.innermost().is_const { element.unqualified() } else { element };
    let target = (**target).clone();

    let template = format!("$queue.{method}::<$T0>($0)?");
    let mut allocator = Function::library(&template, vec![count.ty.clone()], result.pointer_to());
    allocator.declaration.name = method.into();
    allocator.declaration.template_arguments = vec![TemplateArgument::Type(result.clone())];
    let allocation = ExprKind::Call(Callee::Direct(program.add_function(allocator)), vec![count]);
    let value = Expr::new(allocation, result.pointer_to(), call.span).convert(&target.ty);
    Some(Expr { span: call.span, ..target.assign(value) })
}
