// Literals and conversions whose type Rust would infer differently from C.
#include <cmath>
#include <cstdint>
#include <cstdio>

#define BIG 3000000000u
#define ALL_ONES (0u - 1)
#define THIRD (1.0f / 3)
#define NAME "sensor"
enum { WIDE = 40 };

__host__ __device__ void compute(int one, double *out) {
  int n = 0, zero = 0;
  double half = 0.5;
  float tenth = 0.1;
  uint64_t hash = 14695981039346656037ull;
  out[n++] = (uint64_t)-1 > 0;
  out[n++] = (long long)(1 << 20) << 20;
  out[n++] = (unsigned char)(one ? 300 : -1);
  out[n++] = (long long)(one ? ~0 : 0);
  out[n++] = BIG + BIG * one;
  out[n++] = ALL_ONES;
  out[n++] = THIRD * 3 == 1;
  out[n++] = sqrt(half * 8) + abs(zero - 3);
  out[n++] = tenth == 0.1;
  out[n++] = (hash ^ 'a') * 1099511628211ull >> WIDE;
  out[n++] = -(unsigned)one / 2;
  out[n++] = (one > 0) + (one < 2) * 2.5;
  out[n++] = !one + !!half + ~(one == 1);
  out[n++] = 1ul << (WIDE + zero);
  out[n++] = (short)(70000 * one) / 3;
  out[n++] = (char)(one + 127) < 0;
  bool flag = false;
  flag |= one & 2;
  flag += half;
  unsigned char byte = 200;
  byte /= 0.9;
  byte >>= one;
  out[n++] = flag + byte;
  out[n++] = 1e3 + .5f + 2. + 0x1p-2;
}

__global__ void onDevice(int one, double *out) { compute(one, out); }

int main(int argc, char **) {
  double host[18], device[18], *buffer;
  compute(argc, host);
  cudaMalloc(&buffer, sizeof device);
  onDevice<<<1, 1>>>(argc, buffer);
  cudaMemcpy(device, buffer, sizeof device, cudaMemcpyDeviceToHost);
  for (int i = 0; i < 18; i++) printf("%2d %.17g %s\n", i, host[i], host[i] == device[i] ? "same" : "differs");
  printf("%s {%x} %u %d %5.1f%% %f %f\n", NAME, -argc, -argc, (int)BIG, 99.95, NAN, -INFINITY);
  printf("%u %u %llu\n", min(-1, 1u + argc), max(1u + argc, -(1 + 2)), max(-2ll, 1ull));
}
