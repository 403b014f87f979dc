// host_vector is std::vector, and device_vector is the runtime's DeviceVec.
#pragma once
#include <cu2rs/thrust_pointer.h>
#include <vector>

// Programs rely on getting these with Thrust.
#include <algorithm>
#include <chrono>
#include <iostream>

namespace thrust {
template <class _T, class _A = std::allocator<_T>> using host_vector = std::vector<_T, _A>;

template <class _T> class device_vector;
// The overloads that copy a range come with the algorithms.
template <class> void __to_device();
template <class> void __copy_all();

template <class _T> class [[rust("thrust::DeviceVec::<$T0>")]] [[rust_owning]] device_vector {
  size_t __representation[3];
  [[rust("$self.splice($0, $1, &$2)")]] _T *__splice(const _T *, const _T *, const device_vector &);

public:
  typedef _T value_type, __on_device;
  typedef size_t size_type;
  typedef ptrdiff_t difference_type;
  typedef device_ptr<_T> pointer, iterator;
  typedef device_ptr<const _T> const_pointer, const_iterator;
  typedef device_reference<_T> reference;
  typedef device_reference<const _T> const_reference;

  [[rust("thrust::DeviceVec::<$T0>::new()")]] device_vector();
  [[rust("thrust::DeviceVec::<$T0>::filled($0, $1)")]] explicit device_vector(size_t, _T = _T());
  [[rust("thrust::DeviceVec::<$T0>::from_slice(&$0)")]] device_vector(const std::vector<_T> &);
  [[rust("thrust::DeviceVec::<$T0>::from_slice(&$list0)")]] device_vector(std::initializer_list<_T>);
  template <__ITERATOR(_I)> [[forwarding]] device_vector(_I first, _I last) : device_vector(thrust::__to_device<_T>(first, last)) {}
  template <class _U, class _A, __IF(!__is_same(std::allocator<_T>, _A))>
  device_vector(const std::vector<_U, _A> &other) : device_vector(other.begin(), other.end()) {}
  template <class _U, __IF(!__is_same(_T, _U))> device_vector(const device_vector<_U> &other) : device_vector(other.begin(), other.end()) {}
  [[rust("thrust::DeviceVec::<$T0>::uninitialized($0 as usize)")]] [[rust_unsafe]] static device_vector __uninitialized(long);

  [[rust("$self.clone_from(&$0)")]] void operator=(const device_vector &);
  [[rust("$self = $0")]] void __replace(device_vector);
  [[forwarding]] void operator=(device_vector &&other) { __replace(std::move(other)); }
  [[rust("$self.assign(&$0)")]] void operator=(const std::vector<_T> &);
  [[rust("$self.assign(&$list0)")]] void operator=(std::initializer_list<_T>);
  template <class _U, class _A, __IF(!__is_same(std::allocator<_T>, _A))> void operator=(const std::vector<_U, _A> &other) {
    resize(other.size());
    thrust::__copy_all(other.begin(), other.end(), begin());
  }
  template <class _U> [[forwarding]] void __copy_to(_U *result) const { thrust::__copy_all(begin(), end(), result); }
  [[rust("$self.to_vec()")]] operator std::vector<_T>() const;
  template <class _U, __IF(!__is_same(_T, _U))> operator std::vector<_U>() const {
    const std::vector<_T> copy = *this;
    return std::vector<_U>(copy.begin(), copy.end());
  }

  [[rust("$self.len()")]] size_t size() const;
  [[rust("$self.capacity()")]] size_t capacity() const;
  [[rust("$self.is_empty()")]] bool empty() const;
  __READS("$self.begin()") iterator begin();
  __READS("$self.end()") iterator end();
  __READS("$self.begin().cast_const()") const_iterator begin() const;
  __READS("$self.end().cast_const()") const_iterator end() const;
  __DERIVED_ITERATORS
#define __DEVICE_ELEMENTS(qualifier, prefix)                                               \
  [[forwarding]] prefix##pointer data() qualifier { return begin(); }                      \
  [[forwarding]] prefix##reference operator[](size_t i) qualifier { return begin()[i]; }   \
  [[forwarding]] prefix##reference front() qualifier { return *begin(); }                  \
  [[forwarding]] prefix##reference back() qualifier { return end()[-1]; }
  __DEVICE_ELEMENTS(, )
  __DEVICE_ELEMENTS(const, const_)

  [[rust("$self.resize($0, $1)")]] void resize(size_t, _T = _T());
  [[rust("$self.reserve($0)")]] void reserve(size_t);
  [[rust("$self.shrink_to_fit()")]] void shrink_to_fit();
  [[rust("$self.clear()")]] void clear();
  [[rust("$self.push($0)")]] void push_back(_T);
  [[rust("$self.pop()")]] void pop_back();
  [[forwarding]] void swap(device_vector &other) { std::swap(*this, other); }
  void assign(size_t count, _T value) { clear(), resize(count, value); }
  template <__ITERATOR(_I)> void assign(_I first, _I last) {
    const device_vector values(first, last);
    *this = values;
  }
  [[rust("$self.erase($0, $1)")]] iterator erase(const_iterator, const_iterator);
  [[forwarding]] iterator erase(const_iterator position) { return erase(position, position + 1); }
  iterator insert(const_iterator at, size_t count, _T value) { return iterator(__splice(at.get(), at.get(), device_vector(count, value))); }
  [[forwarding]] iterator insert(const_iterator at, _T value) { return insert(at, 1, value); }
  template <__ITERATOR(_I)> iterator insert(const_iterator at, _I first, _I last) {
    return iterator(__splice(at.get(), at.get(), device_vector(first, last)));
  }
};

template <class _T> bool operator==(const device_vector<_T> &a, const std::vector<_T> &b) { return std::vector<_T>(a) == b; }
template <class _T> [[forwarding]] bool operator==(const std::vector<_T> &a, const device_vector<_T> &b) { return b == a; }
template <class _T> bool operator==(const device_vector<_T> &a, const device_vector<_T> &b) { return a == std::vector<_T>(b); }
template <class _T> [[forwarding]] bool operator!=(const device_vector<_T> &a, const device_vector<_T> &b) { return !(a == b); }
}
