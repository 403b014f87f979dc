// An object under construction: which class it has, and what ends when its constructor throws.
#include <cstdio>
#include <map>
#include <optional>
#include <stdexcept>
#include <vector>

struct Shape {
  int own = sides();
  virtual int sides() const { return 0; }
  int angles() const { return 10 * sides(); }
};
struct Triangle : Shape {
  int inherited = angles(), direct;
  Triangle() : direct(sides()) {}
  int sides() const override { return 3; }
};
struct Square : Triangle {
  int last = angles();
  int sides() const override { return 4; }
};

struct Part {
  int id;
  explicit Part(int id) : id(id) {}
  ~Part() { printf("~%d ", id); }
};

void check(int size) {
  if (size < 0) throw std::invalid_argument("negative");
}

struct Buffer : Part {
  Part head;
  std::vector<int> values;
  Part tail;
  explicit Buffer(int size) : Part(0), head(1), tail(2) {
    Part local(3);
    check(size);
    if (size == 0) return;
    values.resize(size);
  }
  // The object is whole once the other constructor has ended.
  Buffer() : Buffer(0) { check(-1); }
  ~Buffer() { printf("~Buffer "); }
};

struct Count {
  int value;
  explicit Count(int value, int times = 1) : value(value * times) {}
};

int main() {
  Square square;
  printf("%d %d %d %d\n", square.own, square.inherited, square.direct, square.last);

  for (int size : {-1, 0, 2}) {
    try {
      Buffer buffer(size);
      printf("made %zu ", buffer.values.size());
    } catch (const std::exception &error) {
      printf("%s ", error.what());
    }
    puts("|");
  }
  try {
    Buffer buffer;
  } catch (...) {
    puts("delegated");
  }

  std::optional<Count> placed(std::in_place, 2, 3);
  std::map<int, Count> counts;
  counts.emplace(1, 5);
  printf("%d %d\n", placed->value, counts.at(1).value);
}
