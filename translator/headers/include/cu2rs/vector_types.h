// The vector types, with CUDA's sizes and alignments, and dim3.
#pragma once
#include <cu2rs/prelude.h>

#define __VECTOR(name, Rust, alignment, fields, parameters, arguments)                       \
  struct [[rust(Rust)]] [[rust_atomic("Atomic" Rust)]] [[rust_default]] alignas(alignment) name { fields; };  \
  __PURE(Rust "::new" arguments) name make_##name parameters;
#define __FIELDS(...) __VA_ARGS__
#define __VECTOR4(name, Rust, T, alignment) \
  __VECTOR(name, Rust, alignment, __FIELDS(T x, y, z, w), (T, T, T, T), "($0, $1, $2, $3)")
#define __VECTORS(name, Rust, T, one, two, four)                                    \
  __VECTOR(name##1, Rust "1", one, T x, (T), "($0)")                                \
  __VECTOR(name##2, Rust "2", two, __FIELDS(T x, y), (T, T), "($0, $1)")            \
  __VECTOR(name##3, Rust "3", one, __FIELDS(T x, y, z), (T, T, T), "($0, $1, $2)")  \
  __VECTOR4(name##4, Rust "4", T, four)
#define __WIDE_VECTORS(name, Rust, T)                                            \
  __VECTORS(name, Rust, T, 8, 16, 16)                                            \
  typedef name##4 name##4_16a;                                                   \
  __PURE(Rust "4::new($0, $1, $2, $3)") name##4 make_##name##4_16a(T, T, T, T);  \
  __VECTOR4(name##4_32a, Rust "4Align32", T, 32)

__VECTORS(char, "Char", signed char, 1, 2, 4)
__VECTORS(uchar, "Uchar", unsigned char, 1, 2, 4)
__VECTORS(short, "Short", short, 2, 4, 8)
__VECTORS(ushort, "Ushort", unsigned short, 2, 4, 8)
__VECTORS(int, "Int", int, 4, 8, 16)
__VECTORS(uint, "Uint", unsigned int, 4, 8, 16)
__VECTORS(float, "Float", float, 4, 8, 16)
__WIDE_VECTORS(long, "Long", long)
__WIDE_VECTORS(ulong, "Ulong", unsigned long)
__WIDE_VECTORS(longlong, "Longlong", long long)
__WIDE_VECTORS(ulonglong, "Ulonglong", unsigned long long)
__WIDE_VECTORS(double, "Double", double)

struct [[rust("Dim3")]] dim3 {
  unsigned int x, y, z;
  __PURE("Dim3::new($0, $1, $2)")
  constexpr dim3(unsigned int __x = 1, unsigned int __y = 1, unsigned int __z = 1) : x(__x), y(__y), z(__z) {}
  __PURE("Dim3::from($0)") dim3(uint3);
  __PURE("Uint3::from($self)") operator uint3() const;
};
