// flags: -std=c++20
// Kernels that only the type, a bound or a specifier of some declaration instantiates.
#include "prelude.h"

template <int N> __global__ void kernel() {}
template <int N> int launch() { kernel<N><<<1, 1>>>(); return N; }
template <int N> auto deduced() { return launch<N>(); }
template <int N> constexpr int constant() { if (false) launch<N>(); return 8; }
template <void (*)()> struct holder {};

enum global { one = sizeof(deduced<1>()), two = constant<2>() };
struct specified : holder<kernel<3>> {
  int array[sizeof(deduced<4>())];
  int bits : sizeof(deduced<5>());
  alignas(constant<6>()) char aligned;
  void method() noexcept(constant<7>() > 0);
  explicit(constant<8>() > 0) specified(int);
};

template <class T> concept launches = requires { deduced<sizeof(T) + 10>(); };
template <launches T> void constrained(T) {}
template <class T> auto trailing(T) -> decltype(deduced<sizeof(T) + 20>());
template <class T> void throwing(T) noexcept(noexcept(deduced<sizeof(T) + 30>()));

template <int N> auto typed_by_launch = launch<N>();
template <int N> const int constant_by_launch = launch<N>();
decltype(typed_by_launch<40>) named;
template <class> void never_instantiated() { (void)typed_by_launch<41>, (void)constant_by_launch<42>; }

void host(int choice) {
  constrained('a'), trailing('a'), throwing('a');
  enum { local = constant<50>() };
  struct local_class { using alias = decltype(deduced<51>()); };
  decltype(deduced<52>()) prototype();
  auto lambda = [](decltype(deduced<53>())) {};
  switch (choice) { case constant<54>():; }
}
