//! Statements and blocks.

use super::literal::Typing;
use super::names::{snake, variant};
use super::operator::assigning_symbol;
use super::place::Access;
use super::plan::is_shared;
use super::types::primitive_name;
use super::writer::{Rust, Target, Writer};
use crate::analysis::buffers::RESULT;
use crate::analysis::ownership::is_plain;
use crate::analysis::places::*;
use crate::analysis::propagation::must_succeed;
use crate::diagnostics::Code;
use crate::ir::*;
use crate::source::Span;
use quote::quote;

impl Writer<'_> {
    /// Statements, whose variables stay in scope.
    pub fn statements(&mut self, statements: &[Stmt]) -> Rust {
        let mut out = Rust::new();
        for (position, statement) in statements.iter().enumerate() {
            out.extend(self.comments_around(statement, statements.get(position + 1)));
            out.extend(self.declaration_remark(statement));
            out.extend(self.statement(statement));
        }
        out
    }

    pub fn block(&mut self, block: &Block) -> Rust {
        let content = self.block_content(block);
        quote!({ #content })
    }

    fn block_content(&mut self, block: &Block) -> Rust {
        let depth = self.bindings.len();
        self.comments.start_block();
        let (statements, comments) = (
            self.statements(&block.statements),
            self.comments_before(block.span.file, block.span.end),
        );
        self.bindings.truncate(depth);
        quote!(#statements #comments)
    }

    pub fn statement(&mut self, statement: &Stmt) -> Rust {
        if let Some(guard) = self.shortened_guard(statement) {
            return guard;
        }
        match &statement.kind {
            StmtKind::Let(id, value) => self.declaration(*id, value),
            StmtKind::LetVariableArray(id, count) => self.variable_array(*id, count),
            StmtKind::Static(id)
                if is_shared(&self.program[*id]) && self.known.early_shared.contains(id) =>
            {
                Rust::new()
            }
            StmtKind::Static(id) => self.static_declaration(*id),
            StmtKind::Expr(expr) if let Some(release) = self.buffer_release(expr) => release,
            StmtKind::Expr(expr) => {
                let effect = self.effect(expr);
                quote!(#effect;)
            }
            StmtKind::Block(block) => self.block(block),
            StmtKind::If(..) if crate::analysis::flow::opens_attempt(self.program, statement) => {
                self.targets.last_mut().into_iter().for_each(|block| block.is_attempt = true);
                Rust::new()
            }
            StmtKind::If(condition, then, otherwise) => {
                let (condition, then) = (self.value(condition, Typing::Known), self.block(then));
                let otherwise = otherwise
                    .iter()
                    .filter(|block| !block.statements.is_empty())
                    .map(|block| self.block(block));
                quote!(if #condition #then #(else #otherwise)*)
            }
            StmtKind::Loop(repeated) => {
                self.labeled(repeated.label, true, |writer| writer.repetition(repeated))
            }
            StmtKind::Labeled(label, body) => {
                self.labeled(*label, false, |writer| writer.block(body))
            }
            StmtKind::Break(label) => {
                let label = self.jump_label(*label, statement.span);
                quote!(break #label;)
            }
            StmtKind::Continue(label) => {
                let label = self.jump_label(*label, statement.span);
                quote!(continue #label;)
            }
            StmtKind::Return(value) => {
                let (effect, value) = self.returned(value.as_ref());
                quote!(#effect return #value;)
            }
            StmtKind::Match(value, arms) => self.selection(value, arms, Self::block),
            StmtKind::Switch(..) | StmtKind::Case(_) | StmtKind::Label(_) | StmtKind::Goto(_) => {
                self.fail(Code::Internal, statement.span, "a jump was not rewritten")
            }
        }
    }

    fn declaration(&mut self, id: LocalId, value: &Expr) -> Rust {
        let Some(local) = self.current().map(|function| &function[id]) else {
            return self.unsupported(value.span, "a declaration in an initialiser");
        };
        let ty = &local.ty;
        if let Some(declaration) = self.buffer_declaration(id, ty, value) {
            return declaration;
        }
        if self.liveness.deferred.contains(&id) {
            let (pattern, ty) = (self.bind_local(id), self.variable_type(id, ty));
            return quote!(let #pattern: #ty;);
        }
        if let ExprKind::AddressOf(place) = &value.kind
            && let ExprKind::Temporary(object) = &place.kind
        {
            // Hiding the object under the reference's name keeps it alive for as long.
            let object = self.value(object, Typing::Exact);
            let pattern = self.bind_local(id);
            let name = &self.bindings[self.bindings.len() - 1].name;
            return match points_to_mutable(ty) {
                true => quote!(let mut #name = #object; let #pattern = Ptr::new(&raw mut #name);),
                false => {
                    quote!(let #name = #object; let #pattern = ConstPtr::new(&raw const #name);)
                }
            };
        }
        if let Some(alignment) =
            local.alignment.filter(|&wanted| Some(wanted) > self.program.align_of(ty))
        {
            return self.aligned_declaration(id, value, alignment);
        }
        let is_loose = self.is_loose(value) && !ty.is_volatile;
        let falls_back = matches!(primitive_name(self.program, ty), Some("i32" | "f64"))
            && !self.known.annotated.contains(&id);
        let states_no_type = ty.is_array()
            || ty.pointee_signature().is_some()
            || matches!(
                without_conversions(value).kind,
                ExprKind::Zero | ExprKind::Uninitialized | ExprKind::Null
            ) && !is_loose
                && !ty.is_bool()
            || ty.is_pointer() && super::conversion::is_literal(without_conversions(value))
            || ty.record().is_some_and(|record| {
                let made = crate::analysis::places::library_call(self.program, value);
                let form = made.and_then(|(_, mapping, _)| mapping.get("rust"));
                !form.is_some_and(|form| {
                    form.starts_with("vec![$default") || form.contains("::<$T0")
                }) && !self.program[record].declaration.template_arguments.is_empty()
                    && !is_plain(self.program, ty)
            });
        let annotation = (states_no_type || is_loose && !falls_back).then(|| self.ty(ty));
        let typing = if annotation.is_some() { Typing::Known } else { Typing::Open };
        let value = if ty.is_reference() {
            self.converted(value, ty, typing)
        } else {
            self.initial_value(value, ty, typing)
        };
        if is_loose && falls_back {
            self.loosely_typed.insert(id);
        }
        let (pattern, annotation) = (self.bind_local(id), annotation.into_iter());
        quote!(let #pattern #(: #annotation)* = #value;)
    }

    /// Rust aligns types and not variables, so the variable is the first field of an aligned one.
    fn aligned_declaration(&mut self, id: LocalId, value: &Expr, alignment: u64) -> Rust {
        let declared = self.current().map_or(value.ty.clone(), |function| function[id].ty.clone());
        let (ty, value) = (self.ty(&declared), self.initial_value(value, &declared, Typing::Known));
        let (pattern, alignment) = (self.bind_local(id), super::literal::number(alignment));
        self.aligned.insert(id);
        quote!(let #pattern = { #[repr(C, align(#alignment))] struct Aligned(#ty); Aligned(#value) };)
    }

    fn variable_array(&mut self, id: LocalId, count: &Expr) -> Rust {
        let element = self
            .current()
            .and_then(|function| function[id].ty.pointee())
            .cloned()
            .unwrap_or_else(Type::void);
        if self.on_device || !is_plain(self.program, &element) {
            return self
                .unsupported(count.span, "a variable-length array of objects, or on a device,");
        }
        let (function, element) = (self.prelude_function("stack_array"), self.ty(&element));
        let count = self.converted(count, &Type::int(IntKind::UnsignedLong), Typing::Known);
        let pattern = self.bind_local(id);
        let name = &self.bindings[self.bindings.len() - 1].name;
        quote!(let #name = #function::<#element>(#count); let #pattern = #name.ptr();)
    }

    /// An expression that is evaluated for its effect.
    pub fn effect(&mut self, expr: &Expr) -> Rust {
        let program = self.program;
        let result = match &expr.kind {
            ExprKind::Assign(target, value) => return self.store(target, value),
            ExprKind::CompoundAssign(op, target, value) if self.static_cell(target).is_some() => {
                let changed = ExprKind::Binary(*op, target.clone().load().into(), value.clone());
                return self.store(target, &Expr::new(changed, target.ty.clone(), expr.span));
            }
            ExprKind::CompoundAssign(op, target, value) => {
                let is_amount = op.is_shift() || target.ty.is_pointer();
                let value =
                    if is_amount { self.offset(value) } else { self.value(value, Typing::Known) };
                let (target, op) = (self.place(target, Access::Write), assigning_symbol(*op));
                return quote!(#target #op #value);
            }
            ExprKind::Launch(launch) => self.launch(launch),
            ExprKind::Call(Callee::Direct(id), _) if program[*id].is_intrinsic("raise") => {
                return self.value(expr, Typing::Open);
            }
            ExprKind::Call(Callee::Direct(id), arguments)
                if let Some(mapping) = &program[*id].declaration.mapping =>
            {
                let intrinsic = mapping.get("rust_intrinsic").filter(|_| !self.on_device);
                if let (Some("assert"), [condition, ..]) = (intrinsic, &arguments[..]) {
                    let condition = self.value(condition, Typing::Known);
                    return quote!(assert!(#condition));
                }
                if let Some(print) =
                    intrinsic.and_then(|intrinsic| self.print(intrinsic, arguments))
                {
                    return print;
                }
                if let Some(print) = intrinsic.and_then(|_| self.print_chain(expr)) {
                    return print;
                }
                let call = self.library_form(
                    *id,
                    &["rust_fallible", "rust_statement", "rust"],
                    arguments,
                    None,
                    expr.span,
                );
                if !mapping.has("rust_fallible") {
                    return if expr.ty.is_reference() && !mapping.has("rust_statement") {
                        quote!(_ = #call)
                    } else {
                        call
                    };
                }
                call
            }
            ExprKind::Call(..) | ExprKind::Delete { .. } => return self.value(expr, Typing::Open),
            // `_ =` would leave a variable its value.
            ExprKind::Move(_) if !is_plain(program, &expr.ty) => {
                let value = self.value(expr, Typing::Open);
                return quote!(drop(#value));
            }
            _ => {
                let value = self.value(expr, Typing::Open);
                return quote!(_ = #value);
            }
        };
        let propagates = self.function.is_some_and(|id| {
            self.plan.returning_result.contains(&id)
                || program[id].throws && self.plan.able_to_propagate.contains(&id)
        });
        if propagates && must_succeed(program, expr) {
            quote!(#result?)
        } else {
            quote!(cuda::status(#result))
        }
    }

    /// What a `return` does first, and what it gives.
    pub fn returned(&mut self, value: Option<&Expr>) -> (Option<Rust>, Option<Rust>) {
        let result =
            self.current().map_or_else(Type::void, |function| function.result.unqualified());
        let effect = value
            .filter(|_| result.is_void())
            .map(|value| self.effect(value))
            .map(|effect| quote!(#effect;));
        let value = match value.filter(|_| !result.is_void()) {
            None if result.is_void() => None,
            value if self.buffer(RESULT).is_some() => self.owned_value(RESULT, &result, value),
            None => {
                Some(self.value(&Expr::new(ExprKind::Zero, result, Span::default()), Typing::Known))
            }
            Some(Expr { kind: ExprKind::Load(place) | ExprKind::Move(place), .. })
                if matches!(place.kind, ExprKind::Local(_))
                    && !is_plain(self.program, &place.ty) =>
            {
                Some(self.place(place, Access::Read))
            }
            Some(value) if result.is_reference() => {
                Some(self.converted(value, &result, Typing::Known))
            }
            Some(value) => Some(self.initial_value(value, &result, Typing::Known)),
        };
        if !self
            .function
            .is_some_and(|id| self.plan.returning_result.contains(&id) || self.program[id].throws)
        {
            return (effect, value);
        }
        let value = value.unwrap_or_else(|| quote!(()));
        (effect, Some(quote!(Ok(#value))))
    }

    fn labeled(
        &mut self,
        label: LabelId,
        is_loop: bool,
        body: impl FnOnce(&mut Self) -> Rust,
    ) -> Rust {
        let original = self.current().and_then(|function| function[label].name.as_deref());
        let name = variant(
            &snake(original.unwrap_or(if is_loop { "outer" } else { "block" })),
            |candidate| {
                !self.targets.iter().any(|target| {
                    self.known.labels.contains(&target.label) && target.name.ident == candidate
                })
            },
        );
        let name = syn::Lifetime::new(&format!("'{name}"), proc_macro2::Span::call_site());
        self.targets.push(Target { label, name: name.clone(), is_loop, is_attempt: false });
        let depth = self.bindings.len();
        let body = body(self);
        self.bindings.truncate(depth);
        self.targets.pop();
        if self.known.labels.contains(&label) { quote!(#name: #body) } else { body }
    }

    fn jump_label(&mut self, label: LabelId, span: Span) -> Option<Rust> {
        let Some(position) = self.targets.iter().rposition(|target| target.label == label) else {
            return Some(self.fail(Code::Internal, span, "a jump leaves no enclosing statement"));
        };
        let target = &self.targets[position];
        if target.is_loop && position + 1 == self.targets.len() {
            return None;
        }
        self.needs.labels.insert(label);
        let name = &target.name;
        Some(quote!(#name))
    }

    fn repetition(&mut self, repeated: &Loop) -> Rust {
        let head = match &repeated.kind {
            LoopKind::For { condition: None, .. } => quote!(loop),
            LoopKind::For { condition: Some(condition), .. } => {
                let condition = self.value(condition, Typing::Known);
                quote!(while #condition)
            }
            LoopKind::Counted(range) => self.counted_head(range, &repeated.body),
            LoopKind::Each(variable, range) => self.each_head(*variable, range, &repeated.body),
            LoopKind::DoWhile(condition) => {
                self.fail(Code::Internal, condition.span, "a loop was not rewritten")
            }
        };
        let unroll = repeated.unroll.filter(|_| self.on_device).map(|count| {
            let count = count.and_then(|count| u32::try_from(count).ok());
            let count = count.map(proc_macro2::Literal::u32_unsuffixed);
            quote!(unroll!(#count);)
        });
        let body = self.block_content(&repeated.body);
        quote!(#head { #unroll #body })
    }

    fn counted_head(&mut self, range: &CountedRange, body: &Block) -> Rust {
        let is_loose = self.is_loose(&range.start) && self.is_loose(&range.end);
        let typing = match () {
            _ if !is_loose => Typing::Known,
            _ if self.known.annotated.contains(&range.variable) => Typing::Exact,
            _ => Typing::Open,
        };
        if typing == Typing::Open && primitive_name(self.program, &range.start.ty) == Some("i32") {
            self.loosely_typed.insert(range.variable);
        }
        let (start, end) =
            (self.value(&range.start, typing), self.value(&range.end, Typing::Known));
        let mut values =
            if range.is_inclusive { quote!((#start..=#end)) } else { quote!((#start..#end)) };
        if range.is_reversed {
            values = quote!((#values.rev()));
        }
        if let Some(stride) = &range.stride {
            let stride = self.converted(stride, &Type::int(IntKind::UnsignedLong), Typing::Known);
            values = quote!((#values.step_by(#stride)));
        }
        // Loops may share a counter that only some of them read.
        let is_read = mention_count(Child::Statements(&body.statements), range.variable) > 0;
        let variable = Variable::Local(range.variable);
        let was_mutable = self.known.mutable.remove(&variable);
        let pattern = if is_read { self.bind_local(range.variable) } else { quote!(_) };
        self.known.mutable.extend(was_mutable.then_some(variable));
        quote!(for #pattern in #values)
    }

    fn each_head(&mut self, variable: LocalId, range: &Expr, body: &Block) -> Rust {
        let ty = self.current().map_or_else(Type::void, |function| function[variable].ty.clone());
        if let Some(values) = self.linked_elements(range, &ty) {
            let pattern = self.bind_local(variable);
            return quote!(for #pattern in (#values));
        }
        // Rust's iterators borrow the container, so they serve only if the body cannot reach it.
        let holder = self.holder(range);
        let is_private = holder
            .is_some_and(|local| mention_count(Child::Statements(&body.statements), local) == 0);
        let access = if ty.is_reference() { Access::through(&ty) } else { Access::Read };
        let container = self.place(range, access);
        let iterator = if access == Access::Write {
            quote!(#container.iter_mut())
        } else {
            quote!(#container.iter())
        };
        let addresses = (!is_private).then(|| self.prelude_function("addresses"));
        let values = match (addresses, ty.is_reference(), is_plain(self.program, &ty)) {
            (None, true, _) => {
                self.borrowed.insert(variable);
                iterator
            }
            (None, false, true) => quote!(#iterator.copied()),
            (None, false, false) => quote!(#iterator.cloned()),
            (Some(addresses), true, _) if access == Access::Write => {
                quote!(#addresses(#iterator.into_slice()).map(ConstPtr::cast_mut))
            }
            (Some(addresses), true, _) => quote!(#addresses(#iterator.as_slice())),
            (Some(addresses), false, true) => {
                quote!(#addresses(#iterator.as_slice()).map(|element| *element))
            }
            (Some(addresses), false, false) => {
                quote!(#addresses(#iterator.as_slice()).map(|element| (*element).clone()))
            }
        };
        let pattern = self.bind_local(variable);
        quote!(for #pattern in (#values))
    }

    /// A `match`, with each arm's body written by `body`.
    pub fn selection(
        &mut self,
        value: &Expr,
        arms: &[Arm],
        body: fn(&mut Self, &Block) -> Rust,
    ) -> Rust {
        let (ty, value) = (&value.ty, self.value(value, Typing::Open));
        let mut written = Vec::new();
        for arm in arms {
            let patterns: Vec<_> = arm.values.iter().map(|case| self.pattern(case, ty)).collect();
            let body = body(self, &arm.body);
            written.push(if patterns.is_empty() {
                quote!(_ => #body)
            } else {
                quote!(#(#patterns)|* => #body)
            });
        }
        let default = arms.iter().all(|arm| !arm.values.is_empty()).then(|| quote!(_ => {}));
        quote!(match #value { #(#written)* #default })
    }

    fn pattern(&mut self, case: &CaseValue, ty: &Type) -> Rust {
        let written = without_conversions(&case.spelling);
        let is_named = match &written.kind {
            ExprKind::Enumerator(..) => true,
            ExprKind::Load(place) => {
                matches!(place.kind, ExprKind::Global(id) if super::global::is_const_item(&self.program[id]))
            }
            _ => false,
        };
        if is_named && super::types::is_same_in_rust(self.program, &written.ty, ty) {
            return self.value(written, Typing::Known);
        }
        super::literal::number(case.value)
    }
}
