// Complex numbers, as pairs of reals. `prefix` is the runtime's.
#pragma once

#define __USN_COMPLEX_OF(prefix, Name, Real, f)                                                    \
  typedef Real##2 prefix##Name;                                                                    \
  __USN_BOTH Real##2 make_##prefix##Name(Real, Real);                                              \
  __USN_BOTH Real prefix##Creal##f(Real##2); __USN_BOTH Real prefix##Cimag##f(Real##2);            \
  __USN_BOTH Real prefix##Cabs##f(Real##2); __USN_BOTH Real##2 prefix##Conj##f(Real##2);           \
  __USN_BOTH Real##2 prefix##Cadd##f(Real##2, Real##2); __USN_BOTH Real##2 prefix##Csub##f(Real##2, Real##2); \
  __USN_BOTH Real##2 prefix##Cmul##f(Real##2, Real##2); __USN_BOTH Real##2 prefix##Cdiv##f(Real##2, Real##2); \
  __USN_BOTH Real##2 prefix##Cfma##f(Real##2, Real##2, Real##2);
#define __USN_COMPLEX(prefix)                                                                      \
  __USN_COMPLEX_OF(prefix, FloatComplex, float, f) __USN_COMPLEX_OF(prefix, DoubleComplex, double, ) \
  typedef float2 prefix##Complex;                                                                  \
  __USN_BOTH float2 make_##prefix##Complex(float, float);
