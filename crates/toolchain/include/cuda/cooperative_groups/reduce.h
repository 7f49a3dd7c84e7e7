// Reductions over a cooperative group.
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {
inline namespace __v1 {

#define __USN_OPERATION(name) template <class T> struct name { __device__ T operator()(T, T) const; };
__USN_OPERATION(plus) __USN_OPERATION(less) __USN_OPERATION(greater)
__USN_OPERATION(bit_and) __USN_OPERATION(bit_or) __USN_OPERATION(bit_xor)
#undef __USN_OPERATION

template <class Group, class T, class Operation>
__device__ auto reduce(const Group &, T value, Operation operation) -> decltype(operation(value, value));

} // namespace __v1
} // namespace cooperative_groups
