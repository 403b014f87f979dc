//! Merges calls and launches. A callee that differs between the instances must be generic itself.

use super::merger::Merger;
use super::parameter::{Argument, Bound, ParameterKind};
use super::{KernelUse, each, is_kernel, require, same};
use crate::emit::types::is_same_in_rust;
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

/// The starts of the forms that take any type that is `Copy`.
const UNBOUNDED_FORMS: &[&str] = &["ldg(", "stl::swap(", "$queue.malloc_"];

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

fn callee_and_arguments(call: &Expr) -> Option<(&Callee, &[Expr])> {
    match &call.kind {
        ExprKind::Call(callee, arguments) => Some((callee, arguments)),
        ExprKind::Launch(launch) => Some((&launch.kernel, &launch.arguments)),
        _ => None,
    }
}

impl Merger<'_> {
    pub fn call(&mut self, nodes: &[&Expr]) -> Option<Expr> {
        let callees = each(nodes, |node| match callee_and_arguments(node)?.0 {
            Callee::Direct(id) => Some(Some(*id)),
            Callee::Indirect(_) => Some(None),
        })?;
        let mut merged = self.operation(nodes)?;
        if let ExprKind::Launch(launch) = &merged.kind {
            let mut shape = [&launch.grid, &launch.block].into_iter().chain(&launch.shared_bytes);
            require(!shape.any(|part| self.is_parameter(&part.ty)))?;
        }
        if callees.iter().all(Option::is_none) {
            return Some(merged);
        }
        let callees: Vec<_> = callees.into_iter().collect::<Option<_>>()?;
        if self.program[callees[0]].declaration.mapping.is_some() {
            self.library_call(&callees, &mut merged, nodes[0])?;
            return Some(merged);
        }
        // The emitter takes each argument's type for its parameter's, which is in the callee's terms.
        for (&callee, node) in callees.iter().zip(nodes) {
            let (function, (_, arguments)) = (&self.program[callee], callee_and_arguments(node)?);
            let agrees = |(&parameter, argument): (&LocalId, &Expr)| {
                let declared = function[parameter].ty.unqualified();
                declared.is_reference() == argument.ty.is_reference()
                    && is_same_in_rust(self.program, &declared, &argument.ty.unqualified())
            };
            require(function.call_parameters().iter().zip(arguments).all(agrees))?;
        }
        match same(&callees) {
            Some(&only) => self.fixed_callees.push(only),
            None => self.generic_call(&callees)?,
        }
        Some(merged)
    }

    fn generic_call(&mut self, callees: &[FunctionId]) -> Option<()> {
        let arguments = if callees == self.generic.instances {
            let own = self.generic.parameters.iter().map(|parameter| match &parameter.kind {
                ParameterKind::Type(own) => Argument::Type(own.stand_in.clone()),
                ParameterKind::Constant(_) => Argument::Constant(parameter.name.clone()),
            });
            own.collect()
        } else {
            let arguments = self.generic_arguments(callees)?;
            self.inherit_launches(callees)?;
            arguments
        };
        let known = self.generic.callees.entry(callees[0]).or_insert_with(|| arguments.clone());
        require(*known == arguments)
    }

    /// The first instance of the generic function that all of `callees` are, and the index of each.
    fn indices(&self, callees: &[FunctionId]) -> Option<(FunctionId, Vec<usize>)> {
        let instances = &self.generics.of(callees[0])?.instances;
        let indices = callees.iter().map(|callee| instances.iter().position(|id| id == callee));
        Some((instances[0], indices.collect::<Option<_>>()?))
    }

    /// The arguments that pick each instance's own callee.
    fn generic_arguments(&mut self, callees: &[FunctionId]) -> Option<Vec<Argument>> {
        let (first, indices) = self.indices(callees)?;
        let mut arguments = Vec::new();
        for index in 0..self.generics.functions[&first].parameters.len() {
            let parameter = &self.generics.functions[&first].parameters[index];
            arguments.push(match &parameter.kind {
                ParameterKind::Type(theirs) => {
                    let types: Vec<_> =
                        indices.iter().map(|&at| theirs.types[at].clone()).collect();
                    let is_computed_with = theirs.is_computed_with;
                    let ty = self.ty(&Vec::from_iter(&types))?;
                    if is_computed_with {
                        self.compute_with(&ty);
                    }
                    Argument::Type(ty)
                }
                ParameterKind::Constant(theirs) => {
                    let values: Vec<_> = indices.iter().map(|&at| theirs.values[at]).collect();
                    if let Some(&only) = same(&values) {
                        arguments.push(Argument::Value(only, theirs.ty.clone()));
                        continue;
                    }
                    let (own, constant) = self.constant_parameter(&values)?;
                    let (name, position) = (own.name.clone(), own.position);
                    // Rust converts no constant that it passes on, so the next attempt gives both one type.
                    if !is_same_in_rust(self.program, &constant.ty, &theirs.ty) {
                        let both = [(first, parameter.position), (self.first(), position)];
                        self.lessons.lengths.extend(both);
                    }
                    Argument::Constant(name)
                }
            });
        }
        Some(arguments)
    }

    /// A caller must ask for every kernel's instance that it launches, or that its callee asks for.
    fn inherit_launches(&mut self, callees: &[FunctionId]) -> Option<()> {
        let (first, indices) = self.indices(callees)?;
        let launches = self.generics.functions[&first].launches.iter();
        let mut all: Vec<Vec<_>> =
            launches.map(|launch| indices.iter().map(|&at| launch.kernels[at]).collect()).collect();
        all.extend(is_kernel(self.program, first).then(|| callees.to_vec()));
        for kernels in all {
            let is_known = self.generic.launches.iter().any(|known| known.kernels == kernels);
            if !is_known && same(&kernels).is_none() {
                let arguments = self.generic_arguments(&kernels)?;
                self.generic.launches.push(KernelUse { kernels, arguments });
            }
        }
        Some(())
    }

    /// Gives `merged` a callee with the merged types, if they vary. `first` is the first instance's call.
    fn library_call(
        &mut self,
        callees: &[FunctionId],
        merged: &mut Expr,
        first: &Expr,
    ) -> Option<()> {
        let functions: Vec<_> = callees.iter().map(|&id| &self.program[id]).collect();
        let mappings = each(&functions, |function| function.declaration.mapping.as_ref())?;
        let (_, originals) = callee_and_arguments(first)?;
        let ExprKind::Call(callee, arguments) = &mut merged.kind else { return None };
        let template_arguments = self.template_arguments(&functions);
        let has_one_form = same(mappings.iter().map(|mapping| &mapping.attributes)).is_some();
        if has_one_form
            && merged.ty == first.ty
            && arguments.iter().zip(originals).all(|(own, original)| own.ty == original.ty)
            && template_arguments.as_ref() == Some(&functions[0].declaration.template_arguments)
            && same(functions.iter().map(|function| function.declaration.parent)).is_some()
        {
            return Some(());
        }

        let forms = each(&mappings, |mapping| mapping.get("rust"))?;
        let mut function = functions[0].clone();
        require(
            function.kind == FunctionKind::Free && function.parameters.len() == arguments.len(),
        )?;
        let bound = if has_one_form {
            bound_of(forms[0])?
        } else {
            let form = same(each(&forms.iter().collect::<Vec<_>>(), |form| math_method(form))?)?;
            let attributes = &mut function.declaration.mapping.as_mut()?.attributes;
            attributes.iter_mut().find(|(name, _)| &**name == "rust")?.1 = vec![form];
            Some(Bound::Real)
        };
        for (parameter, argument) in function.parameters.clone().into_iter().zip(&*arguments) {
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

    fn template_arguments(&mut self, functions: &[&Function]) -> Option<Vec<TemplateArgument>> {
        let lists = each(functions, |function| Some(&function.declaration.template_arguments))?;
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
    let (bound, _) =
        METHODS.iter().find(|(_, all)| all.split_whitespace().any(|name| name == method))?;
    Some(Some(*bound))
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
