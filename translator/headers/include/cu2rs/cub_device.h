// CUB's algorithms over the whole device, made of Thrust's. They find their own memory, and have ended
// when they return.
#pragma once
#include <cu2rs/cub_basics.h>
#include <cu2rs/thrust_sort.h>

// A call without storage only asks how much is needed.
#define __DEVICE_WIDE(name, parameters, ...)                                                    \
  static cudaError_t name(void *storage, size_t &bytes, __FIELDS parameters, cudaStream_t = 0) { \
    if (storage == nullptr) bytes = 1;                                                          \
    else { __VA_ARGS__; }                                                                       \
    return cudaSuccess;                                                                         \
  }
#define __PUT(result, ...) thrust::__fill_n<_Side>(result, 1, __VA_ARGS__)

namespace cub {
using thrust::__value;
constexpr int _Side = thrust::__device_side;
template <class _T, class = ptrdiff_t> using CountingInputIterator = thrust::counting_iterator<_T>;
template <class _T, class = ptrdiff_t> using ConstantInputIterator = thrust::constant_iterator<_T>;
template <class _T, class _F, class _I, class = ptrdiff_t> using TransformInputIterator = thrust::transform_iterator<_F, _I, _T>;
template <class = ptrdiff_t> using DiscardOutputIterator = thrust::discard_iterator<>;

template <class _Op, class _I, class _T> using __accumulator = std::decay_t<std::invoke_result_t<_Op &, _T &, __value<_I> &>>;
template <class _I> using __limits = std::numeric_limits<__value<_I>>;

template <bool _Greatest, class _I> KeyValuePair<int, __value<_I>> __extreme(_I in, long count) {
  typedef KeyValuePair<int, __value<_I>> _Pair;
  if (count == 0) return _Pair(1, _Greatest ? __limits<_I>::lowest() : __limits<_I>::max());
  return thrust::__reduce_indices<thrust::__device_side, _Pair>(count, [=](long i) { return _Pair(i, __AT(in, i)); },
                                                                std::conditional_t<_Greatest, ArgMax, ArgMin>());
}

struct DeviceReduce {
  template <class _I, class _O, class _Op, class _T> __DEVICE_WIDE(Reduce, (_I in, _O out, long count, _Op op, _T initial),
    __PUT(out, thrust::__reduce<_Side>(in, in + count, __accumulator<_Op, _I, _T>(initial), op)))
  template <class _I, class _O, class _Op, class _F, class _T>
  __DEVICE_WIDE(TransformReduce, (_I in, _O out, long count, _Op op, _F function, _T initial),
    Reduce(storage, bytes, thrust::make_transform_iterator(in, function), out, count, op, initial))
  template <class _I, class _O> __DEVICE_WIDE(Sum, (_I in, _O out, long count), Reduce(storage, bytes, in, out, count, cub::Sum(), __value<_O>()))
  template <class _I, class _O> __DEVICE_WIDE(Min, (_I in, _O out, long count), Reduce(storage, bytes, in, out, count, cub::Min(), __limits<_I>::max()))
  template <class _I, class _O> __DEVICE_WIDE(Max, (_I in, _O out, long count), Reduce(storage, bytes, in, out, count, cub::Max(), __limits<_I>::lowest()))
#define __ARGUMENT_SEARCH(name, greatest)                                                                              \
  template <class _I, class _O> __DEVICE_WIDE(name, (_I in, _O out, long count), __PUT(out, __extreme<greatest>(in, count))) \
  template <class _I, class _O, class _J, class = __value<_J>> __DEVICE_WIDE(name, (_I in, _O out, _J index, long count), \
    auto found = __extreme<greatest>(in, count); __PUT(out, found.value); __PUT(index, found.key))
  __ARGUMENT_SEARCH(ArgMin, false)
  __ARGUMENT_SEARCH(ArgMax, true)
  template <class _K, class _KO, class _V, class _VO, class _N, class _Op>
  __DEVICE_WIDE(ReduceByKey, (_K in, _KO keys, _V values, _VO totals, _N runs, _Op op, long count),
    __PUT(runs, thrust::__reduce_by_key<_Side>(in, in + count, values, keys, totals, Equality(), op).first - keys))
};

// One thread works through each segment.
struct DeviceSegmentedReduce {
  template <class _I, class _O, class _B, class _E, class _Op, class _T>
  __DEVICE_WIDE(Reduce, (_I in, _O out, long count, _B begins, _E ends, _Op op, _T initial),
    __FOR_EACH(count, __AT(out, i) = thrust::__reduce<thrust::__host_side>(in + __AT(begins, i), in + __AT(ends, i), __accumulator<_Op, _I, _T>(initial), op)))
#define __SEGMENT_REDUCTION(name, initial)                                                                    \
  template <class _I, class _O, class _B, class _E> __DEVICE_WIDE(name, (_I in, _O out, long count, _B begins, _E ends), \
    Reduce(storage, bytes, in, out, count, begins, ends, cub::name(), initial))
  __SEGMENT_REDUCTION(Sum, __value<_O>())
  __SEGMENT_REDUCTION(Min, __limits<_I>::max())
  __SEGMENT_REDUCTION(Max, __limits<_I>::lowest())
};

struct DeviceScan {
  template <class _I, class _O, class _Op, class _T> __DEVICE_WIDE(ExclusiveScan, (_I in, _O out, _Op op, _T initial, long count),
    thrust::__exclusive_scan<_Side>(in, in + count, out, __accumulator<_Op, _I, _T>(initial), op))
  template <class _I, class _O, class _Op, class = __value<_O>> __DEVICE_WIDE(InclusiveScan, (_I in, _O out, _Op op, long count),
    thrust::__inclusive_scan<_Side, _I, _O, _Op, __accumulator<_Op, _I, __value<_I>>>(in, in + count, out, op))
  template <class _I, class _O, class = __value<_O>>
  __DEVICE_WIDE(ExclusiveSum, (_I in, _O out, long count), ExclusiveScan(storage, bytes, in, out, Sum(), __value<_I>(), count))
  template <class _I, class _O, class = __value<_O>>
  __DEVICE_WIDE(InclusiveSum, (_I in, _O out, long count), InclusiveScan(storage, bytes, in, out, Sum(), count))
  template <class _I> __DEVICE_WIDE(ExclusiveSum, (_I values, long count), ExclusiveSum(storage, bytes, values, values, count))
  template <class _I> __DEVICE_WIDE(InclusiveSum, (_I values, long count), InclusiveSum(storage, bytes, values, values, count))

