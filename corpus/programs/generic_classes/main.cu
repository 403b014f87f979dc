// Class templates that become generic structs, and one that must not.
#include <cstdio>
#include <vector>

/// A point of the plane.
template <class T> struct Point {
  T x; // Across.
  T y; // Up.

  __host__ __device__ Point(T x, T y) : x(x), y(y) {}
  __host__ __device__ Point operator+(const Point &other) const { return Point(x + other.x, y + other.y); }
  __host__ __device__ T dot(const Point &other) const { return x * other.x + y * other.y; }
  __host__ __device__ static Point diagonal(T side) { return Point(side, side); }
  template <class U> U area() const { return U(x) * U(y); }

  // Only integers use this.
  T parity() const { return (x ^ y) & 1; }
};

// Owns memory on the device.
template <class T> class DeviceArray {
  T *elements;
  int count;

public:
  explicit DeviceArray(const std::vector<T> &values) : count(values.size()) {
    cudaMalloc(&elements, count * sizeof(T));
    cudaMemcpy(elements, values.data(), count * sizeof(T), cudaMemcpyHostToDevice);
  }
  ~DeviceArray() {
    printf("freed %d bytes\n", int(count * sizeof(T)));
    cudaFree(elements);
  }
  T *data() { return elements; }
  std::vector<T> toHost() const {
    std::vector<T> values(count);
    cudaMemcpy(values.data(), elements, count * sizeof(T), cudaMemcpyDeviceToHost);
    return values;
  }
};

template <class T> __global__ void project(T *values, Point<T> onto) {
  Point<T> own = Point<T>::diagonal(values[threadIdx.x]) + Point<T>(1, 0);
  values[threadIdx.x] = own.dot(onto);
}

template <class T> T projectedSum(T step) {
  std::vector<T> values;
  for (int i = 0; i < 8; i++) values.push_back(step * i);
  DeviceArray<T> array(values);
  project<<<1, 8>>>(array.data(), Point<T>(2, 3));
  values = array.toHost();
  for (size_t i = 1; i < values.size(); i++) values[0] += values[i];
  return values[0];
}

template <class T, int CAPACITY> struct Stack {
  T items[CAPACITY];
  int size = 0;

  bool push(T item) {
    if (size == CAPACITY) return false;
    items[size++] = item;
    return true;
  }
  T pop() { return items[--size]; }
};

template <class T> struct Node {
  Point<T> place;
  Node *next;
};

template <class T> T totalX(const Node<T> *node) { return node ? node->place.x + totalX(node->next) : 0; }

// A copy counts itself.
template <class T> struct Counted {
  T value;
  int copies;

  Counted(T value) : value(value), copies(0) {}
  Counted(const Counted &other) : value(other.value), copies(other.copies + 1) {}
};

template <class T> int copiesOfCopy(const Counted<T> &original) {
  Counted<T> copy = original;
  return copy.copies;
}

int describe(int) { return 1; }
int describe(double) { return 2; }

// Its method calls another function in each instance.
template <class T> struct Described {
  T value;
  int code() const { return describe(value); }
};

int main() {
  int whole = projectedSum(3);
  double part = projectedSum(0.25);
  printf("projected %d %g\n", whole, part);

  Point<int> grid(3, 4);
  Point<double> plane(1.5, 2.5);
  printf("area %g %d %g, parity %d\n", grid.area<double>(), plane.area<int>(), plane.area<double>(), grid.parity());

  Stack<char, 2> letters;
  Stack<long long, 1> numbers;
  int pushed = 0;
  for (char letter = 'a'; letter < 'e'; letter++) pushed += letters.push(letter) + numbers.push(1LL << 40);
  printf("stack %d %c %lld\n", pushed, letters.pop(), numbers.pop());

  Node<int> last = {grid, nullptr}, first = {Point<int>(10, 0), &last};
  Node<double> only = {plane, nullptr};
  printf("list %d %g\n", totalX(&first), totalX(&only));

  Counted<float> one(1);
  Counted<short> two(2), three(two);
  printf("copies %d %d\n", copiesOfCopy(one), copiesOfCopy(three));
  printf("described %d %d\n", Described<int>{0}.code(), Described<double>{0}.code());
}
