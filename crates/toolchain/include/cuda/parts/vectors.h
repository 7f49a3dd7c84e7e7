// The vector types, which __USN_VECTORS defines, their make_ functions, and dim3.
#pragma once

#define __USN_FAMILY(name, T)                                                                      \
  __USN_VECTORS(name, T)                                                                           \
  __USN_BOTH name##1 make_##name##1(T);                                                            \
  __USN_BOTH name##2 make_##name##2(T, T);                                                         \
  __USN_BOTH name##3 make_##name##3(T, T, T);                                                      \
  __USN_BOTH name##4 make_##name##4(T, T, T, T);
#ifdef __HIP__
__USN_FAMILY(char, char)
#else
__USN_FAMILY(char, signed char)
#endif
__USN_FAMILY(uchar, unsigned char) __USN_FAMILY(short, short) __USN_FAMILY(ushort, unsigned short)
__USN_FAMILY(int, int) __USN_FAMILY(uint, unsigned) __USN_FAMILY(long, long) __USN_FAMILY(ulong, unsigned long)
__USN_FAMILY(longlong, long long) __USN_FAMILY(ulonglong, unsigned long long)
__USN_FAMILY(float, float) __USN_FAMILY(double, double)
#undef __USN_FAMILY

struct dim3 {
  unsigned x, y, z;
  __USN_BOTH constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  __USN_BOTH constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __USN_BOTH operator uint3() const;
};
