//! Pointers to members. Each is an instance of the library's `__member_pointer`.

use super::{Operand, materialize, referent, value_of};
use crate::ir::{
    BinaryOp, Expr, ExprKind, FunctionId, FunctionKind, IntKind, Local, RecordId, Signature, Stmt,
    StmtKind, Type, TypeKind,
};
use crate::parse::ast::{self, BinaryOperator};
use crate::sema::Analyzer;
use crate::sema::declaration::{CallableId, Question};
use crate::sema::error::{Result, invalid, mismatch, unsupported};
use crate::sema::lookup::Wanted;
use crate::sema::overload::Overloads;
use crate::sema::scope::Entity;
use crate::sema::template::{TemplateId, TemplateValue};
use crate::sema::type_rules::{record_type, reference, size_type, without_reference};
use crate::source::Span;

impl<'a> Analyzer<'a> {
    pub(in crate::sema) fn member_pointer_template(&mut self) -> Option<TemplateId> {
        match self.library_entity(&["__member_pointer"])? {
            Entity::Template(id) => Some(id),
            _ => None,
        }
    }

    fn member_pointer(&mut self, member: Type, class: Type, span: Span) -> Result<Type> {
        let arguments = vec![TemplateValue::Type(member), TemplateValue::Type(class)];
        match self
            .member_pointer_template()
            .map(|id| self.instance(id, arguments, span))
            .transpose()?
        {
            Some(Entity::Type(ty)) => Ok(ty),
            _ => {
                Err(unsupported(span, "a pointer to a member, in a file that includes no header,"))
            }
        }
    }

    pub(in crate::sema) fn member_pointer_type(
        &mut self,
        class: &'a ast::QualifiedName,
        member: &'a ast::Type,
    ) -> Result<Type> {
        let class_type = self.named_type(class, Wanted::Type)?;
        if class_type.record().is_none() {
            return Err(invalid(class.span, "a pointer to a member of something that is no class"));
        }
        let is_const =
            matches!(&member.kind, ast::TypeKind::Function(method) if method.qualifiers.is_const);
        let member = self.resolve_type(member)?;
        // A class that deduction has found keeps the `const` of its method.
        let is_method = matches!(member.kind(), TypeKind::Function(_));
        let class_type = if is_method { class_type } else { class_type.unqualified() };
        self.member_pointer(member, class_type.qualified(is_const, false), class.span)
    }

    /// The member's type and the class, if `ty` is a pointer to a member.
    pub(in crate::sema) fn pointed_member(&self, ty: &Type) -> Option<(Type, Type)> {
        let id = ty.record()?;
        let is_one = &*self.program[id].declaration.name == "__member_pointer";
        match &self[id].instance.as_ref().filter(|_| is_one)?.1[..] {
            [TemplateValue::Type(member), TemplateValue::Type(class)] => {
                Some((member.clone(), class.clone()))
            }
            _ => None,
        }
    }

    /// `&Class::field`, if `operand` names a field so.
    pub(super) fn field_pointer(&mut self, operand: &'a ast::Expression) -> Result<Option<Expr>> {
        let (ast::ExpressionKind::Name(name), span) = (&operand.kind, operand.span) else {
            return Ok(None);
        };
        let found = name.is_qualified().then(|| self.lookup(name, Wanted::Anything));
        let Some(Ok(Entity::Field(class, path))) = found else { return Ok(None) };
        let (mut member, mut position) =
            (record_type(class), Expr::integer(1, IntKind::UnsignedLong, span));
        for index in path {
            let record = member.record().unwrap_or(class);
            let field = &self.program[record].fields[index];
            if field.bit_width.is_some() || field.ty.is_reference() {
                return Err(invalid(
                    span,
                    "a pointer to a member that is a bit-field or a reference",
                ));
            }
            member = field.ty.clone();
            let offset = Expr::new(ExprKind::OffsetOf(record, index), size_type(), span);
            position = super::memory::sizes(BinaryOp::Add, offset, position);
        }
        let ty = self.member_pointer(member, record_type(class), span)?;
        self.require_complete(&ty, span)?;
        Ok(Some(Expr::new(ExprKind::Aggregate(vec![position]), ty, span)))
    }

    /// The address of one of `set`, for something of type `wanted`.
    pub(in crate::sema) fn address_for(&mut self, set: &Overloads, wanted: &Type) -> Result<Expr> {
        let Some((member, class)) = self.pointed_member(wanted) else {
            return self.function_address(set, wanted.pointee_signature());
        };
        let (mut set, pointer) = (set.clone(), member.pointer_to());
        set.candidates.retain(|&each| {
            self.object_type(each)
                .is_some_and(|this| without_reference(&this).is_const == class.is_const)
        });
        let method = self.addressed_function(&set, pointer.pointee_signature())?;
        self.method_pointer(method, Some(class), set.span)
    }

