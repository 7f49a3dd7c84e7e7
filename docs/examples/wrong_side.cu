#include <cuda_runtime.h>

void write_log(int);

inline __host__ __device__ void record(int value) { write_log(value); }

__global__ void validate(int value) { record(value); }
