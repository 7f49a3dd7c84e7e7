// The functions that the compiler declares for PTX have the results that it gives them.
#include "prelude.h"

template <int Site, class T> __global__ void probe() {}

typedef float Pair __attribute__((ext_vector_type(2)));
__device__ inline auto peers() { return __nvvm_match_any_sync_i32(1, 2); }
__device__ inline auto ticks() { return __nvvm_read_ptx_sreg_clock64(); }
__device__ inline auto added(long long *sum) { return __nvvm_atom_add_gen_ll(sum, 1); }
__device__ inline auto loaded(const Pair *pair) { return __nvvm_ldg_f2(pair); }
__device__ inline auto waited() { return __syncthreads(); }

template __global__ void probe<0, decltype(peers())>();
template __global__ void probe<1, decltype(ticks())>();
template __global__ void probe<2, decltype(added(nullptr))>();
template __global__ void probe<3, decltype(loaded(nullptr))>();
template __global__ void probe<4, decltype(waited())>();
