//! Values: the dispatch over all expressions, and those that build objects.

use super::conversion::is_long_double;
use super::literal::{Typing, number};
use super::names::field_names;
use super::place::Access;
use super::types::is_atomic;
use super::writer::{Rust, Writer};
use crate::analysis::ownership::is_plain;
use crate::analysis::places::is_transparent_field;
use crate::analysis::uses::Item;
use crate::diagnostics::Code;
use crate::ir::*;
use proc_macro2::Literal;
use quote::{format_ident, quote};

impl Writer<'_> {
    pub fn value(&mut self, expr: &Expr, typing: Typing) -> Rust {
        use ExprKind::*;
        let (program, ty) = (self.program, &expr.ty);
        if is_long_double(ty) {
            return self.unsupported(expr.span, "`long double`");
        }
        if let Some(address) = self.buffer_address(expr, ty) {
            return address;
        }
        match &expr.kind {
            Integer(value, _) if ty.is_bool() => {
                if *value == 0 {
                    quote!(false)
                } else {
                    quote!(true)
                }
            }
            Integer(value, notation) => self.integer(*value, *notation, ty, typing),
            Float(value, digits) => self.float(*value, digits.as_deref(), ty, typing),
            Bool(value) => quote!(#value),
            Null => self.null(ty, typing),
            String(bytes) => self.character_array(bytes, ty, typing),
            Enumerator(id, index) => self.enumerator(*id, *index, expr),
            Function(id) => self.function_pointer(*id, expr, typing),
            // Each function has a type of its own, which the branches would not agree on.
            Conditional(test, then, otherwise) if ty.pointee_signature().is_some() => {
                let test = self.value(test, Typing::Known);
                let [then, otherwise] =
                    [then, otherwise].map(|each| self.value(each, Typing::Exact));
                quote!((if #test { #then } else { #otherwise }))
            }
            Local(_) | Global(_) | Deref(_) | Index(..) | Field(..) | Temporary(_) => {
                self.load(expr, typing)
            }
            Load(place) => self.load(place, typing),
            Move(place) => self.moved(place, typing),
            AddressOf(place) => self.address(place, ty),
            Decay(array) => self.decay(array, ty),
            Convert(operand) => self.converted(operand, ty, typing),
            Unary(op, operand) => self.unary(*op, operand, expr, typing),
            Binary(op, left, right) => self.binary(*op, left, right, typing),
            PointerOffset(op, pointer, offset) => {
                let pointer = self.value(pointer, Typing::Exact);
                self.moved_pointer(pointer, ty, *op, offset)
            }
            PointerDifference(left, right) => {
                let bytes =
                    left.ty.pointee().is_some_and(Type::is_void).then(|| quote!(.cast::<u8>()));
                let (left_pointer, right) = (
                    self.value(left, Typing::Exact),
                    self.converted(right, &left.ty, Typing::Exact),
                );
                quote!((#left_pointer #bytes.offset_from(#right #bytes)))
            }
            Conditional(condition, then, otherwise) => {
                let condition = self.value(condition, Typing::Known);
                let first = if self.is_loose(then) && !self.is_loose(otherwise) {
                    Typing::Known
                } else {
                    typing
                };
                let (then, otherwise) =
                    (self.value(then, first), self.value(otherwise, Typing::Known));
                quote!((if #condition { #then } else { #otherwise }))
            }
            Call(callee, arguments) => self.call(callee, arguments, expr),
            Launch(launch) => self.launch(launch),
            Aggregate(elements) => self.aggregate(elements, ty, typing),
            Repeat(element) => {
                let (path, element) =
                    (self.array_path(ty, typing), self.value(element, Typing::Known));
                if self.is_constant {
                    quote!((#path::new([const { #element }; _])))
                } else {
                    quote!((#path::from_fn(|_| #element)))
                }
            }
            Union(index, value) => self.filled_record(ty, [(*index, &**value)]),
            Zero | Uninitialized => self.blank(expr, typing),
            SizeOf(of) => self.size_query("size_of", of, program.size_of(of)),
            AlignOf(of) => self.size_query("align_of", of, program.align_of(of)),
            OffsetOf(record, index) => {
                let (name, field) = (
                    self.ty(&Type::new(TypeKind::Record(*record))),
                    &field_names(&program[*record])[*index],
                );
                quote!((core::mem::offset_of!(#name, #field)))
            }
            New { count, value } => self.allocate(count.as_deref(), value, ty),
            Delete { pointer, is_array } => {
                let function =
                    self.prelude_function(if *is_array { "delete_array" } else { "delete_object" });
                let writable = pointer.ty.pointee().map_or(pointer.ty.clone(), |pointee| {
                    Type::pointer_to(&without_const(pointee))
                });
                let pointer = self.converted(pointer, &writable, Typing::Exact);
                quote!((#function(#pointer)))
            }
            Block(block, value) => {
                let depth = self.bindings.len();
                let statements = self.statements(&block.statements);
                let value = value.as_ref().map(|value| self.value(value, typing));
                self.bindings.truncate(depth);
                quote!(({ #statements #value }))
            }
            Comma(..) | Assign(..) | CompoundAssign(..) | Step(..) => {
                self.unsupported(expr.span, "an assignment in an initialiser")
            }
        }
    }

    /// `value` as the first contents of an object declared with type `declared`.
    pub fn initial_value(&mut self, value: &Expr, declared: &Type, typing: Typing) -> Rust {
        if !is_atomic(self.program, declared) {
            return if declared.is_scalar() {
                self.converted(value, &declared.unqualified(), typing)
            } else {
                self.value(value, typing)
            };
        }
        if declared.is_scalar() {
            let (ty, value) = (self.ty(declared), self.value(value, Typing::Known));
            return quote!((<#ty>::new(#value)));
        }
        let (from, to, value) =
            (self.ty(&value.ty), self.ty(declared), self.value(value, Typing::Known));
        quote!((core::mem::transmute::<#from, #to>(#value)))
    }

    pub fn moved(&mut self, place: &Expr, typing: Typing) -> Rust {
        match place.kind {
            _ if is_plain(self.program, &place.ty) => self.load(place, typing),
            ExprKind::Local(id) if self.is_last_use(id) => self.place(place, Access::Read),
            _ if let Some(id) = place.ty.record()
                && let Some(mapping) = &self.program[id].declaration.mapping
                && mapping.has("rust_owning") =>
            {
                let place = self.place(place, Access::Write);
                match mapping.get("rust_owning").map(|method| format_ident!("{method}")) {
                    Some(method) => quote!((#place.#method())),
                    None => quote!((core::mem::take(&mut #place))),
                }
            }
            _ => self.moved_fields(place).unwrap_or_else(|| self.load(place, typing)),
        }
    }

    fn enumerator(&mut self, id: EnumId, index: usize, expr: &Expr) -> Rust {
        let enumerator = &self.program[id].enumerators[index];
        let declaration = &self.program[id].declaration;
        if let Some(template) = enumerator.mapping.as_ref().and_then(|mapping| mapping.get("rust"))
        {
            return self.expand_type(template, declaration);
        }
        if declaration.mapping.is_some() {
            return self.integer(enumerator.value, Notation::Decimal, &expr.ty, Typing::Exact);
        }
        let name = self.plan.names.enumerator(id, index);
        self.mentioned.insert((Item::Enum(id), name.clone()));
        quote!(#name)
    }

    fn blank(&mut self, expr: &Expr, typing: Typing) -> Rust {
        let ty = &expr.ty;
        match ty.kind() {
            TypeKind::Void => quote!(()),
            TypeKind::Bool => quote!(false),
            TypeKind::Int(_) | TypeKind::Enum(_) => self.integer(0, Notation::Decimal, ty, typing),
            TypeKind::Float(_) => self.float(0.0, None, ty, typing),
            TypeKind::Pointer(_) | TypeKind::Reference(_) | TypeKind::Null => self.null(ty, typing),
            _ if let Some(zero) = self.generic_zero(ty) => zero,
            _ if super::record::is_unit(self.program, ty) => self.aggregate(&[], ty, typing),
            TypeKind::Record(id)
                if self.plan.defaulted.contains(id) && !self.is_constant && !self.on_device =>
            {
                let name = self.ty(&Type::new(ty.kind().clone()));
                quote!((#name::default()))
            }
            _ => {
                let is_zero = self.is_constant || matches!(expr.kind, ExprKind::Zero);
                let function =
                    self.prelude_function(if is_zero { "zeroed" } else { "uninitialized" });
                let argument = (typing != Typing::Known).then(|| self.ty(ty)).into_iter();
                quote!((#function #(::<#argument>)*()))
            }
        }
    }

    fn array_path(&mut self, ty: &Type, typing: Typing) -> Rust {
        if typing == Typing::Known {
            return quote!(Array);
        }
        let ty = self.ty(ty);
        quote!(<#ty>)
    }

    fn character_array(&mut self, bytes: &[u8], ty: &Type, typing: Typing) -> Rust {
        let length =
            self.program.size_of(ty).map_or(bytes.len(), |size| bytes.len().min(size as usize));
        let (path, literal) = (self.array_path(ty, typing), Literal::byte_string(&bytes[..length]));
        quote!((#path::from_bytes(#literal)))
    }

    fn aggregate(&mut self, elements: &[Expr], ty: &Type, typing: Typing) -> Rust {
        let program = self.program;
        if let TypeKind::Array(element, length) = ty.kind() {
            if elements
                .iter()
                .all(|value| matches!(value.kind, ExprKind::Zero | ExprKind::Integer(0, _)))
            {
                return self
                    .blank(&Expr::new(ExprKind::Zero, ty.clone(), Default::default()), typing);
            }
            let method = if length.value == Some(elements.len() as u64) {
                quote!(new)
            } else {
                quote!(padded)
            };
            let path = self.array_path(ty, typing);
            let elements: Vec<_> = elements
                .iter()
                .map(|value| self.initial_value(value, element, Typing::Known))
                .collect();
            return quote!((#path::#method([#(#elements),*])));
        }
        let Some(record) = ty.record().map(|id| &program[id]) else {
            return self.fail(
                Code::Internal,
                elements.first().map_or(Default::default(), |first| first.span),
                "an aggregate of scalar type",
            );
        };
        if let ([only], true) = (elements, is_transparent_field(record, 0)) {
            return self.value(only, typing);
        }
        let Some(padding) = super::record::padding(program, record) else {
            return self.filled_record(ty, elements.iter().enumerate());
        };
        let name = self.ty(&Type::new(ty.kind().clone()));
        let values: Vec<_> = (elements.iter().zip(&record.fields))
            .map(|(value, field)| self.initial_value(value, &field.ty, Typing::Known))
            .collect();
        let fields = field_names(record);
        quote!((#name { #(#fields: #values,)* #(#padding),* }))
    }

    /// A record that starts as zeros, and has some fields set.
    fn filled_record<'e>(
        &mut self,
        ty: &Type,
        values: impl IntoIterator<Item = (usize, &'e Expr)>,
    ) -> Rust {
        let record = &self.program[ty.record().expect("only records have fields")];
        let (names, object) = (field_names(record), self.scratch_name("value"));
        let (rust_type, zeroed) = (self.ty(&ty.unqualified()), self.prelude_function("zeroed"));
        let mut stores = Vec::new();
        for (index, value) in values {
            let (field, name) = (&record.fields[index], &names[index]);
            let is_padding = field.bit_width.is_some() && field.name.is_empty();
            let is_blank = matches!(
                value.kind,
                ExprKind::Zero | ExprKind::Uninitialized | ExprKind::Null | ExprKind::Integer(0, _)
            );
            if is_padding || is_blank {
                continue;
            }
            let (value, setter) =
                (self.initial_value(value, &field.ty, Typing::Known), format_ident!("set_{name}"));
            stores.push(match field.bit_width {
                Some(_) => quote!(#object.#setter(#value);),
                None if is_plain(self.program, &field.ty) => quote!(#object.#name = #value;),
                None if record.is_union => {
                    self.unsupported(field.span, super::record::OWNING_UNION)
                }
                None => quote!((&raw mut #object.#name).write(#value);),
            });
        }
        if stores.is_empty() {
            return quote!((#zeroed::<#rust_type>()));
        }
        quote!(({ let mut #object: #rust_type = #zeroed(); #(#stores)* #object }))
    }

    fn allocate(&mut self, count: Option<&Expr>, value: &Expr, ty: &Type) -> Rust {
        let size = Type::int(IntKind::UnsignedLong);
        let count = count.map(|count| self.converted(count, &size, Typing::Known));
        let pointer = match (count, &value.kind) {
            (count, ExprKind::Uninitialized) => {
                let (function, element) =
                    (self.prelude_function("new_uninitialized"), self.ty(&value.ty));
                let count = count.unwrap_or_else(|| number(1));
                quote!((#function::<#element>(#count)))
            }
            (Some(count), _) => {
                let (function, value) =
                    (self.prelude_function("new_array"), self.value(value, Typing::Exact));
                quote!((#function(#count, || #value)))
            }
            (None, _) => {
                let (function, value) =
                    (self.prelude_function("new_object"), self.value(value, Typing::Exact));
                quote!((#function(#value)))
            }
        };
        self.adapt_pointer(pointer, &value.ty, true, ty)
    }
}

pub fn without_const(ty: &Type) -> Type {
    match ty.kind() {
        TypeKind::Array(element, length) => {
            Type::new(TypeKind::Array(without_const(element), length.clone()))
        }
        _ => ty.unqualified().qualified(false, ty.is_volatile),
    }
}
