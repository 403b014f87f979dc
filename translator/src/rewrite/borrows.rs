//! Names operands first where Rust's borrow checker would refuse them in place, as in `p[p[t]] = 1`.

use super::argument_order::name_argument;
use super::context::{Context, prepend};
use crate::analysis::loans::{Loan, Loans};
use crate::analysis::ownership::{is_plain, owns_memory};
use crate::analysis::places::{Variable, bit_field, is_misaligned, points_to_mutable};
use crate::analysis::references::References;
use crate::ir::*;

pub fn separate_borrows(context: &mut Context, references: &References, body: &mut Block) {
    let loans = Loans { program: context.program, references, function: context.id };
    let mut pass = Separator { context, loans };
    body.rewrite_scopes(&mut |scope| {
        for statement in scope {
            statement.children_mut(&mut |child| pass.separate_array_address(child));
        }
    });
    body.rewrite_exprs(&mut |expr| {
        if !matches!(expr.kind, ExprKind::Index(..) | ExprKind::Deref(_)) {
            expr.children_mut(&mut |child| pass.separate_array_address(child));
        }
        let mut before = Vec::new();
        pass.separate_operands(expr, &mut before);
        prepend(before, expr);
    });
}

struct Separator<'a, 'p> {
    context: &'a mut Context<'p>,
    loans: Loans<'a>,
}

impl Separator<'_, '_> {
    fn separate_operands(&mut self, expr: &mut Expr, before: &mut Vec<Stmt>) {
        let is_reference = expr.ty.is_reference();
        let is_mutable = points_to_mutable(&expr.ty);
        match &mut expr.kind {
            ExprKind::Assign(..) | ExprKind::CompoundAssign(..) => {
                self.separate_store(expr, before)
            }
            // `&p[i]` is `p + i`, which borrows nothing.
            ExprKind::AddressOf(place)
                if !is_reference && matches!(place.kind, ExprKind::Field(..)) =>
            {
                self.name_indices(place, is_mutable, before);
            }
            ExprKind::Load(place) => self.name_indices(place, false, before),
            ExprKind::Move(place) => self.name_indices(place, true, before),
            // Rust compares pointers by reference.
            ExprKind::Binary(op, left, right) if op.is_comparison() && left.ty.is_pointer() => {
                let loan =
                    self.loans.of(left, false).filter(|_| matches!(left.kind, ExprKind::Load(_)));
                if loan.is_some_and(|loan| self.loans.is_refused(right, &loan)) {
                    self.context.name_value("pointer", left, before);
                }
            }
            // A call on the way to a place is separated with the rest of that way.
            ExprKind::Call(Callee::Direct(callee), _)
                if is_reference
                    && (self.loans.program[*callee].declaration.mapping.as_ref())
                        .is_some_and(Mapping::is_element_access) => {}
            ExprKind::Call(Callee::Direct(callee), arguments) => {
                for position in 0..arguments.len() {
                    self.separate_argument(*callee, arguments, position, before);
                }
            }
            _ => {}
        }
    }

    fn separate_store(&mut self, store: &mut Expr, before: &mut Vec<Stmt>) {
        let is_compound = matches!(store.kind, ExprKind::CompoundAssign(..));
        let (ExprKind::Assign(target, value) | ExprKind::CompoundAssign(_, target, value)) =
            &mut store.kind
        else {
            return;
        };
        let (program, is_atomic) = (self.loans.program, target.ty.is_volatile);
        let mut indices = Vec::new();
        self.name_indices(target, !is_atomic, &mut indices);
        let moves_pointer = is_compound && target.ty.is_pointer();
        // These are calls, which borrow the target before they evaluate the value. That borrow of a
        // whole variable lets the value read it.
        let is_call = moves_pointer || is_atomic || bit_field(program, target).is_some();
        let loan = self.loans.of(target, !is_atomic && Variable::of(target).is_none());
        if is_call && loan.is_some_and(|loan| self.loans.is_refused(value, &loan))
            || !indices.is_empty() && self.context.effects.in_expr(value)
        {
            self.context.name_value("value", value, before);
        }
        before.append(&mut indices);
        if moves_pointer && is_misaligned(program, target) {
            self.move_by_value(store, before);
        }
    }

    /// `p += n` borrows `p`, which Rust refuses in a packed struct.
    fn move_by_value(&mut self, store: &mut Expr, before: &mut Vec<Stmt>) {
        let ExprKind::CompoundAssign(op, target, amount) = &mut store.kind else { return };
        target.rewrite_exprs(&mut |part| {
            if matches!(part.kind, ExprKind::Call(..)) && self.context.effects.in_node(part) {
                self.context.name_value("part", part, before);
            }
        });
        let old = target.clone().load();
        let (ty, span) = (old.ty.clone(), old.span);
        let new = ExprKind::PointerOffset(*op, Box::new(old), Box::new(amount.take()));
        *store = target.take().assign(Expr::new(new, ty, span));
    }

