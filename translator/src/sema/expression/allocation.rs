//! `new`, `delete`, and the program's own `operator new` and `operator delete`.

use super::memory::sizes;
use super::{Operand, nothing, value_of};
use crate::ir::{
    BinaryOp, Block, Callee, Expr, ExprKind, IntKind, RecordId, Stmt, StmtKind, Type, TypeKind,
};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::declaration::{CallableId, Question};
use crate::sema::error::{Result, unsupported};
use crate::sema::lookup::Wanted;
use crate::sema::overload::Overloads;
use crate::sema::scope::{Entity, ScopeId};
use crate::sema::type_rules::{record_type, size_type};
use crate::source::Span;

impl<'a> Analyzer<'a> {
    pub(super) fn new_expression(&mut self, new: &'a ast::New, span: Span) -> Result<Expr> {
        let how = self.initialization(new.initializer.as_ref())?;
        let (mut ty, how) = self.deduce_variable(&new.ty, how)?;
        let mut count = new.count.as_ref().map(|count| self.integer_value(count)).transpose()?;
        if let (None, TypeKind::Array(element, length)) = (&count, ty.kind().clone()) {
            (ty, count) = (
                element,
                length
                    .value
                    .map(|length| Expr::integer(length.into(), IntKind::UnsignedLong, span)),
            );
        }
        self.require_complete(&ty, span)?;
        let pointer = ty.pointer_to();
        let mut placement =
            new.placement.iter().map(|each| self.expression(each)).collect::<Result<Vec<_>>>()?;
        let name = if count.is_some() { "operator new[]" } else { "operator new" };
        let allocators = self.allocators(new, &ty, name, &placement, span)?;
        let is_own = !allocators.is_empty();
        // `std::nothrow` changes only what happens when memory runs out.
        placement.retain(|each| {
            is_own
                || each
                    .ty
                    .record()
                    .is_none_or(|id| &*self.program[id].declaration.name != "nothrow_t")
        });
        let value = match how {
            Initialization::List(list) if count.is_some() && !list.elements.is_empty() => {
                let length =
                    count.as_ref().and_then(|count| u64::try_from(self.try_integer(count)?).ok());
                let length = length.ok_or_else(|| {
                    unsupported(span, "`new` with a list and a length that is not constant")
                })?;
                let elements = self.list_initialize(list, &ty.array_of(length), true)?;
                if !self.is_trivially_copyable(&ty) || !placement.is_empty() || is_own {
                    return Err(unsupported(span, "`new` with a list of such objects"));
                }
                let whole = ExprKind::New {
                    count: Some(Box::new(Expr::integer(1, IntKind::UnsignedLong, span))),
                    value: Box::new(elements),
                };
                return Ok(
                    Expr::new(whole, ty.array_of(length).pointer_to(), span).convert(&pointer)
                );
            }
            how => self.initialize(&ty, how, span)?,
        };
        let count = count.map(|count| count.convert(&size_type()));
        if !is_own && placement.is_empty() {
            let kind = ExprKind::New { count: count.map(Box::new), value: Box::new(value) };
            return Ok(Expr::new(kind, pointer, span));
        }
        if !is_own && (placement.len() > 1 || placement[0].ty.record().is_some()) {
            return Err(unsupported(span, "this form of placement `new`"));
        }
        let (mut statements, writable) = (Vec::new(), ty.unqualified().pointer_to());
        let count = match count {
            Some(count) => {
                Some(self.hidden_local("count", size_type(), count, &mut statements)?.load())
            }
            None => None,
        };
        let place = if is_own {
            self.require_no_array_header(&ty, count.is_some(), span)?;
            let size = Expr::new(ExprKind::SizeOf(ty.unqualified()), size_type(), span);
            let size = count
                .iter()
                .fold(size, |size, count| sizes(BinaryOp::Multiply, count.clone(), size));
            let arguments = [size].into_iter().chain(placement).map(Operand::Expr).collect();
            self.call_overloads(
                &Overloads::new(name.into(), allocators, span),
                None,
                arguments,
                span,
            )?
        } else {
            placement.remove(0)
        };
        let place = value_of(place).convert(&writable);
        if !is_own && count.is_none() {
            return Ok(self
                .call_library("__construct_at", vec![place, value], span)?
                .convert(&pointer));
        }
        let place = self.hidden_local("object", writable, place, &mut statements)?.load();
        let construction = match count {
            _ if matches!(value.kind, ExprKind::Uninitialized) => Vec::new(),
            None => vec![Stmt::expression(self.call_library(
                "__construct_at",
                vec![place.clone(), value],
                span,
            )?)],
            Some(count) => {
                let is_zeroed = new.initializer.is_some();
                let function = if is_zeroed { "__construct_zeroed" } else { "__construct_each" };
                vec![Stmt::expression(self.call_library(
                    function,
                    vec![place.clone(), count],
                    span,
                )?)]
            }
        };
        if !construction.is_empty() {
            let test = place.clone().convert(&Type::bool());
            statements
                .push(Stmt::new(StmtKind::If(test, Block::new(construction, span), None), span));
        }
        let result = Some(Box::new(place.convert(&pointer)));
        Ok(Expr::new(ExprKind::Block(Block::new(statements, span), result), pointer, span))
    }

    pub(super) fn delete(
        &mut self,
        is_array: bool,
        is_global: bool,
        operand: &'a ast::Expression,
        span: Span,
    ) -> Result<Expr> {
        let operand = self.expression(operand)?;
        let pointer = self.scalar_value(operand)?;
        if !pointer.ty.is_pointer() {
            return Err(self.bad_operands(&[&pointer], span));
        }
        if let Some(record) = pointer.ty.pointee().and_then(Type::record) {
            self.require_complete(&record_type(record), span)?;
            if self[record].class_number.is_some() && !is_array {
                if is_global {
                    return Err(unsupported(span, "`::delete` of a polymorphic object"));
                }
                return self.delete_virtually(record, pointer, span);
            }
        }
        if is_global {
            let kind = ExprKind::Delete { pointer: Box::new(pointer), is_array };
            return Ok(Expr::new(kind, Type::void(), span));
        }
        self.release(pointer, is_array, span)
    }

