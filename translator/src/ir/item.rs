//! Functions, variables and types, as the whole program has them after linking.

use super::{Block, Expr, FunctionId, IntKind, LocalId, Mapping, RecordId, Type};
use crate::diagnostics::Diagnostic;
use crate::source::{Name, Span};

/// What every item has.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// Unqualified: `scale`, `operator+`, `operator float`, `~Timer`. A constructor has its record's
    /// name. An unnamed record or enumeration has its typedef's name, or else an empty one.
    pub name: Name,
    /// The named namespaces around it, outermost first.
    pub namespaces: Vec<Name>,
    /// The record that it is a member of, static or not.
    pub parent: Option<RecordId>,
    /// The function that it is declared in.
    pub owner: Option<FunctionId>,
    /// The whole definition if there is one, from any `template` to the last brace or semicolon.
    /// Instances of one template share it.
    pub span: Span,
    /// Its own template arguments, with packs flattened, if it is an instance.
    pub template_arguments: Vec<TemplateArgument>,
    /// What the template calls each of those.
    pub template_parameters: Vec<Name>,
    /// Present if a library header declares it and the program does not define it.
    pub mapping: Option<Mapping>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum TemplateArgument {
    Type(Type),
    Integer(i128, Type),
    Function(FunctionId),
}

#[derive(Clone, Debug)]
pub struct Function {
    pub declaration: Declaration,
    pub kind: FunctionKind,
    pub space: ExecutionSpace,
    /// For a method, a destructor or a constructor, the first is `this`, as a *reference* to the
    /// record. Library functions have parameters too.
    pub parameters: Vec<LocalId>,
    /// A constructor's is its record.
    pub result: Type,
    pub is_variadic: bool,
    /// An exception can pass through it on the way to a handler.
    pub throws: bool,
    pub inlining: Inlining,
    /// The integer constants of `__launch_bounds__`.
    pub launch_bounds: Vec<Expr>,
    pub locals: Vec<Local>,
    pub labels: Vec<Label>,
    /// For a constructor, the first value of every field in order, implicit ones too. It is empty if
    /// the constructor delegates: then the body starts with an `Assign` of the other's call to `*this`.
    pub member_initializers: Vec<Expr>,
    pub body: Body,
    /// The body as read with `__CUDA_ARCH__` defined, if a `__host__ __device__` function has two.
    pub device_body: Option<Body>,
    /// The statements of a failed body that could be analysed. The audit reads them, and nothing else does.
    pub partial_body: Option<Block>,
}

