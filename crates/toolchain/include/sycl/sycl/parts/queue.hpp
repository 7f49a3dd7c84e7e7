// The queue, and its shortcuts for command groups of one command.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace detail {
// The events that a shortcut waits for.
struct dependencies {
  dependencies(event);
  dependencies(const std::vector<event> &);
  dependencies(std::initializer_list<event>);
};
} // namespace detail

class queue : public detail::has_info, public detail::has_properties {
public:
  __USN_HANDLE(queue)
  queue();
  explicit queue(const property_list &);
  queue(const async_handler &, const property_list & = {});
  explicit queue(const device &, const property_list & = {});
  explicit queue(const device &, const async_handler &, const property_list & = {});
  queue(const context &, const device &, const property_list & = {});
  queue(const context &, const device &, const async_handler &, const property_list & = {});
  template <class Selector, detail::if_selector<Selector> = 0> explicit queue(const Selector &, const property_list & = {});
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const Selector &, const async_handler &, const property_list & = {});
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const context &, const Selector &, const property_list & = {});
  template <class Selector, detail::if_selector<Selector> = 0>
  explicit queue(const context &, const Selector &, const async_handler &, const property_list & = {});
  queue(const device_selector &, const property_list & = {});

  context get_context() const;
  device get_device() const;
  bool is_in_order() const;
  void wait();
  void wait_and_throw();
  void throw_asynchronous();

  template <class Commands> event submit(Commands commands) {
    commands(detail::supplied<handler &>());
    return event();
  }
  template <class Commands> event submit(Commands commands, queue &fallback) { return submit(commands); }

// The launch shortcuts. The last arguments are the parameters that stand before the kernel.
#define __USN_SINGLE_TASK(...)                                                                     \
  template <class Name = detail::auto_name, class Kernel> event single_task(__VA_ARGS__ const Kernel &kernel) { \
    detail::launch<Name>(kernel);                                                                  \
    return event();                                                                                \
  }
#define __USN_PARALLEL_FOR(Item, ...)                                                              \
  template <class Name = detail::auto_name, __USN_DEDUCED class Kernel>                            \
  event parallel_for(__VA_ARGS__, const Kernel &kernel) {                                          \
    detail::launch<Name, const Item>(kernel);                                                      \
    return event();                                                                                \
  }                                                                                                \
  template <class Name = detail::auto_name, __USN_DEDUCED class Reducer, class... Rest>            \
  event parallel_for(__VA_ARGS__, detail::reduction_variable<Reducer> first, const Rest &...rest) { \
    detail::launch<Name, const Item>(first, rest...);                                              \
    return event();                                                                                \
  }
  __USN_SINGLE_TASK()
  __USN_SINGLE_TASK(detail::dependencies, )
#define __USN_DEDUCED
  __USN_PARALLEL_FOR(item<1>, range<1>) __USN_PARALLEL_FOR(item<1>, range<1>, detail::dependencies)
  __USN_PARALLEL_FOR(item<2>, range<2>) __USN_PARALLEL_FOR(item<2>, range<2>, detail::dependencies)
  __USN_PARALLEL_FOR(item<3>, range<3>) __USN_PARALLEL_FOR(item<3>, range<3>, detail::dependencies)
#undef __USN_DEDUCED
#define __USN_DEDUCED int N,
  __USN_PARALLEL_FOR(nd_item<N>, nd_range<N>) __USN_PARALLEL_FOR(nd_item<N>, nd_range<N>, detail::dependencies)
#undef __USN_DEDUCED
#undef __USN_PARALLEL_FOR
#undef __USN_SINGLE_TASK

  event memcpy(void *to, const void *from, std::size_t bytes, detail::dependencies = {});
  event memset(void *, int value, std::size_t bytes, detail::dependencies = {});
  event prefetch(const void *, std::size_t bytes, detail::dependencies = {});
  event mem_advise(const void *, std::size_t bytes, int advice, detail::dependencies = {});
  template <class T> event copy(const T *from, T *to, std::size_t count, detail::dependencies = {});
  template <class From, class To> event copy(From, To);
  template <class T> event fill(void *, const T &pattern, std::size_t count, detail::dependencies = {});
  template <class Accessor, class T> event fill(Accessor, const T &pattern);
  template <class Accessor> event update_host(Accessor);

private:
  void *state[2];
};

} // namespace _V1
} // namespace sycl
