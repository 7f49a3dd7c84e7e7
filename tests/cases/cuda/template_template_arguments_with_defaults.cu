// Of the partial specializations that match through default arguments, the one that spells the most wins.
#include "prelude.h"

template <int Site, int N> __global__ void probe() {}
template <class A, class B = int, class C = int> struct Triple;

template <class T> constexpr int arity = 0;
template <template <class> class T, class A> constexpr int arity<T<A>> = 1;
template <template <class, class> class T, class A, class B> constexpr int arity<T<A, B>> = 2;

void drive() {
  probe<0, arity<Triple<char>>><<<1, 1>>>();
  probe<1, arity<Triple<char, char>>><<<1, 1>>>();
  probe<2, arity<Triple<char, char, char>>><<<1, 1>>>();
}
