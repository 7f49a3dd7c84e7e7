// What device code can use: built-in variables, synchronization, atomics and integer intrinsics.
#pragma once

extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
#ifdef __HIP__
constexpr int warpSize = 64;
#define __USN_LANE_MASK unsigned long long
#else
constexpr int warpSize = 32;
#define __USN_LANE_MASK unsigned
#endif

extern "C" {
__device__ int printf(const char *, ...);
__device__ void *malloc(size_t) noexcept;
__device__ void free(void *) noexcept;
__device__ void __assert_fail(const char *, const char *, unsigned, const char *) noexcept;
}
__device__ void *operator new(size_t, void *) noexcept;
__device__ void *operator new[](size_t, void *) noexcept;
static __device__ void *memcpy(void *, const void *, size_t);
static __device__ void *memset(void *, int, size_t);
static __device__ clock_t clock();
__device__ long long clock64();
__device__ void __trap();
__device__ void __nanosleep(unsigned);

#if !__has_builtin(__syncthreads)
__device__ void __syncthreads();
#endif
__device__ int __syncthreads_count(int);
__device__ int __syncthreads_and(int);
__device__ int __syncthreads_or(int);
__device__ void __syncwarp(unsigned mask = 0xffffffff);
__device__ void __threadfence();
__device__ void __threadfence_block();
__device__ void __threadfence_system();

__device__ __USN_LANE_MASK __activemask();
__device__ __USN_LANE_MASK __ballot(int);
__device__ __USN_LANE_MASK __ballot_sync(__USN_LANE_MASK, int);
__device__ int __all(int);
__device__ int __any(int);
__device__ int __all_sync(__USN_LANE_MASK, int);
__device__ int __any_sync(__USN_LANE_MASK, int);
template <class T> __device__ __USN_LANE_MASK __match_any_sync(__USN_LANE_MASK, T);

#define __USN_SHUFFLE(name, T)                                                                     \
  __device__ T name(T, int lane, int width = warpSize);                                            \
  __device__ T name##_sync(__USN_LANE_MASK, T, int lane, int width = warpSize);
#define __USN_SHUFFLES(T)                                                                          \
  __USN_SHUFFLE(__shfl, T) __USN_SHUFFLE(__shfl_up, T) __USN_SHUFFLE(__shfl_down, T) __USN_SHUFFLE(__shfl_xor, T)
__USN_SHUFFLES(int) __USN_SHUFFLES(unsigned) __USN_SHUFFLES(long) __USN_SHUFFLES(unsigned long)
__USN_SHUFFLES(long long) __USN_SHUFFLES(unsigned long long) __USN_SHUFFLES(float) __USN_SHUFFLES(double)

// The overloads are plain functions, so that a program can add its own for other types.
#define __USN_ATOMIC(name, T, ...)                                                                 \
  __device__ T atomic##name(T *, __VA_ARGS__);                                                     \
  __device__ T atomic##name##_block(T *, __VA_ARGS__);                                             \
  __device__ T atomic##name##_system(T *, __VA_ARGS__);
#define __USN_ATOMICS(T)                                                                           \
  __USN_ATOMIC(Add, T, T) __USN_ATOMIC(Exch, T, T) __USN_ATOMIC(Min, T, T) __USN_ATOMIC(Max, T, T) \
  __USN_ATOMIC(And, T, T) __USN_ATOMIC(Or, T, T) __USN_ATOMIC(Xor, T, T) __USN_ATOMIC(CAS, T, T, T)
__USN_ATOMICS(int) __USN_ATOMICS(unsigned) __USN_ATOMICS(unsigned long long)
__USN_ATOMIC(Sub, int, int) __USN_ATOMIC(Sub, unsigned, unsigned)
__USN_ATOMIC(Inc, unsigned, unsigned) __USN_ATOMIC(Dec, unsigned, unsigned)
__USN_ATOMIC(Min, long long, long long) __USN_ATOMIC(Max, long long, long long)
__USN_ATOMIC(Add, float, float) __USN_ATOMIC(Exch, float, float)
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 600
__USN_ATOMIC(Add, double, double)
#endif

template <class T> __device__ T __ldg(const T *);
__device__ int __clz(int);
__device__ int __clzll(long long);
__device__ int __ffs(int);
__device__ int __ffsll(long long);
__device__ int __popc(unsigned);
__device__ int __popcll(unsigned long long);
__device__ unsigned __brev(unsigned);
__device__ unsigned long long __brevll(unsigned long long);
__device__ unsigned __byte_perm(unsigned, unsigned, unsigned selector);
__device__ int __mul24(int, int);
__device__ int __mulhi(int, int);
__device__ unsigned __umul24(unsigned, unsigned);
__device__ unsigned __umulhi(unsigned, unsigned);
__device__ unsigned long long __umul64hi(unsigned long long, unsigned long long);
__device__ unsigned __sad(int, int, unsigned);
__device__ unsigned __usad(unsigned, unsigned, unsigned);

__device__ int __float_as_int(float);
__device__ unsigned __float_as_uint(float);
__device__ float __int_as_float(int);
__device__ float __uint_as_float(unsigned);
__device__ long long __double_as_longlong(double);
__device__ double __longlong_as_double(long long);
__device__ int __double2hiint(double);
__device__ int __double2loint(double);
__device__ double __hiloint2double(int high, int low);
