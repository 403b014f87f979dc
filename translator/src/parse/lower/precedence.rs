//! C++'s operator precedence, against which every node of the grammar's is checked.

use super::Lowering;
use crate::parse::ast::BinaryOperator;
use crate::parse::grammar::{Kind, Node};
use crate::parse::piece::Lifted;

/// From loosest to tightest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Precedence {
    Comma,
    PackExpansion,
    /// Also the conditional operator, `throw` and a braced list.
    Assignment,
    LogicalOr,
    LogicalAnd,
    BitOr,
    BitXor,
    BitAnd,
    Equality,
    Relational,
    Shift,
    Additive,
    /// Also `.*` and `->*`, until they are regrouped.
    Multiplicative,
    Prefix,
    Postfix,
}

impl Precedence {
    /// The precedence of `operator`, and the least that its right operand must have.
    pub fn of(operator: BinaryOperator) -> (Self, Self) {
        use BinaryOperator as Operator;
        match operator {
            Operator::Comma => (Self::Comma, Self::Assignment),
            Operator::LogicalOr => (Self::LogicalOr, Self::LogicalAnd),
            Operator::LogicalAnd => (Self::LogicalAnd, Self::BitOr),
            Operator::BitOr => (Self::BitOr, Self::BitXor),
            Operator::BitXor => (Self::BitXor, Self::BitAnd),
            Operator::BitAnd => (Self::BitAnd, Self::Equality),
            Operator::Equal | Operator::NotEqual => (Self::Equality, Self::Relational),
            Operator::Less | Operator::LessEqual | Operator::Greater | Operator::GreaterEqual => {
                (Self::Relational, Self::Shift)
            }
            Operator::ShiftLeft | Operator::ShiftRight => (Self::Shift, Self::Additive),
            Operator::Add | Operator::Subtract => (Self::Additive, Self::Multiplicative),
            Operator::Multiply | Operator::Divide | Operator::Remainder => {
                (Self::Multiplicative, Self::Prefix)
            }
            Operator::MemberPointer | Operator::ArrowMemberPointer => {
                (Self::Multiplicative, Self::Prefix)
            }
        }
    }
}

impl Lowering<'_> {
    pub(super) fn binary_operator(&self, node: &Node) -> Option<BinaryOperator> {
        match self.words[node.children.first()?.words.end].lifted {
            Lifted::Binary(operator) => Some(operator),
            _ => None,
        }
    }

    /// The grammar reads `a.*b = c` as `a * (b = c)`.
    pub(super) fn assigns_to_member(&self, node: &Node) -> bool {
        use BinaryOperator::{ArrowMemberPointer, MemberPointer};
        matches!(self.binary_operator(node), Some(MemberPointer | ArrowMemberPointer))
            && node.children.last().is_some_and(|right| right.kind == Kind::Assignment)
    }

    pub(super) fn precedence(&self, node: &Node) -> Precedence {
        match node.kind {
            Kind::Comma => Precedence::Comma,
            Kind::PackExpansion => Precedence::PackExpansion,
            Kind::Assignment | Kind::Conditional | Kind::BracedList | Kind::Block => {
                Precedence::Assignment
            }
            Kind::Binary if self.assigns_to_member(node) => Precedence::Assignment,
            Kind::Binary => self
                .binary_operator(node)
                .map_or(Precedence::Comma, |operator| Precedence::of(operator).0),
            Kind::Prefix => Precedence::Prefix,
            _ => Precedence::Postfix,
        }
    }
}
