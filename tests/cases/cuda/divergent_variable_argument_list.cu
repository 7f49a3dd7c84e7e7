// A device has its own `va_list`.
#include "prelude.h"

template <class T> __global__ void kernel() {}
template __global__ void kernel<__builtin_va_list>(); // culprit
