//! Classes: their identity, in this unit and across units, and when they become complete.

use super::CallableId;
use crate::analysis::ownership::has_reversed_fields;
use crate::ir::{self, BinaryOp, Expr, ExprKind, FunctionId, RecordId, Type};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::error::{Fault, Result, invalid};
use crate::sema::link::is_same_syntax;
use crate::sema::lookup::{Wanted, segment_name};
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::sema::template::{TemplateId, TemplateValue};
use crate::sema::type_rules::{record_type, size_type};
use crate::source::{Name, Span};
use std::collections::HashMap;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Default)]
pub struct Class<'a> {
    pub scope: ScopeId,
    pub instance: Option<(TemplateId, Vec<TemplateValue>)>,
    /// Which of its template's specialisations an instance comes from.
    pub specialization: Option<usize>,
    pub syntax: Option<&'a ast::Class>,
    pub state: State,
    /// One for each field of the record.
    pub fields: Vec<FieldSyntax<'a>>,
    /// The bases that depend on a template parameter.
    pub dependent_bases: Vec<RecordId>,
    pub constructors: Vec<CallableId>,
    /// The base whose constructors it inherits, and the constructor that completes an object from one.
    pub inherited: Option<(RecordId, Option<FunctionId>)>,
    pub conversions: Vec<CallableId>,
    pub friends: Vec<CallableId>,
    pub move_constructor: Option<CallableId>,
    pub destructor: Option<CallableId>,
    /// If it has virtual functions, the path to the field that says which class an object has.
    pub class_number: Option<Vec<usize>>,
    pub has_defaulted_constructor: bool,
    pub has_hidden_fields: bool,
    pub implicit_constructor: Option<FunctionId>,
    pub unwritten: super::memberwise::Unwritten,
    pub implicit_move: Option<FunctionId>,
    /// Its `operator=` that copies, and the one that moves.
    pub implicit_assignments: [Option<FunctionId>; 2],
    pub slicing_constructor: Option<FunctionId>,
    /// Those that give an aggregate its defaults, by which of its fields they take.
    pub completing_constructors: HashMap<Vec<bool>, FunctionId>,
}

#[derive(Default)]
pub enum State {
    #[default]
    Declared,
    BeingDefined,
    Complete,
    Failed(Fault),
}

#[derive(Clone, Copy, Default)]
pub struct FieldSyntax<'a> {
    pub initializer: Option<&'a ast::Initializer>,
    pub is_mutable: bool,
    pub is_packed: bool,
    pub alignment: Option<u64>,
}

impl Class<'_> {
    pub fn has_implicit_default(&self) -> bool {
        self.constructors.is_empty() || self.has_defaulted_constructor
    }

    pub fn is_aggregate(&self) -> bool {
        self.constructors.is_empty()
            && self.inherited.is_none()
            && !self.has_hidden_fields
            && self.class_number.is_none()
    }
}

impl<'a> Index<RecordId> for Analyzer<'a> {
    type Output = Class<'a>;
    fn index(&self, id: RecordId) -> &Class<'a> {
        &self.classes[id.0 as usize]
    }
}

impl IndexMut<RecordId> for Analyzer<'_> {
    fn index_mut(&mut self, id: RecordId) -> &mut Self::Output {
        &mut self.classes[id.0 as usize]
    }
}

impl<'a> Analyzer<'a> {
    /// An incomplete class, declared in `outer`.
    pub(in crate::sema) fn add_class(
        &mut self,
        outer: ScopeId,
        name: Name,
        span: Span,
    ) -> RecordId {
        let mut declaration = self.item(outer, name, span, &ast::Attributes::default());
        declaration.mapping = None;
        let id = self.program.add_record(ir::Record {
            declaration,
            is_union: false,
            fields: Vec::new(),
            layout: None,
            packing: None,
            is_copyable: true,
            copy_constructor: None,
            destructor: None,
        });
        let scope = self.add_scope(outer, ScopeKind::Class(id));
        self.classes.push(Class { scope, ..Class::default() });
        id
    }

