// Only the host has the virtual table of a class whose key function is host code, and so only it has this kernel.
#include "prelude.h"

template <class T> __global__ void kernel() {}

template <class T> struct Base {
  virtual void start() { kernel<T><<<1, 1>>>(); }
};
struct Keyed : Base<Keyed> {
  virtual void key();
};
void Keyed::key() {}
