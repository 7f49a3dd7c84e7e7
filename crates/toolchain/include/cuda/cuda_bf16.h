// Brain floating-point numbers.
#pragma once
#include <cuda_runtime.h>

#include "parts/narrow_float.h"

__USN_NARROW_FLOAT(__nv_bfloat16, __nv_bfloat162, bfloat16)
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
