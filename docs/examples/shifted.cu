#include <cuda_runtime.h>

template <class Body> __global__ void apply(Body body) { body(); }

void clear(int *out) {
#ifndef __CUDA_ARCH__
  auto trace = [] {};
#endif
  apply<<<1, 1>>>([=] __device__ { *out = 0; });
}
