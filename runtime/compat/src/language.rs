//! What translated code needs for the parts of C++ that Rust has no word for.

use core::mem::MaybeUninit;
use core::ops::{Deref, DerefMut};
use rsycl::ConstPtr;

/// A `static` whose first value is computed at run time.
pub struct Late<T> {
    value: MaybeUninit<T>,
    is_set: bool,
}

impl<T> Late<T> {
    /// A variable with no value yet. Using it panics until [`set`](Self::set) gives it one.
    #[expect(clippy::new_without_default, reason = "it serves only as a static's initialiser")]
    pub const fn new() -> Self {
        Self { value: MaybeUninit::uninit(), is_set: false }
    }

    /// Whether it has a value.
    pub fn is_set(this: &Self) -> bool {
        this.is_set
    }

    /// Gives it a value, which is never dropped.
    ///
    /// # Safety
    /// `this` must be valid for writes.
    pub unsafe fn set(this: *mut Self, value: T) {
        // SAFETY: the caller's duty.
        unsafe { this.write(Self { value: MaybeUninit::new(value), is_set: true }) }
    }

    /// Gives it a value, which is dropped when the program exits, before those that were set earlier.
    ///
    /// # Safety
    /// `this` must point to a `static`, which nothing uses after that.
    #[cfg(not(target_arch = "nvptx64"))]
    pub unsafe fn set_until_exit(this: *mut Self, value: T) {
        type Handler = unsafe extern "C" fn(*mut u8);
        unsafe extern "C" {
            fn __cxa_atexit(handler: Handler, argument: *mut u8, library: *mut u8) -> i32;
        }
        unsafe extern "C" fn end<T>(this: *mut u8) {
            // SAFETY: the value was set, and this runs once.
            unsafe { (*this.cast::<Late<T>>()).value.assume_init_drop() }
        }
        // SAFETY: the caller's duty.
        unsafe {
            Self::set(this, value);
            __cxa_atexit(end::<T>, this.cast(), core::ptr::null_mut());
        }
    }
}

impl<T> Deref for Late<T> {
    type Target = T;

    fn deref(&self) -> &T {
        assert!(self.is_set, "a static is used before its initialiser has run");
        // SAFETY: `is_set` says that there is a value.
        unsafe { self.value.assume_init_ref() }
    }
}

impl<T> DerefMut for Late<T> {
    fn deref_mut(&mut self) -> &mut T {
        assert!(self.is_set, "a static is used before its initialiser has run");
        // SAFETY: `is_set` says that there is a value.
        unsafe { self.value.assume_init_mut() }
    }
}

/// Ends the program as an exception that nothing catches does. `what` may be null.
///
/// # Safety
/// Both must be C strings.
#[cfg(not(target_arch = "nvptx64"))]
pub unsafe fn terminate(type_name: ConstPtr<i8>, what: ConstPtr<i8>) -> ! {
    // SAFETY: the caller's duty.
    let text = |text: ConstPtr<i8>| {
        unsafe { core::ffi::CStr::from_ptr(text.as_raw().cast()) }.to_string_lossy()
    };
    eprintln!("terminate called after throwing an instance of '{}'", text(type_name));
    if !what.is_null() {
        eprintln!("  what():  {}", text(what));
    }
    crate::libc::abort()
}

/// Puts a `__managed__` variable in shared memory, and tells kernels its address through `symbol`.
///
/// # Panics
/// If there is no device, or no memory.
#[cfg(not(target_arch = "nvptx64"))]
pub fn managed<T>(symbol: &rsycl::DeviceGlobal<rsycl::Ptr<T>>, value: T) -> rsycl::Ptr<T> {
    let queue = crate::cuda::queue();
    let place = || {
        let object = queue.malloc_shared::<T>(1)?;
        // SAFETY: the allocation is fresh, and the symbol holds one pointer.
        unsafe {
            crate::allocation::construct_at(object, value);
            queue.copy(ConstPtr::new(&raw const object), queue.address_of(symbol)?, 1)?;
        }
        queue.wait().map(|()| object)
    };
    place().unwrap_or_else(|error| panic!("cannot place a managed variable: {error}"))
}

/// The room that a `long double` takes. cu2rs reports any arithmetic on one.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct LongDouble([u8; 16]);

/// The address of each element, for a range-based `for` whose body may also use the container.
///
/// # Safety
/// The elements must stay where they are while the addresses are used.
#[inline]
pub unsafe fn addresses<T>(elements: &[T]) -> impl Iterator<Item = ConstPtr<T>> + use<T> {
    // SAFETY: the caller's duty.
    let first = unsafe { ConstPtr::new(elements.as_ptr()) };
    (0..elements.len()).map(move |index| first + index)
}

/// A `T` at any address.
#[repr(C, packed)]
pub struct UnalignedValue<T>(pub T);

/// The elements of an array in a packed struct, which are read and written as `unaligned(first)[i].0`.
#[inline(always)]
pub const fn unaligned<T>(first: rsycl::Ptr<T>) -> rsycl::Ptr<UnalignedValue<T>> {
    first.cast()
}

/// Bit-fields in an array of bytes, lowest bit first. A store touches only the field's own bytes.
pub mod bit_field {
    /// The `width` bits from bit `first`.
    #[inline(always)]
    pub const fn get(bytes: &[u8], first: usize, width: usize) -> u64 {
        let (mut bits, mut byte) = (0u128, (first + width).div_ceil(8));
        while byte > first / 8 {
            byte -= 1;
            bits = bits << 8 | bytes[byte] as u128;
        }
        (bits >> (first % 8)) as u64 & u64::MAX >> (64 - width)
    }

    /// The same, with the highest of them as the sign.
    #[inline(always)]
    pub const fn get_signed(bytes: &[u8], first: usize, width: usize) -> i64 {
        (get(bytes, first, width) << (64 - width)) as i64 >> (64 - width)
    }

    /// Stores the low `width` bits of `value`.
    #[inline(always)]
    pub const fn set(bytes: &mut [u8], first: usize, width: usize, value: u64) {
        let mut mask = ((u64::MAX >> (64 - width)) as u128) << (first % 8);
        let mut bits = (value as u128) << (first % 8) & mask;
        let mut byte = first / 8;
        while mask != 0 {
            bytes[byte] = bytes[byte] & !(mask as u8) | bits as u8;
            (mask, bits, byte) = (mask >> 8, bits >> 8, byte + 1);
        }
    }

    #[test]
    fn a_field_keeps_its_low_bits_and_spares_its_neighbours() {
        let mut bytes = [0xff; 10];
        set(&mut bytes, 3, 5, 0x12c);
        assert_eq!((bytes[0], get(&bytes, 3, 5)), (0b0110_0111, 12));
        set(&mut bytes, 12, 64, 1 << 63);
        assert_eq!(bytes[1..], [0x0f, 0, 0, 0, 0, 0, 0, 0, 0xf8]);
        assert_eq!((get_signed(&bytes, 12, 64), get_signed(&bytes, 0, 3)), (i64::MIN, -1));
    }
}
