//! Writes all the instances of a function template as one generic function, where that is sure to
//! compile and to compute what each of them does.
//!
//! The instances are walked side by side, and merged node by node. A type or a number that differs
//! between them must differ exactly as one of the template's arguments does, and becomes that
//! parameter. An operation on such a type must be one that a bound of `cu2rs_compat::num` has. If
//! anything else differs, the template is refused, and its instances keep their own names.
//!
//! The result is IR, in a copy of the program. There a parameter is a library type or constant, and
//! an operation on one is a library function, so the rest of the emitter assumes nothing of either.

mod arithmetic;
mod call;
mod conversion;
mod expression;
mod merger;
mod parameter;
mod statement;
mod syntax;
mod types;

use super::function::write_function;
use super::names::Names;
use super::plan::Plan;
use crate::analysis::places::Variable;
use crate::analysis::uses::Item;
use crate::ir::*;
use merger::Merger;
use parameter::{Argument, Parameter};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub use syntax::respace_instances;

/// The templates that are written as generic functions.
#[derive(Default)]
pub struct Generics {
    /// The program, with each generic function in the place of its first instance.
    program: Program,
    /// By first instance.
    functions: BTreeMap<FunctionId, Generic>,
    /// The first instance of each instance's template.
    first_instances: HashMap<FunctionId, FunctionId>,
}

struct Generic {
    instances: Vec<FunctionId>,
    parameters: Vec<Parameter>,
    /// The arguments of each callee that depends on the parameters, by the first instance's callee.
    callees: HashMap<FunctionId, Vec<Argument>>,
    launches: Vec<KernelUse>,
}

/// A launch, by a generic function or by one that it calls, of a kernel that depends on its parameters.
struct KernelUse {
    /// The kernel that each instance launches.
    kernels: Vec<FunctionId>,
    arguments: Vec<Argument>,
}

/// What one attempt to merge the templates learns for the next.
#[derive(Clone, Default, PartialEq)]
struct Lessons {
    /// By first instance.
    refused: BTreeSet<FunctionId>,
    /// The constants that must be `usize`, by first instance and position among its arguments.
    lengths: BTreeSet<(FunctionId, usize)>,
}

impl Generics {
    fn of(&self, instance: FunctionId) -> Option<&Generic> {
        self.functions.get(self.first_instances.get(&instance)?)
    }

    /// The program that has the generic form of `item`, if that is the first instance of one.
    pub fn program_of(&self, item: Item) -> Option<&Program> {
        matches!(item, Item::Function(id) if self.functions.contains_key(&id))
            .then_some(&self.program)
    }

    /// Whether `id` is an instance that another's generic form stands for.
    pub fn covers(&self, id: FunctionId) -> bool {
        self.first_instances.get(&id).is_some_and(|&first| first != id)
    }
}

/// Sets the plan's generic functions, and gives each the name of its template.
pub fn merge_templates(plan: &mut Plan) {
    let (templates, mut lessons) = (templates(plan), Lessons::default());
    if templates.is_empty() {
        return;
    }
    loop {
        let known = lessons.clone();
        plan.generics = merge_all(plan, &templates, &mut lessons);
        if lessons.lengths != known.lengths {
            continue;
        }
        plan.names =
            Names::new(plan.program, &plan.items, plan.main, &plan.generics.first_instances);
        let mut markers = HashSet::new();
        let faulty = plan.generics.functions.keys().filter(|&&id| {
            let marker = syntax::marker(plan, id).filter(|_| is_kernel(plan.program, id));
            marker
                .is_some_and(|name| plan.names.is_taken(&name.to_string()) || !markers.insert(name))
                || !can_be_written(plan, id)
        });
        lessons.refused.extend(faulty);
        if lessons == known {
            return;
        }
    }
}

fn is_kernel(program: &Program, id: FunctionId) -> bool {
    program[id].space == ExecutionSpace::Kernel
}

/// Whether the generic form has no fault, and is as safe as its instances.
fn can_be_written(plan: &Plan, id: FunctionId) -> bool {
    let (rust, writer) = write_function(plan, id);
    let is_unsafe = writer.needs.has_unsafe_call || super::safety::has_unsafe_name(rust);
    let is_text =
        |used: &Variable| matches!(*used, Variable::Local(id) if writer.is_text_parameter(id));
    writer.errors.is_empty()
        && !writer.needs.used.iter().any(is_text)
        && !(is_unsafe && plan.safe.contains(&id))
}

/// The instances of each function template that has several, callees before their callers.
fn templates(plan: &Plan) -> Vec<Vec<FunctionId>> {
    let mut by_template: HashMap<_, Vec<FunctionId>> = HashMap::new();
    let key = |id: FunctionId| {
        let declaration = &plan.program[id].declaration;
        (declaration.span, &declaration.name, declaration.parent)
    };
    let functions = plan.items.iter().filter_map(|item| match *item {
        Item::Function(id) => Some(id),
        _ => None,
    });
    let instances: BTreeSet<_> = functions
        .filter(|&id| !plan.program[id].declaration.template_arguments.is_empty())
        .collect();
    for &id in &instances {
        by_template.entry(key(id)).or_default().push(id);
    }
    let mut ordered = Vec::new();
    let mut pending: Vec<_> = instances.iter().rev().map(|&id| (id, None)).collect();
    while let Some((id, ready)) = pending.pop() {
        ordered.extend(ready);
        if let Some(all) = by_template.remove(&key(id)).filter(|all| all.len() > 1) {
            pending.push((id, Some(all.clone())));
            let callees = all.iter().flat_map(|&each| plan.uses.functions_of(each));
            pending.extend(callees.map(|callee| (callee, None)));
        }
    }
    ordered
}

fn merge_all(plan: &Plan, templates: &[Vec<FunctionId>], lessons: &mut Lessons) -> Generics {
    let mut generics = Generics { program: plan.program.clone(), ..Generics::default() };
    for instances in templates {
        let first = instances[0];
        if lessons.refused.contains(&first) {
            continue;
        }
        let merged = Merger::new(plan, &mut generics, lessons, instances).and_then(Merger::merge);
        if let Some((function, generic)) = merged {
            generics.program[first] = function;
            generics.functions.insert(first, generic);
            generics.first_instances.extend(instances.iter().map(|&id| (id, first)));
        }
    }
    generics
}

/// The one value that all of these have.
fn same<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// A part of each of these, if they all have it.
fn each<'a, T, U>(all: &[&'a T], part: impl Fn(&'a T) -> Option<U>) -> Option<Vec<U>> {
    all.iter().map(|&one| part(one)).collect()
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
