// The enumerations and records that the runtime's functions take.
#pragma once

// The two runtimes name these two types differently, so each declares its own around the members.
#define __USN_ERRORS                                                                               \
  __USN_API(Success), __USN_API(ErrorInvalidValue), __USN_API(ErrorMemoryAllocation),              \
  __USN_API(ErrorInitializationError), __USN_API(ErrorInvalidConfiguration) = 9,                   \
  __USN_API(ErrorInsufficientDriver) = 35, __USN_API(ErrorNoDevice) = 100, __USN_API(ErrorInvalidDevice), \
  __USN_API(ErrorNotReady) = 600, __USN_API(ErrorIllegalAddress) = 700,                            \
  __USN_API(ErrorPeerAccessAlreadyEnabled) = 704, __USN_API(ErrorAssert) = 710,                    \
  __USN_API(ErrorLaunchFailure) = 719, __USN_API(ErrorNotSupported) = 801, __USN_API(ErrorUnknown) = 999
#define __USN_DEVICE_PROPERTIES                                                                    \
  char name[256];                                                                                  \
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor; \
  size_t memPitch, textureAlignment;                                                               \
  int major, minor, warpSize, regsPerBlock, regsPerMultiprocessor, multiProcessorCount;            \
  int maxThreadsPerBlock, maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, maxThreadsDim[3], maxGridSize[3]; \
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, computeMode, asyncEngineCount;      \
  int integrated, canMapHostMemory, concurrentKernels, deviceOverlap, ECCEnabled, unifiedAddressing, managedMemory; \
  int concurrentManagedAccess, cooperativeLaunch, streamPrioritiesSupported, kernelExecTimeoutEnabled, tccDriver; \
  int pciBusID, pciDeviceID, pciDomainID, isMultiGpuBoard, pageableMemoryAccess;

enum __USN_API(MemcpyKind) {
  __USN_API(MemcpyHostToHost), __USN_API(MemcpyHostToDevice), __USN_API(MemcpyDeviceToHost),
  __USN_API(MemcpyDeviceToDevice), __USN_API(MemcpyDefault)
};
enum __USN_API(ComputeMode) {
  __USN_API(ComputeModeDefault), __USN_API(ComputeModeExclusive), __USN_API(ComputeModeProhibited),
  __USN_API(ComputeModeExclusiveProcess)
};
enum __USN_API(FuncCache) {
  __USN_API(FuncCachePreferNone), __USN_API(FuncCachePreferShared), __USN_API(FuncCachePreferL1),
  __USN_API(FuncCachePreferEqual)
};
enum __USN_API(FuncAttribute) {
  __USN_API(FuncAttributeMaxDynamicSharedMemorySize) = 8, __USN_API(FuncAttributePreferredSharedMemoryCarveout)
};
enum __USN_API(Limit) { __USN_API(LimitStackSize), __USN_API(LimitPrintfFifoSize), __USN_API(LimitMallocHeapSize) };
enum __USN_API(StreamCaptureMode) {
  __USN_API(StreamCaptureModeGlobal), __USN_API(StreamCaptureModeThreadLocal), __USN_API(StreamCaptureModeRelaxed)
};

struct __USN_API(FuncAttributes) {
  size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, maxDynamicSharedSizeBytes;
};
struct __USN_API(Extent) { size_t width, height, depth; };
struct __USN_API(Pos) { size_t x, y, z; };
struct __USN_API(PitchedPtr) { void *ptr; size_t pitch, xsize, ysize; };
typedef struct __USN_API(Array) *__USN_API(Array_t);
