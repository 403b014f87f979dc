//! Analyses a function's definition: its parameters, its member initialisers and its statements.

use super::{CallableId, Definition, Source};
use crate::ir::{Block, Body, ExecutionSpace, Expr, FunctionId, Local, RecordId, Stmt, Type};
use crate::parse::ast::{self, FunctionBody};
use crate::sema::Analyzer;
use crate::sema::context::Frame;
use crate::sema::error::{Result, invalid, unknown, unsupported};
use crate::sema::lookup::Wanted;
use crate::sema::scope::{Entity, ScopeKind};
use crate::sema::type_rules::record_type;
use crate::source::Span;

impl<'a> Analyzer<'a> {
    /// Gives the function its body, once. False if no definition has been seen yet.
    pub(in crate::sema) fn analyze_body(&mut self, callable: CallableId) -> bool {
        if self[callable].is_analyzed {
            return true;
        }
        let Some((definition, device_definition)) = self.definitions(callable) else {
            return false;
        };
        self[callable].is_analyzed = true;
        let Ok(id) = self.function_id(callable) else { return true };
        let (space, inlining) = (self[callable].space(), self[callable].inlining());
        let is_mapped = self[callable].is_mapped();
        let function = &mut self.program[id];
        (function.space, function.inlining) = (space, inlining);
        function.declaration.span = definition.span;
        function.declaration.mapping = function.declaration.mapping.take().filter(|_| is_mapped);

        let has_two_texts = device_definition.is_some()
            || matches!(definition.source, Source::Function(syntax) if syntax.device_body.is_some());
        let for_device = device_definition.as_ref().unwrap_or(&definition);
        let is_device = match space {
            ExecutionSpace::Both => self[callable].is_lambda && self.context.is_device,
            _ => space != ExecutionSpace::Host,
        };
        let first = if is_device { for_device } else { &definition };
        let (body, depends_on_side) = self.read_definition(callable, id, first, is_device);
        self.program[id].body = body;
        if space == ExecutionSpace::Both && !is_device && (has_two_texts || depends_on_side) {
            self.program[id].device_body =
                Some(self.read_definition(callable, id, for_device, true).0);
        }
        let is_undeduced =
            self.prototype(callable).is_ok_and(|prototype| prototype.result.is_none());
        if is_undeduced && self.program[id].block().is_some() {
            self.settle_result(callable, Type::void());
        }
        true
    }

