//! Writes generic parameters, their bounds, and the arguments of each use.

use super::Generic;
use super::parameter::{Argument, Bound, ParameterKind};
use crate::analysis::ownership::is_plain;
use crate::analysis::uses::Item;
use crate::emit::comments::Pending;
use crate::emit::literal::number;
use crate::emit::names::field_names;
use crate::emit::plan::Plan;
use crate::emit::writer::{Rust, Writer};
use crate::ir::*;
use proc_macro2::Ident;
use quote::{format_ident, quote};
use std::collections::HashSet;

/// The type that `#[kernel]` declares for a generic kernel: `BlockSumKernel` for `block_sum`.
pub fn marker(plan: &Plan, kernel: Item) -> Option<Ident> {
    let name = plan.names.get(kernel)?.to_string();
    let words = name.split('_').filter(|word| !word.is_empty());
    let name: String = words.map(|word| word[..1].to_uppercase() + &word[1..]).collect();
    Some(format_ident!("{name}Kernel"))
}

impl<'a> Writer<'a> {
    /// The generic item that is being written.
    fn generic(&self) -> Option<&'a Generic> {
        self.plan.generics.items.get(&self.item)
    }

    pub fn is_generic(&self) -> bool {
        self.generic().is_some()
    }

    pub fn generic_names(&self) -> impl Iterator<Item = Ident> {
        self.generic().into_iter().flat_map(|own| &own.parameters).map(|own| own.name.clone())
    }

    /// The struct for a generic class.
    pub fn generic_class_definition(&mut self) -> Option<Rust> {
        let class = self.generic()?.class.as_ref()?;
        let record = &self.program[class.record()?];
        let (name, parameters) = (self.plan.names.get(self.item), self.generic_parameters(false));
        let mut comments = Pending::within(self.plan.sources, record.declaration.span);
        let fields = record.fields.iter().zip(field_names(record)).map(|(field, name)| {
            let docs = comments.docs_for(self.plan.sources, field.span);
            let (remark, ty) = (self.remark_docs(field.span), self.ty(&field.ty));
            quote!(#docs #remark pub #name: #ty)
        });
        let fields: Vec<_> = fields.collect();
        let instances = &self.generic()?.instances;
        let has_instance_in = |set: &HashSet<RecordId>| {
            instances.iter().any(|item| matches!(item, Item::Record(id) if set.contains(id)))
        };
        let derives = match record.copy_constructor {
            _ if has_instance_in(&self.plan.defaulted) => {
                Some(quote!(#[derive(Clone, Copy, Default)]))
            }
            _ if is_plain(self.program, class) => Some(quote!(#[derive(Clone, Copy)])),
            _ if has_instance_in(&self.plan.without_clone) => None,
            None => Some(quote!(#[derive(Clone)])),
            Some(_) => None,
        };
        Some(quote!(#derives #[repr(C)] pub struct #name #parameters { #(#fields),* }))
    }

    /// `Grid::<f32, 4>`, if `item` is an instance of a generic class. As a type, it is printed without the colons.
    pub fn generic_class(&mut self, item: Item) -> Option<Rust> {
        let Item::Record(id) = item else { return None };
        let (instance, arguments) = match self.plan.generics.applied_classes.get(&id) {
            Some((instance, arguments)) => (*instance, self.listed(arguments)),
            None => (item, self.instance_arguments(item)?),
        };
        let name = self.item_name(instance, instance.declaration(self.program).span);
        Some(quote!(#name::<#(#arguments),*>))
    }

    /// The class of the member `id`, as the item that is being written knows it.
    pub fn class_of(&mut self, id: FunctionId) -> Option<Rust> {
        let parent = Type::new(TypeKind::Record(self.program[id].declaration.parent?));
        let callee = self.generic().and_then(|own| own.callees.get(&id));
        Some(self.ty(callee.and_then(|callee| callee.class.as_ref()).unwrap_or(&parent)))
    }

    /// The parameters and the type of the `impl` that holds the member `id`, which is being written.
    pub fn impl_header(&mut self, id: FunctionId) -> Option<(Option<Rust>, Rust)> {
        match self.generic() {
            Some(own) => Some((self.generic_parameters(true), self.ty(own.class.as_ref()?))),
            None => Some((None, self.class_of(id)?)),
        }
    }

    /// `<T: Copy, const N: usize>`: a member's parameters that are its class's, or the others.
    pub fn generic_parameters(&mut self, of_class: bool) -> Option<Rust> {
        let parameters =
            self.generic()?.parameters.iter().filter(|own| own.is_of_class == of_class);
        let parameters = parameters.map(|parameter| {
            let name = &parameter.name;
            match &parameter.kind {
                ParameterKind::Type(own) => {
                    match own.bound(self.program).filter(|_| own.is_computed_with) {
                        Some(Bound::Arithmetic) => quote!(#name: num::Arithmetic),
                        Some(Bound::Integer) => quote!(#name: num::Integer),
                        Some(Bound::Real) => quote!(#name: num::Real),
                        None => quote!(#name: Copy),
                    }
                }
                ParameterKind::Constant(own) => {
                    let ty = self.ty(&own.ty);
                    quote!(const #name: #ty)
                }
            }
        });
        let parameters: Vec<_> = parameters.collect();
        (!parameters.is_empty()).then(|| quote!(<#(#parameters),*>))
    }

    /// The `where` clause that asks for the instances of the kernels that the function launches.
    pub fn kernel_bounds(&mut self) -> Option<Rust> {
        let mut bounds = Vec::new();
        for launch in &self.generic()?.launches {
            let kernel = launch.kernels[0];
            let (marker, arguments) = (marker(self.plan, kernel)?, self.listed(&launch.arguments));
            self.mentioned.insert((kernel, marker.clone()));
            bounds.push(quote!(#marker<#(#arguments),*>: rsycl::Instance));
        }
        (!bounds.is_empty()).then(|| quote!(where #(#bounds),*))
    }

    /// `::<f32, 256>`, if `id` is an instance of a generic function.
    pub fn generic_arguments(&mut self, id: FunctionId) -> Option<Rust> {
        let arguments = match self.generic().and_then(|own| own.callees.get(&id)) {
            Some(callee) => self.listed(&callee.arguments),
            None => self.instance_arguments(Item::Function(id))?,
        };
        (!arguments.is_empty()).then(|| quote!(::<#(#arguments),*>))
    }

    fn instance_arguments(&mut self, item: Item) -> Option<Vec<Rust>> {
        let generic = self.plan.generics.of(item)?;
        let index = generic.instances.iter().position(|&instance| instance == item)?;
        let own = generic.parameters.iter().filter(|own| !own.is_of_class);
        Some(self.listed(&Vec::from_iter(own.map(|own| own.argument(index)))))
    }

    fn listed(&mut self, arguments: &[Argument]) -> Vec<Rust> {
        let argument = |argument: &Argument| match argument {
            Argument::Type(ty) => self.ty(ty),
            Argument::Constant(name) => quote!(#name),
            Argument::Value(value, ty) => self.constant_argument(*value, ty),
        };
        arguments.iter().map(argument).collect()
    }

    fn constant_argument(&mut self, value: i128, ty: &Type) -> Rust {
        match *ty.kind() {
            TypeKind::Bool if value == 0 => quote!(false),
            TypeKind::Bool => quote!(true),
            TypeKind::Enum(id)
                if self.program[id].declaration.mapping.is_none()
                    && let Some(index) =
                        self.program[id].enumerators.iter().position(|own| own.value == value) =>
            {
                let name = self.plan.names.enumerator(id, index);
                self.mentioned.insert((Item::Enum(id), name.clone()));
                quote!(#name)
            }
            _ => number(value),
        }
    }

    /// The option of `#[kernel]` that lists a generic kernel's instances.
    pub fn kernel_instances(&mut self) -> Option<Rust> {
        let instances = &self.generic()?.instances;
        let lists = instances.iter().map(|&id| {
            let arguments = self.instance_arguments(id)?;
            Some(quote!(<#(#arguments),*>))
        });
        let lists: Vec<_> = lists.collect::<Option<_>>()?;
        Some(quote!(instances(#(#lists),*)))
    }

    /// The name of the parameter that `value` is.
    pub fn generic_constant(&self, value: &Expr) -> Option<Rust> {
        let ExprKind::Load(place) = &value.kind else { return None };
        let ExprKind::Global(id) = place.kind else { return None };
        self.generic()?.parameters.iter().find_map(|parameter| {
            let name = &parameter.name;
            matches!(&parameter.kind, ParameterKind::Constant(own) if own.stand_in == id)
                .then(|| quote!(#name))
        })
    }

    /// The zero of `ty`, if that is a parameter with a bound that has one.
    pub fn generic_zero(&self, ty: &Type) -> Option<Rust> {
        self.generic()?.parameters.iter().find_map(|parameter| {
            let name = &parameter.name;
            matches!(&parameter.kind, ParameterKind::Type(own) if own.is_computed_with && own.stand_in.kind() == ty.kind())
                .then(|| quote!((#name::ZERO)))
        })
    }
}

/// A printed kernel, with its instances spaced as types are. To the printer they are comparisons.
pub fn respace_instances(text: &str) -> String {
    let Some(start) = text.find("#[kernel(") else { return text.into() };
    let Some(end) = text[start..].find(")]\n").map(|length| start + length) else {
        return text.into();
    };
    let Some((options, lists)) = text[start..end].split_once("instances(") else {
        return text.into();
    };
    let lists: String = lists.split_whitespace().collect();
    let lists = lists.replace(',', ", ").replace("::<", "<");
    let options = options.split_whitespace().collect::<Vec<_>>().join(" ");
    let options = options.replace("( ", "(").replace(" )", ")").replace(",)", ")");
    let gap = if options.ends_with(',') { " " } else { "" };
    format!(
        "{}{options}{gap}instances({}{}",
        &text[..start],
        lists.trim_end_matches(", "),
        &text[end..]
    )
}
