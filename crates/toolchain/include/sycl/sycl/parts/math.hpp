// The built-in functions: math, integer, common, geometric and relational.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace detail {

// What a vec or an marray is made of. Empty for other types, which takes a function out of the running.
template <class T> struct lanes {};
template <class T, int N> struct lanes<vec<T, N>> {
  using whole = vec<T, N>;
  using element = T;
  using mask = vec<signed_of_size<sizeof(T)>, N>;
  template <class U> using of = vec<U, N>;
};
template <class T, std::size_t N> struct lanes<marray<T, N>> {
  using whole = marray<T, N>;
  using element = T;
  using mask = marray<bool, N>;
  template <class U> using of = marray<U, N>;
};
template <class T> using many = typename lanes<T>::whole;
template <class T> using element_of = typename lanes<T>::element;
template <class T> using integer = std::enable_if_t<std::is_integral_v<T>, T>;

} // namespace detail

// Each shape is declared for the three floating-point types, and for a vec or an marray of them.
#define __USN_REALS(shape, name) shape(name, float) shape(name, double) shape(name, half)
#define __USN_SCALAR_1(name, T) T name(T);
#define __USN_SCALAR_2(name, T) T name(T, T);
#define __USN_SCALAR_3(name, T) T name(T, T, T);
#define __USN_SCALAR_INT(name, T) T name(T, int);
#define __USN_SCALAR_OUT(name, T) template <class Pointer> T name(T, Pointer);
#define __USN_SCALAR_TEST_1(name, T) bool name(T);
#define __USN_SCALAR_TEST_2(name, T) bool name(T, T);
#define __USN_MANY_1(name) template <class T> detail::many<T> name(T);
#define __USN_MANY_2(name) template <class T, class U> detail::many<T> name(T, U);
#define __USN_MANY_3(name) template <class T, class U, class V> detail::many<T> name(T, U, V);

#define __USN_REAL_1(name) __USN_REALS(__USN_SCALAR_1, name) __USN_MANY_1(name)
#define __USN_REAL_2(name) __USN_REALS(__USN_SCALAR_2, name) __USN_MANY_2(name)
#define __USN_REAL_3(name) __USN_REALS(__USN_SCALAR_3, name) __USN_MANY_3(name)
#define __USN_REAL_INT(name) __USN_REALS(__USN_SCALAR_INT, name) __USN_MANY_2(name)
#define __USN_REAL_OUT(name) __USN_REALS(__USN_SCALAR_OUT, name) __USN_MANY_2(name)
#define __USN_TEST_1(name)                                                                         \
  __USN_REALS(__USN_SCALAR_TEST_1, name) template <class T> typename detail::lanes<T>::mask name(T);
#define __USN_TEST_2(name)                                                                         \
  __USN_REALS(__USN_SCALAR_TEST_2, name) template <class T> typename detail::lanes<T>::mask name(T, T);
#define __USN_INTEGER_1(name) template <class T> detail::integer<T> name(T); __USN_MANY_1(name)
#define __USN_INTEGER_2(name) template <class T> detail::integer<T> name(T, T); __USN_MANY_2(name)
#define __USN_INTEGER_3(name) template <class T> detail::integer<T> name(T, T, T); __USN_MANY_3(name)

__USN_REAL_1(acos) __USN_REAL_1(acosh) __USN_REAL_1(acospi) __USN_REAL_1(asin) __USN_REAL_1(asinh)
__USN_REAL_1(asinpi) __USN_REAL_1(atan) __USN_REAL_1(atanh) __USN_REAL_1(atanpi) __USN_REAL_1(cbrt)
__USN_REAL_1(ceil) __USN_REAL_1(cos) __USN_REAL_1(cosh) __USN_REAL_1(cospi) __USN_REAL_1(erf)
__USN_REAL_1(erfc) __USN_REAL_1(exp) __USN_REAL_1(exp2) __USN_REAL_1(exp10) __USN_REAL_1(expm1)
__USN_REAL_1(fabs) __USN_REAL_1(floor) __USN_REAL_1(lgamma) __USN_REAL_1(log) __USN_REAL_1(log2)
__USN_REAL_1(log10) __USN_REAL_1(log1p) __USN_REAL_1(logb) __USN_REAL_1(rint) __USN_REAL_1(round)
__USN_REAL_1(rsqrt) __USN_REAL_1(sin) __USN_REAL_1(sinh) __USN_REAL_1(sinpi) __USN_REAL_1(sqrt)
__USN_REAL_1(tan) __USN_REAL_1(tanh) __USN_REAL_1(tanpi) __USN_REAL_1(tgamma) __USN_REAL_1(trunc)
__USN_REAL_1(degrees) __USN_REAL_1(radians) __USN_REAL_1(sign) __USN_REAL_1(normalize) __USN_REAL_1(fast_normalize)
__USN_REAL_2(atan2) __USN_REAL_2(atan2pi) __USN_REAL_2(copysign) __USN_REAL_2(fdim) __USN_REAL_2(fmax)
__USN_REAL_2(fmin) __USN_REAL_2(fmod) __USN_REAL_2(hypot) __USN_REAL_2(maxmag) __USN_REAL_2(minmag)
__USN_REAL_2(nextafter) __USN_REAL_2(pow) __USN_REAL_2(powr) __USN_REAL_2(remainder)
__USN_REAL_3(fma) __USN_REAL_3(mad) __USN_REAL_3(mix)
__USN_REAL_INT(ldexp) __USN_REAL_INT(pown) __USN_REAL_INT(rootn)
__USN_REAL_OUT(fract) __USN_REAL_OUT(frexp) __USN_REAL_OUT(lgamma_r) __USN_REAL_OUT(modf) __USN_REAL_OUT(sincos)
template <class T, class Pointer> T remquo(T, T, Pointer);
int ilogb(float);
int ilogb(double);
int ilogb(half);
template <class T> typename detail::lanes<T>::template of<int> ilogb(T);
float nan(unsigned int);
double nan(unsigned long);
template <class Edge, class T> T step(Edge, T);
template <class Edge, class T> T smoothstep(Edge, Edge, T);