    /// Takes a class's span and Rust form from its declaration. A library class without a form is
    /// translated like the program's.
    pub(in crate::sema) fn describe_class(&mut self, id: RecordId, syntax: &ast::Class) {
        let mapping =
            self.mapping(syntax.span, &syntax.attributes).filter(|mapping| mapping.has("rust"));
        let record = &mut self.program[id];
        record.is_union = syntax.key == ast::ClassKey::Union;
        record.declaration.span = syntax.span;
        record.declaration.mapping = mapping.or(record.declaration.mapping.take());
    }

    /// A class that is defined within a type. All declarators of a declaration share it.
    pub(in crate::sema) fn inline_class(
        &mut self,
        syntax: &'a Rc<ast::Class>,
        alias: Option<&'a ast::Alias>,
    ) -> Result<Type> {
        let key = (Rc::as_ptr(syntax) as usize, self.home());
        if let Some(ty) = self.inline_types.get(&key) {
            return Ok(ty.clone());
        }
        let ty = record_type(self.declare_class(syntax, alias)?);
        self.inline_types.insert(key, ty.clone());
        Ok(ty)
    }

    pub(super) fn declare_class(
        &mut self,
        syntax: &'a ast::Class,
        alias: Option<&'a ast::Alias>,
    ) -> Result<RecordId> {
        // C has no nested scopes for tags.
        let home = match self.record_of(self.home()) {
            Some(_) if self.linker.is_c && syntax.name.is_some() => {
                self.namespace_of(self.context.scope)
            }
            _ => self.home(),
        };
        let id = match &syntax.name {
            Some(name) if name.is_qualified() => {
                let ty = self.named_type(name, Wanted::Tag)?;
                ty.record().ok_or_else(|| invalid(name.span, "this is no class"))?
            }
            Some(name) => {
                self.class_named(home, &segment_name(&name.last), Some(syntax), syntax.span)
            }
            None => {
                let name = alias.map(|alias| alias.name.clone());
                let key = name.clone().unwrap_or_else(|| format!("{:?}", syntax.span).into());
                let id = self.linked_class(home, &key, Some(syntax), syntax.span);
                self.program[id].declaration.name = name.unwrap_or_default();
                id
            }
        };
        if self[id].syntax.is_some() {
            return Ok(id);
        }
        self.describe_class(id, syntax);
        if syntax.members.is_none() {
            return Ok(id);
        }
        self[id].syntax = Some(syntax);
        let is_in_instance =
            self.context.is_in_class_body && self.is_in_template(self.context.scope);
        if syntax.name.is_none() || !self.is_library(syntax.span) && !is_in_instance {
            self.define_class(id, syntax, alias.map(|alias| &alias.attributes))?;
        }
        Ok(id)
    }

    /// The class that `name` declares in `home`, which may be declared there already.
    fn class_named(
        &mut self,
        home: ScopeId,
        name: &Name,
        syntax: Option<&ast::Class>,
        span: Span,
    ) -> RecordId {
        let known = self.binding(home, name, span).tag.clone();
        let known_id = if let Some(Entity::Type(ty)) = &known { ty.record() } else { None };
        if let Some(id) = known_id.filter(|&id| self.can_be_class(id, syntax)) {
            return id;
        }
        let id = self.linked_class(home, name, syntax, span);
        let entity = Entity::Type(record_type(id));
        self.binding(home, name, span).tag = Some(match known {
            Some(host) if self.context.reading == ast::Reading::DeviceOnly => {
                Entity::Split(Rc::new([host, entity]))
            }
            _ => entity,
        });
        id
    }

    fn can_be_class(&self, id: RecordId, syntax: Option<&ast::Class>) -> bool {
        let definition = syntax.filter(|syntax| syntax.members.is_some());
        self[id].syntax.zip(definition).is_none_or(|(first, second)| is_same_syntax(first, second))
    }

