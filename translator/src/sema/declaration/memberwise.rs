//! Copies and moves that C++ makes member by member, where a member has code of its own for them.

use crate::analysis::ownership::owns_memory;
use crate::ir::{
    Block, Callee, Expr, ExprKind, FunctionId, FunctionKind, IntKind, Local, RecordId, Stmt,
    StmtKind, Type, TypeKind,
};
use crate::parse::ast::{self, FunctionBody};
use crate::sema::Analyzer;
use crate::sema::error::{Result, unsupported};
use crate::sema::expression::{Operand, has_effects, moved, plain_place, referent, value_of};
use crate::sema::lookup::segment_name;
use crate::sema::type_rules::{is_rvalue_reference, record_type, reference, without_reference};
use crate::source::Span;

/// The longest array of objects whose elements are copied or moved one by one.
const ELEMENT_LIMIT: u64 = 64;

/// Whether a source gives up what it owns.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Transfer {
    Copy,
    Move,
}

/// The special members that a class declares with no body of its own.
#[derive(Default)]
pub struct Unwritten {
    /// Its defaulted constructors, and assignments.
    pub constructors: Vec<Transfer>,
    pub assignments: Vec<Transfer>,
    /// It declares any of them, or a destructor, so it has no implicit move.
    pub is_any_declared: bool,
    pub is_copy_deleted: bool,
}

impl Transfer {
    fn of(parameter: &Type) -> Self {
        if is_rvalue_reference(parameter) { Self::Move } else { Self::Copy }
    }

    pub fn parameter(self, class: &Type) -> Type {
        reference(&class.qualified(self == Self::Copy, false), self == Self::Move)
    }

    /// `place` as the source of this.
    fn source(self, place: Expr) -> Expr {
        if self == Self::Copy {
            return place;
        }
        let (ty, span) = (reference(&place.ty, true), place.span);
        Expr::new(ExprKind::AddressOf(Box::new(place)), ty, span).dereference()
    }
}

impl<'a> Analyzer<'a> {
    /// Whether a member is one that a class may have without declaring it, or an allocator.
    pub(super) fn is_special_member(&mut self, id: RecordId, function: &'a ast::Function) -> bool {
        let name = segment_name(&function.name.last);
        match (function.kind, &function.signature.parameters[..]) {
            (ast::FunctionKind::Destructor, _) | (ast::FunctionKind::Constructor, []) => true,
            (ast::FunctionKind::Constructor, [only]) => {
                let parameter = self.resolve_type(&only.ty);
                parameter.is_ok_and(|ty| without_reference(&ty).record() == Some(id))
            }
            _ => matches!(
                name.trim_end_matches("[]"),
                "operator=" | "operator new" | "operator delete"
            ),
        }
    }

    /// Takes note of a member that is defaulted or deleted, or a destructor that does nothing.
    pub(super) fn note_unwritten(&mut self, id: RecordId, function: &'a ast::Function) {
        if function.kind == ast::FunctionKind::Destructor {
            self[id].unwritten.is_any_declared |= !self.is_library(function.span);
            return;
        }
        let is_constructor = function.kind == ast::FunctionKind::Constructor;
        let [only] = &function.signature.parameters[..] else { return };
        let Ok(parameter) = self.resolve_type(&only.ty) else { return };
        if without_reference(&parameter).record() != Some(id)
            || !is_constructor && &*segment_name(&function.name.last) != "operator="
        {
            return;
        }
        let (unwritten, transfer) = (&mut self[id].unwritten, Transfer::of(&parameter));
        unwritten.is_any_declared = true;
        match (&function.body, is_constructor) {
            (FunctionBody::Defaulted, true) => unwritten.constructors.push(transfer),
            (FunctionBody::Defaulted, false) => unwritten.assignments.push(transfer),
            _ => unwritten.is_copy_deleted |= is_constructor && transfer == Transfer::Copy,
        }
    }

    /// Whether C++ has no copy constructor for a class whose own special members are known.
    pub(super) fn lacks_copy(&mut self, id: RecordId) -> bool {
        let (class, record) = (&self[id], &self.program[id]);
        let unwritten = &class.unwritten;
        let declares_move = class.move_constructor.is_some()
            || unwritten.constructors.contains(&Transfer::Move)
            || unwritten.assignments.contains(&Transfer::Move);
        let mut parts = record.fields.iter().filter_map(|field| field.ty.innermost().record());
        record.copy_constructor.is_none()
            && (unwritten.is_copy_deleted
                || declares_move && !unwritten.constructors.contains(&Transfer::Copy)
                || parts.any(|part| !self.program[part].is_copyable))
    }

