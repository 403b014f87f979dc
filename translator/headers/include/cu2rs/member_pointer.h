// What `M C::*` stands for. The class of a pointer to a `const` method is `const C`.
#pragma once

// The object in `pointer(object)`, which may also be given by its address or its owner.
template <class _C, class _O> [[forwarding]] __ANYWHERE auto &__object_of(_O &&__given) {
  if constexpr (__is_convertible(_O &, const _C &)) return __given; else return *__given;
}

template <bool> struct __only_if {};
template <> struct __only_if<true> { typedef void type; };

template <class _M, class _C> struct __member_pointer {
  // One more than the field's offset, so that zero is null.
  size_t __position;

  __member_pointer() = default;
  [[forwarding]] constexpr __member_pointer(decltype(nullptr)) : __position(0) {}
  template <class _N, class _Base, class = typename __only_if<__is_convertible(_C *, _Base *) && __is_convertible(_N *, _M *)>::type>
  __ANYWHERE __member_pointer(__member_pointer<_N, _Base> __other) : __position(__other.__position) {
    // Any address but null tells where the base lies.
    if (__position) __position += (size_t) static_cast<const _Base *>((_C *)alignof(_C)) - alignof(_C);
  }

  __ANYWHERE _M &__field(_C &__object) const { return *(_M *)((char *)&__object + (__position - 1)); }
  __ANYWHERE const _M &__field(const _C &__object) const { return *(const _M *)((const char *)&__object + (__position - 1)); }
  template <class _O> __ANYWHERE auto &operator()(_O &&__object) const { return __field(__object_of<_C>(__object)); }
  [[forwarding]] constexpr explicit operator bool() const { return __position != 0; }
  [[forwarding]] constexpr bool operator==(__member_pointer __other) const { return __position == __other.__position; }
  [[forwarding]] constexpr bool operator!=(__member_pointer __other) const { return __position != __other.__position; }
};

template <class _R, class... _A, class _C> struct __member_pointer<_R(_A...), _C> {
  _R (*__method)(_C &, _A...);

  __member_pointer() = default;
  [[forwarding]] constexpr __member_pointer(decltype(nullptr)) : __method(nullptr) {}

  template <class _O> __ANYWHERE _R operator()(_O &&__object, _A... __argument) const {
    return __method(__object_of<_C>(__object), static_cast<_A &&>(__argument)...);
  }
  [[forwarding]] constexpr explicit operator bool() const { return __method != nullptr; }
  [[forwarding]] constexpr bool operator==(__member_pointer __other) const { return __method == __other.__method; }
  [[forwarding]] constexpr bool operator!=(__member_pointer __other) const { return __method != __other.__method; }
};
