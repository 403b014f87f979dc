//! The C strings that are a `&str`: literals, and the parameters that are only given and used as those.

use super::function::write_function;
use super::literal::Typing;
use super::plan::Plan;
use super::writer::{Rust, Writer};
use crate::analysis::places::{Variable, library_call, loaded_local, without_conversions};
use crate::analysis::uses::direct_calls;
use crate::ir::*;
use quote::quote;
use std::collections::BTreeSet;

/// Fills in `plan.texts`. Only writing a function tells whether it needs a parameter as a pointer.
pub fn choose_text_parameters(plan: &mut Plan) {
    let program = plan.program;
    for id in plan.uses.with_known_callers(program) {
        let function = &program[id];
        let parameters = function.call_parameters().iter().filter(|&&local| {
            let ty = &function[local].ty;
            function.space == ExecutionSpace::Host && is_c_string(ty) && !ty.is_volatile
        });
        plan.texts.extend(parameters.map(|&local| (id, local)));
    }
    let calls = direct_calls(program);
    loop {
        let mut refuted = Vec::new();
        for &(caller, callee, arguments) in &calls {
            for (&parameter, argument) in program[callee].call_parameters().iter().zip(arguments) {
                let key = (callee, parameter);
                refuted.extend(
                    (plan.texts.contains(&key) && !is_text(plan, Some(caller), argument))
                        .then_some(key),
                );
            }
        }
        if refuted.is_empty() {
            for id in plan.texts.iter().map(|&(id, _)| id).collect::<BTreeSet<_>>() {
                let used = write_function(plan, id).1.needs.used;
                let parameters = program[id].call_parameters().iter().map(|&local| (id, local));
                refuted.extend(parameters.filter(|key| {
                    plan.texts.contains(key) && used.contains(&Variable::Local(key.1))
                }));
            }
        }
        if refuted.is_empty() {
            return;
        }
        refuted.iter().for_each(|key| _ = plan.texts.remove(key));
    }
}

pub fn is_c_string(ty: &Type) -> bool {
    let is_character = |ty: &Type| ty.kind() == &TypeKind::Int(IntKind::Char) && !ty.is_volatile;
    ty.is_pointer() && ty.pointee().is_some_and(is_character)
}

pub fn text_of(expr: &Expr) -> Option<&str> {
    let ExprKind::Decay(array) = &without_conversions(expr).kind else { return None };
    let ExprKind::String(bytes) = &array.kind else { return None };
    std::str::from_utf8(bytes).ok().filter(|text| !text.contains('\0'))
}

/// It must be ASCII, since Rust pads and cuts by characters, and C by bytes.
fn is_text(plan: &Plan, function: Option<FunctionId>, expr: &Expr) -> bool {
    let expr = without_conversions(expr);
    if let Some(key) = function.zip(loaded_local(expr)) {
        return plan.texts.contains(&key);
    }
    match (&expr.kind, library_call(plan.program, expr)) {
        (ExprKind::Conditional(_, then, otherwise), _) => {
            is_text(plan, function, then) && is_text(plan, function, otherwise)
        }
        (_, Some((_, mapping, _))) => mapping.has("rust_text"),
        _ => text_of(expr).is_some_and(str::is_ascii),
    }
}

impl Writer<'_> {
    /// Whether a C string can be written as a `&str`.
    pub fn is_text(&self, expr: &Expr) -> bool {
        is_text(self.plan, self.function, expr)
    }

    pub fn is_text_parameter(&self, local: LocalId) -> bool {
        self.function.is_some_and(|id| self.plan.texts.contains(&(id, local)))
    }

    pub fn text(&mut self, expr: &Expr) -> Rust {
        let expr = without_conversions(expr);
        if let Some(variable) = loaded_local(expr).map(Variable::Local) {
            self.needs.used_as_text.insert(variable);
            let name = self.binding(variable).map(|binding| &binding.name);
            return quote!(#name);
        }
        match &expr.kind {
            ExprKind::Conditional(condition, then, otherwise) => {
                let (condition, then, otherwise) =
                    (self.value(condition, Typing::Known), self.text(then), self.text(otherwise));
                quote!((if #condition { #then } else { #otherwise }))
            }
            ExprKind::Call(Callee::Direct(id), arguments) => {
                self.library_form(*id, &["rust_text"], arguments, None, expr.span)
            }
            _ => {
                let text = text_of(expr).unwrap_or_default();
                quote!(#text)
            }
        }
    }
}
