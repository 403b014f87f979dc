//! Structs, unions, enumerations and aliases, with C++'s layout.

use super::literal::{Typing, number};
use super::names::field_names;
use super::writer::{Rust, Writer};
use crate::analysis::ownership::{has_reversed_fields, holds, is_plain};
use crate::analysis::uses::Item;
use crate::ir::*;
use proc_macro2::Ident;
use quote::{format_ident, quote};

pub const OWNING_UNION: &str = "a union member that has a destructor or a copy constructor";

/// One field of the Rust struct.
enum Member {
    Field(usize),
    /// Padding, and any bit-fields that lie in it: its offset and its length, in bytes.
    Bytes(u64, u64),
}

fn bytes_name(offset: u64) -> Ident {
    format_ident!("bytes_at_{offset}")
}

fn alignment_of(program: &Program, record: &Record, field: &Field) -> u64 {
    program.align_of(&field.ty).unwrap_or(1).min(record.packing.unwrap_or(u64::MAX))
}

/// Rust refuses a packed field with `repr(align)` in it, unless its type is spelled as another's member.
fn is_packed_over_alignment(program: &Program, record: &Record, field: &Field) -> bool {
    let may_be_aligned = |part: &Record| {
        let natural = part.fields.iter().filter_map(|field| program.align_of(&field.ty)).max();
        part.declaration.mapping.is_some()
            || part.layout.map(|layout| layout.align) > natural.or(Some(1))
    };
    record.packing.is_some() && !field.ty.is_array() && holds(program, &field.ty, &may_be_aligned)
}

/// The Rust fields that put every C++ field at its offset.
fn members(program: &Program, record: &Record) -> Vec<Member> {
    let Some(layout) = record.layout else { return Vec::new() };
    let has_bits = record.fields.iter().any(|field| field.bit_width.is_some());
    let whole_fields =
        record.fields.iter().enumerate().filter(|(_, field)| field.bit_width.is_none());
    if record.is_union {
        let bytes = (has_bits || record.fields.is_empty()).then_some(Member::Bytes(0, layout.size));
        return whole_fields.map(|(index, _)| Member::Field(index)).chain(bytes).collect();
    }
    let (mut members, mut end) = (Vec::new(), 0);
    let pad_to = |members: &mut Vec<Member>, end: u64, offset: u64, alignment: u64| {
        let holds_bits = record.fields.iter().any(|field| {
            field.bit_width.is_some() && (end * 8..offset * 8).contains(&field.offset_in_bits)
        });
        if holds_bits || offset > end.next_multiple_of(alignment) {
            members.push(Member::Bytes(end, offset - end));
        }
    };
    for (index, field) in whole_fields {
        let offset = field.offset_in_bits / 8;
        pad_to(&mut members, end, offset, alignment_of(program, record, field));
        members.push(Member::Field(index));
        end = offset
            + if is_empty(program, &field.ty) {
                0
            } else {
                program.size_of(&field.ty).unwrap_or(0)
            };
    }
    if end > 0 || has_bits {
        pad_to(&mut members, end, layout.size, layout.align);
    }
    members
}

/// A class with no data takes a byte in C++, but none in Rust.
fn is_empty(program: &Program, ty: &Type) -> bool {
    ty.record().is_some_and(|id| {
        let record = &program[id];
        !record.is_union
            && record.declaration.mapping.is_none()
            && record.fields.iter().all(|field| field.is_base && is_empty(program, &field.ty))
    })
}

/// Whether the type's one value is written `Name {}`.
pub fn is_unit(program: &Program, ty: &Type) -> bool {
    let has_no_field = |id: RecordId| program[id].fields.is_empty() && program[id].layout.is_some();
    is_empty(program, ty) && ty.record().is_some_and(has_no_field)
}

/// Whether a struct literal cannot name every field.
pub fn has_hidden_fields(program: &Program, record: &Record) -> bool {
    match record.declaration.mapping {
        Some(_) => record.fields.iter().any(|field| field.name.starts_with("__")),
        None => {
            record.is_union
                || record.fields.iter().any(|field| field.bit_width.is_some())
                || members(program, record).iter().any(|member| matches!(member, Member::Bytes(..)))
        }
    }
}

