//! Rust names for the program's items. Each is unique in the whole crate, so imports never clash.

use super::generic::Generics;
use super::mapping::free_names;
use crate::analysis::places::is_transparent_field;
use crate::analysis::uses::Item;
use crate::ir::*;
use heck::{ToShoutySnakeCase, ToSnakeCase, ToUpperCamelCase};
use proc_macro2::Ident;
use quote::format_ident;
use std::collections::{BTreeMap, HashMap, HashSet};

/// What the emitter writes of its own accord, from the preludes.
const EMITTED: &str = "Ptr ConstPtr Array Atomic NdItem NdRange Kernel Queue Dim3 Arg DeviceGlobal Late LongDouble StaticCell \
    Option Some None Result Ok Err Vec Box String Clone Copy Drop Default Debug Self ExitCode Acquire Release Relaxed AcqRel SeqCst \
    AtomicBool AtomicI8 AtomicU8 AtomicI16 AtomicU16 AtomicI32 AtomicU32 AtomicI64 AtomicU64 AtomicUsize AtomicF32 AtomicF64 \
    main zeroed uninitialized size_of align_of c_bytes c_str shl shr new_object new_array new_uninitialized delete_object \
    delete_array stack_array try_vec run_main dynamic_local_memory addresses initialize_globals item queue drop";

const KEYWORDS: &[&str] = &[
    "as", "async", "await", "break", "const", "continue", "crate", "dyn", "else", "enum", "extern",
    "false", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "match", "mod", "move", "mut",
    "pub", "ref", "return", "self", "Self", "static", "struct", "super", "trait", "true", "type",
    "unsafe", "use", "where", "while", "abstract", "become", "box", "do", "final", "macro",
    "override", "priv", "try", "typeof", "unsized", "virtual", "yield",
];

/// A name gets a number in place of a description of types that is longer than this.
const DESCRIPTION_LIMIT: usize = 28;

#[derive(Default)]
pub struct Names {
    items: HashMap<Item, Ident>,
    enumerators: HashMap<(EnumId, usize), Ident>,
    /// The names outside records, with those of the preludes.
    taken: HashSet<String>,
}

impl Names {
    /// The instances of a generic item share one name.
    pub fn new(
        program: &Program,
        items: &[Item],
        main: Option<FunctionId>,
        generics: &Generics,
    ) -> Self {
        let mut reserved: HashSet<String> = EMITTED.split_whitespace().map(String::from).collect();
        for mapping in
            Item::all(program).filter_map(|item| item.declaration(program).mapping.as_ref())
        {
            reserved.extend(
                mapping
                    .attributes
                    .iter()
                    .flat_map(|(_, texts)| texts)
                    .flat_map(|text| free_names(text)),
            );
        }
        // Methods live in their record's own scope.
        let mut scopes: BTreeMap<Option<RecordId>, Vec<(Item, Vec<String>)>> = BTreeMap::new();
        for &item in items {
            let scope =
                item.declaration(program).parent.filter(|_| matches!(item, Item::Function(_)));
            let scope = scope.map(|id| match generics.first_instance(Item::Record(id)) {
                Item::Record(first) => first,
                _ => id,
            });
            let choices = match item {
                Item::Function(id) if main == Some(id) => vec!["run".into(), "run_program".into()],
                _ if generics.covers(item) => continue,
                _ if let Some(generic) = generics.program_of(item) => choices(generic, item, &[]),
                _ => choices(program, item, &item.declaration(program).template_arguments),
            };
            scopes.entry(scope).or_default().push((item, choices));
        }
        let mut names = Self::default();
        for (scope, members) in scopes {
            let mut taken = match scope {
                Some(record) => accessor_names(&program[record]),
                None => reserved.clone(),
            };
            names.items.extend(choose(members, &mut taken));
            if scope.is_none() {
                names.name_enumerators(program, items, &mut taken);
                names.taken = taken;
            }
        }
        names.taken.extend(reserved);
        for &instance in items.iter().filter(|&&item| generics.covers(item)) {
            names.items.insert(instance, names.items[&generics.first_instance(instance)].clone());
        }
        names
    }

    fn name_enumerators(&mut self, program: &Program, items: &[Item], taken: &mut HashSet<String>) {
        for item in items {
            let Item::Enum(id) = *item else { continue };
            for (index, enumerator) in program[id].enumerators.iter().enumerate() {
                let prefix =
                    if program[id].is_scoped { &*program[id].declaration.name } else { "" };
                let name = shouty(&format!("{prefix}_{}", enumerator.name));
                self.enumerators.insert((id, index), unique(&name, taken));
            }
        }
    }

    pub fn get(&self, item: Item) -> Option<&Ident> {
        self.items.get(&item)
    }

