// What `auto`, a range-based `for` and the type traits find out about library types and the program's.
#include <cstdio>
#include <list>
#include <memory>
#include <new>
#include <string>
#include <type_traits>
#include <vector>

namespace grid {
struct Row {
  int cells[3];
};
const int *begin(const Row &row) { return row.cells + 1; }
const int *end(const Row &row) { return row.cells + 3; }
}

struct Moves {
  Moves(Moves &&) {}
};
struct Owns {
  std::unique_ptr<int> value;
};

struct Counter {
  struct Part {
    int count;
    int twice() const { return 2 * count; }
  } part;
};
Counter *current;

int main() {
  std::vector<bool> bits(3);
  auto first = bits[0];
  bool second = bits[1];
  first = second = true;
  for (auto bit : bits) bit = !bit;
  printf("%d %d %d %d\n", (bool)first, second, (bool)bits[1], (bool)bits[2]);

  grid::Row row = {{1, 2, 3}};
  for (int cell : row) printf("%d ", cell);
  Counter counter = {{4}};
  current = std::launder(&counter);
  printf("%d\n", current->part.twice());

  printf("%d %d %d %d %d\n", std::is_copy_constructible_v<Moves>, std::is_copy_constructible_v<Owns>,
         std::is_copy_constructible_v<std::string>, std::is_aggregate_v<Owns>, std::is_aggregate_v<Moves>);

  // Two iterators are a range in parentheses, and elements in braces.
  std::vector copied(row.cells, row.cells + 3);
  std::vector bounds{row.cells + 0, row.cells + 3};
  std::list linked(copied.begin() + 1, copied.end());
  printf("%zu %zu, %zu %zu, %d\n", copied.size(), sizeof(copied[0]), bounds.size(), sizeof(bounds[0]), linked.front());
}
