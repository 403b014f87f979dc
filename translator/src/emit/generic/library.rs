//! Merges calls of library functions. One that takes a parameter's type must be known to accept it.

use super::call::callee_and_arguments;
use super::merger::Merger;
use super::parameter::Bound;
use super::{each, require, same};
use crate::emit::types::primitive_name;
use crate::ir::*;
use crate::source::Span;

/// The methods of a number, an atomic or a sub-group that a bound is enough for.
const METHODS: &[(Bound, &str)] = &[
    (
        Bound::Arithmetic,
        "abs min max fetch_add fetch_sub fetch_min fetch_max exchange compare_and_swap shuffle shuffle_up \
        shuffle_down shuffle_xor match_any",
    ),
    (Bound::Integer, "fetch_and fetch_or fetch_xor"),
    (
        Bound::Real,
        "sqrt exp exp2 exp_m1 ln log2 log10 ln_1p sin cos tan asin acos atan sinh cosh tanh floor ceil trunc \
        round round_ties_even powf atan2 hypot copysign mul_add is_nan is_infinite is_finite",
    ),
];

/// What those are called on.
const RECEIVERS: &[&str] = &[
    "$0",
    "device_atomic($0)",
    "group_atomic($0)",
    "system_atomic($0)",
    "$item.sub_group().with_mask($0)",
];

/// The functions of `math` that are methods of `Real`.
const MATH_FUNCTIONS: &str = "rsqrt cbrt erf erfc fmod";

/// The constants of the primitive types that a bound has.
const LIMITS: &[(Bound, &str)] =
    &[(Bound::Arithmetic, "MIN MAX"), (Bound::Real, "MIN_POSITIVE EPSILON INFINITY")];

/// The starts of the forms that take any type that is `Copy`.
const UNBOUNDED_FORMS: &[&str] = &["ldg(", "stl::swap(", "$queue.malloc_", "$queue.allocate_"];

/// The starts of the forms of a vector's members that take any element that is `Copy`.
const VECTOR_FORMS: &str = "vec![ Vec::<$T0>::new() $self[ $self.len() $self.is_empty() $self.data() $self.const_data() \
    $self.end() $self.const_end() $self.push( $self.pop_back() $self.clear() $self.resize( $self.reserve_total(";

/// A call of a new library function that has this Rust form.
pub fn library_value(
    merger: &mut Merger,
    form: &str,
    arguments: Vec<Expr>,
    result: &Type,
    span: Span,
) -> Expr {
    let parameters = arguments.iter().map(|argument| argument.ty.clone()).collect();
    let mut function = Function::library(form, parameters, result.unqualified());
    function.space = ExecutionSpace::Both;
    if let Some(mapping) = &mut function.declaration.mapping {
        mapping.attributes.push(("rust_pure".into(), Vec::new()));
    }
    let callee = Callee::Direct(merger.generics.program.add_function(function));
    Expr::new(ExprKind::Call(callee, arguments), result.unqualified(), span)
}

