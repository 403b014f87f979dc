//! Ranks implicit conversion sequences, for overload resolution.

use crate::ir::{
    Expr, ExprKind, FloatKind, Initializer, IntKind, RecordId, Storage, Type, TypeKind,
};
use crate::parse::ast;
use crate::sema::Analyzer;
use crate::sema::declaration::CallableId;
use crate::sema::expression::{Category, List, Operand, category};
use crate::sema::overload::{CallForm, Choice, Overloads};
use crate::sema::type_rules::{
    bare, decayed, has_qualifiers_of, is_equivalent, is_rvalue_reference, qualifiers,
    without_reference,
};
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    /// Between `long` and `long long`.
    Equivalent,
    Promotion,
    Conversion,
    UserDefined,
    Ellipsis,
}

#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    rank: Rank,
    /// Orders conversions of one rank: added qualifiers, steps to a base, `void *`, `bool`.
    distance: u32,
    /// The constructor or conversion function, and the rank of the conversion after it.
    pub user: Option<(CallableId, Rank)>,
    binding: Option<Binding>,
    makes_initializer_list: bool,
    /// The object of a static member function, which is no better or worse than any.
    is_neutral: bool,
}

#[derive(Clone, Copy, Debug)]
struct Binding {
    /// `None` for the object of a method that takes both.
    is_rvalue: Option<bool>,
    qualifiers: (bool, bool),
}

const TO_VOID_POINTER: u32 = 1000;
const TO_BOOL: u32 = 2000;

impl Conversion {
    pub fn of(rank: Rank) -> Self {
        Self::at(rank, 0)
    }

    fn at(rank: Rank, distance: u32) -> Self {
        let (user, binding, makes_initializer_list, is_neutral) = Default::default();
        Self { rank, distance, user, binding, makes_initializer_list, is_neutral }
    }

    /// `Less` if this one is better.
    pub fn compare(&self, other: &Self) -> Ordering {
        if self.is_neutral || other.is_neutral {
            return Ordering::Equal;
        }
        let order = other.makes_initializer_list.cmp(&self.makes_initializer_list);
        let order = order.then(self.rank.cmp(&other.rank));
        let order = match (self.user, other.user) {
            _ if order.is_ne() => return order,
            (Some((a, _)), Some((b, _))) if a != b => return Ordering::Equal,
            (Some((_, a)), Some((_, b))) => a.cmp(&b),
            _ => self.distance.cmp(&other.distance),
        };
        let (Some(a), Some(b)) = (self.binding, other.binding) else { return order };
        let by_category = match (a.is_rvalue, b.is_rvalue) {
            (Some(a), Some(b)) => b.cmp(&a),
            _ => Ordering::Equal,
        };
        let count =
            |(is_const, is_volatile): (bool, bool)| u8::from(is_const) + u8::from(is_volatile);
        order.then(by_category).then(count(a.qualifiers).cmp(&count(b.qualifiers)))
    }
}

/// Whether a pointer to `from` converts to a pointer to `to` by adding qualifiers.
fn adds_qualifiers(from: &Type, to: &Type, same: fn(&Type, &Type) -> bool) -> bool {
    has_qualifiers_of(to, from)
        && match (from.kind(), to.kind()) {
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) if to.is_const => {
                adds_qualifiers(a, b, same)
            }
            _ => same(&bare(from), &bare(to)),
        }
}

