// The library's types as template arguments of kernel names, spelled out and deduced.
#include <sycl/sycl.hpp>

template <class... T> class With;
template <class... T> void mark(sycl::queue &queue, int *count) {
  queue.single_task<With<T...>>([=] { ++*count; }).wait();
}

int main() {
  using namespace sycl;
  queue queue;
  int *count = malloc_shared<int>(1, queue);
  *count = 0;
  buffer<int, 2> grid{range{2, 2}};
  handler *group = nullptr;
  mark<decltype(grid), decltype(accessor{grid}), decltype(accessor{grid, *group, write_only, no_init})>(queue, count);
  mark<decltype(grid.get_access<access_mode::read>(*group)), decltype(host_accessor{grid, read_only})>(queue, count);
  mark<accessor<const float>, local_accessor<half, 3>, global_ptr<int>, raw_local_ptr<const char>>(queue, count);
  mark<char2, ulong4, mfloat3, decltype(double2{} < 1.0), decltype(half{} * 2), decltype(half{} + 1.f)>(queue, count);
  mark<item<2, false>, nd_item<3>, h_item<1>, sycl::group<2>, sub_group, nd_range<1>, decltype(id{1} + 1)>(queue, count);
  mark<plus<>, bit_xor<int>, logical_or<bool>, minimum<float>, span<int>, byte>(queue, count);
  mark<atomic_ref<int, memory_order::acq_rel, memory_scope::work_group>, usm_allocator<int, usm::alloc::shared>>(queue, count);
  return *count != 7;
}