    /// The class that an earlier unit has under this name, or a new one.
    fn linked_class(
        &mut self,
        home: ScopeId,
        name: &Name,
        syntax: Option<&ast::Class>,
        span: Span,
    ) -> RecordId {
        if !self[home].is_namespace() || self.is_library(span) {
            return self.add_class(home, name.clone(), span);
        }
        for earlier in self.linker.earlier(home, name) {
            if let Entity::Type(ty) = earlier
                && let Some(id) =
                    ty.record().filter(|&id| ty.alias.is_none() && self.can_be_class(id, syntax))
            {
                return id;
            }
        }
        let id = self.add_class(home, name.clone(), span);
        self.linker.remember(home, name, Entity::Type(record_type(id)));
        id
    }

    /// `struct Name`, which declares the class if there is none, or `enum Name`.
    pub(in crate::sema) fn elaborated_type(
        &mut self,
        kind: ast::TagKind,
        name: &'a ast::QualifiedName,
    ) -> Result<Type> {
        if let (ast::TagKind::Class(_), Some(simple)) = (kind, name.as_simple())
            && self.try_lookup(name, Wanted::Tag)?.is_none()
        {
            let home = self.namespace_of(self.context.scope);
            return Ok(record_type(self.class_named(home, simple, None, name.span)));
        }
        self.named_type(name, Wanted::Tag)
    }

    /// The scope of a class's members. It completes the class, if a definition is at hand.
    pub(in crate::sema) fn class_scope(&mut self, id: RecordId, span: Span) -> Result<ScopeId> {
        if matches!(self[id].state, State::Declared) {
            self.choose_definition(id, span)?;
            if let Some(syntax) = self[id].syntax {
                self.elsewhere(self[id].scope, span, |this| {
                    Ok(_ = this.define_class(id, syntax, None))
                })?;
            }
        }
        match &self[id].state {
            State::Failed(cause) => Err(self.consequence(cause, span)),
            _ => Ok(self[id].scope),
        }
    }

    /// The direct bases, each with the field that holds it.
    pub(in crate::sema) fn bases(&self, id: RecordId) -> Vec<(usize, RecordId)> {
        let fields = self.program[id].fields.iter().enumerate().filter(|(_, field)| field.is_base);
        fields.filter_map(|(index, field)| Some((index, field.ty.record()?))).collect()
    }

    /// The fields that lead from a class to one of its bases.
    pub(in crate::sema) fn base_path(
        &mut self,
        derived: RecordId,
        base: RecordId,
    ) -> Option<Vec<usize>> {
        if derived == base {
            return Some(Vec::new());
        }
        self.class_scope(derived, self.program[derived].declaration.span).ok()?;
        self.bases(derived).into_iter().find_map(|(index, direct)| {
            Some(std::iter::once(index).chain(self.base_path(direct, base)?).collect())
        })
    }

    /// How far into an object its base lies, unless that is sure to be at its start.
    pub(in crate::sema) fn base_offset(
        &mut self,
        derived: RecordId,
        base: RecordId,
        span: Span,
    ) -> Option<Expr> {
        let (mut record, mut terms) = (derived, Vec::new());
        for index in self.base_path(derived, base)? {
            let field = &self.program[record].fields[index];
            if field.offset_in_bits != 0
                || has_reversed_fields(&self.program, &self.program[record])
            {
                terms.push(Expr::new(ExprKind::OffsetOf(record, index), size_type(), span));
            }
            record = field.ty.record()?;
        }
        terms.into_iter().reduce(|sum, term| {
            Expr::new(
                ExprKind::Binary(BinaryOp::Add, Box::new(sum), Box::new(term)),
                size_type(),
                span,
            )
        })
    }

    /// The class's own functions of every kind.
    pub(in crate::sema) fn methods(&self, id: RecordId) -> Vec<CallableId> {
        let class = &self[id];
        let mut all: Vec<_> = class
            .constructors
            .iter()
            .chain(&class.conversions)
            .chain(&class.destructor)
            .copied()
            .collect();
        for binding in self[class.scope].names.values() {
            if let Some(Entity::Functions(functions)) = &binding.ordinary {
                all.extend(functions.iter().filter(|&&each| self[each].record == Some(id)));
            }
        }
        all.sort();
        all
    }
}
