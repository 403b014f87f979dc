//! Declarations in a block.

use crate::analysis::places::is_transparent_field;
use crate::ir::{
    Block, Expr, ExprKind, FunctionId, Local, LocalId, Stmt, StmtKind, Type, TypeKind,
};
use crate::parse::ast::{self, DeclarationKind};
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::error::{Result, invalid, mismatch, unsupported};
use crate::sema::expression::Operand;
use crate::sema::expression::referent;
use crate::sema::lookup::segment_name;
use crate::sema::scope::Entity;
use crate::sema::type_rules::bare;
use crate::sema::type_rules::{qualifiers, record_type, size_type, without_reference};
use crate::source::{Name, Span};
use std::rc::Rc;

fn is_all_zeros(value: &Expr) -> bool {
    !value.any(&mut |part| match part.kind {
        ExprKind::Aggregate(_) | ExprKind::Convert(_) | ExprKind::Zero | ExprKind::Null => false,
        ExprKind::Integer(value, _) => value != 0,
        ExprKind::Float(value, _) => value.to_bits() != 0,
        _ => true,
    })
}

impl<'a> Analyzer<'a> {
    pub(in crate::sema) fn declare_in_block(
        &mut self,
        declaration: &'a ast::Declaration,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let result = match &declaration.kind {
            DeclarationKind::Group(all) => {
                let first = out.len();
                let result = all.iter().try_for_each(|each| self.declare_in_block(each, out));
                if let Some(statement) = out.get_mut(first) {
                    statement.span.start = statement.span.start.min(declaration.span.start);
                }
                result
            }
            DeclarationKind::Variable(variable) => self.declare_local(variable, None, out),
            DeclarationKind::StructuredBinding(binding) => {
                let how = self.initialization(binding.initializer.as_ref());
                how.and_then(|how| self.declare_binding(binding, how, out))
            }
            DeclarationKind::Class(class) if class.name.is_none() => {
                self.declare_anonymous(class, out)
            }
            DeclarationKind::Error { diagnostic, .. } => Err(diagnostic.clone()),
            _ => self.declare(declaration),
        };
        result.inspect_err(|fault| self.poison(declaration, fault))
    }

    /// `given` is the initialisation of a variable that has none written, as in a range-for.
    pub(in crate::sema) fn declare_local(
        &mut self,
        variable: &'a ast::Variable,
        given: Option<Initialization>,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = variable.span;
        let qualified =
            variable.name.as_ref().ok_or_else(|| invalid(span, "a variable has no name"))?;
        let name = segment_name(&qualified.last);
        if variable.specifiers.is_static || variable.attributes.is_shared {
            out.push(Stmt::new(
                StmtKind::Static(self.declare_static_local(&name, variable)?),
                span,
            ));
            return Ok(());
        }
        if variable.specifiers.is_extern {
            return self.declare_global(variable);
        }
        if let ast::TypeKind::Array { element, length: Some(length) } = &variable.ty.kind {
            let count = self.integer_value(length)?;
            if self.try_integer(&count).is_none() {
                return self.declare_variable_array(&name, variable, element, count, out);
            }
        }
        let (ty, how) = match given {
            Some(how) => {
                self.deduce_variable(&variable.ty, how).map(|(ty, how)| (ty, Some(how)))?
            }
            None => self.variable_type(variable)?,
        };
        let alignment = self.alignment(&variable.attributes)?;
        let is_restrict = variable.ty.qualifiers.is_restrict;
        let id = self.bind_local(Local {
            alignment,
            is_restrict,
            ..Local::new(name, ty.clone(), qualified.span)
        })?;
        let how = how.map_or_else(|| self.initialization(variable.initializer.as_ref()), Ok)?;
        let value = self.initialize(&ty, how, span)?;
        self.start_local(id, value, span, out)
    }

    pub(in crate::sema) fn bind_local(&mut self, local: Local) -> Result<LocalId> {
        let (name, span) = (local.name.clone(), local.span);
        let (id, _) = self.add_local(local)?;
        let function = self.frame(span)?.function;
        self.bind(&name, span, Entity::Local(function, id));
        Ok(id)
    }

    fn start_local(
        &mut self,
        id: LocalId,
        mut value: Expr,
        span: Span,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let function = self.frame(span)?.function;
        let ty = self.completed_type(&self.program[function][id].ty, &value);
        self.require_complete(&ty, span)?;
        if qualifiers(&ty) == (true, false)
            && let Some(constant) = self.try_constant(&value)
        {
            self.locals.entry(function).or_default().constants.insert(id, constant);
        }
        if self.initializer_list_element(&ty).is_some()
            && let ExprKind::Aggregate(fields) = &mut value.kind
            && let ExprKind::Decay(elements) = &mut fields[0].kind
            && let ExprKind::Temporary(array) = &mut elements.kind
        {
            // The elements live as long as the list.
            let array = array.take();
            **elements =
                self.hidden_local("elements", array.ty.qualified(true, false), array, out)?;
        }
        if value.any(&mut |part| matches!(part.kind, ExprKind::Local(named) if named == id)) {
            // As in `Node head = {&head};`. Rust's variable exists only after its initialiser.
            let ty = ty.unqualified();
            let blank = match ty.record() {
                _ if !ty.is_reference() && self.is_trivially_copyable(&ty) => {
                    Expr::new(ExprKind::Zero, ty.clone(), span)
                }
                // A recursive lambda names the `std::function` that holds it, which can start empty.
                Some(record) if self.program[record].declaration.mapping.is_some() => {
                    self.default_value(&ty, true, span)?
                }
                _ => {
                    return Err(unsupported(
                        span,
                        "an object or reference whose initialiser names it",
                    ));
                }
            };
            self.program[function][id].ty = ty.clone();
            out.push(Stmt::new(StmtKind::Let(id, blank), span));
            out.push(Stmt::expression(Expr::new(ExprKind::Local(id), ty, span).assign(value)));
            return Ok(());
        }
        self.program[function][id].ty = ty;
        out.push(Stmt::new(StmtKind::Let(id, value), span));
        Ok(())
    }

    /// The declared type, with the length that an array takes from its initialiser.
    pub(super) fn completed_type(&self, declared: &Type, value: &Expr) -> Type {
        match (declared.kind(), value.ty.kind()) {
            (TypeKind::Array(element, length), TypeKind::Array(_, given))
                if length.value.is_none() =>
            {
                Type::new(TypeKind::Array(element.clone(), given.clone()))
            }
            _ => declared.clone(),
        }
    }

    /// Declares a variable that the source does not name, and gives the object that it stands for.
    pub(in crate::sema) fn hidden_local(
        &mut self,
        name: &str,
        ty: Type,
        value: Expr,
        out: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let span = value.span;
        let (id, place) = self.add_local(Local::new(name, ty, span))?;
        out.push(Stmt::new(StmtKind::Let(id, value), span));
        Ok(referent(place))
    }

    fn declare_variable_array(
        &mut self,
        name: &Name,
        variable: &'a ast::Variable,
        element: &'a ast::Type,
        count: Expr,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let (element, span) = (self.resolve_type(element)?, variable.span);
        self.require_complete(&element, span)?;
        if !self.is_trivially_copyable(&element) || self.needs_construction(&element) {
            return Err(unsupported(span, "a variable-length array of objects with constructors"));
        }
        // The storage starts as zeros, so an initialiser may ask for nothing else.
        let how = self.initialization(variable.initializer.as_ref())?;
        if !matches!(how, Initialization::Default)
            && !self
                .initialize(&element.array_of(1), how, span)
                .is_ok_and(|value| is_all_zeros(&value))
        {
            return Err(unsupported(span, "a variable-length array with an initialiser"));
        }
        let id = self.bind_local(Local::new(
            name.clone(),
            element.pointer_to().qualified(true, false),
            span,
        ))?;
        let function = self.frame(span)?.function;
        self.locals.entry(function).or_default().variable_arrays.insert(id, None);
        out.push(Stmt::new(StmtKind::LetVariableArray(id, count), span));
        Ok(())
    }

    /// The length of the variable-length array that `expr` names, if it names one.
    pub(in crate::sema) fn variable_length(&mut self, expr: &Expr) -> Option<Expr> {
        let (ExprKind::Local(array), Some(function)) = (&expr.kind, self.current_function()) else {
            return None;
        };
        let length = self.locals.get_mut(&function)?.variable_arrays.get_mut(array)?;
        let name = format!("{}_length", self.program[function][*array].name);
        let id = *length.get_or_insert_with(|| {
            self.program[function].add_local(Local::new(name, size_type(), expr.span))
        });
        Some(Expr::new(ExprKind::Local(id), size_type(), expr.span).load())
    }

    /// Declares the variables that `variable_length` has promised.
    pub(super) fn keep_array_lengths(&mut self, function: FunctionId, body: &mut Block) {
        let Some(locals) =
            self.locals.get(&function).filter(|locals| !locals.variable_arrays.is_empty())
        else {
            return;
        };
        body.rewrite_scopes(&mut |scope| {
            for mut statement in std::mem::take(scope) {
                if let StmtKind::LetVariableArray(array, count) = &mut statement.kind
                    && let Some(&Some(length)) = locals.variable_arrays.get(array)
                {
                    let kept = Expr::new(ExprKind::Local(length), size_type(), count.span).load();
                    let count = std::mem::replace(count, kept).convert(&size_type());
                    scope.push(Stmt::new(StmtKind::Let(length, count), statement.span));
                }
                scope.push(statement);
            }
        });
    }

    pub(in crate::sema) fn declare_binding(
        &mut self,
        binding: &'a ast::StructuredBinding,
        how: Initialization,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = binding.span;
        let (ty, value) = match how {
            // Only here does `auto` copy an array.
            Initialization::Copy(Operand::Expr(array))
                if array.ty.is_array() && matches!(binding.ty.kind, ast::TypeKind::Auto) =>
            {
                let ty = bare(&array.ty);
                (ty.clone(), Expr { ty, ..array.load() })
            }
            how => {
                let (ty, how) = self.deduce_variable(&binding.ty, how)?;
                let value = self.initialize(&ty, how, span)?;
                (ty, value)
            }
        };
        let names: Vec<_> = binding.names.iter().map(|(name, _)| &**name).collect();
        let (id, _) = self.add_local(Local::new(names.join("_"), ty.clone(), span))?;
        let whole = Rc::new(Entity::Local(self.frame(span)?.function, id));
        self.start_local(id, value, span, out)?;
        let (mut parts, mut path) = (without_reference(&ty).clone(), Vec::new());
        if let Some(record) = parts.record() {
            self.class_scope(record, span)?;
            if is_transparent_field(&self.program[record], 0) {
                (parts, path) = (self.program[record].fields[0].ty.clone(), vec![0]);
            }
        }
        let count = match parts.kind() {
            TypeKind::Array(_, length) => length.value.unwrap_or(0) as usize,
            TypeKind::Record(record) => self.program[*record].fields.len(),
            _ => 0,
        };
        if count != names.len() {
            return Err(mismatch(span, "a structured binding has not one name for each field"));
        }
        for (index, (name, span)) in binding.names.iter().enumerate() {
            self.bind(name, *span, Entity::Part(whole.clone(), [&path[..], &[index]].concat()));
        }
        Ok(())
    }

    /// `union { int a; float b; };`
    fn declare_anonymous(&mut self, class: &'a ast::Class, out: &mut Vec<Stmt>) -> Result<()> {
        let (record, span) = (self.declare_class(class, None)?, class.span);
        let (id, place) = self.add_local(Local::new("members", record_type(record), span))?;
        let whole = Rc::new(Entity::Local(self.frame(span)?.function, id));
        for (name, path) in self.field_paths(record) {
            self.bind(&name, span, Entity::Part(whole.clone(), path));
        }
        out.push(Stmt::new(StmtKind::Let(id, self.default_value(&place.ty, false, span)?), span));
        Ok(())
    }
}