#define __USN_REDUCED_PRECISION                                                                    \
  __USN_FLOAT_1(cos) __USN_FLOAT_1(exp) __USN_FLOAT_1(exp2) __USN_FLOAT_1(exp10) __USN_FLOAT_1(log)   \
  __USN_FLOAT_1(log2) __USN_FLOAT_1(log10) __USN_FLOAT_1(recip) __USN_FLOAT_1(rsqrt) __USN_FLOAT_1(sin) \
  __USN_FLOAT_1(sqrt) __USN_FLOAT_1(tan) __USN_FLOAT_2(divide) __USN_FLOAT_2(powr)
#define __USN_FLOAT_1(name) __USN_SCALAR_1(name, float) __USN_MANY_1(name)
#define __USN_FLOAT_2(name) __USN_SCALAR_2(name, float) __USN_MANY_2(name)
namespace native { __USN_REDUCED_PRECISION }
namespace half_precision { __USN_REDUCED_PRECISION }

__USN_INTEGER_1(abs) __USN_INTEGER_1(clz) __USN_INTEGER_1(ctz) __USN_INTEGER_1(popcount)
__USN_INTEGER_2(abs_diff) __USN_INTEGER_2(add_sat) __USN_INTEGER_2(hadd) __USN_INTEGER_2(rhadd)
__USN_INTEGER_2(mul_hi) __USN_INTEGER_2(mul24) __USN_INTEGER_2(rotate) __USN_INTEGER_2(sub_sat)
__USN_INTEGER_3(mad_hi) __USN_INTEGER_3(mad_sat) __USN_INTEGER_3(mad24)
__USN_INTEGER_2(min) __USN_REALS(__USN_SCALAR_2, min)
__USN_INTEGER_2(max) __USN_REALS(__USN_SCALAR_2, max)
__USN_INTEGER_3(clamp) __USN_REALS(__USN_SCALAR_3, clamp)

template <class T> detail::many<T> cross(T, T);
#define __USN_MEASURE_1(name) __USN_REALS(__USN_SCALAR_1, name) template <class T> detail::element_of<T> name(T);
#define __USN_MEASURE_2(name) __USN_REALS(__USN_SCALAR_2, name) template <class T> detail::element_of<T> name(T, T);
__USN_MEASURE_1(length) __USN_MEASURE_1(fast_length)
__USN_MEASURE_2(dot) __USN_MEASURE_2(distance) __USN_MEASURE_2(fast_distance)

__USN_TEST_1(isfinite) __USN_TEST_1(isinf) __USN_TEST_1(isnan) __USN_TEST_1(isnormal) __USN_TEST_1(signbit)
__USN_TEST_2(isequal) __USN_TEST_2(isnotequal) __USN_TEST_2(isgreater) __USN_TEST_2(isgreaterequal)
__USN_TEST_2(isless) __USN_TEST_2(islessequal) __USN_TEST_2(islessgreater) __USN_TEST_2(isordered)
__USN_TEST_2(isunordered)
template <class T, int N> int any(vec<T, N>);
template <class T, int N> int all(vec<T, N>);
template <class T, std::size_t N> bool any(marray<T, N>);
template <class T, std::size_t N> bool all(marray<T, N>);
template <class T> T bitselect(T, T, T);
template <class T, class Mask> T select(T, T, Mask);

} // namespace _V1
} // namespace sycl
