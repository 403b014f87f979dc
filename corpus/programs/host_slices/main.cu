// Parts of buffers, returned buffers, null tests and texts, beside look-alikes that must stay pointers.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <iostream>
#include <sys/time.h>
#include <utility>
#include <vector>

struct Point { float x, y; };
struct Stopwatch {
  timeval started;
  void start() { gettimeofday(&started, NULL); }
  bool is_running() const { return started.tv_sec > 0; }
};

int *squares(int n) {
  int *made = (int *)malloc(n * sizeof(int));
  if (made == NULL) return NULL;
  for (int i = 0; i < n; i++) made[i] = i * i;
  return made;
}

int *more_squares(int n) { return squares(2 * n); }

Point *points(size_t n) { return (Point *)malloc(n * sizeof(Point)); }

int sum(const int *values, int n) {
  assert(values != NULL && n >= 0);
  int total = 0;
  for (int i = 0; i < n; i++) total += values[i];
  return total;
}

bool scale_rows(int *to, const int *from, int rows, int columns) {
  if (!to || !from || rows < 1) return false;
  for (int r = 0; r < rows; r++) {
    const int *source = from + r * columns;
    int *target = &to[r * columns];
    for (int c = 0; c < columns; c++) target[c] = source[c] * (r + 1);
  }
  return true;
}

void smooth(int *to, const int *from, int n) {
  for (int i = 1; i < n - 1; i++) to[i] = from[i - 1] + from[i + 1];
}

float mean(const float *values, size_t n) {
  float total = 0;
  for (size_t i = 0; i < n; i++) total += values[i];
  return total / n;
}

void report(const char *label, int value) { printf("%-8s %d\n", label, value); }

void report_twice(const char *label, int value) {
  if (!label) return;
  std::cout << label << ": ";
  report(value > 0 ? label : "none", value);
  puts(label);
}

// It is given the middle of a buffer, and looks back.
int around(const int *centre, int step) { return centre[0] + centre[step]; }
int around_next(const int *centre, int step) { return around(centre + step, step); }

// It may be given null.
int first_or(const int *values, int otherwise) {
  if (!values) return otherwise;
  return values[0];
}
int first_or_seven(const int *values) { return first_or(values, 7); }

// An empty vector has null for its data.
int is_missing(const float *values) {
  if (values == NULL) return 1;
  return 0;
}

// Its two parameters overlap.
void shift(int *to, const int *from, int n) {
  for (int i = 0; i < n; i++) to[i] = from[i] + 1;
}

// The row and the whole are both in use.
int mirror(int *grid, int columns) {
  int *row = grid + columns;
  row[0] = 5;
  grid[columns] += 1;
  return row[0];
}

// It returns what it is given.
int *same(int *values) { return values; }

// One caller drops what it returns.
int *scratch() { return new int[1](); }

// It is given a text that is no literal.
void show(const char *text) { printf("[%5s]\n", text); }

unsigned seed = 1, multiplier = 5, total_drawn;
unsigned char wraps = 250;

unsigned draw() {
  seed *= multiplier;
  seed <<= 1;
  wraps += 3;
  return ++seed;
}

// The call changes what is being added to.
int calls = 0;
int next_call() { return calls += 10; }
void count_call() { calls += next_call(); }

struct Account {
  int balance;
  std::vector<int> history;
  void pay(int amount) {
    balance -= amount;
    history.push_back(amount);
  }
  // `other` may be this one.
  void take_from(Account *other) {
    balance += 1;
    other->balance -= 2;
    balance *= 2;
  }
};

struct Noisy {
  int number;
  Noisy(int number) : number(number) {}
  Noisy(const Noisy &other) : number(other.number + 1) {}
  ~Noisy() { printf("end of %d\n", number); }
};

int relax(int n) {
  int *now = squares(n), *next = squares(n);
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < n; i++) next[n - 1 - i] = now[i] + step;
    std::swap(now, next);
  }
  int last = now[n - 1] * 100 + now[0];
  free(now);
  free(next);
  return last;
}

