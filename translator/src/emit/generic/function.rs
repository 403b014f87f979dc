//! Merges the instances of a function template, or of a member of a generic class.

use super::merger::Merger;
use super::parameter::ParameterKind;
use super::{Generic, each, require, same};
use crate::analysis::buffers::RESULT;
use crate::analysis::flow::completes;
use crate::analysis::uses::Item;
use crate::emit::plan::Plan;
use crate::ir::*;

impl Merger<'_> {
    pub fn function(mut self) -> Option<Generic> {
        require(have_one_plan(self.plan, &self.functions))?;
        let functions: Vec<_> = self.functions.iter().map(|&id| &self.program[id]).collect();
        self.generic.class = self.class_of_members(&self.functions.clone())?;
        // An `impl` can have only parameters that its type names.
        require(self.generic.parameters.iter().all(|parameter| {
            match (&parameter.kind, &self.generic.class) {
                (ParameterKind::Type(own), Some(class)) if parameter.is_of_class => {
                    self.mentions(class, &own.stand_in, None)
                }
                _ => true,
            }
        }))?;
        for local in functions[0].local_ids() {
            let merged = self.local(&each(&functions, |function| Some(&function[local]))?)?;
            self.locals.push(merged);
        }
        let result = self.ty(&each(&functions, |function| Some(&function.result))?)?;
        let bodies = each(&functions, Function::block)?;
        let statements = self.statements(&each(&bodies, |body| Some(&body.statements[..]))?)?;
        if completes(self.program, &bodies[0].statements) {
            self.zeroes(&result);
        }
        let bounds = 0..same(functions.iter().map(|function| function.launch_bounds.len()))?;
        let launch_bounds = bounds.map(|index| {
            self.launch_bound(&each(&functions, |function| function.launch_bounds.get(index))?)
        });
        let launch_bounds = launch_bounds.collect::<Option<_>>()?;
        // A callee's arguments are looked up by the callee alone.
        require(!self.fixed_callees.iter().any(|id| self.generic.callees.contains_key(id)))?;
        require(!self.is_called_by_trait() || self.needs_only_copies())?;
        let (first, body) = (self.first(), Body::Defined(Block::new(statements, bodies[0].span)));
        self.generics.program[first] =
            Function { locals: self.locals, result, launch_bounds, body, ..functions[0].clone() };
        Some(self.generic)
    }

    /// The merged class of these functions, if they are members.
    pub fn class_of_members(&mut self, functions: &[FunctionId]) -> Option<Option<Type>> {
        let parents = functions.iter().map(|&id| self.program[id].declaration.parent);
        match parents
            .map(|parent| Some(Type::new(TypeKind::Record(parent?))))
            .collect::<Option<Vec<_>>>()
        {
            Some(classes) => self.ty(&Vec::from_iter(&classes)).map(Some),
            None => Some(None),
        }
    }

    /// Whether `Drop` or `Clone` calls the function. Those can ask no more than the struct does.
    fn is_called_by_trait(&self) -> bool {
        let class = self.program[self.first()].declaration.parent.map(|id| &self.program[id]);
        class.is_some_and(|class| {
            [class.destructor, class.copy_constructor].contains(&Some(self.first()))
        })
    }

    /// Whether the function serves every instance of its class, and needs no bound but `Copy`.
    fn needs_only_copies(&self) -> bool {
        let class = self
            .generics
            .class_of(self.generic.instances[0])
            .map(|first| &self.generics.items[&first]);
        class.is_some_and(|class| class.instances.len() == self.functions.len())
            && self.generic.launches.is_empty()
            && !self.generic.parameters.iter().any(|parameter| matches!(&parameter.kind, ParameterKind::Type(own) if own.is_computed_with))
    }

    fn local(&mut self, locals: &[&Local]) -> Option<Local> {
        let ty = self.ty(&each(locals, |local| Some(&local.ty))?)?;
        let (_, alignment) = same(locals.iter().map(|local| (&local.name, local.alignment)))?;
        // The struct that aligns a variable could not name a parameter.
        require(alignment.is_none() || ty == locals[0].ty)?;
        Some(Local { ty, ..locals[0].clone() })
    }

    fn launch_bound(&mut self, bounds: &[&Expr]) -> Option<Expr> {
        let values = each(bounds, |bound| evaluate_integer(self.program, bound))?;
        if same(&values).is_some() {
            return Some(bounds[0].clone());
        }
        require(values.iter().all(|&value| value > 0))?;
        self.constant(&values, bounds[0].span)
    }
}

/// Whether all that is decided about the instances is the same, and none has items of its own.
fn have_one_plan(plan: &Plan, instances: &[FunctionId]) -> bool {
    let decisions = |&id: &FunctionId| {
        let function = &plan.program[id];
        let of_local = |local| {
            let is_restricted = plan.restricted.contains(&(id, local));
            let buffer = (plan.buffers.get(id, local), plan.buffers.is_tested(id, local));
            let is_text = plan.texts.contains(&(id, local));
            (plan.references.is_borrowed(id, local), buffer, is_text, is_restricted)
        };
        (
            (function.kind, function.space, function.throws, &function.parameters),
            (plan.on_device.contains(&Item::Function(id)), plan.work_items.rank(id)),
            [&plan.safe, &plan.able_to_propagate, &plan.returning_result]
                .map(|set| set.contains(&id)),
            Vec::from_iter(function.local_ids().chain([RESULT]).map(of_local)),
        )
    };
    let is_owned = |item: &Item| {
        item.declaration(plan.program).owner.is_some_and(|owner| instances.contains(&owner))
    };
    same(instances.iter().map(decisions)).is_some()
        && !plan.program[instances[0]].is_variadic
        && !plan.items.iter().any(is_owned)
}