    /// Whether a class declares none of the members that take away its implicit moves.
    pub(in crate::sema) fn has_implicit_moves(&mut self, id: RecordId) -> bool {
        let record = &self.program[id];
        record.declaration.mapping.is_some()
            || record.copy_constructor.is_none()
                && record.destructor.is_none()
                && self[id].move_constructor.is_none()
                && !self[id].unwritten.is_any_declared
                && (self.is_library(record.declaration.span) || !self.declares_assignment(id))
    }

    /// Whether moving an object takes more than to take each container out of a named field.
    fn moves_by_code(&self, ty: &Type) -> bool {
        let (Some(id), owns) = (ty.innermost().record(), owns_memory(&self.program, ty)) else {
            return false;
        };
        let record = &self.program[id];
        let is_short_array =
            matches!(ty.kind(), TypeKind::Array(_, length) if length.value <= Some(ELEMENT_LIMIT));
        match &record.declaration.mapping {
            _ if owns && (is_short_array || self.is_optional(id)) => true,
            Some(mapping) if mapping.has("rust_owning") => false,
            None if record.destructor.is_some()
                || record.copy_constructor.is_some()
                || self[id].move_constructor.is_some() =>
            {
                true
            }
            _ => record
                .fields
                .iter()
                .any(|field| owns && field.bit_width.is_some() || self.moves_by_code(&field.ty)),
        }
    }

    /// An `optional` hides its value, so its header moves and assigns that.
    pub(in crate::sema) fn is_optional(&self, id: RecordId) -> bool {
        let declaration = &self.program[id].declaration;
        declaration.mapping.is_some() && &*declaration.name == "optional"
    }

    /// The work of a move constructor that is implicit or defaulted.
    pub(in crate::sema) fn memberwise_move(
        &mut self,
        record: RecordId,
        source: Expr,
    ) -> Result<Expr> {
        let ty = record_type(record);
        let is_temporary = matches!(plain_place(source.clone()).kind, ExprKind::Temporary(_));
        let needs_code = self.moves_by_code(&ty)
            || self.may_be_derived(&source)
            || has_effects(&source) && self.program[record].declaration.mapping.is_none();
        if is_temporary || !needs_code || self.program[record].is_union {
            return Ok(moved(source));
        }
        if self.program[record].declaration.mapping.is_some() {
            return self.move_library_object(record, plain_place(source));
        }
        self.memberwise_construction(record, source, Transfer::Move)
    }

    /// A call of the constructor that copies or moves each field, which is written at its first use.
    pub(super) fn memberwise_construction(
        &mut self,
        record: RecordId,
        source: Expr,
        transfer: Transfer,
    ) -> Result<Expr> {
        let (ty, span) = (record_type(record), source.span);
        let parameter = transfer.parameter(&ty);
        let write = |this: &mut Self, id: FunctionId| {
            let end = this.program[id].declaration.span;
            let (local, _) = this.add_local(Local::new("other", parameter.clone(), end))?;
            this.program[id].parameters.push(local);
            this.program[id].member_initializers = this.memberwise_values(record, id)?;
            this.claim_object(record, end)
        };
        let (name, known) = match transfer {
            Transfer::Copy => ("sliced", self[record].slicing_constructor),
            Transfer::Move => ("moved", self[record].implicit_move),
        };
        let id = match known {
            Some(id) => id,
            None => {
                self.synthesize(record, name.into(), FunctionKind::Constructor, ty.clone(), write)?
            }
        };
        match transfer {
            Transfer::Copy => self[record].slicing_constructor = Some(id),
            Transfer::Move => self[record].implicit_move = Some(id),
        }
        let source = self.convert_expr(source, &parameter)?;
        Ok(Expr::new(ExprKind::Call(Callee::Direct(id), vec![source]), ty, span))
    }

    /// Moves a `pair`, an `array` or an `optional`.
    fn move_library_object(&mut self, record: RecordId, source: Expr) -> Result<Expr> {
        let (ty, span) = (record_type(record), source.span);
        if self.is_optional(record) {
            return self.call_method(source, "__moved", Vec::new(), span);
        }
        if has_effects(&source) {
            return Err(unsupported(span, "moving a pair or an array that a call refers to"));
        }
        let parts = (0..self.program[record].fields.len()).map(|index| {
            let part = self.field(source.clone(), index);
            self.transferred(part, Transfer::Move)
        });
        Ok(Expr::new(ExprKind::Aggregate(parts.collect::<Result<_>>()?), ty, span))
    }

