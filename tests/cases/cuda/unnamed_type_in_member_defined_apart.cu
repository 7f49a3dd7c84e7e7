// A member function that is defined outside its class is not inline, so its unnamed types have no ABI name.
#include "prelude.h"

template <class T> __global__ void consume(T) {}

struct Solver {
  void inside() { struct { int n; } state; consume<<<1, 1>>>(state); }
  void apart();
};

void Solver::apart() {
  struct { int n; } state;
  consume<<<1, 1>>>(state);
  inside();
}