    /// `&Class::method`, as a pointer to a member of that class or of `derived`.
    pub(in crate::sema) fn method_pointer(
        &mut self,
        method: CallableId,
        derived: Option<Type>,
        span: Span,
    ) -> Result<Expr> {
        let (Some(this), Some(record)) = (self.object_type(method), self[method].record) else {
            return Err(mismatch(span, "this is no method"));
        };
        let own = without_reference(&this).clone();
        let class = derived.unwrap_or(own.clone());
        if self.relation(&class, &own).is_none() {
            return Err(mismatch(span, "the method is of another class"));
        }
        let (id, prototype) = (self.use_function(method, span)?, self.prototype(method)?);
        let (parameters, result) = (prototype.parameters.clone(), self.program[id].result.clone());
        let signature = Signature { parameters, result, is_variadic: prototype.is_variadic };
        let member = Type::new(TypeKind::Function(signature.clone()));
        let ty = self.member_pointer(member, class.clone(), span)?;
        self.require_complete(&ty, span)?;
        let is_direct =
            class.record() == Some(record) && self.program[id].declaration.mapping.is_none();
        let code = match is_direct {
            true if self.is_virtual(method) => self.dispatcher(record, Question::Call(method))?,
            true => id,
            false => self.method_caller(method, &class, signature, span)?,
        };
        let field = ty.record().and_then(|id| self.program[id].fields.first());
        let field = field.ok_or_else(|| unsupported(span, "a pointer to a variadic method"))?;
        let code = Expr::new(ExprKind::Function(code), field.ty.clone(), span);
        Ok(Expr::new(ExprKind::Aggregate(vec![code]), ty, span))
    }

    /// A function that calls a base's method, or the library's, on an object of `class`.
    fn method_caller(
        &mut self,
        method: CallableId,
        class: &Type,
        signature: Signature,
        span: Span,
    ) -> Result<FunctionId> {
        let key = (method, class.clone());
        if let Some(&known) = self.method_callers.get(&key) {
            return Ok(known);
        }
        let is_own = |id: &RecordId| self.program[*id].declaration.mapping.is_none();
        let record = class.record().filter(is_own);
        let record =
            record.ok_or_else(|| unsupported(span, "a pointer to a method of the library's"))?;
        let name = self[method].name.clone();
        let result = signature.result.clone();
        let write = |this: &mut Self, id: FunctionId| {
            let (span, object) =
                (this.program[id].declaration.span, this.program[id].parameters[0]);
            this.program[id][object].ty = class.reference_to();
            let mut arguments = Vec::new();
            for ty in signature.parameters {
                let passed = if ty.is_reference() { ty.clone() } else { reference(&ty, true) };
                let (local, place) = this.add_local(Local::new("argument", ty, span))?;
                this.program[id].parameters.push(local);
                let address =
                    Expr::new(ExprKind::AddressOf(Box::new(referent(place))), passed, span);
                arguments.push(Operand::Expr(address.dereference()));
            }
            let object = this.this_object(span)?;
            let call = this.call_virtually(method, Some(object), arguments, span)?;
            let kind = match signature.result.is_void() {
                true => StmtKind::Expr(call),
                false => StmtKind::Return(Some(this.convert_expr(call, &signature.result)?)),
            };
            Ok(vec![Stmt::new(kind, span)])
        };
        let id = self.synthesize(record, name, FunctionKind::Method, result, write)?;
        self.program[id].space = self[method].space();
        self.method_callers.insert(key, id);
        Ok(id)
    }

    /// The object on the left of `.*` or `->*`.
    fn selected_object(&mut self, operator: BinaryOperator, left: Expr) -> Result<Expr> {
        if operator == BinaryOperator::MemberPointer {
            return Ok(materialize(left));
        }
        match value_of(left) {
            pointer if pointer.ty.is_pointer() => Ok(super::member::pointee(pointer)),
            other => Err(mismatch(other.span, "`->*` follows something that is no pointer")),
        }
    }

    /// `object.*pointer`, for a field.
    pub(super) fn selected_field(
        &mut self,
        operator: BinaryOperator,
        left: Expr,
        pointer: Expr,
        span: Span,
    ) -> Result<Expr> {
        match self.pointed_member(&pointer.ty) {
            Some((member, _)) if !matches!(member.kind(), TypeKind::Function(_)) => {
                let object = as_lvalue(self.selected_object(operator, left)?);
                self.call_method(pointer, "__field", vec![Operand::Expr(object)], span)
            }
            _ => Err(mismatch(span, "this is no pointer to a field")),
        }
    }

    /// `(object.*pointer)(arguments)`.
    pub(super) fn call_selected(
        &mut self,
        operator: BinaryOperator,
        [left, pointer]: [&'a ast::Expression; 2],
        arguments: &'a [ast::Expression],
        span: Span,
    ) -> Result<Expr> {
        let (left, pointer) = (self.expression(left)?, self.expression(pointer)?);
        let mut arguments = self.operands(arguments)?;
        let member = self.pointed_member(&pointer.ty).map(|(member, _)| member);
        if !member.is_some_and(|member| matches!(member.kind(), TypeKind::Function(_))) {
            let callee =
                self.binary(operator, Operand::Expr(left), Operand::Expr(pointer), span)?;
            return self.call_value(callee, arguments, span);
        }
        self.require_complete(&pointer.ty, span)?;
        arguments.insert(0, Operand::Expr(as_lvalue(self.selected_object(operator, left)?)));
        self.call_value(self.field(materialize(pointer), 0), arguments, span)
    }
}

/// A method may be called on a temporary, which no `Class &` would bind to.
fn as_lvalue(place: Expr) -> Expr {
    let (ty, span) = (place.ty.reference_to(), place.span);
    Expr::new(ExprKind::AddressOf(Box::new(place)), ty, span).dereference()
}
