// A kernel with a type from an unnamed namespace is internal, so the host registers it only for a use.
#include "prelude.h"

namespace {
struct Hidden {};
}
__global__ void unused(Hidden *) {}
__global__ void used(Hidden) {}
template <class T> __global__ void instantiated() {}
template __global__ void instantiated<Hidden>();

void drive() { used<<<1, 1>>>(Hidden()); }
