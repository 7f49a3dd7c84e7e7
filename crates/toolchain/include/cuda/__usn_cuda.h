// What a CUDA compiler declares before the first line of a file.
#pragma once
#include <cuda_runtime.h>
