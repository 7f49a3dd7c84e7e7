// The command group handler.
#pragma once

namespace sycl {
inline namespace _V1 {

class handler {
public:
  handler(const handler &) = delete;

  template <class Name = detail::auto_name, class Kernel> void single_task(const Kernel &kernel) {
    detail::launch<Name>(kernel);
  }

// A number converts to a range only where the dimensions are not deduced, hence one overload for each.
#define __USN_PARALLEL_FOR(N)                                                                      \
  template <class Name = detail::auto_name, class Kernel> void parallel_for(range<N>, const Kernel &kernel) { \
    detail::launch<Name, const item<N>>(kernel);                                                   \
  }                                                                                                \
  template <class Name = detail::auto_name, class Reducer, class... Rest>                          \
  void parallel_for(range<N>, detail::reduction_variable<Reducer> first, const Rest &...rest) {    \
    detail::launch<Name, const item<N>>(first, rest...);                                           \
  }                                                                                                \
  void parallel_for(range<N>, const kernel &);
  __USN_PARALLEL_FOR(1) __USN_PARALLEL_FOR(2) __USN_PARALLEL_FOR(3)
#undef __USN_PARALLEL_FOR

  template <class Name = detail::auto_name, class Kernel, int N>
  void parallel_for(range<N>, id<N> offset, const Kernel &kernel) {
    detail::launch<Name, const item<N>>(kernel);
  }
  template <class Name = detail::auto_name, class Kernel, int N> void parallel_for(nd_range<N>, const Kernel &kernel) {
    detail::launch<Name, const nd_item<N>>(kernel);
  }
  template <class Name = detail::auto_name, int N, class Reducer, class... Rest>
  void parallel_for(nd_range<N>, detail::reduction_variable<Reducer> first, const Rest &...rest) {
    detail::launch<Name, const nd_item<N>>(first, rest...);
  }
  template <class Name = detail::auto_name, class Kernel, int N>
  void parallel_for_work_group(range<N> groups, const Kernel &kernel) {
    detail::launch<Name, const group<N>>(kernel);
  }
  template <class Name = detail::auto_name, class Kernel, int N>
  void parallel_for_work_group(range<N> groups, range<N> each, const Kernel &kernel) {
    detail::launch<Name, const group<N>>(kernel);
  }
  template <class Task> void host_task(Task &&task) { detail::call<interop_handle>(task, 0); }

  // A kernel object was compiled elsewhere: launching it makes no kernel here.
  void single_task(const kernel &);
  template <int N> void parallel_for(nd_range<N>, const kernel &);
  template <class T> void set_arg(int index, T &&);
  template <class... T> void set_args(T &&...);
  void use_kernel_bundle(const kernel_bundle<bundle_state::executable> &);
  template <auto &Constant> void set_specialization_constant(detail::value_of<Constant>);
  template <auto &Constant> detail::value_of<Constant> get_specialization_constant();

  void depends_on(event);
  void depends_on(const std::vector<event> &);
  template <class Accessor> void require(Accessor);

  void memcpy(void *to, const void *from, std::size_t bytes);
  void memset(void *, int value, std::size_t bytes);
  void prefetch(const void *, std::size_t bytes);
  void mem_advise(const void *, std::size_t bytes, int advice);
  template <class T> void copy(const T *from, T *to, std::size_t count);
  template <class From, class To> void copy(From, To);
  template <class T> void fill(void *, const T &pattern, std::size_t count);
  template <class Accessor, class T> void fill(Accessor, const T &pattern);
  template <class Accessor> void update_host(Accessor);
};

} // namespace _V1
} // namespace sycl
