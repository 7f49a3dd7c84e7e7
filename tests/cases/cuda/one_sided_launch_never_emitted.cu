// A launch that only the host sees is harmless in a function that is never emitted.
#include "prelude.h"

template <class T> __global__ void consume(T) {}
template <class T> __device__ void inspect(T) {}
template <class T> __global__ void examine(T value) { inspect(value); }

#ifndef __CUDA_ARCH__
inline void unused() { consume<<<1, 1>>>(1); }
#endif

struct { int level; } verbosity;
struct { float step; } settings;

void drive() {
  examine<<<1, 1>>>(verbosity);
  examine<<<1, 1>>>(settings);
}