    /// Clears the way to one argument, and for the later ones, which are evaluated while it is borrowed.
    fn separate_argument(
        &mut self,
        callee: FunctionId,
        arguments: &mut [Expr],
        position: usize,
        before: &mut Vec<Stmt>,
    ) {
        let Some((argument, later)) = arguments[position..].split_first_mut() else { return };
        if argument.ty.is_reference() {
            let is_mutable = points_to_mutable(&argument.ty);
            self.name_indices(argument, is_mutable, before);
        }
        let Some(loan) = self.loans.kept_by(callee, position, argument) else { return };
        let function = &self.loans.program[callee];
        let is_object = position == 0 && function.kind == FunctionKind::Method;
        for (other, position) in later.iter_mut().zip(position + 1..) {
            let own =
                self.loans.kept_by(callee, position, other).filter(|_| other.ty.is_reference());
            let gives_way = match own {
                Some(own) if own.excludes(&loan) => !own.is_mutable && self.copy(other, before),
                Some(_) => {
                    self.name_refused_indices(other, &loan, before);
                    if self.loans.is_way_refused(other, &loan) {
                        name_argument(self.context, "argument", other, before);
                    }
                    true
                }
                None if !self.loans.is_refused(other, &loan) => true,
                // C++ finds the object first, and the argument may change which one that is.
                None if is_object && !loan.is_mutable && self.context.effects.in_expr(other) => {
                    false
                }
                None => {
                    name_argument(self.context, "argument", other, before);
                    true
                }
            };
            if !gives_way {
                return name_argument(self.context, "object", argument, before);
            }
        }
    }

    /// Gives a call a copy of what it only reads, if that is plain, or is what `text += text` reads.
    fn copy(&mut self, reference: &mut Expr, before: &mut Vec<Stmt>) -> bool {
        let program = self.loans.program;
        let ExprKind::AddressOf(place) = &mut reference.kind else { return false };
        let is_container = Variable::of(place).is_some() && owns_memory(program, &place.ty);
        if !is_container && !is_plain(program, &place.ty) {
            return false;
        }
        let mut copy = place.take().load();
        self.context.name_value(if is_container { "copy" } else { "value" }, &mut copy, before);
        let (ty, span) = (copy.ty.clone(), copy.span);
        **place = match copy.kind {
            ExprKind::Move(variable) => *variable,
            _ => Expr::new(ExprKind::Temporary(Box::new(copy)), ty, span),
        };
        true
    }

    /// An array that becomes a pointer is borrowed, with all on the way to it. So is that of `&array[i]`.
    fn separate_array_address(&mut self, child: ChildMut) {
        let ChildMut::Expr(pointer) = child else { return };
        let (is_mutable, mut before) = (points_to_mutable(&pointer.ty), Vec::new());
        match &mut pointer.kind {
            ExprKind::Decay(array) => self.name_indices(array, is_mutable, &mut before),
            ExprKind::AddressOf(place) if pointer.ty.is_pointer() => match &mut place.kind {
                ExprKind::Index(start, _) if matches!(start.kind, ExprKind::Decay(_)) => {
                    self.name_indices(start, is_mutable, &mut before);
                }
                _ if place.ty.is_array() => self.name_indices(place, is_mutable, &mut before),
                _ => {}
            },
            _ => {}
        }
        prepend(before, pointer);
    }

    /// Names each index on the way to `place` that the borrow of the way itself refuses.
    fn name_indices(&mut self, place: &mut Expr, is_mutable: bool, before: &mut Vec<Stmt>) {
        if let Some(loan) = self.loans.of(place, is_mutable) {
            self.name_refused_indices(place, &loan, before);
        }
    }

    fn name_refused_indices(&mut self, place: &mut Expr, loan: &Loan, before: &mut Vec<Stmt>) {
        use ExprKind::*;
        let (inner, indices) = match &mut place.kind {
            Field(inner, _) | Deref(inner) | Load(inner) | Decay(inner) | AddressOf(inner) => {
                (&mut **inner, &mut [][..])
            }
            Index(inner, index) => (&mut **inner, std::slice::from_mut(&mut **index)),
            Call(_, arguments) => match arguments.split_first_mut() {
                Some(parts) => parts,
                None => return,
            },
            _ => return,
        };
        self.name_refused_indices(inner, loan, before);
        for index in indices.iter_mut().filter(|index| index.ty.is_scalar()) {
            if self.loans.is_refused(index, loan) {
                self.context.name_value("index", index, before);
            }
        }
    }
}
