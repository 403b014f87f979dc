//! Expressions.

use super::Lowering;
use super::precedence::Precedence;
use crate::parse::Result;
use crate::parse::ast::*;
use crate::parse::grammar::{Kind, Node};
use crate::parse::piece::Lifted;
use std::ops::Range;

impl Lowering<'_> {
    /// The expression of a piece that was respelled as a `return`.
    pub(in crate::parse) fn returned(&mut self, node: &Node) -> Result<Expression> {
        self.expression(self.only_child(node)?, Precedence::Comma)
    }

    /// The arguments of a piece that was respelled as the `return` of a call.
    pub(in crate::parse) fn returned_arguments(&mut self, node: &Node) -> Result<Vec<Expression>> {
        match &self.only_child(node)?.children[..] {
            [_, arguments] if arguments.kind == Kind::Arguments => self.arguments(arguments),
            _ => Err(self.misread(node)),
        }
    }

    /// Lowers an expression that must bind at least as tightly as `least`.
    pub(super) fn expression(&mut self, node: &Node, least: Precedence) -> Result<Expression> {
        if self.precedence(node) < least {
            return Err(self.misread(node));
        }
        if node.kind == Kind::Comma {
            return self.comma_chain(node);
        }
        let kind = self.expression_kind(node)?;
        Ok(self.finish(kind, self.tokens(node)))
    }

    fn operand(&mut self, node: &Node, least: Precedence) -> Result<Box<Expression>> {
        self.expression(node, least).map(Box::new)
    }

    /// Adds the span, and a wrapper for each macro use that gave exactly these tokens.
    fn finish(&self, kind: ExpressionKind, tokens: Range<usize>) -> Expression {
        let span = self.input.span(tokens.clone());
        let macro_uses = if matches!(kind, ExpressionKind::Braced(_)) {
            &[]
        } else {
            self.input.macro_uses(tokens)
        };
        macro_uses.iter().fold(Expression { kind, span }, |inner, macro_use| {
            let (role, name, definition) =
                (macro_use.role, macro_use.name.clone(), macro_use.definition);
            Expression {
                kind: ExpressionKind::Macro { role, name, definition, inner: Box::new(inner) },
                span,
            }
        })
    }

    fn expression_kind(&mut self, node: &Node) -> Result<ExpressionKind> {
        Ok(match (node.kind, &node.children[..]) {
            (Kind::Value, _) => match self.take_first(node) {
                Lifted::Expression(kind) => *kind,
                _ => return Err(self.misread(node)),
            },
            (Kind::Parenthesized, [inner]) => self.parenthesized(node, inner)?,
            (Kind::Prefix, [operand]) => self.prefix(node, operand)?,
            (Kind::Postfix, [operand]) => match self.take_last(node) {
                Lifted::Unary(operator) => {
                    ExpressionKind::Unary(operator, self.operand(operand, Precedence::Postfix)?)
                }
                _ => return Err(self.misread(node)),
            },
            (Kind::Binary, [left, right]) => self.binary(node, left, right)?,
            (Kind::Assignment, [target, value]) => self.assignment(target, value)?,
            (Kind::Conditional, [condition, then @ .., otherwise]) => ExpressionKind::Conditional {
                condition: self.operand(condition, Precedence::LogicalOr)?,
                then: then.first().map(|then| self.operand(then, Precedence::Comma)).transpose()?,
                otherwise: self.operand(otherwise, Precedence::Assignment)?,
            },
            (Kind::Call, [callee, arguments]) => self.call(callee, arguments)?,
            (Kind::Call, [callee, launch, arguments])
                if launch.kind == Kind::LaunchConfiguration =>
            {
                ExpressionKind::Launch {
                    callee: self.operand(callee, Precedence::Postfix)?,
                    configuration: self.arguments(launch)?,
                    arguments: self.arguments(arguments)?,
                }
            }
            (Kind::Subscript, [base, indices]) => ExpressionKind::Index {
                base: self.operand(base, Precedence::Postfix)?,
                index: Box::new(self.join_with_commas(indices, indices.children.iter())?),
            },
            (Kind::Member, [object, _]) => match self.take_last(node) {
                Lifted::Member { is_arrow, name } => ExpressionKind::Member {
                    object: self.operand(object, Precedence::Postfix)?,
                    is_arrow,
                    member: name,
                },
                _ => return Err(self.misread(node)),
            },
            (Kind::BracedList, _) | (Kind::Block, []) => {
                ExpressionKind::Braced(self.braced_list(node)?)
            }
            (Kind::PackExpansion, [pattern]) => {
                ExpressionKind::PackExpansion(self.operand(pattern, Precedence::Assignment)?)
            }
            _ => return Err(self.misread(node)),
        })
    }

    /// The grammar nests commas to the right, and C++ to the left.
    fn comma_chain(&mut self, node: &Node) -> Result<Expression> {
        let mut operands = Vec::new();
        let mut rest = node;
        while let (Kind::Comma, [left, right]) = (rest.kind, &rest.children[..]) {
            operands.push(left);
            rest = right;
        }
        self.join_with_commas(node, operands.into_iter().chain([rest]))
    }

    fn join_with_commas<'n>(
        &mut self,
        node: &Node,
        mut operands: impl Iterator<Item = &'n Node>,
    ) -> Result<Expression> {
        let first = operands.next().ok_or_else(|| self.misread(node))?;
        let mut joined = self.expression(first, Precedence::Assignment)?;
        for operand in operands {
            let right = self.operand(operand, Precedence::Assignment)?;
            let kind = ExpressionKind::Binary(BinaryOperator::Comma, Box::new(joined), right);
            joined = self.finish(kind, self.tokens(first).start..self.tokens(operand).end);
        }
        Ok(joined)
    }

    fn parenthesized(&mut self, node: &Node, inner: &Node) -> Result<ExpressionKind> {
        let Lifted::Fold { operator, is_assignment, has_left, has_right } = self.take_first(node)
        else {
            return Ok(ExpressionKind::Parenthesized(self.operand(inner, Precedence::Comma)?));
        };
        let (left, right) = match (&inner.children[..], has_left, has_right) {
            ([left, right], true, true) if inner.kind == Kind::Comma => (Some(left), Some(right)),
            (_, true, false) => (Some(inner), None),
            (_, false, true) => (None, Some(inner)),
            _ => return Err(self.misread(node)),
        };
        let left = left.map(|left| self.operand(left, Precedence::Prefix)).transpose()?;
        let right = right.map(|right| self.operand(right, Precedence::Prefix)).transpose()?;
        Ok(ExpressionKind::Fold { operator, is_assignment, left, right })
    }

    fn prefix(&mut self, node: &Node, operand: &Node) -> Result<ExpressionKind> {
        let operand = self.operand(operand, Precedence::Prefix)?;
        Ok(match self.take_first(node) {
            Lifted::Unary(operator) => ExpressionKind::Unary(operator, operand),
            Lifted::Cast(kind, ty) => ExpressionKind::Cast { kind, ty, operand },
            Lifted::SizeOf => ExpressionKind::SizeOfExpression(operand),
            Lifted::AlignOf => ExpressionKind::AlignOfExpression(operand),
            Lifted::Delete { is_array, is_global } => {
                ExpressionKind::Delete { is_array, is_global, operand }
            }
            _ => return Err(self.misread(node)),
        })
    }

    fn binary(&mut self, node: &Node, left: &Node, right: &Node) -> Result<ExpressionKind> {
        use BinaryOperator::*;
        let operator = self.binary_operator(node).ok_or_else(|| self.misread(node))?;
        let (own, tighter) = Precedence::of(operator);
        if self.assigns_to_member(node) {
            let (object, mut whole) =
                (self.operand(left, own)?, self.operand(right, Precedence::Assignment)?);
            let ExpressionKind::Assign { target, .. } = &mut whole.kind else {
                return Err(self.misread(node));
            };
            let span = object.span.to(target.span);
            **target =
                Expression { kind: ExpressionKind::Binary(operator, object, target.clone()), span };
            return Ok(whole.kind);
        }
        let (mut left, right) = (self.operand(left, own)?, self.operand(right, tighter)?);
        if !matches!(operator, MemberPointer | ArrowMemberPointer) {
            return Ok(ExpressionKind::Binary(operator, left, right));
        }
        // These were respelled as `*`, but bind more tightly.
        while let ExpressionKind::Macro { inner, .. } = left.kind {
            left = inner;
        }
        Ok(match left.kind {
            ExpressionKind::Binary(outer @ (Multiply | Divide | Remainder), factor, object) => {
                let span = object.span.to(right.span);
                let member =
                    Expression { kind: ExpressionKind::Binary(operator, object, right), span };
                ExpressionKind::Binary(outer, factor, Box::new(member))
            }
            _ => ExpressionKind::Binary(operator, left, right),
        })
    }

    fn assignment(&mut self, target: &Node, value: &Node) -> Result<ExpressionKind> {
        let value = self.operand(value, Precedence::Assignment)?;
        match (self.take(target.words.end), self.first(target)) {
            (Lifted::Assign(operator), _) => Ok(ExpressionKind::Assign {
                operator,
                target: self.operand(target, Precedence::LogicalOr)?,
                value,
            }),
            (_, Lifted::Throw) if target.kind == Kind::Value => {
                Ok(ExpressionKind::Throw(Some(value)))
            }
            _ => Err(self.misread(target)),
        }
    }

    fn call(&mut self, callee: &Node, arguments: &Node) -> Result<ExpressionKind> {
        if callee.kind != Kind::Value || matches!(self.first(callee), Lifted::Expression(_)) {
            let callee = self.operand(callee, Precedence::Postfix)?;
            return Ok(ExpressionKind::Call { callee, arguments: self.arguments(arguments)? });
        }
        Ok(match self.take_first(callee) {
            Lifted::Construct(ty) => {
                let initializer =
                    Initializer::Parenthesized(self.arguments(arguments)?, self.span(arguments));
                ExpressionKind::Construct { ty, initializer: Box::new(initializer) }
            }
            Lifted::ConstructBraced(ty) => {
                let list = self.braced_list(self.only_child(arguments)?)?;
                ExpressionKind::Construct { ty, initializer: Box::new(Initializer::Braced(list)) }
            }
            Lifted::CompoundLiteral(ty) => ExpressionKind::CompoundLiteral {
                ty,
                list: self.braced_list(self.only_child(arguments)?)?,
            },
            Lifted::Cast(kind, ty) => {
                let parenthesized = self.only_child(arguments)?;
                if matches!(self.first(parenthesized), Lifted::Fold { .. }) {
                    return Err(self.misread(parenthesized));
                }
                let operand = self.operand(self.only_child(parenthesized)?, Precedence::Comma)?;
                ExpressionKind::Cast { kind, ty, operand }
            }
            _ => return Err(self.misread(callee)),
        })
    }

    pub(super) fn arguments(&mut self, list: &Node) -> Result<Vec<Expression>> {
        list.children
            .iter()
            .map(|argument| self.expression(argument, Precedence::PackExpansion))
            .collect()
    }

    /// The grammar may take an empty list for an empty block.
    pub(super) fn braced_list(&mut self, node: &Node) -> Result<BracedList> {
        if node.kind != Kind::BracedList && (node.kind != Kind::Block || !node.children.is_empty())
        {
            return Err(self.misread(node));
        }
        let elements =
            node.children.iter().map(|element| self.element(element)).collect::<Result<_>>()?;
        Ok(BracedList { elements, span: self.span(node) })
    }

    fn element(&mut self, node: &Node) -> Result<Element> {
        if let (Kind::Assignment, [_, value]) = (node.kind, &node.children[..])
            && matches!(self.first(node), Lifted::Designators(_))
            && let Lifted::Designators(designators) = self.take_first(node)
        {
            return Ok(Element {
                designators,
                value: self.expression(value, Precedence::Assignment)?,
            });
        }
        Ok(Element {
            designators: Vec::new(),
            value: self.expression(node, Precedence::PackExpansion)?,
        })
    }
}
