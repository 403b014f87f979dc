//! Calls of the program's own functions, pointers to them, and kernel launches.

use super::literal::Typing;
use super::place::Access;
use super::writer::{Rust, Writer};
use crate::analysis::buffers::Buffer;
use crate::analysis::ownership::is_plain;
use crate::analysis::uses::Item;
use crate::analysis::work_items::signature;
use crate::diagnostics::Code;
use crate::ir::*;
use crate::source::Span;
use quote::quote;

impl Writer<'_> {
    pub fn call(&mut self, callee: &Callee, arguments: &[Expr], whole: &Expr) -> Rust {
        let id = match callee {
            Callee::Direct(id) => *id,
            Callee::Indirect(pointer) => {
                let takes_item = pointer
                    .ty
                    .pointee_signature()
                    .is_some_and(|called| self.plan.work_items.item_signatures.contains(called));
                let item = takes_item.then(|| self.work_item(whole.span));
                return self.call_through(pointer, item, arguments);
            }
        };
        let function = &self.program[id];
        if function.is_intrinsic("raise") {
            self.needs.has_unsafe_call = true;
            return self.raise(whole.span);
        }
        if function.declaration.mapping.is_some() {
            return self.library_value(id, arguments, whole);
        }
        if function.space == ExecutionSpace::Kernel {
            return self.unsupported(whole.span, "a call of a kernel without a launch");
        }
        let mut values = self.arguments(id, arguments, whole.span);
        let item = self.plan.work_items.rank(id).map(|_| self.work_item(whole.span));
        let call = if function.kind == FunctionKind::Method
            && self.plan.references.is_borrowed(id, function.parameters[0])
        {
            let (name, receiver) =
                (self.item_name(Item::Function(id), whole.span), values.remove(0));
            let values = item.into_iter().chain(values);
            let generics = self.generic_arguments(id);
            quote!(#receiver.#name #generics(#(#values),*))
        } else {
            let (path, values) =
                (self.function_path(id, whole.span), item.into_iter().chain(values));
            quote!(#path(#(#values),*))
        };
        if function.throws {
            self.needs.has_unsafe_call |= !self.current().is_some_and(|caller| caller.throws);
            return self.unless_thrown(call, whole.span);
        }
        let propagation = self.plan.returning_result.contains(&id).then(|| quote!(?));
        quote!((#call #propagation))
    }

    fn call_through(&mut self, pointer: &Expr, item: Option<Rust>, arguments: &[Expr]) -> Rust {
        let function = self.value(pointer, Typing::Exact);
        let values: Vec<_> = item
            .into_iter()
            .chain(arguments.iter().map(|argument| self.value(argument, Typing::Known)))
            .collect();
        quote!((#function.unwrap()(#(#values),*)))
    }

    pub fn function_path(&mut self, id: FunctionId, span: Span) -> Rust {
        let name = self.item_name(Item::Function(id), span);
        let generics = self.generic_arguments(id);
        let Some(parent) = self.class_of(id) else {
            self.needs.callees.insert(name.to_string());
            return quote!(#name #generics);
        };
        quote!(#parent::#name #generics)
    }

    /// A borrowed receiver is given as its place.
    fn arguments(&mut self, id: FunctionId, arguments: &[Expr], span: Span) -> Vec<Rust> {
        let function = &self.program[id];
        let parameters = function.call_parameters();
        if arguments.len() > parameters.len() {
            self.unsupported(span, "a call of a variadic function that nothing defines");
        }
        let argument = |(position, (&parameter, argument)): (usize, (&LocalId, &Expr))| {
            // A generic callee's types are in terms of its own parameters.
            let declared = if self.is_generic() { &argument.ty } else { &function[parameter].ty };
            if self.plan.texts.contains(&(id, parameter)) {
                return self.text(argument);
            }
            if let Some(Buffer::Slice { is_mutable }) = self.plan.buffers.get(id, parameter) {
                return self.slice(argument, is_mutable, false);
            }
            let (ExprKind::AddressOf(place), true) =
                (&argument.kind, self.plan.references.is_borrowed(id, parameter))
            else {
                return match declared.is_reference() {
                    true => self.converted(argument, declared, Typing::Known),
                    false => self.initial_value(argument, &declared.unqualified(), Typing::Known),
                };
            };
            let access = Access::through(declared);
            let rust = self.place(place, access);
            match (&place.kind, access) {
                _ if position == 0 && function.kind == FunctionKind::Method => rust,
                (ExprKind::Deref(pointer), _) if self.borrowed_local(pointer).is_some() => {
                    quote!(__reborrowed(#rust))
                }
                (_, Access::Write) => quote!((&mut #rust)),
                (_, Access::Read) => quote!((&#rust)),
            }
        };
        parameters.iter().zip(arguments).enumerate().map(argument).collect()
    }

    pub fn function_pointer(&mut self, id: FunctionId, expr: &Expr, typing: Typing) -> Rust {
        let function = &self.program[id];
        let signature = signature(function);
        let is_kernel = function.space == ExecutionSpace::Kernel;
        if is_kernel != self.plan.work_items.kernel_signatures.contains(&signature)
            || is_kernel && self.on_device
        {
            return self
                .unsupported(expr.span, "a pointer type that leads to both kernels and functions");
        }
        if !self.on_device
            && !is_kernel
            && self.plan.work_items.item_signatures.contains(&signature)
        {
            return self.unsupported(
                expr.span,
                "a pointer type that leads to both host and device functions",
            );
        }
        if function.is_variadic {
            return self.unsupported(expr.span, "a pointer to a variadic function");
        }
        let code = if function.declaration.mapping.is_some() {
            self.library_closure(id, expr.span)
        } else {
            self.function_path(id, expr.span)
        };
        if typing == Typing::Known {
            return quote!((Some(#code)));
        }
        let ty = self.function_type(&signature);
        quote!((Some::<#ty>(#code)))
    }

    /// A `Result<()>`.
    pub fn launch(&mut self, launch: &Launch) -> Rust {
        let span = launch.grid.span;
        if self.on_device {
            return self.fail(
                Code::UnsupportedOnDevice,
                span,
                "a launch from device code is not supported",
            );
        }
        if let Some(argument) =
            launch.arguments.iter().find(|argument| !is_plain(self.program, &argument.ty))
        {
            return self.unsupported(
                argument.span,
                "a kernel argument that has a destructor or a copy constructor",
            );
        }
        let is_default = |part: &&Expr| is_zero(self.program, part);
        let queue = match launch.stream.as_ref().filter(|stream| !is_default(stream)) {
            Some(stream) => self.value(stream, Typing::Exact),
            None => self.queue(),
        };
        let (grid, block) = (self.extent(&launch.grid), self.extent(&launch.block));
        let bytes = launch
            .shared_bytes
            .as_ref()
            .filter(|bytes| !is_default(bytes))
            .map(|bytes| self.offset(bytes))
            .into_iter();
        let kernel = match &launch.kernel {
            Callee::Direct(id) => {
                let (path, values) =
                    (self.function_path(*id, span), self.arguments(*id, &launch.arguments, span));
                quote!(#path(#(#values),*))
            }
            Callee::Indirect(pointer) => self.call_through(pointer, None, &launch.arguments),
        };
        quote!((#queue.parallel_for(NdRange::from_groups(#grid, #block)#(.with_local_memory(#bytes))*, #kernel)))
    }

    fn extent(&mut self, extent: &Expr) -> Rust {
        match extent.ty.kind() {
            TypeKind::Float(_) => {
                self.converted(extent, &Type::int(IntKind::UnsignedInt), Typing::Open)
            }
            TypeKind::Record(_) => self.value(extent, Typing::Exact),
            _ => self.offset(extent),
        }
    }
}

/// A literal zero, or a handle made from one.
fn is_zero(program: &Program, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Null | ExprKind::Zero | ExprKind::Integer(0, _) => true,
        ExprKind::Convert(inner) => is_zero(program, inner),
        ExprKind::Call(Callee::Direct(id), arguments)
            if program[*id].kind == FunctionKind::Constructor =>
        {
            !arguments.is_empty() && arguments.iter().all(|argument| is_zero(program, argument))
        }
        _ => false,
    }
}
