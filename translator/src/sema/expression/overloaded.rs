//! Operators that the program or the library defines.

use super::Operand;
use crate::ir::{Expr, RecordId, Type, TypeKind};
use crate::parse::ast::{BinaryOperator, OperatorName};
use crate::sema::Analyzer;
use crate::sema::declaration::CallableId;
use crate::sema::error::Result;
use crate::sema::lookup::Wanted;
use crate::sema::overload::{CallForm, Choice, Object, Overloads};
use crate::sema::scope::Entity;
use crate::sema::type_rules::decayed;
use crate::source::{Name, Span};

fn symbol(operator: BinaryOperator) -> &'static str {
    use BinaryOperator::*;
    match operator {
        Add => "+",
        Subtract => "-",
        Multiply => "*",
        Divide => "/",
        Remainder => "%",
        ShiftLeft => "<<",
        ShiftRight => ">>",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Less => "<",
        LessEqual => "<=",
        Greater => ">",
        GreaterEqual => ">=",
        Equal => "==",
        NotEqual => "!=",
        LogicalAnd => "&&",
        LogicalOr => "||",
        Comma => ",",
        MemberPointer => ".*",
        ArrowMemberPointer => "->*",
    }
}

pub fn operator_name(operator: OperatorName) -> Name {
    let text = match operator {
        OperatorName::Binary(operator) => symbol(operator),
        OperatorName::Assign(operator) => {
            return format!("operator{}=", operator.map_or("", symbol)).into();
        }
        OperatorName::Not => "!",
        OperatorName::Complement => "~",
        OperatorName::Increment => "++",
        OperatorName::Decrement => "--",
        OperatorName::Arrow => "->",
        OperatorName::Call => "()",
        OperatorName::Index => "[]",
        OperatorName::New => " new",
        OperatorName::NewArray => " new[]",
        OperatorName::Delete => " delete",
        OperatorName::DeleteArray => " delete[]",
    };
    format!("operator{text}").into()
}

fn functions(entity: Option<Entity>) -> Vec<CallableId> {
    if let Some(Entity::Functions(all)) = entity { all } else { Vec::new() }
}

impl Analyzer<'_> {
    /// The call that an operator stands for, which takes the operands. `None` if it is the built-in one.
    pub(super) fn overloaded(
        &mut self,
        operator: OperatorName,
        operands: &mut Vec<Operand>,
        span: Span,
    ) -> Result<Option<Expr>> {
        let has = |test: fn(&TypeKind) -> bool| {
            operands.iter().any(|each| matches!(each, Operand::Expr(expr) if test(expr.ty.kind())))
        };
        let has_class = has(|kind| matches!(kind, TypeKind::Record(_)));
        if !has_class && !has(|kind| matches!(kind, TypeKind::Enum(_))) {
            return Ok(None);
        }
        let name = operator_name(operator);
        let mut candidates = Vec::new();
        if let Operand::Expr(object) = &operands[0]
            && object.ty.record().is_some()
        {
            candidates = functions(self.find_member_of(object, &name, span)?);
        }
        if operator != OperatorName::Index {
            candidates.extend(functions(self.find_outwards(&name, Wanted::Anything, false)));
            self.add_associated(&name, operands, &mut candidates);
        }
        let set = Overloads::new(name, candidates, span);
        let built_in = self.built_in_parameters(operator, operands);
        let is_always_built_in = matches!(
            operator,
            OperatorName::Binary(
                BinaryOperator::Comma
                    | BinaryOperator::LogicalAnd
                    | BinaryOperator::LogicalOr
                    | BinaryOperator::MemberPointer
                    | BinaryOperator::ArrowMemberPointer
            ) | OperatorName::Not
        ) || operator == OperatorName::Binary(BinaryOperator::BitAnd)
            && operands.len() == 1;
        let can_be_built_in = built_in.is_some() || is_always_built_in || !has_class;
        let mut form =
            CallForm { object: Object::FirstArgument, built_in, is_standard_only: !has_class };
        let mut choice = self.choose(&set, operands, &form)?;
        if matches!(choice, Choice::Ambiguous) && form.built_in.take().is_some() {
            choice = self.choose(&set, operands, &form)?;
        }
        match choice {
            Choice::Function(callable) => {
                self.call_operator(callable, std::mem::take(operands), span).map(Some)
            }
            _ if can_be_built_in => Ok(None),
            failure => Err(self.no_choice(&set, operands, failure)),
        }
    }

    pub(super) fn call_operator(
        &mut self,
        callable: CallableId,
        mut operands: Vec<Operand>,
        span: Span,
    ) -> Result<Expr> {
        let object = self[callable]
            .has_object
            .then(|| self.settle_operand(operands.remove(0)))
            .transpose()?;
        self.call_virtually(callable, object, operands, span)
    }

    /// The parameter types of the built-in operator that the operands could be converted for.
    fn built_in_parameters(
        &mut self,
        operator: OperatorName,
        operands: &[Operand],
    ) -> Option<Vec<Type>> {
        let mut types = Vec::new();
        for (position, operand) in operands.iter().enumerate() {
            let Operand::Expr(expr) = operand else { return None };
            let is_target = position == 0
                && matches!(
                    operator,
                    OperatorName::Assign(_) | OperatorName::Increment | OperatorName::Decrement
                );
            types.push(match expr.ty.kind() {
                TypeKind::Record(_) if is_target => return None,
                TypeKind::Record(_) => self.scalar_conversion_type(expr, None)?,
                TypeKind::Enum(id) if self.program[*id].is_scoped => return None,
                TypeKind::Enum(_) => self.promoted_type(expr),
                _ => decayed(&expr.ty),
            });
        }
        Some(types)
    }

    /// The class's own `operator=` functions. A base's are always hidden.
    pub(super) fn assignment_operators(&mut self, record: RecordId) -> Vec<CallableId> {
        functions(self.find_in(self[record].scope, "operator=", Wanted::Anything))
    }

    /// Whether the class has a copy or move assignment of its own.
    pub(in crate::sema) fn declares_assignment(&mut self, record: RecordId) -> bool {
        self.assignment_operators(record)
            .into_iter()
            .any(|each| self.copied_type(each, record).is_some())
    }
}