    fn delete_virtually(&mut self, record: RecordId, pointer: Expr, span: Span) -> Result<Expr> {
        let (mut statements, ty) = (Vec::new(), record_type(record));
        let pointer = self
            .hidden_local(
                "object",
                ty.pointer_to(),
                pointer.convert(&ty.pointer_to()),
                &mut statements,
            )?
            .load();
        let object = self.convert_expr(pointer.clone().dereference(), &ty.reference_to())?;
        let call = ExprKind::Call(
            Callee::Direct(self.dispatcher(record, Question::Delete)?),
            vec![object],
        );
        let then = Block::new(vec![Stmt::expression(Expr::new(call, Type::void(), span))], span);
        statements.push(Stmt::new(StmtKind::If(pointer.convert(&Type::bool()), then, None), span));
        Ok(Expr::new(ExprKind::Block(Block::new(statements, span), None), Type::void(), span))
    }

    /// `object.~T()`.
    pub(in crate::sema) fn destroy(&mut self, object: Expr, span: Span) -> Result<Expr> {
        if self.is_trivially_copyable(&object.ty) {
            return Ok(super::comma(object, nothing(span)));
        }
        self.call_library("__destroy_at", vec![super::materialize(object).address()], span)
    }

    /// The program's own functions of that name, in `scope` or in a base.
    fn own_operators(&mut self, scope: ScopeId, name: &str) -> Vec<CallableId> {
        let Some(Entity::Functions(mut all)) = self.find_member(scope, name, Wanted::Anything)
        else {
            return Vec::new();
        };
        all.retain(|&each| !self[each].is_library);
        all
    }

    fn class_operators(&mut self, ty: &Type, name: &str) -> Vec<CallableId> {
        let scope = ty.innermost().record().map(|record| self[record].scope);
        scope.map_or(Vec::new(), |scope| self.own_operators(scope, name))
    }

    /// The functions among which `new` chooses, unless it takes the built-in way.
    fn allocators(
        &mut self,
        new: &ast::New,
        ty: &Type,
        name: &str,
        placement: &[Expr],
        span: Span,
    ) -> Result<Vec<CallableId>> {
        let of_class = if new.is_global { Vec::new() } else { self.class_operators(ty, name) };
        if !of_class.is_empty() {
            return Ok(of_class);
        }
        let mut global = self.own_operators(ScopeId::GLOBAL, name);
        if placement.is_empty() {
            // The library's containers would have to call it too.
            global.extend(self.own_operators(ScopeId::GLOBAL, "operator new"));
            if global.iter().any(|&each| self[each].syntax.parameters.len() == 1) {
                return Err(unsupported(span, "replacing the global `operator new`"));
            }
            return Ok(Vec::new());
        }
        if let [place] = placement
            && (place.ty.is_pointer() || place.ty.is_array())
        {
            // The standard's form takes any pointer that none of these takes as it is.
            let place = value_of(place.clone()).ty;
            global.retain(|&each| {
                self.prototype(each).is_ok_and(|own| own.parameters.get(1) == Some(&place))
            });
        }
        Ok(global)
    }

    /// Destroys the object or the array, and gives its memory back.
    pub(in crate::sema) fn release(
        &mut self,
        pointer: Expr,
        is_array: bool,
        span: Span,
    ) -> Result<Expr> {
        let ty = pointer.ty.pointee().map_or(Type::void(), Type::unqualified);
        let name = if is_array { "operator delete[]" } else { "operator delete" };
        let own = self.class_operators(&ty, name);
        if own.is_empty() {
            let kind = ExprKind::Delete { pointer: Box::new(pointer), is_array };
            return Ok(Expr::new(kind, Type::void(), span));
        }
        self.require_no_array_header(&ty, is_array, span)?;
        let mut statements = Vec::new();
        let pointer = pointer.convert(&ty.pointer_to());
        let pointer =
            self.hidden_local("object", ty.pointer_to(), pointer, &mut statements)?.load();
        let mut arguments =
            vec![Operand::Expr(pointer.clone().convert(&Type::void().pointer_to()))];
        if own.iter().all(|&each| self[each].syntax.parameters.len() > 1) {
            if is_array {
                return Err(unsupported(span, "an `operator delete[]` that takes a size"));
            }
            arguments.push(Operand::Expr(Expr::new(
                ExprKind::SizeOf(ty.clone()),
                size_type(),
                span,
            )));
        }
        let mut steps = Vec::new();
        if !self.is_trivially_copyable(&ty) && !is_array {
            steps.push(Stmt::expression(self.destroy(pointer.clone().dereference(), span)?));
        }
        let free =
            self.call_overloads(&Overloads::new(name.into(), own, span), None, arguments, span)?;
        steps.push(Stmt::expression(free));
        let test = pointer.convert(&Type::bool());
        statements.push(Stmt::new(StmtKind::If(test, Block::new(steps, span), None), span));
        Ok(Expr::new(ExprKind::Block(Block::new(statements, span), None), Type::void(), span))
    }

    /// An array of objects with destructors keeps its length before its first element.
    fn require_no_array_header(&self, element: &Type, is_array: bool, span: Span) -> Result<()> {
        if is_array && crate::analysis::ownership::has_destructor(&self.program, element) {
            return Err(unsupported(
                span,
                "allocating objects with destructors by `operator new[]`",
            ));
        }
        Ok(())
    }
}
