// The parts of <utility> and <algorithm> that nvcc's own headers bring in.
#pragma once
#include <cu2rs/library.h>
#include <initializer_list>
#include <math.h>

namespace std {
template <class _T> [[rust("stl::swap(&raw mut $0, &raw mut $1)")]] [[rust_unsafe]]
[[rust_borrowing("core::mem::swap(&mut $place0, &mut $place1)")]] __ANYWHERE void swap(_T &, _T &);

// Rust has the least and the greatest of numbers and strings. A class's need its `operator<`.
#define __EXTREME(name, a, b)                                                                                   \
  template <class _T, __IF(__NATURAL(_T))> __PURE("stl::" #name "($0, $1)") constexpr _T name(_T __a, _T __b) { \
    return a < b ? __b : __a;                                                                                   \
  }                                                                                                             \
  template <class _T, __IF(!__NATURAL(_T))> constexpr const _T &name(const _T &__a, const _T &__b) {            \
    return a < b ? __b : __a;                                                                                   \
  }                                                                                                             \
  template <class _T, class _C> constexpr const _T &name(const _T &__a, const _T &__b, _C __less) {             \
    return __less(a, b) ? __b : __a;                                                                            \
  }                                                                                                             \
  template <class _T, __IF(__NATURAL(_T))> __PURE("stl::" #name "_of($list0)") _T name(initializer_list<_T>);
__EXTREME(min, __b, __a)
__EXTREME(max, __a, __b)
using __same_width::max;
using __same_width::min;
}
