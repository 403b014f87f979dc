//! The bounds of a template's type parameter that stands for a number. Each operation is that of the
//! primitive type, so an instance compiles to what code for that type would.
//!
//! ```
//! use cu2rs_compat::prelude::*;
//!
//! fn halfway<T: num::Arithmetic>(a: T, b: T) -> T {
//!     T::of((a + b).to::<f64>() * 0.5)
//! }
//!
//! assert_eq!((halfway(2, 5), halfway(2.0, 5.0)), (3, 3.5));
//! ```
//!
//! A bound brings its methods with it. The prelude does not import the traits, whose methods would
//! rival those of the primitive types.

use core::ops::{
    Add, AddAssign, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, BitXorAssign, Div, DivAssign,
    Mul, MulAssign, Neg, Not, Rem, RemAssign, Shl, Shr, Sub, SubAssign,
};

use crate::device::math;
use crate::device::shift::Shift;

/// An integer of up to 64 bits, `f32` or `f64`.
pub trait Arithmetic:
    rsycl::Number
    + Cast
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + AddAssign
    + SubAssign
    + MulAssign
    + DivAssign
{
    /// 0.
    const ZERO: Self;
    /// 1.
    const ONE: Self;
    /// The least finite value.
    const MIN: Self;
    /// The greatest finite value.
    const MAX: Self;

    /// `value as Self`.
    #[inline(always)]
    fn of(value: impl Arithmetic) -> Self {
        value.to()
    }

    /// `self as T`.
    fn to<T: Arithmetic>(self) -> T;
    /// `-self`. An integer wraps, also if it is unsigned.
    fn negated(self) -> Self;
    /// The magnitude. That of the least signed integer wraps.
    fn abs(self) -> Self;
    /// The lesser of the two. A NaN is passed over.
    fn min(self, other: Self) -> Self;
    /// The greater of the two. A NaN is passed over.
    fn max(self, other: Self) -> Self;
}

/// An integer of up to 64 bits. It can index a pointer.
pub trait Integer:
    Arithmetic
    + rsycl::Integer
    + rsycl::Offset
    + Shift
    + Rem<Output = Self>
    + Not<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + RemAssign
    + BitAndAssign
    + BitOrAssign
    + BitXorAssign
{
}

/// Declares [`Cast`], and implements it and `Arithmetic` for each type.
macro_rules! numbers {
    ($($number:ident $from:ident $kind:ident,)*) => {
        mod sealed {
            /// `as`, from each type. Other crates cannot name this trait.
            pub trait Cast {
                $(fn $from(value: $number) -> Self;)*
            }
        }
        use sealed::Cast;
        numbers!(@each [$($number $from)*] $($number $from $kind)*);
    };
    (@each $sources:tt $($number:ident $from:ident $kind:ident)*) => {$(
        numbers!(@cast $number $sources);
        impl Arithmetic for $number {
            const ZERO: Self = 0 as Self;
            const ONE: Self = 1 as Self;
            const MIN: Self = $number::MIN;
            const MAX: Self = $number::MAX;

            #[inline(always)]
            fn to<T: Arithmetic>(self) -> T {
                T::$from(self)
            }
            numbers!(@$kind);
        }
    )*};
    (@cast $number:ident [$($source:ident $from:ident)*]) => {
        impl Cast for $number {$(
            #[inline(always)]
            fn $from(value: $source) -> Self {
                value as Self
            }
        )*}
    };
    (@signed) => { numbers!(@methods Self::wrapping_neg, Self::wrapping_abs, Ord::min, Ord::max); };
    (@unsigned) => { numbers!(@methods Self::wrapping_neg, Self::from, Ord::min, Ord::max); };
    (@float) => { numbers!(@methods Neg::neg, Self::abs, Self::min, Self::max); };
    (@methods $negated:path, $abs:path, $min:path, $max:path) => {
        #[inline(always)]
        fn negated(self) -> Self {
            $negated(self)
        }
        #[inline(always)]
        fn abs(self) -> Self {
            $abs(self)
        }
        #[inline(always)]
        fn min(self, other: Self) -> Self {
            $min(self, other)
        }
        #[inline(always)]
        fn max(self, other: Self) -> Self {
            $max(self, other)
        }
    };
}

numbers! {
    i8 from_i8 signed, i16 from_i16 signed, i32 from_i32 signed, i64 from_i64 signed,
    u8 from_u8 unsigned, u16 from_u16 unsigned, u32 from_u32 unsigned, u64 from_u64 unsigned,
    usize from_usize unsigned, f32 from_f32 float, f64 from_f64 float,
}

macro_rules! integers {
    ($($integer:ty)*) => { $(impl Integer for $integer {})* };
}
integers!(i8 i16 i32 i64 u8 u16 u32 u64 usize);

