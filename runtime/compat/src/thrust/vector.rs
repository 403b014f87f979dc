//! `thrust::device_vector`.

use rsycl::prelude::*;

use super::host::{allocate, checked, copy_between};
use crate::cuda::queue;

/// A growable array in device memory.
pub struct DeviceVec<T: Copy> {
    first: Ptr<T>,
    len: usize,
    capacity: usize,
}

impl<T: Copy> DeviceVec<T> {
    /// An empty vector.
    pub const fn new() -> Self {
        Self { first: Ptr::null(), len: 0, capacity: 0 }
    }

    /// `len` elements whose values are unspecified.
    ///
    /// # Safety
    /// Each is written before it is read.
    pub unsafe fn uninitialized(len: usize) -> Self {
        Self { first: allocate(len), len, capacity: len }
    }

    /// `len` copies of a value.
    pub fn filled(len: usize, value: T) -> Self {
        let mut vector = Self::new();
        vector.resize(len, value);
        vector
    }

    /// A copy of host memory.
    pub fn from_slice(values: &[T]) -> Self {
        // SAFETY: a slice's elements are valid.
        unsafe { Self::copied(ConstPtr::new(values.as_ptr()), values.len()) }
    }

    unsafe fn copied(from: ConstPtr<T>, len: usize) -> Self {
        unsafe {
            let vector = Self::uninitialized(len);
            copy_between(from, len as i64, vector.first);
            vector
        }
    }

    /// A copy in host memory.
    pub fn to_vec(&self) -> Vec<T> {
        let mut values = Vec::new();
        self.copy_into(&mut values);
        values
    }

    /// Makes `values` a copy. It keeps its memory if that is large enough.
    pub fn copy_into(&self, values: &mut Vec<T>) {
        values.clear();
        values.reserve_exact(self.len);
        // SAFETY: the copy fills the reserved elements.
        unsafe {
            copy_between(self.first, self.len as i64, Ptr::new(values.as_mut_ptr()));
            values.set_len(self.len);
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The number of elements that fit without moving.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// The address of the first element.
    pub fn begin(&self) -> Ptr<T> {
        self.first
    }

    /// The address after the last element.
    pub fn end(&self) -> Ptr<T> {
        self.first + self.len
    }

    /// Takes a copy of host memory. It keeps its own memory if that is large enough.
    pub fn assign(&mut self, values: &[T]) {
        // SAFETY: a slice's elements are valid.
        unsafe { self.copy_from(ConstPtr::new(values.as_ptr()), values.len()) }
    }

    unsafe fn copy_from(&mut self, from: ConstPtr<T>, len: usize) {
        self.clear();
        self.reserve(len);
        unsafe { copy_between(from, len as i64, self.first) };
        self.len = len;
    }

    /// Makes room for `capacity` elements in all.
    pub fn reserve(&mut self, capacity: usize) {
        if capacity > self.capacity {
            let moved = Self { first: allocate(capacity), len: self.len, capacity };
            // SAFETY: both hold `len` elements.
            unsafe { copy_between(self.first, self.len as i64, moved.first) };
            *self = moved;
        }
    }

    /// Gives up the room beyond the elements.
    pub fn shrink_to_fit(&mut self) {
        *self = self.clone();
    }

    /// Drops elements from the end, or adds copies of `value`.
    pub fn resize(&mut self, len: usize, value: T) {
        if len > self.capacity {
            self.reserve(len.max(2 * self.capacity));
        }
        let (first, added) = (self.end(), len.saturating_sub(self.len));
        self.len = len;
        let sample = vec![value; added.min(4096)];
        // SAFETY: the new elements are reserved, and each copy doubles what is filled of them.
        unsafe {
            copy_between(ConstPtr::new(sample.as_ptr()), sample.len() as i64, first);
            let mut filled = sample.len();
            while filled < added {
                let count = filled.min(added - filled);
                checked(queue().memcpy_async(first + filled, first, count * size_of::<T>()));
                filled += count;
            }
        }
    }

    /// Adds an element at the end.
    pub fn push(&mut self, value: T) {
        self.resize(self.len + 1, value);
    }

    /// Drops the last element.
    pub fn pop(&mut self) {
        self.len = self.len.saturating_sub(1);
    }

    /// Drops all elements.
    pub fn clear(&mut self) {
        self.len = 0;
    }

    /// Drops the elements from `first` to `last`, and gives where the next one now is.
    pub fn erase(&mut self, first: ConstPtr<T>, last: ConstPtr<T>) -> Ptr<T> {
        self.splice(first, last, &Self::new())
    }

    /// Puts `values` in place of the elements from `first` to `last`, and gives where they now start.
    ///
    /// # Panics
    /// If the range is not within the vector.
    pub fn splice(&mut self, first: ConstPtr<T>, last: ConstPtr<T>, values: &Self) -> Ptr<T> {
        let [start, end] = [first, last].map(|bound| bound.offset_from(self.first) as usize);
        assert!(start <= end && end <= self.len, "a range lies outside its device vector");
        // SAFETY: the range is checked, and room is reserved before the copies.
        unsafe {
            let tail = Self::copied(last, self.len - end);
            self.len = start;
            self.reserve(start + values.len + tail.len);
            for part in [values, &tail] {
                copy_between(part.first, part.len as i64, self.end());
                self.len += part.len;
            }
        }
        self.first + start
    }
}

impl<T: Copy> Default for DeviceVec<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T: Copy> Clone for DeviceVec<T> {
    fn clone(&self) -> Self {
        // SAFETY: these are the vector's elements.
        unsafe { Self::copied(self.first.cast_const(), self.len) }
    }

    /// Keeps the memory where it is large enough, so that pointers to it stay valid.
    fn clone_from(&mut self, source: &Self) {
        // SAFETY: these are the source's elements.
        unsafe { self.copy_from(source.first.cast_const(), source.len) }
    }
}

impl<T: Copy> Drop for DeviceVec<T> {
    fn drop(&mut self) {
        if !self.first.is_null() {
            // SAFETY: the vector owns the memory. A failure stays as the last error.
            crate::cuda::status(unsafe { queue().free(self.first) });
        }
    }
}
