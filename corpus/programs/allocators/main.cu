// Vectors with allocators of the program's own: managed, pinned, aligned, and one that logs its calls.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <deque>
#include <memory>
#include <new>
#include <numeric>
#include <string>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/reduce.h>
#include <vector>

template <class T> struct Managed {
  using value_type = T;
  Managed() = default;
  template <class U> Managed(const Managed<U> &) {}
  T *allocate(size_t count) {
    T *memory = nullptr;
    if (cudaMallocManaged(&memory, count * sizeof(T)) != cudaSuccess) throw std::bad_alloc();
    return memory;
  }
  void deallocate(T *memory, size_t) { cudaFree(memory); }
};

template <class T> struct Pinned {
  typedef T value_type;
  T *allocate(size_t count) const {
    void *memory;
    cudaMallocHost(&memory, count * sizeof(T));
    return static_cast<T *>(memory);
  }
  void deallocate(T *memory, size_t) const { cudaFreeHost(memory); }
};

template <class T, size_t Alignment> struct Aligned {
  using value_type = T;
  template <class U> struct rebind { using other = Aligned<U, Alignment>; };
  T *allocate(size_t count) { return static_cast<T *>(::operator new(count * sizeof(T), std::align_val_t(Alignment))); }
  void deallocate(T *memory, size_t) { ::operator delete(memory, std::align_val_t(Alignment)); }
};

// It has a state, and gives an element that has no initialiser the value 9.
template <class T> struct Logged {
  using value_type = T;
  char name;
  explicit Logged(char name) : name(name) {}
  T *allocate(size_t count) {
    printf(" %c+%zu", name, count);
    return std::allocator<T>().allocate(count);
  }
  void deallocate(T *memory, size_t count) {
    printf(" %c-%zu", name, count);
    std::allocator<T>().deallocate(memory, count);
  }
  void construct(T *place) { new (place) T(9); }
  bool operator==(const Logged &other) const { return name == other.name; }
  bool operator!=(const Logged &other) const { return name != other.name; }
};

template <class T> using ManagedVector = std::vector<T, Managed<T>>;

template <class T, class A> void show(const char *title, const std::vector<T, A> &values) {
  printf(" %s:", title);
  for (const T &value : values) printf(" %g", (double)value);
  printf("\n");
}

template <template <class, class> class Container, class T, class A> size_t bytes(const Container<T, A> &values) {
  return values.size() * sizeof(typename std::allocator_traits<A>::value_type);
}

template <class T> __global__ void add_index(T *values, int count) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] += i;
}

void managed() {
  ManagedVector<float> reals(4, 0.5f);
  ManagedVector<int> whole{7, 5};
  whole.push_back(whole[0]);
  add_index<<<1, 32>>>(reals.data(), reals.size());
  add_index<<<1, 32>>>(whole.data(), whole.size());
  cudaDeviceSynchronize();
  show("reals", reals);
  ManagedVector<int> sorted = whole;
  std::sort(sorted.rbegin(), sorted.rend());
  show("sorted", sorted);
  printf(" sum %d, equal %d, less %d\n", std::accumulate(whole.begin(), whole.end(), 0), sorted == whole, whole < sorted);
}

void logged() {
  std::vector<int, Logged<int>> a(Logged<int>('a')), b(2, Logged<int>('b'));
  for (int i = 0; i < 3; i++) a.push_back(i);
  a.resize(5);
  show("grown", a);
  a.insert(a.begin() + 1, b.begin(), b.end());
  a.insert(a.end() - 1, 3, -1);
  a.erase(a.begin() + 2, a.begin() + 4);
  a.emplace(a.begin(), 4);
  show("edited", a);
  b = std::move(a);
  show("moved", b);
  b.pop_back();
  b.shrink_to_fit();
  b.reserve(12);
  b = {1, 2};
  auto c = std::move(b);
  printf(" sizes %zu %zu, room %zu\n", b.size(), c.size(), c.capacity());
}

void objects() {
  std::vector<std::string, Aligned<std::string, 256>> words(1);
  words.emplace_back(3, 'x');
  words.insert(words.begin(), "first");
  auto copy = words;
  words.at(1) = words.back() + words.front();
  printf("\n %s %zu, aligned %d\n", words[1].c_str(), copy[1].size(), (size_t)words.data() % 256 == 0);
}

// An assignment from the device leaves a host vector's elements where they were.
template <class Host> void round_trip() {
  Host host(3, 2);
  const int *first = host.data();
  thrust::device_vector<int> device = host;
  add_index<<<1, 32>>>(thrust::raw_pointer_cast(device.data()), 3);
  host = device;
  Host made = device;
  made.push_back(10);
  device = made;
  thrust::host_vector<double> reals = device;
  printf(" kept %d, last %d, sum %d, half %g\n", first == host.data(), first[2], thrust::reduce(device.begin(), device.end()), reals[1] / 2);
}

int main() {
  managed();
  logged();
  objects();
  round_trip<thrust::host_vector<int>>();
  round_trip<thrust::host_vector<int, Pinned<int>>>();
  std::vector<short, std::allocator<short>> plain(3);
  const short *first = plain.data();
  plain = {4, 5, 6};
  printf(" kept %d, last %d\n", first == plain.data(), first[2]);
  thrust::device_vector<int> device(3);
  const thrust::device_ptr<int> start = device.data();
  device = {7, 8};
  printf(" kept %d, last %d\n", start == device.data(), (int)device.back());
  printf(" bytes %zu %zu %zu\n", bytes(plain), bytes(std::deque<double>(2)), bytes(ManagedVector<int>(5)));
  printf(" hypot %.9g %.17g %g\n", std::hypot(1.f, -2.f, 3.f), std::hypot(1e200, 2, 3e200), std::hypot(0, 0, 0));
}
