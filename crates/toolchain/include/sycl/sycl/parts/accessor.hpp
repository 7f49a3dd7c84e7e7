// Accessors to buffers and to local memory.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace detail {

// What is left of an accessor after some of its subscripts.
template <class Reference, int Remaining> struct subscripted {
  subscripted<Reference, Remaining - 1> operator[](std::size_t) const;
};
template <class Reference> struct subscripted<Reference, 1> {
  Reference operator[](std::size_t) const;
};

constexpr int at_least_one(int dimensions) { return dimensions == 0 ? 1 : dimensions; }

// The members that all accessors have.
template <class T, int Dimensions, access_mode Mode> class elements : public has_properties {
  static constexpr int rank = at_least_one(Dimensions);

public:
  using value_type = std::conditional_t<Mode == access_mode::read, const T, T>;
  using reference = value_type &;
  using const_reference = const T &;
  using iterator = value_type *;
  using const_iterator = const T *;
  using difference_type = std::ptrdiff_t;
  using size_type = std::size_t;

private:
  using element = std::conditional_t<Mode == access_mode::atomic, atomic<T>, reference>;

public:
  element operator[](id<rank>) const;
  template <int N = Dimensions, require<(N > 1)> = 0> subscripted<element, N - 1> operator[](std::size_t) const;
  operator only_if<Dimensions == 0, element>() const;

  std::size_t size() const noexcept;
  std::size_t byte_size() const noexcept;
  std::size_t max_size() const noexcept;
  std::size_t get_count() const;
  std::size_t get_size() const;
  bool empty() const noexcept;
  bool is_placeholder() const;
  range<rank> get_range() const;
  id<rank> get_offset() const;
  iterator begin() const noexcept;
  iterator end() const noexcept;
  const_iterator cbegin() const noexcept;
  const_iterator cend() const noexcept;
  std::reverse_iterator<iterator> rbegin() const noexcept;
  std::reverse_iterator<iterator> rend() const noexcept;

private:
  std::size_t state[3 * rank + 1];
};

} // namespace detail

// The constructors from a buffer, with and without a range, an offset and a tag.
#define __USN_FROM_BUFFER(Class, ...)                                                              \
  template <class U, class A> Class(buffer<U, rank, A> &, ##__VA_ARGS__, const property_list & = {}); \
  template <class U, class A> Class(buffer<U, rank, A> &, ##__VA_ARGS__, detail::any_tag, const property_list & = {});
#define __USN_ACCESSOR_MEMBERS(Class)                                                              \
  Class();                                                                                         \
  __USN_FROM_BUFFER(Class)                                                                         \
  __USN_FROM_BUFFER(Class, range<rank>)                                                            \
  __USN_FROM_BUFFER(Class, range<rank>, id<rank>)                                                  \
  __USN_FROM_BUFFER(Class, handler &)                                                              \
  __USN_FROM_BUFFER(Class, handler &, range<rank>)                                                 \
  __USN_FROM_BUFFER(Class, handler &, range<rank>, id<rank>)                                       \
  const Class &operator=(const detail::only_if<Dimensions == 0, T> &) const;                       \
  bool operator==(const Class &) const;                                                            \
  bool operator!=(const Class &) const;

template <class T, int Dimensions, access_mode Mode, target Target, access::placeholder Placeholder, class Properties>
class __USN_SPECIAL(accessor) accessor : public detail::elements<T, Dimensions, Mode> {
  static constexpr int rank = detail::at_least_one(Dimensions);
  static constexpr access::address_space space = Target == target::local ? access::address_space::local_space
      : Target == target::constant_buffer ? access::address_space::constant_space : access::address_space::global_space;
  static constexpr bool on_host = Target == target::host_buffer || Target == target::host_task;
  using pointee = typename detail::elements<T, Dimensions, Mode>::value_type;
  void __init(T *);

public:
  template <access::decorated Decorated> using accessor_ptr = multi_ptr<pointee, space, Decorated>;

  __USN_ACCESSOR_MEMBERS(accessor)
  accessor(detail::only_if<Target == target::local, range<rank>>, handler &, const property_list & = {});
  template <class U, access_mode From, access::placeholder Other>
  accessor(const accessor<U, Dimensions, From, Target, Other> &);
  std::conditional_t<on_host, pointee *, multi_ptr<pointee, space>> get_pointer() const noexcept;
  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const noexcept;
};

template <class T, int N, class A, class... Rest>
accessor(buffer<T, N, A>, Rest...)
    -> accessor<T, N, detail::tagged<Rest...>::mode, detail::tagged<Rest...>::where, access::placeholder::true_t>;
template <class T, int N, class A, class... Rest>
accessor(buffer<T, N, A>, handler &, Rest...) -> accessor<T, N, detail::tagged<Rest...>::mode, detail::tagged<Rest...>::where>;

template <class T, int Dimensions, access_mode Mode> class host_accessor : public detail::elements<T, Dimensions, Mode> {
  static constexpr int rank = detail::at_least_one(Dimensions);

public:
  __USN_ACCESSOR_MEMBERS(host_accessor)
  template <class U, access_mode From> host_accessor(const host_accessor<U, Dimensions, From> &);
  typename detail::elements<T, Dimensions, Mode>::value_type *get_pointer() const noexcept;
};

template <class T, int N, class A, class... Rest>
host_accessor(buffer<T, N, A>, Rest &&...) -> host_accessor<T, N, detail::tagged<std::decay_t<Rest>...>::mode>;

#undef __USN_ACCESSOR_MEMBERS
#undef __USN_FROM_BUFFER

template <class T, int Dimensions = 1>
class __USN_SPECIAL(local_accessor) local_accessor : public detail::elements<T, Dimensions, access_mode::read_write> {
  void __init(T *);

public:
  template <access::decorated Decorated> using accessor_ptr = local_ptr<T, Decorated>;

  local_accessor();
  local_accessor(handler &, const property_list & = {});
  local_accessor(range<detail::at_least_one(Dimensions)>, handler &, const property_list & = {});
  template <class U> local_accessor(const local_accessor<U, Dimensions> &);
  const local_accessor &operator=(const detail::only_if<Dimensions == 0, T> &) const;
  local_ptr<T> get_pointer() const noexcept;
  template <access::decorated Decorated> accessor_ptr<Decorated> get_multi_ptr() const noexcept;
};

} // namespace _V1
} // namespace sycl
