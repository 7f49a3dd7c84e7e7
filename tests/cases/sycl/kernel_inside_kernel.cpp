// A kernel's object that a later kernel holds is passed member by member; one that is launched afterwards is not.
#include <sycl/sycl.hpp>

struct Add {
  int *cells;
  int amount;
  void operator()(sycl::id<1> i) const { cells[i] += amount; }
};

int main() {
  sycl::queue queue{sycl::property::queue::in_order{}};
  int *v = sycl::malloc_shared<int>(4, queue);
  for (int i = 0; i < 4; ++i) v[i] = 0;
  int one = 1, ten = 10;

  auto early = [=] { v[0] += one; };
  auto late = [=] { v[1] += ten; };
  queue.single_task(early);
  queue.single_task([=] { early(); late(); });
  queue.single_task(late);

  queue.parallel_for<class First>(sycl::range{4}, Add{v, 100});
  queue.parallel_for<class Second>(sycl::range{4}, Add{v, 1000});
  queue.wait();
  return !(v[0] == 1102 && v[1] == 1120 && v[3] == 1100);
}
