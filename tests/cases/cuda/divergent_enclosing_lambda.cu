// A one-sided lambda shifts the number of the lambda around a launch.
#include "prelude.h"

template <class Body> __global__ void apply(Body body) {}

void drive() {
#ifndef __CUDA_ARCH__
  auto trace = [] {}; // culprit
#endif
  auto outer = [] { apply<<<1, 1>>>([] __device__ {}); };
  outer();
}
