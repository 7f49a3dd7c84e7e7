// Atomic references and fences, and the atomic class of SYCL 1.2.1.
#pragma once

namespace sycl {
inline namespace _V1 {

void atomic_fence(memory_order, memory_scope);

template <class T, memory_order Order, memory_scope Scope,
          access::address_space Space = access::address_space::generic_space>
class atomic_ref {
public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr memory_order default_read_modify_write_order = Order;
  static constexpr memory_scope default_scope = Scope;

  explicit atomic_ref(T &);
  bool is_lock_free() const;
  void store(T, memory_order = Order, memory_scope = Scope) const;
  T load(memory_order = Order, memory_scope = Scope) const;
  T exchange(T, memory_order = Order, memory_scope = Scope) const;
  bool compare_exchange_weak(T &, T, memory_order = Order, memory_scope = Scope) const;
  bool compare_exchange_weak(T &, T, memory_order, memory_order, memory_scope = Scope) const;
  bool compare_exchange_strong(T &, T, memory_order = Order, memory_scope = Scope) const;
  bool compare_exchange_strong(T &, T, memory_order, memory_order, memory_scope = Scope) const;
  T fetch_add(difference_type, memory_order = Order, memory_scope = Scope) const;
  T fetch_sub(difference_type, memory_order = Order, memory_scope = Scope) const;
  T fetch_and(T, memory_order = Order, memory_scope = Scope) const;
  T fetch_or(T, memory_order = Order, memory_scope = Scope) const;
  T fetch_xor(T, memory_order = Order, memory_scope = Scope) const;
  T fetch_min(T, memory_order = Order, memory_scope = Scope) const;
  T fetch_max(T, memory_order = Order, memory_scope = Scope) const;

  operator T() const;
  T operator=(T) const;
  T operator+=(difference_type) const;
  T operator-=(difference_type) const;
  T operator&=(T) const;
  T operator|=(T) const;
  T operator^=(T) const;
  T operator++() const;
  T operator--() const;
  T operator++(int) const;
  T operator--(int) const;

private:
  T *address;
};

template <class T, access::address_space Space = access::address_space::global_space> class atomic {
public:
  template <class U, access::decorated Decorated> atomic(multi_ptr<U, Space, Decorated>);
  void store(T, memory_order = memory_order::relaxed);
  T load(memory_order = memory_order::relaxed) const;
  T exchange(T, memory_order = memory_order::relaxed);
  bool compare_exchange_strong(T &, T, memory_order = memory_order::relaxed, memory_order = memory_order::relaxed);
  T fetch_add(T, memory_order = memory_order::relaxed);
  T fetch_sub(T, memory_order = memory_order::relaxed);
  T fetch_and(T, memory_order = memory_order::relaxed);
  T fetch_or(T, memory_order = memory_order::relaxed);
  T fetch_xor(T, memory_order = memory_order::relaxed);
  T fetch_min(T, memory_order = memory_order::relaxed);
  T fetch_max(T, memory_order = memory_order::relaxed);

private:
  T *address;
};

#define __USN_ATOMIC(Result, name)                                                                 \
  template <class T, access::address_space Space>                                                  \
  Result atomic_##name(atomic<T, Space>, T, memory_order = memory_order::relaxed);
__USN_ATOMIC(void, store) __USN_ATOMIC(T, exchange) __USN_ATOMIC(T, fetch_add) __USN_ATOMIC(T, fetch_sub)
__USN_ATOMIC(T, fetch_and) __USN_ATOMIC(T, fetch_or) __USN_ATOMIC(T, fetch_xor) __USN_ATOMIC(T, fetch_min)
__USN_ATOMIC(T, fetch_max)
#undef __USN_ATOMIC
template <class T, access::address_space Space> T atomic_load(atomic<T, Space>, memory_order = memory_order::relaxed);

} // namespace _V1
} // namespace sycl
