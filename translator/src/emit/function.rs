//! Functions: signatures, bodies, and the `todo!` that stands for one that cannot be translated.

use super::comments::Pending;
use super::literal::{Typing, number};
use super::plan::Plan;
use super::writer::{Binding, Rust, Writer};
use crate::analysis::buffers::{Buffer, RESULT};
use crate::analysis::flow::completes;
use crate::analysis::liveness::Liveness;
use crate::analysis::ownership::owns_memory;
use crate::analysis::places::{Variable, points_to_mutable};
use crate::analysis::uses::Item;
use crate::diagnostics::Diagnostic;
use crate::ir::*;
use quote::{format_ident, quote};

/// The function, and the writer that knows what it mentions and why it failed.
pub fn write_function<'a>(plan: &'a Plan<'a>, id: FunctionId) -> (Rust, Writer<'a>) {
    let program = plan.program_of(Item::Function(id));
    let function = &program[id];
    let is_buffer = |local| plan.buffers.get(id, local).is_some();
    let liveness = function.block().map(|body| Liveness::of(program, function, body, &is_buffer));
    let fresh = || Writer {
        liveness: liveness.clone().unwrap_or_default(),
        ..Writer::new(plan, Item::Function(id))
    };
    let errors = match &function.body {
        Body::Defined(body) => {
            let mut writer = fresh();
            // What one writing learns can change the next, as when an annotation spares another.
            for _ in 0..2 {
                writer.definition(id, body);
                let mut known = writer.needs;
                known.annotated.extend(writer.known.annotated);
                known.early_shared.extend(writer.known.early_shared);
                writer = Writer { known, ..fresh() };
            }
            let rust = writer.definition(id, body);
            if writer.errors.is_empty() {
                return (rust, writer);
            }
            writer.errors
        }
        Body::Failed(reasons) => reasons.clone(),
        Body::Missing => Vec::new(),
    };
    let mut writer = fresh();
    let rust = writer.placeholder_definition(id, &errors);
    (rust, Writer { errors, ..writer })
}

