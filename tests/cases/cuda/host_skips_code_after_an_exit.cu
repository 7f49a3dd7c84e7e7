// flags: -std=c++20
// The host registers no kernel that is launched only where control never comes.
#include "prelude.h"

template <int N> __global__ void kernel() {}
template <int N> int launch() { kernel<N><<<1, 1>>>(); return N; }
extern "C" void exit(int) __attribute__((__noreturn__));
struct failure { [[noreturn]] void raise(); };

void thrown() { throw 1; launch<1>(); }
void exited(bool early) { if (early) { exit(1); launch<2>(); } launch<3>(); }
void both_ways(bool early, failure f) { if (early) f.raise(); else throw 1; launch<4>(); }
void unreachable() { __builtin_unreachable(); launch<5>(); }
void trapped() { __builtin_trap(); launch<6>(); }
void endless(bool done) { while (true) { if (done) return; } launch<7>(); }
void broken(bool done) { for (;;) { if (done) break; } launch<8>(); }
void jumped(bool done) { for (;;) { if (done) goto out; } launch<9>(); out: launch<10>(); }

constexpr bool is_constant_evaluated() { return __builtin_is_constant_evaluated(); }
constexpr void either() { if (is_constant_evaluated()) launch<11>(); else launch<12>(); }
void at_run_time() { either(); if (!is_constant_evaluated()) launch<13>(); else launch<14>(); }
