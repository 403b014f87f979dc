// Thrust's containers, iterators and algorithms, and CUB's over the whole device.
#include <cstdio>
#include <cub/cub.cuh>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/permutation_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/random.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/shuffle.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/unique.h>

const int COUNT = 70001;

struct Scramble {
  int modulus;
  __host__ __device__ int operator()(int i) const { return (i * 2654435761u >> 9) % modulus - 300; }
};
struct IsOdd {
  __host__ __device__ bool operator()(int value) const { return value & 1; }
};
struct ByLastDigit {
  __host__ __device__ bool operator()(int a, int b) const { return abs(a) % 10 < abs(b) % 10; }
};
struct AddScaled {
  float factor;
  template <typename Tuple> __device__ void operator()(Tuple row) const { thrust::get<1>(row) += factor * thrust::get<0>(row); }
};

template <typename T> void show(const char *name, const thrust::device_vector<T> &values) {
  thrust::host_vector<T> copy = values;
  unsigned hash = 0;
  for (size_t i = 0; i < copy.size(); i++) hash = hash * 31 + (int)copy[i];
  printf("%s: %zu values from %d to %d, %08x\n", name, values.size(), (int)values[0], (int)values.back(), hash);
}

__global__ void medians(thrust::device_ptr<int> values) {
  int row[5];
  for (int i = 0; i < 5; i++) row[i] = values[threadIdx.x * 5 + i];
  thrust::sort(thrust::seq, row, row + 5);
  values[threadIdx.x * 5] = row[2];
}

int main() {
  thrust::device_vector<int> keys(COUNT), order(COUNT, 7);
  thrust::counting_iterator<int> zero(0);
  thrust::transform(zero, zero + COUNT, keys.begin(), Scramble{1000});
  keys[3] = 1234;
  keys[4] += keys[3];
  keys.push_back(-5);
  keys.resize(COUNT);
  medians<<<1, 8>>>(keys.data() + 10);
  show("keys", keys);

  auto extremes = thrust::minmax_element(keys.begin(), keys.end());
  printf("sum %d, odd %ld, least %d at %ld, greatest at %ld, 42 at %ld\n", thrust::reduce(keys.begin(), keys.end()),
         thrust::count_if(keys.begin(), keys.end(), IsOdd()), (int)*extremes.first, extremes.first - keys.begin(),
         extremes.second - keys.begin(), thrust::find(keys.begin(), keys.end(), 42) - keys.begin());

  thrust::device_vector<float> weights(COUNT, 0.5f);
  auto rows = thrust::make_zip_iterator(thrust::make_tuple(keys.begin(), weights.begin()));
  thrust::for_each(rows, rows + COUNT, AddScaled{2});
  printf("lightest %g\n", -thrust::transform_reduce(weights.begin(), weights.end(), thrust::negate<float>(), 0.0f, thrust::maximum<float>()));

  thrust::sequence(order.begin(), order.end(), 1, 2);
  thrust::sort_by_key(weights.begin(), weights.end(), order.begin(), thrust::greater<float>());
  show("order", order);
  thrust::stable_sort(keys.begin(), keys.end(), ByLastDigit());
  thrust::exclusive_scan(keys.begin(), keys.end(), order.begin(), 10);
  show("sums", order);

  thrust::sort(thrust::device, keys.begin(), keys.end());
  thrust::device_vector<int> distinct(COUNT);
  auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), thrust::constant_iterator<int>(1), distinct.begin(), order.begin());
  order.erase(ends.second, order.end());
  show("counts", order);
  keys.erase(thrust::unique(keys.begin(), keys.end()), keys.end());
  keys.resize(thrust::remove_if(keys.begin(), keys.end(), IsOdd()) - keys.begin());
  printf("even %zu, 100 at %ld\n", keys.size(), thrust::lower_bound(keys.begin(), keys.end(), 100) - keys.begin());

  thrust::host_vector<int> places(50);
  thrust::sequence(places.begin(), places.end());
  thrust::default_random_engine engine(9);
  thrust::shuffle(places.begin(), places.end(), engine);
  order = places;
  thrust::copy_n(thrust::make_permutation_iterator(keys.begin(), order.begin()), 50, places.begin());
  thrust::inclusive_scan(places.begin(), places.end(), places.begin());
  thrust::sort(places.begin(), places.end(), ByLastDigit());
  printf("host %d %d %d\n", places[0], places[20], places[49]);

  int *in = thrust::raw_pointer_cast(keys.data()), *out = thrust::raw_pointer_cast(distinct.data()), count = keys.size();
  void *storage = nullptr;
  size_t bytes = 0;
  cub::DeviceRadixSort::SortKeysDescending(storage, bytes, in, out, count, 2, 7);
  cudaMalloc(&storage, bytes += 1 << 16);
  cub::DeviceRadixSort::SortKeysDescending(storage, bytes, in, out, count, 2, 7);
  cub::DeviceScan::InclusiveSum(storage, bytes, out, in, count);
  cub::DeviceReduce::Sum(storage, bytes, thrust::make_transform_iterator(zero, Scramble{777}), in, COUNT);
  cub::DeviceSelect::If(storage, bytes, zero, out, in + 1, 1001, IsOdd());
  show("cub", keys);
  printf("selected %d, %d\n", (int)keys[1], (int)distinct[499]);

  // The sums of bytes do not wrap.
  thrust::device_vector<int> labels = std::vector<int>{1, 1, 1, 2, 1, 1}, running(6);
  thrust::device_vector<unsigned char> pixels(6, 200);
  cub::DeviceScan::InclusiveSumByKey(storage, bytes, labels.begin(), pixels.begin(), running.begin(), 6);
  printf("by key %d %d %d", (int)running[2], (int)running[3], (int)running[5]);
  cub::DeviceScan::ExclusiveSumByKey(storage, bytes, labels.begin(), pixels.begin(), running.begin(), 6);
  printf(", %d %d %d\n", (int)running[2], (int)running[3], (int)running[5]);
  cudaFree(storage);
  return 0;
}
