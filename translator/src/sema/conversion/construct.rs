//! Initialisation in all its forms, with the constructors, copies and defaults that it implies.

use super::apply::bind_temporary;
use crate::ir::{Expr, ExprKind, IntKind, Notation, RecordId, Type, TypeKind};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::declaration::{CallableId, Transfer};
use crate::sema::error::{Result, invalid, mismatch};
use crate::sema::expression::{Category, List, Operand, category, value_of};
use crate::sema::overload::{CallForm, Choice, Overloads};
use crate::sema::template::TemplateValue;
use crate::sema::type_rules::{bare, record_type, reference, without_reference};
use crate::source::Span;

#[derive(Clone)]
pub enum Initialization {
    /// `T x;`
    Default,
    /// `T x = value;`
    Copy(Operand),
    /// `T x(a, b);`, or with no arguments `T()`.
    Direct(Vec<Operand>),
    /// `T x{a, b};`
    List(List),
}

impl<'a> Analyzer<'a> {
    pub(in crate::sema) fn initialization(
        &mut self,
        syntax: Option<&'a ast::Initializer>,
    ) -> Result<Initialization> {
        Ok(match syntax {
            None => Initialization::Default,
            Some(ast::Initializer::Equals(value)) => Initialization::Copy(self.operand(value)?),
            Some(ast::Initializer::Parenthesized(arguments, _)) => {
                Initialization::Direct(self.operands(arguments)?)
            }
            Some(ast::Initializer::Braced(list)) => Initialization::List(self.list(list)?),
        })
    }

    /// The first value of an object. An array of unknown length gets its length in the value's type.
    pub(in crate::sema) fn initialize(
        &mut self,
        ty: &Type,
        how: Initialization,
        span: Span,
    ) -> Result<Expr> {
        match how {
            Initialization::Default => self.default_value(ty, false, span),
            Initialization::Copy(value) => self.convert(value, ty),
            Initialization::List(list) => self.list_initialize(list, ty, true),
            Initialization::Direct(arguments) if arguments.is_empty() => {
                self.default_value(ty, true, span)
            }
            Initialization::Direct(arguments) if let Some(record) = ty.record() => {
                self.construct(record, arguments, span)
            }
            Initialization::Direct(arguments) => match <[Operand; 1]>::try_from(arguments) {
                Ok([Operand::Expr(value)])
                    if !ty.is_reference()
                        && let Some((function, _)) = self.conversion_function(&value, ty, true) =>
                {
                    self.convert_through(function, value, ty)
                }
                Ok([value]) => self.convert(value, ty),
                Err(_) => Err(mismatch(span, "a scalar has several initialisers")),
            },
        }
    }

    fn constructors(&mut self, record: RecordId, span: Span) -> Overloads {
        let name = self.program[record].declaration.name.clone();
        let mut all = self[record].constructors.clone();
        if let Some((base, _)) = self[record].inherited {
            for inherited in self.constructors(base, span).candidates {
                let theirs =
                    self.prototype(inherited).ok().filter(|_| self[inherited].template.is_none());
                let is_hidden = theirs.is_some_and(|theirs| {
                    let own = self[record].constructors.clone();
                    own.into_iter()
                        .any(|own| self.prototype(own).is_ok_and(|own| own.links_with(&theirs)))
                });
                let is_copy = self.copied_type(inherited, base).is_some();
                all.extend((!is_hidden && !is_copy).then_some(inherited));
            }
        }
        Overloads::new(name, all, span)
    }

    fn call_constructor(
        &mut self,
        record: RecordId,
        constructor: CallableId,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let made = self.call(constructor, None, arguments, span)?;
        self.complete_from_base(record, made)
    }

