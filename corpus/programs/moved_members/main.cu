// Objects that own something, and the moves that C++ writes for the classes that hold them.
#include <algorithm>
#include <array>
#include <cstdio>
#include <iostream>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

struct Handle {
  int id;
  explicit Handle(int id = -1) : id(id) {}
  Handle(const Handle &) = delete;
  Handle &operator=(const Handle &) = delete;
  Handle(Handle &&other) noexcept : id(std::exchange(other.id, -1)) {}
  Handle &operator=(Handle &&other) noexcept {
    if (this != &other) {
      close();
      id = std::exchange(other.id, -1);
    }
    return *this;
  }
  void close() {
    if (id >= 0) printf("close %d\n", id);
    id = -1;
  }
  ~Handle() { close(); }
};

struct Implicit {
  Handle handle;
  std::string name;
};
struct Defaulted {
  Handle handles[2];
  explicit Defaulted(int id) { handles[1].id = id; }
  Defaulted(Defaulted &&) = default;
  Defaulted &operator=(Defaulted &&) = default;
  ~Defaulted() { printf("end of %d\n", handles[1].id); }
};
struct Outside {
  std::unique_ptr<int> value = std::make_unique<int>(3);
  Outside() {}
  Outside(Outside &&) noexcept;
  Outside &operator=(Outside &&) noexcept;
};
Outside::Outside(Outside &&) noexcept = default;
Outside &Outside::operator=(Outside &&) noexcept = default;

// A declared destructor takes the implicit move away.
struct OnlyCopies {
  std::vector<int> values{1, 2};
  ~OnlyCopies() = default;
};

struct Guard {
  Guard() { puts("enter"); }
  Guard(const Guard &) = delete;
  ~Guard() { puts("leave"); }
};

static Handle choose(bool is_first) {
  Handle first(20), second(21);
  if (is_first) return first;
  return second;
}

static void classes() {
  Guard guard;
  Implicit a{Handle(1), "a"}, b = std::move(a);
  printf("%d %d %s\n", a.handle.id, b.handle.id, b.name.c_str());
  a = {Handle(2), "again"};
  a = std::move(b);
  printf("%d %d %s\n", a.handle.id, b.handle.id, a.name.c_str());

  Defaulted c(3), d = std::move(c);
  c = std::move(d);
  printf("%d %d\n", c.handles[1].id, d.handles[1].id);

  Outside e, f = std::move(e);
  e = std::move(f);
  OnlyCopies g, h = std::move(g);
  printf("%d %d %zu %zu %d\n", *e.value, !f.value, g.values.size(), h.values.size(), choose(true).id);
}

static void containers() {
  Handle last(7);
  std::vector<Handle> list;
  list.emplace_back(5);
  list.push_back(Handle(6));
  list.push_back(std::move(last));
  list.erase(list.begin());
  std::swap(list[0], list[1]);
  std::sort(list.begin(), list.end(), [](auto &a, auto &b) { return a.id < b.id; });
  Handle taken = std::move(list.back());
  list.pop_back();
  list[0] = Handle(8);
  printf("%d %d\n", last.id, taken.id);

  std::map<int, Implicit> table;
  Implicit entry{Handle(9), "entry"};
  table.emplace(1, std::move(entry));
  table[2] = std::move(table[1]);
  table.erase(1);
  printf("%d %d\n", entry.handle.id, table[2].handle.id);
}

static void wrappers() {
  std::optional<Handle> a;
  a.emplace(10);
  a = Handle(11);
  std::optional<Handle> b = std::move(a);
  std::pair<Handle, int> c(Handle(12), 1), d = std::move(c);
  c = std::move(d);
  std::tuple<int, Handle> e(1, Handle(13)), f = std::move(e);
  std::array<Handle, 2> g = {Handle(14), Handle()}, h = std::move(g);
  printf("%d %d %d %d %d %d\n", a->id, b->id, c.first.id, d.first.id, std::get<1>(e).id, g[0].id);

  Handle captured(15);
  auto read = [handle = std::move(captured)] { return handle.id; };
  auto moved = std::move(read);
  printf("%d %d %d\n", captured.id, read(), moved());
}

static std::pair<std::unique_ptr<int>, std::string> named(int id) { return std::make_pair(std::make_unique<int>(id), "x"); }
static std::optional<std::unique_ptr<int>> maybe(int id) {
  if (id == 0) return {};
  auto made = std::make_unique<int>(id);
  return made;
}

static void results() {
  std::unique_ptr<int> first;
  std::string name;
  std::tie(first, name) = named(1);
  std::tuple<std::unique_ptr<int>, std::string> second = named(2);
  auto third = std::get<0>(named(3)), fourth = maybe(4).value(), fifth = *maybe(5);
  auto sixth = maybe(0).value_or(std::make_unique<int>(6)), seventh = maybe(7).value_or(nullptr);
  printf("%s %d %d %d %d %d %d %d\n", name.c_str(), *first, *std::get<0>(second), *third, *fourth, *fifth, *sixth, *seventh);
}

struct Node : std::enable_shared_from_this<Node> {
  int id;
  explicit Node(int id) : id(id) {}
  ~Node() { printf("end of node %d\n", id); }
};

static void owners() {
  auto first = std::make_shared<Node>(1);
  std::shared_ptr<Node> second(new Node(2)), again = second->shared_from_this();
  second.reset();
  Node copy = *first;
  printf("%ld %ld %d\n", first->shared_from_this().use_count(), again.use_count(), copy.weak_from_this().expired());
}

// A temporary lasts to the end of its statement, also where its argument is evaluated early.
static int next_id() {
  static int id = 30;
  return id++;
}
static const Handle *second(const Handle &, const Handle &handle) { return &handle; }
static const std::string &last(const std::string &, const std::string &text) { return text; }
static void temporaries() {
  printf("%d\n", second(Handle(next_id()), Handle(next_id()))->id);
  int id = second(Handle(next_id()), Handle(next_id()))->id + 100;
  printf("%d\n", id);
  std::cout << id << ' ' << last(std::to_string(next_id()), std::to_string(next_id())) << '\n';
  printf("%d\n", (id > 0 ? second(Handle(next_id()), Handle(next_id())) : nullptr)->id);
  printf("%s %d\n", id < 0 ? "" : std::string(40, 'a').substr(20).c_str(), id);
  printf("%d %s\n", next_id(), id > 0 ? std::to_string(next_id()).c_str() : "none");
}

int main() {
  classes();
  containers();
  wrappers();
  results();
  owners();
  temporaries();
}
