// CUDA arrays, and texture and surface objects.
#pragma once
#include <cu2rs/memory.h>
#include <cu2rs/vector_types.h>

enum cudaChannelFormatKind { cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat, cudaChannelFormatKindNone };
struct [[rust("texture::Format")]] cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};
__PURE("texture::Format::new($0, $1, $2, $3, $4)") cudaChannelFormatDesc cudaCreateChannelDesc(int, int, int, int, cudaChannelFormatKind);
template <class _T, class = void> struct __channel { typedef _T type; };
template <class _T> struct __channel<_T, decltype(void(_T::x))> { typedef decltype(_T::x) type; };
template <class _T, class _C = typename __channel<_T>::type, int _Bits = 8 * sizeof(_C), int _Count = sizeof(_T) / sizeof(_C),
          int _Y = (_Count > 1) * _Bits, int _Z = (_Count > 2) * _Bits, int _W = (_Count > 3) * _Bits,
          int _Kind = _C(0.5) != 0 ? 2 : _C(-1) < 0 ? 0 : 1>
__PURE("texture::Format::new($T2, $T4, $T5, $T6, $T7)") cudaChannelFormatDesc cudaCreateChannelDesc();
__PURE("texture::Format::new(16, 0, 0, 0, 2)") cudaChannelFormatDesc cudaCreateChannelDescHalf();

typedef cudaArray *cudaArray_t;
typedef const cudaArray *cudaArray_const_t;
#define cudaArrayDefault 0u
#define cudaArrayLayered 1u
#define cudaArraySurfaceLoadStore 2u
__API("cuda::allocate_array($0, *$1, cuda::Extent::new($2, $3, 0))")
cudaMallocArray(cudaArray_t *, const cudaChannelFormatDesc *, size_t, size_t = 0, unsigned = 0);
__API("cuda::allocate_array($0, *$1, $2)") cudaMalloc3DArray(cudaArray_t *, const cudaChannelFormatDesc *, cudaExtent, unsigned = 0);
__API("cuda::free_array($0)") cudaFreeArray(cudaArray_t);

[[rust("$0.at($1, $2)")]] [[rust_pure]] unsigned char *__array_address(cudaArray_const_t, size_t, size_t);
[[rust("$0.pitch()")]] [[rust_pure]] size_t __array_pitch(cudaArray_const_t);
[[forwarding]] inline cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void *from, size_t pitch,
                                                      size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2D(__array_address(to, x, y), __array_pitch(to), from, pitch, width, height, kind);
}
[[forwarding]] inline cudaError_t cudaMemcpy2DFromArray(void *to, size_t pitch, cudaArray_const_t from, size_t x, size_t y,
                                                        size_t width, size_t height, cudaMemcpyKind kind) {
  return cudaMemcpy2D(to, pitch, __array_address(from, x, y), __array_pitch(from), width, height, kind);
}
[[forwarding]] inline cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from, size_t x, size_t y,
                                                           size_t width, size_t height, cudaMemcpyKind kind = cudaMemcpyDeviceToDevice) {
  return cudaMemcpy2D(__array_address(to, to_x, to_y), __array_pitch(to), __array_address(from, x, y), __array_pitch(from), width, height, kind);
}
__API("$queue.memcpy($0.at($1, $2), $any3, $4)") cudaMemcpyToArray(cudaArray_t, size_t, size_t, const void *, size_t, cudaMemcpyKind);
__API("$queue.memcpy($any0, $1.at($2, $3), $4)") cudaMemcpyFromArray(void *, cudaArray_const_t, size_t, size_t, size_t, cudaMemcpyKind);

