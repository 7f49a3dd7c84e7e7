// flags: -std=c++20
// Instantiating a class makes the declarations of its members, and with them kernels that no body names.
#include "prelude.h"

template <int N> __global__ void kernel() {}
template <int N> int launch() { kernel<N><<<1, 1>>>(); return N; }
template <int N> auto deduced() { return launch<N>(); }
template <auto *> struct address {};

template <int N> struct members {
  __attribute__((used)) static void kept() { launch<N>(); }
  static constexpr auto pointer = &kernel<N + 1>;
  static inline auto value = launch<N + 2>();
  using alias = decltype(deduced<N + 3>());
  auto prototype() -> decltype(deduced<N + 4>());
  enum { enumerator = sizeof(deduced<N + 5>()) };
  static_assert(sizeof(deduced<N + 6>()));
  // None of these is made with the class.
  static constexpr void (*typed)() = &kernel<N + 7>;
  enum class scoped { enumerator = sizeof(deduced<N + 8>()) };
  void method(int = deduced<N + 9>()) noexcept(sizeof(deduced<N + 10>()));
};
members<100> object;
int size = sizeof(members<120>);
members<140> *pointer;
void defined(members<160>) {}
void declared(members<180>);

template <class T> struct holder { T held; };
struct through_a_base : holder<members<200>> {};
using never_completed = holder<members<220>>;

// The ways in which a base registers the class that derives from it.
template <int N> struct by_alias {
  static inline bool done = launch<N>();
  using force = address<&done>;
};
template <int N> struct by_assertion {
  static inline bool done = launch<N>();
  static_assert((&done, true));
};
template <int N> struct by_field {
  static void run() { launch<N>(); }
  address<&run> force;
};
template <int N> struct by_constructor {
  static bool done;
  by_constructor() { (void)&done; }
};
template <int N> bool by_constructor<N>::done = launch<N>();
struct first : by_alias<1>, by_assertion<2>, by_field<3> {};
struct second : by_constructor<4> { second() {} };
struct third : by_constructor<5> {};
