// Cooperative groups.
#pragma once
#include <cuda_runtime.h>

namespace cooperative_groups {
inline namespace __v1 {
#include "parts/groups.h"
}
} // namespace cooperative_groups
