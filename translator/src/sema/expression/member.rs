//! Member access.

use super::{Operand, comma, has_effects, plain_place, referent, value_of};
use crate::ir::{Expr, ExprKind, RecordId};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::declaration::State;
use crate::sema::error::{Result, mismatch, noted, unknown};
use crate::sema::lookup::{Wanted, segment_name};
use crate::sema::scope::Entity;
use crate::sema::type_rules::{qualifiers, record_type};
use crate::source::Span;

/// The place that a pointer leads to.
pub fn pointee(pointer: Expr) -> Expr {
    let place = pointer.dereference();
    match &place.kind {
        ExprKind::Deref(pointer) if matches!(&pointer.kind, ExprKind::AddressOf(inner) if inner.ty == place.ty) => {
            plain_place(place)
        }
        _ => place,
    }
}

/// How many classes one `->` may pass through.
const ARROW_LIMIT: usize = 256;

impl<'a> Analyzer<'a> {
    /// A field as the IR has it: one that is a reference is not followed.
    pub(in crate::sema) fn field(&self, mut object: Expr, index: usize) -> Expr {
        let record = object.ty.record().expect("only a record has fields");
        if self[record].fields[index].is_mutable && object.ty.is_const && object.is_place() {
            let writable = object.ty.unqualified().qualified(false, object.ty.is_volatile);
            object = object.address().convert(&writable.pointer_to()).dereference();
        }
        let (is_const, is_volatile) = qualifiers(&object.ty);
        let ty = self.program[record].fields[index].ty.qualified(is_const, is_volatile);
        let (ty, span) =
            (if object.is_place() || ty.is_array() { ty } else { ty.unqualified() }, object.span);
        Expr::new(ExprKind::Field(Box::new(object), index), ty, span)
    }

    pub(super) fn member_field(&mut self, object: Expr, owner: RecordId, path: &[usize]) -> Expr {
        let object = self.as_base(object, &record_type(owner));
        referent(path.iter().fold(object, |object, &index| self.field(object, index)))
    }

    /// The object on the left of `.` or `->`.
    pub(super) fn member_object(
        &mut self,
        syntax: &'a ast::Expression,
        is_arrow: bool,
    ) -> Result<Expr> {
        let mut object = self.expression(syntax)?;
        if !is_arrow {
            return Ok(object);
        }
        let mut seen = Vec::new();
        while let Some(record) = object.ty.record() {
            if seen.contains(&record) || seen.len() == ARROW_LIMIT {
                return Err(mismatch(syntax.span, "`operator->` never leads to a pointer"));
            }
            seen.push(record);
            object = self.call_method(object, "operator->", Vec::new(), syntax.span)?;
        }
        let pointer = value_of(object);
        if !pointer.ty.is_pointer() {
            return Err(mismatch(syntax.span, "`->` follows something that is no pointer"));
        }
        Ok(pointee(pointer))
    }

    pub(in crate::sema) fn find_member_of(
        &mut self,
        object: &Expr,
        name: &str,
        span: Span,
    ) -> Result<Option<Entity>> {
        let Some(record) = object.ty.record() else {
            let fault = mismatch(span, format!("`{name}` is asked of something that is no class"));
            return Err(noted(fault, format!("it is a `{}`", self.describe(&object.ty))));
        };
        let scope = self.class_scope(record, span)?;
        if matches!(self[record].state, State::Declared) {
            self.require_complete(&object.ty, span)?;
        }
        self.find_member(scope, name, Wanted::Anything)
            .map(|entity| self.settle(entity, span))
            .transpose()
    }

    pub(super) fn member_entity(
        &mut self,
        object: &Expr,
        member: &'a ast::QualifiedName,
    ) -> Result<Entity> {
        if member.is_qualified() {
            return self.lookup(member, Wanted::Anything);
        }
        let name = segment_name(&member.last);
        let found = self.find_member_of(object, &name, member.span)?;
        found.ok_or_else(|| {
            let class =
                object.ty.record().map(|record| self.program[record].declaration.name.clone());
            unknown(member.span, format!("unknown member `{}::{name}`", class.unwrap_or_default()))
        })
    }

    /// A member that is no function comes as an expression.
    pub(super) fn member_operand(
        &mut self,
        object: Expr,
        entity: Entity,
        member: &'a ast::QualifiedName,
    ) -> Result<Operand> {
        if let Entity::Field(owner, path) = &entity {
            return Ok(Operand::Expr(self.member_field(object, *owner, path)));
        }
        Ok(match self.entity_operand(entity, member)? {
            Operand::Expr(value) if has_effects(&object) => Operand::Expr(comma(object, value)),
            other => other,
        })
    }

    pub(super) fn member_value(
        &mut self,
        object: &'a ast::Expression,
        is_arrow: bool,
        member: &'a ast::QualifiedName,
        span: Span,
    ) -> Result<Expr> {
        let object = self.member_object(object, is_arrow)?;
        let entity = self.member_entity(&object, member)?;
        let operand = self.member_operand(Expr { span, ..object }, entity, member)?;
        self.settle_operand(operand)
    }
}