    /// A copy or move member that is defaulted outside its class.
    pub(super) fn defaulted_body(
        &mut self,
        record: Option<RecordId>,
        id: FunctionId,
        span: Span,
    ) -> Result<Block> {
        let record =
            record.ok_or_else(|| unsupported(span, "a defaulted function of this kind"))?;
        if self.program[id].kind != FunctionKind::Constructor {
            return Ok(Block::new(self.memberwise_assignments(record, id)?, span));
        }
        self.program[id].member_initializers = self.memberwise_values(record, id)?;
        Ok(Block::new(self.claim_object(record, span)?, span))
    }

    /// The object that a copy or move member takes as its last parameter, and how it does.
    fn transfer_source(&self, function: FunctionId) -> Result<(Expr, Transfer)> {
        let member = &self.program[function];
        let span = member.declaration.span;
        let &[_, other] = &member.parameters[..] else {
            return Err(unsupported(span, "a defaulted function of this kind"));
        };
        let ty = member[other].ty.clone();
        let transfer = Transfer::of(&ty);
        Ok((referent(Expr::new(ExprKind::Local(other), ty, span)), transfer))
    }

    /// The first value of each field, in a copy or move constructor.
    pub(super) fn memberwise_values(
        &mut self,
        record: RecordId,
        constructor: FunctionId,
    ) -> Result<Vec<Expr>> {
        let (other, transfer) = self.transfer_source(constructor)?;
        (0..self[record].fields.len())
            .map(|index| self.transferred(self.field(other.clone(), index), transfer))
            .collect()
    }

    fn transferred(&mut self, part: Expr, transfer: Transfer) -> Result<Expr> {
        if transfer == Transfer::Copy
            || part.ty.innermost().is_const
            || self.is_trivially_copyable(&part.ty)
        {
            return Ok(part.load());
        }
        if !part.ty.is_array() {
            return self.move_object(transfer.source(part));
        }
        let values = elements(&part)?.into_iter().map(|each| self.transferred(each, transfer));
        Ok(Expr::new(ExprKind::Aggregate(values.collect::<Result<_>>()?), part.ty, part.span))
    }

    /// The body of a copy or move assignment.
    pub(super) fn memberwise_assignments(
        &mut self,
        record: RecordId,
        operator: FunctionId,
    ) -> Result<Vec<Stmt>> {
        let (other, transfer) = self.transfer_source(operator)?;
        let (span, mut statements) = (other.span, Vec::new());
        let object = self.this_object(span)?;
        for index in 0..self[record].fields.len() {
            if self[record].class_number.as_deref() != Some(&[index]) {
                let (target, source) =
                    (self.field(object.clone(), index), self.field(other.clone(), index));
                self.assign_part(target, source, transfer, &mut statements)?;
            }
        }
        let result = Expr::new(
            ExprKind::AddressOf(Box::new(object)),
            record_type(record).reference_to(),
            span,
        );
        statements.push(Stmt::new(StmtKind::Return(Some(result)), span));
        Ok(statements)
    }

    fn assign_part(
        &mut self,
        target: Expr,
        source: Expr,
        transfer: Transfer,
        out: &mut Vec<Stmt>,
    ) -> Result<()> {
        let span = target.span;
        let assignment = if !target.ty.is_array() {
            let source =
                if source.ty.record().is_some() { transfer.source(source) } else { source };
            self.assign(target, Operand::Expr(source), span)?
        } else if self.is_assigned_whole(&target.ty) {
            target.assign(self.transferred(source, transfer)?)
        } else {
            let mut pairs = elements(&target)?.into_iter().zip(elements(&source)?);
            return pairs
                .try_for_each(|(target, source)| self.assign_part(target, source, transfer, out));
        };
        out.push(Stmt::new(StmtKind::Expr(assignment), span));
        Ok(())
    }
}

/// Each element of an array, as a place.
fn elements(array: &Expr) -> Result<Vec<Expr>> {
    let span = array.span;
    match array.ty.kind() {
        TypeKind::Array(element, length) if let Some(length @ ..=ELEMENT_LIMIT) = length.value => {
            let at = |index: u64| {
                let index = Expr::integer(index.into(), IntKind::Int, span);
                let place = ExprKind::Index(Box::new(value_of(array.clone())), Box::new(index));
                Expr::new(place, element.clone(), span)
            };
            Ok((0..length).map(at).collect())
        }
        _ => {
            Err(unsupported(span, "an implicit move or assignment of so long an array of objects"))
        }
    }
}
