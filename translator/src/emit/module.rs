//! Lays items out in modules that mirror the source files, with their imports and outer comments.

use super::comments::docs;
use super::entries::{Entries, instance_of};
use super::format::{format_items, print_items, tidy_items};
use super::function::write_function;
use super::generic::respace_instances;
use super::lints::{self, Vocabulary};
use super::names::snake;
use super::outer_comments::{OuterComments, paragraphs, place_of};
use super::plan::Plan;
use super::tables;
use super::writer::{Rust, Writer};
use super::{FunctionOutcome, GeneratedFile};
use crate::analysis::uses::Item;
use crate::diagnostics::{Code, Diagnostic, Severity};
use crate::ir::*;
use crate::source::FileId;
use proc_macro2::Ident;
use quote::{format_ident, quote};
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

/// Names that a module cannot have, since the prelude or the crate's root gives them a meaning.
const RESERVED_MODULES: &str = "device lib std core rsycl cuda libc math fmt stl chrono thread warp cache simd bit_field io \
    atomics convert fast integer rounded omp kernel exception cg cub curand complex ptx texture thrust external num";

/// rustc refuses these by default, even in a branch that the program's constants rule out.
const LENIENT_LINTS: &str = "#![warn(arithmetic_overflow, unconditional_panic)]\n";

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct ModuleName {
    on_device: bool,
    /// `main` on the host is the crate's root.
    name: String,
}

#[derive(Default)]
struct Module {
    header: String,
    functions: Vec<FunctionOutcome>,
    entries: Entries,
    mentioned: BTreeSet<(Item, Ident)>,
    uses_prelude: bool,
    uses_float_methods: bool,
    /// Comments that no item follows.
    closing: Vec<String>,
}

struct Layout<'a> {
    plan: &'a Plan<'a>,
    homes: HashMap<Item, ModuleName>,
    modules: BTreeMap<ModuleName, Module>,
    diagnostics: &'a mut Vec<Diagnostic>,
}

pub fn write_modules<'a>(
    plan: &'a Plan<'a>,
    diagnostics: &'a mut Vec<Diagnostic>,
) -> Vec<GeneratedFile> {
    let span_of = |item: Item| item.declaration(plan.program).span;
    let mut items = plan.items.clone();
    items.sort_by_key(|&item| (span_of(item).file, span_of(item).start, item));
    let homes = items.iter().map(|&item| (item, home_of(plan, item))).collect();
    let mut layout = Layout { plan, homes, modules: BTreeMap::new(), diagnostics };
    layout.write_items(&items);
    layout.write_entry();
    layout.into_files()
}

fn root() -> ModuleName {
    ModuleName { on_device: false, name: "main".into() }
}

fn module_stem(plan: &Plan, file: FileId) -> String {
    snake(&plan.sources.file(file).path.file_stem().unwrap_or_default().to_string_lossy())
}

fn home_of(plan: &Plan, item: Item) -> ModuleName {
    let stem =
        |item: Item| plan.sources.file(item.declaration(plan.program).span.file).path.file_stem();
    let on_device = plan.on_device.contains(&item);
    if !on_device && plan.main.is_some_and(|main| stem(Item::Function(main)) == stem(item)) {
        return root();
    }
    if plan.sources.file(item.declaration(plan.program).span.file).is_library {
        return ModuleName { on_device, name: "library".into() };
    }
    let mut name = module_stem(plan, item.declaration(plan.program).span.file);
    if !on_device
        && (name == "main" || RESERVED_MODULES.split_whitespace().any(|reserved| reserved == name))
    {
        name += "_host";
    }
    ModuleName { on_device, name }
}

