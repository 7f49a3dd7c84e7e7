// Arrays, texture objects and surface objects.
#pragma once

enum cudaChannelFormatKind {
  cudaChannelFormatKindSigned, cudaChannelFormatKindUnsigned, cudaChannelFormatKindFloat, cudaChannelFormatKindNone
};
enum cudaResourceType {
  cudaResourceTypeArray, cudaResourceTypeMipmappedArray, cudaResourceTypeLinear, cudaResourceTypePitch2D
};
enum cudaTextureAddressMode { cudaAddressModeWrap, cudaAddressModeClamp, cudaAddressModeMirror, cudaAddressModeBorder };
enum cudaTextureFilterMode { cudaFilterModePoint, cudaFilterModeLinear };
enum cudaTextureReadMode { cudaReadModeElementType, cudaReadModeNormalizedFloat };
enum cudaSurfaceBoundaryMode { cudaBoundaryModeZero, cudaBoundaryModeClamp, cudaBoundaryModeTrap };

#define cudaArrayDefault 0
#define cudaArrayLayered 1
#define cudaArraySurfaceLoadStore 2
#define cudaArrayCubemap 4

struct cudaChannelFormatDesc {
  int x, y, z, w;
  cudaChannelFormatKind f;
};
struct cudaResourceDesc {
  cudaResourceType resType;
  union {
    struct { cudaArray_t array; } array;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void *devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;
};
struct cudaTextureDesc {
  cudaTextureAddressMode addressMode[3];
  cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode;
  int sRGB;
  float borderColor[4];
  int normalizedCoords;
};
struct cudaResourceViewDesc;
struct cudaMemcpy3DParms {
  cudaArray_t srcArray;
  cudaPos srcPos;
  cudaPitchedPtr srcPtr;
  cudaArray_t dstArray;
  cudaPos dstPos;
  cudaPitchedPtr dstPtr;
  cudaExtent extent;
  cudaMemcpyKind kind;
};

cudaPos make_cudaPos(size_t x, size_t y, size_t z);
cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth);
cudaPitchedPtr make_cudaPitchedPtr(void *, size_t pitch, size_t xsize, size_t ysize);
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();

__USN_CALL(MallocArray, cudaArray_t *, const cudaChannelFormatDesc *, size_t width, size_t height = 0, unsigned flags = 0)
__USN_CALL(Malloc3DArray, cudaArray_t *, const cudaChannelFormatDesc *, cudaExtent, unsigned flags = 0)
__USN_CALL(FreeArray, cudaArray_t)
__USN_CALL(Memcpy3D, const cudaMemcpy3DParms *)
__USN_CALL(MemcpyToArray, cudaArray_t, size_t x, size_t y, const void *, size_t, cudaMemcpyKind)
__USN_CALL(Memcpy2DToArray, cudaArray_t, size_t x, size_t y, const void *, size_t pitch, size_t, size_t, cudaMemcpyKind)
__USN_CALL(CreateTextureObject, cudaTextureObject_t *, const cudaResourceDesc *, const cudaTextureDesc *,
           const cudaResourceViewDesc *)
__USN_CALL(DestroyTextureObject, cudaTextureObject_t)
__USN_CALL(CreateSurfaceObject, cudaSurfaceObject_t *, const cudaResourceDesc *)
__USN_CALL(DestroySurfaceObject, cudaSurfaceObject_t)

template <class T> __device__ T tex1Dfetch(cudaTextureObject_t, int x);
template <class T> __device__ T tex1D(cudaTextureObject_t, float x);
template <class T> __device__ T tex2D(cudaTextureObject_t, float x, float y);
template <class T> __device__ T tex3D(cudaTextureObject_t, float x, float y, float z);
template <class T> __device__ T tex2DLayered(cudaTextureObject_t, float x, float y, int layer);
template <class T> __device__ T texCubemap(cudaTextureObject_t, float x, float y, float z);
template <class T>
__device__ T surf2Dread(cudaSurfaceObject_t, int x, int y, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
template <class T>
__device__ void surf2Dwrite(T, cudaSurfaceObject_t, int x, int y, cudaSurfaceBoundaryMode = cudaBoundaryModeTrap);
