// Shorthands that make a kernel of some types or constants, so that its name shows them.
#include "prelude.h"
template <class...> __global__ void types() {}
template <auto...> __global__ void values() {}
#define TYPES(...) types<__VA_ARGS__><<<1, 1>>>()
#define VALUES(...) values<__VA_ARGS__><<<1, 1>>>()
// A function that shows whether it was instantiated.
template <class T> int used() { TYPES(T); return 0; }
