// Complex numbers.
#pragma once
#include <cuda_runtime.h>

#include "parts/complex.h"

__USN_COMPLEX(cu)
