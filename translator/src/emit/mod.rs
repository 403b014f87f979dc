//! IR to Rust: builds each item with `quote!`, formats it, and lays the items out in modules.

mod buffer;
mod call;
mod closure;
mod comments;
mod container;
mod conversion;
mod entries;
mod exception;
mod expression;
mod format;
mod function;
mod generic;
mod global;
mod instances;
mod lints;
mod literal;
mod mapping;
mod module;
mod names;
mod operator;
mod outer_comments;
mod place;
mod plan;
mod print;
mod record;
mod safety;
mod statement;
mod stream;
mod tables;
mod text;
mod types;
mod unaligned;
mod variadic;
mod volatile;
mod writer;

use crate::analysis::volatile::Remedies;
use crate::diagnostics::Diagnostic;
use crate::ir::{Program, validate};
use crate::source::SourceMap;
use std::path::PathBuf;

pub use comments::lines_of;

pub struct GeneratedFile {
    /// Relative to the crate's root.
    pub path: PathBuf,
    pub text: String,
    pub functions: Vec<FunctionOutcome>,
}

/// A function of the program's own, and what made it a `todo!`, if anything did.
#[derive(Clone, Debug)]
pub struct FunctionOutcome {
    pub name: String,
    pub is_kernel: bool,
    pub is_on_host: bool,
    pub is_safe: bool,
    pub span: crate::source::Span,
    /// Its translation, before rustfmt.
    pub text: String,
    pub faults: Vec<Diagnostic>,
}

/// The `src/` folder of the crate for a program that has been [structured](crate::rewrite::structure).
pub fn generate(
    mut program: Program,
    remedies: &Remedies,
    sources: &SourceMap,
    diagnostics: &mut Vec<Diagnostic>,
) -> Vec<GeneratedFile> {
    let references = crate::rewrite::run(&mut program, remedies);
    validate(&mut program, "rewriting");
    let plan = plan::Plan::new(&program, sources, references, remedies);
    module::write_modules(&plan, diagnostics)
}
