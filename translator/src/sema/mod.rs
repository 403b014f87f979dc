//! Semantic analysis: from the syntax of every translation unit to one typed, linked program.
//!
//! No type here is ever dependent. A template keeps its syntax, which is analysed anew for each set of
//! arguments, in a scope that binds its parameters. All units share one tree of namespaces: the
//! program's own names are forgotten between units, and `link` finds again what they stood for.

mod constant;
mod context;
mod conversion;
mod declaration;
mod error;
mod expression;
mod external;
mod link;
mod lookup;
mod order;
mod overload;
mod ptx;
mod scope;
mod sizes;
mod statement;
mod template;
mod type_rules;
mod type_syntax;
mod unused;

pub use unused::unused_templates;

use crate::diagnostics::Diagnostic;
use crate::ir::{FunctionId, GlobalId, LocalId, Program, RecordId, Type};
use crate::parse::ast;
use crate::source::{SourceMap, Span};
use context::{Context, Locals};
use declaration::{Callable, CallableId, Class, Dispatcher};
use expression::{Closure, MacroKey};
use link::Linker;
use scope::{Scope, ScopeId, ScopeKind};
use std::collections::{HashMap, HashSet, VecDeque};
use template::Template;

/// The note on a fault for which the program has no item at all.
pub const LEFT_OUT: &str = "this declaration is left out";

/// Analyses and links the units of one program. A fault in a function's body or a global's
/// initialiser is stored with that item; the others go to `diagnostics`.
pub fn analyze(
    units: &[ast::TranslationUnit],
    sources: &SourceMap,
    diagnostics: &mut Vec<Diagnostic>,
) -> Program {
    analyze_units(units, sources, diagnostics, |_| {})
}

/// The same, with a trial instance of each device template that has none. It is for the audit, and not to be translated.
pub fn analyze_with_trials(units: &[ast::TranslationUnit], sources: &SourceMap) -> Program {
    analyze_units(units, sources, &mut Vec::new(), Analyzer::add_trial_instances)
}

fn analyze_units<'a>(
    units: &'a [ast::TranslationUnit],
    sources: &'a SourceMap,
    diagnostics: &mut Vec<Diagnostic>,
    after_unit: fn(&mut Analyzer<'a>),
) -> Program {
    let mut analyzer = Analyzer::new(sources);
    for unit in units {
        analyzer.begin_unit(unit);
        analyzer.declare_all(&unit.declarations);
        analyzer.finish_unit();
        after_unit(&mut analyzer);
    }
    analyzer.finish_program();
    analyzer.settle_exceptions();
    analyzer.pack_variadic_arguments();
    analyzer.report_external_libraries();
    analyzer.report_other_sizes();
    let mut seen = HashSet::new();
    diagnostics.extend(analyzer.diagnostics.into_iter().filter(|each| seen.insert(each.clone())));
    analyzer.program
}

struct Analyzer<'a> {
    sources: &'a SourceMap,
    program: Program,
    diagnostics: Vec<Diagnostic>,
    context: Context,
    linker: Linker<'a>,
    scopes: Vec<Scope<'a>>,
    callables: Vec<Callable<'a>>,
    templates: Vec<Template<'a>>,
    /// One for each of the program's records.
    classes: Vec<Class<'a>>,
    closures: HashMap<RecordId, Closure>,
    callable_of: HashMap<FunctionId, CallableId>,
    locals: HashMap<FunctionId, Locals>,
    macros: HashMap<MacroKey, GlobalId>,
    /// What `typeid` gives, by mangled name.
    type_infos: HashMap<String, GlobalId>,
    /// For each use of a function-like macro that is being analysed, its arguments so far.
    substitutions: Vec<Vec<expression::Substitution>>,
    /// Classes and enumerations that are defined inside a type, by the address of their syntax.
    inline_types: HashMap<(usize, ScopeId), Type>,
    /// The deferred declarations that have been analysed, by the address of their syntax.
    declared: HashSet<(usize, ScopeId)>,
    /// Functions that are used, and whose bodies are analysed at the end of the unit.
    wanted: VecDeque<CallableId>,
    /// Methods whose bodies wait for the outermost class that is being defined.
    postponed: Vec<CallableId>,
    exceptions: statement::Exceptions,
    /// The parameter that holds the further arguments of each function with `...`.
    variadic_lists: HashMap<FunctionId, LocalId>,
    dispatchers: Vec<Dispatcher>,
    /// The classes with virtual functions. Each one's number is its place here, from 1.
    polymorphic: Vec<RecordId>,
    /// What a pointer to a method leads to, where its class is not the method's own.
    method_callers: HashMap<(CallableId, Type), FunctionId>,
    external_uses: Vec<external::ExternalUse>,
    instantiations: u32,
    /// Counts the uses of template parameters, to tell whether an expression has any.
    template_parameter_uses: u64,
}

impl<'a> Analyzer<'a> {
    fn new(sources: &'a SourceMap) -> Self {
        let global = Scope::new(None, ScopeKind::Namespace(None));
        Self {
            sources,
            program: Program::default(),
            diagnostics: Vec::new(),
            context: Context::new(ScopeId::GLOBAL, 0),
            linker: Linker::default(),
            scopes: vec![global],
            callables: Vec::new(),
            templates: Vec::new(),
            classes: Vec::new(),
            closures: HashMap::new(),
            callable_of: HashMap::new(),
            locals: HashMap::new(),
            macros: HashMap::new(),
            type_infos: HashMap::new(),
            substitutions: Vec::new(),
            inline_types: HashMap::new(),
            declared: HashSet::new(),
            wanted: VecDeque::new(),
            postponed: Vec::new(),
            exceptions: Default::default(),
            variadic_lists: HashMap::new(),
            dispatchers: Vec::new(),
            polymorphic: Vec::new(),
            method_callers: HashMap::new(),
            external_uses: Vec::new(),
            instantiations: 0,
            template_parameter_uses: 0,
        }
    }

    fn is_library(&self, span: Span) -> bool {
        self.sources.file(span.file).is_library
    }
}
