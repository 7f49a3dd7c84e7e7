// Pointers that know their address space, and span.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
class [[__sycl_detail__::sycl_type(multi_ptr)]] multi_ptr {
public:
  static constexpr bool is_decorated = Decorated == access::decorated::yes;
  static constexpr access::address_space address_space = Space;
  using value_type = T;
  using element_type = T;
  using pointer = T *;
  using reference = std::add_lvalue_reference_t<T>;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  multi_ptr();
  multi_ptr(T *);
  multi_ptr(std::nullptr_t);
  template <class Accessor, class = decltype(std::declval<const Accessor &>().get_pointer())>
  multi_ptr(const Accessor &);
  template <class U, access::decorated Other> multi_ptr(const multi_ptr<U, Space, Other> &);

  reference operator*() const;
  T *operator->() const;
  T *get() const;
  T *get_raw() const;
  T *get_decorated() const;
  operator T *() const;
  void prefetch(std::size_t count) const;

  multi_ptr &operator++();
  multi_ptr &operator--();
  multi_ptr operator++(int);
  multi_ptr operator--(int);
  multi_ptr &operator+=(difference_type);
  multi_ptr &operator-=(difference_type);
  template <class N, detail::require<std::is_convertible_v<N, difference_type>> = 0> multi_ptr operator+(N) const;
  template <class N, detail::require<std::is_convertible_v<N, difference_type>> = 0> multi_ptr operator-(N) const;

private:
  T *address;
};

#define __USN_POINTER(space)                                                                       \
  template <class T, access::decorated Decorated = access::decorated::legacy>                      \
  using space##_ptr = multi_ptr<T, access::address_space::space##_space, Decorated>;               \
  template <class T> using raw_##space##_ptr = space##_ptr<T, access::decorated::no>;              \
  template <class T> using decorated_##space##_ptr = space##_ptr<T, access::decorated::yes>;
__USN_POINTER(global) __USN_POINTER(local) __USN_POINTER(private) __USN_POINTER(constant) __USN_POINTER(generic)
#undef __USN_POINTER

template <access::address_space Space, access::decorated Decorated, class T>
multi_ptr<T, Space, Decorated> address_space_cast(T *);
template <class T, access::address_space Space, access::decorated Decorated = access::decorated::legacy>
multi_ptr<T, Space, Decorated> make_ptr(T *);

inline constexpr std::size_t dynamic_extent = SIZE_MAX;

template <class T, std::size_t Extent = dynamic_extent> class span {
public:
  static constexpr std::size_t extent = Extent;
  using element_type = T;
  using value_type = std::remove_cv_t<T>;
  using iterator = T *;

  span();
  span(T *first, std::size_t count);
  span(T *first, T *last);
  template <class Container, class = decltype(std::data(std::declval<Container &>()))> span(Container &);
  T &operator[](std::size_t) const;
  T &front() const;
  T &back() const;
  T *data() const;
  T *begin() const;
  T *end() const;
  bool empty() const;
  std::size_t size() const;
  std::size_t size_bytes() const;
  span<T> first(std::size_t count) const;
  span<T> last(std::size_t count) const;
  span<T> subspan(std::size_t offset, std::size_t count = dynamic_extent) const;

private:
  T *state[Extent == dynamic_extent ? 2 : 1];
};
template <class T, std::size_t N> span(T (&)[N]) -> span<T, N>;
template <class T, std::size_t N> span(std::array<T, N> &) -> span<T, N>;
template <class Container> span(Container &) -> span<typename Container::value_type>;

} // namespace _V1
} // namespace sycl
