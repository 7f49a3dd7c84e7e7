// Launches that only `throw` and `new` reach.
#include "prelude.h"

template <class T> __global__ void fill() {}
template <class T> void launch() { fill<T><<<1, 1>>>(); }

template <class T> struct error {
  error() {}
  error(const error &) { launch<T>(); }
};
void fail(error<int> &pending) { throw pending; }

template <class T> struct pooled {
  pooled();
  void operator delete(void *) { launch<T>(); }
};
void *create() { return new pooled<char>; }
