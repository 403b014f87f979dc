// A temporary lasts to the end of its statement, also where Rust needs several statements or a branch for that.
#include <cstdio>
#include <vector>

struct Lock {
  int id;
  explicit Lock(int id) : id(id) { printf("+%d ", id); }
  Lock(const Lock &) = delete;
  ~Lock() { printf("-%d ", id); }
};

int say(int number) {
  printf("(%d) ", number);
  return number;
}
int add(int a, int b) { return say(a + b); }
int add(int a, const Lock &b) { return say(a + b.id); }

void arguments() {
  add(say(1), Lock(2).id);
  int sum = add(Lock(3).id, Lock(4).id);
  add(say(sum), add(say(5), Lock(6).id));
  add(say(7), add(say(8), Lock(9)));
  add(say(1), sum > 0 ? Lock(2).id : 0);
  puts("");
}

int commas() {
  Lock(1), say(2);
  say((Lock(3), 4));
  (void)Lock(5), say(6);
  say(Lock(7).id), say(Lock(8).id);
  return Lock(9), say(10);
}

void branches(bool yes) {
  say(yes ? Lock(1).id : Lock(2).id);
  say(Lock(3).id > 0 ? say(4) : 0);
  if (Lock(5).id > 0 && yes && say(Lock(6).id)) say(7);
  Lock(8).id < 0 || say(9);
  int count = 0;
  while (Lock(count).id < 1 && say(count) == 0) count++;
  for (int i = 0; i < 2; Lock(i), say(i++)) {}
  puts("");
}

int grow(std::vector<int> &list, const Lock &lock) {
  list.push_back(lock.id);
  return 0;
}

// Rust's borrows make the index a statement of its own.
void borrowed() {
  std::vector<int> list;
  list.reserve(4);
  list.push_back(7);
  say(list[grow(list, Lock(1))]);
  puts("");
}

struct Watcher {
  const int &watched;
  explicit Watcher(const int &watched) : watched(watched) {}
  ~Watcher() { printf("saw %d\n", watched); }
};

// The destructor reads the number after the branch that makes it has ended.
void watch(bool yes) { yes && say(Watcher(say(5)).watched); }

struct Counted {
  int *count;
  __device__ explicit Counted(int *count) : count(count) { ++*count; }
  __device__ ~Counted() { --*count; }
};

__global__ void count_alive(int *out) {
  int alive = 0;
  out[0] = (Counted(&alive), alive + 10);
  out[1] = Counted(&alive).count ? alive : -1;
  out[2] = alive;
}

int main() {
  arguments();
  printf("%d\n", commas());
  branches(true);
  branches(false);
  borrowed();
  watch(true);
  int *out;
  cudaMallocManaged(&out, 3 * sizeof *out);
  count_alive<<<1, 1>>>(out);
  cudaDeviceSynchronize();
  printf("%d %d %d\n", out[0], out[1], out[2]);
  cudaFree(out);
}
