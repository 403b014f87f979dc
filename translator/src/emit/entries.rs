//! The texts of a module's items: their order, and how neighbours are joined.

use super::instances::{self, Instance};
use super::plan::Plan;
use super::writer::Writer;
use crate::analysis::uses::Item;
use crate::ir::*;
use std::collections::HashSet;

#[derive(Default)]
pub struct Entries(Vec<Entry>);

struct Entry {
    text: String,
    stands_apart: bool,
    /// The instance of a template that it is part of.
    instance: Option<Item>,
}

/// The instance of a template whose definition holds `item`: a class, or the item itself. A generic
/// item is written once, so it is no instance.
pub fn instance_of(plan: &Plan, item: Item) -> Option<Item> {
    let program = plan.program;
    let own = item.declaration(program);
    let holder = own.parent.map(Item::Record).or(own.owner.map(Item::Function));
    let is_inside = |holder: &Item| {
        let outer = holder.declaration(program).span;
        outer.file == own.span.file && outer.start <= own.span.start && own.span.end <= outer.end
    };
    match holder.and_then(|holder| Some((instance_of(plan, holder)?, is_inside(&holder)))) {
        Some((instance, true)) => Some(instance),
        Some((_, false)) => Some(item),
        None => {
            (!own.template_arguments.is_empty() && !plan.generics.is_instance(item)).then_some(item)
        }
    }
}

impl Entries {
    /// Adds a text, joining a method to the `impl` block before it if that is of the same type.
    pub fn push(&mut self, text: String, stands_apart: bool, instance: Option<Item>) {
        let text = text.replace("}\nimpl", "}\n\nimpl");
        match self.0.last_mut() {
            _ if text.is_empty() => {}
            Some(last) if instance.is_some() && last.instance == instance => {
                last.stands_apart = true;
                if !join_methods(&mut last.text, &text) {
                    last.text += &format!("\n{text}");
                }
            }
            _ => self.0.push(Entry { text, stands_apart, instance }),
        }
    }

    pub fn text(&self, plan: &Plan) -> String {
        let template = |entry: &Entry| {
            let declaration = entry.instance?.declaration(plan.program);
            Some((declaration.span, &declaration.name))
        };
        let (mut text, mut last, mut macros) = (String::new(), String::new(), HashSet::new());
        let mut stood_apart = true;
        for run in self.0.chunk_by(|a, b| template(a).is_some() && template(a) == template(b)) {
            let texts = match template(&run[0]) {
                Some((_, name)) if run.len() > 1 => {
                    let all: Vec<_> = run.iter().map(|entry| entry.as_instance(plan)).collect();
                    instances::fold(name, &all, &mut macros)
                }
                _ => vec![run[0].text.clone()],
            };
            for item in texts {
                if join_methods(&mut last, &item) {
                    continue;
                }
                let stands_apart = run[0].stands_apart || item.lines().count() > 1;
                text += &std::mem::replace(&mut last, item);
                text += if stood_apart || stands_apart { "\n" } else { "" };
                stood_apart = stands_apart;
            }
        }
        text + &last
    }
}

impl Entry {
    fn as_instance(&self, plan: &Plan) -> Instance {
        let mut arguments = Vec::new();
        let mut next = self.instance;
        while let Some(item) = next {
            let declaration = item.declaration(plan.program);
            let word = |argument: &TemplateArgument| match argument {
                TemplateArgument::Type(ty) => Writer::new(plan, item).ty(ty).to_string(),
                TemplateArgument::Integer(value, ty) if ty.is_bool() => (*value != 0).to_string(),
                TemplateArgument::Integer(value, _) => value.to_string(),
                TemplateArgument::Function(id) => {
                    plan.names.get(Item::Function(*id)).map(ToString::to_string).unwrap_or_default()
                }
            };
            let named = declaration.template_parameters.iter().zip(&declaration.template_arguments);
            arguments.extend(named.map(|(name, argument)| {
                (super::names::valid(name.to_string(), "T"), word(argument))
            }));
            next = declaration.parent.map(Item::Record);
        }
        Instance { text: self.text.clone(), arguments }
    }
}

fn join_methods(previous: &mut String, text: &str) -> bool {
    let Some((opening, methods)) = text.split_once('\n') else { return false };
    let is_same_block = opening.starts_with("impl")
        && previous.ends_with("\n}\n")
        && previous.lines().rfind(|line| line.ends_with('{') && !line.starts_with(' '))
            == Some(opening);
    if is_same_block {
        previous.truncate(previous.len() - "}\n".len());
        *previous += &format!("\n{methods}");
    }
    is_same_block
}
