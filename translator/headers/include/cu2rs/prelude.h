// Shorthands that the other headers are written with.
#pragma once

#define __ANYWHERE __host__ __device__
#define __PURE(form) [[rust(form)]] [[rust_pure]] __host__ __device__
#define __DEVICE_PURE(form) [[rust(form)]] [[rust_pure]] __device__

// Gives a macro a name in Rust, wherever it is used as an expression.
#define __NAMED(type, macro, form) [[rust(form)]] constexpr type __rust_##macro = macro;

#define NULL 0L

typedef unsigned long size_t;
typedef long ptrdiff_t;

// Keeps a parameter out of template argument deduction.
template <class _T> struct __same { typedef _T type; };

// Placement `new`, and a call of a destructor.
template <class _T> [[rust("construct_at($0, $1)")]] __ANYWHERE _T *__construct_at(_T *, _T);
template <class _T> [[rust("core::ptr::drop_in_place($0.as_raw())")]] __ANYWHERE void __destroy_at(_T *);
template <class _T> __ANYWHERE void __construct_each(_T *__first, size_t __count) {
  for (size_t __i = 0; __i < __count; __i++) ::new (__first + __i) _T;
}
template <class _T> __ANYWHERE void __construct_zeroed(_T *__first, size_t __count) {
  for (size_t __i = 0; __i < __count; __i++) ::new (__first + __i) _T();
}

// Between an object and a base that is not at its start.
__ANYWHERE inline char *__to_base(char *__object, size_t __offset) { return __object ? __object + __offset : nullptr; }
__ANYWHERE inline char *__from_base(char *__base, size_t __offset) { return __base ? __base - __offset : nullptr; }

// An exception that nothing catches, and a virtual call that finds no function.
[[rust("terminate($0, $1)")]] [[noreturn]] void __terminate(const char *, const char *);
[[rust("unreachable!(\"a pure virtual function is called\")")]] [[noreturn]] __ANYWHERE void __pure_virtual();

// Exceptions that can meet a handler. The translator writes the ways between.
class [[rust("exception::Caught")]] [[rust_owning]] __exception {
  void *__representation[4];

public:
  [[rust("$self.rethrow()")]] void rethrow();
  [[rust("$self.type_name()")]] const char *type_name() const;
};
template <class _T> [[rust_intrinsic("throw")]] [[rust("exception::throw::<$T0>($0, $1)")]] void __throw(_T, const char *);
template <class _T> [[rust("$0.get::<$T0>($1)")]] _T *__caught_object(__exception &, const char *, _T *);
[[rust("exception::catch()")]] __exception __catch();
[[rust_intrinsic("raise")]] [[rust_unsafe]] [[noreturn]] void __raise();
template <class _T> [[rust("core::mem::forget($0)")]] void __forget(const _T &);
[[rust_intrinsic("may_throw")]] bool __may_throw();
[[rust_intrinsic("is_caught")]] [[rust("false")]] bool __is_caught();

struct [[rust("libc::VaList")]] __va_list {
  void *__representation[2];
  [[rust("$self.next_integer()")]] unsigned long long __next_integer();
  [[rust("$self.next_double()")]] double __next_double();
};

#include <cu2rs/member_pointer.h>

// Gives a `__managed__` variable its memory.
template <class _T> [[rust("managed($symbol0, $1)")]] _T *__manage(_T *&, const typename __same<_T>::type &);

namespace std {
using ::ptrdiff_t;
using ::size_t;
typedef decltype(nullptr) nullptr_t;
}
