// A reference to a parameter counts no parameter list of the kernel whose name holds it.
template <class F> __global__ void once(F) {}

template <class T> auto next(T value) -> decltype(value + 1) {
  once<<<1, 1>>>([] __device__ {});
  return value;
}

// A call's arguments keep their `...`, and `void()` is a cast of 0.
template <class F, class... A> auto call(F f, A... arguments) -> decltype(f(arguments...), F(arguments...), long{}, void()) {
  once<<<1, 1>>>([] __device__ {});
}
struct Step { Step(int); void operator()(int); };

void drive() {
  call(Step(1), 1);
  next(1);
  once<<<1, 1>>>([] __device__(auto first, decltype(first) second) {});
}
