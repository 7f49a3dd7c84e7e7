// A conversion template deduces from its object parameter as well as from the type that is wanted.
// flags: -std=c++23
#include "show.h"

struct Any { template <class T> operator T(this const Any &) { TYPES(T); return {}; } };
struct Base { template <class Self> operator long(this Self &&) { TYPES(Self); return 0; } };
struct Derived : Base {};
struct Both { template <class Self, class T> operator T *(this Self &) { TYPES(Self, T); return nullptr; } };
struct Ranked {
  template <class T> operator T(this Ranked &) { TYPES(T, char[1]); return {}; }
  template <class T> operator T(this const Ranked &) { TYPES(T, char[2]); return {}; }
};

int main() {
  int any = Any();
  Derived derived;
  long from_lvalue = derived, from_rvalue = Derived();
  const Both both;
  float *pointer = both;
  Ranked ranked;
  short best = ranked;
  VALUES(__is_convertible(Both, int *), __is_convertible(Both &, int *), __is_convertible(Base, int));
}
