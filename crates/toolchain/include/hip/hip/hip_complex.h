// Complex numbers.
#pragma once
#include <hip/hip_runtime.h>

#include "../../cuda/parts/complex.h"

__USN_COMPLEX(hip)
