//! Variables outside functions, and the `static` and `__shared__` ones inside them.

use super::literal::{Typing, number};
use super::plan::is_shared;
use super::safety::is_inert;
use super::writer::{Rust, Writer};
use crate::analysis::ownership::{has_destructor, is_plain};
use crate::analysis::places::{Variable, is_transparent_field};
use crate::analysis::sides::is_constant;
use crate::analysis::statics::SafeStatic;
use crate::analysis::uses::Item;
use crate::ir::*;
use quote::quote;

/// Whether the variable becomes a Rust `const`.
pub fn is_const_item(global: &Global) -> bool {
    is_constant(global) && global.ty.is_scalar()
}

pub fn is_device_variable(global: &Global) -> bool {
    matches!(global.storage, Storage::Device | Storage::Constant | Storage::Managed)
}

/// Whether the variable is a `Late`, which has no value until its initialiser has run.
pub fn is_late(program: &Program, global: &Global) -> bool {
    match global.initializer {
        Initializer::Dynamic(_) => {
            global.declaration.owner.is_some() || !is_plain(program, &global.ty)
        }
        Initializer::Failed(_) => !is_device_variable(global),
        Initializer::Missing | Initializer::Constant(_) => false,
    }
}

impl Writer<'_> {
    pub fn global_definition(&mut self, id: GlobalId) -> Rust {
        let global = &self.program[id];
        let (name, span) = (self.plan.names.get(Item::Global(id)), global.declaration.span);
        if is_shared(global) {
            let (pointee, allocation) = (
                self.ty(global.ty.element().unwrap_or(&global.ty)),
                self.shared_allocation(global),
            );
            return quote!(#[inline(always)] pub fn #name() -> Ptr<#pointee> { #allocation });
        }
        let ty = self.ty(&global.ty);
        match &global.initializer {
            Initializer::Failed(reasons) => self.errors.extend(reasons.iter().cloned()),
            Initializer::Dynamic(_) if is_device_variable(global) => {
                drop(self.unsupported(span, "a device variable with a constructor"))
            }
            _ => {}
        }
        if is_late(self.program, global) {
            return quote!(pub static mut #name: Late<#ty> = Late::new(););
        }
        self.is_constant = true;
        let zero = Expr::new(ExprKind::Zero, global.ty.unqualified(), span);
        let written =
            if let Initializer::Constant(value) = &global.initializer { value } else { &zero };
        if is_device_variable(global)
            && written.any(&mut |part| {
                matches!(part.kind, ExprKind::AddressOf(_) | ExprKind::Decay(_))
                    && part.any(&mut |inner| matches!(inner.kind, ExprKind::Global(_)))
            })
        {
            self.unsupported(span, "a device variable that starts with another's address");
        }
        let mut value = self.initial_value(written, &global.ty, Typing::Known);
        if !self.errors.is_empty() {
            value = self.initial_value(&zero, &global.ty, Typing::Known);
        }
        let written = if self.errors.is_empty() { written } else { &zero };
        let needs_unsafe = written.any(&mut |part| match part.kind {
            ExprKind::Null => false,
            ExprKind::Zero | ExprKind::Uninitialized => {
                !part.ty.is_scalar()
                    && !part.ty.is_reference()
                    && !super::record::is_unit(self.program, &part.ty)
            }
            ExprKind::Aggregate(_)
                if let Some(id) = part.ty.record()
                    && !is_transparent_field(&self.program[id], 0)
                    && super::record::padding(self.program, &self.program[id]).is_none() =>
            {
                true
            }
            // A pointer is made safely, so its own value decides.
            ExprKind::Aggregate(_) if let Some(id) = part.ty.record() => self.program[id]
                .fields
                .iter()
                .any(|field| field.ty.is_volatile || field.ty.is_array()),
            ExprKind::Convert(ref inner) if part.ty.is_pointer() => {
                inner.ty.is_arithmetic() && evaluate_integer(self.program, inner) != Some(0)
            }
            ExprKind::String(_) | ExprKind::Function(_) if !global.ty.is_array() => false,
            ExprKind::Decay(ref array) => !matches!(array.kind, ExprKind::String(_)),
            ExprKind::Load(_) | ExprKind::Global(_) if part.ty.is_scalar() => false,
            _ => !is_inert(self.program, &part.ty),
        });
        if needs_unsafe {
            value = quote!(unsafe { #value });
        }
        let safe = self.plan.statics.get(&id);
        match global.storage {
            Storage::Constant => {
                quote!(#[device_global(constant)] pub static #name: DeviceGlobal<#ty> = DeviceGlobal::new(#value);)
            }
            _ if is_device_variable(global) => {
                quote!(#[device_global] pub static #name: DeviceGlobal<#ty> = DeviceGlobal::new(#value);)
            }
            _ if is_const_item(global) => quote!(pub const #name: #ty = #value;),
            _ if safe == Some(&SafeStatic::Cell) => {
                quote!(pub static #name: StaticCell<#ty> = StaticCell::new(#value);)
            }
            _ if is_constant(global) || safe.is_some() => quote!(pub static #name: #ty = #value;),
            _ => quote!(pub static mut #name: #ty = #value;),
        }
    }

    /// The name of the `StaticCell` that `place` is, if it is one.
    pub fn static_cell(&mut self, place: &Expr) -> Option<Rust> {
        let ExprKind::Global(id) = place.kind else { return None };
        let is_cell = self.plan.statics.get(&id) == Some(&SafeStatic::Cell);
        is_cell.then(|| self.global_name(id, place.span))
    }

    /// The statement that gives a variable its first value at run time.
    pub fn dynamic_initialization(&mut self, id: GlobalId) -> Rust {
        let global = &self.program[id];
        let (Initializer::Dynamic(value), false) =
            (&global.initializer, is_device_variable(global))
        else {
            return Rust::new();
        };
        let (name, value) = (
            self.global_name(id, value.span),
            self.initial_value(value, &global.ty, Typing::Known),
        );
        let set = if has_destructor(self.program, &global.ty) {
            quote!(set_until_exit)
        } else {
            quote!(set)
        };
        match (global.declaration.owner, is_late(self.program, global)) {
            (Some(_), _) => {
                quote!(if !Late::is_set(&#name) { Late::#set(&raw mut #name, #value); })
            }
            (None, true) => quote!(Late::#set(&raw mut #name, #value);),
            (None, false) => quote!(#name = #value;),
        }
    }

    pub fn static_declaration(&mut self, id: GlobalId) -> Rust {
        let global = &self.program[id];
        if !is_shared(global) {
            return self.dynamic_initialization(id);
        }
        if self.plan.shared_accessors.contains(&id) {
            return Rust::new();
        }
        let (allocation, pattern) = (
            self.shared_allocation(global),
            self.bind(Variable::Global(id), &global.declaration.name),
        );
        quote!(let #pattern = #allocation;)
    }

    fn shared_allocation(&mut self, global: &Global) -> Rust {
        if global.storage == Storage::DynamicShared {
            let element = self.ty(global.ty.element().unwrap_or(&global.ty));
            let function = self.prelude_function("dynamic_local_memory");
            return quote!(#function::<#element>());
        }
        let (shape, alignment) = (self.shape(&global.ty), global.alignment.map(number).into_iter());
        quote!(local_memory!(#shape #(, align = #alignment)*))
    }

    /// A type, with its arrays in Rust's own notation.
    fn shape(&mut self, ty: &Type) -> Rust {
        let TypeKind::Array(element, length) = ty.kind() else { return self.ty(ty) };
        let (element, length) = (self.shape(element), self.array_length(length));
        let length = super::format::tidy_expression(length);
        quote!([#element; #length])
    }
}
