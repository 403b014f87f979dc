//! Turns each constructor into a function that builds a value and returns it.

use crate::analysis::dispatch::{is_class_number, may_dispatch_on};
use crate::analysis::ownership::{is_plain, owns_memory};
use crate::analysis::places::loaded_local;
use crate::analysis::self_pointers::SelfPointers;
use crate::diagnostics::{Code, Diagnostic};
use crate::ir::*;
use crate::source::Span;

pub fn lower_constructors(program: &mut Program) {
    let mut lowered = Vec::new();
    for id in program.function_ids() {
        let function = &program[id];
        if function.kind == FunctionKind::Constructor && function.declaration.mapping.is_none() {
            let mut function = function.clone();
            if let Body::Defined(body) = std::mem::replace(&mut function.body, Body::Missing) {
                function.body = match lower(program, &mut function, body) {
                    Ok(body) => Body::Defined(body),
                    Err(diagnostic) => Body::Failed(vec![diagnostic]),
                };
                program[id] = function;
                lowered.push(id);
            }
        }
    }
    reject_self_pointers(program, &lowered);
}

fn lower(program: &Program, function: &mut Function, mut body: Block) -> Result<Block, Diagnostic> {
    let (ty, span) = (function.result.clone(), Span { end: body.span.start, ..body.span });
    let this = function.parameters[0];
    function[this].ty = ty.clone();
    let object = Expr::new(ExprKind::Local(this), ty.clone(), span);
    let mut name_object = |expr: &mut Expr| {
        if matches!(&expr.kind, ExprKind::Deref(pointer) if loaded_local(pointer) == Some(this)) {
            expr.kind = ExprKind::Local(this);
        }
    };
    let mut values = std::mem::take(&mut function.member_initializers);
    values.iter_mut().for_each(|value| value.rewrite_exprs(&mut name_object));
    body.rewrite_exprs(&mut name_object);

    let mut statements = Vec::new();
    let declare = |value: Expr| Stmt::new(StmtKind::Let(this, value), span);
    let record = &program[ty.record().expect("a constructor returns its record")];
    let reads_object = |value: &Expr| {
        value.any(&mut |inner| matches!(inner.kind, ExprKind::Local(id) if id == this))
    };
    // Once its bases are made, the object is of its own class.
    let is_claim = |statement: &Stmt| {
        matches!(&statement.kind, StmtKind::Expr(Expr { kind: ExprKind::Assign(place, _), .. })
            if is_class_number(program, place))
    };
    let first_dispatch = (record.fields.iter().zip(&values))
        .position(|(field, value)| !field.is_base && may_dispatch_on(program, value, this))
        .filter(|_| body.statements.iter().any(is_claim));
    if values.is_empty() && !record.fields.is_empty() {
        if let Some(Stmt {
            kind: StmtKind::Expr(Expr { kind: ExprKind::Assign(_, value), .. }),
            ..
        }) = body.statements.first()
        {
            statements.push(declare((**value).clone()));
            body.statements.remove(0);
        }
    } else if !record.is_union && !values.iter().any(reads_object) {
        statements.push(declare(Expr::new(ExprKind::Aggregate(values), ty.clone(), span)));
    } else if !owns_memory(program, &ty)
        && record.fields.iter().all(|field| is_plain(program, &field.ty))
    {
        statements.push(declare(Expr::new(ExprKind::Zero, ty.clone(), span)));
        for (index, value) in values.into_iter().enumerate() {
            if first_dispatch == Some(index) {
                statements.extend(body.statements.extract_if(.., |statement| is_claim(statement)));
            }
            if !matches!(value.kind, ExprKind::Uninitialized | ExprKind::Zero) {
                let field = ExprKind::Field(Box::new(object.clone()), index);
                statements.push(Stmt::expression(
                    Expr::new(field, record.fields[index].ty.clone(), span).assign(value),
                ));
            }
        }
    } else {
        let fields = name_fields(program, function, record, values, &mut statements);
        let uses_object = statements.iter().any(
            |statement| matches!(&statement.kind, StmtKind::Let(_, value) if reads_object(value)),
        );
        if uses_object || first_dispatch.is_some() {
            let message = "a member initialiser that uses the whole object is not supported";
            return Err(Diagnostic::error(
                Code::UnsupportedLanguage,
                function.declaration.span,
                message,
            ));
        }
        statements.push(declare(Expr::new(ExprKind::Aggregate(fields), ty.clone(), span)));
    }

    let result = Expr::new(ExprKind::Move(Box::new(object)), ty, span);
    statements.append(&mut body.statements);
    match statements.as_mut_slice() {
        [only @ Stmt { kind: StmtKind::Let(..), .. }] => {
            if let StmtKind::Let(_, value) = &mut only.kind {
                only.kind = StmtKind::Return(Some(value.take()));
            }
        }
        _ => statements
            .push(Stmt::new(StmtKind::Return(None), Span { start: body.span.end, ..body.span })),
    }
    body.statements = statements;
    body.rewrite_scopes(&mut |scope| {
        for statement in
            scope.iter_mut().filter(|statement| matches!(statement.kind, StmtKind::Return(None)))
        {
            statement.kind = StmtKind::Return(Some(result.clone()));
        }
    });
    Ok(body)
}

/// Gives each field's first value a variable, which later initialisers read in place of the field.
fn name_fields(
    program: &Program,
    function: &mut Function,
    record: &Record,
    values: Vec<Expr>,
    statements: &mut Vec<Stmt>,
) -> Vec<Expr> {
    let this = function.parameters[0];
    let mut locals: Vec<LocalId> = Vec::new();
    let mut fields = Vec::new();
    for (field, mut value) in record.fields.iter().zip(values) {
        value.rewrite_exprs(&mut |expr| {
            if let ExprKind::Field(object, index) = &expr.kind
                && matches!(object.kind, ExprKind::Local(id) if id == this)
                && let Some(&local) = locals.get(*index)
            {
                expr.kind = ExprKind::Local(local);
            }
        });
        let (ty, span) = (field.ty.unqualified(), value.span);
        let local = function.add_local(Local::new(field.name.clone(), ty.clone(), span));
        locals.push(local);
        statements.push(Stmt::new(StmtKind::Let(local, value), span));
        let place = Box::new(Expr::new(ExprKind::Local(local), ty.clone(), span));
        fields.push(Expr::new(
            if is_plain(program, &ty) { ExprKind::Load(place) } else { ExprKind::Move(place) },
            ty,
            span,
        ));
    }
    fields
}

/// The object moves when the constructor returns, so a pointer into it would dangle.
fn reject_self_pointers(program: &mut Program, constructors: &[FunctionId]) {
    let mut pointers = SelfPointers::new(program);
    let stored = |&id: &FunctionId| Some((id, pointers.stored_at(id, program[id].parameters[0])?));
    for (id, span) in Vec::from_iter(constructors.iter().filter_map(stored)) {
        let message = "a constructor that keeps a pointer into its own object is not supported";
        let diagnostic = Diagnostic::error(Code::UnsupportedLanguage, span, message);
        program[id].body = Body::Failed(vec![diagnostic]);
    }
}
