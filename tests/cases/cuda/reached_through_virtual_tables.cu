// A virtual function is needed by its table, whether or not it is declared `virtual`, and not by a call.
#include "prelude.h"

template <class T> __global__ void kernel() {}
template <class T> void launch() { kernel<T><<<1, 1>>>(); }

struct Task {
  virtual void run() = 0;
};
template <class T> struct Typed : Task {
  void run() { launch<T>(); }
};
struct Plain : Task {
  void run() { launch<char>(); }
};
struct NeverMade : Task {
  void run() { launch<short>(); }
};
Task *make(bool typed) { return typed ? static_cast<Task *>(new Typed<int>) : new Plain; }

template <class T> struct Base {
  virtual void start() { launch<T>(); }
};
void only_called(Base<long> *base) { base->start(); }
