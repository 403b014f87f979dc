//! Calls and kernel launches.

use super::{Operand, comma, has_effects, materialize, referent, value_of};
use crate::ir::{
    Callee, ExecutionSpace, Expr, ExprKind, FunctionId, Launch, Signature, TemplateArgument, Type,
};
use crate::parse::ast::BinaryOperator::{ArrowMemberPointer, MemberPointer};
use crate::parse::ast::{self, ExpressionKind as Syntax};
use crate::sema::Analyzer;
use crate::sema::conversion::Initialization;
use crate::sema::declaration::{CallableId, Question};
use crate::sema::error::{Result, mismatch, unknown};
use crate::sema::lookup::{Wanted, segment_name, spelling};
use crate::sema::overload::{CallForm, Object, Overloads};
use crate::sema::scope::Entity;
use crate::sema::type_rules::{size_type, without_reference};
use crate::source::Span;

impl<'a> Analyzer<'a> {
    pub(super) fn call_expression(
        &mut self,
        callee: &'a ast::Expression,
        arguments: &'a [ast::Expression],
        span: Span,
    ) -> Result<Expr> {
        let (target, object) = match &callee.unwrapped().kind {
            Syntax::Name(name) => {
                let found = self.try_lookup(name, Wanted::Anything)?;
                let entity = self
                    .apply_arguments(found.unwrap_or(Entity::Functions(Vec::new())), &name.last)?;
                if let Entity::Type(ty) = entity {
                    let how = Initialization::Direct(self.operands(arguments)?);
                    return self.temporary(&ty, how, span);
                }
                if let Entity::Template(template) = entity {
                    let how = Initialization::Direct(self.operands(arguments)?);
                    let ty = self.deduce_class(template, &how, span)?;
                    return self.temporary(&ty, how, span);
                }
                match self.entity_operand(entity, name)? {
                    Operand::Overloads(set) => {
                        return self.call_by_name(set, name, arguments, span);
                    }
                    other => (other, None),
                }
            }
            Syntax::Member { object, is_arrow, member } => {
                let object = self.member_object(object, *is_arrow)?;
                match &member.last.kind {
                    ast::NameKind::Destructor(_) => return self.destroy(object, span),
                    ast::NameKind::Conversion(ty) => {
                        let ty = self.resolve_type(ty)?;
                        return self.cast(ast::CastKind::Static, Operand::Expr(object), &ty, span);
                    }
                    _ => {}
                }
                match self.member_entity(&object, member)? {
                    functions @ Entity::Functions(_) => {
                        (self.entity_operand(functions, member)?, Some(object))
                    }
                    entity => (self.member_operand(object, entity, member)?, None),
                }
            }
            Syntax::Binary(operator @ (MemberPointer | ArrowMemberPointer), object, pointer) => {
                return self.call_selected(*operator, [object, pointer], arguments, span);
            }
            _ => (self.operand(callee)?, None),
        };
        let arguments = self.operands(arguments)?;
        match target {
            Operand::Overloads(set) => self.call_overloads(&set, object, arguments, span),
            other => {
                let callee = self.settle_operand(other)?;
                self.call_value(callee, arguments, span)
            }
        }
    }

    /// Adds what the arguments bring into view, unless the name is a member's or is qualified.
    fn widen(
        &mut self,
        set: &mut Overloads,
        name: &ast::QualifiedName,
        arguments: &[Operand],
    ) -> Result<()> {
        let is_later = |&each: &CallableId| self.linker.order.is_after(each, name.span);
        // Overloads that follow a template count only if no other fits, as Microsoft's compiler allows.
        if set.candidates.iter().any(is_later) {
            let mut earlier = set.clone();
            earlier.candidates.retain(|each| !is_later(each));
            if self.widen(&mut earlier, name, arguments).is_ok()
                && self.select(&earlier, arguments, &CallForm::default()).is_ok()
            {
                *set = earlier;
                return Ok(());
            }
        }
        if !name.is_qualified() && set.candidates.iter().all(|&each| self[each].record.is_none()) {
            self.add_associated(&segment_name(&name.last), arguments, &mut set.candidates);
        }
        if set.candidates.is_empty() {
            return Err(unknown(name.span, format!("unknown name `{}`", spelling(name))));
        }
        Ok(())
    }

    fn call_by_name(
        &mut self,
        mut set: Overloads,
        name: &ast::QualifiedName,
        arguments: &'a [ast::Expression],
        span: Span,
    ) -> Result<Expr> {
        let arguments = match self.operands(arguments) {
            Ok(arguments) => arguments,
            Err(fault) => return self.widen(&mut set, name, &[]).and(Err(fault)),
        };
        if let Err(unknown) = self.widen(&mut set, name, &arguments) {
            return self.external_call(name, &arguments, span).unwrap_or(Err(unknown));
        }
        let has_methods = set.candidates.iter().any(|&each| self[each].has_object);
        let object = if has_methods { self.this_object(name.span).ok() } else { None };
        self.call_overloads(&set, object, arguments, span)
    }

