// std::variant, with the deduction guide and the `using` of a pack that its visitors are made of.
#include <cstdio>
#include <functional>
#include <iomanip>
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

template <class... F> struct Cases : F... { using F::operator()...; };
template <class... F> Cases(F...) -> Cases<F...>;

template <class T> struct Box { T value; };
template <class T> Box(T) -> Box<T>;
Box(const char *) -> Box<std::string>;

using Setting = std::variant<std::monostate, bool, int, double, std::string>;

static std::string describe(const Setting &setting) {
  return std::visit(Cases{[](std::monostate) { return std::string("none"); },
                          [](const std::string &text) { return "text " + text; },
                          [](auto number) { return std::to_string(number); }},
                    setting);
}

static void settings() {
  std::map<std::string, Setting> all = {{"size", 4}, {"name", "grid"}, {"rate", 0.5f}, {"fast", true}};
  all["empty"];
  for (const auto &[key, setting] : all)
    std::cout << std::quoted(key) << ' ' << setting.index() << ' ' << describe(setting) << '\n';
  Setting copy = all["name"];
  std::get<std::string>(copy) += "s";
  all["size"] = copy;
  copy = 7;
  if (int *number = std::get_if<int>(&copy)) ++*number;
  printf("%s %d %d %d %d\n", describe(all["size"]).c_str(), std::get<2>(copy), std::holds_alternative<bool>(copy),
         copy == Setting(8), copy < all["rate"]);
  try {
    printf("%g\n", std::get<double>(copy));
  } catch (const std::bad_variant_access &) {
    puts("no double");
  }
}

struct Sum;
using Term = std::variant<int, std::unique_ptr<Sum>>;
struct Sum { Term left, right; };

static void terms() {
  Term inner = std::make_unique<Sum>(Sum{1, 2});
  Term outer = std::make_unique<Sum>(Sum{std::move(inner), 30});
  std::function<int(const Term &)> evaluate = [&](const Term &term) {
    if (auto number = std::get_if<int>(&term)) return *number;
    const Sum &sum = *std::get<1>(term);
    return evaluate(sum.left) + evaluate(sum.right);
  };
  printf("%d %d\n", evaluate(outer), std::get<1>(inner) == nullptr);

  std::variant<int, float> a = 2, b = 1.5f;
  std::visit([](auto &value) { value *= 2; }, b);
  a.emplace<int>(5);
  printf("%g\n", std::visit([](auto x, auto y) -> double { return x / y; }, a, b));
}

int main() {
  settings();
  terms();
  Box text{"abc"};
  Box number{2.5};
  int pair[2] = {1, 2};
  auto [first, second] = pair;
  pair[0] = 9;
  printf("%zu %g %d %d\n", text.value.size(), number.value, first, second);
}
