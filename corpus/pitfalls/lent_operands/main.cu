// Operands that Rust keeps borrowed while it evaluates later ones, which need the same variable.
#include <cstdio>
#include <iostream>
#include <map>
#include <string>
#include <vector>

struct Grid {
  int cells[4];
  int at(int x, int y) const { return cells[2 * y + x]; }
};

struct Slots {
  int values[4];
  int &operator()(int slot) { return values[slot]; }
  operator int *() { return values; }
};

struct Machine {
  const Grid &grid;
  Slots slots;
  int *cursor;
  unsigned flags : 4;
  volatile int ticks;
};

static int read_cell(Machine &machine) { return machine.grid.at(machine.slots[0], machine.slots(1)); }
static int *first_slot(Machine *machine) { return machine->slots; }
static int follow(Machine *machine) {
  int found = machine->cursor[machine->slots(2)];
  found += machine->cursor == first_slot(machine) ? 100 : 0;
  found += machine->cursor < &machine->slots(1) ? 1000 : 0;
  machine->cursor += machine->slots(0);
  machine->flags = machine->slots(3);
  machine->ticks = machine->slots(2);
  return found;
}

// The object is found before an argument changes the pointer to it.
static int advance(const Grid **grid) { return ++*grid, 1; }

static int *same(int *address) { return address; }
static size_t last(std::vector<int> &values) { return &values.back() - &values.front(); }

struct Stack {
  std::vector<int> items;
  int marks[4] = {};
  int count = 0;
  std::string name = "s", suffix = "x";
  void push() {
    items.push_back(count);
    marks[count] = items.size();
    marks[marks[0]] += 2;
    name += suffix;
    name += name;
    count++;
  }
};

// Unlike a call's arguments, the operands of these operators are evaluated from left to right.
struct Ticket {
  int number;
};
Ticket draw(int &count) { return {++count}; }
bool operator&&(Ticket a, Ticket b) { return a.number < b.number; }
int operator,(Ticket a, Ticket b) { return a.number - b.number; }

int main() {
  Grid grids[2] = {{{1, 2, 3, 4}}, {{5, 6, 7, 8}}};
  Machine machine{grids[0], {{1, 1, 3, 9}}, nullptr, 0, 0};
  machine.cursor = machine.slots;
  int found = follow(&machine);
  printf("%d %d %d %d %d\n", read_cell(machine), found, *machine.cursor, machine.flags, machine.ticks);

  const Grid *grid = grids;
  int cell = grid->at(advance(&grid), 1);
  printf("%d %d\n", cell, grid->at(0, 0));
  printf("%d %d\n", cell, *same(&cell));
  std::cout << cell << ' ' << *same(&cell) << '\n';

  std::vector<int> values = {2, 0, 1};
  int end = values[last(values)];
  values.push_back(values[values[0]]);
  values[values.size() - 1] += values.at(last(values));
  std::vector<std::string> words = {"a", "b"};
  words.push_back(words[words.size() - 2]);
  std::vector<std::string> more = {"c", "d", "e", "f"};
  words.push_back(more[words.size()]);
  std::map<int, int> next = {{1, 2}, {2, 3}};
  next[next[1]] = next.size() + next.count(next.begin()->first);
  printf("%d %d %s%s %d\n", end, values.back(), words[2].c_str(), words[3].c_str(), next[2]);

  Stack stack;
  stack.push();
  stack.push();
  printf("%d %d %s\n", stack.items[1], stack.marks[1], stack.name.c_str());

  int count = 0;
  printf("%d", draw(count) && draw(count));
  printf(" %d\n", (draw(count), draw(count)));
}
