// The algorithms that libstdc++'s containers and strings bring in: copies, fills, comparisons and bounds.
//
// `__native` has the runtime's, for pointers to elements that Rust can handle alone. `__generic` has the
// rest, which are translated with the program.
#pragma once
#include <cu2rs/function_objects.h>
#include <cu2rs/iterator.h>
#include <stdio.h>

namespace std {
template <class _I> constexpr bool __natural_range = false;
template <class _T> constexpr bool __natural_range<_T *> = __NATURAL(_T) && !is_volatile<_T>::value;
// Whether a value compares with the elements as one of them would.
template <class _I, class _V> constexpr bool __natural_value = __natural_range<_I> && __is_same(__value_of<_I>, _V);
template <class _I, class _O> constexpr bool __plain_copy = false;
template <class _T> constexpr bool __plain_copy<_T *, _T *> = __is_trivially_copyable(_T) && !is_volatile<_T>::value;
template <class _T> constexpr bool __plain_copy<const _T *, _T *> = __plain_copy<_T *, _T *>;

// For the bodies of `[[rust_throws]]` functions.
// The classes are those of <stdexcept>, which a program that catches has included.
template <class _Error> size_t __checked(size_t __index, size_t __size, const char *__format) {
  if (__index < __size) return __index;
  char __message[128];
  snprintf(__message, sizeof(__message), __format, __index, __size);
  throw _Error(__message);
}
class out_of_range;
#define __CHECKED(index, size, format) std::__checked<out_of_range>(index, size, format)

// The body of an algorithm that has both forms.
#define __EITHER(is_native, name, ...) \
  { if constexpr (is_native) return __native::name(__VA_ARGS__); else return __generic::name(__VA_ARGS__); }
// The same for one with no result, in which a `return` would be a second statement and stop the forwarding.
#define __DO_EITHER(is_native, name, ...) \
  { if constexpr (is_native) __native::name(__VA_ARGS__); else __generic::name(__VA_ARGS__); }

namespace __native {
template <class _T> [[rust("stl::fill($0, $1, $2)")]] void fill(_T *, _T *, typename __same<_T>::type);
template <class _T> [[rust("stl::fill_n($0, $1, $2)")]] _T *fill_n(_T *, ptrdiff_t, typename __same<_T>::type);
template <class _T> [[rust("stl::copy($0, $1, $2)")]] _T *copy(const _T *, const _T *, _T *);
template <class _T> [[rust("stl::copy_n($0, $1, $2)")]] _T *copy_n(const _T *, ptrdiff_t, _T *);
template <class _T> [[rust("stl::equal($0, $1, $2)")]] bool equal(const _T *, const _T *, const _T *);
template <class _I> [[rust("stl::lower_bound($0, $1, $2)")]] _I lower_bound(_I, _I, __value_of<_I>);
}

template <class _I, class _J> [[forwarding]] void iter_swap(_I __a, _J __b) { std::swap(*__a, *__b); }

template <class _I, class _P> _I partition_point(_I __first, _I __last, _P __test) {
  for (ptrdiff_t __length = std::distance(__first, __last); __length > 0;) {
    _I __middle = std::next(__first, __length / 2);
    if (__test(*__middle)) {
      __first = std::next(__middle);
      __length -= __length / 2 + 1;
    } else {
      __length /= 2;
    }
  }
  return __first;
}
template <class _I, class _V, class _C> _I lower_bound(_I __first, _I __last, const _V &__value, _C __less) {
  return std::partition_point(__first, __last, [&](decltype(*__first) __element) { return __less(__element, __value); });
}

template <class _I, class _J, class _P> pair<_I, _J> mismatch(_I __first, _I __last, _J __other, _P __equal) {
  for (; __first != __last && __equal(*__first, *__other); ++__first) ++__other;
  return pair<_I, _J>(__first, __other);
}
template <class _I, class _J> [[forwarding]] pair<_I, _J> mismatch(_I __first, _I __last, _J __other) {
  return std::mismatch(__first, __last, __other, equal_to<>());
}
template <class _I, class _J, class _P> bool equal(_I __first, _I __last, _J __other, _P __equal) {
  for (; __first != __last; ++__first, (void)++__other)
    if (!__equal(*__first, *__other)) return false;
  return true;
}
template <class _I, class _J, class _P> bool equal(_I __first, _I __last, _J __other, _J __other_last, _P __equal) {
  return std::distance(__first, __last) == std::distance(__other, __other_last) && std::equal(__first, __last, __other, __equal);
}
template <class _I, class _J> [[forwarding]] bool equal(_I __first, _I __last, _J __other, _J __other_last) {
  return std::equal(__first, __last, __other, __other_last, equal_to<>());
}
template <class _I, class _J, class _C = less<>>
bool lexicographical_compare(_I __first, _I __last, _J __other, _J __other_last, _C __less = _C()) {
  for (; __first != __last && __other != __other_last; ++__first, (void)++__other) {
    if (__less(*__first, *__other)) return true;
    if (__less(*__other, *__first)) return false;
  }
  return __other != __other_last;
}

namespace __generic {
template <class _I, class _V> void fill(_I __first, _I __last, const _V &__value) {
  for (; __first != __last; ++__first) *__first = __value;
}
template <class _O, class _V> _O fill_n(_O __to, ptrdiff_t __count, const _V &__value) {
  for (; __count > 0; __count--, (void)++__to) *__to = __value;
  return __to;
}
template <class _I, class _O> _O copy(_I __first, _I __last, _O __to) {
  for (; __first != __last; ++__first, (void)++__to) *__to = *__first;
  return __to;
}
// An input iterator must not read past the last element.
template <class _I, class _O> _O copy_n(_I __first, ptrdiff_t __count, _O __to) {
  for (; __count > 0; ++__to) {
    *__to = *__first;
    if (--__count > 0) ++__first;
  }
  return __to;
}
template <class _I, class _J> [[forwarding]] bool equal(_I __first, _I __last, _J __other) { return std::equal(__first, __last, __other, equal_to<>()); }
template <class _I, class _V> [[forwarding]] _I lower_bound(_I __first, _I __last, const _V &__value) {
  return std::lower_bound(__first, __last, __value, less<>());
}
}

template <class _I, class _V> [[forwarding]] void fill(_I __first, _I __last, const _V &__value)
    __DO_EITHER(__natural_range<_I>, fill, __first, __last, __value)
template <class _O, class _V> [[forwarding]] _O fill_n(_O __to, ptrdiff_t __count, const _V &__value)
    __EITHER(__natural_range<_O>, fill_n, __to, __count, __value)
template <class _I, class _O> [[forwarding]] _O copy(_I __first, _I __last, _O __to)
    __EITHER((__plain_copy<_I, _O>), copy, __first, __last, __to)
template <class _I, class _O> [[forwarding]] _O copy_n(_I __first, ptrdiff_t __count, _O __to)
    __EITHER((__plain_copy<_I, _O>), copy_n, __first, __count, __to)
template <class _I, class _J> [[forwarding]] bool equal(_I __first, _I __last, _J __other)
    __EITHER((__natural_range<_J> && __natural_value<_I, __value_of<_J>>), equal, __first, __last, __other)
template <class _I, class _V> [[forwarding]] _I lower_bound(_I __first, _I __last, const _V &__value)
    __EITHER((__natural_value<_I, _V>), lower_bound, __first, __last, __value)

template <class _I, class _O> _O move(_I __first, _I __last, _O __to) {
  for (; __first != __last; ++__first, (void)++__to) *__to = std::move(*__first);
  return __to;
}
template <class _I, class _O> _O copy_backward(_I __first, _I __last, _O __to) {
  while (__first != __last) *--__to = *--__last;
  return __to;
}
template <class _I, class _O> _O move_backward(_I __first, _I __last, _O __to) {
  while (__first != __last) *--__to = std::move(*--__last);
  return __to;
}
template <class _I, class _J> _J swap_ranges(_I __first, _I __last, _J __other) {
  for (; __first != __last; ++__first, (void)++__other) std::iter_swap(__first, __other);
  return __other;
}

namespace __native {
template <class _T> [[rust("stl::reverse($0, $1)")]] void reverse(_T *, _T *);
}
namespace __generic {
template <class _I> void reverse(_I __first, _I __last) {
  for (; __first != __last && __first != --__last; ++__first) std::iter_swap(__first, __last);
}
}
// Only <algorithm> has these two under their own names, which a program without it may use.
template <class _I> [[forwarding]] void __reverse(_I __first, _I __last)
    __DO_EITHER(is_pointer<_I>::value && __is_swapped_as_bytes(__value_of<_I>), reverse, __first, __last)
template <class _I> _I __rotate(_I __first, _I __middle, _I __last) {
  std::__reverse(__first, __middle);
  std::__reverse(__middle, __last);
  std::__reverse(__first, __last);
  return std::next(__first, std::distance(__middle, __last));
}

// Deduces a container's element from a range of them.
#define __RANGE_GUIDE(name) template <class _I> name(_I, _I) -> name<__value_of<_I>>;
#define __CONTAINER_COMPARISONS(Parameters, Type)                                                  \
  __COMPARISONS(Parameters, Type, std::equal(__a.begin(), __a.end(), __b.begin(), __b.end()), \
                std::lexicographical_compare(__a.begin(), __a.end(), __b.begin(), __b.end()))
}
