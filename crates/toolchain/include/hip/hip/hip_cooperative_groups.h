// Cooperative groups.
#pragma once
#include <hip/hip_runtime.h>

namespace cooperative_groups {
#include "../../cuda/parts/groups.h"
} // namespace cooperative_groups
