// The parts of <utility> and <algorithm> that nvcc's own headers bring in.
#pragma once
#include <cu2rs/library.h>
#include <initializer_list>
#include <math.h>

namespace std {
// Not as bytes: what may be the base of a larger object, which keeps its class, or has the program's own `operator=`.
template <class _T> __ANYWHERE typename enable_if<!__is_swapped_as_bytes(_T)>::type swap(_T &__a, _T &__b) {
  _T __held = std::move(__a);
  __a = std::move(__b);
  __b = std::move(__held);
}
template <class _T> [[rust("stl::swap(&raw mut $0, &raw mut $1)")]] [[rust_unsafe]]
[[rust_borrowing("core::mem::swap(&mut $place0, &mut $place1)")]]
__ANYWHERE typename enable_if<__is_swapped_as_bytes(_T)>::type swap(_T &, _T &);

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

// Scales by the longest side, which gives the last bits of libstdc++'s.
template <class _T> _T __diagonal(_T __x, _T __y, _T __z) {
  _T __longest = std::max(std::max(fabs(__x), fabs(__y)), fabs(__z));
  if (__longest == 0) return 0;
  __x /= __longest, __y /= __longest, __z /= __longest;
  return __longest * sqrt(__x * __x + __y * __y + __z * __z);
}
[[forwarding]] inline float hypot(float __x, float __y, float __z) { return std::__diagonal(__x, __y, __z); }
template <class _T, class _U, class _V, __IF_NUMBER(_T), __IF_NUMBER(_U), __IF_NUMBER(_V)>
[[forwarding]] double hypot(_T __x, _U __y, _V __z) { return std::__diagonal<double>(__x, __y, __z); }
}
