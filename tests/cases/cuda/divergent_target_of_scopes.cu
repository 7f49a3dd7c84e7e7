// An initializer in a class is host-device code; one outside it, and a function template's type, have their own target.
#include "prelude.h"

template <int Site, int N> __global__ void probe() {}
template <int N> struct Number { static constexpr int value = N; };

__host__ constexpr int side() { return 1; }
__device__ constexpr int side() { return 2; }
template <class T> __host__ Number<1> tag(T);
template <class T> __device__ Number<2> tag(T);

struct Members {
  static constexpr int inside = side();
  static const int outside;
};
const int Members::outside = side();
template <class T> constexpr int generic = side();
template <class T> auto forwarded(T t) -> decltype(tag(t));

void drive() {
  probe<0, Members::inside><<<1, 1>>>(); // culprit
  probe<1, Members::outside><<<1, 1>>>();
  probe<2, generic<int>><<<1, 1>>>();
  probe<3, decltype(forwarded(0))::value><<<1, 1>>>();
}
