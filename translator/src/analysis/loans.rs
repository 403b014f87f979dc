//! What Rust's borrow checker sees in an expression: what an operand keeps borrowed while later ones
//! are evaluated, and what those need. Going through a `Ptr` or an `Array` borrows it.

use super::places::{Variable, library_call, loaded_local, points_to_mutable};
use super::references::References;
use crate::ir::*;

/// A borrow of a variable, or of a part of one.
pub struct Loan {
    root: Variable,
    fields: Vec<usize>,
    /// The way has gone through something that borrows all of `fields`, so no further one counts.
    is_closed: bool,
    pub is_mutable: bool,
}

impl Loan {
    pub fn excludes(&self, other: &Loan) -> bool {
        (self.is_mutable || other.is_mutable)
            && self.root == other.root
            && self.fields.iter().zip(&other.fields).all(|(one, other)| one == other)
    }
}

#[derive(Clone, Copy)]
pub struct Loans<'a> {
    pub program: &'a Program,
    pub references: &'a References,
    pub function: FunctionId,
}

impl Loans<'_> {
    /// What reaching `place` borrows.
    pub fn of(&self, place: &Expr, is_mutable: bool) -> Option<Loan> {
        use ExprKind::*;
        let closed = |inner| Some(Loan { is_closed: true, ..self.of(inner, is_mutable)? });
        match &place.kind {
            Field(record, index) => {
                let (mut loan, id) = (self.of(record, is_mutable)?, record.ty.record()?);
                let record = &self.program[id];
                loan.is_closed |= record.is_union || record.fields[*index].bit_width.is_some();
                loan.fields.extend((!loan.is_closed).then_some(*index));
                Some(loan)
            }
            Deref(pointer) if let Some(id) = self.rust_reference(pointer) => {
                let root = Variable::Local(id);
                Some(Loan { root, fields: Vec::new(), is_closed: false, is_mutable })
            }
            Index(inner, _) | Deref(inner) | Load(inner) | Decay(inner) | AddressOf(inner) => {
                closed(inner)
            }
            Call(..) if place.ty.is_reference() => {
                closed(library_call(self.program, place)?.2.first()?)
            }
            _ => {
                let root = Variable::of(place)?;
                let is_closed = matches!(root, Variable::Global(_));
                Some(Loan { root, fields: Vec::new(), is_closed, is_mutable })
            }
        }
    }

    fn rust_reference(&self, pointer: &Expr) -> Option<LocalId> {
        loaded_local(pointer).filter(|&id| self.references.is_borrowed(self.function, id))
    }

    /// What an argument keeps borrowed until its call.
    pub fn kept_by(&self, callee: FunctionId, position: usize, argument: &Expr) -> Option<Loan> {
        let function = &self.program[callee];
        let is_mutable = points_to_mutable(&argument.ty);
        let place = argument_place(argument);
        let Some(mapping) = &function.declaration.mapping else {
            let is_borrow = self.references.borrows_argument(self.program, callee, position);
            return self.of(place, is_mutable).filter(|_| is_borrow);
        };
        if !argument.ty.is_reference() {
            // `println!` borrows what it prints.
            let is_printed = function.is_variadic
                && mapping.has("rust_intrinsic")
                && matches!(argument.kind, ExprKind::Load(_));
            return self.of(place, false).filter(|_| is_printed);
        }
        let form = mapping.get("rust").or(mapping.get("rust_fallible")).unwrap_or_default();
        let is_address =
            |index| form.contains(&format!("$address{index}")) || form.contains("$values");
        let index = position.checked_sub((function.kind == FunctionKind::Method).into());
        // Where an element is written, `name_indices` has cleared the way to it.
        let only_reads =
            index.is_none() && (mapping.is_element_access() || mapping.only_points(form));
        self.of(place, is_mutable && !only_reads).filter(|_| !index.is_some_and(is_address))
    }

    /// Whether `value` cannot be evaluated while `loan` lasts.
    pub fn is_refused(&self, value: &Expr, loan: &Loan) -> bool {
        use ExprKind::*;
        match &value.kind {
            Load(place) => self.is_place_refused(place, false, loan),
            Move(place) | Step(_, place) => self.is_place_refused(place, true, loan),
            Assign(place, value) | CompoundAssign(_, place, value) => {
                self.is_place_refused(place, true, loan) || self.is_refused(value, loan)
            }
            // `&p[i]` is `p + i`, which only reads `p`.
            AddressOf(place)
                if let Index(pointer, _) | Deref(pointer) = &place.kind
                    && self.rust_reference(pointer).is_none()
                    && !matches!(pointer.kind, Call(..)) =>
            {
                self.is_any_operand_refused(place, loan)
            }
            AddressOf(place) | Decay(place) => {
                self.is_place_refused(place, points_to_mutable(&value.ty), loan)
            }
            Call(Callee::Direct(callee), arguments) => {
                arguments.iter().enumerate().any(|(position, argument)| {
                    match self.kept_by(*callee, position, argument) {
                        Some(kept) => {
                            self.is_place_refused(argument_place(argument), kept.is_mutable, loan)
                        }
                        None => self.is_refused(argument, loan),
                    }
                })
            }
            // Statements could do anything with the variable.
            Block(..) => loan.root.is_in(value),
            Local(_) | Global(_) | Field(..) | Index(..) | Deref(_) => {
                self.is_place_refused(value, false, loan)
            }
            _ => self.is_any_operand_refused(value, loan),
        }
    }

    fn is_any_operand_refused(&self, expr: &Expr, loan: &Loan) -> bool {
        let mut is_refused = false;
        expr.children(&mut |child| {
            is_refused |= matches!(child, Child::Expr(operand) if self.is_refused(operand, loan));
        });
        is_refused
    }

    fn is_place_refused(&self, place: &Expr, is_mutable: bool, loan: &Loan) -> bool {
        self.of(place, is_mutable).is_some_and(|own| own.excludes(loan))
            || self.is_way_refused(place, loan)
    }

    /// Whether what is computed on the way to `place`, such as an index, is refused.
    pub fn is_way_refused(&self, place: &Expr, loan: &Loan) -> bool {
        use ExprKind::*;
        match &place.kind {
            Local(_) | Global(_) => false,
            Field(inner, _) | Deref(inner) | Load(inner) | Decay(inner) | AddressOf(inner) => {
                self.is_way_refused(inner, loan)
            }
            Index(inner, index) => self.is_way_refused(inner, loan) || self.is_refused(index, loan),
            _ => self.is_refused(place, loan),
        }
    }
}

/// The place that a reference argument, or a printed one, stands for.
fn argument_place(argument: &Expr) -> &Expr {
    match &argument.kind {
        ExprKind::AddressOf(place) | ExprKind::Load(place) => place,
        _ => argument,
    }
}
