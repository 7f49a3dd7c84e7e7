// An instantiation numbers the lambdas of `new` in another order than the source has.
#include "prelude.h"

template <int, class F> __global__ void kernel(F) {}
template <int N, class F> int launch(F f) { kernel<N><<<1, 1>>>(f); return N; }
void *operator new[](size_t, int);

template <class> void instantiated() { new (launch<1>([] __device__ {})) int[launch<2>([] __device__ {})]; }
template void instantiated<int>();
void ordinary() { new (launch<3>([] __device__ {})) int[launch<4>([] __device__ {})]; }
