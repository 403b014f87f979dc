//! Expressions: hands each to its kind's module, and reads operands that have no type of their own.

mod allocation;
mod assignment;
mod call;
mod cast;
mod conditional;
mod formula;
mod lambda;
mod launch_call;
mod literal;
mod member;
mod member_pointer;
mod memory;
mod name;
mod operator;
mod overloaded;
mod traits;
mod type_info;
mod value;
mod variadic;

pub use formula::Substitution;
pub use lambda::Closure;
pub use literal::{MacroKey, string};
pub use overloaded::operator_name;
pub use value::*;

use super::Analyzer;
use super::error::{Result, invalid, mismatch, unsupported};
use super::overload::Overloads;
use crate::ir::{Expr, ExprKind, StmtKind, Type};
use crate::parse::ast::{self, ExpressionKind as Syntax};
use crate::preprocess::MacroRole;
use crate::source::{Name, Span};

/// Something whose meaning may depend on what it initialises.
#[derive(Clone)]
pub enum Operand {
    Expr(Expr),
    List(List),
    Overloads(Overloads),
}

#[derive(Clone)]
pub struct List {
    pub elements: Vec<Element>,
    pub span: Span,
}

#[derive(Clone)]
pub struct Element {
    pub designators: Vec<Designator>,
    pub value: Operand,
}

#[derive(Clone)]
pub enum Designator {
    Field(Name),
    Index(usize),
}

impl<'a> Analyzer<'a> {
    pub(super) fn expression(&mut self, syntax: &'a ast::Expression) -> Result<Expr> {
        let operand = self.operand(syntax)?;
        self.settle_operand(operand)
    }

    pub(super) fn condition(&mut self, syntax: &'a ast::Expression) -> Result<Expr> {
        let value = self.expression(syntax)?;
        self.truth(value)
    }

    /// The operand where nothing gives it a type.
    pub(super) fn settle_operand(&mut self, operand: Operand) -> Result<Expr> {
        match operand {
            Operand::Expr(expr) => Ok(expr),
            Operand::Overloads(set) => self.function_address(&set, None),
            Operand::List(list) => Err(mismatch(list.span, "a braced list has no type here")),
        }
    }

    pub(super) fn operands(&mut self, all: &'a [ast::Expression]) -> Result<Vec<Operand>> {
        let mut operands = Vec::with_capacity(all.len());
        for syntax in all {
            match &syntax.kind {
                Syntax::PackExpansion(pattern) => {
                    operands
                        .extend(self.expand_if(true, syntax.span, |this| this.operand(pattern))?)
                }
                _ => operands.push(self.operand(syntax)?),
            }
        }
        Ok(operands)
    }

    pub(super) fn list(&mut self, syntax: &'a ast::BracedList) -> Result<List> {
        let mut elements = Vec::with_capacity(syntax.elements.len());
        for element in &syntax.elements {
            let designators = element.designators.iter().map(|each| self.designator(each));
            let designators: Vec<_> = designators.collect::<Result<_>>()?;
            let values = self.operands(std::slice::from_ref(&element.value))?;
            elements.extend(
                values.into_iter().map(|value| Element { designators: designators.clone(), value }),
            );
        }
        Ok(List { elements, span: syntax.span })
    }

    fn designator(&mut self, syntax: &'a ast::Designator) -> Result<Designator> {
        match syntax {
            ast::Designator::Field(name, _) => Ok(Designator::Field(name.clone())),
            ast::Designator::Index(index) => usize::try_from(self.constant_integer(index)?)
                .map(Designator::Index)
                .map_err(|_| invalid(index.span, "a designator is negative")),
        }
    }