    fn construct(
        &mut self,
        record: RecordId,
        mut arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let ty = record_type(record);
        self.require_complete(&ty, span)?;
        let set = self.constructors(record, span);
        let mut form = CallForm::default();
        if let [only] = arguments.as_slice() {
            if let Operand::Expr(value) = only
                && value.ty.record() == Some(record)
                && (!value.is_place() || set.candidates.iter().all(|&c| self[c].template.is_none()))
            {
                return self.convert(arguments.remove(0), &ty);
            }
            let is_volatile = matches!(only, Operand::Expr(value) if value.ty.is_volatile);
            form.built_in = Some(vec![reference(&ty.qualified(true, is_volatile), false)]);
        }
        match self.choose(&set, &arguments, &form)? {
            Choice::Function(constructor) if !self.is_copy_constructor(constructor) => {
                self.call_constructor(record, constructor, arguments, span)
            }
            Choice::Function(_) | Choice::BuiltIn => self.convert(arguments.remove(0), &ty),
            failure => {
                if let [Operand::Expr(value)] = arguments.as_slice()
                    && let Some((function, _)) = self.conversion_function(value, &ty, true)
                {
                    return self.convert_through(function, value.clone(), &ty);
                }
                Err(self.no_choice(&set, &arguments, failure))
            }
        }
    }

    fn is_copy_constructor(&self, callable: CallableId) -> bool {
        let (id, record) = (self[callable].id, self[callable].record);
        id.is_some() && record.is_some_and(|record| self.program[record].copy_constructor == id)
    }

    /// A new object with the value of `source`, by its copy or move constructor.
    pub(in crate::sema) fn copy_object(&mut self, source: Expr) -> Result<Expr> {
        let span = source.span;
        self.require_complete(&source.ty, span)?;
        let Some(record) = source.ty.record() else { return Ok(source.load()) };
        let is_given_up = category(&source) == Category::Xvalue && !source.ty.is_const;
        if self.program[record].copy_constructor.is_none()
            && self.may_be_derived(&source)
            && !(is_given_up && self.has_move_constructor(record))
        {
            return self.sliced_copy(record, source);
        }
        if is_given_up { self.move_object(source) } else { Ok(value_of(source)) }
    }

    fn has_move_constructor(&mut self, record: RecordId) -> bool {
        self[record].move_constructor.is_some()
            || self[record].unwritten.constructors.contains(&Transfer::Move)
            || self.has_implicit_moves(record)
    }

    /// A new object from one that may be left empty.
    pub(in crate::sema) fn move_object(&mut self, source: Expr) -> Result<Expr> {
        let (span, Some(record)) = (source.span, source.ty.record()) else {
            return Ok(source.load());
        };
        if let Some(constructor) = self[record].move_constructor {
            return self.call(constructor, None, vec![Operand::Expr(source)], span);
        }
        if !self.has_move_constructor(record)
            || self.is_trivially_copyable(&source.ty) && !self.may_be_derived(&source)
        {
            return Ok(value_of(source));
        }
        self.memberwise_move(record, source)
    }

    /// The `T` of `std::initializer_list<T>`.
    pub(in crate::sema) fn initializer_list_element(&self, ty: &Type) -> Option<Type> {
        let (template, arguments) = self[ty.record()?].instance.as_ref()?;
        match arguments.as_slice() {
            [TemplateValue::Type(element)] if self.is_initializer_list(*template) => {
                Some(element.clone())
            }
            _ => None,
        }
    }

    pub(in crate::sema) fn list_initialize(
        &mut self,
        mut list: List,
        ty: &Type,
        is_direct: bool,
    ) -> Result<Expr> {
        let span = list.span;
        if let [only] = list.elements.as_slice()
            && let Operand::Expr(value) = &only.value
            && only.designators.is_empty()
            && (self.relation(&value.ty, without_reference(ty)).is_some() && !ty.is_array()
                || self.is_string_for(value, ty))
        {
            return self.convert(list.elements.remove(0).value, ty);
        }
        if ty.is_reference() {
            let value = self.list_initialize(list, without_reference(ty), is_direct)?;
            return Ok(bind_temporary(value, ty));
        }
        if let Some(element) = self.initializer_list_element(ty) {
            let count = Expr::integer(list.elements.len() as i128, IntKind::UnsignedLong, span);
            let array = element.qualified(true, false).array_of(list.elements.len() as u64);
            let values = list.elements.into_iter().map(|each| self.convert(each.value, &element));
            let values = ExprKind::Aggregate(values.collect::<Result<_>>()?);
            let first = value_of(Expr::new(values, array, span));
            self.require_complete(ty, span)?;
            return Ok(Expr::new(ExprKind::Aggregate(vec![first, count]), bare(ty), span));
        }
        if let Some(record) = ty.innermost().record() {
            self.require_complete(&record_type(record), span)?;
            self.program.braced_lists.insert(span);
        }
        if self.is_aggregate(ty) {
            return self.aggregate(list, ty);
        }
        if list.elements.iter().any(|element| !element.designators.is_empty()) {
            return Err(mismatch(span, "a designator for something that is no aggregate"));
        }
        if let Some(record) = ty.record().filter(|_| !list.elements.is_empty()) {
            let mut set = self.constructors(record, span);
            set.candidates.retain(|&constructor| self.takes_initializer_list(constructor));
            if !set.candidates.is_empty() {
                let whole = vec![Operand::List(list.clone())];
                if let Choice::Function(constructor) =
                    self.choose(&set, &whole, &CallForm::default())?
                {
                    return self.call_constructor(record, constructor, whole, span);
                }
            }
        }
        let arguments: Vec<_> = list.elements.into_iter().map(|element| element.value).collect();
        // A scoped enumeration may be made from a number in braces.
        if is_direct
            && let (TypeKind::Enum(_), [Operand::Expr(value)]) = (ty.kind(), arguments.as_slice())
            && self.is_integral(&value.ty)
        {
            return Ok(value_of(value.clone()).convert(ty));
        }
        self.initialize(ty, Initialization::Direct(arguments), span)
    }

