// Overload resolution rejects the other side's functions also where no code is emitted.
#include "prelude.h"

int counter;
void log(int);
__device__ int lane();
struct Text { Text(int); int operator+(int); };
template <class T> __device__ void report(T value) {
  log(value); // error
}

inline __device__ void unused(Text &text) {
  report(1);
  Text other(1); // error
  text + 1; // error
  ++counter; // error: device
}
static int unused_on_host() { return lane(); } // error
void drive() {
  [] __device__ { log(2); }; // error
}
