// Operands and calls that run although they look unevaluated, and the reverse.
#include "prelude.h"

template <int N> __global__ void kernel() {}
template <int N> int launch() { kernel<N><<<1, 1>>>(); return N; }
namespace std { class type_info {}; }

struct polymorphic { virtual void method() {} };
template <int N> polymorphic &dynamic() { launch<N>(); throw N; }
template <int N> int &plain() { launch<N>(); throw N; }
void identities() { (void)typeid(dynamic<1>()), (void)typeid(plain<2>()); }

void bounds() {
  int array[launch<3>()];
  typedef int type[launch<4>()];
  (void)sizeof(int[launch<5>()]);
}

template <int N> struct copied { copied(); copied(const copied &) { launch<N>(); } };
void arrays() {
  copied<6> pair[2];
  auto [left, right] = pair;
  copied<7> captured[1];
  auto lambda = [captured] {};
}

template <int N> struct pooled { static void operator delete(void *) { launch<N>(); } };
struct deleted_virtually : pooled<8> { virtual ~deleted_virtually(); };
deleted_virtually::~deleted_virtually() {}

template <int N> struct guard { ~guard() { launch<N>(); } };
union variant { guard<9> member; variant() {} ~variant() {} } object;

template <int N> struct dispatched { virtual void method() { launch<N>(); } };
auto slot = &dispatched<10>::method;
