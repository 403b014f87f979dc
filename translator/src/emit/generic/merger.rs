//! The state of merging one template's instances, and the merging of their signatures.

use super::parameter::*;
use super::{Generic, Generics, Lessons, each, require, same};
use crate::analysis::buffers::RESULT;
use crate::analysis::flow::completes;
use crate::analysis::uses::Item;
use crate::emit::names::{camel, shouty, variant};
use crate::emit::plan::Plan;
use crate::ir::*;
use proc_macro2::Ident;
use std::collections::HashMap;

/// Each method takes a node of every instance, and gives the node that stands for them all, or
/// `None` to refuse the template.
pub struct Merger<'a> {
    pub plan: &'a Plan<'a>,
    /// The program that the instances are in.
    pub program: &'a Program,
    /// The templates that are merged so far.
    pub generics: &'a mut Generics,
    pub lessons: &'a mut Lessons,
    pub generic: Generic,
    /// Those of the merged function.
    pub locals: Vec<Local>,
    /// The first instance's callees that every instance calls at the same place.
    pub fixed_callees: Vec<FunctionId>,
}

impl<'a> Merger<'a> {
    pub fn new(
        plan: &'a Plan<'a>,
        generics: &'a mut Generics,
        lessons: &'a mut Lessons,
        instances: &[FunctionId],
    ) -> Option<Self> {
        require(have_one_plan(plan, instances))?;
        let generic = Generic {
            instances: instances.to_vec(),
            parameters: Vec::new(),
            callees: HashMap::new(),
            launches: Vec::new(),
        };
        let (locals, fixed_callees) = Default::default();
        Some(Self {
            plan,
            program: plan.program,
            generics,
            lessons,
            generic,
            locals,
            fixed_callees,
        })
    }

    pub fn merge(mut self) -> Option<(Function, Generic)> {
        let functions: Vec<_> =
            self.generic.instances.iter().map(|&id| &self.program[id]).collect();
        self.declare_parameters(&functions)?;
        for local in functions[0].local_ids() {
            let merged = self.local(&each(&functions, |function| Some(&function[local]))?)?;
            self.locals.push(merged);
        }
        let result = self.ty(&each(&functions, |function| Some(&function.result))?)?;
        let bodies = each(&functions, Function::block)?;
        let statements = self.statements(&each(&bodies, |body| Some(&body.statements))?)?;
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
        let body = Body::Defined(Block::new(statements, bodies[0].span));
        let function =
            Function { locals: self.locals, result, launch_bounds, body, ..functions[0].clone() };
        Some((function, self.generic))
    }

    pub fn first(&self) -> FunctionId {
        self.generic.instances[0]
    }

    fn declare_parameters(&mut self, functions: &[&Function]) -> Option<()> {
        let lists = each(functions, |function| Some(&function.declaration.template_arguments))?;
        for position in 0..same(lists.iter().map(|list| list.len()))? {
            let arguments = each(&lists, |list| list.get(position))?;
            let original = functions[0].declaration.template_parameters.get(position);
            let original = original.map_or("", |name| name);
            // Parameters that always have the same argument cannot be told apart, so they are one.
            let (name, kind) = if let Some(types) = varying_types(self.program, &arguments)
                && self.type_parameter(&Vec::from_iter(&types)).is_none()
            {
                let name = self.free_name(&camel(original));
                let stand_in = self.stand_in_type(&name);
                (
                    name,
                    ParameterKind::Type(TypeParameter { stand_in, types, is_computed_with: false }),
                )
            } else if let Some((values, mut ty)) = varying_values(&arguments)
                && self.constant_parameter(&values).is_none()
            {
                if self.lessons.lengths.contains(&(self.first(), position)) {
                    require(values.iter().all(|&value| u64::try_from(value).is_ok()))?;
                    ty = Type::int(IntKind::UnsignedLong);
                }
                let name = self.free_name(&shouty(original));
                let stand_in = self.generics.program.add_global(Global {
                    declaration: library_declaration(&name),
                    ty: ty.qualified(true, false),
                    storage: Storage::Host,
                    alignment: None,
                    initializer: Initializer::Missing,
                });
                (name, ParameterKind::Constant(Constant { stand_in, ty, values }))
            } else {
                continue;
            };
            self.generic.parameters.push(Parameter { name, position, kind });
        }
        // Instances that Rust took for one would share their `__shared__` variables.
        let parameters = &self.generic.parameters;
        let are_apart =
            |one, other| parameters.iter().any(|own| own.separates(self.program, one, other));
        require((0..functions.len()).all(|one| (0..one).all(|other| are_apart(one, other))))
    }

    fn free_name(&self, name: &str) -> Ident {
        variant(name, |candidate| {
            !self.plan.names.is_taken(candidate)
                && self.generic.parameters.iter().all(|parameter| parameter.name != candidate)
        })
    }

    fn stand_in_type(&mut self, name: &Ident) -> Type {
        let id = self.generics.program.add_record(Record {
            declaration: library_declaration(name),
            is_union: false,
            fields: Vec::new(),
            // No `SizeOf` of a type that varies is left to read this.
            layout: Some(Layout { size: 1, align: 1 }),
            packing: None,
            is_copyable: true,
            copy_constructor: None,
            destructor: None,
        });
        Type::new(TypeKind::Record(id))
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

fn library_declaration(name: &Ident) -> Declaration {
    let attributes = vec![("rust".into(), vec![name.to_string()])];
    Declaration { mapping: Some(Mapping { attributes }), ..Declaration::default() }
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
    same(instances.iter().map(decisions)).is_some_and(|((kind, ..), ..)| {
        matches!(kind, FunctionKind::Free | FunctionKind::Method)
            && !plan.program[instances[0]].is_variadic
            && !plan.items.iter().any(is_owned)
    })
}
