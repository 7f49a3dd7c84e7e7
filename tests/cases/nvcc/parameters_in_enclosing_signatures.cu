// A reference to a parameter counts no parameter list of the kernel whose name holds it.
template <class F> __global__ void once(F) {}

template <class T> auto next(T value) -> decltype(value + 1) {
  once<<<1, 1>>>([] __device__ {});
  return value;
}

void drive() {
  next(1);
  once<<<1, 1>>>([] __device__(auto first, decltype(first) second) {});
}
