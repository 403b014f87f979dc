//! What is known of a function or a function template, and how it becomes a function of the IR.

use crate::ir::{self, Body, ExecutionSpace, FunctionId, Inlining, Local, RecordId, Type};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::error::{Result, invalid, unsupported};
use crate::sema::expression::stand_in;
use crate::sema::scope::{Entity, ScopeId, ScopeKind};
use crate::sema::template::{FunctionTemplate, Header, TemplateValue};
use crate::sema::type_rules::{is_equivalent, record_type, reference};
use crate::sema::type_syntax::has_placeholder;
use crate::source::{Name, Span};
use std::ops::{Index, IndexMut};
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct CallableId(pub u32);

#[derive(Clone)]
pub struct Callable<'a> {
    pub name: Name,
    pub kind: ast::FunctionKind,
    pub syntax: &'a ast::FunctionType,
    /// Of each declaration.
    pub attributes: Vec<&'a ast::Attributes>,
    /// Where the signature is read. An instance's binds the template's parameters.
    pub scope: ScopeId,
    pub span: Span,
    pub record: Option<RecordId>,
    /// It is a method that is not static, or a destructor.
    pub has_object: bool,
    pub qualifiers: ast::Qualifiers,
    pub is_explicit: bool,
    pub is_constexpr: bool,
    pub is_virtual: bool,
    pub is_pure: bool,
    /// It competes with other overloads, and a call that it wins is invalid.
    pub is_deleted: bool,
    pub is_lambda: bool,
    pub is_library: bool,
    /// Other units cannot name it.
    pub is_internal: bool,
    /// One for each parameter as written.
    pub defaults: Vec<Option<&'a ast::Expression>>,
    pub template: Option<FunctionTemplate<'a>>,
    /// The template and the arguments that it is an instance of.
    pub origin: Option<(CallableId, Vec<TemplateValue>)>,
    pub definition: Option<Definition<'a>>,
    /// A second definition, which only device code sees.
    pub device_definition: Option<Definition<'a>>,
    pub prototype: Option<Result<Rc<Prototype>>>,
    pub id: Option<FunctionId>,
    pub is_wanted: bool,
    /// How many instantiations led to its first use.
    pub depth: u32,
    pub is_analyzed: bool,
}

#[derive(Clone)]
pub struct Definition<'a> {
    pub source: Source<'a>,
    pub scope: ScopeId,
    /// The template's parameters, under the names that the definition gives them.
    pub header: Option<Header<'a>>,
    pub span: Span,
    pub unit: u32,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Source<'a> {
    Function(&'a ast::Function),
    Lambda(&'a ast::Lambda),
}

impl<'a> Source<'a> {
    pub fn signature(self) -> &'a ast::FunctionType {
        match self {
            Source::Function(function) => &function.signature,
            Source::Lambda(lambda) => &lambda.signature,
        }
    }

    fn attributes(self) -> &'a ast::Attributes {
        match self {
            Source::Function(function) => &function.attributes,
            Source::Lambda(lambda) => &lambda.attributes,
        }
    }
}

#[derive(Clone)]
pub struct Prototype {
    pub parameters: Vec<Type>,
    /// For each parameter, the one that was written: a pack gives several.
    pub origins: Vec<usize>,
    /// `None` until the body shows what `auto` stands for.
    pub result: Option<Type>,
    pub is_variadic: bool,
}

impl Prototype {
    pub fn takes(&self, parameters: &[Type], same: fn(&Type, &Type) -> bool) -> bool {
        self.parameters.len() == parameters.len()
            && self.parameters.iter().zip(parameters).all(|(a, b)| same(a, b))
    }

    pub fn links_with(&self, other: &Prototype) -> bool {
        self.is_variadic == other.is_variadic && self.takes(&other.parameters, is_equivalent)
    }
}

impl<'a> Callable<'a> {
    pub fn new(name: Name, source: Source<'a>, scope: ScopeId, span: Span) -> Self {
        let syntax = source.signature();
        let (kind, specifiers) = match source {
            Source::Function(function) => (function.kind, function.specifiers),
            Source::Lambda(_) => (ast::FunctionKind::Ordinary, Default::default()),
        };
        Self {
            name,
            kind,
            syntax,
            attributes: vec![source.attributes()],
            scope,
            span,
            record: None,
            has_object: false,
            qualifiers: ast::Qualifiers { is_restrict: false, ..syntax.qualifiers },
            is_explicit: specifiers.is_explicit,
            is_constexpr: specifiers.is_constexpr,
            is_virtual: specifiers.is_virtual,
            is_pure: matches!(source, Source::Function(function) if function.body == ast::FunctionBody::Pure),
            is_deleted: matches!(source, Source::Function(function) if function.body == ast::FunctionBody::Deleted),
            is_lambda: matches!(source, Source::Lambda(_)),
            is_library: false,
            is_internal: false,
            defaults: syntax.parameters.iter().map(|each| each.default.as_ref()).collect(),
            template: None,
            origin: None,
            definition: None,
            device_definition: None,
            prototype: None,
            id: None,
            is_wanted: false,
            depth: 0,
            is_analyzed: false,
        }
    }

