// A name that means one function takes no overload resolution, so it is a fault only in emitted code.
#include "prelude.h"

namespace io { void log(); }
struct File { void close(); };
int counter;
const int table[] = {1, 2};
constexpr int limit = 4;
__device__ int total;

inline __device__ void unused(File file) { io::log(); file.close(); (void)&io::log; }
inline __host__ __device__ void on_host() { io::log(); ++counter; }

__global__ void read(int i) { static int calls; total = table[i] + limit + ++calls; }
void drive() { on_host(); (void)&total; }
