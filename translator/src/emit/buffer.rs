//! The host's pointers and arrays that are a `Vec`, a Rust array or a slice.

use super::literal::Typing;
use super::place::Access;
use super::writer::{Rust, Writer};
use crate::analysis::buffers::{Buffer, Fresh, View, freed_pointer, whole_variable};
use crate::analysis::null_tests::Guard;
use crate::analysis::places::{points_to_mutable, without_added_const};
use crate::analysis::sizes::element_count;
use crate::diagnostics::Code;
use crate::ir::*;
use quote::quote;

impl Writer<'_> {
    pub fn buffer(&self, local: LocalId) -> Option<Buffer> {
        self.plan.buffers.get(self.function?, local).filter(|_| !self.is_text_parameter(local))
    }

    /// The buffer whose first element `pointer` points to.
    pub fn whole_buffer(&self, pointer: &Expr) -> Option<(LocalId, Buffer)> {
        whole_variable(pointer).and_then(|id| Some((id, self.buffer(id)?)))
    }

    /// Writing through a slice needs no `mut` on its name.
    fn buffer_name(&mut self, pointer: &Expr, access: Access) -> Option<(Rust, Buffer)> {
        let (id, kind) = self.whole_buffer(pointer)?;
        let access = if matches!(kind, Buffer::Slice { .. }) { Access::Read } else { access };
        let variable = Expr::new(ExprKind::Local(id), pointer.ty.clone(), pointer.span);
        Some((self.place(&variable, access), kind))
    }

    /// `pointer[index]`, or with no index, `*pointer`.
    pub fn buffer_element(
        &mut self,
        pointer: &Expr,
        index: Option<&Expr>,
        access: Access,
    ) -> Option<Rust> {
        let (name, _) = self.buffer_name(pointer, access)?;
        let index = index.map_or(quote!(0), |index| self.length(index));
        Some(quote!((#name[#index])))
    }

    /// The address of a buffer's first element, as the pointer type `target`.
    pub fn buffer_address(&mut self, pointer: &Expr, target: &Type) -> Option<Rust> {
        let (_, kind) = self.whole_buffer(pointer)?;
        let is_mutable = points_to_mutable(target) && kind != Buffer::Slice { is_mutable: false };
        let (name, _) = self.buffer_name(pointer, Access::Read)?;
        let address = match (kind, is_mutable) {
            (Buffer::Vector, true) => quote!((#name.data())),
            (Buffer::Vector, false) => quote!((#name.const_data())),
            (_, true) => quote!((Ptr::new(#name.as_mut_ptr()))),
            (_, false) => quote!((ConstPtr::new(#name.as_ptr()))),
        };
        Some(self.adapt_pointer(address, pointer.ty.pointee()?, is_mutable, target))
    }

    /// Rust borrows a slice again for a call, but would move it to a variable.
    pub fn slice(&mut self, pointer: &Expr, is_mutable: bool, is_stored: bool) -> Rust {
        let view = View::of(self.program, pointer)
            .filter(|view| view.offsets.iter().all(|offset| offset.ty.is_arithmetic()));
        let Some(View { variable, offsets }) = view else {
            return self.fail(Code::Internal, pointer.span, "a slice has no buffer to view");
        };
        let is_slice = matches!(self.buffer(variable), Some(Buffer::Slice { .. }));
        let access = if is_mutable && !is_slice { Access::Write } else { Access::Read };
        let variable = Expr::new(ExprKind::Local(variable), pointer.ty.clone(), pointer.span);
        let name = self.place(&variable, access);
        let borrow = if is_mutable { quote!(&mut) } else { quote!(&) };
        let offsets: Vec<_> = offsets.into_iter().map(|offset| self.length(offset)).collect();
        match &offsets[..] {
            [] if is_stored => quote!((#borrow #name[..])),
            [] if is_slice => name,
            [] => quote!((#borrow #name)),
            _ => quote!((#borrow #name[(#(#offsets)+*)..])),
        }
    }

    pub fn slice_type(&mut self, pointer: &Type, is_mutable: bool) -> Rust {
        let element = pointer.pointee().map(|element| self.ty(element));
        if is_mutable { quote!(&mut [#element]) } else { quote!(&[#element]) }
    }

    /// The type of a variable or a result, which may be a `Vec`.
    pub fn variable_type(&mut self, id: LocalId, ty: &Type) -> Rust {
        match ty.pointee().filter(|_| self.buffer(id) == Some(Buffer::Vector)) {
            Some(element) => {
                let element = self.ty(element);
                quote!(Vec<#element>)
            }
            None => self.ty(ty),
        }
    }

    pub fn buffer_declaration(&mut self, id: LocalId, ty: &Type, value: &Expr) -> Option<Rust> {
        let mut annotation = None;
        let value = match self.buffer(id)? {
            Buffer::Slice { is_mutable } => self.slice(value, is_mutable, true),
            Buffer::Array => self.array_value(ty, value)?,
            _ if self.liveness.deferred.contains(&id) => return None,
            _ => {
                if matches!(Fresh::of(self.program, value), Some(Fresh::Nothing)) {
                    let ty = self.variable_type(id, ty);
                    annotation = Some(quote!(: #ty));
                }
                self.owned_value(id, ty, Some(value))?
            }
        };
        let pattern = self.bind_local(id);
        Some(quote!(let #pattern #annotation = #value;))
    }

    fn array_value(&mut self, ty: &Type, value: &Expr) -> Option<Rust> {
        let TypeKind::Array(element, length) = ty.kind() else { return None };
        let ExprKind::Aggregate(elements) = &value.kind else {
            let (zero, length) = (self.zero_element(element), self.array_length(length));
            return Some(quote!([#zero; #length]));
        };
        let typings = std::iter::once(Typing::Exact).chain(std::iter::repeat(Typing::Known));
        let values: Vec<_> = (elements.iter().zip(typings))
            .map(|(each, typing)| self.initial_value(each, &element.unqualified(), typing))
            .collect();
        Some(quote!([#(#values),*]))
    }

    fn zero_element(&mut self, element: &Type) -> Rust {
        let zero = Expr::new(ExprKind::Zero, element.unqualified(), Default::default());
        self.value(&zero, Typing::Exact)
    }

    /// What is given to `owner`, of the pointer type `ty`, if that is a `Vec`. One with no memory is null.
    pub fn owned_value(&mut self, owner: LocalId, ty: &Type, value: Option<&Expr>) -> Option<Rust> {
        let element = ty.pointee().filter(|_| self.buffer(owner) == Some(Buffer::Vector))?;
        let Some(value) = value else { return Some(quote!((Vec::new()))) };
        if let Some((name, _)) = self.buffer_name(value, Access::Read) {
            return Some(name);
        }
        let Some((fresh, size)) = Fresh::of(self.program, value).zip(self.program.size_of(element))
        else {
            return Some(self.fail(Code::Internal, value.span, "an owner is given no new memory"));
        };
        let count = match fresh {
            Fresh::Nothing => return self.owned_value(owner, ty, None),
            Fresh::Result(_) => return Some(self.value(without_added_const(value), Typing::Known)),
            Fresh::Elements(count) => self.length(count),
            Fresh::Bytes(bytes) => match element_count(self.program, bytes, size) {
                Some(count) => self.length(&count),
                None => {
                    let (bytes, size) = (
                        self.value(bytes, Typing::Exact),
                        self.size_query("size_of", &element.unqualified(), Some(size)),
                    );
                    quote!(#bytes.div_ceil(#size))
                }
            },
        };
        let zero = self.zero_element(element);
        if !self.plan.buffers.is_tested(self.function?, owner) {
            return Some(quote!(vec![#zero; #count]));
        }
        let allocate = self.prelude_function("try_vec");
        Some(quote!((#allocate(#zero, #count))))
    }

    /// The `Vec` that stands for a pointer which is compared with null.
    pub fn tested_owner(&mut self, pointer: &Expr) -> Option<Rust> {
        self.whole_buffer(pointer).filter(|&(_, kind)| kind == Buffer::Vector)?;
        Some(self.buffer_name(pointer, Access::Read)?.0)
    }

    /// What is left of a guard that tests a slice or a `&str` for null, which those never are.
    pub fn shortened_guard(&mut self, statement: &Stmt) -> Option<Rust> {
        let guard = Guard::of(self.program, statement)?;
        let is_never_null = |local| {
            self.is_text_parameter(local)
                || matches!(self.buffer(local), Some(Buffer::Slice { .. }))
        };
        guard.terms.iter().find(|(_, local)| local.is_some_and(is_never_null))?;
        let Some(condition) = guard.condition(is_never_null) else { return Some(Rust::new()) };
        let condition = self.value(&condition, Typing::Known);
        let StmtKind::If(_, body, _) = &statement.kind else {
            return Some(quote!(assert!(#condition);));
        };
        let body = self.block(body);
        Some(quote!(if #condition #body))
    }

    /// What the statement `expr` becomes if it frees a `Vec`, which its scope's end does in any case.
    pub fn buffer_release(&mut self, expr: &Expr) -> Option<Rust> {
        let pointer = freed_pointer(self.program, expr)?;
        let is_last = self.is_last_use(self.whole_buffer(pointer)?.0);
        let (name, _) = self.buffer_name(pointer, Access::Read)?;
        Some(if is_last { quote!(drop(#name);) } else { Rust::new() })
    }

    fn length(&mut self, count: &Expr) -> Rust {
        self.converted(count, &Type::int(IntKind::UnsignedLong), Typing::Known)
    }
}
