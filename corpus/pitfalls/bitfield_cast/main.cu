// A narrow unsigned bit-field is promoted to int, but not once it is cast to its own type.
// One of an enumeration has a sign only if an enumerator or the underlying type has.
#include <cstdio>

struct Flags {
  unsigned low : 5;
};

enum Colour { RED, GREEN, BLUE, BLACK };
enum Turn { LEFT = -1, RIGHT = 1 };
enum Level : int { LOW };

struct Cell {
  Colour colour : 2;
  Turn turn : 2;
  Level level : 2;
};

int main() {
  Flags flags = {3};
  printf("%.0f %.0f\n", (double)(flags.low - 4), (double)((unsigned)flags.low - 4));
  printf("%d %d\n", -1 < flags.low, -1 < static_cast<unsigned>(flags.low));
  Cell cell = {BLACK, LEFT, Level(3)};
  printf("%d %d %d\n", cell.colour, cell.turn, cell.level);
}
