//! Declarations, at namespace, class and block scope.

use super::{Block, Expression, FunctionType, Initializer, QualifiedName, TemplateArgument, Type};
use crate::diagnostics::Diagnostic;
use crate::source::{Name, Span};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub struct Declaration {
    pub kind: DeclarationKind,
    pub reading: Reading,
    pub span: Span,
}

/// Which of nvcc's two passes over the file, without and with `__CUDA_ARCH__`, sees a declaration.
/// One that differs between them, in more than a function's body, appears once for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Reading {
    #[default]
    Both,
    HostOnly,
    DeviceOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclarationKind {
    /// A declaration with several declarators, `int a, *b, f();`. Each is a variable, a function or
    /// an alias, in the enclosing scope. A class or enum that they define is in their types.
    Group(Vec<Declaration>),
    /// A variable or a field.
    Variable(Rc<Variable>),
    StructuredBinding(Rc<StructuredBinding>),
    Function(Rc<Function>),
    /// `typedef T name;` or `using name = T;`.
    Alias(Rc<Alias>),
    /// A class with no declarator: a definition, `struct A;`, or an anonymous union or struct.
    Class(Rc<Class>),
    Enum(Rc<Enum>),
    Template(Rc<Template>),
    /// `template void f<int>(int);`, or the same after `extern`.
    ExplicitInstantiation {
        is_extern: bool,
        declaration: Box<Declaration>,
    },
    /// `namespace a::b {}` comes as one inside another.
    Namespace {
        name: Option<Name>,
        is_inline: bool,
        declarations: Vec<Declaration>,
    },
    NamespaceAlias {
        name: Name,
        target: QualifiedName,
    },
    /// `using namespace name;`.
    UsingNamespace(QualifiedName),
    /// `using a::b;`.
    Using(QualifiedName),
    /// `using Bases::name...;`.
    UsingEach(QualifiedName),
    /// `Name(parameters) -> Name<arguments>;`.
    DeductionGuide {
        parameters: Vec<super::Parameter>,
        result: Type,
    },
    /// `extern "C" { ... }`, or `extern "C"` before one declaration. In the second form, a variable
    /// has [`Specifiers::is_extern`] set.
    Linkage {
        is_c: bool,
        declarations: Vec<Declaration>,
    },
    StaticAssert {
        condition: Expression,
        message: Option<String>,
    },
    /// `public:` in a class.
    Access(Access),
    /// `friend class A;`. A friend function is a function with [`Specifiers::is_friend`].
    FriendType(Type),
    /// A declaration that could not be parsed. Its diagnostic has been reported.
    Error {
        name: Option<Name>,
        diagnostic: Box<Diagnostic>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Specifiers {
    pub is_static: bool,
    pub is_extern: bool,
    pub is_inline: bool,
    pub is_constexpr: bool,
    pub is_thread_local: bool,
    pub is_mutable: bool,
    pub is_virtual: bool,
    pub is_explicit: bool,
    pub is_friend: bool,
}

/// CUDA's specifiers, and GNU's and the standard's attributes, wherever in a declaration they stood.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Attributes {
    pub is_global: bool,
    pub is_device: bool,
    pub is_host: bool,
    pub is_shared: bool,
    pub is_constant: bool,
    pub is_managed: bool,
    pub is_force_inline: bool,
    pub is_no_inline: bool,
    pub is_packed: bool,
    /// The arguments of `__launch_bounds__`.
    pub launch_bounds: Vec<Expression>,
    /// One for each `alignas`, `__align__` or `aligned`. `alignas(T)` comes as `alignof(T)`.
    pub alignments: Vec<Expression>,
    /// Every other `[[attribute]]` and `__attribute__((attribute))`.
    pub named: Vec<Attribute>,
}

impl Attributes {
    pub fn find(&self, name: &str) -> Option<&Attribute> {
        self.named.iter().find(|attribute| &*attribute.name == name)
    }

    /// The first argument of the attribute `name`.
    pub fn argument(&self, name: &str) -> Option<&Name> {
        self.find(name)?.arguments.first()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// Without a namespace, and without the underscores of `__name__`.
    pub name: Name,
    /// Each is the decoded text of a string literal, or else its tokens with spaces between.
    pub arguments: Vec<Name>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// `None` only for an unnamed bit-field.
    pub name: Option<QualifiedName>,
    pub ty: Type,
    pub specifiers: Specifiers,
    pub attributes: Attributes,
    pub bit_width: Option<Expression>,
    pub initializer: Option<Initializer>,
    /// The whole declaration, or in a group only this declarator and its initialiser.
    pub span: Span,
}

/// `auto [a, b] = value;`.
#[derive(Clone, Debug, PartialEq)]
pub struct StructuredBinding {
    pub names: Vec<(Name, Span)>,
    /// `auto`, with its qualifiers and any reference.
    pub ty: Type,
    /// `None` in a range-for.
    pub initializer: Option<Initializer>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: QualifiedName,
    pub kind: FunctionKind,
    pub signature: FunctionType,
    pub specifiers: Specifiers,
    pub attributes: Attributes,
    pub is_override: bool,
    pub body: FunctionBody,
    /// The body with `__CUDA_ARCH__` defined, if that differs.
    pub device_body: Option<FunctionBody>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FunctionKind {
    /// Includes operators.
    Ordinary,
    Constructor,
    Destructor,
    Conversion,
}

#[derive(Clone, Debug, PartialEq)]
pub enum FunctionBody {
    /// A declaration only.
    None,
    Defined {
        member_initializers: Vec<MemberInitializer>,
        block: Block,
    },
    Defaulted,
    Deleted,
    /// `= 0`.
    Pure,
    /// A body that could not be parsed. Its diagnostic has not been reported.
    Error(Box<Diagnostic>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct MemberInitializer {
    /// A field, a base class, or the class itself.
    pub name: QualifiedName,
    /// Never [`Initializer::Equals`].
    pub initializer: Initializer,
    pub is_pack: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Alias {
    pub name: Name,
    pub ty: Type,
    pub attributes: Attributes,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Class {
    pub key: ClassKey,
    /// A specialisation has its arguments on the last segment.
    pub name: Option<QualifiedName>,
    pub attributes: Attributes,
    /// The greatest alignment of a field, under `#pragma pack`.
    pub pack: Option<u32>,
    pub bases: Vec<Base>,
    /// `None` if this only declares the class.
    pub members: Option<Vec<Declaration>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ClassKey {
    Struct,
    Class,
    Union,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Base {
    pub ty: Type,
    pub access: Option<Access>,
    pub is_virtual: bool,
    pub is_pack: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Public,
    Protected,
    Private,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enum {
    pub name: Option<QualifiedName>,
    pub is_scoped: bool,
    pub underlying: Option<Type>,
    pub attributes: Attributes,
    /// `None` if this only declares the enum.
    pub enumerators: Option<Vec<Enumerator>>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Enumerator {
    pub name: Name,
    pub value: Option<Expression>,
    pub attributes: Attributes,
    pub span: Span,
}

/// `template <parameters> declaration`. An explicit specialisation has no parameters. A member
/// template that is defined outside its class template is one inside another.
#[derive(Clone, Debug, PartialEq)]
pub struct Template {
    pub parameters: Vec<TemplateParameter>,
    pub declaration: Declaration,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TemplateParameter {
    pub name: Option<Name>,
    pub kind: TemplateParameterKind,
    pub default: Option<TemplateArgument>,
    pub is_pack: bool,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TemplateParameterKind {
    Type,
    Value(Type),
    Template(Vec<TemplateParameter>),
}
