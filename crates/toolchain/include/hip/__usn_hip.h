// What a HIP compiler declares before the first line of a file.
#pragma once
#include <hip/hip_runtime.h>
