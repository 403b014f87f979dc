//! Everything that is decided for the whole program before any of it is written.

use super::generic::{Generics, merge_templates};
use super::names::Names;
use crate::analysis::buffers::Buffers;
use crate::analysis::effects::Effects;
use crate::analysis::formats::Formats;
use crate::analysis::references::References;
use crate::analysis::statics::{SafeStatic, safe_statics};
use crate::analysis::uses::{Item, Uses, main_function};
use crate::analysis::volatile::Remedies;
use crate::analysis::work_items::WorkItems;
use crate::analysis::{aliasing, defaults, propagation, sides};
use crate::ir::*;
use crate::source::SourceMap;
use std::collections::{BTreeSet, HashMap, HashSet};

pub struct Plan<'a> {
    pub program: &'a Program,
    pub sources: &'a SourceMap,
    pub uses: Uses,
    pub effects: Effects,
    pub formats: Formats,
    pub references: References,
    pub remedies: &'a Remedies,
    pub buffers: Buffers,
    /// The parameters that are a `&str`.
    pub texts: HashSet<(FunctionId, LocalId)>,
    pub defaulted: HashSet<RecordId>,
    pub statics: HashMap<GlobalId, SafeStatic>,
    pub restricted: HashSet<(FunctionId, LocalId)>,
    pub work_items: WorkItems,
    pub main: Option<FunctionId>,
    /// The items to write.
    pub items: Vec<Item>,
    pub on_device: BTreeSet<Item>,
    pub reachable: BTreeSet<Item>,
    pub safe: HashSet<FunctionId>,
    pub able_to_propagate: HashSet<FunctionId>,
    pub returning_result: HashSet<FunctionId>,
    /// `__shared__` variables that a function other than their owner uses.
    pub shared_accessors: HashSet<GlobalId>,
    pub without_clone: HashSet<RecordId>,
    pub names: Names,
    pub generics: Generics,
}

impl<'a> Plan<'a> {
    pub fn new(
        program: &'a Program,
        sources: &'a SourceMap,
        references: References,
        remedies: &'a Remedies,
    ) -> Self {
        let uses = Uses::new(program);
        let mut shared_accessors = HashSet::new();
        for function in program.function_ids() {
            shared_accessors.extend(uses.of(Item::Function(function)).filter_map(
                |item| match item {
                    Item::Global(id)
                        if is_shared(&program[id])
                            && program[id].declaration.owner != Some(function) =>
                    {
                        Some(id)
                    }
                    _ => None,
                },
            ));
        }
        let items = items_to_write(program, sources, &uses, &shared_accessors);
        let main = main_function(program);
        let able = propagation::able_to_propagate(program, &uses);
        let effects = Effects::new(program);
        let mut plan = Self {
            program,
            restricted: aliasing::restricted_parameters(program, &uses),
            buffers: Buffers::new(program, &uses),
            texts: HashSet::new(),
            defaulted: defaults::defaulted_records(program),
            sources,
            without_clone: crate::analysis::cloning::without_clone(program),
            statics: safe_statics(program, &uses, &effects),
            effects,
            formats: Formats::new(program),
            work_items: WorkItems::new(program, &uses),
            main,
            on_device: sides::device_items(program, &uses),
            reachable: uses.reachable(program),
            safe: HashSet::new(),
            returning_result: propagation::returning_result(program, &uses, &able),
            names: Names::new(program, &items, main, &Generics::default()),
            generics: Generics::default(),
            able_to_propagate: able,
            items,
            shared_accessors,
            references,
            remedies,
            uses,
        };
        super::text::choose_text_parameters(&mut plan);
        plan.safe = super::safety::safe_functions(&plan);
        merge_templates(&mut plan);
        plan
    }

    /// The program to write `item` from: the one with its generic form, if it has one.
    pub fn program_of(&self, item: Item) -> &Program {
        self.generics.program_of(item).unwrap_or(self.program)
    }
}

pub fn is_shared(global: &Global) -> bool {
    matches!(global.storage, Storage::Shared | Storage::DynamicShared)
}

fn items_to_write(
    program: &Program,
    sources: &SourceMap,
    uses: &Uses,
    shared_accessors: &HashSet<GlobalId>,
) -> Vec<Item> {
    let exists = |item: &Item| {
        item.declaration(program).mapping.is_none()
            && match *item {
                Item::Function(id) => !matches!(program[id].body, Body::Missing),
                Item::Global(id) if is_shared(&program[id]) => shared_accessors.contains(&id),
                Item::Global(id) => !matches!(program[id].initializer, Initializer::Missing),
                Item::Alias(id) => !is_transparent(program, id),
                Item::Enum(_) | Item::Record(_) => true,
            }
    };
    // These exist only because something used them, and that use may have been rewritten away.
    let is_incidental = |item: &Item| match *item {
        _ if sources.file(item.declaration(program).span.file).is_library => true,
        Item::Global(id) => program[id].storage == Storage::Macro,
        Item::Record(id) => program[id].layout.is_none(),
        _ => false,
    };
    let used = uses
        .closure(Item::all(program).filter(|item| exists(item) && !is_incidental(item)), |_| true);
    let is_closure = |item: &Item| matches!(*item, Item::Function(id) if program[id].inlining == Inlining::Closure);
    used.into_iter().filter(|item| exists(item) && !is_closure(item)).collect()
}

/// Whether a typedef needs no Rust alias, as in `typedef struct Node { .. } Node`.
pub fn is_transparent(program: &Program, id: AliasId) -> bool {
    let Alias { declaration, ty } = &program[id];
    let is_namesake =
        |other: &Declaration| other.mapping.is_none() && other.name == declaration.name;
    declaration.mapping.is_some()
        || ty.is_volatile
        || match ty.kind() {
            TypeKind::Record(record) => is_namesake(&program[*record].declaration),
            TypeKind::Enum(enumeration) => is_namesake(&program[*enumeration].declaration),
            TypeKind::Function(_) | TypeKind::Void | TypeKind::Reference(_) => true,
            TypeKind::Array(_, length) => length.value.is_none(),
            _ => false,
        }
}
