template <class F> __global__ void apply(F body) { body(); }

void step(int *cell) {
#ifndef __CUDA_ARCH__
  auto trace = [] __host__ __device__ {};
#endif
  apply<<<1, 1>>>([=] __device__ { *cell = 1; });
  apply<<<1, 1>>>([=] __device__ { *cell = 2; });
}
