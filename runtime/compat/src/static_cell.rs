//! A number in a `static`, which safe code can change.

use std::cell::UnsafeCell;
use std::mem::transmute_copy;
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, Ordering::Relaxed};

mod sealed {
    /// It has no padding, and is as big as its alignment: 1, 2, 4 or 8 bytes.
    pub trait Word: Copy {}

    macro_rules! words {
        ($($word:ty)*) => { $(impl Word for $word {})* };
    }
    words!(bool i8 u8 i16 u16 i32 u32 i64 u64 isize usize f32 f64);
}

/// A global variable of a primitive type. Each `get` and `set` is atomic, and orders nothing else.
///
/// ```
/// # use cu2rs_compat::prelude::StaticCell;
/// static SEED: StaticCell<u32> = StaticCell::new(7);
/// static SCALE: StaticCell<f64> = StaticCell::new(0.5);
/// SEED.set(SEED.get() * 3);
/// SCALE.set(-SCALE.get());
/// assert_eq!((SEED.get(), SCALE.get()), (21, -0.5));
/// ```
pub struct StaticCell<T>(UnsafeCell<T>);

// SAFETY: every access is atomic.
unsafe impl<T: sealed::Word> Sync for StaticCell<T> {}

impl<T: sealed::Word> StaticCell<T> {
    /// A cell that holds `value`.
    pub const fn new(value: T) -> Self {
        Self(UnsafeCell::new(value))
    }

    /// Its value.
    #[inline]
    pub fn get(&self) -> T {
        let word = self.0.get();
        // SAFETY: the atomic has the size and the alignment of `T`, and only ever holds one.
        unsafe {
            match size_of::<T>() {
                1 => transmute_copy(&AtomicU8::from_ptr(word.cast()).load(Relaxed)),
                2 => transmute_copy(&AtomicU16::from_ptr(word.cast()).load(Relaxed)),
                4 => transmute_copy(&AtomicU32::from_ptr(word.cast()).load(Relaxed)),
                _ => transmute_copy(&AtomicU64::from_ptr(word.cast()).load(Relaxed)),
            }
        }
    }

    /// Replaces its value.
    #[inline]
    pub fn set(&self, value: T) {
        let word = self.0.get();
        // SAFETY: as in `get`.
        unsafe {
            match size_of::<T>() {
                1 => AtomicU8::from_ptr(word.cast()).store(transmute_copy(&value), Relaxed),
                2 => AtomicU16::from_ptr(word.cast()).store(transmute_copy(&value), Relaxed),
                4 => AtomicU32::from_ptr(word.cast()).store(transmute_copy(&value), Relaxed),
                _ => AtomicU64::from_ptr(word.cast()).store(transmute_copy(&value), Relaxed),
            }
        }
    }
}
