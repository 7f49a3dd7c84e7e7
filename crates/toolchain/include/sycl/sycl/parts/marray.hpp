// The math array type.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class T, std::size_t N> class marray {
  using mask = marray<bool, N>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using iterator = T *;
  using const_iterator = const T *;

  // No member reads an element in a constant expression, so the values are not kept.
  constexpr marray() : lanes{} {}
  explicit constexpr marray(const T &) : lanes{} {}
  template <class A, class B, class... Rest> constexpr marray(const A &, const B &, const Rest &...) : lanes{} {}
  operator detail::only_if<N == 1, T>() const;

  static constexpr std::size_t size() noexcept { return N; }
  T *begin();
  T *end();
  const T *begin() const;
  const T *end() const;

  __USN_LANES_OPERATORS(marray, mask)

private:
  T lanes[N];
};
template <class T, class... Rest> marray(T, Rest...) -> marray<T, 1 + sizeof...(Rest)>;

#define __USN_ALIASES(name, T)                                                                     \
  using m##name##2 = marray<T, 2>;                                                                 \
  using m##name##3 = marray<T, 3>;                                                                 \
  using m##name##4 = marray<T, 4>;                                                                 \
  using m##name##8 = marray<T, 8>;                                                                 \
  using m##name##16 = marray<T, 16>;
__USN_ALIASES(bool, bool) __USN_ALIASES(char, std::int8_t) __USN_ALIASES(uchar, std::uint8_t)
__USN_ALIASES(short, std::int16_t) __USN_ALIASES(ushort, std::uint16_t)
__USN_ALIASES(int, std::int32_t) __USN_ALIASES(uint, std::uint32_t)
__USN_ALIASES(long, std::int64_t) __USN_ALIASES(ulong, std::uint64_t)
__USN_ALIASES(half, half) __USN_ALIASES(float, float) __USN_ALIASES(double, double)
#undef __USN_ALIASES

} // namespace _V1
} // namespace sycl
