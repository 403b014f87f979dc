//! The diagnostic codes. Users' scripts match on them, so a code never changes its meaning.

macro_rules! codes {
    ($($name:ident = $text:literal, $summary:literal, $advice:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub enum Code {
            $(#[doc = $summary] $name,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$name,)*];

            pub fn as_str(self) -> &'static str {
                match self {
                    $(Code::$name => $text,)*
                }
            }

            pub fn summary(self) -> &'static str {
                match self {
                    $(Code::$name => $summary,)*
                }
            }

            /// What the user can do about it, in Markdown.
            pub fn advice(self) -> &'static str {
                match self {
                    $(Code::$name => $advice,)*
                }
            }
        }
    };
}

codes! {
    MissingHeader = "CU0101", "An included file is not on the include path.",
        "The note lists where cu2rs looked. Add the header's folder with `-I`, or generate the header first if the build\n\
         does. For a library that cu2rs does not cover, write mappings for the names that you use.";
    BadDirective = "CU0102", "A preprocessing directive, macro use or token is malformed.",
        "Fix the source as you would for nvcc. This code also reports a binary file, and includes or macros that\n\
         pass cu2rs's limits.";
    ErrorDirective = "CU0103", "The source reached an `#error` or `#warning` directive.",
        "The source probably expects a macro from its build. Pass it with `-D`, or name the build's own files.";

    Syntax = "CU0201", "The source could not be parsed.",
        "If nvcc accepts the source, look first for a macro that is not defined here. Otherwise the syntax is one\n\
         that cu2rs lacks, or is nested past its limit: spell it more plainly.";

    UnknownName = "CU0301", "A name is not declared by the program or by cu2rs's headers.",
        "A missing header causes many of these, so fix CU0101 first. For a library's name, `cu2rs explain NAME` shows\n\
         the nearest that are covered. Use one of those, define the name in the program, or map it.";
    TypeMismatch = "CU0302", "An operand, argument or initialiser has a type that does not fit.",
        "If nvcc accepts the source, an explicit cast usually helps. A library type may also lack a conversion that\n\
         the real one has.";
    NoMatchingOverload = "CU0303", "No overload or template fits a call, or several do.",
        "For a library function, `cu2rs explain NAME` shows the overloads that are covered. Cast the arguments, or\n\
         state the template's.";
    NotConstant = "CU0304", "An expression that must be constant could not be evaluated.",
        "If nvcc accepts the source, compute the value in simpler steps, or write it as a literal.";
    InvalidDeclaration = "CU0305", "A declaration is not valid C++.",
        "If nvcc accepts the source, check that the files given belong to one program, and that no file is given\n\
         which another includes. `exclude` in `cu2rs.toml` leaves files out.";
    MissingDefinition = "CU0306", "A function or variable is used, but no source file defines it.",
        "Add the source file that defines it. If it comes from a compiled library, map it.";

    UnsupportedLanguage = "CU0401", "A C++ feature has no translation.",
        "The function that holds it is written as a `todo!` beside its original text. Rewrite it in C++ without the\n\
         feature and migrate again, or write its body in Rust.";
    UnsupportedLibrary = "CU0402", "A library function or type has no translation.",
        "The message gives the reason. Replace the call, map it yourself, or waive the diagnostic if that path never\n\
         runs.";
    UnsupportedOnDevice = "CU0403", "Device code uses something that only the host has.",
        "Move the work to the host, or guard it with `#ifndef __CUDA_ARCH__`.";
    SerialPragma = "CU0404", "The code under an OpenMP or OpenACC pragma runs on one thread.",
        "Results are those of the original with one thread. If that code needs the speed, parallelise it in Rust.";
    UnusedTemplate = "CU0405", "A library's template has no instance, so it is left out.",
        "cu2rs translates a template for the sets of arguments that are used. List those that callers need as\n\
         explicit instantiations, in a source file that includes the header.";
    ExternalLibrary = "CU0406", "The program uses a library that has no translation, such as cuBLAS or MPI.",
        "The code around each use is translated. Replace each `external::call` in the crate with a Rust binding of that library, or with a kernel.";
    OtherLayout = "CU0407", "The program takes a size or an offset that is not g++'s.",
        "Allocating, copying and indexing agree with each other here, so they need no change. If the number is printed,\n\
         divided by, or part of a file's format, give the empty class a member, or fill the base's padding with one.";

    VolatileVector = "CU0501", "A volatile vector or struct can be seen half written.",
        "Write the components, call `__threadfence()`, and then set a flag that readers test first; \
         or pack them into one word, and use `cuda::atomic_ref`.";
    UnfencedPublish = "CU0502", "Data is stored and then a flag, with no fence between them.",
        "Store the data, call `__threadfence()` (`__threadfence_system()` for the host), and then \
         store the flag; or store the flag with `cuda::atomic_ref` and `memory_order_release`.";
    CrossBlockWait = "CU0503", "A thread waits for another block, which may not be running.",
        "Split the kernel at the wait; or launch it with `cudaLaunchCooperativeKernel`, which makes all \
         blocks resident; or number blocks by `atomicAdd`, so that each waits only for ones that have started.";
    WarpSynchronous = "CU0504", "Lanes exchange data through memory, and rely on running in lockstep.",
        "Call `__syncwarp()` between each step's reads and its writes, and after them; or exchange the \
         values with `__shfl_down_sync` and its kin.";
    UnatomicUpdate = "CU0505", "Several threads update a volatile place without an atomic operation.",
        "Use `atomicAdd`, `atomicMax`, `atomicCAS` or their kin, or let one thread do the update.";
    VolatileCastAway = "CU0506", "Volatile memory is also accessed plainly, while it is being written.",
        "Keep `volatile` on every access that can meet a write, or better, use `cuda::atomic_ref` for all of them.";
    MissingVolatile = "CU0507", "A loop waits on memory that is neither volatile nor atomic.",
        "Read and write it with `cuda::atomic_ref` (`std::atomic` on the host), or at the least declare it `volatile`.";

    Internal = "CU0901", "cu2rs met a fault of its own.",
        "This is a bug in cu2rs, whatever the input. Please report it with the smallest source that shows it.";
}
