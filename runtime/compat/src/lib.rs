//! What programs translated by cu2rs need of CUDA's API, the C library and the STL.
//!
//! A translated file starts with `use cu2rs_compat::prelude::*`. What kernels call needs only `core`
//! and is compiled for the GPU too. The rest needs 64-bit Linux.
//!
//! ```
//! use cu2rs_compat::prelude::*;
//!
//! libc::srand(1);
//! assert_eq!(libc::rand(), 1804289383);
//! assert_eq!(format!("{:.2}", fmt::Exponent(1234.5)), "1.23e+03");
//! assert_eq!(size_of::<Float3>(), 12);
//! ```

#![cfg_attr(target_arch = "nvptx64", no_std)]
#![warn(missing_docs)]

/// Declares items that the device build leaves out.
macro_rules! on_host {
    ($($item:item)*) => { $(#[cfg(not(target_arch = "nvptx64"))] $item)* };
}

/// Defines C structs whose fields are all public, and named as in C.
macro_rules! c_structs {
    ($($(#[$meta:meta])* $name:ident { $($($field:ident),+: $type:ty);* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        #[repr(C)]
        #[allow(missing_docs)]
        pub struct $name {
            $($(pub $field: $type,)+)*
        }
    )*};
}

mod allocation;
mod device;
pub mod external;
mod language;
pub mod libc;
pub mod num;
mod pointer;
pub mod stl;
pub mod thrust;

#[cfg(not(target_arch = "nvptx64"))]
pub mod chrono;
#[cfg(not(target_arch = "nvptx64"))]
pub mod cuda;
/// The part of CUDA's runtime API that device code can name.
#[cfg(target_arch = "nvptx64")]
pub mod cuda {
    mod shapes;

    pub use shapes::*;

    /// A `cudaError_t`.
    pub type Status = i32;
    /// `cudaSuccess`.
    pub const SUCCESS: Status = 0;
}
#[cfg(not(target_arch = "nvptx64"))]
pub mod exception;
#[cfg(not(target_arch = "nvptx64"))]
pub mod fmt;
#[cfg(not(target_arch = "nvptx64"))]
pub mod omp;
#[cfg(not(target_arch = "nvptx64"))]
mod process;
#[cfg(not(target_arch = "nvptx64"))]
mod static_cell;

pub use pointer::Pointer;

/// Every name that a translated file uses, with those of [`rsycl::prelude`].
pub mod prelude {
    pub use rsycl::prelude::*;

    pub use crate::allocation::*;
    pub use crate::device::prelude::*;
    pub use crate::language::*;
    pub use crate::libc::Arg;
    pub use crate::pointer::{c_bytes, c_str};
    pub use crate::{cuda, external, libc, num, stl, thrust};

    on_host! {
        pub use crate::cuda::{QueueCopies as _, QueueMemory as _, QueuePitched as _};
        pub use crate::process::run_main;
        pub use crate::static_cell::StaticCell;
        pub use crate::{attempt, exception};
        pub use crate::stl::{Distribution as _, Engine as _, OptionalMethods as _, VectorMethods as _};
        pub use crate::{chrono, fmt, omp};
    }
}

/// For tools that carry a copy of this crate. Not part of the API.
#[doc(hidden)]
#[cfg(not(target_arch = "nvptx64"))]
pub const SOURCE_FOLDER: &str = env!("CARGO_MANIFEST_DIR");
