//! The typed IR: one whole program, with templates instantiated and every name resolved.
//!
//! Every conversion, copy and constructor call is explicit. A C++ reference is a pointer with a
//! type of its own: binding one is [`ExprKind::AddressOf`], and using one is [`ExprKind::Deref`].
//! Destructors are implicit, and run where Rust drops.

mod evaluate;
mod expression;
mod formula;
mod item;
mod mapping;
mod statement;
mod types;
mod validate;
mod visit;

pub use evaluate::*;
pub use expression::*;
pub use formula::*;
pub use item::*;
pub use mapping::*;
pub use statement::*;
pub use types::*;
pub use validate::validate;
pub use visit::*;

use crate::source::Span;
use std::collections::HashSet;
use std::ops::{Index, IndexMut};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    pub records: Vec<Record>,
    pub enums: Vec<Enum>,
    pub aliases: Vec<Alias>,
    /// The function that ends the program for an exception that passed every handler.
    pub uncaught: Option<FunctionId>,
    /// Its build passes `--use_fast_math`.
    pub uses_fast_math: bool,
    pub ignored_errors: IgnoredErrors,
    pub formulas: Formulas,
    /// The lists in braces. The constructor that one calls has its span, and takes its arguments in order.
    pub braced_lists: HashSet<Span>,
}

/// The kinds of call that the program makes, and whose failure it never looks at.
#[derive(Clone, Copy, Debug, Default)]
pub struct IgnoredErrors {
    pub of_launches: bool,
    pub of_copies: bool,
}

macro_rules! arena {
    ($id:ident, $owner:ident . $field:ident : $item:ident, $add:ident, $ids:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $id(pub u32);

        impl Index<$id> for $owner {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for $owner {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }

        impl $owner {
            pub fn $add(&mut self, item: $item) -> $id {
                self.$field.push(item);
                $id(self.$field.len() as u32 - 1)
            }

            pub fn $ids(&self) -> impl Iterator<Item = $id> + use<> {
                (0..self.$field.len() as u32).map($id)
            }
        }
    };
}

arena!(FunctionId, Program.functions: Function, add_function, function_ids);
arena!(GlobalId, Program.globals: Global, add_global, global_ids);
arena!(RecordId, Program.records: Record, add_record, record_ids);
arena!(EnumId, Program.enums: Enum, add_enum, enum_ids);
arena!(AliasId, Program.aliases: Alias, add_alias, alias_ids);
arena!(LocalId, Function.locals: Local, add_local, local_ids);
arena!(LabelId, Function.labels: Label, add_label, label_ids);

impl Program {
    /// Why some bodies and initialisers have failed.
    pub fn faults(&self) -> impl Iterator<Item = &crate::diagnostics::Diagnostic> {
        let of_bodies = self.functions.iter().filter_map(|function| match &function.body {
            Body::Failed(faults) => Some(faults),
            _ => None,
        });
        let of_initializers = self.globals.iter().filter_map(|global| match &global.initializer {
            Initializer::Failed(faults) => Some(faults),
            _ => None,
        });
        of_bodies.chain(of_initializers).flatten()
    }

    /// `sizeof`, or `None` for an incomplete type. A reference has the size that it takes in a record.
    /// Gives an expression another place in the source. One in braces stays so.
    pub fn move_to(&mut self, expr: &mut Expr, span: Span) {
        if expr.ty.record().is_some() && self.braced_lists.contains(&expr.span) {
            self.braced_lists.insert(span);
        }
        expr.span = span;
    }

    pub fn size_of(&self, ty: &Type) -> Option<u64> {
        match ty.kind() {
            TypeKind::Void | TypeKind::Function(_) => None,
            TypeKind::Bool => Some(1),
            TypeKind::Int(kind) => Some(u64::from(kind.bits() / 8)),
            TypeKind::Float(kind) => Some(u64::from(kind.bits() / 8)),
            TypeKind::Null | TypeKind::Pointer(_) | TypeKind::Reference(_) => Some(8),
            TypeKind::Array(element, length) => self.size_of(element)?.checked_mul(length.value?),
            TypeKind::Record(id) => self[*id].layout.map(|layout| layout.size),
            TypeKind::Enum(id) => Some(u64::from(self[*id].underlying.bits() / 8)),
        }
    }

    pub fn align_of(&self, ty: &Type) -> Option<u64> {
        match ty.kind() {
            TypeKind::Array(element, _) => self.align_of(element),
            TypeKind::Record(id) => self[*id].layout.map(|layout| layout.align),
            _ => self.size_of(ty),
        }
    }

    /// The integer type that holds a value of an integer or enumeration type.
    pub fn integer_kind(&self, ty: &Type) -> Option<IntKind> {
        match ty.kind() {
            TypeKind::Int(kind) => Some(*kind),
            TypeKind::Enum(id) => Some(self[*id].underlying),
            _ => None,
        }
    }
}
