// An ordinary SYCL program with an unnamed kernel, a named one and one in a template.
#include <sycl/sycl.hpp>

template <class T> void saxpy(sycl::queue &queue, T a, const T *x, T *y, size_t n) {
  queue.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { y[i] += a * x[i]; }).wait();
}

int main() {
  constexpr size_t n = 1024;
  sycl::queue queue;
  float *x = sycl::malloc_shared<float>(n, queue);
  float *y = sycl::malloc_shared<float>(n, queue);
  queue.parallel_for(sycl::range{n}, [=](sycl::id<1> i) { x[i] = y[i] = 1; }).wait();
  saxpy(queue, 2.0f, x, y, n);
  queue.single_task<class Halve>([=] { y[0] /= 2; }).wait();
  return y[0] != 1.5f;
}
