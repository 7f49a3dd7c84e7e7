// Function objects and their identities. Those that the standard library has are its own.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class T = void> using plus = std::plus<T>;
template <class T = void> using multiplies = std::multiplies<T>;
template <class T = void> using bit_and = std::bit_and<T>;
template <class T = void> using bit_or = std::bit_or<T>;
template <class T = void> using bit_xor = std::bit_xor<T>;

template <class T = void> struct logical_and : std::logical_and<T> {};
template <class T = void> struct logical_or : std::logical_or<T> {};

template <class T = void> struct minimum { T operator()(const T &, const T &) const; };
template <class T = void> struct maximum { T operator()(const T &, const T &) const; };
template <> struct minimum<void> { template <class T, class U> std::common_type_t<T, U> operator()(T &&, U &&) const; };
template <> struct maximum<void> { template <class T, class U> std::common_type_t<T, U> operator()(T &&, U &&) const; };

template <class Operation, class T> struct known_identity {};
template <class Operation, class T, class = void> struct has_known_identity : std::false_type {};

#define __USN_IDENTITY(Operation, identity)                                                        \
  template <class U, class T> struct known_identity<Operation<U>, T> { static constexpr T value = identity; }; \
  template <class U, class T>                                                                      \
  struct has_known_identity<Operation<U>, T> : std::bool_constant<std::is_arithmetic_v<T> || std::is_same_v<T, half>> {};
#define __USN_LIMIT(T, sign, finite)                                                               \
  std::numeric_limits<T>::has_infinity ? sign std::numeric_limits<T>::infinity() : std::numeric_limits<T>::finite()
__USN_IDENTITY(std::plus, T(0)) __USN_IDENTITY(std::multiplies, T(1))
__USN_IDENTITY(std::bit_and, T(~T(0))) __USN_IDENTITY(std::bit_or, T(0)) __USN_IDENTITY(std::bit_xor, T(0))
__USN_IDENTITY(logical_and, true) __USN_IDENTITY(logical_or, false)
__USN_IDENTITY(minimum, __USN_LIMIT(T, +, max)) __USN_IDENTITY(maximum, __USN_LIMIT(T, -, lowest))
#undef __USN_LIMIT
#undef __USN_IDENTITY

template <class Operation, class T> inline constexpr T known_identity_v = known_identity<Operation, T>::value;
template <class Operation, class T>
inline constexpr bool has_known_identity_v = has_known_identity<Operation, T>::value;

} // namespace _V1
} // namespace sycl
