// A device variable takes a constant or an empty constructor, and a shared one only the latter.
#include "prelude.h"

struct Empty { __device__ Empty() {} __device__ ~Empty() {} };
struct Holder { Empty parts[2]; int count; };
struct Busy { int n; __device__ Busy() { n = 1; } };
struct Folded { int n; __device__ constexpr Folded(int n) : n(n) {} };
struct Defaulted { int n = 1; };
struct Closing { int n; __device__ ~Closing() { n = 0; } };
__device__ int step(int);

__device__ Empty empty;
__shared__ Empty shared_empty[4];
__constant__ Folded folded(3);
__device__ Defaulted defaulted;
__device__ int source = 2 * 3;
__device__ char *address = (char *)&source;
__device__ int (*function)(int) = step;
__device__ Busy busy; // error
__device__ Closing closing; // error
__device__ int copied = source; // error
__shared__ Defaulted shared_defaulted; // error

__global__ void run() {
  __shared__ Holder holder;
  extern __shared__ float dynamic[];
  __shared__ int count = 0; // error
}
