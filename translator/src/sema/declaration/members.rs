//! Reads a class's definition: its bases, its fields and its other members.

use super::class::{FieldSyntax, State};
use super::{CallableId, reject_attributes};
use crate::ir::{Field, FunctionId, RecordId, Type, TypeKind};
use crate::parse::ast::{self, DeclarationKind, FunctionBody, FunctionKind};
use crate::sema::Analyzer;
use crate::sema::error::{Result, invalid, unsupported};
use crate::sema::lookup::segment_name;
use crate::sema::scope::Entity;
use crate::sema::type_rules::{is_rvalue_reference, record_type, without_reference};
use crate::source::{Name, Span};

fn has_empty_body(function: &ast::Function) -> bool {
    matches!(&function.body, FunctionBody::Defined { member_initializers, block }
        if member_initializers.is_empty() && block.statements.is_empty() && function.device_body.is_none())
}

impl<'a> Analyzer<'a> {
    /// `of_alias` are the attributes of the typedef that the class is defined in.
    pub(super) fn define_class(
        &mut self,
        id: RecordId,
        syntax: &'a ast::Class,
        of_alias: Option<&'a ast::Attributes>,
    ) -> Result<()> {
        self[id].state = State::BeingDefined;
        let is_outermost = !std::mem::replace(&mut self.context.is_in_class_body, true);
        let (frame, first_postponed) = (self.context.frame.take(), self.postponed.len());
        let result = self.within(self[id].scope, |this| this.read_class(id, syntax, of_alias));
        self.context.is_in_class_body = !is_outermost;
        self.context.frame = frame;
        self[id].state = result.clone().map_or_else(State::Failed, |()| State::Complete);
        if result.is_err() {
            self.postponed.truncate(first_postponed);
            self.program[id].fields.clear();
            self.program[id].layout = None;
        } else if is_outermost {
            for callable in self.postponed.split_off(first_postponed) {
                match self.function_id(callable) {
                    Ok(_) => _ = self.analyze_body(callable),
                    Err(fault) => self.warn(*fault),
                }
            }
        }
        result
    }

    fn read_class(
        &mut self,
        id: RecordId,
        syntax: &'a ast::Class,
        of_alias: Option<&'a ast::Attributes>,
    ) -> Result<()> {
        if let Some(name) = &syntax.name {
            let scope = self[id].scope;
            self.binding(scope, &segment_name(&name.last), syntax.span).tag =
                Some(Entity::Type(record_type(id)));
        }
        for base in &syntax.bases {
            if base.is_virtual {
                return Err(unsupported(base.ty.span, "a virtual base"));
            }
            let uses = self.template_parameter_uses;
            let types =
                self.expand_if(base.is_pack, base.ty.span, |this| this.resolve_type(&base.ty))?;
            if self.enclosing(self.context.scope).any(|scope| self[scope].last_use > uses) {
                self[id].dependent_bases.extend(types.iter().filter_map(Type::record));
            }
            for ty in types {
                self.require_complete(&ty, base.ty.span)?;
                let index = self.add_field(
                    id,
                    "base".into(),
                    ty.unqualified(),
                    base.ty.span,
                    FieldSyntax::default(),
                );
                self.program[id].fields[index].is_base = true;
            }
        }
        self.prepare_dispatch(id, syntax)?;
        let mut is_public = syntax.key != ast::ClassKey::Class;
        for member in syntax.members.iter().flatten() {
            let count = self[id].fields.len();
            match &member.kind {
                DeclarationKind::Access(access) => is_public = *access == ast::Access::Public,
                _ => self.declare_member(id, member)?,
            }
            self[id].has_hidden_fields |= !is_public && self[id].fields.len() > count;
        }
        let mut alignment = self.alignment(&syntax.attributes)?;
        let mut is_packed = syntax.attributes.is_packed;
        if let Some(attributes) = of_alias {
            alignment = alignment.max(self.alignment(attributes)?);
            is_packed |= attributes.is_packed;
        }
        self.pack(id, if is_packed { Some(1) } else { syntax.pack.map(u64::from) })?;
        self.lay_out(id, alignment)?;
        self.find_special_members(id)
    }

