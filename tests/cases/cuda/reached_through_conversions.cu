// A launch in a converting constructor or an operator, reached from text that names neither it nor its class.
#include "prelude.h"

template <class T> __global__ void kernel() {}
template <class T> int launch() { return kernel<T><<<1, 1>>>(), 0; }
template <int> struct Tag {};

struct Any {
  template <class T> Any(T) { launch<T>(); }
};
Any returned() { return Tag<0>(); }
auto trailing() -> Any { return {Tag<1>()}; }
template <class T> Any returned_by_template(T value) { return value; }
struct Holder {
  Any member = Tag<2>();
};
void defaulted(Any = Tag<3>());

void conversions() {
  returned_by_template(Tag<4>());
  Holder holder;
  defaulted();
  auto takes = [](Any) {};
  takes(Tag<5>());
  auto gives = []() -> Any { return Tag<6>(); };
  gives();
  Tag<7> tags[2];
  for (Any each : tags) {}
}

struct Functor {
  template <class T> void operator()(T) { launch<T>(); }
};
typedef Functor First;
using Second = First;
struct Derived : Functor {
  void inside() { (*this)(Tag<8>()); }
  void outside();
};
void Derived::outside() { operator()(Tag<9>()); }
struct {
  template <class T> void operator()(T) { launch<T>(); }
} unnamed;
void may_throw();

void through_alias() {
  Second second;
  second(Tag<10>());
}
void through_local_alias() {
  using Local = Functor;
  Local local;
  local(Tag<11>());
}
void others(Derived derived) {
  derived.inside();
  unnamed(Tag<12>());
}
void through_handler() {
  try {
    may_throw();
  } catch (Functor &caught) {
    caught(Tag<13>());
  }
}
