// The standard containers, with the orders and the stable addresses that libstdc++ gives them.
#include <algorithm>
#include <array>
#include <cstdio>
#include <deque>
#include <iostream>
#include <list>
#include <map>
#include <queue>
#include <set>
#include <stack>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

struct Cell {
  int row, column;
  bool operator<(const Cell &other) const { return row != other.row ? row < other.row : column < other.column; }
  bool operator==(const Cell &other) const { return row == other.row && column == other.column; }
};

struct CellHash {
  size_t operator()(const Cell &cell) const { return std::hash<int>()(cell.row) * 31 + cell.column; }
};

struct Job {
  std::string name;
  int cost;
  Job(std::string name, int cost) : name(name), cost(cost) {}
};

struct Ticket {
  static int issued;
  int number = ++issued;
};
int Ticket::issued = 0;

struct Grid {
  std::vector<int> cells;
  Grid(std::initializer_list<int> values) : cells(values) {}
};

template <class Range> void show(const char *label, const Range &range) {
  std::cout << label << ':';
  for (const auto &element : range) std::cout << ' ' << element;
  std::cout << '\n';
}

static unsigned state = 1;
static int draw(int limit) { return (state = state * 1103515245 + 12345) / 65536 % limit; }

void vectors() {
  double halves[] = {0.5, 1.5, 2.5};
  std::vector<int> whole(halves, halves + 3), copy(3, 7);
  const int *kept = copy.data();
  copy = whole;
  whole.insert(whole.begin() + 1, copy.rbegin(), copy.rend());
  whole.emplace_back(9) += kept[2];
  show("whole", whole);
  std::vector<Ticket> tickets(3);
  tickets.resize(5);
  std::vector<std::vector<int>> rows(2, std::vector<int>(2, 1));
  rows[0].push_back(4);
  rows[1] = rows[0];
  std::vector<Cell> path = {{0, 1}, {2, 3}}, other(path);
  other.back().row++;
  printf("%d %d %d %d %d\n", tickets[4].number, rows[1].at(2), rows[0] == rows[1], path < other, path != other);
  show("grid", Grid{3, 1, 2}.cells);

  std::array<int, 3> extent = {4, 2, 6}, same = extent;
  std::array<std::array<float, 2>, 2> matrix{};
  matrix[1].fill(0.25f);
  std::sort(same.begin(), same.end());
  auto [width, height, depth] = extent;
  printf("%d %d %d %d %g %zu %d\n", width, height, depth, same.front(), matrix[1].at(1), sizeof(matrix), same < extent);
}

void sorted() {
  std::map<std::string, int> counts = {{"b", 2}, {"a", 1}};
  int &first = counts["a"];
  for (int i = 0; i < 2000; i++) counts["k" + std::to_string(draw(700))]++;
  first += 10;
  for (auto it = counts.begin(); it != counts.end();)
    if (it->first[0] == 'k' && it->second < 8) it = counts.erase(it);
    else ++it;
  auto [position, isNew] = counts.insert({"a", 5});
  counts.insert(std::make_pair("z", 26));
  counts.emplace("y", 25);
  counts.try_emplace("y", 0);
  counts.insert_or_assign("b", 3);
  for (auto &[name, count] : counts) std::cout << name << '=' << count++ << ' ';
  std::cout << position->second << isNew << counts.at("z") << counts.erase("b") << counts.rbegin()->first << '\n';

  std::set<Cell> seen{{2, 1}, {1, 2}, {1, 1}, {1, 2}};
  for (Cell cell : seen) printf("(%d %d)", cell.row, cell.column);
  printf(" %d %zu\n", seen.lower_bound({1, 3})->row, seen.count({2, 1}));
  std::multiset<int, std::greater<int>> bag = {1, 3, 3, 2};
  bag.erase(bag.find(3));
  bag.insert(2);
  show("bag", bag);
  auto byLength = [](const std::string &a, const std::string &b) { return a.size() < b.size(); };
  std::multimap<std::string, int, decltype(byLength)> words(byLength);
  words.insert({{"ccc", 1}, {"a", 2}, {"bbb", 3}});
  auto moved = std::move(words);
  words.clear();
  words.emplace("dd", 4);
  for (auto [it, end] = moved.equal_range("xyz"); it != end; it++) std::cout << it->first << it->second;
  std::map<std::pair<int, int>, std::vector<int>> edges;
  edges[{1, 2}].push_back(7);
  std::vector<std::pair<std::string, int>> flat(counts.begin(), counts.end());
  std::cout << ' ' << words.size() << edges[{1, 2}][0] << flat.back().first << '\n';
}

