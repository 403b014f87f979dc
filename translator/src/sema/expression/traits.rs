//! The type traits that are built into compilers.

use super::stand_in;
use crate::analysis::ownership::{has_destructor, owns_memory};
use crate::ir::{Expr, Type, TypeKind};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::error::{Result, unsupported};
use crate::sema::type_rules::is_equivalent;
use crate::source::Span;

impl<'a> Analyzer<'a> {
    pub(super) fn type_trait(
        &mut self,
        name: &str,
        arguments: &'a [ast::Type],
        span: Span,
    ) -> Result<Expr> {
        let types = arguments.iter().map(|ty| self.resolve_type(ty)).collect::<Result<Vec<_>>>()?;
        if name != "__is_same" {
            for record in types.iter().filter_map(|ty| ty.innermost().record()) {
                self.class_scope(record, span)?;
            }
        }
        let is_union = |ty: &Type| ty.record().map(|record| self.program[record].is_union);
        let holds = match (name, types.as_slice()) {
            ("__is_same" | "__is_same_as", [a, b]) => is_equivalent(a, b),
            ("__is_enum", [ty]) => matches!(ty.kind(), TypeKind::Enum(_)),
            ("__is_class", [ty]) => is_union(ty) == Some(false),
            ("__is_union", [ty]) => is_union(ty) == Some(true),
            ("__is_polymorphic", [ty]) => {
                ty.record().is_some_and(|id| self[id].class_number.is_some())
            }
            ("__has_trivial_destructor", [ty]) => {
                !has_destructor(&self.program, ty) && !owns_memory(&self.program, ty)
            }
            ("__is_swapped_as_bytes", [ty]) => ty
                .record()
                .is_none_or(|id| self[id].class_number.is_none() && !self.assigns_by_code(ty)),
            ("__is_copyable", [ty]) => self.is_copyable(ty),
            ("__is_aggregate", [ty]) => self.is_aggregate(ty),
            ("__is_empty", [ty]) => ty.record().is_some_and(|record| self.is_empty_class(record)),
            ("__is_trivially_copyable", [ty]) => {
                self.is_trivially_copyable(ty) && !self.assigns_by_code(ty)
            }
            ("__is_trivial" | "__is_pod", [ty]) => {
                self.is_trivially_copyable(ty)
                    && !self.assigns_by_code(ty)
                    && !self.needs_construction(ty)
            }
            ("__is_base_of", [base, derived]) => derived
                .record()
                .zip(base.record())
                .is_some_and(|(derived, base)| self.base_path(derived, base).is_some()),
            ("__is_convertible", [from, to]) => {
                from == to || self.rank_expr(&stand_in(from, span), to, true).is_some()
            }
            _ => return Err(unsupported(span, format!("the trait `{name}`"))),
        };
        Ok(Expr::boolean(holds, span))
    }

    /// Whether the class, or a part of it, has an `operator=` that the program wrote.
    fn assigns_by_code(&mut self, ty: &Type) -> bool {
        let Some(id) = ty.innermost().record() else { return false };
        let record = &self.program[id];
        let parts: Vec<_> = record.fields.iter().map(|field| field.ty.clone()).collect();
        !self.is_library(record.declaration.span) && self.declares_assignment(id)
            || parts.iter().any(|part| self.assigns_by_code(part))
    }

    /// Whether no part of the type has a deleted copy constructor, as `unique_ptr` has.
    fn is_copyable(&self, ty: &Type) -> bool {
        let Some(record) = ty.innermost().record().map(|id| &self.program[id]) else { return true };
        let is_unique = record
            .declaration
            .mapping
            .as_ref()
            .is_some_and(|form| form.get("rust_owning") == Some("take"));
        record.copy_constructor.is_some()
            || record.is_copyable
                && !is_unique
                && record.fields.iter().all(|field| self.is_copyable(&field.ty))
    }
}
