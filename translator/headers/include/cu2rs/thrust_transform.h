// Thrust's algorithms that treat each element by itself.
#pragma once
#include <cu2rs/thrust_iterators.h>
#include <cu2rs/thrust_passes.h>

#define __AT(first, i) thrust::__element(first, i)
#define __FOR_EACH(count, ...) thrust::__each_index<_Side>(count, [=](long i) mutable { __VA_ARGS__; })

namespace thrust {
template <int _Side, class _I, class _F> __ANYWHERE _I __for_each(_I first, _I last, _F function) {
  __FOR_EACH(last - first, function(__AT(first, i)));
  return last;
}
template <int _Side, class _I, class _F> __INLINED _I __for_each_n(_I first, long count, _F function) {
  return __for_each<_Side>(first, first + count, function);
}

template <int _Side, class _I, class _O, class _F> __ANYWHERE _O __transform(_I first, _I last, _O result, _F function) {
  __FOR_EACH(last - first, __AT(result, i) = function(__AT(first, i)));
  return result + (last - first);
}
template <int _Side, class _I, class _J, class _O, class _F> __ANYWHERE _O __transform(_I first, _I last, _J second, _O result, _F function) {
  __FOR_EACH(last - first, __AT(result, i) = function(__AT(first, i), __AT(second, i)));
  return result + (last - first);
}
template <int _Side, class _I, class _S, class _O, class _F, class _P>
__ANYWHERE _O __transform_if(_I first, _I last, _S stencil, _O result, _F function, _P test) {
  __FOR_EACH(last - first, if (test(__AT(stencil, i))) __AT(result, i) = function(__AT(first, i)));
  return result + (last - first);
}
template <int _Side, class _I, class _O, class _F, class _P> __INLINED _O __transform_if(_I first, _I last, _O result, _F function, _P test) {
  return __transform_if<_Side>(first, last, first, result, function, test);
}

template <int _Side, class _I, class _T> __ANYWHERE _I __fill_n(_I first, long count, _T value) {
  __FOR_EACH(count, __AT(first, i) = value);
  return first + count;
}
template <int _Side, class _I, class _T> __INLINED void __fill(_I first, _I last, _T value) { __fill_n<_Side>(first, last - first, value); }
template <int _Side, class _I, class _F> __ANYWHERE _I __generate_n(_I first, long count, _F next) {
  __FOR_EACH(count, __AT(first, i) = next());
  return first + count;
}
template <int _Side, class _I, class _F> __INLINED void __generate(_I first, _I last, _F next) { __generate_n<_Side>(first, last - first, next); }
template <int _Side, class _I, class _F> __ANYWHERE void __tabulate(_I first, _I last, _F function) {
  __FOR_EACH(last - first, __AT(first, i) = function(i));
}
template <int _Side, class _I, class _T = __value<_I>> __ANYWHERE void __sequence(_I first, _I last, _T start = 0, typename __same<_T>::type step = 1) {
  __FOR_EACH(last - first, __AT(first, i) = _T(start + step * _T(i)));
}

template <int _Side, class _I, class _S, class _P, class _T> __ANYWHERE void __replace_if(_I first, _I last, _S stencil, _P test, _T value) {
  __FOR_EACH(last - first, if (test(__AT(stencil, i))) __AT(first, i) = value);
}
template <int _Side, class _I, class _P, class _T> __INLINED void __replace_if(_I first, _I last, _P test, _T value) {
  __replace_if<_Side>(first, last, first, test, value);
}
template <class _T> struct __equals {
  _T value;
  template <class _U> __INLINED bool operator()(const _U &other) const { return other == value; }
};
template <class _P> struct __negated {
  _P test;
  template <class... _U> __INLINED bool operator()(_U &&...value) const { return !_P(test)(value...); }
};
template <class _P> __INLINED __negated<_P> not_fn(_P test) { return {test}; }
template <int _Side, class _I, class _T> __INLINED void __replace(_I first, _I last, _T old, _T value) {
  __replace_if<_Side>(first, last, __equals<_T>{old}, value);
}

template <int _Side, class _M, class _I, class _O> __ANYWHERE _O __gather(_M first, _M last, _I source, _O result) {
  __FOR_EACH(last - first, __AT(result, i) = __AT(source, __AT(first, i)));
  return result + (last - first);
}
template <int _Side, class _I, class _M, class _O> __ANYWHERE void __scatter(_I first, _I last, _M map, _O result) {
  __FOR_EACH(last - first, __AT(result, __AT(map, i)) = __AT(first, i));
}
template <int _Side, class _I, class _M, class _S, class _O, class _P = identity<>>
__ANYWHERE void __scatter_if(_I first, _I last, _M map, _S stencil, _O result, _P test = _P()) {
  __FOR_EACH(last - first, if (test(__AT(stencil, i))) __AT(result, __AT(map, i)) = __AT(first, i));
}
template <int _Side, class _I, class _J> __ANYWHERE _J __swap_ranges(_I first, _I last, _J second) {
  __FOR_EACH(last - first, __value<_I> kept = __AT(first, i); __AT(first, i) = __AT(second, i); __AT(second, i) = kept);
  return second + (last - first);
}
template <int _Side, class _I> __INLINED void __reverse(_I first, _I last) {
  __swap_ranges<_Side>(first, first + (last - first) / 2, reverse_iterator<_I>(last));
}

template <int _Side, class _I, class _O> __ANYWHERE _O __copy_within(_I first, long count, _O result) {
  if constexpr (_Side == __device_side) {
    __FOR_EACH(count, __AT(result, i) = __AT(first, i));
    return result + count;
  } else {
    for (long i = 0; i < count; i++, ++first, ++result) *result = *first;
    return result;
  }
}
// A copy of a range in one piece, on its own side.
template <int _Side, class _I, class _T = __value<_I>> auto __staged(_I first, long count) {
  if constexpr (_Side == __device_side) {
    auto copy = device_vector<_T>::__uninitialized(count);
    __copy_within<_Side>(first, count, copy.begin());
    return copy;
  } else {
    return std::vector<_T>(first, std::next(first, count));
  }
}
template <class _T> [[rust("thrust::copy_between($0, $1, $2)")]] _T *__copy_between(const _T *, long, _T *);
template <class _I, class _O> _O __copy_across(_I first, long count, _O result) {
  if constexpr (__side_of<_I> == __device_side) {
    const std::vector<__value<_I>> copy = __staged<__device_side>(first, count);
    return __copy_within<__host_side>(copy.begin(), count, result);
  } else {
    const device_vector<__value<_I>> copy = __staged<__host_side>(first, count);
    return __copy_within<__device_side>(copy.begin(), count, result);
  }
}
template <int _Side, class _I, class _O> __INLINED _O __copy_n(_I first, long count, _O result) {
  if constexpr (_Side == __device_side && __is_contiguous<_I> && __is_contiguous<_O> && __is_same(__value<_I>, __value<_O>))
    return _O(thrust::__copy_between(raw_pointer_cast(first), count, raw_pointer_cast(result)));
  else return __copy_within<_Side>(first, count, result);
}
template <int _Side, class _I, class _O> __INLINED _O __copy(_I first, _I last, _O result) {
  return __copy_n<_Side>(first, std::distance(first, last), result);
}
template <int _Side, class _I, class _O> __INLINED _O copy_n(__policy<_Side>, _I first, long count, _O result) {
  return __copy_n<_Side>(first, count, result);
}
template <int _Side, class _I, class _O> __INLINED _O copy(__policy<_Side>, _I first, _I last, _O result) {
  return __copy<_Side>(first, last, result);
}
// Only a copy without a policy may go from one side to the other.
template <class _I, class _O> __INLINED _O copy_n(_I first, long count, _O result) {
  if constexpr (__side_of<_I> + __side_of<_O> == __host_side + __device_side
                && !(__is_contiguous<_I> && __is_contiguous<_O> && __is_same(__value<_I>, __value<_O>)))
    return thrust::__copy_across(first, count, result);
  else return __copy_n<__side_of<_I, _O> == __host_side ? __host_side : __device_side>(first, count, result);
}
template <class _I, class _O> __INLINED _O copy(_I first, _I last, _O result) { return thrust::copy_n(first, std::distance(first, last), result); }
template <class _I, class _O> __INLINED void __copy_all(_I first, _I last, _O result) { thrust::copy(first, last, result); }
template <class _T, class _I> device_vector<_T> __to_device(_I first, _I last) {
  auto values = device_vector<_T>::__uninitialized(std::distance(first, last));
  thrust::copy(first, last, values.begin());
  return values;
}

template <int _Side, class _I, class _O, class _Op = minus<__value<_I>>> _O __adjacent_difference(_I first, _I last, _O result, _Op op = _Op()) {
  const auto copy = __staged<_Side>(first, last - first);
  auto source = copy.begin();
  __FOR_EACH(last - first, if (i == 0) __AT(result, 0) = __AT(source, 0); else __AT(result, i) = op(__AT(source, i), __AT(source, i - 1)));
  return result + (last - first);
}

__ALGORITHM(for_each) __ALGORITHM(for_each_n) __ALGORITHM(transform) __ALGORITHM(transform_if)
__ALGORITHM(fill) __ALGORITHM(fill_n) __ALGORITHM(generate) __ALGORITHM(generate_n) __ALGORITHM(tabulate) __ALGORITHM(sequence)
__ALGORITHM(replace) __ALGORITHM(replace_if) __ALGORITHM(gather) __ALGORITHM(scatter) __ALGORITHM(scatter_if)
__ALGORITHM(swap_ranges) __ALGORITHM(reverse) __ALGORITHM(adjacent_difference)
__ALGORITHM_AS(uninitialized_fill, __fill)
}
