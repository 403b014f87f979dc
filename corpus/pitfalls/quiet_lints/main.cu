// Code whose literal translation rustc would warn of.
#include <climits>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <typeinfo>

struct Domain {
  int cells;
  double *field;
};
Domain domain = {101, nullptr};
int *nothing;

static int parse(const std::string &text) {
  int number, attempts;
  try {
    number = std::stoi(text);
    attempts = 1;
    std::stoi(text.substr(1));
  } catch (const std::exception &) {
    attempts = 2;
    return -attempts;
  }
  return number * attempts;
}

static int round_up(float x) {
  int whole = x;
  return x - whole < 0.5f ? whole : whole++;
}

static int sum_while_small(const int *values, int count) {
  int sum = 0, next = 0, i = 0;
  while (i < count && sum + (next = values[i]) < 10) {
    sum += next;
    i++;
  }
  return sum;
}

static int unread(int a, int b) {
  long totals[2];
  totals[0] = a;
  totals[1] = b;
  return a + b;
}

static int watched(volatile int fixed, volatile int changed) {
  changed = changed + fixed;
  volatile int local = 1;
  local = changed;
  return local;
}

#define NEGATED(x) -(x)
template <typename T> static unsigned long magnitude(T least) {
  return least == INT_MIN ? (unsigned)-(unsigned)INT_MIN : least < 0 ? -least : (unsigned)-INT_MIN;
}

int main() {
  int values[4] = {2, 3, 4, 5};
  double scale = 1.5;
  scale = scale;
  domain.field = domain.field;
  printf("%d %d %d %d\n", parse("42"), parse("x"), parse("4x"), round_up(2.7f));
  printf("%d %d %d %g\n", sum_while_small(values, 4), unread(1, 2), watched(3, 4), NEGATED(-scale));
  printf("%lu %s %d %d\n", magnitude(-3), typeid(int).name(), domain.cells, nothing == nullptr);
}