    pub(super) fn operand(&mut self, syntax: &'a ast::Expression) -> Result<Operand> {
        let span = syntax.span;
        let mut expr = match &syntax.kind {
            Syntax::Name(name) => return self.name_operand(name),
            Syntax::Parenthesized(inner) => return self.operand(inner),
            Syntax::Macro { role, name, definition, inner } => {
                return match *role {
                    MacroRole::Object => self.macro_use(name, *definition, inner, span),
                    MacroRole::Call => self.macro_call(name, *definition, inner),
                    MacroRole::Argument(index) => {
                        self.macro_argument(index, name, *definition, inner)
                    }
                };
            }
            Syntax::Braced(list) => return self.list(list).map(Operand::List),
            Syntax::Unary(operator, operand) => return self.unary(*operator, operand, span),
            Syntax::Literal(literal) => self.literal(literal, span)?,
            Syntax::This => self.this_object(span)?.address(),
            Syntax::Binary(operator, left, right) => {
                let (left, right) = (self.operand(left)?, self.operand(right)?);
                self.binary(*operator, left, right, span)?
            }
            Syntax::Assign { operator, target, value } => {
                let (target, value) = (self.expression(target)?, self.operand(value)?);
                match operator {
                    None => self.assign(target, value, span)?,
                    Some(operator) => self.compound_assign(*operator, target, value, span)?,
                }
            }
            Syntax::Conditional { condition, then, otherwise } => {
                self.conditional(condition, then.as_deref(), otherwise, span)?
            }
            Syntax::Call { callee, arguments } => self.call_expression(callee, arguments, span)?,
            Syntax::Launch { callee, configuration, arguments } => {
                self.launch(callee, configuration, arguments, span)?
            }
            Syntax::Index { base, index } => {
                let (base, index) = (self.expression(base)?, self.operand(index)?);
                self.subscript(base, index, span)?
            }
            Syntax::Member { object, is_arrow, member } => {
                self.member_value(object, *is_arrow, member, span)?
            }
            Syntax::Cast { kind, ty, operand } => {
                let (ty, operand) = (self.resolve_type(ty)?, self.operand(operand)?);
                self.cast(*kind, operand, &ty, span)?
            }
            Syntax::Construct { ty, initializer } => {
                let how = self.initialization(Some(initializer))?;
                let (ty, how) = self.deduce_variable(ty, how)?;
                self.temporary(&ty, how, span)?
            }
            Syntax::CompoundLiteral { ty, list } => {
                let (ty, list) = (self.resolve_type(ty)?, self.list(list)?);
                let value = self.list_initialize(list, &ty, true)?;
                if value.ty.is_array() { materialize(value) } else { value }
            }
            Syntax::SizeOfType(_)
            | Syntax::SizeOfExpression(_)
            | Syntax::AlignOfType(_)
            | Syntax::AlignOfExpression(_) => self.measure(syntax)?,
            Syntax::SizeOfPack(name) => self.pack_length(name, span)?,
            Syntax::OffsetOf { ty, path } => self.offset_of(ty, path, span)?,
            Syntax::TypeTrait { name, arguments } => self.type_trait(name, arguments, span)?,
            Syntax::New(new) => self.new_expression(new, span)?,
            Syntax::Delete { is_array, is_global, operand } => {
                self.delete(*is_array, *is_global, operand, span)?
            }
            Syntax::Lambda(lambda) => self.lambda(lambda)?,
            Syntax::Statements(block) => self.statement_expression(block),
            Syntax::Fold { operator, is_assignment, left, right } => {
                self.fold((*operator, *is_assignment), left.as_deref(), right.as_deref(), span)?
            }
            Syntax::PackExpansion(_) => return Err(invalid(span, "a misplaced `...`")),
            Syntax::VaArg { list, ty } => self.next_argument(list, ty, span)?,
            Syntax::TypeIdOfType(_) | Syntax::TypeIdOfExpression(_) => self.type_id(syntax)?,
            Syntax::Noexcept(_) => return Err(unsupported(span, "the `noexcept` operator")),
            Syntax::Throw(object) => self.throw(object.as_deref(), span)?,
        };
        self.program.move_to(&mut expr, span);
        Ok(Operand::Expr(expr))
    }

    /// GNU's `({ ...; value; })`.
    fn statement_expression(&mut self, syntax: &'a ast::Block) -> Expr {
        let mut block = self.in_new_block(|this| this.block(syntax));
        let has_value = matches!(
            syntax.statements.last().map(|last| &last.kind),
            Some(ast::StatementKind::Expression(_))
        );
        let value = match block.statements.last_mut().map(|last| &mut last.kind) {
            Some(StmtKind::Expr(last)) if has_value && !last.ty.is_void() => {
                Some(value_of(last.take()))
            }
            _ => None,
        };
        block.statements.truncate(block.statements.len() - usize::from(value.is_some()));
        let ty = value.as_ref().map_or_else(Type::void, |value| value.ty.clone());
        Expr::new(ExprKind::Block(block, value.map(Box::new)), ty, syntax.span)
    }

    fn fold(
        &mut self,
        (operator, is_assignment): (ast::BinaryOperator, bool),
        left: Option<&'a ast::Expression>,
        right: Option<&'a ast::Expression>,
        span: Span,
    ) -> Result<Expr> {
        let mut elements = |side: Option<&'a ast::Expression>| match side {
            None => Ok((Vec::new(), false)),
            Some(side) => match self.expand_if(true, span, |this| this.operand(side)) {
                Ok(all) => Ok((all, true)),
                Err(fault) => {
                    self.operand(side).map(|single| (vec![single], false)).map_err(|_| fault)
                }
            },
        };
        let ((mut all, groups_right), (rest, _)) = (elements(left)?, elements(right)?);
        all.extend(rest);
        if groups_right {
            all.reverse();
        }
        let mut all = all.into_iter();
        let Some(first) = all.next() else {
            return Ok(match operator {
                ast::BinaryOperator::Comma => nothing(span),
                _ => Expr::boolean(operator == ast::BinaryOperator::LogicalAnd, span),
            });
        };
        let folded = all.try_fold(first, |so_far, next| {
            let (left, right) = if groups_right { (next, so_far) } else { (so_far, next) };
            if is_assignment {
                let target = self.settle_operand(left)?;
                return self.compound_assign(operator, target, right, span).map(Operand::Expr);
            }
            self.binary(operator, left, right, span).map(Operand::Expr)
        })?;
        self.settle_operand(folded)
    }
}