// Its callers need pointers.
int *counting(int n) {
  int *made = new int[n];
  for (int i = 0; i < n; i++) made[i] = i * i;
  return made;
}

template <class T> T *blank(int n) { return (T *)calloc(n, sizeof(T)); }

template <class T> T *ramp(int n, const char *label) {
  if (!label) return NULL;
  T *made = NULL;
  if (n > 0) made = (T *)malloc(n * sizeof(T));
  for (int i = 0; i < n; i++) made[i] = i;
  puts(label);
  return made;
}

template <class T, class Index> T last_of(const T *values, Index n) {
  const T *rest = values + n;
  return rest[0];
}

void nudge(Point *point, float by) { point->x += by; }

// It is given the address past the end, and leaves it alone.
void clear_if(Point *point, bool is_there) {
  if (is_there) point->y = 0;
}

int main() {
  int *a = (int *)malloc(6 * sizeof(int)), *b = (int *)calloc(6, sizeof(int));
  if (!a || !b) return 1;
  for (int i = 0; i < 6; i++) a[i] = i * i;
  report("scaled", scale_rows(b, a, 2, 3));
  report("tail", sum(b + 3, 3) + sum(&a[4], 2) + sum(a + 6, 0));
  smooth(b, a, 6);
  report_twice("smooth", sum(b, 6));
  free(b);

  int *later = NULL;
  if (a[1] > 0) later = more_squares(3);
  report("later", later[5]);
  free(later);
  later = squares(0);
  report("empty", later != NULL);

  Point *huge = points((size_t)1 << 58), *few = points(2);
  few[1].x = 2;
  report("refused", !huge + (few ? 10 * (int)few[1].x : 0));

  std::vector<float> values = {1, 2, 3, 6}, none;
  printf("%g %g %d\n", mean(values.data(), values.size()), mean(&values[2], 2), is_missing(none.data()));

  int *line = counting(8), *absent = NULL;
  if (line[0] > 0) absent = new int[1]();
  report("around", around(line + 4, -2) + around_next(line + 4, -1));
  report("absent", first_or_seven(absent) + first_or_seven(line));
  shift(line + 1, line, 3);
  report("overlap", line[3] + mirror(line, 4));
  int *original = counting(2), *copy = same(original), *one = scratch();
  scratch();
  copy[0] = 8;
  report("same", original[0] + one[0]);
  char word[] = "word";
  show(word);
  show("text");

  for (int i = 0; i < 3; i++) total_drawn += draw();
  count_call();
  report("statics", total_drawn + wraps + calls * 1000);
  report("relaxed", relax(4));
  Account *account = new Account();
  account->pay(3);
  account->pay(account->history[0] + account->balance + 1);
  account->take_from(account);
  report("account", account->balance * 10 + account->history.size());
  Noisy noisy(1), noisier = noisy;
  Point corners[] = {{0, 1}, {2, 3}};
  report("corner", corners[noisier.number - noisy.number].y + corners[1].x);

  float *zeros = blank<float>(2), *rising = ramp<float>(3, "floats");
  short *nothing = blank<short>(2), *small = ramp<short>(4, "shorts");
  report("generic", zeros[1] + nothing[1] + last_of(rising, 2) * 10 + last_of(small, 3L));

  Point *path = (Point *)aligned_alloc(64, 8 * sizeof(Point));
  int *wide, *looked_at;
  posix_memalign((void **)&wide, 256, 4 * sizeof(int));
  posix_memalign((void **)&looked_at, 4096, 4 * sizeof(int));
  for (int i = 0; i < 8; i++) path[i] = Point{(float)i, 1};
  nudge(&path[2], path[3].x);
  nudge(path + 2, 1);
  for (int i = 7; i < 9; i++) clear_if(&path[i], i < 8);
  wide[3] = path[2].x * 10 + path[7].y;
  report("aligned", wide[3] + (size_t)looked_at % 4096);

  Stopwatch watch;
  timespec now;
  watch.start();
  clock_gettime(CLOCK_REALTIME, &now);
  report("clocks", watch.is_running() && now.tv_sec >= watch.started.tv_sec && time(NULL) > 0);
  return 0;
}
