//! Places, and the three things done with one: a load, a store, and taking its address.

use super::expression::without_const;
use super::global::{is_const_item, is_device_variable, is_late};
use super::literal::Typing;
use super::names::field_names;
use super::plan::is_shared;
use super::types::is_atomic;
use super::writer::{Rust, Writer};
use crate::analysis::ownership::{has_destructor, is_plain};
use crate::analysis::places::*;
use crate::analysis::sides::is_constant;
use crate::analysis::uses::Item;
use crate::diagnostics::Code;
use crate::ir::*;
use crate::source::Span;
use quote::{format_ident, quote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Access {
    Read,
    Write,
}

impl Access {
    /// What a pointer or reference of this type needs of its place.
    pub fn through(ty: &Type) -> Self {
        if points_to_mutable(ty) { Access::Write } else { Access::Read }
    }
}

impl Writer<'_> {
    pub fn place(&mut self, place: &Expr, access: Access) -> Rust {
        match &place.kind {
            ExprKind::Local(id) => {
                let name = self.variable(Variable::Local(*id), access, place.span);
                if self.aligned.contains(id) { quote!((#name.0)) } else { name }
            }
            ExprKind::Global(id) => self.global(*id, access, place.span),
            // A block makes a copy to write to, where Rust would write to the original.
            ExprKind::Temporary(value)
                if access == Access::Write
                    && matches!(value.kind, ExprKind::Load(_) | ExprKind::Move(_)) =>
            {
                let value = self.value(value, Typing::Exact);
                quote!(({ #value }))
            }
            ExprKind::Temporary(value) => self.value(value, Typing::Exact),
            ExprKind::Field(record, index) => self.field(record, *index, access),
            ExprKind::Index(pointer, index) => {
                if let Some(element) = self.buffer_element(pointer, Some(index), access) {
                    return element;
                }
                let base = match &pointer.kind {
                    ExprKind::Decay(array) if is_misaligned(self.program, array) => {
                        let index = self.element_offset(index);
                        return self.misaligned_element(array, index, access);
                    }
                    ExprKind::Decay(array) => Some(self.indexable_array(array, access)),
                    _ => self.pointer_operand(pointer, access),
                };
                let Some(base) = base else {
                    let address = self.address(place, &place.ty.pointer_to());
                    return quote!((*#address));
                };
                let index = self.element_offset(index);
                quote!((#base[#index]))
            }
            ExprKind::Deref(pointer) => self.referent(pointer, access),
            _ => self.value(place, Typing::Exact),
        }
    }

    fn variable(&mut self, variable: Variable, access: Access, span: Span) -> Rust {
        self.needs.used.insert(variable);
        if access == Access::Write {
            self.needs.mutable.insert(variable);
        }
        if let Variable::Local(id) = variable {
            self.mentions_left.entry(id).and_modify(|left| *left = left.saturating_sub(1));
        }
        match (self.binding(variable).map(|binding| binding.name.clone()), variable) {
            (Some(name), _) => quote!(#name),
            (None, Variable::Global(id)) => {
                self.needs.early_shared.insert(id);
                quote!(__not_yet_declared)
            }
            (None, Variable::Local(_)) => {
                self.fail(Code::Internal, span, "a variable is used outside its scope")
            }
        }
    }

    /// The pointer that stands for a `__shared__` variable: to its first element, if it is an array.
    fn shared_pointer(&mut self, id: GlobalId, access: Access, span: Span) -> Rust {
        if !self.plan.shared_accessors.contains(&id) {
            return self.variable(Variable::Global(id), access, span);
        }
        let accessor = self.item_name(Item::Global(id), span);
        self.needs.callees.insert(accessor.to_string());
        quote!((#accessor()))
    }

    /// The name of a `__device__` or `__constant__` variable, for device code to use.
    fn device_variable(&mut self, id: GlobalId, span: Span) -> Rust {
        let name = self.global_name(id, span);
        if self.on_device {
            return name;
        }
        let is_managed = self.program[id].storage == Storage::Managed;
        self.unsupported(
            span,
            if is_managed {
                "host access to a `__managed__` variable"
            } else {
                "host access to a device variable"
            },
        )
    }

    pub fn global_name(&mut self, id: GlobalId, span: Span) -> Rust {
        if let Initializer::Failed(reasons) = &self.program[id].initializer {
            self.errors.extend(reasons.iter().cloned());
        }
        self.item_name(Item::Global(id), span)
    }

    fn global(&mut self, id: GlobalId, access: Access, span: Span) -> Rust {
        let global = &self.program[id];
        if let Some(mapping) = &global.declaration.mapping {
            return self.library_variable(global, mapping.get("rust"), span);
        }
        if is_shared(global) && global.ty.is_array() {
            let (pointer, ty) = (self.shared_pointer(id, Access::Read, span), self.ty(&global.ty));
            quote!((*#pointer.cast::<#ty>()))
        } else if is_shared(global) {
            let pointer = self.shared_pointer(id, access, span);
            quote!((*#pointer))
        } else if is_device_variable(global) {
            let name = self.device_variable(id, span);
            quote!((*#name.ptr()))
        } else {
            let name = self.global_name(id, span);
            if is_late(self.program, global) { quote!((*#name)) } else { name }
        }
    }

    fn field(&mut self, record: &Expr, index: usize, access: Access) -> Rust {
        let program = self.program;
        let Some(id) = record.ty.record() else {
            return self.fail(
                Code::Internal,
                record.span,
                "a field of something that is no record",
            );
        };
        if is_transparent_field(&program[id], index) {
            return self.place(record, access);
        }
        if program[id].is_union && !is_plain(program, &program[id].fields[index].ty) {
            return self.unsupported(record.span, super::record::OWNING_UNION);
        }
        let name = &field_names(&program[id])[index];
        if let ExprKind::Global(variable) = record.kind
            && let Some(template) = program[variable]
                .declaration
                .mapping
                .as_ref()
                .and_then(|mapping| mapping.get("rust_fields"))
        {
            return self.library_variable(
                &program[variable],
                Some(&template.replace("{}", &name.to_string())),
                record.span,
            );
        }
        let record = self.place(record, access);
        if program[id].fields[index].bit_width.is_some() {
            quote!((#record.#name()))
        } else {
            quote!((#record.#name))
        }
    }

    /// Something that can be indexed like this array.
    fn indexable_array(&mut self, array: &Expr, access: Access) -> Rust {
        match &array.kind {
            ExprKind::String(bytes) => self.c_string(bytes),
            ExprKind::Global(id) if is_shared(&self.program[*id]) => {
                self.shared_pointer(*id, access, array.span)
            }
            ExprKind::Global(id) if is_device_variable(&self.program[*id]) => {
                let name = self.device_variable(*id, array.span);
                quote!((#name.elements()))
            }
            _ => self.place(array, access),
        }
    }

    /// A pointer to index or dereference. To write through one, Rust borrows it mutably, so this is
    /// `None` if it is stored where that is impossible.
    fn pointer_operand(&mut self, pointer: &Expr, access: Access) -> Option<Rust> {
        match &pointer.kind {
            _ if access == Access::Read => Some(self.borrowable(pointer, Typing::Exact)),
            _ if !points_to_mutable(&pointer.ty) => {
                let pointer = self.value(pointer, Typing::Exact);
                Some(quote!((#pointer.cast_mut())))
            }
            ExprKind::Load(holder)
                if !holder.ty.is_volatile && !is_misaligned(self.program, holder) =>
            {
                self.is_assignable(holder).then(|| self.place(holder, Access::Write))
            }
            ExprKind::Convert(inner)
                if super::types::is_same_in_rust(self.program, &inner.ty, &pointer.ty) =>
            {
                self.pointer_operand(inner, access)
            }
            _ => Some(self.borrowable(pointer, Typing::Exact)),
        }
    }

    fn referent(&mut self, pointer: &Expr, access: Access) -> Rust {
        if let Some(element) = self.buffer_element(pointer, None, access) {
            return element;
        }
        if let Some(id) = self.borrowed_local(pointer) {
            let name = self.variable(Variable::Local(id), Access::Read, pointer.span);
            return quote!((__borrowed(#name)));
        }
        match &pointer.kind {
            ExprKind::Call(Callee::Direct(id), arguments)
                if pointer.ty.is_reference() && self.program[*id].declaration.mapping.is_some() =>
            {
                return self.library_place(*id, arguments, access, pointer.span);
            }
            ExprKind::AddressOf(place) if self.is_same_object(place, pointer) => {
                return self.place(place, access);
            }
            ExprKind::Decay(array) if is_misaligned(self.program, array) => {
                return self.misaligned_element(array, quote!(0), access);
            }
            ExprKind::Decay(array) => {
                let array = self.indexable_array(array, access);
                return quote!((#array[0]));
            }
            _ => {}
        }
        let pointer = self.pointer_operand(pointer, access).unwrap_or_else(|| {
            let copy = self.value(pointer, Typing::Exact);
            quote!({ #copy })
        });
        quote!((*#pointer))
    }

    fn is_same_object(&self, place: &Expr, address: &Expr) -> bool {
        address.ty.pointee().is_some_and(|pointee| {
            super::types::is_same_in_rust(self.program, &self.held_type(place), pointee)
        })
    }

    /// The variable, or the Rust reference, that `place` is a part of.
    pub fn holder(&self, place: &Expr) -> Option<LocalId> {
        holder(place, |id| self.borrowed.contains(&id))
    }

    pub fn borrowed_local(&self, pointer: &Expr) -> Option<LocalId> {
        loaded_local(pointer).filter(|id| self.borrowed.contains(id))
    }

    fn is_assignable(&self, place: &Expr) -> bool {
        match &place.kind {
            ExprKind::Global(id) => {
                !is_constant(&self.program[*id]) && self.program[*id].declaration.mapping.is_none()
            }
            ExprKind::Field(record, _) => self.is_assignable(record),
            ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => match &pointer.kind {
                ExprKind::Decay(array) => self.is_assignable(array),
                _ => points_to_mutable(&pointer.ty),
            },
            ExprKind::String(_) => false,
            _ => true,
        }
    }

    /// The type that Rust has for a place. A field of a `volatile` struct is not declared atomic.
    fn held_type(&self, place: &Expr) -> Type {
        match &place.kind {
            ExprKind::Field(record, index) => match record.ty.record() {
                Some(id) if !is_atomic(self.program, &self.held_type(record)) => {
                    self.program[id].fields[*index].ty.clone()
                }
                _ => place.ty.clone(),
            },
            ExprKind::Index(pointer, _) | ExprKind::Deref(pointer) => match &pointer.kind {
                ExprKind::Decay(array) => {
                    self.held_type(array).element().unwrap_or(&place.ty).clone()
                }
                _ => pointer.ty.pointee().unwrap_or(&place.ty).clone(),
            },
            ExprKind::Temporary(value) => value.ty.clone(),
            _ => place.ty.clone(),
        }
    }

    /// A volatile scalar, as something with `load` and `store`.
    fn atomic(&mut self, place: &Expr) -> Option<Rust> {
        if !is_atomic(self.program, &place.ty) || !place.ty.is_scalar() {
            return None;
        }
        Some(if bit_field(self.program, place).is_some() {
            self.unsupported(place.span, "a volatile bit-field")
        } else if is_atomic(self.program, &self.held_type(place)) {
            self.place(place, Access::Read)
        } else {
            self.address(place, &place.ty.qualified(true, true).pointer_to())
        })
    }

    pub fn load(&mut self, place: &Expr, typing: Typing) -> Rust {
        if let Some(cell) = self.static_cell(place) {
            return quote!((#cell.get()));
        }
        if let Some(atomic) = self.atomic(place) {
            let (load, order) = self.atomic_access(place, false);
            return quote!((#atomic.#load(#order)));
        }
        match &place.kind {
            _ if place.ty.is_volatile && !place.ty.is_scalar() => {
                return self.unsupported(place.span, "a copy of a whole volatile object");
            }
            ExprKind::Temporary(value) => return self.value(value, typing),
            ExprKind::Local(id) if self.borrowed.contains(id) => {
                return self.address(
                    &Expr { kind: ExprKind::Load(Box::new(place.clone())), ..place.clone() }
                        .dereference(),
                    &place.ty,
                );
            }
            ExprKind::Local(id) if typing == Typing::Exact && self.loosely_typed.contains(id) => {
                self.needs.annotated.insert(*id);
            }
            _ => {}
        }
        let rust = self.place(place, Access::Read);
        if is_plain(self.program, &place.ty) { rust } else { quote!((#rust.clone())) }
    }

    pub fn store(&mut self, target: &Expr, value: &Expr) -> Rust {
        let is_first_value = matches!(target.kind, ExprKind::Local(id)
            if self.liveness.deferred.contains(&id) && !self.liveness.reassigned.contains(&id));
        if has_destructor(self.program, &target.ty) && !is_first_value {
            return self.unsupported(
                target.span,
                "implicit assignment of an object that has a destructor",
            );
        }
        if target.ty.is_volatile && !target.ty.is_scalar() {
            return self.unsupported(target.span, "assignment of a whole volatile object");
        }
        if let Some(copy) = self.copy_in_place(target, value) {
            return copy;
        }
        let owned =
            storage_local(target).and_then(|id| self.owned_value(id, &target.ty, Some(value)));
        let value = owned
            .unwrap_or_else(|| self.initial_value(value, &target.ty.unqualified(), Typing::Known));
        if let Some(cell) = self.static_cell(target) {
            return quote!(#cell.set(#value));
        }
        if let Some(atomic) = self.atomic(target) {
            let (store, order) = self.atomic_access(target, true);
            return quote!(#atomic.#store(#value, #order));
        }
        if let (ExprKind::Field(record, index), Some(_)) =
            (&target.kind, bit_field(self.program, target))
        {
            let names =
                record.ty.record().map(|id| field_names(&self.program[id])).unwrap_or_default();
            let (record, setter) =
                (self.place(record, Access::Write), format_ident!("set_{}", names[*index]));
            return quote!(#record.#setter(#value));
        }
        let target = self.place(target, if is_first_value { Access::Read } else { Access::Write });
        if target.to_string() == value.to_string() {
            self.needs.allowed_lints.insert("dead_code");
        }
        quote!(#target = #value)
    }

    /// The address of `place`, as the pointer or reference type `target`.
    pub fn address(&mut self, place: &Expr, target: &Type) -> Rust {
        let program = self.program;
        let held = self.held_type(place);
        let (pointer, is_mutable) = match &place.kind {
            _ if bit_field(program, place).is_some() => {
                (self.unsupported(place.span, "a reference to a bit-field"), true)
            }
            ExprKind::Field(record, index)
                if record
                    .ty
                    .record()
                    .is_some_and(|id| is_transparent_field(&program[id], *index)) =>
            {
                return self.address(record, target);
            }
            ExprKind::Deref(pointer) if self.borrowed_local(pointer).is_none() => {
                match library_call(program, pointer) {
                    Some((_, mapping, _))
                        if pointer.ty.is_reference() && !mapping.has("rust_address") =>
                    {
                        self.raw_address(place, target)
                    }
                    _ => return self.converted(pointer, target, Typing::Exact),
                }
            }
            ExprKind::Index(pointer, index) => {
                let wanted =
                    without_const(&held).qualified(!points_to_mutable(target), false).pointer_to();
                let base = self.converted(pointer, &wanted, Typing::Exact);
                (self.moved_pointer(base, &wanted, BinaryOp::Add, index), points_to_mutable(target))
            }
            ExprKind::String(_) => return self.decay(place, target),
            ExprKind::Global(id) if is_shared(&program[*id]) => {
                let pointer = self.shared_pointer(*id, Access::Read, place.span);
                return self.adapt_pointer(pointer, held.element().unwrap_or(&held), true, target);
            }
            ExprKind::Global(id) if is_device_variable(&program[*id]) => {
                let name = self.device_variable(*id, place.span);
                (quote!((#name.ptr())), true)
            }
            ExprKind::Global(id)
                if let Some(template) = program[*id]
                    .declaration
                    .mapping
                    .as_ref()
                    .and_then(|mapping| mapping.get("rust_address")) =>
            {
                (self.library_variable(&program[*id], Some(template), place.span), !held.is_const)
            }
            _ => self.raw_address(place, target),
        };
        self.adapt_pointer(pointer, &held, is_mutable, target)
    }

    fn raw_address(&mut self, place: &Expr, target: &Type) -> (Rust, bool) {
        let is_mutable = points_to_mutable(target) && self.is_assignable(place);
        let is_value = match storage(place).kind {
            ExprKind::Global(id) => {
                is_const_item(&self.program[id]) || self.program[id].declaration.mapping.is_some()
            }
            ExprKind::Temporary(_) => true,
            _ => false,
        };
        if let ExprKind::Local(id) = place.kind {
            self.needs.annotated.insert(id);
        }
        let access = if is_mutable { Access::Write } else { Access::Read };
        let (is_misaligned, place) =
            (is_misaligned(self.program, place), self.place(place, access));
        let (place, is_value) = match super::unaligned::through_reference(&place, access) {
            Some(anchored) if is_misaligned => (anchored, false),
            anchored => (place, is_value || anchored.is_some()),
        };
        let pointer = match (is_mutable, is_value) {
            (true, true) => quote!((Ptr::new(&mut #place))),
            (true, false) => quote!((Ptr::new(&raw mut #place))),
            (false, true) => quote!((ConstPtr::new(&#place))),
            (false, false) => quote!((ConstPtr::new(&raw const #place))),
        };
        (pointer, is_mutable)
    }

    /// The address of the first element of `array`, as the pointer type `target`.
    pub fn decay(&mut self, array: &Expr, target: &Type) -> Rust {
        let held = self.held_type(array);
        let (pointer, is_mutable) = match &array.kind {
            ExprKind::String(bytes) => (self.c_string(bytes), false),
            ExprKind::Global(id)
                if is_shared(&self.program[*id]) || is_device_variable(&self.program[*id]) =>
            {
                (self.indexable_array(array, Access::Read), true)
            }
            _ if self.is_constant || is_misaligned(self.program, array) => {
                return self.address(array, target);
            }
            _ if points_to_mutable(target) && self.is_assignable(array) => {
                let array = self.place(array, Access::Write);
                (quote!((#array.as_mut_ptr())), true)
            }
            _ => {
                let array = self.place(array, Access::Read);
                (quote!((#array.as_ptr())), false)
            }
        };
        self.adapt_pointer(pointer, held.element().unwrap_or(&held), is_mutable, target)
    }
}
