// Macros, forward declarations, and the standard headers that SYCL programs take for granted.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bitset>
#include <cassert>
#include <chrono>
#include <climits>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <fstream>
#include <functional>
#include <iomanip>
#include <iostream>
#include <iterator>
#include <limits>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <stdlib.h>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <type_traits>
#include <unordered_map>
#include <utility>
#include <variant>
#include <vector>

#ifndef SYCL_LANGUAGE_VERSION
#define SYCL_LANGUAGE_VERSION 202012L
#endif
#ifndef SYCL_EXTERNAL
#define SYCL_EXTERNAL
#endif
#define SYCL_FEATURE_SET_FULL 1
#define SYCL_DEVICE_COPYABLE 1

// A class that a kernel receives as a parameter of its own kind.
#define __USN_SPECIAL(kind) __attribute__((sycl_special_class)) [[__sycl_detail__::sycl_type(kind)]]

// A handle: copies refer to one object of the runtime, so it cannot be copied to a device.
#define __USN_HANDLE(Class)                                                                        \
  Class(const Class &);                                                                            \
  Class &operator=(const Class &);                                                                 \
  ~Class();                                                                                        \
  bool operator==(const Class &) const;                                                            \
  bool operator!=(const Class &) const;

namespace sycl {
inline namespace _V1 {

class context;
class device;
class event;
class handler;
class platform;
class queue;

using byte = std::uint8_t;

template <class T> struct is_device_copyable : std::is_trivially_copyable<T> {};
template <class T> inline constexpr bool is_device_copyable_v = is_device_copyable<T>::value;
template <class T> struct is_device_copyable<const T> : is_device_copyable<T> {};
template <class T, std::size_t N> struct is_device_copyable<std::array<T, N>> : is_device_copyable<T> {};
template <class T> struct is_device_copyable<std::optional<T>> : is_device_copyable<T> {};
template <class A, class B>
struct is_device_copyable<std::pair<A, B>> : std::conjunction<is_device_copyable<A>, is_device_copyable<B>> {};
template <class... T> struct is_device_copyable<std::tuple<T...>> : std::conjunction<is_device_copyable<T>...> {};
template <class... T> struct is_device_copyable<std::variant<T...>> : std::conjunction<is_device_copyable<T>...> {};

template <class To, class From> constexpr To bit_cast(const From &from) noexcept {
  return __builtin_bit_cast(To, from);
}

namespace detail {

// Takes the place of a type in a member that does not apply to this specialization.
struct unavailable {};
template <bool Applies, class T> using only_if = std::conditional_t<Applies, T, unavailable>;

template <bool Holds> using require = std::enable_if_t<Holds, int>;

// A value that the runtime would supply.
template <class T> T supplied();

} // namespace detail
} // namespace _V1
} // namespace sycl
