// An explicit specialization that is only declared keeps the template from being instantiated.
#include "prelude.h"

template <class T> __global__ void kernel() {}
template <> __global__ void kernel<float>();

template <class T> void launch() { kernel<T><<<1, 1>>>(); }
template <> void launch<int>();

template <class T> struct Solver {
  void step() { launch<T>(); }
  template <class U> void mix(U) { launch<U>(); }
};
template <> void Solver<long>::step();
template <> template <> void Solver<long>::mix(short);
template <> void Solver<double>::step();
template struct Solver<double>;

void drive() {
  launch<float>();
  launch<int>();
  Solver<long>().step();
  Solver<long>().mix(short());
  Solver<long>().mix('c');
}
