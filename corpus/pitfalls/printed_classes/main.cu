// A class that wraps one integer travels through `...` as that integer does.
#include <cstdio>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

struct Ticks {
  long count;
};

int main() {
  __half halves[2] = {__float2half(8.0f), __float2half(-1.0f)};
  __nv_bfloat16 wide[1] = {__float2bfloat16(8.0f)};
  printf("%04x %04hx %u %ld\n", halves[0], halves[1], wide[0], Ticks{-5});
}
