//! Finds the instances of each template that has several. What a template uses comes before it.

use crate::analysis::uses::Item;
use crate::emit::plan::Plan;
use std::collections::{BTreeSet, HashMap};

pub fn classes(plan: &Plan) -> Vec<Vec<Item>> {
    let is_instance = |item: &&Item| {
        matches!(**item, Item::Record(id) if plan.program[id].layout.is_some())
            && !item.declaration(plan.program).template_arguments.is_empty()
    };
    grouped(plan, plan.items.iter().filter(is_instance).copied().collect(), &HashMap::new())
}

/// Function templates, and the members of the generic classes, whose first instances are given.
pub fn functions(plan: &Plan, classes: &HashMap<Item, Item>) -> Vec<Vec<Item>> {
    let is_instance = |item: &&Item| {
        let declaration = item.declaration(plan.program);
        let is_member =
            declaration.parent.is_some_and(|id| classes.contains_key(&Item::Record(id)));
        matches!(item, Item::Function(_))
            && (is_member || !declaration.template_arguments.is_empty())
    };
    grouped(plan, plan.items.iter().filter(is_instance).copied().collect(), classes)
}

fn grouped(
    plan: &Plan,
    instances: BTreeSet<Item>,
    classes: &HashMap<Item, Item>,
) -> Vec<Vec<Item>> {
    let template = |item: Item| {
        let declaration = item.declaration(plan.program);
        let parent = declaration.parent.map(Item::Record);
        // A class's implicit constructors share its span.
        let parameter_count = match item {
            Item::Function(id) if declaration.template_arguments.is_empty() => {
                plan.program[id].parameters.len()
            }
            _ => 0,
        };
        let class = parent.map(|parent| *classes.get(&parent).unwrap_or(&parent));
        (declaration.span, &declaration.name, class, parameter_count)
    };
    let mut by_template: HashMap<_, Vec<Item>> = HashMap::new();
    for &item in &instances {
        by_template.entry(template(item)).or_default().push(item);
    }
    let mut ordered = Vec::new();
    let mut pending: Vec<_> = instances.iter().rev().map(|&item| (item, None)).collect();
    while let Some((item, ready)) = pending.pop() {
        ordered.extend(ready);
        if let Some(all) = by_template.remove(&template(item)).filter(|all| all.len() > 1) {
            pending.push((item, Some(all.clone())));
            let used = all.iter().flat_map(|&each| plan.uses.of(each));
            pending.extend(used.filter(|used| instances.contains(used)).map(|used| (used, None)));
        }
    }
    ordered
}