impl Writer<'_> {
    fn definition(&mut self, id: FunctionId, body: &Block) -> Rust {
        let function = &self.program[id];
        self.comments = Pending::within(self.plan.sources, function.declaration.span);
        body.walk_exprs(&mut |expr| {
            if let ExprKind::Local(local) = expr.kind {
                *self.mentions_left.entry(local).or_default() += 1;
            }
        });
        self.shadowing = crate::analysis::shadowing::Shadowing::new(body);
        let signature = self.signature(id);
        let queue = self.known.queue.then(|| quote!(let queue = cuda::queue();));
        let overlap = self.overlap_request(id);
        let mut prologue = self.parameter_remarks(function);
        for &parameter in function
            .call_parameters()
            .iter()
            .filter(|&&local| super::types::is_atomic(self.program, &function[local].ty))
        {
            let name = self.binding(Variable::Local(parameter)).map(|binding| binding.name.clone());
            let mutability =
                self.known.mutable.contains(&Variable::Local(parameter)).then(|| quote!(mut));
            prologue.extend(quote!(let #mutability #name = Atomic::new(#name);));
        }
        for shared in self.known.early_shared.clone() {
            prologue.extend(self.static_declaration(shared));
        }
        let statements = self.tail_statements(body);
        // Nothing may follow the function's value, so the comments that are left over open the body.
        let late_comments = self.comments_before(body.span.file, u32::MAX);
        if self.liveness.has_dead_store {
            self.needs.allowed_lints.insert("unused_assignments");
        }
        let lints = self.needs.allowed_lints.iter().map(|lint| format_ident!("{lint}"));
        let allowance = (lints.len() > 0).then(|| quote!(#[allow(#(#lints),*)]));
        quote!(#allowance #signature { #overlap #queue #prologue #late_comments #statements })
    }

    fn placeholder_definition(&mut self, id: FunctionId, errors: &[Diagnostic]) -> Rust {
        let signature = self.signature(id);
        let original = self.plan.sources.text(self.program[id].declaration.span);
        let original = original.lines().map(|line| super::comments::marker(&format!("// {line}")));
        let reason = errors
            .first()
            .map(|first| format!("{}: {}", first.code.as_str(), first.message))
            .unwrap_or_default();
        let reason = reason.replace('{', "{{").replace('}', "}}");
        quote!(#signature { #(#original)* todo!(#reason) })
    }

    fn signature(&mut self, id: FunctionId) -> Rust {
        let (plan, function) = (self.plan, &self.program[id]);
        let name = plan.names.get(Item::Function(id));
        let mut parameters: Vec<_> =
            function.call_parameters().iter().map(|&local| self.parameter(id, local)).collect();
        if let Some(rank) = plan.work_items.rank(id).map(number) {
            let has_receiver = self.bindings.first().is_some_and(|first| first.name == "self");
            let item = if self.known.item { quote!(item) } else { quote!(_item) };
            parameters.insert(usize::from(has_receiver), quote!(#item: NdItem<#rank>));
        }
        let result = (!function.result.is_void())
            .then(|| self.variable_type(RESULT, &function.result.unqualified()));
        let value = result.clone().unwrap_or_else(|| quote!(()));
        let result = match () {
            _ if function.throws => Some(quote!(Result<#value, exception::Thrown>)),
            _ if plan.returning_result.contains(&id) => Some(quote!(rsycl::Result<#value>)),
            _ if self.program.uncaught == Some(id) => Some(quote!(!)),
            _ => result,
        };
        let (attribute, result) = (self.attribute(function), result.into_iter());
        let safety = (!plan.safe.contains(&id)).then(|| quote!(unsafe));
        let (generics, bounds) = (self.generic_parameters(false), self.kernel_bounds());
        quote!(#attribute pub #safety fn #name #generics(#(#parameters),*) #(-> #result)* #bounds)
    }

    fn parameter(&mut self, id: FunctionId, local: LocalId) -> Rust {
        let function = &self.program[id];
        let ty = &function[local].ty;
        if self.is_text_parameter(local) {
            let pattern = self.bind_local(local);
            return quote!(#pattern: &str);
        }
        if let Some(Buffer::Slice { is_mutable }) = self.buffer(local) {
            let (pattern, ty) = (self.bind_local(local), self.slice_type(ty, is_mutable));
            return quote!(#pattern: #ty);
        }
        let Some(referent) = ty.pointee().filter(|_| self.plan.references.is_borrowed(id, local))
        else {
            if function.space == ExecutionSpace::Kernel
                && !crate::analysis::ownership::is_plain(self.program, ty)
            {
                self.unsupported(
                    function[local].span,
                    "a kernel parameter that has a destructor or a copy constructor",
                );
                return Rust::from_iter([self.bind_local(local), quote!(: ())]);
            }
            // An atomic takes the place of a volatile parameter before anything can change it.
            let variable = Variable::Local(local);
            let is_replaced =
                super::types::is_atomic(self.program, ty) && self.known.mutable.remove(&variable);
            let (pattern, ty) = (self.bind_local(local), self.ty(&ty.unqualified()));
            self.known.mutable.extend(is_replaced.then_some(variable));
            return quote!(#pattern: #ty);
        };
        self.borrowed.insert(local);
        let borrow = if points_to_mutable(ty) { quote!(&mut) } else { quote!(&) };
        let has_object = matches!(function.kind, FunctionKind::Method | FunctionKind::Destructor);
        if has_object && function.parameters[0] == local {
            self.bindings.push(Binding {
                variable: Variable::Local(local),
                name: format_ident!("self"),
                loop_depth: 0,
            });
            return quote!(#borrow self);
        }
        let (pattern, referent) = (self.bind_local(local), self.ty(referent));
        quote!(#pattern: #borrow #referent)
    }

    fn attribute(&mut self, function: &Function) -> Option<Rust> {
        if function.space == ExecutionSpace::Kernel {
            let options = ["max_group_size", "min_groups"].into_iter().zip(&function.launch_bounds);
            let options = options.filter_map(|(option, bound)| {
                let value = evaluate_integer(self.program, bound).filter(|&bound| bound > 0);
                let bound = value.map(number).or(self.generic_constant(bound))?;
                let option = format_ident!("{option}");
                Some(quote!(#option = #bound))
            });
            let mut options: Vec<_> = options.collect();
            let restricted = function.parameters.iter().filter(|&&local| {
                // `#[kernel]` knows a pointer by its spelling.
                function[local].ty.alias.is_none()
                    && self.function.is_some_and(|id| self.plan.restricted.contains(&(id, local)))
            });
            let names =
                restricted.filter_map(|&local| Some(&self.binding(Variable::Local(local))?.name));
            let names: Vec<_> = names.collect();
            options.extend((!names.is_empty()).then(|| quote!(restrict(#(#names),*))));
            options.extend(self.kernel_instances());
            return Some(if options.is_empty() {
                quote!(#[kernel])
            } else {
                quote!(#[kernel(#(#options),*)])
            });
        }
        match function.inlining {
            Inlining::Unspecified | Inlining::Forwarding | Inlining::Closure => None,
            Inlining::Hint => Some(quote!(#[inline])),
            Inlining::Always => Some(quote!(#[inline(always)])),
            Inlining::Never => Some(quote!(#[inline(never)])),
        }
    }

    /// A block's statements, where its end is the end of the function.
    fn tail_statements(&mut self, block: &Block) -> Rust {
        let depth = self.bindings.len();
        self.comments.start_block();
        let gives_value = self.current().is_some_and(|function| !function.result.is_void());
        let (last, rest) = match block.statements.split_last() {
            Some((last, rest)) if is_tail(self.program, last, gives_value) => (Some(last), rest),
            _ => (None, &block.statements[..]),
        };
        let mut out = self.statements(rest);
        out.extend(last.map(|last| self.comments_around(last, None)));
        let is_compound = last.is_some_and(|last| !matches!(last.kind, StmtKind::Return(_)));
        if !is_compound {
            let end = block.span.end
                + super::comments::rest_of_line(self.plan.sources, block.span).len() as u32;
            let is_whole = self
                .current()
                .and_then(Function::block)
                .is_some_and(|body| body.span == block.span);
            out.extend(
                self.comments_before(block.span.file, if is_whole { end } else { block.span.end }),
            );
        }
        out.extend(match last.map(|last| &last.kind) {
            Some(StmtKind::If(condition, then, Some(otherwise))) => {
                let (condition, then, otherwise) = (
                    self.value(condition, Typing::Known),
                    self.tail_block(then),
                    self.tail_block(otherwise),
                );
                quote!(if #condition #then else #otherwise)
            }
            Some(StmtKind::Match(value, arms)) => self.selection(value, arms, Self::tail_block),
            Some(StmtKind::Return(value)) => {
                let (effect, value) = self.returned(value.as_ref());
                quote!(#effect #value)
            }
            _ if !completes(self.program, &block.statements) => Rust::new(),
            _ if self
                .current()
                .is_some_and(|function| owns_memory(self.program, &function.result)) =>
            {
                quote!(unreachable!())
            }
            // `main` returns 0 here. Any other function's result is indeterminate.
            _ => self.returned(None).1.unwrap_or_default(),
        });
        self.bindings.truncate(depth);
        out
    }

    fn tail_block(&mut self, block: &Block) -> Rust {
        let statements = self.tail_statements(block);
        quote!({ #statements })
    }
}

/// Whether the function's last statement reads better as its value.
fn is_tail(program: &Program, last: &Stmt, gives_value: bool) -> bool {
    match &last.kind {
        StmtKind::Return(_) => true,
        StmtKind::If(..) | StmtKind::Match(..) => {
            gives_value && !completes(program, std::slice::from_ref(last))
        }
        _ => false,
    }
}
