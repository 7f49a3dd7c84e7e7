// DPC++ builds this without a warning, and the program runs the second kernel in place of the first.
#include <sycl/sycl.hpp>

#include <cstdio>

int main(int argc, char **) {
#ifndef __SYCL_DEVICE_ONLY__
  auto log = [] { std::puts("starting"); };
#endif
  sycl::queue queue;
  int *v = sycl::malloc_shared<int>(1, queue);
  queue.single_task([=] { *v = 1; }).wait();
  if (argc > 1) queue.single_task([=] { *v = 2; }).wait();
  std::printf("kernel %d ran\n", *v);
}
