//! The state of writing one item: its variables in scope, what it has used, and what has failed.

use super::names::{snake, variant};
use super::plan::Plan;
use crate::analysis::liveness::Liveness;
use crate::analysis::places::Variable;
use crate::analysis::shadowing::Shadowing;
use crate::analysis::uses::Item;
use crate::diagnostics::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A piece of Rust. An expression of several tokens is always in brackets; `format` removes the
/// needless ones.
pub type Rust = TokenStream;

/// What a function's body turned out to need. A body is written twice, so that a declaration can
/// depend on the uses that follow it.
#[derive(Clone, Default)]
pub struct Needs {
    pub used: HashSet<Variable>,
    /// Uses as a `&str`, which are not among `used`.
    pub used_as_text: HashSet<Variable>,
    pub mutable: HashSet<Variable>,
    /// Locals that are a method's receiver, so that Rust must know their type at once.
    pub annotated: HashSet<LocalId>,
    /// `__shared__` variables that are used outside the scope of their declaration.
    pub early_shared: BTreeSet<GlobalId>,
    pub labels: HashSet<LabelId>,
    /// Functions that are called by a bare name, which no local may hide.
    pub callees: HashSet<String>,
    /// Lints that the author's own code trips.
    pub allowed_lints: BTreeSet<&'static str>,
    pub has_unsafe_call: bool,
    pub item: bool,
    pub queue: bool,
}

pub struct Binding {
    pub variable: Variable,
    pub name: Ident,
    /// How many loops are around its declaration.
    pub loop_depth: usize,
}

/// An enclosing statement that `break` can leave.
pub struct Target {
    pub label: LabelId,
    pub name: syn::Lifetime,
    pub is_loop: bool,
    /// It is the body of a `try`.
    pub is_attempt: bool,
}

pub struct Writer<'a> {
    pub plan: &'a Plan<'a>,
    pub program: &'a Program,
    pub item: Item,
    pub function: Option<FunctionId>,
    pub on_device: bool,
    /// Whether this is a `const` or `static` initialiser.
    pub is_constant: bool,
    /// Items of other modules may be among these, with the name that was used.
    pub mentioned: BTreeSet<(Item, Ident)>,
    pub errors: Vec<Diagnostic>,
    pub needs: Needs,
    /// The needs found by the first writing.
    pub known: Needs,
    pub bindings: Vec<Binding>,
    pub targets: Vec<Target>,
    /// Locals whose type Rust takes from a bare literal.
    pub loosely_typed: HashSet<LocalId>,
    /// Reference variables that are Rust references.
    pub borrowed: HashSet<LocalId>,
    /// Locals that are wrapped to raise their alignment.
    pub aligned: HashSet<LocalId>,
    pub mentions_left: HashMap<LocalId, usize>,
    pub liveness: Liveness,
    pub shadowing: Shadowing,
    pub comments: super::comments::Pending,
}

impl<'a> Writer<'a> {
    pub fn new(plan: &'a Plan<'a>, item: Item) -> Self {
        Self {
            plan,
            program: plan.program_of(item),
            item,
            function: if let Item::Function(id) = item { Some(id) } else { None },
            on_device: plan.on_device.contains(&item),
            is_constant: false,
            mentioned: BTreeSet::new(),
            errors: Vec::new(),
            needs: Needs::default(),
            known: Needs::default(),
            bindings: Vec::new(),
            targets: Vec::new(),
            loosely_typed: HashSet::new(),
            borrowed: HashSet::new(),
            aligned: HashSet::new(),
            mentions_left: HashMap::new(),
            liveness: Liveness::default(),
            shadowing: Shadowing::default(),
            comments: Default::default(),
        }
    }

    /// Records that the item cannot be translated. The result only keeps the caller going.
    pub fn fail(&mut self, code: Code, span: Span, message: impl Into<String>) -> Rust {
        let diagnostic = Diagnostic::error(code, span, message);
        if !self.errors.iter().any(|known| known.message == diagnostic.message) {
            self.errors.push(diagnostic);
        }
        quote!(__failed)
    }

