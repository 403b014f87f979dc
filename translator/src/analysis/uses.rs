//! Which items each item names: the call graph, extended to variables and types.

use crate::ir::*;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Item {
    Alias(AliasId),
    Enum(EnumId),
    Record(RecordId),
    Global(GlobalId),
    Function(FunctionId),
}

impl Item {
    pub fn all(program: &Program) -> impl Iterator<Item = Item> + use<> {
        (program.alias_ids().map(Item::Alias))
            .chain(program.enum_ids().map(Item::Enum))
            .chain(program.record_ids().map(Item::Record))
            .chain(program.global_ids().map(Item::Global))
            .chain(program.function_ids().map(Item::Function))
    }

    pub fn declaration(self, program: &Program) -> &Declaration {
        match self {
            Item::Alias(id) => &program[id].declaration,
            Item::Enum(id) => &program[id].declaration,
            Item::Record(id) => &program[id].declaration,
            Item::Global(id) => &program[id].declaration,
            Item::Function(id) => &program[id].declaration,
        }
    }
}

pub struct Uses {
    edges: BTreeMap<Item, BTreeSet<Item>>,
    /// Functions that are named other than to be called or launched.
    pub address_taken: BTreeSet<FunctionId>,
}

impl Uses {
    pub fn new(program: &Program) -> Self {
        let mut address_taken = BTreeSet::new();
        let edges = Item::all(program).map(|item| {
            let mut collector =
                Collector { found: BTreeSet::new(), address_taken: &mut address_taken };
            collector.item(program, item);
            (item, collector.found)
        });
        Self { edges: edges.collect(), address_taken }
    }

    pub fn of(&self, item: Item) -> impl Iterator<Item = Item> + '_ {
        self.edges.get(&item).into_iter().flatten().copied()
    }

    pub fn functions_of(&self, function: FunctionId) -> impl Iterator<Item = FunctionId> + '_ {
        self.of(Item::Function(function)).filter_map(|item| match item {
            Item::Function(id) => Some(id),
            _ => None,
        })
    }

    /// The roots, and all that they lead to through items that `follow` accepts.
    pub fn closure(
        &self,
        roots: impl IntoIterator<Item = Item>,
        follow: impl Fn(Item) -> bool,
    ) -> BTreeSet<Item> {
        let mut pending: Vec<Item> = roots.into_iter().collect();
        let mut reached: BTreeSet<Item> = pending.iter().copied().collect();
        while let Some(item) = pending.pop() {
            pending.extend(self.of(item).filter(|&next| follow(next) && reached.insert(next)));
        }
        reached
    }

    /// What can run: from `main` and the initialisers before it or, in a library, from anywhere.
    pub fn reachable(&self, program: &Program) -> BTreeSet<Item> {
        let Some(main) = main_function(program) else { return Item::all(program).collect() };
        let runs_first = program.global_ids().filter(|&id| {
            let global = &program[id];
            global.declaration.owner.is_none()
                && matches!(global.initializer, Initializer::Dynamic(_) | Initializer::Failed(_))
        });
        let entries = program.uncaught.into_iter().chain([main]).map(Item::Function);
        self.closure(runs_first.map(Item::Global).chain(entries), |_| true)
    }

    /// The program's functions whose every call is among its [`direct_calls`]. A library has none.
    pub fn with_known_callers(&self, program: &Program) -> BTreeSet<FunctionId> {
        let Some(main) = main_function(program) else { return BTreeSet::new() };
        let in_initializers: BTreeSet<_> =
            program.global_ids().flat_map(|id| self.of(Item::Global(id))).collect();
        let known = program.function_ids().filter(|&id| {
            let function = &program[id];
            function.declaration.mapping.is_none()
                && function.block().is_some()
                && function.space != ExecutionSpace::Kernel
                && id != main
                && !self.address_taken.contains(&id)
                && !in_initializers.contains(&Item::Function(id))
        });
        known.collect()
    }
}

/// Every direct call in a function, with its caller, its callee and its arguments.
pub fn direct_calls(program: &Program) -> Vec<(FunctionId, FunctionId, &[Expr])> {
    let mut calls = Vec::new();
    for caller in program.function_ids() {
        let Some(block) = program[caller].block() else { continue };
        block.walk_exprs(&mut |expr| {
            if let ExprKind::Call(Callee::Direct(callee), arguments) = &expr.kind {
                calls.push((caller, *callee, &arguments[..]));
            }
        });
    }
    calls
}

pub fn main_function(program: &Program) -> Option<FunctionId> {
    program.function_ids().find(|&id| {
        let declaration = &program[id].declaration;
        &*declaration.name == "main"
            && declaration.parent.is_none()
            && declaration.namespaces.is_empty()
            && !matches!(program[id].body, Body::Missing)
    })
}

