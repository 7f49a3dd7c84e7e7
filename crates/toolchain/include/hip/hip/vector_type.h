// The template behind HIP's vector types, which unlike CUDA's have arithmetic.
#pragma once

template <class T, unsigned Rank> struct __hip_lanes;
template <class T> struct __hip_lanes<T, 1> { T x; };
template <class T> struct alignas(2 * sizeof(T)) __hip_lanes<T, 2> { T x, y; };
template <class T> struct __hip_lanes<T, 3> { T x, y, z; };
template <class T> struct alignas(4 * sizeof(T)) __hip_lanes<T, 4> { T x, y, z, w; };

template <class T, unsigned Rank> struct HIP_vector_type : __hip_lanes<T, Rank> {
  using value_type = T;
  HIP_vector_type() = default;
  __USN_BOTH explicit HIP_vector_type(T all);
  template <class A, class B, class... Rest>
  __USN_BOTH constexpr HIP_vector_type(A a, B b, Rest... rest) : __hip_lanes<T, Rank>{T(a), T(b), T(rest)...} {}
  __USN_BOTH HIP_vector_type operator-() const;
  __USN_BOTH bool operator==(const HIP_vector_type &) const;
  __USN_BOTH bool operator!=(const HIP_vector_type &) const;
};

#define __USN_VECTOR HIP_vector_type<T, Rank>
#define __USN_OPERATOR(op)                                                                         \
  template <class T, unsigned Rank> __USN_BOTH __USN_VECTOR operator op(const __USN_VECTOR &, const __USN_VECTOR &); \
  template <class T, unsigned Rank, class U> __USN_BOTH __USN_VECTOR operator op(const __USN_VECTOR &, U); \
  template <class T, unsigned Rank, class U> __USN_BOTH __USN_VECTOR operator op(U, const __USN_VECTOR &); \
  template <class T, unsigned Rank, class U> __USN_BOTH __USN_VECTOR &operator op##=(__USN_VECTOR &, U);
__USN_OPERATOR(+) __USN_OPERATOR(-) __USN_OPERATOR(*) __USN_OPERATOR(/) __USN_OPERATOR(%)
__USN_OPERATOR(&) __USN_OPERATOR(|) __USN_OPERATOR(^)
#undef __USN_OPERATOR
#undef __USN_VECTOR