    fn takes_initializer_list(&mut self, constructor: CallableId) -> bool {
        self[constructor].template.is_none()
            && self.prototype(constructor).is_ok_and(|prototype| {
                let first = prototype.parameters.first();
                first.is_some_and(|ty| {
                    self.initializer_list_element(without_reference(ty)).is_some()
                })
            })
    }

    /// Default initialisation or, if `zeroes`, value initialisation.
    pub(in crate::sema) fn default_value(
        &mut self,
        ty: &Type,
        zeroes: bool,
        span: Span,
    ) -> Result<Expr> {
        if ty.is_reference() {
            return Err(invalid(span, "a reference has no initialiser"));
        }
        if !ty.is_void() && !ty.is_array() || ty.innermost().record().is_some() {
            self.require_complete(ty.innermost(), span)?;
        }
        let ty = bare(ty);
        let kind = match ty.kind() {
            TypeKind::Record(record) if self.needs_construction(&ty) => {
                return self.default_object(*record, zeroes, span);
            }
            TypeKind::Array(element, _) if self.needs_construction(&ty) => {
                ExprKind::Repeat(Box::new(self.default_value(element, zeroes, span)?))
            }
            _ if !zeroes => ExprKind::Uninitialized,
            TypeKind::Bool => ExprKind::Bool(false),
            TypeKind::Int(_) | TypeKind::Enum(_) => ExprKind::Integer(0, Notation::Decimal),
            TypeKind::Float(_) => ExprKind::Float(0.0, None),
            TypeKind::Pointer(_) | TypeKind::Null => ExprKind::Null,
            _ => ExprKind::Zero,
        };
        Ok(Expr::new(kind, ty, span))
    }

    fn default_object(&mut self, record: RecordId, zeroes: bool, span: Span) -> Result<Expr> {
        if self[record].has_implicit_default() {
            return self.implicit_default(record, zeroes, span);
        }
        let set = self.constructors(record, span);
        let constructor = self.select(&set, &[], &CallForm::default())?;
        self.call_constructor(record, constructor, Vec::new(), span)
    }

    /// Whether default initialisation does anything.
    pub(in crate::sema) fn needs_construction(&self, ty: &Type) -> bool {
        ty.innermost().record().is_some_and(|record| {
            let class = &self[record];
            !class.has_implicit_default()
                || class.class_number.is_some()
                || class.fields.iter().any(|field| field.initializer.is_some())
                || self.program[record]
                    .fields
                    .iter()
                    .any(|field| self.needs_construction(&field.ty))
        })
    }

    pub(in crate::sema) fn is_trivially_copyable(&self, ty: &Type) -> bool {
        ty.innermost().record().is_none_or(|id| {
            let record = &self.program[id];
            record.copy_constructor.is_none()
                && record.destructor.is_none()
                && self[id].move_constructor.is_none()
                && !record.declaration.mapping.as_ref().is_some_and(|map| map.has("rust_owning"))
                && record.fields.iter().all(|field| self.is_trivially_copyable(&field.ty))
        })
    }
}