void hashed() {
  std::unordered_set<int> numbers;
  for (int i = 0; i < 45; i++) numbers.insert(draw(1000));
  numbers.erase(*std::next(numbers.begin(), 3));
  show("numbers", std::unordered_set<int>(numbers));
  std::unordered_map<std::string, double> weights = {{"alpha", 1}, {"beta", 2}, {"a rather long key", 3}};
  weights.reserve(40);
  for (int i = 0; i < 9; i++) weights["w" + std::to_string(i * i)] += i / 4.0;
  for (const auto &entry : weights) std::cout << entry.first << '=' << entry.second << ' ';
  std::cout << weights.bucket_count() << ' ' << (weights.find("gamma") == weights.end()) << '\n';
  std::unordered_map<Cell, int, CellHash> visits;
  for (int i = 0; i < 30; i++) visits[{draw(3), i % 3}]++;
  for (auto &[cell, count] : visits) printf("%d%d:%d ", cell.row, cell.column, count);
  show("floats", std::unordered_set<float>{0.5f, -1.0f, 3.25f, 0.0f});
}

// A range gives a container its arguments, and the standard allocator may be spelt out.
void deduced() {
  std::vector<std::pair<int, char>> pairs = {{2, 'b'}, {1, 'a'}, {2, 'c'}};
  std::map first(pairs.begin(), pairs.end());
  std::multimap all(pairs.begin(), pairs.end());
  std::unordered_map hashed(first.begin(), first.end());
  int numbers[] = {3, 1, 3};
  std::unordered_set distinct(numbers, numbers + 3);
  std::map<int, char, std::less<int>, std::allocator<std::pair<const int, char>>> &same = first;
  std::set<int, std::less<int>, std::allocator<int>> ordered(numbers, numbers + 3);
  printf("%c %zu %c %zu %d\n", same[2], all.count(2), hashed[1], distinct.size(), *ordered.begin());
}

void queues() {
  std::deque<int> line = {5, 3};
  int &three = line.back();
  for (int i = 0; i < 600; i++) line.push_front(i), line.push_back(-i);
  three *= 2;
  line.erase(line.begin(), line.begin() + 597);
  line.resize(8);
  std::sort(line.begin(), line.end());
  line.insert(line.begin() + 1, line[7]);
  show("line", line);

  std::list<int> chain = {4, 1, 1, 8}, tail(2, 6);
  chain.splice(std::next(chain.begin()), tail);
  chain.unique();
  chain.remove_if([](int x) { return x == 8; });
  chain.emplace_front(5);
  chain.reverse();
  show("chain", chain);
  chain.sort(std::greater<int>());
  show("sorted", chain);

  std::queue<Cell> frontier;
  std::stack<char> marks;
  for (frontier.push({0, 0}); !frontier.empty(); frontier.pop()) {
    const Cell &here = frontier.front();
    if (here.row < 2) frontier.push({here.row + 1, 0}), frontier.push({here.row + 1, 1});
    marks.push('a' + here.row * 2 + here.column);
  }
  for (; !marks.empty(); marks.pop()) putchar(marks.top());

  auto cheaper = [](const Job &a, const Job &b) { return a.cost > b.cost; };
  std::priority_queue<Job, std::vector<Job>, decltype(cheaper)> jobs(cheaper);
  for (int i = 0; i < 14; i++) jobs.emplace(std::string(1, 'A' + i), draw(4));
  for (std::cout << ' '; !jobs.empty(); jobs.pop()) std::cout << jobs.top().name;
  typedef std::pair<float, int> Entry;
  std::priority_queue<Entry, std::vector<Entry>, std::greater<Entry>> nearest;
  for (int i = 0; i < 5; i++) nearest.push({draw(3) * 0.5f, i});
  std::cout << ' ' << nearest.top().second << nearest.size() << std::endl;
}

int main() {
  vectors();
  sorted();
  hashed();
  deduced();
  queues();
}