#[derive(Clone, Debug)]
pub enum Body {
    /// Only declared, or a member of a template that nothing uses.
    Missing,
    Defined(Block),
    /// Could not be translated, for these reasons.
    Failed(Vec<Diagnostic>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FunctionKind {
    /// Also a static member function.
    Free,
    Method,
    Constructor,
    Destructor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ExecutionSpace {
    Host,
    Device,
    /// `__host__ __device__`; also lambdas, `constexpr` functions and implicit members.
    Both,
    Kernel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Inlining {
    #[default]
    Unspecified,
    Hint,
    Always,
    Never,
    /// A library function that is replaced by its one expression, where that is the same.
    Forwarding,
    /// A library function that is written as a closure, where it is named.
    Closure,
}

#[derive(Clone, Debug)]
pub struct Local {
    /// Empty for an unnamed parameter.
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    /// From `alignas` or `__align__` on the variable.
    pub alignment: Option<u64>,
    /// Declared `__restrict__`.
    pub is_restrict: bool,
    /// It holds a temporary of the original's, which lasts to the end of the full expression.
    pub is_temporary: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// The author's name for a `goto` target, or a suggestion for a block that `rewrite` made.
    pub name: Option<Name>,
}

#[derive(Clone, Debug)]
pub struct Global {
    pub declaration: Declaration,
    pub ty: Type,
    pub storage: Storage,
    pub alignment: Option<u64>,
    pub initializer: Initializer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Storage {
    /// An ordinary variable. If it is `const` with a constant initialiser, device code may read it.
    Host,
    /// An object-like macro whose expansion is an arithmetic constant or a string literal (as a
    /// `const char *const`) wherever this global stands for it. Its span is the `#define`.
    Macro,
    /// `__device__`, or `static` in device code.
    Device,
    Constant,
    Managed,
    Shared,
    /// `extern __shared__`.
    DynamicShared,
}

#[derive(Clone, Debug)]
pub enum Initializer {
    /// Declared `extern` and never defined, or declared by a library header.
    Missing,
    /// Literals, enumerators, operators, conversions, aggregates, `Zero`, `SizeOf`, addresses of
    /// functions and globals, and loads of other constant globals. Calls and locals are folded away.
    Constant(Expr),
    /// Evaluated before `main` in the order of the globals' ids or, for a function's static, when its
    /// `Static` statement is first reached. Only the latter may name locals, which are the owner's.
    Dynamic(Expr),
    Failed(Vec<Diagnostic>),
}

#[derive(Clone, Debug)]
pub struct Record {
    pub declaration: Declaration,
    pub is_union: bool,
    /// Base classes come first, as fields. An anonymous struct or union is a field with an empty name.
    /// A lambda is a record of its captures, with an `operator()`.
    pub fields: Vec<Field>,
    /// `None` while it is incomplete.
    pub layout: Option<Layout>,
    /// The limit that `packed` (1) or `#pragma pack` sets on its fields' alignment.
    pub packing: Option<u64>,
    /// False if its copy constructor is deleted, in words or by C++'s rules.
    pub is_copyable: bool,
    /// Only the program's own, not implicit or defaulted ones. Their bodies are always analysed.
    pub copy_constructor: Option<FunctionId>,
    pub destructor: Option<FunctionId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Layout {
    pub size: u64,
    pub align: u64,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub name: Name,
    pub ty: Type,
    pub span: Span,
    pub is_base: bool,
    /// The hidden field that says which class a polymorphic object has.
    pub is_class_number: bool,
    pub offset_in_bits: u64,
    pub bit_width: Option<u32>,
    pub mapping: Option<Mapping>,
}

#[derive(Clone, Debug)]
pub struct Enum {
    pub declaration: Declaration,
    pub is_scoped: bool,
    /// It is scoped, or names its underlying type.
    pub is_fixed: bool,
    /// As declared, or else `int` if that holds every value.
    pub underlying: IntKind,
    pub enumerators: Vec<Enumerator>,
}

#[derive(Clone, Debug)]
pub struct Enumerator {
    pub name: Name,
    pub value: i128,
    pub span: Span,
    pub mapping: Option<Mapping>,
}

/// A `typedef` or `using` at namespace scope in the program's own files, outside any template.
#[derive(Clone, Debug)]
pub struct Alias {
    pub declaration: Declaration,
    pub ty: Type,
}

impl Local {
    pub fn new(name: impl Into<Name>, ty: Type, span: Span) -> Self {
        Self {
            name: name.into(),
            ty,
            span,
            alignment: None,
            is_restrict: false,
            is_temporary: false,
        }
    }
}

impl Function {
    /// A function with no parameters and no body yet.
    pub fn new(
        declaration: Declaration,
        kind: FunctionKind,
        space: ExecutionSpace,
        result: Type,
    ) -> Self {
        Self {
            declaration,
            kind,
            space,
            parameters: Vec::new(),
            result,
            is_variadic: false,
            throws: false,
            inlining: Inlining::Unspecified,
            launch_bounds: Vec::new(),
            locals: Vec::new(),
            labels: Vec::new(),
            member_initializers: Vec::new(),
            body: Body::Missing,
            device_body: None,
            partial_body: None,
        }
    }

    /// A host function that no header declares, with this Rust form.
    pub fn library(form: &str, parameters: Vec<Type>, result: Type) -> Self {
        let mapping = Mapping { attributes: vec![("rust".into(), vec![form.into()])] };
        let declaration = Declaration { mapping: Some(mapping), ..Declaration::default() };
        let mut function = Self::new(declaration, FunctionKind::Free, ExecutionSpace::Host, result);
        function.locals =
            parameters.into_iter().map(|ty| Local::new("", ty, Span::default())).collect();
        function.parameters = function.local_ids().collect();
        function
    }

    pub fn is_intrinsic(&self, name: &str) -> bool {
        self.declaration
            .mapping
            .as_ref()
            .is_some_and(|mapping| mapping.get("rust_intrinsic") == Some(name))
    }

    /// The parameters that a call has arguments for: all but a constructor's `this`.
    pub fn call_parameters(&self) -> &[LocalId] {
        let skipped = usize::from(self.kind == FunctionKind::Constructor);
        self.parameters.get(skipped..).unwrap_or_default()
    }

    /// The body or, if that has failed, what there is of it.
    pub fn visible_block(&self) -> Option<&Block> {
        self.block().or(self.partial_body.as_ref().filter(|_| matches!(self.body, Body::Failed(_))))
    }

    pub fn block(&self) -> Option<&Block> {
        match &self.body {
            Body::Defined(block) => Some(block),
            Body::Missing | Body::Failed(_) => None,
        }
    }
}
