// The entry template, where every launch ends and a kernel comes to exist.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace detail {

// The name of a kernel that is given none: its own type takes its place.
class auto_name;
template <class Name, class Kernel> struct kernel_name { using type = Name; };
template <class Kernel> struct kernel_name<auto_name, Kernel> { using type = Kernel; };

// Calls `body` with the arguments, and with an `Extra` after them if it takes one.
template <class Extra, class... Arguments, class Body>
auto call(Body &body, int) -> decltype(void(body(supplied<Arguments>()..., supplied<Extra>()))) {
  body(supplied<Arguments>()..., supplied<Extra>());
}
template <class Extra, class... Arguments, class Body> void call(Body &body, long) { body(supplied<Arguments>()...); }

template <class Name, class Kernel, class... Arguments> [[clang::sycl_kernel]] void entry(const Kernel &kernel) {
  detail::call<kernel_handler, Arguments...>(kernel, 0);
}

template <class Name, class... Arguments, class Kernel> void launch(const Kernel &kernel) {
  detail::entry<typename kernel_name<Name, Kernel>::type, Kernel, Arguments...>(kernel);
}

// Each reduction variable before the kernel gives it one more argument.
template <class Name, class... Arguments, class Reducer, class Next, class... Rest>
void launch(const reduction_variable<Reducer> &, const Next &next, const Rest &...rest) {
  detail::launch<Name, Arguments..., Reducer &>(next, rest...);
}

} // namespace detail

} // namespace _V1
} // namespace sycl
