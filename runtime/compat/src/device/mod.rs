//! CUDA's types and functions for device code. Each works on the host too.

#[macro_use]
mod components;
#[macro_use]
mod libdevice;

pub mod atomics;
pub mod cache;
pub mod cg;
pub mod complex;
pub mod convert;
pub mod cub;
pub mod curand;
#[cfg(not(target_arch = "nvptx64"))]
mod directed;
pub mod fast;
#[cfg(target_arch = "nvptx64")]
pub(crate) mod float_methods;
pub mod integer;
pub mod math;
pub mod ptx;
pub mod rounded;
pub(crate) mod shift;
mod short_float;
pub mod simd;
#[cfg(not(target_arch = "nvptx64"))]
mod special;
pub mod texture;
pub mod thread;
mod vector;
pub mod warp;

pub mod prelude {
    pub use super::atomics::{device_atomic, group_atomic, system_atomic};
    pub use super::cg::Lanes as _;
    pub use super::complex::ComplexMethods as _;
    #[cfg(target_arch = "nvptx64")]
    pub use super::float_methods::FloatMethods as _;
    pub use super::shift::{shl, shr};
    pub use super::short_float::*;
    pub use super::vector::*;
    pub use super::warp::{ShuffleAny as _, WARP_SIZE};
    pub use super::{
        atomics, cache, cg, complex, convert, cub, curand, fast, integer, math, ptx, rounded, simd,
        texture, thread, warp,
    };
    pub use rsycl::Rounding;
}
