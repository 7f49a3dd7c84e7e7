// The HIP runtime, declared for naming kernels and never for running them.
//
// HIP mirrors CUDA under another prefix, so most of it comes from the same files. Types have the
// names that they show in kernels compiled against HIP 5 for AMD devices.
#pragma once

#ifndef __HIP_PLATFORM_AMD__
#define __HIP_PLATFORM_AMD__
#endif
#define HIP_VERSION_MAJOR 5
#define HIP_VERSION_MINOR 2

#define __USN_API(name) hip##name

#include "../../cuda/parts/language.h"
#include "vector_type.h"

#define __USN_VECTORS(name, T)                                                                     \
  using name##1 = HIP_vector_type<T, 1>;                                                           \
  using name##2 = HIP_vector_type<T, 2>;                                                           \
  using name##3 = HIP_vector_type<T, 3>;                                                           \
  using name##4 = HIP_vector_type<T, 4>;
#include "../../cuda/parts/vectors.h"

typedef struct ihipStream_t *hipStream_t;
typedef struct ihipEvent_t *hipEvent_t;
typedef struct ihipGraph *hipGraph_t;
typedef struct hipGraphExec *hipGraphExec_t;
typedef struct hipGraphNode *hipGraphNode_t;
typedef struct __hip_texture *hipTextureObject_t;

#include "../../cuda/parts/records.h"

enum hipError_t { __USN_ERRORS, hipErrorOutOfMemory = hipErrorMemoryAllocation };
struct hipDeviceProp_t {
  __USN_DEVICE_PROPERTIES
  char gcnArchName[256];
};

#include "../../cuda/parts/runtime.h"

hipError_t hipGetDeviceProperties(hipDeviceProp_t *, int device);
const char *hipGetErrorName(hipError_t);
template <class T> hipError_t hipHostMalloc(T **, size_t, unsigned flags = 0);
hipError_t hipHostFree(void *);
hipError_t hipMemcpyWithStream(void *, const void *, size_t, hipMemcpyKind, hipStream_t);
extern "C" hipError_t __hipPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0, hipStream_t = 0);
extern "C" hipError_t hipConfigureCall(dim3 grid, dim3 block, size_t shared = 0, hipStream_t = 0);

#define hipHostMallocDefault 0
#define hipHostMallocPortable 1
#define hipHostMallocMapped 2
#define hipStreamDefault 0
#define hipStreamNonBlocking 1
#define hipEventDefault 0
#define hipEventBlockingSync 1
#define hipEventDisableTiming 2
#define hipMemAttachGlobal 1
#define hipCpuDeviceId (-1)

#define HIP_KERNEL_NAME(...) __VA_ARGS__
#define HIP_SYMBOL(symbol) symbol
#define HIP_DYNAMIC_SHARED(T, name) extern __shared__ T name[];
#define hipLaunchKernelGGL(kernel, grid, block, shared, stream, ...)                               \
  do {                                                                                             \
    (kernel)<<<(grid), (block), (shared), (stream)>>>(__VA_ARGS__);                                \
  } while (0)

#include "../../cuda/parts/device.h"
#include "../../cuda/parts/math.h"

#define hipThreadIdx_x threadIdx.x
#define hipThreadIdx_y threadIdx.y
#define hipThreadIdx_z threadIdx.z
#define hipBlockIdx_x blockIdx.x
#define hipBlockIdx_y blockIdx.y
#define hipBlockIdx_z blockIdx.z
#define hipBlockDim_x blockDim.x
#define hipBlockDim_y blockDim.y
#define hipBlockDim_z blockDim.z
#define hipGridDim_x gridDim.x
#define hipGridDim_y gridDim.y
#define hipGridDim_z gridDim.z
