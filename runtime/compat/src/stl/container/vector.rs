//! The members of `std::vector` that `Vec` lacks. Iterators are pointers.

use rsycl::prelude::{ConstPtr, Ptr};

use crate::pointer::Pointer;
use crate::stl::{algorithm::elements, throw};

/// C++'s vector interface on `Vec`. A pointer that it gives is valid until the vector reallocates.
pub trait VectorMethods<T> {
    /// The first element.
    fn data(&self) -> Ptr<T>;
    /// The first element.
    fn const_data(&self) -> ConstPtr<T>;
    /// Whether it has no memory, so that [`data`](Self::data) is null.
    fn is_null(&self) -> bool {
        self.const_data().is_null()
    }
    /// Just past the last element.
    fn end(&self) -> Ptr<T>;
    /// Just past the last element.
    fn const_end(&self) -> ConstPtr<T>;
    /// The last element. Panics if there is none.
    fn back(&self) -> &T;
    /// The last element. Panics if there is none.
    fn back_mut(&mut self) -> &mut T;
    /// The element at `index`, which is checked as C++ does.
    fn at(&self, index: usize) -> &T;
    /// The element at `index`, which is checked as C++ does.
    fn at_mut(&mut self, index: usize) -> &mut T;
    /// Drops the last element.
    fn pop_back(&mut self);
    /// Makes room for `count` elements in all.
    fn reserve_total(&mut self, count: usize);
    /// Replaces the elements, in the same memory if it is big enough.
    fn assign(&mut self, elements: Vec<T>);
    /// Inserts elements before `position`, and points to the first of them.
    fn insert_at(&mut self, position: ConstPtr<T>, elements: impl IntoIterator<Item = T>)
    -> Ptr<T>;
    /// Removes an element, and points to the next.
    fn erase_at(&mut self, position: ConstPtr<T>) -> Ptr<T>;
    /// Removes the elements from `first` up to `last`, and points to the next.
    fn erase_range(&mut self, first: ConstPtr<T>, last: ConstPtr<T>) -> Ptr<T>;
}

impl<T> VectorMethods<T> for Vec<T> {
    #[inline]
    fn data(&self) -> Ptr<T> {
        self.const_data().cast_mut()
    }

    #[inline]
    fn const_data(&self) -> ConstPtr<T> {
        if self.capacity() == 0 {
            return ConstPtr::null();
        }
        // SAFETY: `as_ptr` makes no reference to the elements, so the pointer is the buffer's own.
        unsafe { ConstPtr::new(self.as_ptr()) }
    }

    #[inline]
    fn end(&self) -> Ptr<T> {
        self.data() + self.len()
    }

    #[inline]
    fn const_end(&self) -> ConstPtr<T> {
        self.end().cast_const()
    }

    fn back(&self) -> &T {
        self.last().expect("back() of an empty vector")
    }

    fn back_mut(&mut self) -> &mut T {
        self.last_mut().expect("back() of an empty vector")
    }

    fn at(&self, index: usize) -> &T {
        self.get(index).unwrap_or_else(|| out_of_range(index, self.len()))
    }

    fn at_mut(&mut self, index: usize) -> &mut T {
        let length = self.len();
        self.get_mut(index).unwrap_or_else(|| out_of_range(index, length))
    }

    fn pop_back(&mut self) {
        self.pop();
    }

    fn reserve_total(&mut self, count: usize) {
        self.reserve_exact(count.saturating_sub(self.len()));
    }

    fn assign(&mut self, elements: Vec<T>) {
        self.clear();
        self.extend(elements);
    }

    fn insert_at(
        &mut self,
        position: ConstPtr<T>,
        elements: impl IntoIterator<Item = T>,
    ) -> Ptr<T> {
        let index = position.offset_from(self.const_data()) as usize;
        self.splice(index..index, elements);
        self.data() + index
    }

    fn erase_at(&mut self, position: ConstPtr<T>) -> Ptr<T> {
        self.erase_range(position, position + 1)
    }

    fn erase_range(&mut self, first: ConstPtr<T>, last: ConstPtr<T>) -> Ptr<T> {
        let [first, last] =
            [first, last].map(|position| position.offset_from(self.const_data()) as usize);
        self.drain(first..last);
        self.data() + first
    }
}

/// A vector of copies of the elements from `first` up to `last`.
///
/// # Safety
/// The pointers must bound a range of live elements.
pub unsafe fn to_vec<T: Clone, P: Pointer<Element = T>>(first: P, last: P) -> Vec<T> {
    unsafe { elements(first, last) }.to_vec()
}

/// A vector of `count` elements, each of which is made anew.
pub fn repeat_with<T>(count: usize, element: impl FnMut() -> T) -> Vec<T> {
    std::iter::repeat_with(element).take(count).collect()
}

/// `index`, if it is less than `length`, as `std::array::at` checks it.
pub fn checked_index(index: usize, length: usize) -> usize {
    if index >= length {
        let what = format!("array::at: __n (which is {index}) >= _Nm (which is {length})");
        throw("std::out_of_range", &what);
    }
    index
}

fn out_of_range(index: usize, length: usize) -> ! {
    let check = format!("__n (which is {index}) >= this->size() (which is {length})");
    throw("std::out_of_range", &format!("vector::_M_range_check: {check}"))
}