    pub(in crate::sema) fn call_overloads(
        &mut self,
        set: &Overloads,
        object: Option<Expr>,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let form = CallForm {
            object: object.as_ref().map_or(Object::None, Object::Given),
            ..Default::default()
        };
        let callable = self.select(set, &arguments, &form)?;
        if set.is_qualified {
            self.call(callable, object, arguments, span)
        } else {
            self.call_virtually(callable, object, arguments, span)
        }
    }

    /// A call that goes to an override, if the object may have one.
    pub(in crate::sema) fn call_virtually(
        &mut self,
        callable: CallableId,
        object: Option<Expr>,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let is_open = object.as_ref().is_some_and(|object| self.may_be_derived(object))
            && self.is_virtual(callable);
        let mut call = self.call(callable, object, arguments, span)?;
        if let Some(record) = self[callable].record.filter(|_| is_open) {
            let whole = match &mut call.kind {
                ExprKind::Deref(reference) => &mut reference.kind,
                value => value,
            };
            if let ExprKind::Call(callee, _) = whole {
                *callee = Callee::Direct(self.dispatcher(record, Question::Call(callable))?);
            }
        }
        Ok(call)
    }

    pub(in crate::sema) fn call_method(
        &mut self,
        object: Expr,
        name: &str,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        match self.find_member_of(&object, name, span)? {
            Some(Entity::Functions(all)) => self.call_overloads(
                &Overloads::new(name.into(), all, span),
                Some(object),
                arguments,
                span,
            ),
            _ => Err(unknown(span, format!("unknown member `{name}`"))),
        }
    }

    /// Calls a function of the library's that stands for a construct of the language.
    pub(in crate::sema) fn call_library(
        &mut self,
        name: &str,
        arguments: Vec<Expr>,
        span: Span,
    ) -> Result<Expr> {
        let Some(Entity::Functions(all)) = self.library_entity(&[name]) else {
            return Err(unknown(span, format!("unknown name `{name}`")));
        };
        let arguments = arguments.into_iter().map(Operand::Expr).collect();
        self.call_overloads(&Overloads::new(name.into(), all, span), None, arguments, span)
    }

    /// Calls an object or a pointer.
    pub(super) fn call_value(
        &mut self,
        callee: Expr,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        if callee.ty.record().is_some() {
            return self.call_method(callee, "operator()", arguments, span);
        }
        let (target, signature) = self.pointer_target(value_of(callee))?;
        if let Callee::Direct(id) = target
            && let Some(&callable) = self.callable_of.get(&id)
            && !self[callable].has_object
        {
            return self.call(callable, None, arguments, span);
        }
        let arguments = self.convert_arguments(&signature, arguments, span)?;
        Ok(referent(Expr::new(ExprKind::Call(target, arguments), signature.result, span)))
    }

    fn pointer_target(&mut self, pointer: Expr) -> Result<(Callee, Signature)> {
        let signature = pointer.ty.pointee_signature().cloned();
        let signature =
            signature.ok_or_else(|| mismatch(pointer.span, "what is called is no function"))?;
        match pointer.kind {
            ExprKind::Function(id) => Ok((Callee::Direct(id), signature)),
            _ => Ok((Callee::Indirect(Box::new(pointer)), signature)),
        }
    }