impl Layout<'_> {
    /// Writes the items, which are in the order of their files, with the comments between them.
    fn write_items(&mut self, items: &[Item]) {
        let (plan, sources) = (self.plan, self.plan.sources);
        let mut comments = OuterComments::new(plan, items);
        // A record or an enumeration writes the comments on its members itself.
        let mut member_comments = HashSet::new();
        let mut last_homes = HashMap::new();
        // All that is in one instance of a template stands together.
        let mut items = items.to_vec();
        items.sort_by_cached_key(|&item| {
            let outer = instance_of(plan, item).unwrap_or(item);
            let span = outer.declaration(plan.program).span;
            (span.file, span.start, outer)
        });
        for item in items {
            let (instance, place) = (instance_of(plan, item), place_of(plan, item));
            let documentation = comments.documentation.get(&place).map_or(&[][..], Vec::as_slice);
            let text = self.write_item(item, docs(sources, documentation));
            let (home, file) =
                (self.homes[&item].clone(), item.declaration(plan.program).span.file);
            let module = self.modules.entry(home.clone()).or_default();
            let before = comments.before.remove(&place).unwrap_or_default();
            let before = paragraphs(sources, &before, "//", |line| member_comments.contains(line));
            let holder = instance.filter(|&instance| instance != item);
            before.into_iter().for_each(|text| module.entries.push(text, true, holder));
            let has_members = matches!(item, Item::Record(_) | Item::Enum(_));
            if has_members {
                let lines = text.lines().filter_map(|line| line.trim_start().strip_prefix("///"));
                member_comments.extend(lines.map(String::from));
            }
            let span = item.declaration(plan.program).span;
            if let Some(function) = module.functions.last_mut().filter(|last| last.span == span) {
                function.text.clone_from(&text);
            }
            module.entries.push(text, has_members || matches!(item, Item::Function(_)), instance);
            let (_, last) = last_homes.entry(file).or_insert((home.clone(), home.clone()));
            *last = home;
            let mut writer = Writer { on_device: false, ..Writer::new(plan, item) };
            if let Item::Record(id) = item
                && let Some(clone) = writer.host_clone(id)
            {
                self.write_in_root(item, clone, writer);
            }
        }
        for (file, closing) in comments.closing {
            let opening = comments.opening.remove(&file).unwrap_or_default();
            let mut closing =
                paragraphs(sources, &closing, "//", |line| member_comments.contains(line));
            let last = match last_homes.remove(&file) {
                Some((first, last)) => {
                    let has_main = plan
                        .main
                        .is_some_and(|main| plan.program[main].declaration.span.file == file);
                    let header = &mut self
                        .modules
                        .entry(if has_main { root() } else { first })
                        .or_default()
                        .header;
                    header.extend(paragraphs(sources, &opening, "//!", |_| false));
                    last
                }
                None => {
                    closing.splice(0..0, paragraphs(sources, &opening, "//", |_| false));
                    let name =
                        sources.file(file).path.file_name().unwrap_or_default().to_string_lossy();
                    closing.iter_mut().take(1).for_each(|text| {
                        text.insert_str(0, &format!("// In {}:\n", name.escape_debug()))
                    });
                    let stem = module_stem(plan, file);
                    self.modules
                        .keys()
                        .find(|module| module.name == stem)
                        .cloned()
                        .unwrap_or_else(root)
                }
            };
            self.modules.entry(last).or_default().closing.extend(closing);
        }
    }

    fn write_item(&mut self, item: Item, documentation: Rust) -> String {
        let plan = self.plan;
        let mut writer = Writer::new(plan, item);
        let rust = match item {
            Item::Alias(id) => writer.alias_definition(id),
            Item::Enum(id) => writer.enum_definition(id),
            Item::Record(_) if plan.generics.covers(item) => Rust::new(),
            Item::Record(_) if let Some(class) = writer.generic_class_definition() => class,
            Item::Record(id) => writer.record_definition(id),
            Item::Global(id) => {
                let (remark, global) = (
                    writer.remark_docs(item.declaration(plan.program).span),
                    writer.global_definition(id),
                );
                if global.is_empty() { global } else { quote!(#remark #global) }
            }
            Item::Function(id) if plan.generics.covers(item) => {
                self.record_outcome(id, &[]);
                return String::new();
            }
            Item::Function(id) => {
                let function;
                (function, writer) = write_function(plan, id);
                self.record_outcome(id, &writer.errors);
                if let Some((generics, ty)) = writer.impl_header(id) {
                    let special = writer.special_trait(id);
                    return self.finish(
                        item,
                        quote!(impl #generics #ty { #documentation #function } #special),
                        writer,
                    );
                }
                function
            }
        };
        let rust = if rust.is_empty() { rust } else { quote!(#documentation #rust) };
        let is_generic = writer.is_generic();
        let text = self.finish(item, rust, writer);
        let text = if is_generic { respace_instances(&text) } else { text };
        let is_table = matches!(item, Item::Global(id) if tables::is_table(&plan.program[id]));
        is_table.then(|| tables::join_rows(&text)).flatten().unwrap_or(text)
    }

    fn record_outcome(&mut self, id: FunctionId, faults: &[Diagnostic]) {
        let function = &self.plan.program[id];
        if !self.plan.sources.file(function.declaration.span.file).is_library {
            let home = self.homes[&Item::Function(id)].clone();
            self.modules.entry(home).or_default().functions.push(FunctionOutcome {
                name: function.declaration.name.to_string(),
                is_kernel: function.space == ExecutionSpace::Kernel,
                is_on_host: !self.plan.on_device.contains(&Item::Function(id)),
                is_safe: self.plan.safe.contains(&id),
                span: function.declaration.span,
                text: String::new(),
                faults: faults.to_vec(),
            });
        }
    }

    /// Formats an item, and takes over what its writer found.
    fn finish(&mut self, item: Item, rust: Rust, mut writer: Writer) -> String {
        let vocabulary = vocabulary(&writer, item);
        let module = self.modules.entry(self.homes[&item].clone()).or_default();
        let print = |mut file| {
            let findings = lints::inspect(&file, &vocabulary);
            module.uses_prelude |= findings.uses_prelude;
            module.uses_float_methods |= findings.uses_float_methods;
            if findings.borrows_mutable_static {
                lints::allow_in_function(&mut file, "static_mut_refs");
            }
            print_items(&file)
        };
        let text = tidy_items(rust.clone()).map(print).unwrap_or_else(|error| {
            let span = item.declaration(self.plan.program).span;
            writer.errors.push(
                Diagnostic::error(
                    Code::Internal,
                    span,
                    format!("the translation is not valid Rust: {error}"),
                )
                .with_note(rust.to_string()),
            );
            String::new()
        });
        let is_reachable = self.plan.reachable.contains(&item);
        for error in writer.errors {
            self.diagnostics.push(match is_reachable {
                true => error,
                false => Diagnostic { severity: Severity::Warning, ..error }
                    .with_note("nothing that `main` reaches uses this"),
            });
        }
        module.mentioned.extend(writer.mentioned);
        text
    }

    /// Rust's `main`, which initialises the globals and then calls the program's.
    fn write_entry(&mut self) {
        let (plan, program) = (self.plan, self.plan.program);
        let dynamic = plan.items.iter().filter_map(|item| match *item {
            Item::Global(id)
                if program[id].declaration.owner.is_none()
                    && matches!(program[id].initializer, Initializer::Dynamic(_)) =>
            {
                Some(id)
            }
            _ => None,
        });
        let dynamic: Vec<_> = dynamic.collect();
        let Some(anchor) =
            plan.main.map(Item::Function).or(dynamic.first().copied().map(Item::Global))
        else {
            return;
        };
        let mut writer = Writer { function: None, on_device: false, ..Writer::new(plan, anchor) };
        let mut statements: Rust =
            dynamic.iter().map(|&id| writer.dynamic_initialization(id)).collect();
        if !writer.errors.is_empty() {
            statements = quote!(todo!("a global's initialiser could not be translated"));
        }
        let mut rust = Rust::new();
        if !dynamic.is_empty() {
            rust.extend(quote!(pub unsafe fn initialize_globals() { #statements }));
        }
        if let Some(main) = plan.main {
            let function = &program[main];
            let (path, count) =
                (writer.function_path(main, function.declaration.span), function.parameters.len());
            let mut arguments = vec![quote!(argc), quote!(argv)];
            let patterns: Vec<_> = (0..2)
                .map(|index| if index < count { arguments[index].clone() } else { quote!(_) })
                .collect();
            if let Some(&argv) = function.parameters.get(1) {
                arguments[1] = writer.adapt_pointer(
                    quote!(argv),
                    &Type::int(IntKind::Char).pointer_to(),
                    true,
                    &function[argv].ty,
                );
            }
            if count > 2 {
                arguments.push(quote!(todo!("the environment parameter of `main`")));
                writer.unsupported(function.declaration.span, "a third parameter of `main`");
            }
            let arguments = &arguments[..count.min(3)];
            let call = quote!(#path(#(#arguments),*));
            // Microsoft's compiler takes `void main`, and gives it the status 0.
            let call = match (function.result.kind(), plan.returning_result.contains(&main)) {
                (TypeKind::Int(IntKind::Int), true) => call,
                (TypeKind::Int(IntKind::Int), false) => quote!(Ok(#call)),
                (TypeKind::Void, true) => quote!(#call.map(|()| 0)),
                (TypeKind::Void, false) => quote!({ #call; Ok(0) }),
                _ => {
                    writer.unsupported(function.declaration.span, "this result type of `main`");
                    quote!(todo!("the result of `main`"))
                }
            };
            let initialization = (!dynamic.is_empty()).then(|| quote!(initialize_globals();));
            let body = match initialization.is_none() && plan.safe.contains(&main) {
                true => call,
                false => quote!(unsafe { #initialization #call }),
            };
            let skips = plan.returning_result.contains(&main).then(|| skipped_calls(program));
            rust.extend(
                quote!(fn main() -> std::process::ExitCode { #skips run_main(|#(#patterns),*| #body) }),
            );
        }
        self.write_in_root(anchor, rust, writer);
    }

    /// Adds host code that belongs to `anchor`, wherever that is.
    fn write_in_root(&mut self, anchor: Item, rust: Rust, writer: Writer) {
        let home = self.homes.insert(anchor, root());
        let text = self.finish(anchor, rust, writer);
        self.homes.extend(home.map(|home| (anchor, home)));
        let module = self.modules.entry(root()).or_default();
        module.entries.push(text.replace("}\nfn main", "}\n\nfn main"), true, None);
    }

    fn into_files(mut self) -> Vec<GeneratedFile> {
        self.modules.entry(root()).or_default();
        let declarations = |on_device: bool| -> String {
            let names = self
                .modules
                .keys()
                .filter(|module| module.on_device == on_device && **module != root());
            names.map(|module| format!("pub mod {};\n", module.name)).collect()
        };
        let mut device_root = format!(
            "//! The kernels, and all that they use. These modules are also compiled for the GPU.\n{LENIENT_LINTS}\n{}",
            declarations(true)
        );
        if self.plan.program.uses_fast_math {
            device_root +=
                "\n// The original is built with `--use_fast_math`.\nrsycl::fast_math!();\n";
        }
        let path = "src/device/mod.rs".into();
        let mut files = vec![GeneratedFile { path, text: device_root, functions: Vec::new() }];
        for (name, module) in &self.modules {
            let mut text = module.header.clone();
            if *name == root() {
                text += &format!("{LENIENT_LINTS}\npub mod device;\n{}", declarations(false));
            }
            if !text.is_empty() {
                text.push('\n');
            }
            text += &self.imports(name, module);
            text += &module.entries.text(self.plan);
            text.extend(module.closing.iter().map(|comment| format!("\n{comment}")));
            let stem = if *name == root() && self.plan.main.is_none() { "lib" } else { &name.name };
            files.push(GeneratedFile {
                path: format!("src/{}{stem}.rs", if name.on_device { "device/" } else { "" })
                    .into(),
                text,
                functions: module.functions.clone(),
            });
        }
        files
    }

    fn imports(&self, name: &ModuleName, module: &Module) -> String {
        let mut by_home: BTreeMap<&ModuleName, BTreeSet<&Ident>> = BTreeMap::new();
        for (item, used) in &module.mentioned {
            let is_method = matches!(item, Item::Function(_))
                && item.declaration(self.plan.program).parent.is_some();
            if let Some(home) = self.homes.get(item).filter(|&home| home != name && !is_method) {
                by_home.entry(home).or_default().insert(used);
            }
        }
        let imports = by_home.into_iter().map(|(home, names)| {
            let path = home
                .on_device
                .then_some("device")
                .into_iter()
                .chain((*home != root()).then_some(&*home.name));
            let (path, names) =
                (path.map(|segment| format_ident!("{segment}")), Vec::from_iter(names));
            match &names[..] {
                [only] => quote!(use crate #(::#path)* ::#only;),
                _ => quote!(use crate #(::#path)* ::{#(#names),*};),
            }
        });
        let needs_methods = name.on_device && module.uses_float_methods;
        let condition = (!module.uses_prelude).then(|| quote!(#[cfg(target_arch = "nvptx64")]));
        let prelude = (module.uses_prelude || needs_methods).then(|| {
            quote!(
                #condition
                use cu2rs_compat::prelude::*;
            )
        });
        format_items(quote!(#(#imports)* #prelude)).unwrap_or_default()
    }
}

/// The statements that keep `?` from ending the program where the original would go on.
fn skipped_calls(program: &Program) -> Option<Rust> {
    let IgnoredErrors { of_launches, of_copies } = program.ignored_errors;
    let reason = super::comments::marker("// The original does not check for these.");
    let launches = of_launches.then(|| quote!(cuda::skip_invalid_launches();));
    let copies = of_copies.then(|| quote!(cuda::skip_invalid_copies();));
    (of_launches || of_copies).then(|| quote!(#reason #launches #copies))
}

fn vocabulary(writer: &Writer, written: Item) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    vocabulary.names.extend(writer.plan.names.get(written).cloned());
    vocabulary.names.extend(writer.generic_names());
    for (item, name) in &writer.mentioned {
        vocabulary.names.insert(name.clone());
        if let Item::Global(id) = *item
            && let global = &writer.program[id]
            && global.storage == Storage::Host
            && !crate::analysis::sides::is_constant(global)
        {
            let is_scalar = global.ty.is_scalar()
                && !global.ty.is_volatile
                && global.ty.pointee_signature().is_none();
            vocabulary.mutable_statics.insert(name.clone(), is_scalar);
        }
    }
    vocabulary
}