enum cudaResourceType { cudaResourceTypeArray, cudaResourceTypeLinear = 2, cudaResourceTypePitch2D };
struct __array_resource { cudaArray_t array; };
struct __linear_resource {
  void *devPtr;
  cudaChannelFormatDesc desc;
  size_t sizeInBytes;
};
struct __pitched_resource {
  void *devPtr;
  cudaChannelFormatDesc desc;
  size_t width, height, pitchInBytes;
};
union __resource {
  __pitched_resource pitch2D;
  __linear_resource linear;
  __array_resource array;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  __resource res;
};
[[rust("texture::Image::over($any0, $1, $2, $3, $4)")]] [[rust_pure]] cudaArray __image_over(void *, cudaChannelFormatDesc, size_t, size_t, size_t);
[[rust("$0.size().max(1)")]] [[rust_pure]] size_t __element_size(cudaChannelFormatDesc);
inline cudaArray __image_of(const cudaResourceDesc *resource) {
  if (resource->resType == cudaResourceTypeArray) return *resource->res.array.array;
  if (resource->resType == cudaResourceTypeLinear) {
    __linear_resource line = resource->res.linear;
    return __image_over(line.devPtr, line.desc, line.sizeInBytes / __element_size(line.desc), 1, line.sizeInBytes);
  }
  __pitched_resource rows = resource->res.pitch2D;
  return __image_over(rows.devPtr, rows.desc, rows.width, rows.height, rows.pitchInBytes);
}

enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
struct [[rust("texture::Settings")]] cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
};

typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t;
__API("cuda::create_sampler($0, $1, $2)") __create_sampler(unsigned long long *, cudaArray, const cudaTextureDesc *);
[[forwarding]] inline cudaError_t cudaCreateTextureObject(cudaTextureObject_t *result, const cudaResourceDesc *resource,
                                                          const cudaTextureDesc *settings, const __no_handle *) {
  return __create_sampler(result, __image_of(resource), settings);
}
[[forwarding]] inline cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *result, const cudaResourceDesc *resource) {
  return __create_sampler(result, __image_of(resource), nullptr);
}
__API("cuda::destroy_sampler($0)") cudaDestroyTextureObject(cudaTextureObject_t);
__API("cuda::destroy_sampler($0)") cudaDestroySurfaceObject(cudaSurfaceObject_t);

#define __SAMPLE(name, rank, arguments, ...) \
  template <class _T> [[rust("texture::sample::<$T0, " #rank ">($0, " arguments ")")]] [[rust_unsafe]] __device__ _T name(cudaTextureObject_t, __VA_ARGS__);
template <class _T> [[rust("texture::fetch::<$T0>($0, $1)")]] [[rust_unsafe]] __device__ _T tex1Dfetch(cudaTextureObject_t, int);
__SAMPLE(tex1D, 1, "[$1,], 0", float)
__SAMPLE(tex2D, 2, "[$1, $2], 0", float, float)
__SAMPLE(tex3D, 3, "[$1, $2, $3], 0", float, float, float)
__SAMPLE(tex1DLayered, 1, "[$1,], $2", float, int)
__SAMPLE(tex2DLayered, 2, "[$1, $2], $3", float, float, int)

enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };
#define __SURFACE(name, first, later, ...)                                                                          \
  template <class _T> [[rust("texture::read::<$T0>($0, " first ")")]] [[rust_unsafe]]                               \
  __device__ _T name##read(cudaSurfaceObject_t, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);       \
  template <class _T> [[rust("cache::store($0, texture::read($1, " later "))")]]                                    \
  __device__ void name##read(_T *, cudaSurfaceObject_t, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap); \
  template <class _T> [[rust("texture::write::<$T0>($1, " later ", $0)")]] [[rust_unsafe]]                          \
  __device__ void name##write(_T, cudaSurfaceObject_t, __VA_ARGS__, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
__SURFACE(surf1D, "[$1, 0, 0], $2", "[$2, 0, 0], $3", int)
__SURFACE(surf2D, "[$1, $2, 0], $3", "[$2, $3, 0], $4", int, int)
__SURFACE(surf2DLayered, "[$1, $2, $3], $4", "[$2, $3, $4], $5", int, int, int)
__SURFACE(surf3D, "[$1, $2, $3], $4", "[$2, $3, $4], $5", int, int, int)
