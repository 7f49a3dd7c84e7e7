// A member that only the host has moves those after it.
#include "prelude.h"

struct Grid {
#ifndef __CUDA_ARCH__
  const char *label; // culprit
#endif
  int width;
};
struct Job { int id; Grid grid; };

__global__ void run(int count, Job job) {}
