//! Joins translation units: remembers what earlier ones declared, so that a later one finds it again.

use super::Analyzer;
use super::declaration::{CallableId, EnumInfo};
use super::lookup::Wanted;
use super::order::Order;
use super::scope::{Entity, ScopeId};
use crate::ir::*;
use crate::parse::ast;
use crate::source::{FileId, Name, Span};
use std::collections::{HashMap, HashSet};
use std::fmt::{Debug, Write};
use std::hash::{DefaultHasher, Hasher};

#[derive(Default)]
pub struct Linker<'a> {
    /// The number of the current unit, from 1.
    pub unit: u32,
    pub order: Order,
    /// The current unit is C, not C++.
    pub is_c: bool,
    /// The current declaration is inside `extern "C"`.
    pub is_extern_c: bool,
    /// The functions that are declared so, and are therefore linked by name alone.
    extern_c: HashSet<CallableId>,
    /// The source files that the units are made from, as opposed to headers.
    pub main_files: HashSet<FileId>,
    /// Everything that the program has declared at namespace scope, in any unit.
    entities: HashMap<(ScopeId, Name), Vec<Entity>>,
    /// The unit that first had the library declarations at each span.
    pub library_spans: HashMap<Span, u32>,
    pub enums: HashMap<EnumId, EnumInfo<'a>>,
    pub internal_globals: HashSet<GlobalId>,
    /// The anonymous namespace that this unit has in each namespace.
    pub anonymous: HashMap<ScopeId, ScopeId>,
    pub namespaces: HashMap<(ScopeId, Name), ScopeId>,
    /// The syntax that defines each variable.
    pub definitions: HashMap<GlobalId, &'a ast::Variable>,
    /// The functions that a C unit has declared.
    pub c_functions: HashSet<CallableId>,
    /// Static members that their class only declares.
    pub undefined_members: Vec<(RecordId, Name)>,
    /// Used functions whose definitions may yet come in another unit.
    undefined: Vec<CallableId>,
}

impl Linker<'_> {
    pub fn earlier(&self, scope: ScopeId, name: &Name) -> Vec<Entity> {
        self.entities.get(&(scope, name.clone())).cloned().unwrap_or_default()
    }

    pub fn remember(&mut self, scope: ScopeId, name: &Name, entity: Entity) {
        self.entities.entry((scope, name.clone())).or_default().push(entity);
    }

    pub fn remember_function(&mut self, scope: ScopeId, name: &Name, callable: CallableId) {
        let all = self.entities.entry((scope, name.clone())).or_default();
        if !all
            .iter()
            .any(|each| matches!(each, Entity::Functions(known) if known.contains(&callable)))
        {
            all.push(Entity::Functions(vec![callable]));
        }
        self.c_functions.extend(self.is_c.then_some(callable));
        self.extern_c.extend(self.is_extern_c.then_some(callable));
    }
}

/// Whether two units have the same text, perhaps from different files.
pub fn is_same_syntax<T: Debug + PartialEq>(first: &T, second: &T) -> bool {
    first == second || fingerprint(first) == fingerprint(second)
}

/// A hash of a piece of syntax that ignores where it is written.
fn fingerprint(syntax: &impl Debug) -> u64 {
    #[derive(Default)]
    struct WithoutSpans {
        hasher: DefaultHasher,
        is_in_span: bool,
    }
    impl Write for WithoutSpans {
        fn write_str(&mut self, text: &str) -> std::fmt::Result {
            if self.is_in_span {
                self.is_in_span = !text.ends_with('}');
            } else if text == "Span" {
                self.is_in_span = true;
            } else {
                self.hasher.write(text.as_bytes());
            }
            Ok(())
        }
    }
    let mut sink = WithoutSpans::default();
    write!(sink, "{syntax:?}").expect("hashing does not fail");
    sink.hasher.finish()
}

