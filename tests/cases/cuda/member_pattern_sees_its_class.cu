// What a member that is defined out of line instantiates by being defined depends on the names of its class.
#include "prelude.h"

template <class T> __global__ void kernel() {}
template <class T> auto launch() { kernel<T><<<1, 1>>>(); }
template <class T> auto hidden() { kernel<T *><<<1, 1>>>(); }
struct Dependent {};

template <class T> struct Pattern {
  using Dependent = T;
  using Fixed = int;
  template <class U> void hidden() {}
  void member();
};
template <class T> void Pattern<T>::member() {
  launch<Dependent>();
  launch<Fixed>();
  hidden<char>();
}