    /// Whether the number of arguments alone does not rule out a call.
    pub fn may_take(&self, count: usize) -> bool {
        let parameters = &self.syntax.parameters;
        let pairs = parameters.iter().zip(&self.defaults);
        let required = pairs.filter(|(each, default)| !each.is_pack && default.is_none()).count();
        let is_open = self.syntax.is_variadic || parameters.iter().any(|each| each.is_pack);
        count >= required && (is_open || count <= parameters.len())
    }

    pub fn template_origin(&self) -> Option<CallableId> {
        self.origin.as_ref().map(|(template, _)| *template)
    }

    /// A library function with a Rust form. One that has only a body is translated like the program's.
    pub fn is_mapped(&self) -> bool {
        self.is_library && self.attributes[0].named.iter().any(|each| each.name.starts_with("rust"))
    }

    fn has(&self, test: fn(&ast::Attributes) -> bool) -> bool {
        self.attributes.iter().any(|attributes| test(attributes))
    }

    pub fn space(&self) -> ExecutionSpace {
        match (self.has(|each| each.is_host), self.has(|each| each.is_device)) {
            _ if self.has(|each| each.is_global) => ExecutionSpace::Kernel,
            (false, true) => ExecutionSpace::Device,
            (true, true) => ExecutionSpace::Both,
            _ if self.is_constexpr || self.is_lambda => ExecutionSpace::Both,
            _ => ExecutionSpace::Host,
        }
    }

    /// Whether it is the library's, and has this attribute.
    fn is_marked(&self, name: &str) -> bool {
        self.is_library && self.attributes[0].named.iter().any(|each| &*each.name == name)
    }

    pub fn inlining(&self) -> Inlining {
        match &self.definition {
            _ if self.is_marked("forwarding") => Inlining::Forwarding,
            _ if self.is_marked("closure") => Inlining::Closure,
            _ if self.has(|each| each.is_no_inline) => Inlining::Never,
            _ if self.has(|each| each.is_force_inline) => Inlining::Always,
            Some(Definition { source: Source::Function(syntax), .. })
                if syntax.specifiers.is_inline =>
            {
                Inlining::Hint
            }
            _ => Inlining::Unspecified,
        }
    }
}

impl<'a> Index<CallableId> for Analyzer<'a> {
    type Output = Callable<'a>;
    fn index(&self, id: CallableId) -> &Callable<'a> {
        &self.callables[id.0 as usize]
    }
}

impl IndexMut<CallableId> for Analyzer<'_> {
    fn index_mut(&mut self, id: CallableId) -> &mut Self::Output {
        &mut self.callables[id.0 as usize]
    }
}

impl<'a> Analyzer<'a> {
    pub(in crate::sema) fn add_callable(&mut self, callable: Callable<'a>) -> CallableId {
        self.callables.push(callable);
        CallableId(self.callables.len() as u32 - 1)
    }

    pub(in crate::sema) fn prototype(&mut self, id: CallableId) -> Result<Rc<Prototype>> {
        if let Some(known) = &self[id].prototype {
            return known.clone();
        }
        let (scope, span) = (self[id].scope, self[id].span);
        self[id].prototype = Some(Err(invalid(span, "a function's type depends on itself")));
        let prototype = self.elsewhere(scope, span, |this| this.read_prototype(id)).map(Rc::new);
        self[id].prototype = Some(prototype.clone());
        prototype
    }

    fn read_prototype(&mut self, id: CallableId) -> Result<Prototype> {
        let syntax = self[id].syntax;
        self.context.is_device = self[id].space() == ExecutionSpace::Device;
        self.context.scope = self.add_scope(self.context.scope, ScopeKind::Block);
        let (mut parameters, mut origins) = (Vec::new(), Vec::new());
        for (origin, parameter) in syntax.parameters.iter().enumerate() {
            let types = self.parameter_types(parameter)?;
            let values = types
                .iter()
                .map(|ty| Entity::Value(stand_in(&reference(ty, false), parameter.span)));
            self.bind_function_parameter(parameter, values.collect());
            origins.extend(types.iter().map(|_| origin));
            parameters.extend(types.iter().map(Type::unqualified));
        }
        let result = match self[id].record {
            Some(record) if self[id].kind == ast::FunctionKind::Constructor => {
                Some(record_type(record))
            }
            _ if has_placeholder(&syntax.result) => None,
            _ => Some(self.resolve_type(&syntax.result)?.unqualified()),
        };
        Ok(Prototype { parameters, origins, result, is_variadic: syntax.is_variadic })
    }

