//! The members that C++ writes for a class, where they do more than a Rust struct does by itself.

use super::Transfer;
use crate::ir::{
    self, Block, Body, Callee, ExecutionSpace, Expr, ExprKind, FunctionId, FunctionKind, Local,
    RecordId, Stmt, Type,
};
use crate::sema::Analyzer;
use crate::sema::context::Frame;
use crate::sema::error::Result;
use crate::sema::expression::moved;
use crate::sema::type_rules::record_type;
use crate::source::{Name, Span};

impl Analyzer<'_> {
    /// The first value of a field that no initialiser of the constructor or the list names.
    pub(in crate::sema) fn field_default(
        &mut self,
        record: RecordId,
        index: usize,
        zeroes: bool,
        span: Span,
    ) -> Result<Expr> {
        let ty = self.program[record].fields[index].ty.clone();
        match self[record].fields[index].initializer {
            Some(syntax) => self.within(self[record].scope, |this| {
                let how = this.initialization(Some(syntax))?;
                this.initialize(&ty, how, span)
            }),
            None if self.program[record].is_union => {
                Ok(Expr::new(ExprKind::Zero, ty.unqualified(), span))
            }
            None => self.default_value(&ty, zeroes, span),
        }
    }

    fn field_defaults(&mut self, record: RecordId, zeroes: bool, span: Span) -> Result<Vec<Expr>> {
        (0..self[record].fields.len())
            .map(|index| self.field_default(record, index, zeroes, span))
            .collect()
    }

    /// An object as its implicit default constructor makes it.
    pub(in crate::sema) fn implicit_default(
        &mut self,
        record: RecordId,
        zeroes: bool,
        span: Span,
    ) -> Result<Expr> {
        let ty = record_type(record);
        if self[record].class_number.is_none()
            && self[record].fields.iter().all(|field| field.initializer.is_none())
        {
            let kind = match self.program[record].is_union {
                true => ExprKind::Zero,
                false => ExprKind::Aggregate(self.field_defaults(record, zeroes, span)?),
            };
            return Ok(Expr::new(kind, ty, span));
        }
        let id = match self[record].implicit_constructor {
            Some(id) => id,
            None => {
                let name = self.program[record].declaration.name.clone();
                self.synthesize(record, name, FunctionKind::Constructor, ty.clone(), |this, id| {
                    this.program[id].member_initializers =
                        this.field_defaults(record, true, span)?;
                    this.claim_object(record, this.program[id].declaration.span)
                })?
            }
        };
        self[record].implicit_constructor = Some(id);
        Ok(Expr::new(ExprKind::Call(Callee::Direct(id), Vec::new()), ty, span))
    }

    /// An object of a class that inherits its constructors, around the base that one of them made.
    pub(in crate::sema) fn complete_from_base(
        &mut self,
        record: RecordId,
        made: Expr,
    ) -> Result<Expr> {
        let Some((base, known)) =
            self[record].inherited.filter(|_| made.ty.record() != Some(record))
        else {
            return Ok(made);
        };
        let (made, ty) = (self.complete_from_base(base, made)?, record_type(record));
        let write = |this: &mut Self, id: FunctionId| {
            let end = this.program[id].declaration.span;
            let (local, base) = this.add_local(Local::new("base", record_type(base), end))?;
            this.program[id].parameters.push(local);
            let rest = (1..this[record].fields.len())
                .map(|index| this.field_default(record, index, false, end));
            this.program[id].member_initializers =
                [Ok(moved(base))].into_iter().chain(rest).collect::<Result<_>>()?;
            this.claim_object(record, end)
        };
        let id = match known {
            Some(id) => id,
            None => self.synthesize(
                record,
                "from_base".into(),
                FunctionKind::Constructor,
                ty.clone(),
                write,
            )?,
        };
        self[record].inherited = Some((base, Some(id)));
        let span = made.span;
        Ok(Expr::new(ExprKind::Call(Callee::Direct(id), vec![made]), ty, span))
    }

    /// An aggregate from the values of some of its fields. The defaults of the others may read them.
    pub(in crate::sema) fn complete_from_fields(
        &mut self,
        record: RecordId,
        values: Vec<Option<Expr>>,
        span: Span,
    ) -> Result<Expr> {
        let is_given: Vec<bool> = values.iter().map(Option::is_some).collect();
        let write = |this: &mut Self, id: FunctionId| {
            let end = this.program[id].declaration.span;
            for (index, &is_given) in is_given.iter().enumerate() {
                let ir::Field { name, ty, .. } = this.program[record].fields[index].clone();
                let value = if is_given {
                    let name = if name.is_empty() { "part".into() } else { name };
                    let (local, value) = this.add_local(Local::new(name, ty.unqualified(), end))?;
                    this.program[id].parameters.push(local);
                    if ty.is_reference() { value.load() } else { moved(value) }
                } else {
                    this.field_default(record, index, true, span)?
                };
                this.program[id].member_initializers.push(value);
            }
            Ok(Vec::new())
        };
        let ty = record_type(record);
        let id = match self[record].completing_constructors.get(&is_given) {
            Some(&id) => id,
            None => self.synthesize(
                record,
                "from_fields".into(),
                FunctionKind::Constructor,
                ty.clone(),
                write,
            )?,
        };
        self[record].completing_constructors.insert(is_given, id);
        let arguments = values.into_iter().flatten().collect();
        Ok(Expr::new(ExprKind::Call(Callee::Direct(id), arguments), ty, span))
    }

    /// A copy of what may be part of a derived object. Unlike a clone, it is of its own class.
    pub(in crate::sema) fn sliced_copy(&mut self, record: RecordId, source: Expr) -> Result<Expr> {
        self.memberwise_construction(record, source, Transfer::Copy)
    }

    /// Whether Rust's assignment, which drops the old value and clones the new, does what C++'s does.
    pub(in crate::sema) fn is_assigned_whole(&mut self, ty: &Type) -> bool {
        let Some(id) = ty.innermost().record() else { return true };
        let record = &self.program[id];
        let fields: Vec<_> = record.fields.iter().map(|field| field.ty.clone()).collect();
        if let Some(mapping) = &record.declaration.mapping {
            return mapping.has("rust_owning")
                || fields.iter().all(|field| self.is_assigned_whole(field));
        }
        record.copy_constructor.is_none()
            && record.destructor.is_none()
            && self[id].class_number.is_none()
            && self[id].move_constructor.is_none()
            && !self.declares_assignment(id)
            && fields.iter().all(|field| self.is_assigned_whole(field))
    }

    /// The `operator=` that assigns field by field.
    pub(in crate::sema) fn implicit_assignment(
        &mut self,
        record: RecordId,
        transfer: Transfer,
    ) -> Result<FunctionId> {
        if let Some(id) = self[record].implicit_assignments[transfer as usize] {
            return Ok(id);
        }
        let ty = record_type(record);
        let write = |this: &mut Self, id: FunctionId| {
            let end = this.program[id].declaration.span;
            let (local, _) = this.add_local(Local::new("other", transfer.parameter(&ty), end))?;
            this.program[id].parameters.push(local);
            this.memberwise_assignments(record, id)
        };
        let id = self.synthesize(
            record,
            "operator=".into(),
            FunctionKind::Method,
            ty.reference_to(),
            write,
        )?;
        self[record].implicit_assignments[transfer as usize] = Some(id);
        Ok(id)
    }

    /// A member that has no source. It has `this`, and `write` gives it the rest.
    pub(in crate::sema) fn synthesize(
        &mut self,
        record: RecordId,
        name: Name,
        kind: FunctionKind,
        result: Type,
        write: impl FnOnce(&mut Self, FunctionId) -> Result<Vec<Stmt>>,
    ) -> Result<FunctionId> {
        let (scope, whole) = (self[record].scope, self.program[record].declaration.span);
        let span = Span { start: whole.end, ..whole };
        let mut declaration = self.item(scope, name, span, &Default::default());
        declaration.mapping = None;
        let mut function = ir::Function::new(declaration, kind, ExecutionSpace::Both, result);
        let this = function.add_local(Local::new("this", record_type(record).reference_to(), span));
        function.parameters.push(this);
        let id = self.program.add_function(function);
        let statements = self.elsewhere(scope, span, |analyzer| {
            analyzer.context.frame = Some(Frame::new(id, Some(this), None));
            write(analyzer, id)
        })?;
        self.program[id].body = Body::Defined(Block::new(statements, span));
        Ok(id)
    }
}
