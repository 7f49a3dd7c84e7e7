// Ranges and indices: range, id, nd_range and item.
#pragma once

namespace sycl {
inline namespace _V1 {

template <int Dimensions = 1> class range;
template <int Dimensions = 1> class id;
template <int Dimensions = 1, bool WithOffset = true> class item;

namespace detail {

template <int Dimensions> class coordinates {
public:
  static constexpr int dimensions = Dimensions;
  std::size_t get(int dimension) const;
  std::size_t &operator[](int dimension);
  std::size_t operator[](int dimension) const;

private:
  std::size_t values[Dimensions];
};

template <class T> using if_integer = require<std::is_integral_v<T> || std::is_enum_v<T>>;

} // namespace detail

// A number is taken as it is, so that it fits better here than in the built-in operator.
#define __USN_INDEX_BINARY(Class, Result, op)                                                      \
  friend Result operator op(const Class &, const Class &) { return detail::supplied<Result>(); }   \
  template <class T, detail::if_integer<T> = 0>                                                    \
  friend Result operator op(const Class &, const T &) { return detail::supplied<Result>(); }       \
  template <class T, detail::if_integer<T> = 0>                                                    \
  friend Result operator op(const T &, const Class &) { return detail::supplied<Result>(); }
#define __USN_INDEX_ARITHMETIC(Class, op)                                                          \
  __USN_INDEX_BINARY(Class, Class, op)                                                             \
  Class &operator op##=(const Class &);                                                            \
  Class &operator op##=(const std::size_t &);
#define __USN_INDEX_MEMBERS(Class)                                                                 \
  Class();                                                                                         \
  template <int N = Dimensions, detail::require<N == 1> = 0> Class(std::size_t);                   \
  template <int N = Dimensions, detail::require<N == 2> = 0> Class(std::size_t, std::size_t);      \
  template <int N = Dimensions, detail::require<N == 3> = 0> Class(std::size_t, std::size_t, std::size_t); \
  __USN_INDEX_ARITHMETIC(Class, +) __USN_INDEX_ARITHMETIC(Class, -) __USN_INDEX_ARITHMETIC(Class, *)  \
  __USN_INDEX_ARITHMETIC(Class, /) __USN_INDEX_ARITHMETIC(Class, %) __USN_INDEX_ARITHMETIC(Class, <<) \
  __USN_INDEX_ARITHMETIC(Class, >>) __USN_INDEX_ARITHMETIC(Class, &) __USN_INDEX_ARITHMETIC(Class, |) \
  __USN_INDEX_ARITHMETIC(Class, ^)                                                                 \
  __USN_INDEX_BINARY(Class, Class, &&) __USN_INDEX_BINARY(Class, Class, ||)                        \
  __USN_INDEX_BINARY(Class, Class, <) __USN_INDEX_BINARY(Class, Class, >)                          \
  __USN_INDEX_BINARY(Class, Class, <=) __USN_INDEX_BINARY(Class, Class, >=)                        \
  __USN_INDEX_BINARY(Class, bool, ==) __USN_INDEX_BINARY(Class, bool, !=)                          \
  Class operator+() const;                                                                         \
  Class operator-() const;                                                                         \
  Class &operator++();                                                                             \
  Class &operator--();                                                                             \
  Class operator++(int);                                                                           \
  Class operator--(int);

template <int Dimensions> class range : public detail::coordinates<Dimensions> {
public:
  __USN_INDEX_MEMBERS(range)
  std::size_t size() const;
};
range(std::size_t) -> range<1>;
range(std::size_t, std::size_t) -> range<2>;
range(std::size_t, std::size_t, std::size_t) -> range<3>;

template <int Dimensions> class id : public detail::coordinates<Dimensions> {
public:
  __USN_INDEX_MEMBERS(id)
  id(const range<Dimensions> &);
  template <bool WithOffset> id(const item<Dimensions, WithOffset> &);
  operator detail::only_if<Dimensions == 1, std::size_t>() const;
};
id(std::size_t) -> id<1>;
id(std::size_t, std::size_t) -> id<2>;
id(std::size_t, std::size_t, std::size_t) -> id<3>;

#undef __USN_INDEX_MEMBERS
#undef __USN_INDEX_ARITHMETIC
#undef __USN_INDEX_BINARY

template <int Dimensions = 1> class nd_range {
public:
  static constexpr int dimensions = Dimensions;
  nd_range();
  nd_range(range<Dimensions> global, range<Dimensions> local);
  nd_range(range<Dimensions> global, range<Dimensions> local, id<Dimensions> offset);
  range<Dimensions> get_global_range() const;
  range<Dimensions> get_local_range() const;
  range<Dimensions> get_group_range() const;
  id<Dimensions> get_offset() const;
  bool operator==(const nd_range &) const;
  bool operator!=(const nd_range &) const;

private:
  std::size_t state[3 * Dimensions];
};

template <int Dimensions, bool WithOffset> class item {
public:
  static constexpr int dimensions = Dimensions;
  item() = delete;
  id<Dimensions> get_id() const;
  std::size_t get_id(int dimension) const;
  std::size_t operator[](int dimension) const;
  range<Dimensions> get_range() const;
  std::size_t get_range(int dimension) const;
  id<Dimensions> get_offset() const;
  std::size_t get_linear_id() const;
  operator detail::only_if<Dimensions == 1, std::size_t>() const;
  template <bool From = WithOffset, detail::require<!From> = 0> operator item<Dimensions, true>() const;
  bool operator==(const item &) const;
  bool operator!=(const item &) const;

private:
  std::size_t state[(WithOffset ? 3 : 2) * Dimensions];
};

} // namespace _V1
} // namespace sycl