    pub(super) fn bind_function_parameter(
        &mut self,
        syntax: &ast::Parameter,
        mut all: Vec<Entity>,
    ) {
        let Some(name) = &syntax.name else { return };
        let entity = if syntax.is_pack { Some(Entity::Pack(all.into())) } else { all.pop() };
        if let Some(entity) = entity {
            self.bind_parameter(self.context.scope, name, entity);
        }
    }

    /// The function's place in the program. It has no body until `analyze_body` gives it one.
    pub(in crate::sema) fn function_id(&mut self, callable: CallableId) -> Result<FunctionId> {
        let prototype = self.prototype(callable)?;
        let own = &self[callable];
        if let Some(id) = own.id {
            return Ok(id);
        }
        let name = match (own.kind, &prototype.result) {
            (ast::FunctionKind::Conversion, Some(to)) => {
                format!("operator {}", self.describe(to)).into()
            }
            _ => own.name.clone(),
        };
        let mut declaration = self.item(own.scope, name, own.span, own.attributes[0]);
        declaration.parent = own.record;
        if let Some((origin, values)) = &own.origin {
            declaration.template_arguments = TemplateValue::flatten(values);
            let template = self[*origin].template.as_ref();
            declaration.template_parameters =
                template.map(|template| template.parameter_names(values)).unwrap_or_default();
        }
        let kind = match own.kind {
            ast::FunctionKind::Constructor => ir::FunctionKind::Constructor,
            ast::FunctionKind::Destructor => ir::FunctionKind::Destructor,
            _ if own.has_object => ir::FunctionKind::Method,
            _ => ir::FunctionKind::Free,
        };
        let result = prototype.result.clone().unwrap_or_else(Type::void);
        let mut function = ir::Function::new(declaration, kind, own.space(), result);
        function.is_variadic = prototype.is_variadic;
        let this = self.this_type(callable).map(|ty| Local::new("this", ty, own.span));
        let written = prototype.parameters.iter().zip(&prototype.origins).map(|(ty, &origin)| {
            let syntax = &own.syntax.parameters[origin];
            Local::new(syntax.name.clone().unwrap_or_default(), ty.clone(), syntax.name_span)
        });
        function.locals = this.into_iter().chain(written).collect();
        function.parameters = function.local_ids().collect();
        let id = self.program.add_function(function);
        self[callable].id = Some(id);
        self.callable_of.insert(id, callable);
        Ok(id)
    }

    /// The type of the `this` variable, which a constructor has too.
    pub(super) fn this_type(&self, callable: CallableId) -> Option<Type> {
        match self[callable].kind {
            ast::FunctionKind::Constructor => {
                Some(record_type(self[callable].record?).reference_to())
            }
            _ => self.object_type(callable),
        }
    }

    /// The function for a call or an address, which asks for its body.
    pub(in crate::sema) fn use_function(
        &mut self,
        callable: CallableId,
        span: Span,
    ) -> Result<FunctionId> {
        let id = self.function_id(callable).map_err(|cause| self.consequence(&cause, span))?;
        if self.prototype(callable)?.result.is_none() {
            self.analyze_body(callable);
            if self.prototype(callable)?.result.is_none() {
                return Err(match &self.program[id].body {
                    Body::Failed(faults) => self.consequence(&faults[0], span),
                    _ => unsupported(span, "a call before the function's result type is known"),
                });
            }
        }
        let own = &self[callable];
        let needs_body = !own.is_mapped() || own.is_marked("rust_throws");
        if !own.is_wanted && needs_body && !self.context.is_unevaluated {
            (self[callable].is_wanted, self[callable].depth) = (true, self.context.depth);
            self.wanted.push_back(callable);
        }
        Ok(id)
    }

    /// Records what `auto` stands for as a function's result.
    pub(in crate::sema) fn settle_result(&mut self, callable: CallableId, result: Type) {
        if let Some(id) = self[callable].id {
            self.program[id].result = result.clone();
        }
        if let Some(Ok(prototype)) = &mut self[callable].prototype {
            Rc::make_mut(prototype).result = Some(result);
        }
    }
}
