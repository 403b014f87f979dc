// Calls that the source does not spell: virtual conversions, the assignments of a swap, constructors
// called by braces, destructors, and defaults that read other fields.
#include <algorithm>
#include <cstdio>
#include <memory>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

struct Gauge {
  int level;
  Gauge(int level) : level(level) {}
  virtual operator int() const { return level; }
  virtual operator const char *() const { return "gauge"; }
  virtual explicit operator bool() const { return false; }
  virtual int scale(int by) const { return by; }
  virtual int scale(double) const { return -1; }
  virtual int kind() & { return 1; }
  virtual int kind() && { return 2; }
};
struct Doubled : Gauge {
  using Gauge::Gauge;
  using Gauge::scale;
  explicit operator bool() const override { return true; }
  operator int() const override { return 2 * level; }
  int scale(int by) const override { return 2 * by; }
  int kind() && override { return 3; }
};

void show(const Gauge &gauge) {
  const int value = gauge;
  const char *name = gauge;
  printf("%s %d %d %d %d\n", name, value, static_cast<bool>(gauge), gauge.scale(5), gauge.scale(0.5));
}

// An assignment leaves the number of a seat alone.
struct Seat {
  int number, guest;
  Seat(int number, int guest) : number(number), guest(guest) {}
  Seat(const Seat &) = default;
  Seat &operator=(const Seat &other) {
    guest = other.guest;
    return *this;
  }
};
struct Table {
  Seat head;
  int cloth;
};

int drawn = 0;
int draw() { return ++drawn; }

// Braces evaluate a constructor's arguments from left to right.
struct Point {
  int x, y;
  Point(int x, int y) : x(x), y(y) {}
  int operator-(Point other) const { return x - other.x; }
};
struct Marker : Point {
  using Point::Point;
};
struct Line {
  Point from{draw(), draw()}, to;
  Line() : to{draw(), draw()} {}
};
#define DRAWN Point{draw(), draw()}
int slope(Point point) { return point.y - point.x; }
Point anywhere() { return {draw(), drawn}; }
Point between(int x, int y) { return Point(x, y); }

void braces() {
  const Point named{draw(), draw()}, assigned = {draw(), draw()}, *made = new Point{draw(), draw()};
  const Marker marker{draw(), draw()};
  const Line line;
  const std::vector<Point> points = {{draw(), draw()}, Point{draw(), draw()}, DRAWN, anywhere(), between(draw(), draw())};
  for (Point point : {named, assigned, *made, Point(marker), line.from, line.to}) printf("%d ", slope(point));
  for (Point point : points) printf("%d:%d ", point.x, point.y);
  const std::pair<int, int> pair{draw(), draw()}, read{draw(), drawn};
  const std::tuple<int, long, int> triple{draw(), draw(), draw()};
  printf("%d %d %d %d\n", slope({draw(), draw()}), pair.second - pair.first, read.second - read.first, std::get<2>(triple) - std::get<0>(triple));
  delete made;
  printf("%d\n", Point(draw(), 0) - Point(draw(), 0));
}

// These functions do nothing but copy an object, or end one.
struct Noisy {
  ~Noisy() { printf("ended "); }
};
struct Counted {
  Counted() {}
  Counted(const Counted &) { drawn++; }
};
int with_variable() { Noisy noisy; return 1; }
int with_temporary() { return Noisy(), 2; }
void with_parameter(Noisy) {}
int with_reference(const Noisy &) { return 3; }
void with_copy(const Counted &original) { Counted copy = original; }
int by_default(Point point = Point{draw(), draw()}) { return slope(point); }

void lifetimes() {
  with_variable();
  with_temporary();
  with_parameter({});
  with_reference(Noisy());
  drawn = 0;
  const Counted counted;
  with_copy(counted);
  (void)counted;
  (void)Counted(counted);
  auto first = std::make_shared<int>(), second = first;
  std::shared_ptr<int>(std::move(second));
  printf("%ld ", first.use_count());
  printf("%d ", drawn);
  printf("%d\n", by_default());
}

struct Image {
  int width, height = width, pixels = width * height;
  std::string name = "image " + std::to_string(pixels);
  std::vector<float> values = std::vector<float>(pixels);
};
struct Span {
  const int &start;
  int corners[2];
  int end = start + corners[1];
};

__global__ void measure(int *out, int start) { *out = Span{start, {1, 4}}.end; }

int main() {
  Gauge plain(3);
  Doubled doubled(4);
  Gauge &base = doubled;
  show(plain), show(doubled);
  printf("%d %d\n", base.kind(), std::move(base).kind());
  std::swap(plain, base);
  show(plain), show(doubled);
  show(std::exchange(base, Gauge(7))), show(doubled);

  Table left = {{1, 10}, 100}, right = {{2, 20}, 200};
  std::swap(left, right);
  printf("%d %d %d\n", left.head.number, left.head.guest, left.cloth);
  const Seat old = std::exchange(left.head, Seat(3, 30));
  printf("%d %d, %d %d\n", old.number, old.guest, left.head.number, left.head.guest);

  Seat row[] = {{1, 10}, {2, 20}, {3, 30}};
  std::reverse(row, row + 3);
  std::copy(row, row + 1, row + 1);
  for (const Seat &seat : row) printf("%d:%d ", seat.number, seat.guest);
  void (*exchange)(int &, int &) = std::swap;
  exchange(left.cloth, right.cloth);
  printf("%d\n", left.cloth);

  const Image images[] = {{3}, {draw(), draw()}, {2, 2, 5, "given"}, {}};
  for (const Image &image : images) printf("%d x %d, %s, %zu\n", image.width, image.height, image.name.c_str(), image.values.size());
  int *end;
  cudaMallocManaged(&end, sizeof *end);
  measure<<<1, 1>>>(end, 10);
  cudaDeviceSynchronize();
  printf("%d\n", *end);
  cudaFree(end);
  braces();
  lifetimes();
}
