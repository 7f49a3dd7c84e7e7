// Outside templates, a constant that is a whole argument of a kernel's attribute is captured.
#include <sycl/sycl.hpp>

template <int> void in_template(sycl::queue &queue, int *data) {
  constexpr int size = 1;
  queue.parallel_for(sycl::nd_range<1>{1, 1}, [=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(size)]] { *data += 4; }).wait();
}

int main() {
  sycl::queue queue;
  int *data = sycl::malloc_shared<int>(1, queue);
  *data = 0;
  constexpr int size = 1;
  queue.parallel_for(sycl::nd_range<1>{1, 1}, [=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(size)]] { *data += 1; }).wait();
  queue.parallel_for(sycl::nd_range<1>{1, 1}, [=](sycl::nd_item<1>) [[sycl::reqd_work_group_size(size * 1)]] { *data += 2; }).wait();
  in_template<0>(queue, data);
  return *data != 7;
}
