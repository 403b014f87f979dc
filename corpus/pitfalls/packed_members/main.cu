// Members of packed structs, which Rust lets no reference point to.
#include <algorithm>
#include <cstddef>
#include <cstdio>
#include <vector>

struct alignas(16) Block {
  int first, second;
};

#pragma pack(push, 1)
struct Wide {
  unsigned char high;
  unsigned low;
  operator unsigned long() const { return (unsigned long)high << 32 | low; }
};
struct Entry {
  char key;
  Wide value;
};
struct Cursor {
  char tag;
  const Entry *at, *end;
  bool done() const { return at >= end; }
  void skip(int count) { at += count; }
  unsigned long operator[](int k) const { return at[k].value; }
};
struct Header {
  char magic;
  int sizes[3];
  short grid[2][2];
  int *rows[2];
  int (*measure)(int);
};
struct View {
  char tag;
  const Cursor &cursor;
  bool done() const { return cursor.done(); }
};
struct Outer {
  char tag;
  Block block;
};
struct Table {
  char tag;
  std::vector<int> limits;
};
#pragma pack(pop)

struct Loose {
  char tag;
  int count __attribute__((packed));
};

static Entry entries[3] = {{'a', {0, 1}}, {'b', {1, 2}}, {'c', {2, 3}}};
static Entry *all_entries() { return entries; }
static int twice(int x) { return 2 * x; }

struct Cell {
  int value;
  int *address() { return &value; }
};
static Cell cells[2] = {{5}, {6}};
static Cell *all_cells() { return cells; }

int main() {
  Cursor cursor = {'c', entries, entries + 3};
  cursor.skip(1);
  cursor.at++;
  cursor.at--;
  printf("%lu %d %td\n", cursor[1], View{'v', cursor}.done(), cursor.end - cursor.at);
  printf("%lu %d %d\n", (unsigned long)all_entries()[1].value, *all_cells()[1].address(), *&(cells + 1)[-1].value);

  int row[2] = {7, 8};
  Header header = {'h', {1, 2, 3}, {{4, 5}, {6, 7}}, {row, nullptr}, nullptr};
  header.sizes[header.sizes[0]] += *header.sizes;
  header.grid[1][0] = header.grid[0][1] * 2;
  header.rows[1] = header.rows[0] + 1;
  header.rows[1][0]++;
  if (!header.measure) header.measure = twice;
  const Header &view = header;
  printf("%d %d %d %d %zu\n", view.sizes[1], view.grid[1][0], row[1], view.measure(4), sizeof header);

  Table table = {'t', {1, 2}};
  Table copy = table;
  copy.limits.push_back(header.sizes[2]);
  printf("%zu %d %d\n", table.limits.size(), copy.limits[2], std::max(header.sizes[0], header.sizes[2]));

  Outer outer = {'o', {1, 2}};
  Block block = outer.block;
  printf("%zu %d\n", sizeof outer, block.second + outer.block.first);

  Loose loose[2] = {{'a', 1}, {'b', 2}};
  printf("%zu %zu %c\n", sizeof(Loose), offsetof(Loose, count), ((char *)loose)[5]);
}
