// The 16-bit floating-point type.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace detail::half_impl {

class half {
public:
  half() = default;
  constexpr half(const float &value) : bits(__builtin_bit_cast(std::uint16_t, static_cast<_Float16>(value))) {}
  operator float() const;
  half &operator+=(const half &);
  half &operator-=(const half &);
  half &operator*=(const half &);
  half &operator/=(const half &);
  half &operator++();
  half &operator--();
  half operator++(int);
  half operator--(int);
  half operator-() const;

private:
  std::uint16_t bits;
};

// With an integer the result is a half; with a wider floating-point type, that type.
template <class T>
using mixed = std::enable_if_t<std::is_arithmetic_v<T>, std::conditional_t<std::is_integral_v<T>, half, T>>;

#define __USN_HALF_ARITHMETIC(op)                                                                  \
  half operator op(half, half);                                                                    \
  template <class T> mixed<T> operator op(half, T);                                                \
  template <class T> mixed<T> operator op(T, half);
__USN_HALF_ARITHMETIC(+) __USN_HALF_ARITHMETIC(-) __USN_HALF_ARITHMETIC(*) __USN_HALF_ARITHMETIC(/)
#undef __USN_HALF_ARITHMETIC

} // namespace detail::half_impl

using half = detail::half_impl::half;

} // namespace _V1
} // namespace sycl
