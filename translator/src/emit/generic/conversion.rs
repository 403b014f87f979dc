//! Merges conversions, which an instance lacks wherever its types happen to agree.

use super::arithmetic::narrowed;
use super::library::library_value;
use super::merger::Merger;
use super::parameter::is_number;
use super::{each, require, same};
use crate::analysis::uses::Item;
use crate::emit::conversion::is_literal;
use crate::ir::*;

impl Merger<'_> {
    /// Some of `nodes` are conversions.
    pub fn conversion(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        let target = self.type_of(nodes)?;
        let deepest = nodes.iter().map(|node| depth(node)).max()?;
        for least in [deepest, 1] {
            let operands = each(nodes, |node| match &node.kind {
                ExprKind::Convert(operand) if depth(node) >= least => Some(&**operand),
                _ => Some(node),
            })?;
            if self.type_of(&operands).is_some() {
                let operand = self.expression(&operands)?;
                return self.converted(operand, &operands, target, nodes);
            }
        }
        // C promotes only the narrow instances of an integer type.
        let narrow = each(nodes, |node| Some(narrowed(self.program, node, &node.ty)))?;
        let converts = |node: &Expr| matches!(node.kind, ExprKind::Convert(_));
        require(
            narrow
                .iter()
                .zip(nodes)
                .any(|(new, old)| depth(new) < depth(old) || converts(old) && !converts(new)),
        )?;
        self.expression(&Vec::from_iter(&narrow))
    }

    /// `operand`, which stands for `sources`, as the `target` that stands for the types of `results`.
    fn converted(
        &mut self,
        mut operand: Expr,
        sources: &[&Expr],
        target: Type,
        results: &[&Expr],
    ) -> Option<Expr> {
        let span = results[0].span;
        let [from_varies, to_varies] = [&operand.ty, &target].map(|ty| self.is_parameter(ty));
        if target.is_void() || !from_varies && !to_varies {
            return Some(Expr::new(ExprKind::Convert(Box::new(operand)), target, span));
        }
        if operand.ty.kind() == target.kind() {
            return Some(operand);
        }
        if target.is_bool() {
            self.compute_with(&operand.ty)?;
            let zero = Box::new(Expr::new(ExprKind::Zero, operand.ty.clone(), span));
            let test = ExprKind::Binary(BinaryOp::NotEqual, Box::new(operand), zero);
            return Some(Expr::new(test, target, span));
        }
        if operand.ty.is_bool() {
            operand = operand.convert(&Type::int(IntKind::Int));
        }
        for (ty, varies) in [(&operand.ty, from_varies), (&target, to_varies)] {
            require(if varies {
                self.compute_with(ty).is_some()
            } else {
                is_number(self.program, ty)
            })?;
        }
        let is_small = !from_varies
            && is_literal(&operand)
            && evaluate_float(self.program, &operand).is_some_and(|x| (0.0..128.0).contains(&x));
        let steps = sources.iter().zip(results).map(|(from, to)| self.step(&from.ty, &to.ty));
        match same(steps) {
            _ if is_small => Some(self.cast(operand, &target)),
            Some(None) => Some(self.cast(operand, &target)),
            Some(Some(wide)) => {
                let wide = self.cast(operand, &Type::int(wide));
                Some(self.cast(wide, &target))
            }
            None => None,
        }
    }

    /// The wider integer by way of which the processor converts a float, if there is one.
    fn step(&self, from: &Type, to: &Type) -> Option<IntKind> {
        let on_device = self.plan.on_device.contains(&Item::Function(self.first()));
        crate::emit::conversion::wider_integer(self.program.integer_kind(to)?, on_device)
            .filter(|_| from.is_float())
    }

    /// Rust's `as`, between merged types that are numbers.
    pub fn cast(&mut self, value: Expr, target: &Type) -> Expr {
        let span = value.span;
        if !self.is_parameter(target) {
            return match self.is_parameter(&value.ty) {
                true => library_value(self, "$0.to::<$R>()", vec![value], target, span),
                false => value.convert(target),
            };
        }
        let number =
            is_literal(&value).then(|| value.clone().convert(&Type::float(FloatKind::Double)));
        match number.and_then(|number| evaluate_float(self.program, &number)) {
            Some(x) if x.to_bits() == 0 => {
                library_value(self, "$R::ZERO", Vec::new(), target, span)
            }
            Some(1.0) => library_value(self, "$R::ONE", Vec::new(), target, span),
            _ => library_value(self, "$R::of($values)", vec![value], target, span),
        }
    }
}

/// How many conversions `expr` starts with.
fn depth(expr: &Expr) -> usize {
    match &expr.kind {
        ExprKind::Convert(operand) => 1 + depth(operand),
        _ => 0,
    }
}
