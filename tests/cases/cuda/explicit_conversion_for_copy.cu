// Direct-initialization may reach a copy constructor through an explicit conversion function.
#include "prelude.h"

template <int Site, int N> __global__ void probe() {}

struct Half {
  int bits;
  constexpr Half(float) : bits(1) {}
};
struct Quarter {
  constexpr explicit operator float() const { return 0; }
  constexpr explicit operator Half() const { Half half(0.f); half.bits = 2; return half; }
};

void drive() {
  probe<0, Half(Quarter()).bits><<<1, 1>>>();
  probe<1, __is_constructible(Half, Quarter)><<<1, 1>>>();
  probe<2, __is_convertible(Quarter, Half)><<<1, 1>>>();
}
