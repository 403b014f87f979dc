//! Places a record's fields as the Itanium C++ ABI does, except that no base shares its padding.

use crate::analysis::ownership::{is_plain, owns_memory};
use crate::ir::{Field, Layout, RecordId};
use crate::sema::Analyzer;
use crate::sema::error::{Result, unsupported};

/// The greatest size, in bytes, that Rust allows a type.
const SIZE_LIMIT: u64 = 1 << 47;

impl Analyzer<'_> {
    /// Limits the alignment of a record's fields. Rust can copy no packed field but a plain one.
    pub(in crate::sema) fn pack(&mut self, id: RecordId, limit: Option<u64>) -> Result<()> {
        let (program, fields) = (&self.program, &self.program[id].fields);
        // A container has Rust's size, so no program can rely on the layout around it.
        let limit = limit.filter(|_| !fields.iter().any(|field| owns_memory(program, &field.ty)));
        let is_tight =
            limit.is_some() && fields.iter().any(|field| program.align_of(&field.ty) > limit);
        if let Some(field) = fields.iter().find(|field| is_tight && !is_plain(program, &field.ty)) {
            let what = "a packed member that has a destructor or a copy constructor";
            return Err(unsupported(field.span, what));
        }
        self.program[id].packing = limit;
        Ok(())
    }

    pub(in crate::sema) fn lay_out(&mut self, id: RecordId, alignment: Option<u64>) -> Result<()> {
        let (is_union, packing) = (self.program[id].is_union, self.program[id].packing);
        let (mut end_in_bits, mut record_align) = (0u64, 1);
        for index in 0..self.program[id].fields.len() {
            let (field, syntax) = (&self.program[id].fields[index], self[id].fields[index]);
            let size = if self.is_empty_base(field) {
                0
            } else {
                self.program.size_of(&field.ty).unwrap_or(0)
            };
            if size >= SIZE_LIMIT || end_in_bits / 8 >= SIZE_LIMIT {
                return Err(unsupported(field.span, "a class of this size"));
            }
            let natural = self.program.align_of(&field.ty).unwrap_or(1);
            let limit = if syntax.is_packed { Some(1) } else { packing };
            let align = limit
                .map_or(natural, |limit| natural.min(limit))
                .max(syntax.alignment.unwrap_or(1));
            let is_whole = field.bit_width.is_none();
            let start = if is_union { 0 } else { end_in_bits };
            let (offset, bits) = match field.bit_width.map(u64::from) {
                None => (start.next_multiple_of(8 * align), 8 * size),
                Some(0) => (start.next_multiple_of(8 * natural), 0),
                Some(bits) if limit.is_none() && start % (8 * natural) + bits > 8 * size => {
                    (start.next_multiple_of(8 * natural), bits)
                }
                Some(bits) => (start, bits),
            };
            if field.bit_width.is_none() || !field.name.is_empty() {
                record_align = record_align.max(align);
            }
            self.program[id].fields[index].offset_in_bits = offset;
            end_in_bits = end_in_bits.max(offset + bits);
            // Rust packs only whole structs. Padding keeps the other fields where they are.
            if syntax.is_packed && align < natural && is_whole {
                self.program[id].packing = Some(1);
            }
        }
        let align = record_align.max(alignment.unwrap_or(1));
        let size = end_in_bits.div_ceil(8).max(1).next_multiple_of(align);
        self.program[id].layout = Some(Layout { size, align });
        Ok(())
    }

    pub(in crate::sema) fn is_empty_base(&self, field: &Field) -> bool {
        field.is_base && field.ty.record().is_some_and(|base| self.is_empty_class(base))
    }

    pub(in crate::sema) fn is_empty_class(&self, id: RecordId) -> bool {
        self.program[id].fields.iter().all(|field| self.is_empty_base(field))
    }
}
