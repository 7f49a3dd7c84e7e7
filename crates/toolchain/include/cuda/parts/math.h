// The C math library for device code, and the fast intrinsics.
//
// The overloads of <cmath> for float are constexpr, so both sides can call them as they are.
#pragma once

#include <cmath>

#define __USN_MATH_1(name) static __device__ double name(double); static __device__ float name##f(float);
#define __USN_MATH_2(name) static __device__ double name(double, double); static __device__ float name##f(float, float);
#define __USN_MATH_WITH(name, T) static __device__ double name(double, T); static __device__ float name##f(float, T);
#define __USN_MATH_TO(name, T) static __device__ T name(double); static __device__ T name##f(float);
// Functions that the host's C library lacks.
#define __USN_MATH_EXTRA(name) __device__ double name(double); __device__ float name(float); __device__ float name##f(float);

__USN_MATH_1(acos) __USN_MATH_1(acosh) __USN_MATH_1(asin) __USN_MATH_1(asinh) __USN_MATH_1(atan) __USN_MATH_1(atanh)
__USN_MATH_1(cbrt) __USN_MATH_1(ceil) __USN_MATH_1(cos) __USN_MATH_1(cosh) __USN_MATH_1(erf) __USN_MATH_1(erfc)
__USN_MATH_1(exp) __USN_MATH_1(exp2) __USN_MATH_1(expm1) __USN_MATH_1(fabs) __USN_MATH_1(floor) __USN_MATH_1(lgamma)
__USN_MATH_1(log) __USN_MATH_1(log10) __USN_MATH_1(log1p) __USN_MATH_1(log2) __USN_MATH_1(logb)
__USN_MATH_1(nearbyint) __USN_MATH_1(rint) __USN_MATH_1(round) __USN_MATH_1(sin) __USN_MATH_1(sinh) __USN_MATH_1(sqrt)
__USN_MATH_1(tan) __USN_MATH_1(tanh) __USN_MATH_1(tgamma) __USN_MATH_1(trunc) __USN_MATH_1(exp10) __USN_MATH_1(j0)
__USN_MATH_1(j1) __USN_MATH_1(y0) __USN_MATH_1(y1)
__USN_MATH_2(atan2) __USN_MATH_2(copysign) __USN_MATH_2(fdim) __USN_MATH_2(fmax) __USN_MATH_2(fmin) __USN_MATH_2(fmod)
__USN_MATH_2(hypot) __USN_MATH_2(nextafter) __USN_MATH_2(pow) __USN_MATH_2(remainder)
__USN_MATH_WITH(frexp, int *) __USN_MATH_WITH(ldexp, int) __USN_MATH_WITH(scalbn, int)
__USN_MATH_TO(ilogb, int) __USN_MATH_TO(lrint, long) __USN_MATH_TO(lround, long) __USN_MATH_TO(llrint, long long)
__USN_MATH_TO(llround, long long)
__USN_MATH_EXTRA(rsqrt) __USN_MATH_EXTRA(rcbrt) __USN_MATH_EXTRA(sinpi) __USN_MATH_EXTRA(cospi)
__USN_MATH_EXTRA(erfinv) __USN_MATH_EXTRA(erfcinv) __USN_MATH_EXTRA(erfcx) __USN_MATH_EXTRA(normcdf)
__USN_MATH_EXTRA(normcdfinv)
static __device__ double fma(double, double, double);
static __device__ float fmaf(float, float, float);
static __device__ double modf(double, double *);
static __device__ float modff(float, float *);
static __device__ void sincos(double, double *, double *);
static __device__ void sincosf(float, float *, float *);
__device__ void sincos(float, float *, float *);
__device__ void sincospi(double, double *, double *);
__device__ void sincospif(float, float *, float *);
static __device__ int abs(int);
static __device__ long labs(long);
static __device__ long long llabs(long long);