    fn declare_member(&mut self, id: RecordId, member: &'a ast::Declaration) -> Result<()> {
        let is_lazy = self.is_in_template(self.context.scope) || self.is_library(member.span);
        match &member.kind {
            DeclarationKind::Group(all) => {
                return all.iter().try_for_each(|each| self.declare_member(id, each));
            }
            // Both sides must agree on the layout, so the host's reading of it serves.
            DeclarationKind::Variable(variable) if !variable.specifiers.is_static => {
                let is_repeated = member.reading == ast::Reading::DeviceOnly;
                return if is_repeated { Ok(()) } else { self.declare_field(id, variable) };
            }
            DeclarationKind::Class(class) if class.name.is_none() => {
                let inner = self.declare_class(class, None)?;
                let index = self.add_field(
                    id,
                    "".into(),
                    record_type(inner),
                    class.span,
                    FieldSyntax::default(),
                );
                for (name, path) in self.field_paths(inner) {
                    self.bind(&name, class.span, Entity::Field(id, [vec![index], path].concat()));
                }
                return Ok(());
            }
            DeclarationKind::Error { diagnostic, .. } => return Err(diagnostic.clone()),
            // This is how a library class refuses the arguments that it has no form for.
            DeclarationKind::StaticAssert { .. } if self.is_library(member.span) => {
                return self.declare(member);
            }
            DeclarationKind::Variable(_) | DeclarationKind::Alias(_) if is_lazy => {
                self.defer(member);
                return Ok(());
            }
            DeclarationKind::Function(function) if function.body == FunctionBody::Defaulted => {
                self[id].has_defaulted_constructor |= function.kind == FunctionKind::Constructor
                    && function.signature.parameters.is_empty();
                self.note_unwritten(id, function);
                return Ok(());
            }
            DeclarationKind::Function(function)
                if function.body == FunctionBody::Deleted
                    && self.is_special_member(id, function) =>
            {
                self.note_unwritten(id, function);
                return Ok(());
            }
            DeclarationKind::Function(function)
                if function.kind == FunctionKind::Destructor && has_empty_body(function) =>
            {
                self.note_unwritten(id, function);
                return Ok(());
            }
            DeclarationKind::Using(name)
                if name
                    .qualifiers
                    .last()
                    .is_some_and(|last| segment_name(last) == segment_name(&name.last)) =>
            {
                let ([(0, base)], true) = (&self.bases(id)[..], self[id].inherited.is_none())
                else {
                    return Err(unsupported(
                        member.span,
                        "inheriting constructors from one of several bases",
                    ));
                };
                self[id].inherited = Some((*base, None));
                return Ok(());
            }
            _ => {}
        }
        if let Err(fault) = self.declare(member) {
            self.poison(member, &fault);
            if !is_lazy {
                self.warn(*fault);
            }
        }
        Ok(())
    }

    /// Each field that can be named in a class, with the path to it.
    pub(super) fn field_paths(&self, id: RecordId) -> Vec<(Name, Vec<usize>)> {
        let fields = self[self[id].scope].names.iter().filter_map(|(name, binding)| match &binding
            .ordinary
        {
            Some(Entity::Field(_, path)) => Some((name.clone(), path.clone())),
            _ => None,
        });
        fields.collect()
    }

    fn declare_field(&mut self, id: RecordId, variable: &'a ast::Variable) -> Result<()> {
        reject_attributes(&variable.attributes)?;
        let ty = self.resolve_type(&variable.ty)?;
        let ty = match ty.kind() {
            TypeKind::Array(element, length) if length.value.is_none() => element.array_of(0),
            _ => ty,
        };
        self.require_complete(&ty, variable.span)?;
        let syntax = FieldSyntax {
            initializer: variable.initializer.as_ref(),
            is_mutable: variable.specifiers.is_mutable,
            is_packed: variable.attributes.is_packed,
            alignment: self.alignment(&variable.attributes)?,
        };
        let name = variable.name.as_ref().map(|name| segment_name(&name.last));
        let index = self.add_field(id, name.clone().unwrap_or_default(), ty, variable.span, syntax);
        self.program[id].fields[index].mapping = self.mapping(variable.span, &variable.attributes);
        if let Some(width) = &variable.bit_width {
            let bits = u32::try_from(self.constant_integer(width)?);
            let bits = bits.map_err(|_| invalid(width.span, "a bit-field has a negative width"))?;
            self.program[id].fields[index].bit_width = Some(bits);
        }
        if let Some(name) = name {
            self.bind(&name, variable.span, Entity::Field(id, vec![index]));
        }
        Ok(())
    }

    pub(in crate::sema) fn add_field(
        &mut self,
        id: RecordId,
        name: Name,
        ty: Type,
        span: Span,
        syntax: FieldSyntax<'a>,
    ) -> usize {
        self[id].fields.push(syntax);
        let field = Field {
            name,
            ty,
            span,
            is_base: false,
            is_class_number: false,
            offset_in_bits: 0,
            bit_width: None,
            mapping: None,
        };
        self.program[id].fields.push(field);
        self[id].fields.len() - 1
    }

    fn find_special_members(&mut self, id: RecordId) -> Result<()> {
        let span = self.program[id].declaration.span;
        if self.program[id].declaration.mapping.is_some() {
            return Ok(());
        }
        for constructor in self[id].constructors.clone() {
            match self.copied_type(constructor, id) {
                Some(ty) if is_rvalue_reference(&ty) => {
                    self[id].move_constructor = Some(constructor)
                }
                Some(_) if self.program[id].copy_constructor.is_none() => {
                    self.program[id].copy_constructor = Some(self.always_use(constructor, span)?);
                }
                _ => {}
            }
        }
        if let Some(destructor) = self[id].destructor {
            self.program[id].destructor = Some(self.always_use(destructor, span)?);
        }
        self.program[id].is_copyable = !self.lacks_copy(id);
        Ok(())
    }

    fn always_use(&mut self, callable: CallableId, span: Span) -> Result<FunctionId> {
        self.elsewhere(self.context.scope, span, |this| this.use_function(callable, span))
    }

    /// The type of the parameter through which a function takes another object of its class.
    pub(in crate::sema) fn copied_type(
        &mut self,
        function: CallableId,
        id: RecordId,
    ) -> Option<Type> {
        if self[function].template.is_some() || !self[function].may_take(1) {
            return None;
        }
        let ty = self.prototype(function).ok()?.parameters.first()?.clone();
        let source = without_reference(&ty);
        (source.record() == Some(id) && !source.is_volatile).then_some(ty)
    }
}
