#include "prelude.h"

template <int N> __global__ void kernel() {}
template <int N> int launch() { kernel<N><<<1, 1>>>(); return N; }

template <int N> struct outer {
  void inline_method() { launch<N>(); }
  __attribute__((always_inline)) void forced() { launch<N + 1>(); }
  static inline int variable = launch<N + 2>();
  struct nested { void method(); };
};
template <int N> void outer<N>::nested::method() { launch<N + 3>(); }
template <int N> int variable = launch<N>();

extern template struct outer<10>;
extern template int variable<20>;

int host(outer<10> object, outer<10>::nested nested) {
  object.inline_method(), object.forced(), nested.method();
  return object.variable + variable<20> + variable<21>;
}
