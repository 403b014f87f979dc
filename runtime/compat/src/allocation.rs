//! `new`, `delete` and variable-length arrays. All use C's heap, so that a program that frees with
//! `free` what it made with `new` still works.

use core::mem::needs_drop;

use rsycl::prelude::Ptr;

use crate::libc;
use crate::pointer::Pointer;

/// What `malloc` guarantees, on the host and on the GPU.
const MALLOC_ALIGNMENT: usize = 16;

/// Room for `count` elements after `header` bytes. On the GPU, as in CUDA, a failure gives null.
#[inline]
fn allocate<T>(header: usize, count: usize) -> Ptr<T> {
    let size = size_of::<T>().saturating_mul(count).saturating_add(header);
    #[cfg(target_arch = "nvptx64")]
    let block = {
        assert!(align_of::<T>() <= MALLOC_ALIGNMENT);
        libc::malloc(size)
    };
    #[cfg(not(target_arch = "nvptx64"))]
    let block = {
        let block = match align_of::<T>() {
            ..=MALLOC_ALIGNMENT => libc::malloc(size),
            alignment => libc::memalign(alignment, size),
        };
        assert!(!block.is_null(), "out of memory: cannot allocate {size} bytes");
        block
    };
    if block.is_null() { Ptr::null() } else { (block.cast::<u8>() + header).cast() }
}

/// The room before an array for its length, which only elements with destructors need.
const fn header<T>() -> usize {
    if needs_drop::<T>() { size_of::<usize>().next_multiple_of(align_of::<T>()) } else { 0 }
}

/// `vec![element; count]`, for a program that checks its allocations. If there is not that much
/// memory, and only then, the result [is null](crate::stl::VectorMethods::is_null).
#[cfg(not(target_arch = "nvptx64"))]
pub fn try_vec<T: Clone>(element: T, count: usize) -> Vec<T> {
    let mut room = Vec::new();
    if room.try_reserve_exact(count.max(1)).is_err() || count == 0 {
        return room;
    }
    // `vec!` leaves pages of zeros untouched, as `malloc` would, but cannot report a failure.
    drop(core::hint::black_box(room));
    vec![element; count]
}

/// `new T(value)`.
#[inline]
pub fn new_object<T>(value: T) -> Ptr<T> {
    let object = allocate::<T>(0, 1);
    if !object.is_null() {
        // SAFETY: the block is fresh and big enough.
        unsafe { object.raw().write(value) };
    }
    object
}

/// `new T[count]` of a type with no constructor.
///
/// # Safety
/// Each element must be written before it is read or dropped.
#[inline]
pub unsafe fn new_uninitialized<T>(count: usize) -> Ptr<T> {
    let array = allocate::<T>(header::<T>(), count);
    if needs_drop::<T>() && !array.is_null() {
        unsafe { array.raw().cast::<usize>().sub(1).write(count) };
    }
    array
}

/// `new T[count]`, with each element made by `element`.
#[inline]
pub fn new_array<T>(count: usize, mut element: impl FnMut() -> T) -> Ptr<T> {
    // SAFETY: every element is written here.
    unsafe {
        let array = new_uninitialized::<T>(count);
        if !array.is_null() {
            (0..count).for_each(|index| array.raw().add(index).write(element()));
        }
        array
    }
}

/// `delete object`.
///
/// # Safety
/// `object` must be null or come from [`new_object`], and is not used again.
#[inline]
pub unsafe fn delete_object(object: impl Pointer) {
    if !object.raw().is_null() {
        unsafe {
            object.raw().drop_in_place();
            libc::free(object);
        }
    }
}

/// `delete[] array`, which destroys the last element first.
///
/// # Safety
/// `array` must be null or come from [`new_array`] or [`new_uninitialized`], and is not used again.
#[inline]
pub unsafe fn delete_array<T>(array: impl Pointer<Element = T>) {
    let first = array.raw();
    if first.is_null() {
        return;
    }
    unsafe {
        if needs_drop::<T>() {
            (0..first.cast::<usize>().sub(1).read())
                .rev()
                .for_each(|index| first.add(index).drop_in_place());
        }
        libc::free(Ptr::new(first.byte_sub(header::<T>())));
    }
}

/// Owns the memory of a variable-length array until the end of its scope.
#[derive(Debug)]
pub struct StackArray<T>(Ptr<T>);

/// A variable-length array of `count` elements, whose bytes are zero.
///
/// # Safety
/// An element must be written before it is read, unless zero is a valid `T`. No element is dropped.
pub unsafe fn stack_array<T>(count: usize) -> StackArray<T> {
    let array = allocate::<T>(0, count);
    unsafe { array.raw().write_bytes(0, count) };
    StackArray(array)
}

impl<T> StackArray<T> {
    /// The first element.
    pub fn ptr(&self) -> Ptr<T> {
        self.0
    }
}

impl<T> Drop for StackArray<T> {
    fn drop(&mut self) {
        // SAFETY: the block is this value's own.
        unsafe { libc::free(self.0) }
    }
}

/// `new (place) T(value)`.
///
/// # Safety
///
/// `place` is valid for a write of a `T`. What it holds is not dropped.
#[inline]
pub unsafe fn construct_at<T>(place: Ptr<T>, value: T) -> Ptr<T> {
    // SAFETY: the caller's promise.
    unsafe { place.raw().write(value) };
    place
}
