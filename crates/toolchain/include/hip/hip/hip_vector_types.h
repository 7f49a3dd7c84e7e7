// Its declarations come with the runtime.
#pragma once
#include <hip/hip_runtime.h>
