//! Which types are plain bytes, and which need their copies and their end to run code.

use crate::ir::*;

pub fn holds(program: &Program, ty: &Type, test: &dyn Fn(&Record) -> bool) -> bool {
    ty.innermost().record().is_some_and(|id| {
        test(&program[id]) || program[id].fields.iter().any(|field| holds(program, &field.ty, test))
    })
}

/// Whether the type holds a library container, which is not valid when zeroed.
pub fn owns_memory(program: &Program, ty: &Type) -> bool {
    holds(program, ty, &|record| {
        record.declaration.mapping.as_ref().is_some_and(|mapping| mapping.has("rust_owning"))
    })
}

/// Whether the type holds one with a destructor that the program wrote.
pub fn has_destructor(program: &Program, ty: &Type) -> bool {
    holds(program, ty, &|record| {
        record.declaration.mapping.is_none() && record.destructor.is_some()
    })
}

/// Whether to copy or to drop a value runs code of the program's.
pub fn runs_code(program: &Program, ty: &Type) -> bool {
    let copies_itself =
        |record: &Record| record.declaration.mapping.is_none() && record.copy_constructor.is_some();
    has_destructor(program, ty) || holds(program, ty, &copies_itself)
}

/// Whether the type is `Copy` in Rust.
pub fn is_plain(program: &Program, ty: &Type) -> bool {
    !owns_memory(program, ty) && !runs_code(program, ty)
}

/// C++ destroys fields from last to first, and Rust from first to last. Where that shows, the struct
/// lists them in reverse, and has a layout of Rust's choosing.
pub fn has_reversed_fields(program: &Program, record: &Record) -> bool {
    record.fields.iter().filter(|field| has_destructor(program, &field.ty)).count() > 1
}