/// Declares [`Real`], and implements it for both floats.
macro_rules! reals {
    (methods: $methods:tt tests: $tests:tt functions: $functions:tt) => {
        reals!(@declare $methods $tests $functions);
        reals!(@for f32 0 $methods $tests $functions);
        reals!(@for f64 1 $methods $tests $functions);
    };
    (
        @declare [$($method:ident($($operand:ident),*))*] [$($test:ident)*]
        [$($function:ident $single:ident($($argument:ident),*))*]
    ) => {
        /// `f32` or `f64`.
        pub trait Real: Arithmetic + Neg<Output = Self> {
            /// The least normal value above 0.
            const MIN_POSITIVE: Self;
            /// The distance from 1 to the next value.
            const EPSILON: Self;
            /// Positive infinity.
            const INFINITY: Self;

            $(
                #[doc = concat!("As [`f64::", stringify!($method), "`].")]
                fn $method(self $(, $operand: Self)*) -> Self;
            )*
            $(
                #[doc = concat!("As [`f64::", stringify!($test), "`].")]
                fn $test(self) -> bool;
            )*
            $(
                #[doc = concat!("As [`math::", stringify!($function), "`].")]
                fn $function(self $(, $argument: Self)*) -> Self;
            )*
        }
    };
    (
        @for $float:ident $width:tt [$($method:ident($($operand:ident),*))*] [$($test:ident)*]
        [$($function:ident $single:ident($($argument:ident),*))*]
    ) => {
        impl Real for $float {
            const MIN_POSITIVE: Self = $float::MIN_POSITIVE;
            const EPSILON: Self = $float::EPSILON;
            const INFINITY: Self = $float::INFINITY;

            $(
                #[inline(always)]
                fn $method(self $(, $operand: Self)*) -> Self {
                    float_method!($method)(self $(, $operand)*)
                }
            )*
            $(
                #[inline(always)]
                fn $test(self) -> bool {
                    Self::$test(self)
                }
            )*
            $(
                #[inline(always)]
                fn $function(self $(, $argument: Self)*) -> Self {
                    (math::$single, math::$function).$width(self $(, $argument)*)
                }
            )*
        }
    };
}

/// The float's own method, which on the GPU is a trait's unless `core` has it.
macro_rules! float_method {
    (copysign) => {
        Self::copysign
    };
    ($method:ident) => {{
        #[cfg(target_arch = "nvptx64")]
        let method = <Self as crate::device::float_methods::FloatMethods>::$method;
        #[cfg(not(target_arch = "nvptx64"))]
        let method = Self::$method;
        method
    }};
}

reals! {
    methods: [
        sqrt() exp() exp2() exp_m1() ln() log2() log10() ln_1p() sin() cos() tan() asin() acos() atan()
        sinh() cosh() tanh() floor() ceil() trunc() round() round_ties_even() powf(exponent) atan2(x)
        hypot(y) copysign(sign) mul_add(factor, addend)
    ]
    tests: [is_nan is_infinite is_finite]
    functions: [rsqrt rsqrtf() cbrt cbrtf() erf erff() erfc erfcf() fmod fmodf(divisor)]
}

#[cfg(test)]
mod tests {
    use super::{Arithmetic, Integer, Real};

    #[test]
    fn a_conversion_is_one_cast() {
        // By way of `f64`, this would round twice and give 2^60.
        let odd = (1i64 << 60) + (1 << 36) + 1;
        assert_eq!(f32::of(odd), ((1i64 << 60) + (1 << 37)) as f32);
        assert_eq!((u8::of(-1), i64::of(u32::MAX), u64::of(-1i8)), (255, 4294967295, u64::MAX));
        assert_eq!(
            (i32::of(-2.9), i32::of(1e20), 0.1f32.to::<f64>()),
            (-2, i32::MAX, 0.1f32.into())
        );
    }

    #[test]
    fn signs_and_extremes_are_those_of_c() {
        fn all<T: Arithmetic>(a: T, b: T) -> [T; 4] {
            [a.negated(), a.abs(), a.min(b), a.max(b)]
        }
        assert_eq!(all(3u32, 7), [u32::MAX - 2, 3, 3, 7]);
        assert_eq!(all(i8::MIN, 1), [i8::MIN, i8::MIN, i8::MIN, 1]);
        assert_eq!(all(-2.0f32, f32::NAN), [2.0, 2.0, -2.0, -2.0]);
        assert!(all(0.0f64, 0.0)[0].is_sign_negative());
    }

    #[test]
    fn each_type_computes_in_its_own_width() {
        fn real<T: Real>(x: T) -> [T; 4] {
            [x.sqrt(), x.rsqrt(), x.fmod(T::of(1.5)), x.copysign(-T::ONE)]
        }
        fn integer<T: Integer>(x: T) -> T {
            !x >> 28
        }
        assert_eq!(real(2f32), [core::f32::consts::SQRT_2, 1.0 / 2f32.sqrt(), 0.5, -2.0]);
        assert_eq!(real(2f64), [core::f64::consts::SQRT_2, 1.0 / 2f64.sqrt(), 0.5, -2.0]);
        assert_eq!((integer(0i32), integer(0u32)), (-1, 15));
    }
}