    pub fn is_taken(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    pub fn enumerator(&self, id: EnumId, index: usize) -> &Ident {
        &self.enumerators[&(id, index)]
    }
}

/// Gives each item the first of its choices that tells it from the items with which it shares one.
fn choose(members: Vec<(Item, Vec<String>)>, taken: &mut HashSet<String>) -> Vec<(Item, Ident)> {
    let mut claims: HashMap<&str, HashSet<Item>> = HashMap::new();
    for (item, choices) in &members {
        for choice in choices {
            claims.entry(choice).or_default().insert(*item);
        }
    }
    let pick = |(item, choices): &(Item, Vec<String>)| {
        let rivals =
            |choice: &&String| claims[choice.as_str()].len() + usize::from(taken.contains(*choice));
        let best = choices.iter().min_by_key(rivals).expect("every item has a choice");
        (*item, unique(best, taken))
    };
    members.iter().map(pick).collect()
}

/// Names for an item, from the plainest to the most qualified, which describe `instance`.
fn choices(program: &Program, item: Item, instance: &[TemplateArgument]) -> Vec<String> {
    let declaration = item.declaration(program);
    let mut base = match item {
        Item::Function(id) => function_name(program, &program[id]),
        _ if declaration.name.is_empty() => "anonymous".into(),
        _ => declaration.name.to_string(),
    };
    if let (Item::Global(_), Some(parent)) = (item, declaration.parent) {
        base = format!("{}_{base}", program[parent].declaration.name);
    }
    let mut scope = declaration.namespaces.join("_");
    let enclosing = declaration
        .owner
        .map(|id| &program[id].declaration)
        .or(declaration.parent.map(|id| &program[id].declaration));
    if let Some(enclosing) = enclosing.filter(|_| !matches!(item, Item::Function(_))) {
        scope = format!("{scope}_{}", enclosing.name);
    }
    let mut arguments = describe_arguments(program, instance);
    if let (Item::Global(_), Some(parent), "") = (item, declaration.parent, &*arguments) {
        scope = declaration.namespaces.join("_");
        arguments = describe_arguments(program, &program[parent].declaration.template_arguments);
    }
    if arguments.len() > DESCRIPTION_LIMIT {
        let is_type = |argument: &&TemplateArgument| matches!(argument, TemplateArgument::Type(_));
        let first = instance.iter().find(is_type).cloned();
        arguments = describe_arguments(program, first.as_slice());
        arguments.truncate(if arguments.len() > DESCRIPTION_LIMIT { 0 } else { usize::MAX });
    }
    let mut choices = vec![
        base.clone(),
        format!("{scope}_{base}"),
        format!("{base}_{arguments}"),
        format!("{scope}_{base}_{arguments}"),
    ];
    if let Item::Function(id) = item {
        let function = &program[id];
        let parameters =
            function.parameters.iter().skip(usize::from(function.kind != FunctionKind::Free));
        let types: Vec<_> =
            parameters.map(|&local| describe(program, &function[local].ty)).collect();
        choices.extend(
            (1..=types.len().min(3))
                .map(|count| types[..count].join("_"))
                .filter(|types| types.len() <= DESCRIPTION_LIMIT)
                .map(|types| format!("{base}_{types}")),
        );
    }
    let case = match item {
        Item::Function(_) => snake,
        Item::Global(id) if super::plan::is_shared(&program[id]) => {
            |name: &str| snake(&format!("shared_{name}"))
        }
        Item::Global(_) => shouty,
        Item::Alias(_) | Item::Enum(_) | Item::Record(_) => camel,
    };
    choices.iter().map(|choice| case(choice)).collect()
}

fn function_name(program: &Program, function: &Function) -> String {
    let name = &*function.declaration.name;
    let symbol = (name.strip_suffix("_on_host").unwrap_or(name))
        .strip_prefix("operator")
        .filter(|rest| rest.starts_with(|next: char| !next.is_alphanumeric() && next != '_'));
    let Some(symbol) = symbol.map(str::trim) else {
        return match function.kind {
            FunctionKind::Constructor => "new".into(),
            FunctionKind::Destructor => "destruct".into(),
            FunctionKind::Free | FunctionKind::Method => name.into(),
        };
    };
    let is_unary = function.parameters.len() == 1;
    let word = |symbol: &str| {
        let words = "+ add - sub * mul / div % rem & bitand | bitor ^ bitxor << shl >> shr == eq != ne < lt <= le > gt >= ge \
            ! not ~ complement && and || or ++ increment -- decrement [] index () call -> arrow = assign , comma";
        let words: Vec<_> = words.split_whitespace().collect();
        words.chunks(2).find(|pair| pair[0] == symbol).map(|pair| pair[1].to_owned())
    };
    match symbol {
        "new" | "delete" | "new[]" | "delete[]" => {
            format!("operator_{}", symbol.replace("[]", "_array"))
        }
        "-" if is_unary => "neg".into(),
        "*" if is_unary => "deref".into(),
        _ => word(symbol)
            .or_else(|| Some(format!("{}_assign", word(symbol.strip_suffix('=')?)?)))
            .unwrap_or_else(|| format!("to_{}", describe(program, &function.result))),
    }
}

fn describe_arguments(program: &Program, arguments: &[TemplateArgument]) -> String {
    let describe_one = |argument: &TemplateArgument| match argument {
        TemplateArgument::Type(ty) => describe(program, ty),
        TemplateArgument::Integer(value, ty) if ty.is_bool() => (*value != 0).to_string(),
        TemplateArgument::Integer(value, _) => value.to_string().replace('-', "minus_"),
        TemplateArgument::Function(id) => program[*id].declaration.name.to_string(),
    };
    arguments.iter().map(describe_one).collect::<Vec<_>>().join("_")
}

/// A word or two for a type, to tell overloads and instances apart.
fn describe(program: &Program, ty: &Type) -> String {
    match ty.kind() {
        TypeKind::Void | TypeKind::Null => "void".into(),
        TypeKind::Bool => "bool".into(),
        TypeKind::Int(kind) => super::types::integer_name(*kind).into(),
        TypeKind::Float(kind) => format!("f{}", kind.bits()),
        TypeKind::Pointer(pointee) => format!("{}_ptr", describe(program, pointee)),
        TypeKind::Reference(reference) => describe(program, &reference.referent),
        TypeKind::Array(element, _) => format!("{}_array", describe(program, element)),
        TypeKind::Record(id) if is_transparent_field(&program[*id], 0) => {
            describe(program, &program[*id].fields[0].ty)
        }
        TypeKind::Record(id)
            if let declaration @ Declaration { mapping: Some(_), .. } =
                &program[*id].declaration
                && let Some(name) = declaration.name.strip_prefix("basic_") =>
        {
            name.into()
        }
        TypeKind::Record(id) => {
            let declaration = &program[*id].declaration;
            format!(
                "{}_{}",
                declaration.name,
                describe_arguments(program, &declaration.template_arguments)
            )
        }
        TypeKind::Enum(id) => program[*id].declaration.name.to_string(),
        TypeKind::Function(_) => "fn".into(),
    }
}

/// The Rust name of each field of a record.
pub fn field_names(record: &Record) -> Vec<Ident> {
    let mut taken = HashSet::new();
    let name = |field: &Field| {
        let given = field.mapping.as_ref().and_then(|mapping| mapping.get("rust"));
        let fallback = if field.is_base { "base" } else { "anonymous" };
        let name = given.map_or_else(
            || snake(if field.name.is_empty() { fallback } else { &field.name }),
            String::from,
        );
        unique(&name, &mut taken)
    };
    record.fields.iter().map(name).collect()
}

fn accessor_names(record: &Record) -> HashSet<String> {
    let bit_fields = record
        .fields
        .iter()
        .zip(field_names(record))
        .filter(|(field, _)| field.bit_width.is_some());
    bit_fields
        .flat_map(|(_, name)| [name.to_string(), format!("set_{name}")])
        .chain(["clone".into()])
        .collect()
}

/// `name`, or failing that the first of `name_2`, `name_3`... that is free. It is taken from then on.
pub fn unique(name: &str, taken: &mut HashSet<String>) -> Ident {
    let name = variant(name, |candidate| !taken.contains(candidate));
    taken.insert(name.to_string());
    name
}

pub fn variant(name: &str, is_free: impl Fn(&str) -> bool) -> Ident {
    let is_camel = name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase);
    let separator = if is_camel || name.ends_with('_') { "" } else { "_" };
    let mut candidates = std::iter::once(name.to_owned())
        .chain((2..).map(|number| format!("{name}{separator}{number}")));
    format_ident!(
        "{}",
        candidates.find(|candidate| is_free(candidate)).expect("the numbers do not run out")
    )
}

pub fn snake(name: &str) -> String {
    valid(name.to_snake_case(), "value")
}

pub fn shouty(name: &str) -> String {
    valid(name.to_shouty_snake_case(), "VALUE")
}

pub fn camel(name: &str) -> String {
    let mut joined = String::new();
    for word in name.split('_').map(str::to_upper_camel_case) {
        let is_digit = |character: char| character.is_ascii_digit();
        if joined.ends_with(is_digit) && word.starts_with(is_digit) {
            joined.push('_');
        }
        joined += &word;
    }
    valid(joined, "Type")
}

pub fn valid(mut name: String, filler: &str) -> String {
    name.retain(|character| character.is_ascii_alphanumeric() || character == '_');
    if !name.starts_with(|first: char| first.is_ascii_alphabetic()) {
        name.insert_str(0, filler);
    }
    if KEYWORDS.contains(&name.as_str()) {
        name.push('_');
    }
    name
}