impl Merger<'_> {
    /// Gives `merged` a callee with the merged types, if they vary. `first` is the first instance's call.
    pub fn library_call(
        &mut self,
        callees: &[FunctionId],
        merged: &mut Expr,
        first: &Expr,
    ) -> Option<()> {
        let functions: Vec<_> = callees.iter().map(|&id| &self.program[id]).collect();
        let mappings = each(&functions, |function| function.declaration.mapping.as_ref())?;
        let (_, originals) = callee_and_arguments(first)?;
        let ExprKind::Call(callee, arguments) = &mut merged.kind else { return None };
        let template_arguments =
            self.template_arguments(&each(&functions, |function| Some(&function.declaration))?);
        let has_one_form = same(mappings.iter().map(|mapping| &mapping.attributes)).is_some();
        if has_one_form
            && merged.ty == first.ty
            && arguments.iter().zip(originals).all(|(own, original)| own.ty == original.ty)
            && template_arguments.as_ref() == Some(&functions[0].declaration.template_arguments)
            && same(functions.iter().map(|function| function.declaration.parent)).is_some()
        {
            return Some(());
        }

        let forms =
            each(&mappings, |mapping| mapping.get("rust").or(mapping.get("rust_fallible")))?;
        if arguments.is_empty() && self.is_parameter(&merged.ty) {
            let limits = forms.iter().zip(&functions).map(|(form, function)| {
                form.strip_prefix(primitive_name(self.program, &function.result)?)?
                    .strip_prefix("::")
            });
            let limit = same(limits)??;
            self.needs(&merged.ty, listed(LIMITS, limit)?)?;
            *merged =
                library_value(self, &format!("$R::{limit}"), Vec::new(), &merged.ty, merged.span);
            return Some(());
        }
        let mut function = functions[0].clone();
        require(!function.is_variadic)?;
        let bound = if let Some(class) = self.class_of_members(callees)? {
            // Of the library's classes, only a vector can vary and be no parameter.
            let varies = class.record() != function.declaration.parent;
            require(varies && has_one_form && !self.is_parameter(&class))?;
            require(VECTOR_FORMS.split_whitespace().any(|start| forms[0].starts_with(start)))?;
            require(self.generics.program[class.record()?].declaration.mapping.is_some())?;
            function.declaration.parent = class.record();
            None
        } else if has_one_form {
            bound_of(forms[0])?
        } else {
            let form = same(each(&forms.iter().collect::<Vec<_>>(), |form| math_method(form))?)?;
            let attributes = &mut function.declaration.mapping.as_mut()?.attributes;
            attributes.iter_mut().find(|(name, _)| &**name == "rust")?.1 = vec![form];
            Some(Bound::Real)
        };
        for (parameter, argument) in
            function.call_parameters().to_vec().into_iter().zip(&*arguments)
        {
            let held = argument.ty.pointee().unwrap_or(&argument.ty);
            match bound {
                Some(bound) if self.is_parameter(held) => self.needs(held, bound)?,
                _ => {}
            }
            function[parameter].ty = argument.ty.clone();
        }
        function.declaration.template_arguments = template_arguments?;
        function.result = merged.ty.clone();
        *callee = Callee::Direct(self.generics.program.add_function(function));
        Some(())
    }

    pub fn template_arguments(
        &mut self,
        declarations: &[&Declaration],
    ) -> Option<Vec<TemplateArgument>> {
        let lists = each(declarations, |own| Some(&own.template_arguments))?;
        let argument = |position: usize| {
            let all = each(&lists, |list| list.get(position))?;
            if let Some(&only) = same(&all) {
                return Some(only.clone());
            }
            let types = each(&all, |argument| match argument {
                TemplateArgument::Type(ty) => Some(ty),
                _ => None,
            });
            self.ty(&types?).map(TemplateArgument::Type)
        };
        (0..same(lists.iter().map(|list| list.len()))?).map(argument).collect()
    }
}

/// The bound, if any, that is enough for a library form. `None` if no bound is known to be.
fn bound_of(form: &str) -> Option<Option<Bound>> {
    if UNBOUNDED_FORMS.iter().any(|start| form.starts_with(start)) {
        return Some(None);
    }
    let call =
        RECEIVERS.iter().find_map(|receiver| form.strip_prefix(receiver)?.strip_prefix('.'))?;
    let (method, rest) = call.split_once('(')?;
    require([")", "$1)", "$1, $2)", "$1, $2, $3)"].contains(&rest))?;
    listed(METHODS, method).map(Some)
}

fn listed(lists: &[(Bound, &str)], name: &str) -> Option<Bound> {
    let has_name = |(_, all): &&(Bound, &str)| all.split_whitespace().any(|each| each == name);
    lists.iter().find(has_name).map(|&(bound, _)| bound)
}

/// `$0.erf()`, for `math::erf($0)` and `math::erff($0)`.
fn math_method(form: &str) -> Option<String> {
    let (name, arguments) = form.strip_prefix("math::")?.split_once('(')?;
    let is_named = |method: &&str| name == *method || name.strip_suffix('f') == Some(method);
    let method = MATH_FUNCTIONS.split(' ').find(is_named)?;
    match arguments {
        "$0)" => Some(format!("$0.{method}()")),
        "$0, $1)" => Some(format!("$0.{method}($1)")),
        _ => None,
    }
}
