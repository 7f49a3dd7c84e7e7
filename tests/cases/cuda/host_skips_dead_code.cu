// The host registers no kernel that a constant condition or a jump keeps control from.
#include "prelude.h"

template <int N> __global__ void probe() {}

template <int N> void choose(bool flag) {
  if (N == 1) probe<1><<<1, 1>>>(); else probe<2><<<1, 1>>>();
  N == 1 ? probe<3><<<1, 1>>>() : probe<4><<<1, 1>>>();
  if (N == 2 && flag) probe<5><<<1, 1>>>();
  if (flag) probe<6><<<1, 1>>>();
  switch (N) {
  case 0: probe<7><<<1, 1>>>(); break;
  case 1: probe<8><<<1, 1>>>();
  case 2: { probe<9><<<1, 1>>>(); break; }
  default: probe<10><<<1, 1>>>();
  }
  switch (int(flag)) {
  case 0: break; probe<11><<<1, 1>>>();
  case 1: probe<12><<<1, 1>>>();
  }
  if (flag) goto inside;
  if (false) { inside: probe<13><<<1, 1>>>(); }
  if (flag) return;
  probe<14><<<1, 1>>>();
  if constexpr (N == 1) { return; }
  probe<15><<<1, 1>>>();
}

void drive(bool flag) { choose<1>(flag); }
