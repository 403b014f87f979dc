//! Scopes, and what a name can stand for.

use super::Analyzer;
use super::declaration::CallableId;
use super::template::{Pattern, TemplateId};
use crate::diagnostics::Diagnostic;
use crate::ir::{self, Expr, FunctionId, GlobalId, LocalId, Mapping, RecordId, Type};
use crate::parse::ast;
use crate::source::{Name, Span};
use std::collections::{HashMap, VecDeque};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ScopeId(u32);

impl ScopeId {
    pub const GLOBAL: ScopeId = ScopeId(0);
}

#[derive(Clone, Debug, PartialEq)]
pub enum ScopeKind {
    /// The global namespace and anonymous ones have no name.
    Namespace(Option<Name>),
    Class(RecordId),
    Enum,
    /// Binds a template's parameters. What is declared under it belongs to the scope outside.
    Template,
    Function(FunctionId),
    Block,
}

#[derive(Clone, Debug)]
pub enum Entity {
    Namespace(ScopeId),
    Type(Type),
    /// A class, alias or variable template.
    Template(TemplateId),
    Functions(Vec<CallableId>),
    Global(GlobalId),
    Local(FunctionId, LocalId),
    /// An enumerator, a template's value argument, or a stand-in for a parameter in `decltype`.
    Value(Expr),
    /// A structured binding or a member of an anonymous union: a part of another variable.
    Part(Rc<Entity>, Vec<usize>),
    /// A field, through any anonymous members.
    Field(RecordId, Vec<usize>),
    Pack(Rc<[Entity]>),
    /// A template parameter that is yet to be deduced.
    Undeduced(Rc<Pattern>),
    /// What the name means in host code, and in device code.
    Split(Rc<[Entity; 2]>),
    Poisoned(Rc<Diagnostic>),
}

/// A class or enumeration may share its name with a variable or a function, which then hides it.
#[derive(Clone, Default)]
pub struct Binding {
    pub ordinary: Option<Entity>,
    pub tag: Option<Entity>,
}

pub struct Scope<'a> {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    pub names: HashMap<Name, Binding>,
    /// What the library declares in a namespace. It outlasts the unit, and the program's names hide it.
    pub library_names: HashMap<Name, Binding>,
    /// Declarations that are analysed when their name is first looked up.
    pub deferred: HashMap<Name, VecDeque<&'a ast::Declaration>>,
    /// The namespaces that `using namespace` names here, and inline and anonymous ones.
    pub nominated: Vec<ScopeId>,
    /// The count of all uses of template parameters, when one of this scope's was last used.
    pub last_use: u64,
}

impl Scope<'_> {
    pub fn new(parent: Option<ScopeId>, kind: ScopeKind) -> Self {
        let (names, library_names, deferred, nominated) = Default::default();
        Self { parent, kind, names, library_names, deferred, nominated, last_use: 0 }
    }

    pub fn is_namespace(&self) -> bool {
        matches!(self.kind, ScopeKind::Namespace(_))
    }
}

impl<'a> Index<ScopeId> for Analyzer<'a> {
    type Output = Scope<'a>;
    fn index(&self, id: ScopeId) -> &Scope<'a> {
        &self.scopes[id.0 as usize]
    }
}

impl IndexMut<ScopeId> for Analyzer<'_> {
    fn index_mut(&mut self, id: ScopeId) -> &mut Self::Output {
        &mut self.scopes[id.0 as usize]
    }
}

impl Analyzer<'_> {
    pub(super) fn add_scope(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        self.scopes.push(Scope::new(Some(parent), kind));
        ScopeId(self.scopes.len() as u32 - 1)
    }

    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> + '_ {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// The scope that a declaration in `scope` belongs to.
    pub(super) fn home_of(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).find(|&each| self[each].kind != ScopeKind::Template).unwrap_or(scope)
    }

    pub(super) fn home(&self) -> ScopeId {
        self.home_of(self.context.scope)
    }

    pub(super) fn namespace_of(&self, scope: ScopeId) -> ScopeId {
        self.enclosing(scope).find(|&each| self[each].is_namespace()).unwrap_or(ScopeId::GLOBAL)
    }

    pub(super) fn record_of(&self, scope: ScopeId) -> Option<RecordId> {
        if let ScopeKind::Class(record) = self[scope].kind { Some(record) } else { None }
    }

    pub(super) fn is_in_template(&self, scope: ScopeId) -> bool {
        self.enclosing(scope).any(|each| self[each].kind == ScopeKind::Template)
    }

    /// The binding that a declaration at `span` makes or repeats.
    pub(super) fn binding(&mut self, scope: ScopeId, name: &Name, span: Span) -> &mut Binding {
        let is_library = self.is_library(span) && self[scope].is_namespace();
        let scope = &mut self[scope];
        let names = if is_library { &mut scope.library_names } else { &mut scope.names };
        names.entry(name.clone()).or_default()
    }

    pub(super) fn bind_in(&mut self, scope: ScopeId, name: &Name, span: Span, entity: Entity) {
        let is_for_device = self.context.reading == ast::Reading::DeviceOnly;
        let slot = &mut self.binding(scope, name, span).ordinary;
        *slot = Some(match (slot.take(), entity) {
            (Some(Entity::Functions(mut known)), Entity::Functions(new)) => {
                for callable in new {
                    if !known.contains(&callable) {
                        known.push(callable);
                    }
                }
                Entity::Functions(known)
            }
            (Some(Entity::Type(host)), Entity::Type(device)) if host == device => {
                Entity::Type(host)
            }
            (Some(host), device) if is_for_device => Entity::Split(Rc::new([host, device])),
            (_, entity) => entity,
        });
    }

    pub(super) fn bind(&mut self, name: &Name, span: Span, entity: Entity) {
        self.bind_in(self.home(), name, span, entity);
    }

    /// Binds a template parameter, or a name that the analysis makes up.
    pub(super) fn bind_parameter(&mut self, scope: ScopeId, name: &Name, entity: Entity) {
        self[scope].names.insert(name.clone(), Binding { ordinary: Some(entity), tag: None });
    }

    /// Describes an item that is declared in `scope`.
    pub(super) fn item(
        &self,
        scope: ScopeId,
        name: Name,
        span: Span,
        attributes: &ast::Attributes,
    ) -> ir::Declaration {
        let mut item = ir::Declaration { name, span, ..Default::default() };
        item.parent = self.record_of(self.home_of(scope));
        item.mapping = self.mapping(span, attributes);
        for each in self.enclosing(scope) {
            match &self[each].kind {
                ScopeKind::Namespace(Some(name)) => item.namespaces.insert(0, name.clone()),
                ScopeKind::Function(id) => item.owner = item.owner.or(Some(*id)),
                _ => {}
            }
        }
        item
    }

    pub(super) fn mapping(&self, span: Span, attributes: &ast::Attributes) -> Option<Mapping> {
        let convert = |attribute: &ast::Attribute| {
            (attribute.name.clone(), attribute.arguments.iter().map(Name::to_string).collect())
        };
        let mapping = || Mapping { attributes: attributes.named.iter().map(convert).collect() };
        self.is_library(span).then(mapping)
    }
}
