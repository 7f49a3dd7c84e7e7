// Half-precision numbers.
#pragma once
#include <hip/hip_runtime.h>

#include "../../cuda/parts/narrow_float.h"

__USN_NARROW_FLOAT(__half, __half2, half)
typedef __half half;
typedef __half2 half2;
