// flags: -std=c++20
// A launch in a function that the language calls without its name in the text.
#include "prelude.h"

template <class T> __global__ void kernel() {}
template <class T> int launch() { return kernel<T><<<1, 1>>>(), 0; }
template <int> struct Tag {};

template <class T> struct Copied {
  Copied(const Copied &) { launch<T>(); }
};
void may_throw();
void captures(Copied<Tag<0>> &copied) { [=] { (void)&copied; }; }
void init_capture() { [value = launch<Tag<1>>()] {}; }
void handler() {
  try {
    may_throw();
  } catch (Copied<Tag<2>> copied) {
  }
}

namespace std {
template <class> struct tuple_size;
template <size_t, class> struct tuple_element { using type = int; };
}
struct Pair {
  template <size_t I> int get() { return launch<Tag<3 + I>>(); }
};
template <> struct std::tuple_size<Pair> { static const int value = 2; };
void bindings(Pair pair) { auto [first, second] = pair; }

template <class T> struct Compared {
  bool operator==(const Compared &) const { return launch<T>(); }
};
struct Defaulted {
  Compared<Tag<5>> member;
  bool operator==(const Defaulted &) const = default;
};
bool compares(Defaulted &one) { return one == one; }

namespace loose {
struct Range {};
template <class T> int *begin(T &) { return launch<T>(), nullptr; }
int *end(Range &);
template <class T, class U> bool operator==(T, U) { return launch<T *>(); }
}
void loops(loose::Range range) {
  for (int each : range) {}
}
bool differs(loose::Range range) { return range != range; }

template <class T> struct Built {
  Built() { launch<T>(); }
};
template <class T, class U = Built<T>> void default_type() { U built; }
template <int (*F)() = launch<Tag<6>>> void default_function() { F(); }
struct Apart {
  Built<Tag<7>> member;
  Apart();
};
Apart::Apart() = default;
void defaults() {
  default_type<Tag<8>>();
  default_function();
  auto lambda = [](int = launch<Tag<9>>()) {};
  lambda();
}
void assembly() { asm("" : : "r"(launch<Tag<10>>())); }

void local_bases() {
  struct Implicit : Built<Tag<11>> {};
  Implicit made;
  struct Written : Built<Tag<12>> {
    Written() {}
  };
  Written written;
}

struct Guard {
  ~Guard() { launch<Tag<13>>(); }
};
static Guard guard;
