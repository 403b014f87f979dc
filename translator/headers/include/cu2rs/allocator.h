// The global allocation functions, std::allocator and std::allocator_traits.
#pragma once
#include <cu2rs/iterator.h>
#include <stdlib.h>

namespace std {
enum class align_val_t : size_t {};
}

// They stand in a namespace, so that a program's own do not redeclare them.
namespace __allocation {
[[forwarding]] inline void *operator new(size_t __bytes) { return malloc(__bytes); }
inline void *operator new(size_t __bytes, std::align_val_t __alignment) {
  size_t __step = (size_t)__alignment;
  return aligned_alloc(__step, (__bytes + __step - 1) / __step * __step);
}
[[forwarding]] inline void operator delete(void *__memory) { free(__memory); }
[[forwarding]] inline void operator delete(void *__memory, size_t) { free(__memory); }
[[forwarding]] inline void operator delete(void *__memory, std::align_val_t) { free(__memory); }
[[forwarding]] inline void operator delete(void *__memory, size_t, std::align_val_t) { free(__memory); }
}
using namespace __allocation;

namespace std {
template <class _T> struct allocator {
  __CONTAINER_TYPES(_T)
  typedef true_type propagate_on_container_move_assignment, is_always_equal;
  template <class _U> struct rebind { typedef allocator<_U> other; };

  allocator() = default;
  template <class _U> [[forwarding]] allocator(const allocator<_U> &) {}
  _T *allocate(size_t __count) { return (_T *)__allocation::operator new(__count * sizeof(_T), align_val_t(alignof(_T))); }
  void deallocate(_T *__memory, size_t) { free(__memory); }
  template <class _U, class... _V> void construct(_U *__place, _V &&...__argument) { ::new ((void *)__place) _U(std::forward<_V>(__argument)...); }
  template <class _U> void destroy(_U *__object) { __object->~_U(); }
};
template <class _T, class _U> [[forwarding]] bool operator==(const allocator<_T> &, const allocator<_U> &) { return true; }
template <class _T, class _U> [[forwarding]] bool operator!=(const allocator<_T> &, const allocator<_U> &) { return false; }

// `name<A>::type` is the allocator's member of that name, or else the default.
#define __ALLOCATOR_TYPE(name, ...)                                                       \
  template <class _A, class = void> struct __##name { typedef __VA_ARGS__ type; };        \
  template <class _A> struct __##name<_A, void_t<typename _A::name>> { typedef typename _A::name type; };
__ALLOCATOR_TYPE(propagate_on_container_copy_assignment, false_type)
__ALLOCATOR_TYPE(propagate_on_container_move_assignment, false_type)
__ALLOCATOR_TYPE(propagate_on_container_swap, false_type)
__ALLOCATOR_TYPE(is_always_equal, bool_constant<__is_empty(_A)>)

template <class _A, class _U> struct __with_element;
template <template <class...> class _A, class _T, class... _V, class _U> struct __with_element<_A<_T, _V...>, _U> { typedef _A<_U, _V...> type; };
template <class _A, class _U, class = void> struct __rebound : __with_element<_A, _U> {};
template <class _A, class _U> struct __rebound<_A, _U, void_t<typename _A::template rebind<_U>::other>> {
  typedef typename _A::template rebind<_U>::other type;
};

// Whether the allocator has a method that takes these arguments.
#define __ALLOCATOR_METHOD(name)                                                  \
  template <class _Void, class _A, class... _V> struct __has_##name : false_type {}; \
  template <class _A, class... _V>                                                \
  struct __has_##name<void_t<decltype(declval<_A &>().name(declval<_V>()...))>, _A, _V...> : true_type {};
__ALLOCATOR_METHOD(construct)
__ALLOCATOR_METHOD(destroy)
__ALLOCATOR_METHOD(select_on_container_copy_construction)

template <class _A> struct allocator_traits {
  __CONTAINER_TYPES(typename _A::value_type)
  typedef _A allocator_type;
  typedef typename __propagate_on_container_copy_assignment<_A>::type propagate_on_container_copy_assignment;
  typedef typename __propagate_on_container_move_assignment<_A>::type propagate_on_container_move_assignment;
  typedef typename __propagate_on_container_swap<_A>::type propagate_on_container_swap;
  typedef typename __is_always_equal<_A>::type is_always_equal;
  template <class _U> using rebind_alloc = typename __rebound<_A, _U>::type;
  template <class _U> using rebind_traits = allocator_traits<rebind_alloc<_U>>;

  [[forwarding]] static pointer allocate(_A &__from, size_t __count) { return __from.allocate(__count); }
  [[forwarding]] static void deallocate(_A &__from, pointer __memory, size_t __count) { __from.deallocate(__memory, __count); }
  template <class _U, class... _V> [[forwarding]] static void construct(_A &__from, _U *__place, _V &&...__argument) {
    if constexpr (__has_construct<void, _A, _U *, _V...>::value) __from.construct(__place, std::forward<_V>(__argument)...);
    else ::new ((void *)__place) _U(std::forward<_V>(__argument)...);
  }
  template <class _U> [[forwarding]] static void destroy(_A &__from, _U *__object) {
    if constexpr (__has_destroy<void, _A, _U *>::value) __from.destroy(__object); else __object->~_U();
  }
  [[forwarding]] static _A select_on_container_copy_construction(const _A &__from) {
    if constexpr (__has_select_on_container_copy_construction<void, const _A>::value) return __from.select_on_container_copy_construction();
    else return __from;
  }
};

// The last parameter of a container that has no form for an allocator of the program's.
#define __ONLY_STANDARD_ALLOCATOR(...) \
  static_assert(__is_same(_Allocator, allocator<__VA_ARGS__>), "only a vector can have an allocator other than std::allocator");
}
