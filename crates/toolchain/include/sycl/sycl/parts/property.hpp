// Properties, and the lists that carry them to constructors.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace detail {
struct any_property {};
} // namespace detail

namespace property {
struct no_init : detail::any_property {};
namespace queue {
struct in_order : detail::any_property { in_order(); };
struct enable_profiling : detail::any_property { enable_profiling(); };
} // namespace queue
namespace buffer {
struct use_host_ptr : detail::any_property { use_host_ptr(); };
struct use_mutex : detail::any_property {
  use_mutex(std::mutex &);
  std::mutex *get_mutex_ptr() const;
};
struct context_bound : detail::any_property {
  context_bound(context);
  context get_context() const;
};
} // namespace buffer
namespace reduction {
struct initialize_to_identity : detail::any_property { initialize_to_identity(); };
} // namespace reduction
} // namespace property

inline constexpr property::no_init no_init{};

template <class T> struct is_property : std::is_base_of<detail::any_property, T> {};
template <class T> inline constexpr bool is_property_v = is_property<T>::value;

namespace detail {
struct has_properties {
  template <class Property> bool has_property() const noexcept;
  template <class Property> Property get_property() const;
};
} // namespace detail

class property_list : public detail::has_properties {
public:
  template <class... Properties, detail::require<(is_property_v<Properties> && ...)> = 0> property_list(Properties...);
};

namespace ext::oneapi {
template <class... Properties> class [[__sycl_detail__::sycl_type(accessor_property_list)]] accessor_property_list {};
} // namespace ext::oneapi

} // namespace _V1
} // namespace sycl