struct Collector<'a> {
    found: BTreeSet<Item>,
    address_taken: &'a mut BTreeSet<FunctionId>,
}

impl Collector<'_> {
    fn item(&mut self, program: &Program, item: Item) {
        let declaration = item.declaration(program);
        for (index, argument) in declaration.template_arguments.iter().enumerate() {
            // A class's comparison or deleter is no part of its Rust type.
            if let (TemplateArgument::Type(ty), Some(mapping)) = (argument, &declaration.mapping)
                && (!matches!(item, Item::Record(_))
                    || mapping.get("rust").is_none_or(|form| form.contains(&format!("$T{index}"))))
            {
                self.ty(ty);
            }
        }
        match item {
            Item::Enum(_) => {}
            Item::Alias(id) => self.ty(&program[id].ty),
            Item::Record(id) => {
                let record = &program[id];
                record.fields.iter().for_each(|field| self.ty(&field.ty));
                let special = record.copy_constructor.into_iter().chain(record.destructor);
                self.found.extend(special.map(Item::Function));
            }
            Item::Global(id) => {
                self.ty(&program[id].ty);
                if let Initializer::Constant(value) | Initializer::Dynamic(value) =
                    &program[id].initializer
                {
                    self.expr(value);
                }
            }
            Item::Function(id) => self.function(program, &program[id]),
        }
    }

    fn function(&mut self, program: &Program, function: &Function) {
        // A Rust form takes an `initializer_list` as an array.
        let is_list = |ty: &Type| {
            function.declaration.mapping.is_some()
                && ty
                    .record()
                    .is_some_and(|id| &*program[id].declaration.name == "initializer_list")
        };
        self.ty(&function.result);
        let types = function.locals.iter().map(|local| &local.ty);
        types.filter(|ty| !is_list(ty)).for_each(|ty| self.ty(ty));
        if function.declaration.mapping.is_some() {
            return;
        }
        self.found.extend(function.declaration.parent.map(Item::Record));
        function
            .launch_bounds
            .iter()
            .chain(&function.member_initializers)
            .for_each(|part| self.expr(part));
        let Some(block) = function.block() else { return };
        block.walk(&mut |node| match node {
            Node::Expr(expr) => self.node(expr),
            Node::Stmt(statement) => match &statement.kind {
                StmtKind::Static(id) => self.found.extend([Item::Global(*id)]),
                StmtKind::Case(Some(case)) => self.expr(&case.spelling),
                StmtKind::Match(_, arms) => {
                    arms.iter()
                        .flat_map(|arm| &arm.values)
                        .for_each(|case| self.expr(&case.spelling));
                }
                _ => {}
            },
        });
    }

    fn expr(&mut self, expr: &Expr) {
        expr.walk_exprs(&mut |inner| self.node(inner));
    }

    fn node(&mut self, expr: &Expr) {
        self.ty(&expr.ty);
        let item = match &expr.kind {
            ExprKind::Function(id) => {
                self.address_taken.insert(*id);
                Item::Function(*id)
            }
            ExprKind::Call(Callee::Direct(id), _) => Item::Function(*id),
            ExprKind::Launch(launch) => match launch.kernel {
                Callee::Direct(id) => Item::Function(id),
                Callee::Indirect(_) => return,
            },
            ExprKind::Global(id) => Item::Global(*id),
            ExprKind::Enumerator(id, _) => Item::Enum(*id),
            ExprKind::OffsetOf(id, _) => Item::Record(*id),
            ExprKind::SizeOf(ty) | ExprKind::AlignOf(ty) => return self.ty(ty),
            _ => return,
        };
        self.found.insert(item);
    }

    fn ty(&mut self, ty: &Type) {
        self.found.extend(ty.alias.map(Item::Alias));
        match ty.kind() {
            TypeKind::Record(id) => self.found.extend([Item::Record(*id)]),
            TypeKind::Enum(id) => self.found.extend([Item::Enum(*id)]),
            TypeKind::Pointer(inner) => self.ty(inner),
            TypeKind::Reference(reference) => self.ty(&reference.referent),
            TypeKind::Array(element, length) => {
                self.ty(element);
                length.spelling.iter().for_each(|spelling| self.expr(spelling));
            }
            TypeKind::Function(signature) => {
                signature
                    .parameters
                    .iter()
                    .chain([&signature.result])
                    .for_each(|part| self.ty(part));
            }
            TypeKind::Void
            | TypeKind::Bool
            | TypeKind::Int(_)
            | TypeKind::Float(_)
            | TypeKind::Null => {}
        }
    }
}
