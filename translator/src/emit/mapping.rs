//! Fills in the Rust forms that library headers give their declarations. See `docs/library.md`.

use super::literal::{Typing, number};
use super::place::Access;
use super::types::{integer_name, is_same_in_rust};
use super::writer::{Binding, Rust, Writer};
use crate::analysis::null_tests::is_null;
use crate::analysis::places::{Variable, is_misaligned, points_to_mutable};
use crate::diagnostics::Code;
use crate::ir::*;
use crate::source::Span;
use proc_macro2::{Delimiter, Group, TokenTree};
use quote::{ToTokens, quote};
use std::collections::HashSet;

const PLACEHOLDER: &str = "__placeholder_";

/// One use of a library declaration.
struct Use<'e> {
    declaration: &'e Declaration,
    function: Option<&'e Function>,
    /// With a method's object first.
    arguments: &'e [Expr],
    /// For an element access: what is done to the element, and so to its container.
    access: Option<Access>,
    template: &'e str,
    is_consumed: Vec<bool>,
    span: Span,
}

fn tokens_of(template: &str) -> Option<Vec<TokenTree>> {
    Some(template.replace('$', PLACEHOLDER).parse::<Rust>().ok()?.into_iter().collect())
}

fn is_punctuation(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

/// The names that a template looks up in the prelude, other than modules.
pub fn free_names(template: &str) -> Vec<String> {
    fn collect(tokens: &[TokenTree], names: &mut Vec<String>) {
        for (position, token) in tokens.iter().enumerate() {
            let previous = position.checked_sub(1).map(|before| &tokens[before]);
            match token {
                TokenTree::Group(group) => {
                    collect(&group.stream().into_iter().collect::<Vec<_>>(), names)
                }
                TokenTree::Ident(name)
                    if !is_punctuation(previous, '.') && !is_punctuation(previous, ':') =>
                {
                    let (name, next) = (name.to_string(), tokens.get(position + 1));
                    let is_module =
                        is_punctuation(next, ':') && name.starts_with(char::is_lowercase);
                    names.extend((!is_module && !is_punctuation(next, '!')).then_some(name));
                }
                _ => {}
            }
        }
    }
    let mut names = Vec::new();
    collect(&tokens_of(template).unwrap_or_default(), &mut names);
    names
}

impl<'a> Writer<'a> {
    /// A type or a constant, whose only placeholders are its template arguments.
    pub fn expand_type(&mut self, template: &str, declaration: &Declaration) -> Rust {
        let span = declaration.span;
        self.expand(&mut Use {
            declaration,
            function: None,
            arguments: &[],
            access: None,
            template,
            is_consumed: Vec::new(),
            span,
        })
    }

    pub fn library_variable(
        &mut self,
        global: &Global,
        template: Option<&str>,
        span: Span,
    ) -> Rust {
        let declaration = &global.declaration;
        let rust = match (template, &global.initializer) {
            (Some(template), _) => self.expand(&mut Use {
                declaration,
                function: None,
                arguments: &[],
                access: None,
                template,
                is_consumed: Vec::new(),
                span,
            }),
            (None, Initializer::Constant(value)) => self.value(value, Typing::Exact),
            (None, _) => self.unmapped(declaration, span),
        };
        quote!((#rust))
    }

    fn unmapped(&mut self, declaration: &Declaration, span: Span) -> Rust {
        let reason =
            declaration.mapping.as_ref().and_then(|mapping| mapping.get("rust_unsupported"));
        let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
        self.fail(
            Code::UnsupportedLibrary,
            span,
            format!("`{}` has no translation{reason}", declaration.name),
        )
    }

    /// A call whose result is needed. For a reference, that is its address.
    pub fn library_value(&mut self, id: FunctionId, arguments: &[Expr], whole: &Expr) -> Rust {
        let has = |attribute| {
            self.program[id]
                .declaration
                .mapping
                .as_ref()
                .is_some_and(|mapping| mapping.has(attribute))
        };
        if has("rust_fallible") {
            let result = self.library_form(id, &["rust_fallible"], arguments, None, whole.span);
            quote!((cuda::status(#result)))
        } else if !whole.ty.is_reference() {
            self.library_form(id, &["rust"], arguments, None, whole.span)
        } else if has("rust_address") {
            self.library_form(id, &["rust_address"], arguments, None, whole.span)
        } else {
            self.address(&whole.clone().dereference(), &whole.ty)
        }
    }

    /// The place that a call refers to.
    pub fn library_place(
        &mut self,
        id: FunctionId,
        arguments: &[Expr],
        access: Access,
        span: Span,
    ) -> Rust {
        let mapping = self.program[id].declaration.mapping.as_ref();
        let is_indexing = mapping
            .and_then(|mapping| mapping.get("rust"))
            .is_some_and(|template| template.starts_with("$self["));
        if access == Access::Read && mapping.is_some_and(|mapping| mapping.has("rust_read")) {
            return self.library_form(id, &["rust_read"], arguments, Some(access), span);
        }
        self.library_form(id, &["rust"], arguments, is_indexing.then_some(access), span)
    }

    /// A call in the first of these forms that the function has.
    pub fn library_form(
        &mut self,
        id: FunctionId,
        forms: &[&str],
        arguments: &[Expr],
        access: Option<Access>,
        span: Span,
    ) -> Rust {
        let function = &self.program[id];
        let declaration = &function.declaration;
        if self.on_device && function.space == ExecutionSpace::Host {
            return self.fail(
                Code::UnsupportedOnDevice,
                span,
                format!("device code uses `{}`, which only the host has", declaration.name),
            );
        }
        let device_form = self.on_device.then_some(&"rust_device");
        let mapping = declaration.mapping.as_ref();
        let borrowing = mapping.and_then(|mapping| mapping.get("rust_borrowing"));
        let borrowing = borrowing.filter(|template| self.can_borrow(template, arguments));
        let usual = || device_form.into_iter().chain(forms).find_map(|form| mapping?.get(form));
        let Some(template) = borrowing.or_else(usual) else {
            return self.unmapped(declaration, span);
        };
        let is_text = |position: usize| {
            template.contains("$text") && arguments.get(position).is_some_and(|it| self.is_text(it))
        };
        let is_unsafe = borrowing.is_none()
            && forms != ["rust_text"]
            && super::safety::is_unsafe_call(self.program, function, &is_text, self.on_device);
        self.needs.has_unsafe_call |= is_unsafe;
        let only_points = mapping.is_some_and(|mapping| mapping.only_points(template));
        let access = if only_points { Some(Access::Read) } else { access };
        // The liveness analysis does not see what a form assigns.
        if template.contains(") = $") {
            self.needs.allowed_lints.insert("unused_assignments");
        }
        let is_consumed = vec![false; arguments.len()];
        let mut usage = Use {
            declaration,
            function: Some(function),
            arguments,
            access,
            template,
            is_consumed,
            span,
        };
        let call = self.expand(&mut usage);
        let unused = arguments
            .iter()
            .zip(usage.is_consumed)
            .filter(|(argument, is_consumed)| !is_consumed && self.plan.effects.in_expr(argument));
        let unused: Vec<_> = unused.map(|(argument, _)| argument).collect();
        let effects: Vec<_> =
            unused.into_iter().map(|argument| self.value(argument, Typing::Open)).collect();
        if effects.is_empty() { quote!((#call)) } else { quote!(({ #(_ = #effects;)* #call })) }
    }

    /// Whether each address among the arguments is in a private variable of its own where the form
    /// has `$place`, and else null.
    fn can_borrow(&self, template: &str, arguments: &[Expr]) -> bool {
        let mut holders = HashSet::new();
        let mut addresses = arguments.iter().enumerate().filter(|it| it.1.ty.pointee().is_some());
        addresses.all(|(position, address)| match &address.kind {
            _ if !template.contains(&format!("$place{position}")) => is_null(address),
            ExprKind::AddressOf(place) if !is_misaligned(self.program, place) => {
                let holder = self.holder(place).filter(|_| !place.ty.is_volatile);
                let is_element = place.any(&mut |part| matches!(part.kind, ExprKind::Index(..)));
                holder.is_some_and(|id| holders.insert(id)) && !is_element
            }
            _ => false,
        })
    }

    /// A closure that calls a library function, to stand for its address.
    pub fn library_closure(&mut self, id: FunctionId, span: Span) -> Rust {
        let function = &self.program[id];
        let depth = self.bindings.len();
        let (mut parameters, mut arguments) = (Vec::new(), Vec::new());
        for (position, &parameter) in function.parameters.iter().enumerate() {
            // No function has locals with such numbers.
            let local = LocalId(u32::MAX - position as u32);
            let (name, ty) = (self.scratch_name("x"), function[parameter].ty.unqualified());
            let rust_type = self.ty(&ty);
            let mutable = (ty.is_reference() && points_to_mutable(&ty)).then(|| quote!(mut));
            parameters.push(quote!(#mutable #name: #rust_type));
            arguments.push(Expr::new(ExprKind::Local(local), ty, span).load());
            self.bindings.push(Binding { variable: Variable::Local(local), name, loop_depth: 0 });
        }
        let call =
            Expr::new(ExprKind::Call(Callee::Direct(id), arguments), function.result.clone(), span);
        let body = self.value(&call, Typing::Known);
        self.bindings.truncate(depth);
        quote!((|#(#parameters),*| #body))
    }

    fn expand(&mut self, usage: &mut Use) -> Rust {
        self.needs.callees.extend(free_names(usage.template));
        match tokens_of(usage.template) {
            Some(tokens) => self.substitute(&tokens, false, usage),
            None => self.fail(
                Code::Internal,
                usage.span,
                format!("the Rust form of `{}` is malformed", usage.declaration.name),
            ),
        }
    }

    fn substitute(&mut self, tokens: &[TokenTree], is_index: bool, usage: &mut Use) -> Rust {
        let mut out = Rust::new();
        let mut position = 0;
        while let Some(token) = tokens.get(position) {
            position += 1;
            match token {
                TokenTree::Group(group) => {
                    let inner: Vec<_> = group.stream().into_iter().collect();
                    let is_index = group.delimiter() == Delimiter::Bracket && inner.len() == 1;
                    Group::new(group.delimiter(), self.substitute(&inner, is_index, usage))
                        .to_tokens(&mut out);
                }
                TokenTree::Ident(name)
                    if let Some(name) = name.to_string().strip_prefix(PLACEHOLDER) =>
                {
                    let rest = &tokens[position..];
                    if let Some(cast) = self.cast_argument(name, rest, usage) {
                        position += 2;
                        out.extend(cast);
                    } else {
                        let typing = match () {
                            _ if is_punctuation(rest.first(), '.') => Some(Typing::Exact),
                            _ => is_index.then_some(Typing::Known),
                        };
                        out.extend(self.placeholder(name, typing, usage));
                    }
                }
                _ => token.to_tokens(&mut out),
            }
        }
        out
    }

    /// `$0 as f64` is C's conversion, which may need no cast. So is any cast of a literal, to which
    /// Rust would give the target's type even if that cannot hold it.
    fn cast_argument(&mut self, name: &str, rest: &[TokenTree], usage: &mut Use) -> Option<Rust> {
        use IntKind::*;
        let [TokenTree::Ident(keyword), TokenTree::Ident(target), ..] = rest else { return None };
        let target = match target.to_string().as_str() {
            _ if keyword != "as" => return None,
            "f64" => Type::float(FloatKind::Double),
            "f32" => Type::float(FloatKind::Float),
            other => {
                let kinds = [Int, UnsignedInt, LongLong, UnsignedLong, UnsignedLongLong];
                Type::int(kinds.into_iter().find(|&kind| integer_name(kind) == other)?)
            }
        };
        let argument = usage.take(name.parse().ok()?)?;
        let is_converted = target.is_float() || self.is_loose(argument);
        is_converted.then(|| self.converted(argument, &target, Typing::Exact))
    }

    fn placeholder(&mut self, name: &str, typing: Option<Typing>, usage: &mut Use) -> Rust {
        let word = name.trim_end_matches(|character: char| character.is_ascii_digit());
        let index = name[word.len()..].parse::<usize>().ok();
        let filled = match (word, index) {
            ("item", None) => Some(self.work_item(usage.span)),
            ("queue", None) => Some(self.queue()),
            ("R", None) => usage.function.map(|function| self.ty(&function.result.unqualified())),
            ("T", Some(index)) => self.template_argument(index, usage),
            ("self", None) => usage
                .take_absolute(0)
                .map(|object| self.library_argument(object, Typing::Exact, usage.access)),
            ("", Some(index)) => usage.take(index).map(|argument| {
                let typing = typing.unwrap_or_else(|| self.argument_typing(argument, usage));
                self.library_argument(argument, typing, None)
            }),
            ("address", Some(index)) => {
                usage.take(index).map(|argument| self.value(argument, Typing::Exact))
            }
            ("place", Some(index)) => usage
                .take(index)
                .map(|address| self.place(&address.clone().dereference(), Access::Write)),
            ("any", Some(index)) => usage.take(index).map(|argument| self.any_pointer(argument)),
            ("kernel", Some(index)) => usage.take(index).map(|argument| self.kernel(argument)),
            ("text", Some(index)) => usage.take(index).map(|text| match self.is_text(text) {
                true => self.text(text),
                false => self.value(text, Typing::Open),
            }),
            ("list", Some(index)) => usage.take(index).map(|argument| self.list(argument)),
            ("symbol", Some(index)) => usage.take(index).map(|argument| self.symbol(argument)),
            ("default", _) => usage
                .take_absolute(usage.arguments.len().wrapping_sub(1))
                .map(|value| self.value(value, Typing::Exact)),
            ("closure", None) => usage
                .take(0)
                .zip(usage.take(1))
                .map(|(captured, code)| self.closure(captured, code)),
            ("values", None) => {
                let all = (0..usage.arguments.len()).filter_map(|index| usage.take(index));
                let all: Vec<_> = all.map(|value| self.value(value, Typing::Open)).collect();
                Some(quote!(#(#all),*))
            }
            ("args", None) => usage.function.map(|function| {
                let count = function.call_parameters().len().min(usage.arguments.len());
                usage.is_consumed.iter_mut().skip(count).for_each(|each| *each = true);
                let (fixed, rest) = usage.arguments.split_at(count);
                self.variadic_arguments(fixed, rest)
            }),
            _ => None,
        };
        filled.unwrap_or_else(|| {
            self.fail(
                Code::Internal,
                usage.span,
                format!("the Rust form of `{}` cannot have `${name}`", usage.declaration.name),
            )
        })
    }

    /// A Rust function may be generic where the C++ one is not, and then a literal needs its suffix.
    fn argument_typing(&self, argument: &Expr, usage: &Use) -> Typing {
        let Some(function) = usage.function else { return Typing::Open };
        let is_size = matches!(argument.ty.kind(), TypeKind::Int(IntKind::UnsignedLong))
            && !function.result.is_reference();
        let is_typed_by_another = is_same_in_rust(self.program, &function.result, &argument.ty)
            && usage.arguments.iter().any(|other| {
                let ty = other.ty.pointee().unwrap_or(&other.ty);
                !self.is_loose(other)
                    && !std::ptr::eq(other, argument)
                    && is_same_in_rust(self.program, ty, &argument.ty)
            });
        let is_concrete = usage.template.contains("::new($")
            || usage.template.starts_with("math::")
            || usage.template.starts_with("libc::");
        if argument.ty.is_arithmetic() && (is_size || is_typed_by_another || is_concrete) {
            Typing::Known
        } else {
            Typing::Open
        }
    }

    fn library_argument(
        &mut self,
        argument: &Expr,
        typing: Typing,
        access: Option<Access>,
    ) -> Rust {
        if !argument.ty.is_reference() {
            return self.value(argument, typing);
        }
        let access = access.unwrap_or(Access::through(&argument.ty));
        match &argument.kind {
            ExprKind::AddressOf(place) => {
                if let ExprKind::Local(id) = place.kind {
                    self.needs.annotated.insert(id);
                }
                self.lent_place(place, access)
            }
            _ => self.place(&argument.clone().dereference(), access),
        }
    }

    fn template_argument(&mut self, index: usize, usage: &Use) -> Option<Rust> {
        let of_class = usage
            .declaration
            .parent
            .map_or(&[][..], |parent| &self.program[parent].declaration.template_arguments);
        Some(match of_class.iter().chain(&usage.declaration.template_arguments).nth(index)? {
            TemplateArgument::Type(ty) if let TypeKind::Function(signature) = ty.kind() => {
                self.function_type(signature)
            }
            TemplateArgument::Type(ty) => self.ty(ty),
            TemplateArgument::Integer(value, ty) if ty.is_bool() => (*value != 0).to_token_stream(),
            TemplateArgument::Integer(value, _) => number(value),
            TemplateArgument::Function(id) => self.function_path(*id, usage.span),
        })
    }

    /// A `void *` argument, with the element type that it had before.
    fn any_pointer(&mut self, argument: &Expr) -> Rust {
        let mut original = argument;
        while let ExprKind::Convert(inner) = &original.kind
            && inner.ty.is_pointer()
            && inner.ty.pointee_signature().is_none()
        {
            original = inner;
        }
        let Some(pointee) = original.ty.pointee() else {
            return self.value(argument, Typing::Exact);
        };
        let takes_address = matches!(original.kind, ExprKind::AddressOf(_) | ExprKind::Decay(_));
        let wanted = match points_to_mutable(&argument.ty) {
            true => super::expression::without_const(pointee),
            false => pointee.qualified(takes_address, false),
        };
        self.converted(original, &wanted.pointer_to(), Typing::Exact)
    }

    /// A kernel as a function pointer, whatever it was cast to.
    fn kernel(&mut self, argument: &Expr) -> Rust {
        let kernel = crate::analysis::places::without_conversions(argument);
        match (&kernel.kind, kernel.ty.pointee_signature()) {
            (ExprKind::Function(id), Some(signature)) => {
                let path = self.function_path(*id, kernel.span);
                let parameters = signature.parameters.iter().map(|_| quote!(_));
                quote!((#path as unsafe fn(#(#parameters),*) -> _))
            }
            (_, Some(_)) => {
                let pointer = self.value(kernel, Typing::Exact);
                quote!((#pointer.unwrap()))
            }
            _ => self.unsupported(argument.span, "a kernel whose type the call does not show"),
        }
    }

    fn list(&mut self, argument: &Expr) -> Rust {
        let Some(elements) = listed(argument) else {
            let (list, name) = (self.value(argument, Typing::Exact), self.scratch_name("list"));
            self.needs.has_unsafe_call = true;
            return quote!(({ let #name = #list; stl::to_vec(#name.first, #name.first + #name.count) }));
        };
        let typing = |position| if position == 0 { Typing::Open } else { Typing::Known };
        let elements: Vec<_> = elements
            .iter()
            .enumerate()
            .map(|(position, element)| self.value(element, typing(position)))
            .collect();
        quote!([#(#elements),*])
    }

    fn symbol(&mut self, argument: &Expr) -> Rust {
        if let ExprKind::AddressOf(place) = &argument.kind
            && let ExprKind::Global(id) = place.kind
            && super::global::is_device_variable(&self.program[id])
        {
            let name = self.global_name(id, place.span);
            return quote!((&#name));
        }
        self.unsupported(argument.span, "a symbol that is not the name of a device variable")
    }
}

/// The elements of an `initializer_list` that is written where it is used.
fn listed(list: &Expr) -> Option<&[Expr]> {
    use ExprKind::*;
    match &list.kind {
        Aggregate(elements) if list.ty.is_array() => Some(elements),
        Aggregate(fields) => listed(fields.first()?),
        AddressOf(inner) | Temporary(inner) | Load(inner) | Decay(inner) => listed(inner),
        _ => None,
    }
}

impl<'e> Use<'e> {
    /// The argument `$index`, which does not count a method's object.
    fn take(&mut self, index: usize) -> Option<&'e Expr> {
        let has_object = self.function.is_some_and(|function| {
            matches!(function.kind, FunctionKind::Method | FunctionKind::Destructor)
        });
        self.take_absolute(index + usize::from(has_object))
    }

    fn take_absolute(&mut self, position: usize) -> Option<&'e Expr> {
        *self.is_consumed.get_mut(position)? = true;
        self.arguments.get(position)
    }
}