impl Analyzer<'_> {
    pub(in crate::sema) fn rank(
        &mut self,
        from: &Operand,
        to: &Type,
        allows_user: bool,
    ) -> Option<Conversion> {
        let value_type = without_reference(to);
        let conversion = match from {
            Operand::Expr(expr) => return self.rank_expr(expr, to, allows_user),
            _ if to.is_reference() && !binds_temporary(to) => return None,
            Operand::List(list) => self.rank_list(list, value_type, allows_user)?,
            Operand::Overloads(set) => match value_type.pointee_signature() {
                Some(signature) => {
                    self.addressed_function(set, Some(signature)).ok()?;
                    Conversion::of(Rank::Exact)
                }
                None => {
                    let pointer =
                        self.unevaluated(|this| this.address_for(set, value_type)).ok()?;
                    self.rank_expr(&pointer, value_type, allows_user)?
                }
            },
        };
        Some(Conversion { binding: binding(to), ..conversion })
    }

    pub(in crate::sema) fn rank_expr(
        &mut self,
        from: &Expr,
        to: &Type,
        allows_user: bool,
    ) -> Option<Conversion> {
        let Some(referent) = to.pointee().filter(|_| to.is_reference()) else {
            return self.rank_value(from, to, allows_user);
        };
        let is_lvalue = category(from) == Category::Lvalue;
        let conversion = match self.relation(&from.ty, referent) {
            Some(conversion) => {
                let fits = if is_lvalue { !is_rvalue_reference(to) } else { binds_temporary(to) };
                (fits && has_qualifiers_of(referent, &from.ty)).then_some(conversion)?
            }
            None if binds_temporary(to) => self.rank_value(from, referent, allows_user)?,
            None if allows_user => {
                let user = self.conversion_function(from, to, false)?;
                Conversion { user: Some(user), ..Conversion::of(Rank::UserDefined) }
            }
            None => return None,
        };
        Some(Conversion { binding: binding(to), ..conversion })
    }

    pub(in crate::sema) fn rank_object(
        &mut self,
        object: &Expr,
        method: CallableId,
    ) -> Option<Conversion> {
        let Some(this) = self.object_type(method) else {
            return Some(Conversion { is_neutral: true, ..Conversion::of(Rank::Exact) });
        };
        let referent = without_reference(&this);
        self.relation(&object.ty, referent)?;
        let is_rvalue =
            self[method].syntax.reference.map(|kind| kind == ast::ReferenceKind::Rvalue);
        let fits = match (is_rvalue, category(object) == Category::Lvalue) {
            (Some(true), true) => false,
            (Some(false), false) => referent.is_const,
            _ => true,
        };
        let binding = Some(Binding { is_rvalue, qualifiers: qualifiers(referent) });
        (fits && has_qualifiers_of(referent, &object.ty))
            .then_some(Conversion { binding, ..Conversion::of(Rank::Exact) })
    }

    /// How an object of type `from` is also one of type `to`, whatever their qualifiers.
    pub(in crate::sema) fn relation(&mut self, from: &Type, to: &Type) -> Option<Conversion> {
        let (from, to) = (bare(from), bare(to));
        if from == to {
            return Some(Conversion::of(Rank::Exact));
        }
        if let (Some(derived), Some(base)) = (from.record(), to.record()) {
            let steps = self.base_path(derived, base)?.len() as u32;
            return Some(Conversion::at(Rank::Conversion, 2 * steps));
        }
        is_equivalent(&from, &to).then(|| Conversion::of(Rank::Equivalent))
    }

    fn rank_value(&mut self, from: &Expr, to: &Type, allows_user: bool) -> Option<Conversion> {
        if from.ty.record().is_none() && to.record().is_none() {
            return self.rank_standard(from, to);
        }
        if allows_user && self.is_lambda_for(&from.ty, to) {
            return Some(Conversion::of(Rank::UserDefined));
        }
        self.relation(&from.ty, to).or_else(|| {
            let user = Some(allows_user.then(|| self.user_conversion(from, to))??);
            Some(Conversion { user, ..Conversion::of(Rank::UserDefined) })
        })
    }

    pub(in crate::sema) fn is_null_constant(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Integer(0, _) => matches!(expr.ty.kind(), TypeKind::Int(_)),
            ExprKind::Load(place) if let ExprKind::Global(id) = place.kind => {
                let global = &self.program[id];
                matches!((global.storage, &global.initializer),
                    (Storage::Macro, Initializer::Constant(value)) if self.is_null_constant(value))
                    || *expr.ty.kind() == TypeKind::Null
            }
            _ => *expr.ty.kind() == TypeKind::Null,
        }
    }

    pub(in crate::sema) fn rank_standard(&mut self, from: &Expr, to: &Type) -> Option<Conversion> {
        let (source, target) = (decayed(&from.ty), to.unqualified());
        if source == target {
            return Some(Conversion::of(Rank::Exact));
        }
        let rank = match (source.kind(), target.kind()) {
            (_, TypeKind::Pointer(_) | TypeKind::Null) if self.is_null_constant(from) => {
                Rank::Conversion
            }
            (TypeKind::Pointer(a), TypeKind::Pointer(b)) => {
                return self.rank_pointers(a, b).or_else(|| {
                    let is_literal = self.string_literal(from).is_some();
                    let drops_const = is_literal && bare(a) == *b;
                    drops_const.then(|| Conversion::at(Rank::Exact, 2))
                });
            }
            (TypeKind::Pointer(_), TypeKind::Bool) => {
                return Some(Conversion::at(Rank::Conversion, TO_BOOL));
            }
            (_, TypeKind::Enum(_)) => return None,
            _ if !self.is_number(&source) || !target.is_arithmetic() => return None,
            (TypeKind::Float(FloatKind::Float), TypeKind::Float(FloatKind::Double)) => {
                Rank::Promotion
            }
            (TypeKind::Enum(id), TypeKind::Int(kind)) if self.program[*id].underlying == *kind => {
                Rank::Promotion
            }
            _ if is_equivalent(&source, &target) => Rank::Equivalent,
            (_, TypeKind::Int(IntKind::Int)) if self.program.size_of(&source) < Some(4) => {
                return Some(Conversion::at(Rank::Promotion, 1));
            }
            _ => Rank::Conversion,
        };
        Some(Conversion::of(rank))
    }

    fn rank_pointers(&mut self, from: &Type, to: &Type) -> Option<Conversion> {
        let added = |a: bool, b: bool| u32::from(a != b);
        let ((c1, v1), (c2, v2)) = (qualifiers(from), qualifiers(to));
        let added = added(c1, c2) + added(v1, v2);
        if adds_qualifiers(from, to, |a, b| a == b) {
            return Some(Conversion::at(Rank::Exact, added.max(1)));
        }
        if adds_qualifiers(from, to, is_equivalent) {
            return Some(Conversion::at(Rank::Equivalent, added));
        }
        if !has_qualifiers_of(to, from) {
            return None;
        }
        if to.is_void() {
            return Some(Conversion::at(Rank::Conversion, TO_VOID_POINTER + added));
        }
        let steps = self.base_path(from.record()?, to.record()?)?.len() as u32;
        Some(Conversion::at(Rank::Conversion, 3 * steps + added))
    }

    /// The converting constructor or conversion function that makes a `to` of `from`.
    pub(in crate::sema) fn user_conversion(
        &mut self,
        from: &Expr,
        to: &Type,
    ) -> Option<(CallableId, Rank)> {
        let constructor = to.record().and_then(|record| self.converting_constructor(from, record));
        constructor
            .map(|id| (id, Rank::Exact))
            .or_else(|| self.conversion_function(from, to, false))
    }

    fn converting_constructor(&mut self, from: &Expr, record: RecordId) -> Option<CallableId> {
        self.class_scope(record, from.span).ok()?;
        let converts = |&id: &CallableId| !self[id].is_explicit && self[id].may_take(1);
        let candidates: Vec<_> =
            self[record].constructors.iter().copied().filter(converts).collect();
        if candidates.is_empty() {
            return None;
        }
        let set =
            Overloads::new(self.program[record].declaration.name.clone(), candidates, from.span);
        let form = CallForm { is_standard_only: true, ..Default::default() };
        match self.choose(&set, &[Operand::Expr(from.clone())], &form) {
            Ok(Choice::Function(constructor)) => Some(constructor),
            _ => None,
        }
    }

    /// The conversion functions of `from`'s class and its bases that can be called on it.
    pub(in crate::sema) fn conversion_functions(&mut self, from: &Expr) -> Vec<CallableId> {
        let mut records: Vec<_> = from.ty.record().into_iter().collect();
        let mut found = Vec::new();
        while let Some(record) = records.pop() {
            if self.class_scope(record, from.span).is_ok() {
                found.extend(self[record].conversions.clone());
                records.extend(self.bases(record).into_iter().map(|(_, base)| base));
            }
        }
        found.retain(|&function| self.rank_object(from, function).is_some());
        found
    }

    pub(in crate::sema) fn conversion_function(
        &mut self,
        from: &Expr,
        to: &Type,
        allows_explicit: bool,
    ) -> Option<(CallableId, Rank)> {
        let mut viable = Vec::new();
        for mut function in self.conversion_functions(from) {
            if self[function].template.is_some() {
                let wanted = bare(without_reference(to));
                match self.deduce_signature(function, &[], None, Some(&wanted), from.span) {
                    Some(instance) => function = instance,
                    None => continue,
                }
            }
            let Some(result) = self.prototype(function).ok().and_then(|p| p.result.clone()) else {
                continue;
            };
            let result = crate::sema::expression::stand_in(&result, from.span);
            if let Some(after) = self.rank_expr(&result, to, false)
                && (!self[function].is_explicit
                    || allows_explicit && after.rank <= Rank::Equivalent)
            {
                viable.push((function, self.rank_object(from, function)?, after));
            }
        }
        let order = |a: &(CallableId, Conversion, Conversion),
                     b: &(CallableId, Conversion, Conversion)| {
            let is_template = |id: CallableId| self[id].template_origin().is_some();
            a.1.compare(&b.1).then(a.2.compare(&b.2)).then(is_template(a.0).cmp(&is_template(b.0)))
        };
        let best = viable.iter().min_by(|a, b| order(a, b))?;
        let is_unique = viable.iter().all(|other| other.0 == best.0 || order(best, other).is_lt());
        is_unique.then_some((best.0, best.2.rank))
    }

    fn rank_list(&mut self, list: &List, to: &Type, allows_user: bool) -> Option<Conversion> {
        let listed = self.initializer_list_element(to);
        if let Some(element) = listed.as_ref().or(to.element()) {
            let mut worst = Rank::Exact;
            for each in &list.elements {
                worst = worst.max(self.rank(&each.value, element, true)?.rank);
            }
            return Some(Conversion {
                makes_initializer_list: listed.is_some(),
                ..Conversion::of(worst)
            });
        }
        if to.record().is_some() {
            let attempt = |this: &mut Self| this.list_initialize(list.clone(), to, false).is_ok();
            return (allows_user && self.unevaluated(attempt))
                .then(|| Conversion::of(Rank::UserDefined));
        }
        match list.elements.as_slice() {
            [] => Some(Conversion::of(Rank::Exact)),
            [only] if !matches!(only.value, Operand::List(_)) => {
                self.rank(&only.value, to, allows_user)
            }
            _ => None,
        }
    }
}

fn binding(to: &Type) -> Option<Binding> {
    let TypeKind::Reference(reference) = to.kind() else { return None };
    Some(Binding {
        is_rvalue: Some(reference.is_rvalue),
        qualifiers: qualifiers(&reference.referent),
    })
}

pub fn binds_temporary(reference: &Type) -> bool {
    is_rvalue_reference(reference) || qualifiers(without_reference(reference)) == (true, false)
}
