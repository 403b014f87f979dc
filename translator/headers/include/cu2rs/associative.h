// The members of sets and maps. Each expects the key type `_K`, and `value_type` and the iterators.
#pragma once
#include <cu2rs/cursor.h>
#include <cu2rs/order.h>

namespace std {
#define __LOOKUP(name)                                    \
  __READS("$self." #name "(&$0)") iterator name(const _K &); \
  [[rust("$self." #name "(&$0)")]] const_iterator name(const _K &) const;

// `insert_one`, `extend` and `with` are Rust's methods that add one element, add many, and build.
#define __KEYED_MEMBERS(name, Inserted, insert_one, extend, with)                                             \
  typedef _K key_type;                                                                                                  \
  __LINKED_MEMBERS(name)                                                                                                \
  __LOOKUP(find)                                                                                                        \
  __READS("$self.equal_range(&$0)") pair<iterator, iterator> equal_range(const _K &);                                   \
  [[rust("$self.equal_range(&$0)")]] pair<const_iterator, const_iterator> equal_range(const _K &) const;                \
  [[rust("$self.count(&$0)")]] size_t count(const _K &) const;                                                          \
  [[rust("$self.contains(&$0)")]] bool contains(const _K &) const;                                                      \
  [[rust("$self.remove(&$0)")]] size_t erase(const _K &);                                                               \
  [[rust("$self." insert_one "($0)")]] __UNBRACKET Inserted insert(value_type);                                         \
  [[rust("$self." extend "($list0)")]] void insert(initializer_list<value_type>);                                       \
  [[rust("$self." extend "($0)")]] void __extend(vector<value_type>);                                                   \
  [[rust("$0." with "($1)")]] static name __with(name, vector<value_type>);                                             \
  template <__ITERATOR(_I)> [[forwarding]] void insert(_I __first, _I __last) { __extend(std::__collect<value_type>(__first, __last)); } \
  template <class... _A> [[forwarding]] __UNBRACKET Inserted emplace(_A &&...__argument) {                              \
    return insert(value_type(std::forward<_A>(__argument)...));                                                         \
  }
// A hint cannot change where an element with a key of its own goes.
#define __UNIQUE_MEMBERS(name)                                                                                 \
  __KEYED_MEMBERS(name, (pair<iterator, bool>), "insert", "extend", "with")                          \
  [[rust("$self.insert($1).first")]] [[rust_statement("$self.insert($1)")]] iterator insert(const_iterator, value_type); \
  template <class... _A> [[forwarding]] iterator emplace_hint(const_iterator __hint, _A &&...__argument) {     \
    return insert(__hint, value_type(std::forward<_A>(__argument)...));                                        \
  }
#define __MULTIPLE_MEMBERS(name) __KEYED_MEMBERS(name, (iterator), "add", "add_all", "with_all")

#define __SET_TYPES                        \
  __ONLY_STANDARD_ALLOCATOR(_K)            \
  __CONTAINER_TYPES(_K)                    \
  typedef __cursor<const _K> iterator;     \
  typedef __cursor<const _K> const_iterator;
#define __MAP_TYPES                                   \
  __ONLY_STANDARD_ALLOCATOR(pair<const _K, _V>)       \
  __CONTAINER_TYPES(pair<const _K, _V>)               \
  typedef _V mapped_type;                             \
  typedef __cursor<value_type> iterator;              \
  typedef __cursor<const value_type> const_iterator;
#define __MAP_ALLOCATOR class _Allocator = allocator<pair<const _K, _V>>
// Deduces a map's key and value from a range of pairs.
#define __MAP_GUIDE(name) \
  template <class _I> name(_I, _I) -> name<remove_const_t<typename __value_of<_I>::first_type>, typename __value_of<_I>::second_type>;

#define __VALUE_OF_KEY                                     \
  {                                                        \
    if (!contains(__key)) throw out_of_range("map::at");   \
    return find(__key)->second;                            \
  }
#define __MAP_MEMBERS                                                                                       \
  __POINTS("$self.entry(&$0, || $default1)") [[rust_statement("$self.entry(&$0, || $default1)")]] [[rust_changes]] \
  _V &operator[](const _K &);                                                                               \
  [[rust_accessor]] __POINTS("$self.at(&$0)") [[rust_throws]] _V &at(const _K &__key) __VALUE_OF_KEY                        \
  __POINTS_TO_CONST("$self.at(&$0)") [[rust_throws]] const _V &at(const _K &__key) const __VALUE_OF_KEY                     \
  [[rust("$self.insert_or_assign($0, $1)")]] pair<iterator, bool> insert_or_assign(_K, _V);                 \
  template <class... _A> pair<iterator, bool> try_emplace(const _K &__key, _A &&...__argument) {            \
    iterator __found = find(__key);                                                                         \
    if (__found != end()) return pair<iterator, bool>(__found, false);                                      \
    return insert(value_type(__key, _V(std::forward<_A>(__argument)...)));                                  \
  }

#define __SORTED_MEMBERS(name, Rust)                                                                                        \
  size_t __representation[6];                                                                                               \
  typedef _C key_compare;                                                                                                   \
  [[rust(Rust "::new($0)")]] static name __empty(__order<_K>);                                                              \
  [[forwarding]] name() : name(_C()) {}                                                                                     \
  [[forwarding]] explicit name(_C __less) : name(__empty(__order<_K>::__of(__less))) {}                                     \
  [[forwarding]] name(initializer_list<value_type> __list, _C __less = _C()) : name(__with(name(__less), __list)) {}        \
  template <__ITERATOR(_I)> [[forwarding]] name(_I __first, _I __last, _C __less = _C())                                    \
      : name(__with(name(__less), std::__collect<value_type>(__first, __last))) {}                                          \
  __LOOKUP(lower_bound)                                                                                                     \
  __LOOKUP(upper_bound)
}