    /// The definition and any second one for the device. An instance has its template's.
    fn definitions(
        &mut self,
        callable: CallableId,
    ) -> Option<(Definition<'a>, Option<Definition<'a>>)> {
        if self[callable].definition.is_none() {
            if let Some((template, values)) = self[callable].origin.clone() {
                let (first, second) = self.definitions(template)?;
                let mut bind = |definition: Definition<'a>| {
                    let header = definition.header.clone().unwrap_or_default();
                    Definition {
                        scope: self.bind_values(definition.scope, &header, &values),
                        ..definition
                    }
                };
                let (first, second) = (bind(first), second.map(&mut bind));
                self[callable].attributes = self[template].attributes.clone();
                (self[callable].definition, self[callable].device_definition) =
                    (Some(first), second);
            } else if let Some(record) = self[callable].record {
                self.define_outside_members(record, &self[callable].name.clone());
            }
        }
        Some((self[callable].definition.clone()?, self[callable].device_definition.clone()))
    }

    /// The body, and whether it names something that host and device declare differently.
    fn read_definition(
        &mut self,
        callable: CallableId,
        id: FunctionId,
        definition: &Definition<'a>,
        is_device: bool,
    ) -> (Body, bool) {
        let scope = self.add_scope(definition.scope, ScopeKind::Function(id));
        let result = self.elsewhere(scope, definition.span, |this| {
            let object = this.this_type(callable).map(|_| this.program[id].parameters[0]);
            let closure = this[callable].record.filter(|_| this[callable].is_lambda);
            this.context.is_device = is_device;
            this.context.frame = Some(Frame::new(id, object, closure));
            let block = this.read_body(callable, id, definition);
            let frame = this.context.frame.take().expect("the frame was set above");
            let mut faults = frame.faults;
            let undefined = frame.labels.into_values().filter_map(|(_, first_use)| first_use);
            faults.extend(undefined.min().map(|span| *unknown(span, "a `goto` has no label")));
            let body = match block {
                Ok(block) if faults.is_empty() => Body::Defined(block),
                Ok(block) => {
                    this.program[id].partial_body = Some(block);
                    Body::Failed(faults)
                }
                Err(fault) => Body::Failed(faults.into_iter().chain([*fault]).collect()),
            };
            Ok((body, this.context.depends_on_side))
        });
        result.unwrap_or_else(|fault| (Body::Failed(vec![*fault]), false))
    }

    fn read_body(
        &mut self,
        callable: CallableId,
        id: FunctionId,
        definition: &Definition<'a>,
    ) -> Result<Block> {
        let signature = definition.source.signature();
        self.bind_parameters(id, signature)?;
        if signature.is_variadic {
            self.add_variadic_parameter(id, definition.span)?;
        }
        let bounds = self[callable]
            .attributes
            .iter()
            .map(|each| &each.launch_bounds)
            .rfind(|b| !b.is_empty());
        self.program[id].launch_bounds.clear();
        for syntax in bounds.into_iter().flatten() {
            let mut bound = self.integer_value(syntax)?;
            if !self.make_static(&mut bound) {
                return Err(self.not_constant(&bound));
            }
            self.program[id].launch_bounds.push(bound);
        }
        let (initializers, syntax) = match definition.source {
            Source::Lambda(lambda) => (&[][..], Some(&lambda.body)),
            Source::Function(function) => {
                match function
                    .device_body
                    .as_ref()
                    .filter(|_| self.context.is_device)
                    .unwrap_or(&function.body)
                {
                    FunctionBody::Defined { member_initializers, block } => {
                        (&member_initializers[..], Some(block))
                    }
                    FunctionBody::Error(fault) => return Err(fault.clone()),
                    FunctionBody::Defaulted if signature.parameters.is_empty() => (&[][..], None),
                    _ => return self.defaulted_body(self[callable].record, id, function.span),
                }
            }
        };
        let mut statements = Vec::new();
        if let (ast::FunctionKind::Constructor, Some(record)) =
            (self[callable].kind, self[callable].record)
        {
            self.program[id].member_initializers =
                self.member_initializers(record, initializers, &mut statements, definition.span)?;
        }
        let is_special = matches!(
            self[callable].kind,
            ast::FunctionKind::Constructor | ast::FunctionKind::Destructor
        );
        if let Some(record) = self[callable].record.filter(|_| is_special) {
            statements.extend(
                self.claim_object(record, Span { end: definition.span.start, ..definition.span })?,
            );
        }
        let mut block = syntax
            .map_or_else(|| Block::new(Vec::new(), definition.span), |syntax| self.block(syntax));
        block.statements.splice(0..0, statements);
        self.keep_array_lengths(id, &mut block);
        self.place_carry(&mut block)?;
        Ok(block)
    }

    fn bind_parameters(&mut self, id: FunctionId, signature: &'a ast::FunctionType) -> Result<()> {
        let skipped =
            usize::from(self.context.frame.as_ref().is_some_and(|frame| frame.this.is_some()));
        let mut locals = self.program[id].parameters.clone().into_iter().skip(skipped);
        for syntax in &signature.parameters {
            let mut entities = Vec::new();
            for (position, (ty, local)) in
                self.parameter_types(syntax)?.into_iter().zip(&mut locals).enumerate()
            {
                let name = match &syntax.name {
                    Some(name) if syntax.is_pack => format!("{name}_{position}").into(),
                    name => name.clone().unwrap_or_default(),
                };
                let own = &mut self.program[id][local];
                let ty = if ty.kind() == own.ty.kind() { ty } else { own.ty.clone() };
                let is_restrict = syntax.ty.qualifiers.is_restrict;
                *own = Local { is_restrict, ..Local::new(name, ty.clone(), syntax.name_span) };
                if ty.record().is_some() {
                    self.require_complete(&ty, syntax.span)?;
                }
                entities.push(Entity::Local(id, local));
            }
            self.bind_function_parameter(syntax, entities);
        }
        Ok(())
    }

    /// The first value of each field. What cannot be said that way goes to `statements`.
    fn member_initializers(
        &mut self,
        record: RecordId,
        initializers: &'a [ast::MemberInitializer],
        statements: &mut Vec<Stmt>,
        span: Span,
    ) -> Result<Vec<Expr>> {
        let mut values: Vec<Option<Expr>> = vec![None; self.program[record].fields.len()];
        for syntax in initializers {
            if syntax.is_pack {
                return Err(unsupported(syntax.span, "a pack of base initialisers"));
            }
            let path = self.initialized_member(record, &syntax.name)?;
            let object = self.this_object(syntax.span)?;
            let target = path.iter().fold(object, |object, &index| self.field(object, index));
            let how = self.initialization(Some(&syntax.initializer))?;
            let value = self.initialize(&target.ty, how, syntax.span)?;
            match path.as_slice() {
                [index] => values[*index] = Some(value),
                _ => statements.push(Stmt::expression(target.assign(value))),
            }
            if path.is_empty() {
                return Ok(Vec::new());
            }
        }
        let complete = |(index, value): (usize, Option<Expr>)| match value {
            Some(value) => Ok(value),
            None => self.field_default(record, index, false, span),
        };
        values.into_iter().enumerate().map(complete).collect()
    }

    /// The path to the field or base that an initialiser names. It is empty for the class itself.
    fn initialized_member(
        &mut self,
        record: RecordId,
        name: &'a ast::QualifiedName,
    ) -> Result<Vec<usize>> {
        if let Some(simple) = name.as_simple()
            && let Some(Entity::Field(_, path)) =
                self.find_in(self[record].scope, simple, Wanted::Anything)
        {
            return Ok(path);
        }
        let ty = self.named_type(name, Wanted::Type)?;
        if ty == record_type(record) {
            return Ok(Vec::new());
        }
        let base = self.bases(record).into_iter().find(|&(_, base)| Some(base) == ty.record());
        base.map(|(index, _)| vec![index])
            .ok_or_else(|| invalid(name.span, "an initialiser names no member"))
    }
}
