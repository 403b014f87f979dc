// A template sees the overloads before it and those of its arguments, and does not look into a dependent base.
#include <cstdio>

struct Pair {
  int a, b;
};

int width(double) { return 8; }
template <class T> int width_of(T value) { return width(value); }
int width(float) { return 4; }
int width(Pair) { return 2; }

int scale = 1;
int offset() { return 10; }

template <class T> struct Base {
  T scale = 2;
  T offset() const { return 20; }
};
template <class T> struct Dependent : Base<T> {
  T plain() const { return scale + offset(); }
  T through_this() const { return this->scale + this->offset(); }
};
template <class T> struct Fixed : Base<int> {
  T plain() const { return scale + offset(); }
};

int main() {
  printf("%d %d %d\n", width_of(1.f), width(1.f), width_of(Pair{1, 2}));
  printf("%d %d %d\n", Dependent<int>().plain(), Dependent<int>().through_this(), Fixed<int>().plain());
}
