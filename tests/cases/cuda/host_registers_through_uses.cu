// The host registers a kernel in inline, static and local code only if emitted code uses that code.
#include "prelude.h"

template <int N> __global__ void probe() {}
template <class F> void call(F f) { f(); }
template <class F> void drop(F) {}

static void declared_static();
void declared_static() { probe<1><<<1, 1>>>(); }
inline void inner() { probe<2><<<1, 1>>>(); }
static void outer() { inner(); }
inline void unused_inner() { probe<3><<<1, 1>>>(); }
static void unused_outer() { unused_inner(); }
__attribute__((used)) static void kept() { probe<4><<<1, 1>>>(); }
inline int at_start() { probe<5><<<1, 1>>>(); return 0; }
static int started = at_start();
static auto unused_pointer = probe<6>;
static auto used_pointer = probe<7>;
auto visible_pointer = probe<8>;
auto unused_lambda = [] { probe<9><<<1, 1>>>(); };
auto used_lambda = [] { probe<10><<<1, 1>>>(); };
inline void by_address() { probe<11><<<1, 1>>>(); }
template __global__ void probe<12>();
template <> __global__ void probe<13>() {}

struct Guard {
  Guard() { probe<20><<<1, 1>>>(); }
  ~Guard() { probe<21><<<1, 1>>>(); }
  void used() { probe<22><<<1, 1>>>(); }
  void unused() { probe<23><<<1, 1>>>(); }
  void operator()() { probe<24><<<1, 1>>>(); }
  void apart();
};
void Guard::apart() { probe<25><<<1, 1>>>(); }
struct Holder { Guard guard; };
struct Unused { Unused() { probe<26><<<1, 1>>>(); } };
struct Made { virtual void run() { probe<27><<<1, 1>>>(); } };
struct NeverMade { virtual void run() { probe<28><<<1, 1>>>(); } };
struct Keyed { virtual void key(); virtual void run() { probe<29><<<1, 1>>>(); } };
void Keyed::key() {}

void (*drive())() {
  outer();
  used_pointer<<<1, 1>>>();
  used_lambda();
  Holder holder;
  holder.guard.used();
  call(holder.guard);
  new Made;
  call([] { probe<30><<<1, 1>>>(); });
  drop([] { probe<31><<<1, 1>>>(); });
  auto first = [] { probe<32><<<1, 1>>>(); };
  auto second = [&] { first(); };
  auto never = [] { probe<33><<<1, 1>>>(); };
  second();
  void (*converted)() = [] { probe<34><<<1, 1>>>(); };
  struct Local {
    static void used() { probe<35><<<1, 1>>>(); }
    static void unused() { probe<36><<<1, 1>>>(); }
  };
  Local::used();
  return by_address;
}
