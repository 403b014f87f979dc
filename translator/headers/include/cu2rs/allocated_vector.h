// A std::vector with an allocator of the program's, such as one for managed or pinned memory.
//
// It is translated with the program, and asks its allocator for the same sizes, in the same order, as libstdc++'s does.
#pragma once
#include <cu2rs/algorithm_base.h>
#include <cu2rs/allocator.h>

#define __VECTOR_RANGE "vector::_M_range_check: __n (which is %zu) >= this->size() (which is %zu)"

namespace std {
template <class _T, class _A = allocator<_T>> class vector {
  typedef typename __rebound<_A, _T>::type _Source;
  typedef allocator_traits<_Source> _Traits;

  _Source __source;
  _T *__elements = nullptr;
  size_t __length = 0, __room = 0;

  _T *__allocate(size_t __count) { return __count == 0 ? nullptr : _Traits::allocate(__source, __count); }
  void __truncate(size_t __count) {
    for (size_t __i = __count; __i < __length; __i++) _Traits::destroy(__source, __elements + __i);
    __length = __count;
  }
  // Ends the elements, gives their memory back, and takes other memory with `__count` elements in its place.
  void __replace(_T *__memory, size_t __count, size_t __capacity) {
    __truncate(0);
    if (__elements) _Traits::deallocate(__source, __elements, __room);
    __elements = __memory;
    __length = __count;
    __room = __capacity;
  }
  void __move_to(_T *__memory, size_t __count, size_t __capacity) {
    for (size_t __i = 0; __i < __length; __i++) _Traits::construct(__source, __memory + __i, std::move(__elements[__i]));
    __replace(__memory, __count, __capacity);
  }
  // Adds `__count` elements, each of which `__make` constructs. It may read the old ones.
  template <class _F> void __append(size_t __count, _F __make) {
    size_t __total = __length + __count;
    size_t __capacity = __total <= __room ? __room : __length + std::max(__length, __count);
    _T *__memory = __capacity == __room ? __elements : __allocate(__capacity);
    for (size_t __i = __length; __i < __total; __i++) __make(__memory + __i);
    if (__capacity == __room) __length = __total; else __move_to(__memory, __total, __capacity);
  }
  template <class _I> void __append_range(_I __first, _I __last) {
    typedef typename iterator_traits<_I>::iterator_category _Kind;
    if constexpr (__is_same(_Kind, input_iterator_tag)) {
      for (; __first != __last; ++__first) emplace_back(*__first);
    } else {
      __append(std::distance(__first, __last), [&](_T *__place) { _Traits::construct(__source, __place, *__first), (void)++__first; });
    }
  }
  // Empties the vector, and gives it room for exactly `__count` elements if it has less.
  void __restart(size_t __count) {
    if (__count > __room) __replace(__allocate(__count), 0, __count); else __truncate(0);
  }
  void __take(vector &__other) {
    __replace(__other.__elements, __other.__length, __other.__room);
    __other.__elements = nullptr;
    __other.__length = __other.__room = 0;
  }
  bool __shares_memory_with(const vector &__other) const {
    if constexpr (_Traits::is_always_equal::value) return true; else return __source == __other.__source;
  }

public:
  __CONTAINER_TYPES(_T)
  typedef _A allocator_type;
  typedef _T *iterator;
  typedef const _T *const_iterator;

  vector() : __source() {}
  explicit vector(const _A &__from) : __source(__from) {}
  explicit vector(size_t __count, const _A &__from = _A()) : __source(__from) { resize(__count); }
  vector(size_t __count, const _T &__value, const _A &__from = _A()) : __source(__from) { resize(__count, __value); }
  vector(initializer_list<_T> __values, const _A &__from = _A()) : __source(__from) { __append_range(__values.begin(), __values.end()); }
  template <__ITERATOR(_I)> vector(_I __first, _I __last, const _A &__from = _A()) : __source(__from) { __append_range(__first, __last); }
  vector(const vector &__other) : __source(_Traits::select_on_container_copy_construction(__other.__source)) {
    __append_range(__other.begin(), __other.end());
  }
  vector(vector &&__other) : __source(std::move(__other.__source)) { __take(__other); }
  template <class _D, class = typename _D::__on_device> vector(const _D &__other) : __source() { *this = __other; }
  ~vector() { __replace(nullptr, 0, 0); }

  vector &operator=(const vector &__other) {
    if (this == &__other) return *this;
    if constexpr (_Traits::propagate_on_container_copy_assignment::value) {
      if (!__shares_memory_with(__other)) __replace(nullptr, 0, 0);
      __source = __other.__source;
    }
    assign(__other.begin(), __other.end());
    return *this;
  }
  vector &operator=(vector &&__other) {
    if (this == &__other) return *this;
    if constexpr (_Traits::propagate_on_container_move_assignment::value) {
      __take(__other);
      __source = std::move(__other.__source);
    } else if (__shares_memory_with(__other)) {
      __take(__other);
    } else {
      __restart(__other.__length);
      for (_T &__each : __other) push_back(std::move(__each));
      __other.clear();
    }
    return *this;
  }
  vector &operator=(initializer_list<_T> __values) { return assign(__values), *this; }
  template <class _D, class = typename _D::__on_device> vector &operator=(const _D &__other) {
    resize(__other.size());
    __other.__copy_to(data());
    return *this;
  }

  _A get_allocator() const { return _A(__source); }
  [[forwarding]] size_t size() const { return __length; }
  [[forwarding]] size_t capacity() const { return __room; }
  [[forwarding]] bool empty() const { return __length == 0; }

#define __ALLOCATED_ELEMENTS(qualifier)                                                                       \
  [[forwarding]] qualifier _T &operator[](size_t __index) qualifier { return __elements[__index]; }           \
  qualifier _T &at(size_t __index) qualifier { return __elements[__CHECKED(__index, __length, __VECTOR_RANGE)]; } \
  [[forwarding]] qualifier _T &front() qualifier { return __elements[0]; }                                    \
  [[forwarding]] qualifier _T &back() qualifier { return __elements[__length - 1]; }                          \
  [[forwarding]] qualifier _T *data() qualifier { return __elements; }                                        \
  [[forwarding]] qualifier _T *begin() qualifier { return __elements; }                                       \
  [[forwarding]] qualifier _T *end() qualifier { return __elements + __length; }
  __ALLOCATED_ELEMENTS()
  __ALLOCATED_ELEMENTS(const)
  __DERIVED_ITERATORS

  template <class... _V> _T &emplace_back(_V &&...__argument) {
    __append(1, [&](_T *__place) { _Traits::construct(__source, __place, std::forward<_V>(__argument)...); });
    return back();
  }
  [[forwarding]] void push_back(const _T &__value) { emplace_back(__value); }
  [[forwarding]] void push_back(_T &&__value) { emplace_back(std::move(__value)); }
  void pop_back() { __truncate(__length - 1); }
  [[forwarding]] void clear() { __truncate(0); }
  void resize(size_t __count) {
    if (__count <= __length) __truncate(__count);
    else __append(__count - __length, [&](_T *__place) { _Traits::construct(__source, __place); });
  }
  void resize(size_t __count, const _T &__value) {
    if (__count <= __length) __truncate(__count);
    else __append(__count - __length, [&](_T *__place) { _Traits::construct(__source, __place, __value); });
  }
  void reserve(size_t __count) {
    if (__count > __room) __move_to(__allocate(__count), __length, __count);
  }
  void shrink_to_fit() {
    if (__length < __room) __move_to(__allocate(__length), __length, __length);
  }
  void assign(size_t __count, _T __value) { __restart(__count), resize(__count, __value); }
  void assign(initializer_list<_T> __values) { assign(__values.begin(), __values.end()); }
  template <__ITERATOR(_I)> void assign(_I __first, _I __last) {
    if constexpr (__is_same(typename iterator_traits<_I>::iterator_category, input_iterator_tag)) clear();
    else __restart(std::distance(__first, __last));
    __append_range(__first, __last);
  }

#define __INSERTION(...)                                          \
  {                                                               \
    size_t __index = __position - __elements, __added = __length; \
    __VA_ARGS__;                                                  \
    std::__rotate(begin() + __index, begin() + __added, end());   \
    return begin() + __index;                                     \
  }
  template <class... _V> _T *emplace(const _T *__position, _V &&...__argument) __INSERTION(emplace_back(std::forward<_V>(__argument)...))
  _T *insert(const _T *__position, size_t __count, const _T &__value) __INSERTION(resize(__length + __count, __value))
  template <__ITERATOR(_I)> _T *insert(const _T *__position, _I __first, _I __last) __INSERTION(__append_range(__first, __last))
  [[forwarding]] _T *insert(const _T *__position, const _T &__value) { return emplace(__position, __value); }
  [[forwarding]] _T *insert(const _T *__position, _T &&__value) { return emplace(__position, std::move(__value)); }
  _T *insert(const _T *__position, initializer_list<_T> __values) { return insert(__position, __values.begin(), __values.end()); }
  _T *erase(const _T *__first, const _T *__last) {
    _T *__gap = const_cast<_T *>(__first);
    if (__first != __last) __truncate(std::move(const_cast<_T *>(__last), end(), __gap) - __elements);
    return __gap;
  }
  [[forwarding]] _T *erase(const _T *__position) { return erase(__position, __position + 1); }
  void swap(vector &__other) {
    std::swap(__elements, __other.__elements), std::swap(__length, __other.__length), std::swap(__room, __other.__room);
    if constexpr (_Traits::propagate_on_container_swap::value) std::swap(__source, __other.__source);
  }
};
}
