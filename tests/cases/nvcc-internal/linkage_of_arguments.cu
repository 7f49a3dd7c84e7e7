// flags: -rdc=true -arch=sm_70 --extended-lambda
// A class gives a specialization internal linkage. An enumeration, a pointer type or a closure does not.
void first() {}
template <class> __global__ void typed() {}
template <class F> __global__ void once(F) {}
template <class> struct Box {};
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
  parent<<<1, 1>>>();
}