/// What a struct literal needs besides the record's own fields, if a literal can give them all.
pub fn padding(program: &Program, record: &Record) -> Option<Vec<Rust>> {
    if !has_hidden_fields(program, record) {
        return Some(Vec::new());
    }
    let has_bits = record.fields.iter().any(|field| field.bit_width.is_some());
    let zeros = members(program, record).into_iter().filter_map(|member| {
        let Member::Bytes(offset, length) = member else { return None };
        let (name, length) = (bytes_name(offset), number(length));
        Some(quote!(#name: [0; #length]))
    });
    (record.declaration.mapping.is_none() && !record.is_union && !has_bits).then(|| zeros.collect())
}

impl Writer<'_> {
    pub fn record_definition(&mut self, id: RecordId) -> Rust {
        let (program, record) = (self.program, &self.program[id]);
        let (name, span) = (self.plan.names.get(Item::Record(id)), record.declaration.span);
        let (names, members) = (field_names(record), members(program, record));
        let (mut fields, mut accessors) = (Vec::new(), Vec::new());
        let mut comments = super::comments::Pending::within(self.plan.sources, span);
        for member in &members {
            fields.push(match *member {
                Member::Field(index) => {
                    let (field, name) = (&record.fields[index], &names[index]);
                    let (docs, mut ty) =
                        (comments.docs_for(self.plan.sources, field.span), self.ty(&field.ty));
                    if record.is_union && !is_plain(program, &field.ty) {
                        self.unsupported(field.span, OWNING_UNION);
                        ty = quote!(core::mem::ManuallyDrop<#ty>);
                    }
                    if is_packed_over_alignment(program, record, field) {
                        ty = quote!(<[#ty; 1] as IntoIterator>::Item);
                    }
                    let remark = self.remark_docs(field.span);
                    quote!(#docs #remark pub #name: #ty)
                }
                Member::Bytes(offset, length) => {
                    let storage = bytes_name(offset);
                    let inside = record.fields.iter().zip(&names).filter(|(field, _)| {
                        field.bit_width.is_some()
                            && !field.name.is_empty()
                            && (offset * 8..(offset + length) * 8).contains(&field.offset_in_bits)
                    });
                    accessors.extend(
                        inside
                            .map(|(field, name)| self.accessors(field, name, &storage, offset))
                            .collect::<Vec<_>>(),
                    );
                    let length = number(length);
                    quote!(pub #storage: [u8; #length])
                }
            });
        }
        let ty = Type::new(TypeKind::Record(id));
        let derives = match record.copy_constructor {
            _ if self.plan.defaulted.contains(&id) => Some(quote!(#[derive(Clone, Copy, Default)])),
            _ if is_plain(program, &ty) => Some(quote!(#[derive(Clone, Copy)])),
            _ if self.plan.without_clone.contains(&id) => None,
            None if !record.is_union && !self.is_cloned_on_host(id) => {
                Some(quote!(#[derive(Clone)]))
            }
            _ => None,
        };
        let is_reversed = has_reversed_fields(program, record);
        if is_reversed {
            fields.reverse();
        }
        let representation = self.representation(record);
        let representation = (!is_reversed).then(|| quote!(#[repr(C #representation)]));
        let keyword =
            if record.is_union && record.layout.is_some() { quote!(union) } else { quote!(struct) };
        let accessors = (!accessors.is_empty()).then(|| quote!(impl #name { #(#accessors)* }));
        quote!(#derives #representation pub #keyword #name { #(#fields),* } #accessors)
    }

    /// Whether device code has the record, but not the copy constructor of one of its parts.
    fn is_cloned_on_host(&self, id: RecordId) -> bool {
        let is_on_host = |item| !self.plan.on_device.contains(&item);
        let copies_on_host = |part: &Record| {
            part.declaration.mapping.is_none()
                && part.copy_constructor.is_some_and(|copy| is_on_host(Item::Function(copy)))
        };
        !is_on_host(Item::Record(id))
            && !self.plan.without_clone.contains(&id)
            && holds(self.program, &Type::new(TypeKind::Record(id)), &copies_on_host)
    }

    /// The `Clone` that such a record cannot derive where it is defined.
    pub fn host_clone(&mut self, id: RecordId) -> Option<Rust> {
        let record = &self.program[id];
        if record.copy_constructor.is_some() || record.is_union || !self.is_cloned_on_host(id) {
            return None;
        }
        let (ty, names) = (self.ty(&Type::new(TypeKind::Record(id))), field_names(record));
        let fields = members(self.program, record).into_iter().map(|member| match member {
            Member::Field(index) => names[index].clone(),
            Member::Bytes(offset, _) => bytes_name(offset),
        });
        let fields: Vec<_> = fields.collect();
        Some(
            quote!(impl Clone for #ty { fn clone(&self) -> Self { Self { #(#fields: self.#fields.clone()),* } } }),
        )
    }

    fn representation(&mut self, record: &Record) -> Option<Rust> {
        let whole_fields = || record.fields.iter().filter(|field| field.bit_width.is_none());
        let natural = whole_fields()
            .map(|field| alignment_of(self.program, record, field))
            .max()
            .unwrap_or(1);
        let is_tight =
            whole_fields().any(|field| self.program.align_of(&field.ty) > record.packing);
        let alignment = record.layout?.align;
        match record.packing.filter(|_| is_tight) {
            Some(packing) => {
                if alignment > natural {
                    self.unsupported(
                        record.declaration.span,
                        "a record that is both packed and aligned",
                    );
                }
                let packing = number(packing);
                Some(quote!(, packed(#packing)))
            }
            None => (alignment > natural)
                .then(|| number(alignment))
                .map(|alignment| quote!(, align(#alignment))),
        }
    }

    fn accessors(&mut self, field: &Field, name: &Ident, storage: &Ident, offset: u64) -> Rust {
        let (first, width) =
            (number(field.offset_in_bits - offset * 8), number(field.bit_width.unwrap_or(0)));
        let (ty, setter) = (self.ty(&field.ty.unqualified()), format_ident!("set_{name}"));
        // g++ bases a plain enumeration on `unsigned` unless it has a negative value.
        let is_unsigned_enum = match field.ty.kind() {
            &TypeKind::Enum(id)
                if let Enum { is_fixed: false, enumerators, .. } = &self.program[id] =>
            {
                enumerators.iter().all(|each| each.value >= 0)
            }
            _ => false,
        };
        let bits = match self.program.integer_kind(&field.ty) {
            Some(kind) if kind.is_signed() && !is_unsigned_enum => {
                quote!(bit_field::get_signed(&self.#storage, #first, #width) as #ty)
            }
            Some(_) => quote!(bit_field::get(&self.#storage, #first, #width) as #ty),
            None => quote!(bit_field::get(&self.#storage, #first, #width) != 0),
        };
        quote! {
            pub const unsafe fn #name(&self) -> #ty { #bits }
            pub const unsafe fn #setter(&mut self, value: #ty) { bit_field::set(&mut self.#storage, #first, #width, value as u64); }
        }
    }

    /// The `Drop` or `Clone` that calls this function, if it is a destructor or a copy constructor.
    pub fn special_trait(&mut self, id: FunctionId) -> Option<Rust> {
        let parent = self.program[id].declaration.parent?;
        let (record, name) = (&self.program[parent], self.plan.names.get(Item::Function(id))?);
        let (generics, ty) = self.impl_header(id)?;
        let is_special = [record.destructor, record.copy_constructor].contains(&Some(id));
        if is_special && self.plan.work_items.rank(id).is_some() {
            self.unsupported(
                self.program[id].declaration.span,
                "a destructor or copy constructor that uses the thread's index",
            );
            return None;
        }
        let &parameter = self.program[id].call_parameters().first().filter(|_| is_special)?;
        let source = &self.program[id][parameter].ty;
        let object = match () {
            _ if self.plan.references.is_borrowed(id, parameter) => quote!(self),
            _ if record.destructor == Some(id) => quote!(Ptr::new(self)),
            _ => self.adapt_pointer(quote!(ConstPtr::new(self)), source.pointee()?, false, source),
        };
        let call = match self.plan.safe.contains(&id) {
            true => quote!(Self::#name(#object)),
            false => quote!(unsafe { Self::#name(#object) }),
        };
        Some(match record.destructor == Some(id) {
            true => quote!(impl #generics Drop for #ty { fn drop(&mut self) { #call } }),
            false => quote!(impl #generics Clone for #ty { fn clone(&self) -> Self { #call } }),
        })
    }

    /// C lets an enumeration hold any value of its integer type, so it is that type, with constants.
    pub fn enum_definition(&mut self, id: EnumId) -> Rust {
        let (enumeration, ty) = (&self.program[id], Type::new(TypeKind::Enum(id)));
        let (name, underlying) = (self.ty(&ty), self.primitive(&ty));
        let alias = (!enumeration.declaration.name.is_empty())
            .then(|| quote!(pub type #name = #underlying;));
        let mut comments =
            super::comments::Pending::within(self.plan.sources, enumeration.declaration.span);
        let constants = enumeration.enumerators.iter().enumerate().map(|(index, enumerator)| {
            let (docs, constant) = (
                comments.docs_for(self.plan.sources, enumerator.span),
                self.plan.names.enumerator(id, index),
            );
            let value = self.integer(enumerator.value, Notation::Decimal, &ty, Typing::Known);
            quote!(#docs pub const #constant: #name = #value;)
        });
        quote!(#alias #(#constants)*)
    }

    pub fn alias_definition(&mut self, id: AliasId) -> Rust {
        let (name, ty) = (self.plan.names.get(Item::Alias(id)), &self.program[id].ty);
        let mut target = ty.clone();
        target.alias = target.alias.filter(|&alias| alias != id);
        let target = self.ty(&target);
        quote!(pub type #name = #target;)
    }
}
