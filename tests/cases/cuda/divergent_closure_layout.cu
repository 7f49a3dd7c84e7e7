// A lambda that uses a variable on one side only is passed with another layout than it is read with.
#include "prelude.h"

template <class Body> __global__ void apply(Body body) { body(); }

void drive(int *out, int bias, int scale) {
  apply<<<1, 1>>>([=] __device__ {
#ifdef __CUDA_ARCH__
    *out = bias; // culprit
#endif
    *out *= scale;
  });
}