impl Analyzer<'_> {
    pub(super) fn begin_unit(&mut self, unit: &ast::TranslationUnit) {
        self.linker.unit += 1;
        self.linker.order = Order::default();
        self.linker.is_c = false;
        self.linker.anonymous.clear();
        for declaration in &unit.declarations {
            let extension = self.sources.file(declaration.span.file).path.extension();
            if let Some(extension @ ("c" | "cc" | "cpp" | "cxx" | "cu")) =
                extension.and_then(|extension| extension.to_str())
            {
                self.linker.is_c = extension == "c";
            }
        }
        self.linker.main_files.extend(unit.declarations.last().map(|last| last.span.file));
        for scope in self.scopes.iter_mut().filter(|scope| scope.is_namespace()) {
            // An anonymous namespace keeps its names for the templates in it; nothing else can see it.
            if scope.parent.is_none() || scope.kind != super::scope::ScopeKind::Namespace(None) {
                scope.names.clear();
                scope.nominated.clear();
            }
        }
    }

    pub(super) fn finish_unit(&mut self) {
        self.wanted.extend(std::mem::take(&mut self.linker.undefined));
        self.analyze_wanted();
        loop {
            self.define_static_members();
            self.write_dispatchers();
            if self.wanted.is_empty() {
                break;
            }
            self.analyze_wanted();
        }
    }

    fn analyze_wanted(&mut self) {
        while let Some(callable) = self.wanted.pop_front() {
            let depth = self[callable].depth;
            let outer = std::mem::replace(&mut self.context.depth, depth);
            if !self.analyze_body(callable) {
                self.linker.undefined.push(callable);
            }
            self.context.depth = outer;
        }
    }

    pub(super) fn finish_program(&mut self) {
        for callable in std::mem::take(&mut self.linker.undefined) {
            if self.forward_to_namesake(callable).is_none() {
                self.fall_back_on_library(callable);
            }
        }
        let mut next = 0;
        while let Some(record) = self.program.records.get(next) {
            let (id, span) = (RecordId(next as u32), record.declaration.span);
            if record.declaration.mapping.is_some() {
                // A specialisation may have its own Rust name. Nothing else was needed of the class,
                // so that a failure concerns nobody.
                _ = self.class_scope(id, span);
            }
            next += 1;
        }
    }

    /// An `extern "C"` function may be defined with other types than its callers declare. Where they
    /// are passed alike, the declaration gets a body that converts them.
    fn forward_to_namesake(&mut self, callable: CallableId) -> Option<()> {
        let id = self[callable].id.filter(|_| self.linker.extern_c.contains(&callable))?;
        let (program, own) = (&self.program, &self.program[id]);
        let is_passed_alike = |a: &Type, b: &Type| {
            let bits = |ty| program.integer_kind(ty).map(IntKind::bits);
            a.kind() == b.kind()
                || a.is_pointer() && b.is_pointer()
                || bits(a).is_some() && bits(a) == bits(b)
        };
        let types = |function: &Function| -> Vec<Type> {
            let parameters = function.parameters.iter().map(|&each| function[each].ty.clone());
            parameters.chain([function.result.clone()]).collect()
        };
        let namesakes = self.linker.extern_c.iter().filter_map(|&each| self[each].id);
        let target = namesakes
            .filter(|&other| {
                let (other, declared) = (&program[other], types(own));
                other.declaration.name == own.declaration.name
                    && other.block().is_some()
                    && other.space != ExecutionSpace::Kernel
                    && other.parameters.len() == own.parameters.len()
                    && types(other).iter().zip(&declared).all(|(a, b)| is_passed_alike(a, b))
            })
            .min()?;
        let span = own.declaration.span;
        let arguments = own.parameters.iter().zip(types(&program[target])).map(|(&each, ty)| {
            Expr::new(ExprKind::Local(each), own[each].ty.clone(), span).load().convert(&ty)
        });
        let call = ExprKind::Call(Callee::Direct(target), arguments.collect());
        let value = Expr::new(call, program[target].result.clone(), span).convert(&own.result);
        let kind =
            if value.ty.is_void() { StmtKind::Expr(value) } else { StmtKind::Return(Some(value)) };
        self.program[id].body = Body::Defined(Block::new(vec![Stmt::new(kind, span)], span));
        Some(())
    }

    /// A program may declare a library function itself, instead of including its header.
    fn fall_back_on_library(&mut self, callable: CallableId) {
        let (Some(id), Ok(own)) = (self[callable].id, self.prototype(callable)) else { return };
        let (home, name) = (self.home_of(self[callable].scope), self[callable].name.clone());
        if self[callable].record.is_some() || self[callable].origin.is_some() {
            return;
        }
        let Some(Entity::Functions(all)) = self.find_in(home, &name, Wanted::Anything) else {
            return;
        };
        for other in all {
            if self[other].is_library
                && self[other].template.is_none()
                && self.prototype(other).is_ok_and(|other| other.links_with(&own))
                && let Ok(library) = self.function_id(other)
            {
                self.program[id] = self.program[library].clone();
            }
        }
    }

    /// Whether units that include a `static` function's header can share one copy of it.
    pub(super) fn can_be_shared(
        &self,
        function: FunctionId,
        seen: &mut HashSet<FunctionId>,
    ) -> bool {
        if !seen.insert(function) {
            return true;
        }
        if self.linker.main_files.contains(&self.program[function].declaration.span.file) {
            return false;
        }
        let mut is_shared = true;
        let function = &self.program[function];
        for body in std::iter::once(&function.body).chain(&function.device_body) {
            let Body::Defined(block) = body else { return false };
            block.walk_exprs(&mut |expr| {
                let callee = match &expr.kind {
                    ExprKind::Global(id) => return is_shared &= self.is_same_in_each_unit(*id),
                    ExprKind::Function(id) | ExprKind::Call(Callee::Direct(id), _) => id,
                    ExprKind::Launch(launch) => match &launch.kernel {
                        Callee::Direct(id) => id,
                        Callee::Indirect(_) => return,
                    },
                    _ => return,
                };
                if self.callable_of.get(callee).is_some_and(|&each| self[each].is_internal) {
                    is_shared &= self.can_be_shared(*callee, seen);
                }
            });
        }
        is_shared
    }

    pub(super) fn is_same_in_each_unit(&self, id: GlobalId) -> bool {
        let global = &self.program[id];
        let is_constant = global.ty.innermost().is_const
            && matches!(global.initializer, Initializer::Constant(_));
        if global.declaration.owner.is_some() {
            return is_constant
                || matches!(global.storage, Storage::Shared | Storage::DynamicShared);
        }
        !self.linker.internal_globals.contains(&id)
            || is_constant && !self.linker.main_files.contains(&global.declaration.span.file)
    }
}
