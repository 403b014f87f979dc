//! The range-based `for`.

use crate::ir::{Block, Expr, ExprKind, LabelId, Local, LoopKind, Stmt, StmtKind, Type};
use crate::parse::ast::{self, BinaryOperator, DeclarationKind, UnaryOperator};
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::error::{Result, invalid, mismatch};
use crate::sema::expression::{Operand, referent};
use crate::sema::lookup::segment_name;
use crate::sema::overload::Overloads;
use crate::sema::type_rules::{decayed, without_reference};

impl<'a> Analyzer<'a> {
    pub(super) fn range_for(
        &mut self,
        variable: &'a ast::Declaration,
        range: &'a ast::Expression,
        body: &'a ast::Statement,
        before: &mut Vec<Stmt>,
    ) -> Result<(LabelId, LoopKind, Block)> {
        let range = self.range_object(range, before)?;
        let mut first = Vec::new();
        let kind = match self.contiguous_element(&range)? {
            Some(element) => self.over_elements(variable, range, &element, &mut first)?,
            None => self.over_iterators(variable, range, before, &mut first)?,
        };
        let (label, mut body) = self.loop_body(body)?;
        body.statements.splice(0..0, first);
        Ok((label, kind, body))
    }

    /// The range as a place that lasts for the whole loop.
    fn range_object(
        &mut self,
        syntax: &'a ast::Expression,
        before: &mut Vec<Stmt>,
    ) -> Result<Expr> {
        let range = match self.operand(syntax)? {
            Operand::List(list) => {
                let Some(Operand::Expr(first)) =
                    list.elements.first().map(|element| &element.value)
                else {
                    return Err(mismatch(syntax.span, "a braced list has no type here"));
                };
                let ty = decayed(&first.ty).array_of(list.elements.len() as u64);
                self.list_initialize(list, &ty, false)?
            }
            other => self.settle_operand(other)?,
        };
        if range.is_place() {
            Ok(range)
        } else {
            self.hidden_local("range", range.ty.clone(), range, before)
        }
    }

    /// The element type of an array, or of a library container that Rust can iterate over.
    fn contiguous_element(&mut self, range: &Expr) -> Result<Option<Type>> {
        let record = range.ty.record().map(|record| &self.program[record]);
        if let Some(mapping) = record.and_then(|record| record.declaration.mapping.as_ref()) {
            let is_linked = mapping.has("rust_linked");
            return self.unevaluated(|this| {
                let begin = this.call_method(range.clone(), "begin", Vec::new(), range.span)?;
                Ok(match is_linked {
                    true => {
                        Some(this.unary_value(UnaryOperator::Dereference, begin, range.span)?.ty)
                    }
                    false => begin.ty.pointee().cloned(),
                })
            });
        }
        Ok(range.ty.element().cloned())
    }

    fn declare_element(
        &mut self,
        variable: &'a ast::Declaration,
        element: Expr,
        first: &mut Vec<Stmt>,
    ) -> Result<()> {
        let how = Initialization::Copy(Operand::Expr(element));
        match &variable.kind {
            DeclarationKind::Variable(variable) => self.declare_local(variable, Some(how), first),
            DeclarationKind::StructuredBinding(binding) => {
                self.declare_binding(binding, how, first)
            }
            _ => Err(invalid(variable.span, "a range-for declares no variable")),
        }
    }

    fn over_elements(
        &mut self,
        variable: &'a ast::Declaration,
        range: Expr,
        element: &Type,
        first: &mut Vec<Stmt>,
    ) -> Result<LoopKind> {
        if let DeclarationKind::Variable(own) = &variable.kind
            && let Some(name) = own.name.as_ref().filter(|_| self.is_bit_proxy(&own.ty, &range.ty))
        {
            let local = Local::new(segment_name(&name.last), element.reference_to(), name.span);
            return Ok(LoopKind::Each(self.bind_local(local)?, range));
        }
        let (hidden, place) =
            self.add_local(Local::new("element", element.reference_to(), variable.span))?;
        self.declare_element(variable, referent(place), first)?;
        // The author's variable serves by itself if it is the element, or a plain copy of it.
        let function = self.frame(variable.span)?.function;
        if let [Stmt { kind: StmtKind::Let(own, value), .. }] = first.as_slice()
            && matches!(value.kind, ExprKind::Load(_) | ExprKind::AddressOf(_))
            && let (own, ty) = (*own, &self.program[function][*own].ty)
            && without_reference(ty).kind() == element.kind()
            && (ty.is_reference() || self.is_trivially_copyable(ty) && !element.is_volatile)
        {
            first.clear();
            return Ok(LoopKind::Each(own, range));
        }
        Ok(LoopKind::Each(hidden, range))
    }

    /// Calls `begin` or `end`: the class's own, or else one beside it.
    fn range_end(&mut self, range: Expr, name: &str) -> Result<Expr> {
        let (span, mut beside) = (range.span, Vec::new());
        let arguments = vec![Operand::Expr(range.clone())];
        if self.find_member_of(&range, name, span)?.is_none() {
            self.add_associated(name, &arguments, &mut beside);
        }
        match beside.is_empty() {
            true => self.call_method(range, name, Vec::new(), span),
            false => self.call_overloads(
                &Overloads::new(name.into(), beside, span),
                None,
                arguments,
                span,
            ),
        }
    }

    fn over_iterators(
        &mut self,
        variable: &'a ast::Declaration,
        mut range: Expr,
        before: &mut Vec<Stmt>,
        first: &mut Vec<Stmt>,
    ) -> Result<LoopKind> {
        let span = range.span;
        if crate::sema::expression::has_effects(&range) {
            let ty = range.ty.reference_to();
            let bound = self.convert_expr(range, &ty)?;
            range = self.hidden_local("range", ty, bound, before)?;
        }
        let mut initial = Vec::new();
        let mut iterator = |method, name| {
            let value = self.range_end(range.clone(), method)?;
            let ty = decayed(&value.ty);
            let value = self.convert_expr(value, &ty)?;
            self.hidden_local(name, ty, value, &mut initial)
        };
        let (position, end) = (iterator("begin", "position")?, iterator("end", "end")?);
        let differs = self.binary(
            BinaryOperator::NotEqual,
            Operand::Expr(position.clone()),
            Operand::Expr(end),
            span,
        )?;
        let condition = Some(self.truth(differs)?);
        let step = Some(self.unary_value(UnaryOperator::PreIncrement, position.clone(), span)?);
        let element = self.unary_value(UnaryOperator::Dereference, position, span)?;
        self.declare_element(variable, element, first)?;
        Ok(LoopKind::For { initial, condition, step })
    }
}
