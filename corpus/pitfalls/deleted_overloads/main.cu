// A deleted function still competes with the other overloads, which a trait can see.
#include <cstdio>
#include <type_traits>
#include <utility>

int twice(int x) { return 2 * x; }
int twice(double) = delete;

int exactly(long x) { return x + 1; }
template <class T> int exactly(T) = delete;

struct Meters {
  int value;
  Meters(int value) : value(value) {}
  Meters(float) = delete;
  Meters(const Meters &) = default;
  Meters &operator=(const Meters &) = delete;
  int plus(int more) const { return value + more; }
  int plus(bool) const = delete;
};

#define DETECT(name, call)                                                           \
  template <class T, class = void> struct name : std::false_type {};                 \
  template <class T> struct name<T, std::void_t<decltype(call)>> : std::true_type {};
DETECT(can_double, twice(std::declval<T>()))
DETECT(is_exact, exactly(std::declval<T>()))
DETECT(can_add, std::declval<Meters>().plus(std::declval<T>()))

int main() {
  printf("%d %d %d\n", can_double<short>::value, can_double<float>::value, twice('a'));
  printf("%d %d %d\n", is_exact<long>::value, is_exact<int>::value, exactly(4L));
  Meters near(3), far = near;
  printf("%d %d %d\n", can_add<char>::value, can_add<bool>::value, far.plus(2));
  printf("%d %d\n", std::is_constructible<Meters, short>::value, std::is_constructible<Meters, float>::value);
  return 0;
}