    pub fn unsupported(&mut self, span: Span, what: &str) -> Rust {
        self.fail(Code::UnsupportedLanguage, span, format!("{what} is not supported"))
    }

    /// The name of one of the program's items, checked to be usable from here.
    pub fn item_name(&mut self, item: Item, span: Span) -> Rust {
        let original = &item.declaration(self.program).name;
        let Some(name) = self.plan.names.get(item) else {
            return self.fail(
                Code::MissingDefinition,
                span,
                format!("`{original}` is used but never defined"),
            );
        };
        if self.on_device && !self.plan.on_device.contains(&item) {
            return self.fail(
                Code::UnsupportedOnDevice,
                span,
                format!("device code uses `{original}`, which only the host has"),
            );
        }
        self.mentioned.insert((item, name.clone()));
        quote!(#name)
    }

    pub fn current(&self) -> Option<&'a Function> {
        self.function.map(|id| &self.program[id])
    }

    /// Brings a variable into scope, under a name that hides nothing still in use. Returns its pattern.
    pub fn bind(&mut self, variable: Variable, original: &str) -> Rust {
        let is_unread =
            matches!(variable, Variable::Local(id) if self.liveness.never_read.contains(&id));
        let is_used =
            self.known.used.contains(&variable) || self.known.used_as_text.contains(&variable);
        let prefix = if is_used && !is_unread { "" } else { "_" };
        let may_hide = |other: Variable| match (self.current(), variable, other) {
            (Some(function), Variable::Local(new), Variable::Local(old)) => {
                self.shadowing.may_hide(function, new, old)
            }
            _ => false,
        };
        let name = variant(&format!("{prefix}{}", snake(original)), |candidate| {
            !matches!(candidate, "item" | "queue")
                && !self.known.callees.contains(candidate)
                && self
                    .bindings
                    .iter()
                    .all(|each| each.name != candidate || may_hide(each.variable))
        });
        let mutability = self.known.mutable.contains(&variable).then(|| quote!(mut));
        self.bindings.push(Binding { variable, name: name.clone(), loop_depth: self.loop_depth() });
        quote!(#mutability #name)
    }

    pub fn bind_local(&mut self, id: LocalId) -> Rust {
        let name = self.current().map_or("", |function| &function[id].name);
        self.bind(Variable::Local(id), name)
    }

    pub fn binding(&self, variable: Variable) -> Option<&Binding> {
        self.bindings.iter().rev().find(|binding| binding.variable == variable)
    }

    /// Whether the mention that is about to be written is the last to run.
    pub fn is_last_use(&self, id: LocalId) -> bool {
        let binding = self.binding(Variable::Local(id));
        self.mentions_left.get(&id) == Some(&1)
            && binding.is_some_and(|binding| binding.loop_depth == self.loop_depth())
    }

    pub fn loop_depth(&self) -> usize {
        self.targets.iter().filter(|target| target.is_loop).count()
    }

    /// A name for a variable that only the next few tokens use.
    pub fn scratch_name(&self, name: &str) -> Ident {
        variant(name, |candidate| {
            !self.known.callees.contains(candidate)
                && self.bindings.iter().all(|binding| binding.name != candidate)
        })
    }

    /// A free function of the preludes.
    pub fn prelude_function(&mut self, name: &str) -> Ident {
        self.needs.callees.insert(name.into());
        format_ident!("{name}")
    }

    pub fn work_item(&mut self, span: Span) -> Rust {
        if self.function.and_then(|id| self.plan.work_items.rank(id)).is_none() {
            return self.fail(
                Code::UnsupportedLanguage,
                span,
                "host code uses something that only a device has",
            );
        }
        self.needs.item = true;
        quote!(item)
    }

    pub fn queue(&mut self) -> Rust {
        self.needs.queue = true;
        if self.function.is_some() { quote!(queue) } else { quote!(cuda::queue()) }
    }
}
