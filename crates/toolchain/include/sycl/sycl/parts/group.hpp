// Work-groups, sub-groups, and a work-item's place in them.
#pragma once

namespace sycl {
inline namespace _V1 {

// A query that gives all dimensions as `Whole`, or one of them as a number.
#define __USN_QUERY(Whole, name) Whole<Dimensions> name() const; std::size_t name(int dimension) const;

class device_event {
public:
  void wait();
};

template <int Dimensions> class h_item {
public:
  static constexpr int dimensions = Dimensions;
  h_item() = delete;
  item<Dimensions, false> get_global() const;
  item<Dimensions, false> get_local() const;
  item<Dimensions, false> get_logical_local() const;
  item<Dimensions, false> get_physical_local() const;
  __USN_QUERY(range, get_global_range) __USN_QUERY(id, get_global_id)
  __USN_QUERY(range, get_local_range) __USN_QUERY(id, get_local_id)
  __USN_QUERY(range, get_logical_local_range) __USN_QUERY(id, get_logical_local_id)
  __USN_QUERY(range, get_physical_local_range) __USN_QUERY(id, get_physical_local_id)
};

template <int Dimensions = 1> class [[__sycl_detail__::sycl_type(group)]] group {
public:
  using id_type = id<Dimensions>;
  using range_type = range<Dimensions>;
  using linear_id_type = std::size_t;
  static constexpr int dimensions = Dimensions;
  static constexpr memory_scope fence_scope = memory_scope::work_group;

  group() = delete;
  __USN_QUERY(id, get_id) __USN_QUERY(id, get_group_id) __USN_QUERY(id, get_local_id)
  __USN_QUERY(range, get_global_range) __USN_QUERY(range, get_group_range) __USN_QUERY(range, get_local_range)
  range<Dimensions> get_max_local_range() const;
  std::size_t operator[](int dimension) const;
  std::size_t get_linear_id() const;
  std::size_t get_group_linear_id() const;
  std::size_t get_local_linear_id() const;
  std::size_t get_group_linear_range() const;
  std::size_t get_local_linear_range() const;
  bool leader() const;

  template <class Body> void parallel_for_work_item(Body body) const { body(detail::supplied<h_item<Dimensions>>()); }
  template <class Body> void parallel_for_work_item(range<Dimensions>, Body body) const {
    body(detail::supplied<h_item<Dimensions>>());
  }
  template <class To, class From>
  device_event async_work_group_copy(To, From, std::size_t count, std::size_t stride = 1) const;
  template <class... Events> void wait_for(Events...) const;

private:
  std::size_t state[4 * Dimensions];
};

struct sub_group {
  using id_type = id<1>;
  using range_type = range<1>;
  using linear_id_type = std::uint32_t;
  static constexpr int dimensions = 1;
  static constexpr memory_scope fence_scope = memory_scope::sub_group;

  id<1> get_group_id() const;
  id<1> get_local_id() const;
  range<1> get_group_range() const;
  range<1> get_local_range() const;
  range<1> get_max_local_range() const;
  std::uint32_t get_group_linear_id() const;
  std::uint32_t get_local_linear_id() const;
  std::uint32_t get_group_linear_range() const;
  std::uint32_t get_local_linear_range() const;
  bool leader() const;
  void barrier() const;
};

template <int Dimensions = 1> class nd_item {
public:
  static constexpr int dimensions = Dimensions;
  nd_item() = delete;
  __USN_QUERY(id, get_global_id) __USN_QUERY(id, get_local_id) __USN_QUERY(group, get_group)
  __USN_QUERY(range, get_global_range) __USN_QUERY(range, get_local_range) __USN_QUERY(range, get_group_range)
  std::size_t get_global_linear_id() const;
  std::size_t get_local_linear_id() const;
  std::size_t get_group_linear_id() const;
  sub_group get_sub_group() const;
  id<Dimensions> get_offset() const;
  nd_range<Dimensions> get_nd_range() const;

  void barrier(access::fence_space = access::fence_space::global_and_local) const;
  template <access_mode Mode = access_mode::read_write>
  void mem_fence(access::fence_space = access::fence_space::global_and_local) const;
  template <class To, class From>
  device_event async_work_group_copy(To, From, std::size_t count, std::size_t stride = 1) const;
  template <class... Events> void wait_for(Events...) const;
};

#undef __USN_QUERY

template <class T, int Dimensions = 1> class [[__sycl_detail__::sycl_type(private_memory)]] private_memory {
public:
  private_memory(const group<Dimensions> &);
  T &operator()(const h_item<Dimensions> &);
};

template <class T> struct is_group : std::false_type {};
template <int Dimensions> struct is_group<group<Dimensions>> : std::true_type {};
template <> struct is_group<sub_group> : std::true_type {};
template <class T> inline constexpr bool is_group_v = is_group<T>::value;

} // namespace _V1
} // namespace sycl