    fn convert_arguments(
        &mut self,
        signature: &Signature,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Vec<Expr>> {
        let (given, wanted) = (arguments.len(), signature.parameters.len());
        if given < wanted || given > wanted && !signature.is_variadic {
            return Err(mismatch(span, "a call has the wrong number of arguments"));
        }
        let convert = |(index, argument)| match signature.parameters.get(index) {
            Some(parameter) => self.convert(argument, parameter),
            None => self.variadic_argument(argument),
        };
        arguments.into_iter().enumerate().map(convert).collect()
    }

    /// The arguments as the function receives them, with the defaults.
    fn arguments_for(
        &mut self,
        callable: CallableId,
        mut arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Vec<Expr>> {
        let prototype = self.prototype(callable).map_err(|cause| self.consequence(&cause, span))?;
        for &origin in prototype.origins.iter().skip(arguments.len()) {
            let Some(syntax) = self[callable].defaults[origin] else { break };
            let mut default = self.within(self[callable].scope, |this| this.operand(syntax))?;
            if let Operand::Expr(value) = &mut default {
                value.rewrite_exprs(&mut |part| {
                    self.program.move_to(part, Span { start: span.end, ..span })
                });
            }
            arguments.push(default);
        }
        let (parameters, is_variadic) = (prototype.parameters.clone(), prototype.is_variadic);
        self.convert_arguments(
            &Signature { parameters, result: Type::void(), is_variadic },
            arguments,
            span,
        )
    }

    pub(in crate::sema) fn call(
        &mut self,
        callable: CallableId,
        object: Option<Expr>,
        arguments: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let mut arguments = self.arguments_for(callable, arguments, span)?;
        let id = self.use_function(callable, span)?;
        if self.program[id].space == ExecutionSpace::Kernel {
            return Err(mismatch(span, "a kernel is called without `<<<...>>>`"));
        }
        let result = self.program[id].result.clone();
        if result.record().is_some() && !self.context.is_unevaluated {
            self.require_complete(&result, span)?;
        }
        if let Some(mapping) =
            self.program[id].declaration.mapping.as_ref().filter(|_| self[callable].is_mapped())
        {
            if mapping.get("rust_intrinsic") == Some("launch") {
                return self.launch_by_call(arguments, span);
            }
            if mapping.get("rust_intrinsic") == Some("cast") {
                return self.cast(
                    ast::CastKind::Static,
                    Operand::Expr(referent(arguments.remove(0))),
                    &result,
                    span,
                );
            }
            self.adapt_to_mapping(id, &mut arguments, span)?;
        }
        let mut unused_object = None;
        match (self.object_type(callable), object) {
            (Some(this), Some(object)) => {
                let place = self.as_base(materialize(object), without_reference(&this));
                arguments.insert(
                    0,
                    Expr { span: place.span, kind: ExprKind::AddressOf(Box::new(place)), ty: this },
                );
            }
            (Some(_), None) => return Err(mismatch(span, "a method is called without an object")),
            (None, object) => unused_object = object.filter(has_effects),
        }
        let call = referent(Expr::new(ExprKind::Call(Callee::Direct(id), arguments), result, span));
        Ok(unused_object.into_iter().fold(call, |call, object| comma(object, call)))
    }

    /// A Rust form takes an `initializer_list` as an array, and may ask for a `$default` value.
    fn adapt_to_mapping(
        &mut self,
        id: FunctionId,
        arguments: &mut Vec<Expr>,
        span: Span,
    ) -> Result<()> {
        for argument in arguments.iter_mut() {
            if self.initializer_list_element(&argument.ty).is_some()
                && let ExprKind::Aggregate(fields) = &mut argument.kind
                && let ExprKind::Decay(place) = &mut fields[0].kind
                && let ExprKind::Temporary(array) = &mut place.kind
            {
                *argument = array.take();
            }
        }
        let declaration = &self.program[id].declaration;
        let form = declaration.mapping.as_ref().and_then(|mapping| mapping.get("rust"));
        let position =
            form.and_then(|form| form.split_once("$default")?.1.chars().next()?.to_digit(10));
        let of_class = declaration
            .parent
            .iter()
            .flat_map(|&parent| &self.program[parent].declaration.template_arguments);
        let mut all = of_class.chain(&declaration.template_arguments);
        if let Some(TemplateArgument::Type(ty)) =
            position.and_then(|position| all.nth(position as usize)).cloned()
        {
            arguments.push(self.default_value(&ty, true, span)?);
        }
        Ok(())
    }

    pub(super) fn launch(
        &mut self,
        callee: &'a ast::Expression,
        configuration: &'a [ast::Expression],
        arguments: &'a [ast::Expression],
        span: Span,
    ) -> Result<Expr> {
        let (target, mut shape) =
            (self.operand(callee)?, self.operands(configuration)?.into_iter());
        let arguments = self.operands(arguments)?;
        let (kernel, arguments) = match target {
            Operand::Overloads(set) => {
                let callable = self.select(&set, &arguments, &CallForm::default())?;
                let id = self.use_function(callable, span)?;
                if self.program[id].space != ExecutionSpace::Kernel {
                    return Err(mismatch(span, "a function that is not `__global__` is launched"));
                }
                (Callee::Direct(id), self.arguments_for(callable, arguments, span)?)
            }
            other => {
                let pointer = value_of(self.settle_operand(other)?);
                let (kernel, signature) = self.pointer_target(pointer)?;
                (kernel, self.convert_arguments(&signature, arguments, span)?)
            }
        };
        let (Some(grid), Some(block)) = (shape.next(), shape.next()) else {
            return Err(mismatch(span, "a launch has no grid and block"));
        };
        let (grid, block) = (self.extent(grid, span)?, self.extent(block, span)?);
        let shared_bytes =
            shape.next().map(|bytes| self.convert(bytes, &size_type())).transpose()?;
        let stream = shape
            .next()
            .map(|stream| self.convert_to_library(stream, "cudaStream_t", span))
            .transpose()?;
        let launch = Launch { kernel, grid, block, shared_bytes, stream, arguments };
        Ok(Expr::new(ExprKind::Launch(Box::new(launch)), Type::void(), span))
    }

    fn extent(&mut self, operand: Operand, span: Span) -> Result<Expr> {
        match operand {
            Operand::Expr(count) if self.is_integral(&count.ty) => {
                Ok(self.promote(value_of(count)))
            }
            other => self.convert_to_library(other, "dim3", span),
        }
    }

    fn convert_to_library(&mut self, operand: Operand, name: &str, span: Span) -> Result<Expr> {
        match self.library_entity(&[name]) {
            Some(Entity::Type(ty)) => self.convert(operand, &ty),
            _ => Err(unknown(span, format!("unknown type `{name}`"))),
        }
    }
}
