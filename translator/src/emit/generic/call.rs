//! Merges calls and launches. A callee that differs between the instances must be generic itself.

use super::merger::Merger;
use super::parameter::{Argument, ParameterKind};
use super::{CalleeUse, KernelUse, each, is_kernel, require, same};
use crate::analysis::uses::Item;
use crate::emit::types::is_same_in_rust;
use crate::ir::*;

pub fn callee_and_arguments(call: &Expr) -> Option<(&Callee, &[Expr])> {
    match &call.kind {
        ExprKind::Call(callee, arguments) => Some((callee, arguments)),
        ExprKind::Launch(launch) => Some((&launch.kernel, &launch.arguments)),
        _ => None,
    }
}

impl Merger<'_> {
    pub fn call(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        let callees = each(nodes, |node| match callee_and_arguments(node)?.0 {
            Callee::Direct(id) => Some(Some(*id)),
            Callee::Indirect(_) => Some(None),
        })?;
        let mut merged = self.operation(nodes)?;
        if let ExprKind::Launch(launch) = &merged.kind {
            let mut shape = [&launch.grid, &launch.block].into_iter().chain(&launch.shared_bytes);
            require(!shape.any(|part| self.is_parameter(&part.ty)))?;
        }
        if callees.iter().all(Option::is_none) {
            return Some(merged);
        }
        let callees: Vec<_> = callees.into_iter().collect::<Option<_>>()?;
        if self.program[callees[0]].declaration.mapping.is_some() {
            self.library_call(&callees, &mut merged, nodes[0])?;
            return Some(merged);
        }
        // The emitter takes each argument's type for its parameter's, which is in the callee's terms.
        for (&callee, node) in callees.iter().zip(nodes) {
            let (function, (_, arguments)) = (&self.program[callee], callee_and_arguments(node)?);
            let agrees = |(&parameter, argument): (&LocalId, &Expr)| {
                let declared = function[parameter].ty.unqualified();
                declared.is_reference() == argument.ty.is_reference()
                    && is_same_in_rust(self.program, &declared, &argument.ty.unqualified())
            };
            require(function.call_parameters().iter().zip(arguments).all(agrees))?;
        }
        match same(&callees) {
            Some(&only) => self.fixed_callees.push(only),
            None => self.generic_call(&callees)?,
        }
        Some(merged)
    }

    fn generic_call(&mut self, callees: &[FunctionId]) -> Option<()> {
        let items = Vec::from_iter(callees.iter().copied().map(Item::Function));
        let (arguments, generic) = if callees == self.functions {
            (self.own_arguments(), &self.generic)
        } else {
            self.inherit_launches(&items)?;
            (self.generic_arguments(&items)?, self.generics.of(items[0])?)
        };
        let own = generic.parameters.iter().zip(arguments).filter(|(own, _)| !own.is_of_class);
        let arguments = own.map(|(_, argument)| argument).collect();
        let callee = CalleeUse { class: self.class_of_members(callees)?, arguments };
        let known = self.generic.callees.entry(callees[0]).or_insert_with(|| callee.clone());
        require(*known == callee)
    }

    /// The first instance of the generic item that all of `used` are, and the index of each.
    fn indices(&self, used: &[Item]) -> Option<(Item, Vec<usize>)> {
        let instances = &self.generics.of(used[0])?.instances;
        let indices = used.iter().map(|item| instances.iter().position(|own| own == item));
        Some((instances[0], indices.collect::<Option<_>>()?))
    }

    /// The arguments that pick each instance's own one of `used`.
    pub fn generic_arguments(&mut self, used: &[Item]) -> Option<Vec<Argument>> {
        let (first, indices) = self.indices(used)?;
        let mut arguments = Vec::new();
        for index in 0..self.generics.items[&first].parameters.len() {
            let parameter = &self.generics.items[&first].parameters[index];
            arguments.push(match &parameter.kind {
                ParameterKind::Type(theirs) => {
                    let types: Vec<_> =
                        indices.iter().map(|&at| theirs.types[at].clone()).collect();
                    let is_computed_with = theirs.is_computed_with;
                    let ty = self.ty(&Vec::from_iter(&types))?;
                    if is_computed_with {
                        self.compute_with(&ty);
                    }
                    Argument::Type(ty)
                }
                ParameterKind::Constant(theirs) => {
                    let values: Vec<_> = indices.iter().map(|&at| theirs.values[at]).collect();
                    if let Some(&only) = same(&values) {
                        arguments.push(Argument::Value(only, theirs.ty.clone()));
                        continue;
                    }
                    let (own, constant) = self.constant_parameter(&values)?;
                    let (name, position) = (own.name.clone(), own.position);
                    // Rust converts no constant that it passes on, so the next attempt gives both one type.
                    if !is_same_in_rust(self.program, &constant.ty, &theirs.ty) {
                        let both =
                            [(first, parameter.position), (self.generic.instances[0], position)];
                        self.lessons.lengths.extend(both);
                    }
                    Argument::Constant(name)
                }
            });
        }
        Some(arguments)
    }

    /// A caller must ask for every kernel's instance that it launches, or that its callee asks for.
    fn inherit_launches(&mut self, callees: &[Item]) -> Option<()> {
        let (first, indices) = self.indices(callees)?;
        let launches = self.generics.items[&first].launches.iter();
        let mut all: Vec<Vec<_>> =
            launches.map(|launch| indices.iter().map(|&at| launch.kernels[at]).collect()).collect();
        all.extend(is_kernel(self.program, first).then(|| callees.to_vec()));
        for kernels in all {
            let is_known = self.generic.launches.iter().any(|known| known.kernels == kernels);
            if !is_known && same(&kernels).is_none() {
                let arguments = self.generic_arguments(&kernels)?;
                self.generic.launches.push(KernelUse { kernels, arguments });
            }
        }
        Some(())
    }
}
