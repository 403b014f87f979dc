//! Warns where a program measures a class whose layout here is not g++'s.

use super::Analyzer;
use super::lookup::segment_name;
use super::type_rules::record_type;
use crate::analysis::uses::{Item, Uses};
use crate::diagnostics::{Code, Diagnostic};
use crate::ir::*;
use crate::parse::ast;
use crate::source::Span;
use std::collections::BTreeMap;

impl Analyzer<'_> {
    /// One warning for each such class. A size that only a template's argument or a bound has needed
    /// is not among the program's expressions.
    pub(super) fn report_other_sizes(&mut self) {
        let mut measured: BTreeMap<(RecordId, &str), Vec<(Item, Span)>> = BTreeMap::new();
        for item in Item::all(&self.program) {
            let mut note = |expr: &Expr| {
                if let Some(difference) = self.difference(expr) {
                    measured.entry(difference).or_default().push((item, expr.span));
                }
            };
            match item {
                Item::Function(id) => {
                    let function = &self.program[id];
                    function.member_initializers.iter().for_each(|each| each.walk_exprs(&mut note));
                    function.block().into_iter().for_each(|body| body.walk_exprs(&mut note));
                }
                Item::Global(id) => {
                    if let Initializer::Constant(value) | Initializer::Dynamic(value) =
                        &self.program[id].initializer
                    {
                        value.walk_exprs(&mut note);
                    }
                }
                _ => {}
            }
        }
        if measured.is_empty() {
            return;
        }
        let reachable = Uses::new(&self.program).reachable(&self.program);
        for ((class, how), uses) in measured {
            if let Some(&(_, span)) = uses.iter().find(|(item, _)| reachable.contains(item)) {
                let message = format!("`{}` {how}", self.describe(&record_type(class)));
                self.diagnostics.push(Diagnostic::warning(Code::OtherLayout, span, message));
            }
        }
    }

    /// The class that makes a size or an offset differ, and how.
    fn difference(&self, expr: &Expr) -> Option<(RecordId, &'static str)> {
        let id = match &expr.kind {
            ExprKind::SizeOf(ty) => ty.innermost().record()?,
            ExprKind::OffsetOf(id, _) => *id,
            _ => return None,
        };
        if self.is_library(expr.span) || self.program[id].declaration.mapping.is_some() {
            return None;
        }
        if self.is_empty_class(id) {
            return Some((id, "is empty: its size is 0 here, and 1 in C++"));
        }
        let how = "has a member after its base's padding here, and inside it in C++";
        Some((self.sharer_of_padding(id)?, how))
    }

    /// The class, or a part of it, of which g++ puts a member into the padding that ends a base.
    fn sharer_of_padding(&self, id: RecordId) -> Option<RecordId> {
        let fields = &self.program[id].fields;
        let has_bytes = |field: &&Field| !self.is_empty_base(field);
        let placed: Vec<_> = fields.iter().filter(has_bytes).collect();
        let fits_earlier = |pair: &[&Field]| {
            let align = self.program.align_of(&pair[1].ty).filter(|_| pair[1].bit_width.is_none());
            let start = self.data_end(pair[0]).next_multiple_of(align.unwrap_or(1));
            let base_end =
                pair[0].offset_in_bits / 8 + self.program.size_of(&pair[0].ty).unwrap_or(0);
            pair[0].is_base && start < base_end
        };
        if placed.windows(2).any(fits_earlier) {
            return Some(id);
        }
        fields.iter().find_map(|field| self.sharer_of_padding(field.ty.innermost().record()?))
    }

    /// The offset of the first byte after a field that another may take.
    fn data_end(&self, field: &Field) -> u64 {
        if let Some(bits) = field.bit_width {
            return (field.offset_in_bits + u64::from(bits)).div_ceil(8);
        }
        let size = match field.ty.record().filter(|&id| field.is_base && !self.is_c_struct(id)) {
            Some(base) => self.program[base].fields.iter().map(|each| self.data_end(each)).max(),
            None => self.program.size_of(&field.ty),
        };
        field.offset_in_bits / 8 + size.unwrap_or(0)
    }

    /// Whether a class is a POD by the rules of C++03. The ABI leaves such a base its padding.
    fn is_c_struct(&self, id: RecordId) -> bool {
        let is_plain = |field: &Field| {
            !field.is_base
                && !matches!(field.ty.kind(), TypeKind::Reference(_))
                && field.ty.innermost().record().is_none_or(|id| self.is_c_struct(id))
        };
        let members = self[id].syntax.and_then(|syntax| syntax.members.as_deref());
        self[id].is_aggregate()
            && !members.unwrap_or_default().iter().any(is_own_destructor_or_assignment)
            && self[id].fields.iter().all(|field| field.initializer.is_none())
            && self.program[id].fields.iter().all(is_plain)
    }
}

fn is_own_destructor_or_assignment(member: &ast::Declaration) -> bool {
    let ast::DeclarationKind::Function(function) = &member.kind else { return false };
    !matches!(function.body, ast::FunctionBody::Defaulted | ast::FunctionBody::Deleted)
        && (function.kind == ast::FunctionKind::Destructor
            || &*segment_name(&function.name.last) == "operator=")
}
