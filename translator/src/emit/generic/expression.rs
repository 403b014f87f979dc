//! Merges expressions.

use super::library::library_value;
use super::merger::Merger;
use super::parameter::Bound;
use super::{each, require, same};
use crate::analysis::buffers::whole_variable;
use crate::ir::*;
use crate::source::Span;
use std::mem::discriminant;

/// The merged children of a node, in order.
#[derive(Default)]
pub struct Children {
    expressions: Vec<Expr>,
    lists: Vec<Vec<Stmt>>,
}

impl Children {
    /// A visitor that puts these in the place of a node's own.
    pub fn replacer(self) -> impl FnMut(ChildMut) {
        let (mut expressions, mut lists) = (self.expressions.into_iter(), self.lists.into_iter());
        move |child| match child {
            ChildMut::Expr(old) => *old = expressions.next().expect("each child is merged"),
            ChildMut::Statements(old) => *old = lists.next().expect("each child is merged"),
        }
    }
}

impl Merger<'_> {
    pub fn children<'n, T>(
        &mut self,
        nodes: &[&'n T],
        visit: fn(&'n T, &mut dyn FnMut(Child<'n>)),
    ) -> Option<Children> {
        let all = each(nodes, |node| {
            let mut children = Vec::new();
            visit(node, &mut |child| children.push(child));
            Some(children)
        })?;
        let (all, mut merged) = (Vec::from_iter(&all), Children::default());
        for index in 0..same(all.iter().map(|children| children.len()))? {
            let expressions = each(&all, |children| match children[index] {
                Child::Expr(expr) => Some(expr),
                Child::Statements(_) => None,
            });
            let lists = each(&all, |children| match children[index] {
                Child::Statements(list) => Some(list),
                Child::Expr(_) => None,
            });
            match expressions {
                Some(expressions) => merged.expressions.push(self.expression(&expressions)?),
                None => merged.lists.push(self.statements(&lists?)?),
            }
        }
        Some(merged)
    }

    pub fn expression(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        use ExprKind::*;
        if nodes.iter().any(|node| matches!(node.kind, Convert(_))) {
            return self.conversion(nodes);
        }
        let span = nodes[0].span;
        match &nodes[0].kind {
            Integer(..) | Bool(_) | Enumerator(..) | Float(..) => self.literal(nodes),
            Global(_) => {
                let variables = each(nodes, |node| match node.kind {
                    Global(id) => Some(id),
                    _ => None,
                });
                Some(Expr::new(Global(self.variable(&variables?)?), self.type_of(nodes)?, span))
            }
            SizeOf(_) | AlignOf(_) => {
                let queries = each(nodes, |node| match &node.kind {
                    SizeOf(ty) => Some(("size_of", ty)),
                    AlignOf(ty) => Some(("align_of", ty)),
                    _ => None,
                })?;
                let (functions, types): (Vec<_>, Vec<_>) = queries.into_iter().unzip();
                self.size(same(functions)?, &types, span)
            }
            Unary(..) => self.unary(nodes),
            Binary(..) => self.binary(nodes),
            Call(..) | Launch(_) => self.call(nodes),
            // Only a statement's is merged, since it may need a statement before it.
            CompoundAssign(..) => None,
            _ => {
                let merged = self.operation(nodes)?;
                self.checked(merged, nodes[0])
            }
        }
    }

    /// The same operation on the merged operands, whether or not their types have it.
    pub fn operation(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        require(nodes.iter().all(|node| has_same_head(nodes[0], node)))?;
        let children = self.children(nodes, Expr::children)?;
        let mut merged = Expr { ty: self.type_of(nodes)?, ..nodes[0].clone() };
        merged.children_mut(&mut children.replacer());
        Some(merged)
    }

    /// Refuses what only some types can do. `first` is the first instance's.
    fn checked(&mut self, mut merged: Expr, first: &Expr) -> Option<Expr> {
        use ExprKind::*;
        let size = Type::int(IntKind::UnsignedLong);
        let is_fixed = merged.ty == first.ty;
        match &mut merged.kind {
            Field(record, _) => require(!self.is_parameter(&record.ty))?,
            Aggregate(_) => {
                let is_own_class = |id| self.generics.applied_classes.contains_key(&id);
                require(is_fixed || merged.ty.record().is_none_or(is_own_class))?;
            }
            String(_) | Union(..) => require(is_fixed)?,
            Zero | Uninitialized => self.zeroes(&merged.ty),
            Index(pointer, index) if self.is_buffer(pointer) && self.is_parameter(&index.ty) => {
                self.needs(&index.ty, Bound::Integer)?;
                **index = self.cast(index.take(), &size);
            }
            Index(_, offset) | PointerOffset(_, _, offset) => require(self.is_offset(offset))?,
            New { count: Some(count), .. } if self.is_parameter(&count.ty) => {
                self.needs(&count.ty, Bound::Integer)?;
                **count = self.cast(count.take(), &size);
            }
            // The signature and the callees of these would be read from the merged program.
            Function(id) => require(
                self.program[*id].declaration.template_arguments.is_empty()
                    && self.program[*id].inlining != Inlining::Closure,
            )?,
            _ => {}
        }
        Some(merged)
    }

    fn is_buffer(&self, pointer: &Expr) -> bool {
        whole_variable(pointer).is_some_and(|id| self.plan.buffers.get(self.first(), id).is_some())
    }

    /// Whether a merged value can move a pointer. How far `-i` does depends on the type of `i`.
    pub fn is_offset(&mut self, offset: &Expr) -> bool {
        let is_negated = crate::analysis::places::library_call(&self.generics.program, offset)
            .is_some_and(|(_, mapping, _)| mapping.get("rust") == Some(super::arithmetic::NEGATED));
        !self.is_parameter(&offset.ty)
            || self.needs(&offset.ty, Bound::Integer).is_some()
                && !is_negated
                && !matches!(offset.kind, ExprKind::Unary(..))
    }

    fn literal(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        let (first, ty) = (nodes[0], self.type_of(nodes)?);
        if nodes.iter().any(|node| node.ty.is_float()) {
            same(each(nodes, |node| match node.kind {
                ExprKind::Float(value, _) => Some(value.to_bits()),
                ExprKind::Integer(value, _) => {
                    Some(f64::from(i32::try_from(value).ok()?).to_bits())
                }
                _ => None,
            })?)?;
        } else {
            let values = each(nodes, |node| match node.kind {
                ExprKind::Integer(value, _) => Some(value),
                ExprKind::Bool(value) => Some(value.into()),
                ExprKind::Enumerator(id, index) => Some(self.program[id].enumerators[index].value),
                _ => None,
            })?;
            if same(&values).is_none() {
                require(ty == first.ty)?;
                return Some(self.constant(&values, first.span)?.convert(&ty));
            }
        }
        // The value is the same in every instance, so no conversion changes it.
        if ty == first.ty {
            return Some(first.clone());
        }
        self.compute_with(&ty)?;
        Some(self.cast(first.clone(), &ty))
    }

    /// `size_of` or `align_of`.
    pub fn size(&mut self, function: &str, types: &[&Type], span: Span) -> Option<Expr> {
        let result = Type::int(IntKind::UnsignedLong);
        let ty = self.ty(types)?.unqualified();
        if ty.kind() == types[0].kind() {
            let query = if function == "size_of" { ExprKind::SizeOf } else { ExprKind::AlignOf };
            return Some(Expr::new(query(types[0].clone()), result, span));
        }
        require(!types.iter().any(|ty| crate::emit::operator::is_opaque(self.program, ty)))?;
        let size = library_value(self, &format!("{function}::<$T0>()"), Vec::new(), &result, span);
        let ExprKind::Call(Callee::Direct(id), _) = size.kind else { return None };
        self.generics.program[id].declaration.template_arguments = vec![TemplateArgument::Type(ty)];
        Some(size)
    }
}