  template <class _K, class _I, class _O, class _Op, class _T, class _Same = Equality>
  __DEVICE_WIDE(ExclusiveScanByKey, (_K keys, _I in, _O out, _Op op, _T initial, long count, _Same same = _Same()),
    thrust::__exclusive_scan_by_key<_Side>(keys, keys + count, in, out, __accumulator<_Op, _I, _T>(initial), same, op))
  template <class _K, class _I, class _O, class _Op, class _Same = Equality>
  __DEVICE_WIDE(InclusiveScanByKey, (_K keys, _I in, _O out, _Op op, long count, _Same same = _Same()),
    thrust::__inclusive_scan_by_key<_Side, _K, _I, _O, _Same, _Op, __accumulator<_Op, _I, __value<_I>>>(keys, keys + count, in, out, same, op))
  template <class _K, class _I, class _O, class _Same = Equality>
  __DEVICE_WIDE(ExclusiveSumByKey, (_K keys, _I in, _O out, long count, _Same same = _Same()),
    ExclusiveScanByKey(storage, bytes, keys, in, out, Sum(), __value<_I>(), count, same))
  template <class _K, class _I, class _O, class _Same = Equality>
  __DEVICE_WIDE(InclusiveSumByKey, (_K keys, _I in, _O out, long count, _Same same = _Same()),
    InclusiveScanByKey(storage, bytes, keys, in, out, Sum(), count, same))
};

struct DeviceSelect {
  template <class _I, class _F, class _O, class _N, class = __value<_N>> __DEVICE_WIDE(Flagged, (_I in, _F flags, _O out, _N kept, long count),
    __PUT(kept, thrust::__copy_if<_Side>(in, in + count, flags, out, thrust::identity<>()) - out))
  template <class _I, class _O, class _N, class _P, class = __value<_N>> __DEVICE_WIDE(If, (_I in, _O out, _N kept, long count, _P test),
    __PUT(kept, thrust::__copy_if<_Side>(in, in + count, out, test) - out))
  template <class _I, class _O, class _N> __DEVICE_WIDE(Unique, (_I in, _O out, _N kept, long count),
    __PUT(kept, thrust::__unique_copy<_Side>(in, in + count, out) - out))
};

struct DevicePartition {
  template <class _I, class _O, class _N, class _P> __DEVICE_WIDE(If, (_I in, _O out, _N kept, long count, _P test),
    __PUT(kept, thrust::__partition_copy<_Side>(in, in + count, out, thrust::make_reverse_iterator(out + count), test).first - out))
};

struct DeviceRunLengthEncode {
  template <class _I, class _K, class _L, class _N> __DEVICE_WIDE(Encode, (_I in, _K keys, _L lengths, _N runs, long count),
    DeviceReduce::ReduceByKey(storage, bytes, in, keys, thrust::constant_iterator<long>(1), lengths, runs, Sum(), count))
};

struct DeviceHistogram {
  template <class _I, class _C, class _L> __DEVICE_WIDE(HistogramEven, (_I in, _C *bins, int levels, _L low, _L high, long count),
    typedef std::common_type_t<_L, __value<_I>> _T;
    thrust::__fill_n<_Side>(bins, levels - 1, _C(0));
    __FOR_EACH(count, _T sample = __AT(in, i); if (!(sample >= low && sample < high)) return;
               if constexpr (std::is_integral<_T>::value) atomicAdd(bins + (uint64_t)(sample - low) * (levels - 1) / (uint64_t)(high - low), _C(1));
               else atomicAdd(bins + int((sample - low) * (_T(levels - 1) / _T(high - low))), _C(1))))
};

// A DoubleBuffer's current half holds the result, as in CUB. Here it is the half that held the input.
struct DeviceRadixSort {
#define __BITS long count, int begin = 0, int end = 8 * sizeof(_K)
#define __RADIX_SORTS(Order, descends)                                                                                          \
  template <class _K> __DEVICE_WIDE(SortKeys##Order, (const _K *in, _K *keys, __BITS),                                          \
    thrust::__copy_between(in, count, keys); thrust::__radix_sort(keys, (char *)nullptr, count, begin, end, descends))          \
  template <class _K, class _V> __DEVICE_WIDE(SortPairs##Order, (const _K *in, _K *keys, const _V *given, _V *values, __BITS),  \
    thrust::__copy_between(in, count, keys); thrust::__copy_between(given, count, values);                                      \
    thrust::__radix_sort(keys, values, count, begin, end, descends))                                                            \
  template <class _K> __DEVICE_WIDE(SortKeys##Order, (DoubleBuffer<_K> &keys, __BITS),                                          \
    thrust::__radix_sort(keys.Current(), (char *)nullptr, count, begin, end, descends))                                         \
  template <class _K, class _V> __DEVICE_WIDE(SortPairs##Order, (DoubleBuffer<_K> &keys, DoubleBuffer<_V> &values, __BITS),     \
    thrust::__radix_sort(keys.Current(), values.Current(), count, begin, end, descends))
  __RADIX_SORTS(, false)
  __RADIX_SORTS(Descending, true)
};

struct DeviceMergeSort {
#define __MERGE_SORTS(Stable)                                                                                     \
  template <class _K, class _Less> __DEVICE_WIDE(Stable##SortKeys, (_K keys, long count, _Less order),            \
    thrust::__sort<_Side>(keys, keys + count, order))                                                             \
  template <class _K, class _V, class _Less> __DEVICE_WIDE(Stable##SortPairs, (_K keys, _V values, long count, _Less order), \
    thrust::__sort_by_key<_Side>(keys, keys + count, values, order))
  __MERGE_SORTS()
  __MERGE_SORTS(Stable)
};
}