namespace std {
using ::acos; using ::acosh; using ::asin; using ::asinh; using ::atan; using ::atanh; using ::cbrt; using ::ceil;
using ::cos; using ::cosh; using ::erf; using ::erfc; using ::exp; using ::exp2; using ::expm1; using ::fabs;
using ::floor; using ::lgamma; using ::log; using ::log10; using ::log1p; using ::log2; using ::logb;
using ::nearbyint; using ::rint; using ::round; using ::sin; using ::sinh; using ::sqrt; using ::tan; using ::tanh;
using ::tgamma; using ::trunc; using ::atan2; using ::copysign; using ::fdim; using ::fmax; using ::fmin;
using ::fmod; using ::hypot; using ::nextafter; using ::pow; using ::remainder; using ::abs; using ::fma;
using ::frexp; using ::ldexp; using ::modf;
} // namespace std

#include <math.h>

// Under Clang, only HIP has these on the host too.
#ifdef __HIP__
#define __USN_ORDER(Result, A, B) __USN_BOTH Result min(A, B); __USN_BOTH Result max(A, B);
#else
#define __USN_ORDER(Result, A, B) __device__ Result min(A, B); __device__ Result max(A, B);
#endif
#define __USN_ORDER_PAIR(Narrow, Wide)                                                             \
  __USN_ORDER(Narrow, Narrow, Narrow) __USN_ORDER(Wide, Wide, Wide)                                \
  __USN_ORDER(Wide, Narrow, Wide) __USN_ORDER(Wide, Wide, Narrow)
__USN_ORDER_PAIR(int, unsigned) __USN_ORDER_PAIR(long, unsigned long)
__USN_ORDER_PAIR(long long, unsigned long long) __USN_ORDER_PAIR(float, double)
__device__ unsigned umin(unsigned, unsigned);
__device__ unsigned umax(unsigned, unsigned);

// The host's C library declares some of these too, for the host.
#define __USN_FAST(name) static __device__ float __##name##f(float);
__USN_FAST(cos) __USN_FAST(sin) __USN_FAST(tan) __USN_FAST(exp) __USN_FAST(exp10) __USN_FAST(log) __USN_FAST(log2)
__USN_FAST(log10) __USN_FAST(saturate)
static __device__ float __powf(float, float);
static __device__ void __sincosf(float, float *, float *);
__device__ float __fdividef(float, float);
__device__ float fdividef(float, float);
__device__ float __frsqrt_rn(float);

#define __USN_ROUNDED(Result, name, ...)                                                           \
  __device__ Result name##_rn(__VA_ARGS__); __device__ Result name##_rz(__VA_ARGS__);              \
  __device__ Result name##_ru(__VA_ARGS__); __device__ Result name##_rd(__VA_ARGS__);
__USN_ROUNDED(float, __fadd, float, float)
__USN_ROUNDED(float, __fsub, float, float)
__USN_ROUNDED(float, __fmul, float, float)
__USN_ROUNDED(float, __fdiv, float, float)
__USN_ROUNDED(float, __frcp, float)
__USN_ROUNDED(float, __fsqrt, float)
__USN_ROUNDED(double, __dadd, double, double)
__USN_ROUNDED(double, __dsub, double, double)
__USN_ROUNDED(double, __dmul, double, double)
__USN_ROUNDED(double, __ddiv, double, double)
__USN_ROUNDED(double, __drcp, double)
__USN_ROUNDED(double, __dsqrt, double)
__USN_ROUNDED(float, __fmaf, float, float, float)
__USN_ROUNDED(double, __fma, double, double, double)
__USN_ROUNDED(int, __float2int, float)
__USN_ROUNDED(unsigned, __float2uint, float)
__USN_ROUNDED(long long, __float2ll, float)
__USN_ROUNDED(float, __int2float, int)
__USN_ROUNDED(float, __uint2float, unsigned)
__USN_ROUNDED(int, __double2int, double)
__USN_ROUNDED(float, __double2float, double)
