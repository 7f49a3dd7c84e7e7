// A 16-bit floating-point type `One`, its pair `Two`, and their intrinsics, which spell it `word`.
#pragma once

#define __USN_NARROW_OPERATOR(T, op) __USN_BOTH T operator op(const T &, const T &); __USN_BOTH T &operator op##=(T &, const T &);
#define __USN_NARROW_COMPARISON(T, op) __USN_BOTH bool operator op(const T &, const T &);
#define __USN_NARROW_ARITHMETIC(T, suffix)                                                         \
  __USN_NARROW_OPERATOR(T, +) __USN_NARROW_OPERATOR(T, -) __USN_NARROW_OPERATOR(T, *) __USN_NARROW_OPERATOR(T, /) \
  __USN_NARROW_COMPARISON(T, ==) __USN_NARROW_COMPARISON(T, !=) __USN_NARROW_COMPARISON(T, <)      \
  __USN_NARROW_COMPARISON(T, >) __USN_NARROW_COMPARISON(T, <=) __USN_NARROW_COMPARISON(T, >=)      \
  __USN_BOTH T operator-(const T &);                                                               \
  __USN_BOTH T __hadd##suffix(T, T); __USN_BOTH T __hsub##suffix(T, T); __USN_BOTH T __hmul##suffix(T, T); \
  __USN_BOTH T __hmin##suffix(T, T); __USN_BOTH T __hmax##suffix(T, T); __USN_BOTH T __hneg##suffix(T); \
  __USN_BOTH T __habs##suffix(T); __device__ T __hfma##suffix(T, T, T);                            \
  __device__ T h##suffix##sqrt(T); __device__ T h##suffix##exp(T); __device__ T h##suffix##log(T); \
  __device__ T atomicAdd(T *, T);                                                                  \
  __USN_SHUFFLES(T)

#define __USN_NARROW_FLOAT(One, Two, word)                                                         \
  struct __align__(2) One {                                                                        \
    One() = default;                                                                               \
    __USN_BOTH One(float); __USN_BOTH One(double); __USN_BOTH One(int); __USN_BOTH One(unsigned);  \
    __USN_BOTH One(long); __USN_BOTH One(unsigned long);                                           \
    __USN_BOTH operator float() const;                                                             \
                                                                                                   \
  private:                                                                                         \
    unsigned short bits;                                                                           \
  };                                                                                               \
  struct __align__(4) Two {                                                                        \
    One x, y;                                                                                      \
    Two() = default;                                                                               \
    __USN_BOTH Two(const One &, const One &);                                                      \
  };                                                                                               \
  __USN_NARROW_ARITHMETIC(One, ) __USN_NARROW_ARITHMETIC(Two, 2)                                   \
  __USN_BOTH One __hdiv(One, One); __USN_BOTH Two __h2div(Two, Two);                               \
  __USN_BOTH One __float2##word(float); __USN_BOTH One __float2##word##_rn(float);                 \
  __USN_BOTH float __##word##2float(One); __USN_BOTH float2 __##word##22float2(Two);               \
  __USN_BOTH Two __float2##word##2_rn(float); __USN_BOTH Two __floats2##word##2_rn(float, float);  \
  __USN_BOTH Two __float22##word##2_rn(float2); __USN_BOTH Two __##word##2##word##2(One);          \
  __USN_BOTH Two __halves2##word##2(One, One); __USN_BOTH Two make_##word##2(One, One);            \
  __USN_BOTH float __low2float(Two); __USN_BOTH float __high2float(Two);                           \
  __USN_BOTH One __low2##word(Two); __USN_BOTH One __high2##word(Two);
