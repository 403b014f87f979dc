// Pointers to fields and to methods: stored, compared, deduced and handed to the library.
#include <algorithm>
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
#include <vector>

struct Named {
  std::string name;
  int greet() const { return name.size(); }
};
struct Body {
  float x, y;
  int steps[2];
};
struct Planet : Named, Body {};

static float Body::*const AXES[] = {&Body::x, &Body::y};

template <typename T, typename M> static M total(const std::vector<T> &all, M T::*field) {
  M sum = 0;
  for (const T &each : all) sum += each.*field;
  return sum;
}

static void fields() {
  std::vector<Body> bodies = {{1, 2, {3, 4}}, {5, 6, {7, 8}}};
  for (auto axis : AXES) printf("%g ", total(bodies, axis));
  float Body::*chosen = nullptr;
  printf("%d ", chosen ? 1 : 0);
  chosen = &Body::y;
  Body *first = &bodies[0];
  first->*chosen *= 10;
  int(Body::*steps)[2] = &Body::steps;
  printf("%g %d %d %d\n", first->y, (bodies[1].*steps)[1], chosen == AXES[1], chosen != &Body::x);

  Planet planet = {{"mars"}, {7, 8, {}}};
  float Planet::*inherited = chosen;
  printf("%g %g %g\n", planet.*inherited, planet.*AXES[0], std::invoke(&Body::x, &planet));
}

class Kernel {
  double (Kernel::*function)(int, int) const;
  double gamma = 0.5;
  double linear(int a, int b) const { return a * b; }
  double scaled(int a, int b) const { return gamma * (this->*&Kernel::linear)(a, b); }

public:
  explicit Kernel(bool is_scaled) : function(0) { function = is_scaled ? &Kernel::scaled : &Kernel::linear; }
  double operator()(int a, int b) const { return (this->*function)(a, b); }
};

struct Counter {
  int count = 0;
  virtual ~Counter() = default;
  virtual void step() { count += 1; }
  void add(int amount) { count += amount; }
  void add(int amount, int times) { count += amount * times; }
  int &value() { return count; }
  int get() const { return count; }
  void reset() { count = 0; }
};
struct Fast : Counter {
  void step() override { count += 100; }
};

static void methods() {
  printf("%g %g\n", Kernel(false)(2, 3), Kernel(true)(2, 3));
  Fast fast;
  Counter &counter = fast;
  typedef void (Counter::*Command)();
  std::map<std::string, Command> commands = {{"step", &Counter::step}, {"reset", &Counter::reset}};
  for (const char *name : {"step", "reset", "step"}) (counter.*commands[name])();
  void (Counter::*add)(int, int) = &Counter::add;
  (counter.*add)(2, 3);
  void (Fast::*add_one)(int) = &Counter::add;
  (fast.*add_one)(10);
  (fast.*static_cast<void (Counter::*)(int)>(&Counter::add))(1000);
  (counter.*&Counter::value)() += 1;
  printf("%d %d\n", fast.count, commands["none"] == nullptr);
}

static void library() {
  auto counter = std::make_shared<Counter>();
  std::bind(&Counter::step, counter)();
  std::function<int(const Counter &)> get = &Counter::get;
  std::thread worker(&Counter::step, counter.get());
  worker.join();
  std::vector<Named> names = {{"a"}, {"bcd"}};
  std::vector<int> lengths(2);
  std::transform(names.begin(), names.end(), lengths.begin(), std::mem_fn(&Named::greet));
  printf("%d %d %d\n", get(*counter), std::invoke(&Counter::get, counter), lengths[1]);
}

template <typename F> struct traits : traits<decltype(&F::operator())> {};
template <typename C, typename R, typename... A> struct traits<R (C::*)(A...) const> {
  static constexpr int arity = sizeof...(A), is_const = 1;
  using first = std::tuple_element_t<0, std::tuple<A...>>;
};
template <typename C, typename R, typename... A> struct traits<R (C::*)(A...)> {
  static constexpr int arity = sizeof...(A), is_const = 0;
};

static void deduction() {
  auto fixed = [](double, int) { return 1; };
  auto changing = [](char) mutable { return 1; };
  using Fixed = traits<decltype(fixed)>;
  printf("%d %d %zu %d ", Fixed::arity, Fixed::is_const, sizeof(Fixed::first), traits<decltype(changing)>::is_const);
  printf("%d %d\n", std::is_member_function_pointer_v<decltype(&Counter::get)>,
         std::is_member_function_pointer_v<decltype(&Body::x)>);
}

int main() {
  fields();
  methods();
  library();
  deduction();
}
