// What an emitted function names outright, through templates, lambdas and destructors.
#include "prelude.h"

namespace io { void log(); }
struct File { void close(); };
struct Lock { ~Lock(); };
int counter;
__device__ int lane();

template <class T> __host__ __device__ void finish(T file) {
  file.close(); // error: device
}
template <class Body> __global__ void apply(Body body) { body(); }
inline __host__ __device__ int either() {
  return lane(); // error: host
}

__global__ void run(File file) {
  io::log(); // error: device
  finish(file);
  ++counter; // error: device
  Lock lock; // error: device
}

void drive() {
  apply<<<1, 1>>>([] {
    io::log(); // error: device
  });
  either();
}
