//! `std::chrono`: clocks, time points, and durations whose unit is part of their type.

use std::marker::PhantomData;
use std::ops::{Add, AddAssign, Div, Mul, Sub, SubAssign};

use crate::libc;

/// A tick's length, as a fraction of a second.
pub trait Period: Copy {
    /// The numerator and the denominator.
    const SECONDS: (i64, i64);
}

/// `std::ratio`.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct Ratio<const NUMERATOR: i64, const DENOMINATOR: i64>;

impl<const NUMERATOR: i64, const DENOMINATOR: i64> Period for Ratio<NUMERATOR, DENOMINATOR> {
    const SECONDS: (i64, i64) = (NUMERATOR, DENOMINATOR);
}

macro_rules! units {
    ($($period:ident $duration:ident $per_second:literal),*) => {$(
        #[doc = concat!("The period of [`", stringify!($duration), "`].")]
        pub type $period = Ratio<1, $per_second>;
        #[doc = concat!("A whole number of ticks, ", stringify!($per_second), " to the second.")]
        pub type $duration = Duration<i64, $period>;
    )*};
}
units!(Nano Nanoseconds 1_000_000_000, Micro Microseconds 1_000_000, Milli Milliseconds 1000, Unit Seconds 1);

/// A count in the type that C++ converts durations in.
#[doc(hidden)]
#[derive(Clone, Copy)]
pub enum Common {
    Integer(i128),
    Float(f32),
    Double(f64),
}

/// A type that counts ticks.
pub trait Count: Copy + Default {
    #[doc(hidden)]
    fn widen(self) -> Common;
    #[doc(hidden)]
    fn narrow(value: Common) -> Self;
}

macro_rules! counts {
    ($($variant:ident: $($type:ty)*;)*) => {$($(
        impl Count for $type {
            fn widen(self) -> Common {
                Common::$variant(self as _)
            }

            fn narrow(value: Common) -> Self {
                match value {
                    Common::Integer(value) => value as _,
                    Common::Float(value) => value as _,
                    Common::Double(value) => value as _,
                }
            }
        }
    )*)*};
}
counts!(Integer: i16 u16 i32 u32 i64 u64 usize; Float: f32; Double: f64;);

/// A number of ticks, each `P` seconds long.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[repr(transparent)]
pub struct Duration<C, P = Unit>(C, PhantomData<P>);

/// Any [`Duration`], as the target of a cast.
pub trait AnyDuration {
    /// The same length of time in this unit. A whole count is rounded toward zero.
    fn converted<C: Count, P: Period>(other: Duration<C, P>) -> Self;
}

impl<C: Count, P: Period> Duration<C, P> {
    /// `count` ticks.
    pub const fn new(count: C) -> Self {
        Duration(count, PhantomData)
    }

    /// The number of ticks.
    pub const fn count(self) -> C {
        self.0
    }

    /// `other` in this unit. A whole count is rounded toward zero.
    pub fn of<D: Count, Q: Period>(other: Duration<D, Q>) -> Self {
        let (numerator, denominator) = reduced(
            i128::from(Q::SECONDS.0) * i128::from(P::SECONDS.1),
            i128::from(Q::SECONDS.1) * i128::from(P::SECONDS.0),
        );
        let count = other.0.widen();
        Self::new(C::narrow(match (count, C::default().widen()) {
            (Common::Integer(count), Common::Integer(_)) => {
                Common::Integer(count * numerator / denominator)
            }
            (Common::Double(_), _) | (_, Common::Double(_)) => {
                Common::Double(f64::narrow(count) * numerator as f64 / denominator as f64)
            }
            _ => Common::Float(f32::narrow(count) * numerator as f32 / denominator as f32),
        }))
    }

    /// As Rust's duration. A negative one is zero.
    pub fn to_std(self) -> std::time::Duration {
        std::time::Duration::from_nanos(Nanoseconds::of(self).count().max(0) as u64)
    }

    /// `duration_cast`.
    pub fn cast<To: AnyDuration>(self) -> To {
        To::converted(self)
    }
}

impl<C: Count, P: Period> AnyDuration for Duration<C, P> {
    fn converted<D: Count, Q: Period>(other: Duration<D, Q>) -> Self {
        Self::of(other)
    }
}

fn reduced(numerator: i128, denominator: i128) -> (i128, i128) {
    let (mut divisor, mut remainder) = (numerator, denominator);
    while remainder != 0 {
        (divisor, remainder) = (remainder, divisor % remainder);
    }
    (numerator / divisor, denominator / divisor)
}

macro_rules! operators {
    ($($combine:ident $combined:ident $assign:ident $assigned:ident $scale:ident $scaled:ident;)*) => {$(
        impl<C: Count + $combine<Output = C>, P: Period> $combine for Duration<C, P> {
            type Output = Self;
            fn $combined(self, other: Self) -> Self {
                Self::new(self.0.$combined(other.0))
            }
        }

        impl<C: Count + $combine<Output = C>, P: Period> $assign for Duration<C, P> {
            fn $assigned(&mut self, other: Self) {
                *self = self.$combined(other);
            }
        }

        impl<C: Count + $scale<Output = C>, P: Period> $scale<C> for Duration<C, P> {
            type Output = Self;
            fn $scaled(self, factor: C) -> Self {
                Self::new(self.0.$scaled(factor))
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign Mul mul;
    Sub sub SubAssign sub_assign Div div;
}

/// A reading of a clock.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
#[repr(transparent)]
pub struct TimePoint(Nanoseconds);

impl TimePoint {
    /// The time since the clock's zero.
    pub const fn since_epoch(self) -> Nanoseconds {
        self.0
    }
}

impl Sub for TimePoint {
    type Output = Nanoseconds;
    fn sub(self, earlier: Self) -> Nanoseconds {
        self.0 - earlier.0
    }
}

impl<C: Count, P: Period> Add<Duration<C, P>> for TimePoint {
    type Output = Self;
    fn add(self, duration: Duration<C, P>) -> Self {
        TimePoint(self.0 + Nanoseconds::of(duration))
    }
}

macro_rules! clocks {
    ($($(#[$meta:meta])* $name:ident $clock:ident)*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, Default)]
        pub struct $name;

        impl $name {
            /// Reads the clock.
            pub fn now() -> TimePoint {
                let mut time = libc::TimeSpec::default();
                libc::clock_time(libc::$clock, &mut time);
                TimePoint(Nanoseconds::new(time.tv_sec * 1_000_000_000 + time.tv_nsec))
            }
        }
    )*};
}

clocks! {
    /// The clock that never steps back.
    SteadyClock CLOCK_MONOTONIC
    /// The wall clock, which is also C++'s `high_resolution_clock`.
    SystemClock CLOCK_REALTIME
}
