// The vector type, and the operators that it shares with marray.
#pragma once

namespace sycl {
inline namespace _V1 {

// Element-wise operators of `Class`, whose elements are `T` and whose comparisons give `Mask`.
#define __USN_LANES_BINARY(Class, Result, op)                                                      \
  friend Result operator op(const Class &, const Class &) { return detail::supplied<Result>(); }   \
  friend Result operator op(const Class &, const T &) { return detail::supplied<Result>(); }       \
  friend Result operator op(const T &, const Class &) { return detail::supplied<Result>(); }
#define __USN_LANES_ARITHMETIC(Class, op)                                                          \
  __USN_LANES_BINARY(Class, Class, op)                                                             \
  Class &operator op##=(const Class &);                                                            \
  Class &operator op##=(const T &);
#define __USN_LANES_OPERATORS(Class, Mask)                                                         \
  __USN_LANES_ARITHMETIC(Class, +) __USN_LANES_ARITHMETIC(Class, -) __USN_LANES_ARITHMETIC(Class, *)  \
  __USN_LANES_ARITHMETIC(Class, /) __USN_LANES_ARITHMETIC(Class, %) __USN_LANES_ARITHMETIC(Class, <<) \
  __USN_LANES_ARITHMETIC(Class, >>) __USN_LANES_ARITHMETIC(Class, &) __USN_LANES_ARITHMETIC(Class, |) \
  __USN_LANES_ARITHMETIC(Class, ^)                                                                 \
  __USN_LANES_BINARY(Class, Mask, &&) __USN_LANES_BINARY(Class, Mask, ||)                          \
  __USN_LANES_BINARY(Class, Mask, <) __USN_LANES_BINARY(Class, Mask, >)                            \
  __USN_LANES_BINARY(Class, Mask, <=) __USN_LANES_BINARY(Class, Mask, >=)                          \
  __USN_LANES_BINARY(Class, Mask, ==) __USN_LANES_BINARY(Class, Mask, !=)                          \
  Class &operator=(const T &);                                                                     \
  T &operator[](std::size_t);                                                                      \
  const T &operator[](std::size_t) const;                                                          \
  Class operator+() const;                                                                         \
  Class operator-() const;                                                                         \
  Class operator~() const;                                                                         \
  Mask operator!() const;                                                                          \
  Class &operator++();                                                                             \
  Class &operator--();                                                                             \
  Class operator++(int);                                                                           \
  Class operator--(int);

struct elem {
  static constexpr int x = 0, y = 1, z = 2, w = 3, r = 0, g = 1, b = 2, a = 3;
  static constexpr int s0 = 0, s1 = 1, s2 = 2, s3 = 3, s4 = 4, s5 = 5, s6 = 6, s7 = 7;
  static constexpr int s8 = 8, s9 = 9, sA = 10, sB = 11, sC = 12, sD = 13, sE = 14, sF = 15;
};

namespace detail {

template <std::size_t Bytes>
using signed_of_size = std::conditional_t<Bytes == 1, std::int8_t, std::conditional_t<Bytes == 2, std::int16_t,
                       std::conditional_t<Bytes == 4, std::int32_t, std::int64_t>>>;

// Three elements take the room of four.
constexpr int stored_lanes(int count) { return count == 3 ? 4 : count; }
constexpr std::size_t lanes_alignment(std::size_t bytes) { return bytes < 64 ? bytes : 64; }

} // namespace detail

#define __USN_LANE(name) T &name(); const T &name() const;
#define __USN_SWIZZLE(name, count) vec<T, count> &name(); const vec<T, count> &name() const;
// Every word of two to four of the letters A, B, C and D that starts with `p`.
#define __USN_SWIZZLES_4(p, A, B, C, D)                                                            \
  __USN_SWIZZLE(p, 3) __USN_SWIZZLE(p##A, 4) __USN_SWIZZLE(p##B, 4) __USN_SWIZZLE(p##C, 4) __USN_SWIZZLE(p##D, 4)
#define __USN_SWIZZLES_3(p, A, B, C, D)                                                            \
  __USN_SWIZZLE(p, 2) __USN_SWIZZLES_4(p##A, A, B, C, D) __USN_SWIZZLES_4(p##B, A, B, C, D)        \
  __USN_SWIZZLES_4(p##C, A, B, C, D) __USN_SWIZZLES_4(p##D, A, B, C, D)
#define __USN_SWIZZLES_2(p, A, B, C, D)                                                            \
  __USN_SWIZZLES_3(p##A, A, B, C, D) __USN_SWIZZLES_3(p##B, A, B, C, D)                            \
  __USN_SWIZZLES_3(p##C, A, B, C, D) __USN_SWIZZLES_3(p##D, A, B, C, D)
#define __USN_SWIZZLES(A, B, C, D)                                                                 \
  __USN_SWIZZLES_2(A, A, B, C, D) __USN_SWIZZLES_2(B, A, B, C, D)                                  \
  __USN_SWIZZLES_2(C, A, B, C, D) __USN_SWIZZLES_2(D, A, B, C, D)

template <class T, int N> class alignas(detail::lanes_alignment(sizeof(T) * detail::stored_lanes(N))) vec {
  using mask = vec<detail::signed_of_size<sizeof(T)>, N>;

public:
  using element_type = T;
  using value_type = T;

  vec() = default;
  // No member reads an element in a constant expression, so the values are not kept.
  explicit constexpr vec(const T &) : lanes{} {}
  template <class A, class B, class... Rest> constexpr vec(const A &, const B &, const Rest &...) : lanes{} {}
  operator detail::only_if<N == 1, T>() const;

  static constexpr std::size_t size() noexcept { return N; }
  static constexpr std::size_t get_count() { return N; }
  static constexpr std::size_t byte_size() noexcept { return sizeof(T) * detail::stored_lanes(N); }
  static constexpr std::size_t get_size() { return byte_size(); }

  template <class To, rounding_mode Mode = rounding_mode::automatic> vec<To, N> convert() const;
  template <class To> To as() const;
  template <class Pointer> void load(std::size_t offset, Pointer);
  template <class Pointer> void store(std::size_t offset, Pointer) const;

  template <int... Lanes> vec<T, sizeof...(Lanes)> &swizzle();
  template <int... Lanes> const vec<T, sizeof...(Lanes)> &swizzle() const;
  __USN_LANE(x) __USN_LANE(y) __USN_LANE(z) __USN_LANE(w) __USN_LANE(r) __USN_LANE(g) __USN_LANE(b) __USN_LANE(a)
  __USN_LANE(s0) __USN_LANE(s1) __USN_LANE(s2) __USN_LANE(s3) __USN_LANE(s4) __USN_LANE(s5) __USN_LANE(s6) __USN_LANE(s7)
  __USN_LANE(s8) __USN_LANE(s9) __USN_LANE(sA) __USN_LANE(sB) __USN_LANE(sC) __USN_LANE(sD) __USN_LANE(sE) __USN_LANE(sF)
  __USN_SWIZZLE(lo, (N + 1) / 2) __USN_SWIZZLE(hi, (N + 1) / 2)
  __USN_SWIZZLE(even, (N + 1) / 2) __USN_SWIZZLE(odd, (N + 1) / 2)
#ifdef SYCL_SIMPLE_SWIZZLES
  __USN_SWIZZLES(x, y, z, w)
  __USN_SWIZZLES(r, g, b, a)
#endif

  __USN_LANES_OPERATORS(vec, mask)

private:
  T lanes[detail::stored_lanes(N)];
};
template <class T, class... Rest> vec(T, Rest...) -> vec<T, 1 + sizeof...(Rest)>;

#define __USN_ALIASES(name, T)                                                                     \
  using name##2 = vec<T, 2>;                                                                       \
  using name##3 = vec<T, 3>;                                                                       \
  using name##4 = vec<T, 4>;                                                                       \
  using name##8 = vec<T, 8>;                                                                       \
  using name##16 = vec<T, 16>;
__USN_ALIASES(char, std::int8_t) __USN_ALIASES(schar, std::int8_t) __USN_ALIASES(uchar, std::uint8_t)
__USN_ALIASES(short, std::int16_t) __USN_ALIASES(ushort, std::uint16_t)
__USN_ALIASES(int, std::int32_t) __USN_ALIASES(uint, std::uint32_t)
__USN_ALIASES(long, std::int64_t) __USN_ALIASES(ulong, std::uint64_t)
__USN_ALIASES(half, half) __USN_ALIASES(float, float) __USN_ALIASES(double, double)
#undef __USN_ALIASES

using schar = signed char;
using uchar = unsigned char;
using ushort = unsigned short;
using uint = unsigned int;
using ulong = unsigned long;

} // namespace _V1
} // namespace sycl
