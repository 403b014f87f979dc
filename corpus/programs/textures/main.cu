// Texture and surface objects: addressing, filtering, reads as floats, and copies between arrays.
#include <cstdio>

const int WIDTH = 4, HEIGHT = 3, PROBES = 5;

// The weights between these points are exact in the eight bits that a filter has.
__constant__ float2 points[PROBES] = {{0.5f, 0.5f}, {1.75f, 1.25f}, {-0.5f, 1.5f}, {5.5f, 0.5f}, {3.75f, 2.5f}};

__global__ void probe(cudaTextureObject_t image, float scale, float *found) {
  float2 at = points[threadIdx.x];
  found[threadIdx.x] = tex2D<float>(image, at.x * scale, scale == 1 ? at.y : 0.5f);
}

__global__ void negate_row(cudaSurfaceObject_t image, int y) {
  int x = threadIdx.x * sizeof(float);
  surf2Dwrite(-surf2Dread<float>(image, x, y), image, x, y);
}

__global__ void fetch_bytes(cudaTextureObject_t line, float *found) { found[threadIdx.x] = tex1Dfetch<float>(line, threadIdx.x); }

void show(const char *title, const float *found) {
  cudaDeviceSynchronize();
  printf("%s:", title);
  for (int i = 0; i < PROBES; i++) printf(" %.3f", found[i]);
  printf("\n");
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeArray;
  resource.res.array.array = array;
  return resource;
}

void sample(const char *title, cudaArray_t array, cudaTextureAddressMode address, cudaTextureFilterMode filter, float *found) {
  cudaResourceDesc resource = resource_of(array);
  cudaTextureDesc settings = {};
  settings.addressMode[0] = settings.addressMode[1] = address;
  settings.filterMode = filter;
  settings.normalizedCoords = address == cudaAddressModeWrap || address == cudaAddressModeMirror;
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &settings, nullptr);
  probe<<<1, PROBES>>>(image, settings.normalizedCoords ? 1.f / WIDTH : 1.f, found);
  show(title, found);
  cudaDestroyTextureObject(image);
}

void sample_bytes(float *found) {
  const unsigned char levels[PROBES] = {0, 51, 102, 204, 255};
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear.desc = cudaCreateChannelDesc<unsigned char>();
  resource.res.linear.sizeInBytes = PROBES;
  cudaMalloc(&resource.res.linear.devPtr, PROBES);
  cudaMemcpy(resource.res.linear.devPtr, levels, PROBES, cudaMemcpyHostToDevice);
  cudaTextureDesc settings = {};
  settings.readMode = cudaReadModeNormalizedFloat;
  cudaTextureObject_t line;
  cudaCreateTextureObject(&line, &resource, &settings, nullptr);
  fetch_bytes<<<1, PROBES>>>(line, found);
  show("bytes", found);
  cudaDestroyTextureObject(line);
  cudaFree(resource.res.linear.devPtr);
}

int main() {
  float pixels[HEIGHT][WIDTH], *found;
  for (int y = 0; y < HEIGHT; y++)
    for (int x = 0; x < WIDTH; x++) pixels[y][x] = 1 + x + 16 * y;
  cudaMallocManaged(&found, PROBES * sizeof(float));
  const size_t pitch = sizeof(pixels[0]);
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t first, second;
  cudaMallocArray(&first, &format, WIDTH, HEIGHT, cudaArraySurfaceLoadStore);
  cudaMallocArray(&second, &format, WIDTH, HEIGHT);
  cudaMemcpy2DToArray(first, 0, 0, pixels, pitch, pitch, HEIGHT, cudaMemcpyHostToDevice);
  cudaMemcpy2DToArray(second, 0, 0, pixels, pitch, pitch, HEIGHT, cudaMemcpyHostToDevice);

  sample("clamp", first, cudaAddressModeClamp, cudaFilterModePoint, found);
  sample("border", first, cudaAddressModeBorder, cudaFilterModeLinear, found);
  sample("wrap", first, cudaAddressModeWrap, cudaFilterModePoint, found);
  sample("mirror", first, cudaAddressModeMirror, cudaFilterModePoint, found);
  sample_bytes(found);

  cudaResourceDesc resource = resource_of(first);
  cudaSurfaceObject_t surface;
  cudaCreateSurfaceObject(&surface, &resource);
  negate_row<<<1, WIDTH>>>(surface, 1);
  cudaMemcpy2DArrayToArray(second, sizeof(float), 0, first, 2 * sizeof(float), 1, 2 * sizeof(float), 2);
  cudaMemcpy2DFromArray(pixels, pitch, second, 0, 0, pitch, HEIGHT, cudaMemcpyDeviceToHost);
  for (auto &row : pixels) printf("%g %g %g %g\n", row[0], row[1], row[2], row[3]);
  cudaDestroySurfaceObject(surface);
  cudaFreeArray(first);
  cudaFreeArray(second);
  cudaFree(found);
}
