//! Writes all the instances of a template as one generic item, where that is sure to compile and to
//! compute what each of them does.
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
mod class;
mod conversion;
mod expression;
mod function;
mod library;
mod merger;
mod parameter;
mod statement;
mod syntax;
mod templates;
mod types;

use super::function::write_function;
use super::names::Names;
use super::plan::Plan;
use super::writer::Writer;
use crate::analysis::places::Variable;
use crate::analysis::uses::Item;
use crate::ir::*;
use merger::Merger;
use parameter::{Argument, Parameter};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

pub use syntax::respace_instances;

/// The templates that are written as generic items.
#[derive(Default)]
pub struct Generics {
    /// The program, with each generic function in the place of its first instance.
    program: Program,
    /// By first instance.
    items: BTreeMap<Item, Generic>,
    /// The first instance of each instance's template.
    first_instances: HashMap<Item, Item>,
    /// For each record that stands for a generic class with some parameter among its arguments: an
    /// instance of that class, and the arguments.
    applied_classes: HashMap<RecordId, (Item, Vec<Argument>)>,
}

#[derive(Default)]
struct Generic {
    instances: Vec<Item>,
    /// A member's start with those of its class.
    parameters: Vec<Parameter>,
    /// The class that it is or is a member of, in terms of its parameters.
    class: Option<Type>,
    /// Each callee that depends on the parameters, by the first instance's callee.
    callees: HashMap<FunctionId, CalleeUse>,
    launches: Vec<KernelUse>,
}

#[derive(Clone, PartialEq)]
struct CalleeUse {
    class: Option<Type>,
    /// Without those of the class.
    arguments: Vec<Argument>,
}

/// A launch, by a generic function or by one that it calls, of a kernel that depends on its parameters.
struct KernelUse {
    /// The kernel that each instance launches.
    kernels: Vec<Item>,
    arguments: Vec<Argument>,
}

/// What one attempt to merge the templates learns for the next.
#[derive(Clone, Default, PartialEq)]
struct Lessons {
    /// By first instance.
    refused: BTreeSet<Item>,
    /// The constants that must be `usize`, by first instance and position among its arguments.
    lengths: BTreeSet<(Item, usize)>,
}

impl Generics {
    fn of(&self, instance: Item) -> Option<&Generic> {
        self.items.get(self.first_instances.get(&instance)?)
    }

    /// The program that has the generic form of `item`, if that is the first instance of one.
    pub fn program_of(&self, item: Item) -> Option<&Program> {
        self.items.contains_key(&item).then_some(&self.program)
    }

    pub fn is_instance(&self, item: Item) -> bool {
        self.first_instances.contains_key(&item)
    }

    /// The instance that the generic form of `item` is written for, or else `item`.
    pub fn first_instance(&self, item: Item) -> Item {
        *self.first_instances.get(&item).unwrap_or(&item)
    }

    /// Whether `item` is an instance that another's generic form stands for.
    pub fn covers(&self, item: Item) -> bool {
        self.first_instance(item) != item
    }

    /// The first instance of the generic class that `item` is a member of.
    fn class_of(&self, item: Item) -> Option<Item> {
        let parent = item.declaration(&self.program).parent?;
        self.first_instances.get(&Item::Record(parent)).copied()
    }
}

/// Sets the plan's generic items, and gives each the name of its template.
pub fn merge_templates(plan: &mut Plan) {
    let (classes, mut lessons) = (templates::classes(plan), Lessons::default());
    if classes.is_empty() && templates::functions(plan, &HashMap::new()).is_empty() {
        return;
    }
    loop {
        let known = lessons.clone();
        plan.generics = merge_all(plan, &classes, &mut lessons);
        if lessons != known {
            continue;
        }
        plan.names = Names::new(plan.program, &plan.items, plan.main, &plan.generics);
        let mut markers = HashSet::new();
        let faulty = plan.generics.items.keys().filter(|&&item| {
            let marker = syntax::marker(plan, item).filter(|_| is_kernel(plan.program, item));
            marker
                .is_some_and(|name| plan.names.is_taken(&name.to_string()) || !markers.insert(name))
                || !can_be_written(plan, item)
        });
        lessons.refused.extend(faulty);
        if lessons == known {
            return;
        }
    }
}

fn is_kernel(program: &Program, item: Item) -> bool {
    matches!(item, Item::Function(id) if program[id].space == ExecutionSpace::Kernel)
}

/// Whether the generic form has no fault, and is as safe as its instances.
fn can_be_written(plan: &Plan, item: Item) -> bool {
    let Item::Function(id) = item else {
        let mut writer = Writer::new(plan, item);
        return writer.generic_class_definition().is_some() && writer.errors.is_empty();
    };
    let (rust, writer) = write_function(plan, id);
    let is_unsafe = writer.needs.has_unsafe_call || super::safety::has_unsafe_name(rust);
    let is_text =
        |used: &Variable| matches!(*used, Variable::Local(id) if writer.is_text_parameter(id));
    writer.errors.is_empty()
        && !writer.needs.used.iter().any(is_text)
        && !(is_unsafe && plan.safe.contains(&id))
}

fn merge_all(plan: &Plan, classes: &[Vec<Item>], lessons: &mut Lessons) -> Generics {
    let mut generics = Generics { program: plan.program.clone(), ..Generics::default() };
    for instances in classes {
        merge(plan, &mut generics, lessons, instances);
    }
    for instances in templates::functions(plan, &generics.first_instances) {
        let parents = instances.iter().map(|item| item.declaration(plan.program).parent);
        // The instances of a member would need names of their own, so its class stays as it was.
        if !merge(plan, &mut generics, lessons, &instances) && same(parents).is_none() {
            lessons.refused.extend(generics.class_of(instances[0]));
        }
    }
    generics
}

fn merge(plan: &Plan, generics: &mut Generics, lessons: &mut Lessons, instances: &[Item]) -> bool {
    let first = instances[0];
    if lessons.refused.contains(&first) {
        return false;
    }
    let merged = Merger::new(plan, generics, lessons, instances).and_then(|merger| match first {
        Item::Function(_) => merger.function(),
        _ => merger.class(),
    });
    let Some(generic) = merged else { return false };
    generics.items.insert(first, generic);
    generics.first_instances.extend(instances.iter().map(|&item| (item, first)));
    true
}

/// The one value that all of these have.
fn same<T: PartialEq>(values: impl IntoIterator<Item = T>) -> Option<T> {
    let mut values = values.into_iter();
    let first = values.next()?;
    values.all(|value| value == first).then_some(first)
}

/// A part of each of these, if they all have it.
fn each<'a, T: ?Sized, U>(all: &[&'a T], part: impl Fn(&'a T) -> Option<U>) -> Option<Vec<U>> {
    all.iter().map(|&one| part(one)).collect()
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}