/// Whether two expressions are the same, but for their types, operands and callees.
fn has_same_head(one: &Expr, other: &Expr) -> bool {
    use ExprKind::*;
    match (&one.kind, &other.kind) {
        (String(a), String(b)) => a == b,
        (Function(a), Function(b)) => a == b,
        (Local(a), Local(b)) => a == b,
        (Field(_, a), Field(_, b)) | (Union(a, _), Union(b, _)) => a == b,
        (Unary(a, _), Unary(b, _)) => a == b,
        (Binary(a, ..), Binary(b, ..))
        | (PointerOffset(a, ..), PointerOffset(b, ..))
        | (CompoundAssign(a, ..), CompoundAssign(b, ..)) => a == b,
        (OffsetOf(a, one), OffsetOf(b, other)) => (a, one) == (b, other),
        (Delete { is_array: a, .. }, Delete { is_array: b, .. }) => a == b,
        (Launch(a), Launch(b)) => a.stream.is_some() == b.stream.is_some(),
        (
            a @ (Null
            | Deref(_)
            | Index(..)
            | Temporary(_)
            | Load(_)
            | Move(_)
            | AddressOf(_)
            | Decay(_)
            | PointerDifference(..)
            | Conditional(..)
            | Assign(..)
            | Call(..)
            | Aggregate(_)
            | Repeat(_)
            | Zero
            | Uninitialized
            | New { .. }
            | Block(..)),
            b,
        ) => discriminant(a) == discriminant(b),
        _ => false,
    }
}
