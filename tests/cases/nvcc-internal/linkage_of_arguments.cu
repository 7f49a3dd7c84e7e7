// flags: -rdc=true -arch=sm_70 --extended-lambda
// A class or an address gives a specialization internal linkage. An enumeration, a pointer type or a closure does not.
void first() {}
template <class> __global__ void typed() {}
template <int *> __global__ void pointed() {}
template <class F> __global__ void once(F) {}
template <class> struct Box {};
static __device__ int counter;
namespace {
struct Own {};
enum Mode {};
__global__ void parent() {
  struct {} unnamed;
  once<<<1, 1>>>(unnamed);
  once<<<1, 1>>>([] {});
}
}

void drive() {
  typed<Box<const Own>><<<1, 1>>>();
  typed<Own *><<<1, 1>>>();
  typed<Mode><<<1, 1>>>();
  pointed<&counter><<<1, 1>>>();
  parent<<<1, 1>>>();
}
