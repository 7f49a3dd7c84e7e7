// Buffers, and the tags that say how an accessor uses one.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class T, int Dimensions = 1, access_mode Mode = access_mode::read_write, target Target = target::device,
          access::placeholder Placeholder = access::placeholder::false_t,
          class Properties = ext::oneapi::accessor_property_list<>>
class accessor;
template <class T, int Dimensions = 1, access_mode Mode = access_mode::read_write> class host_accessor;

namespace detail {

struct any_tag {};

template <class T> class aligned_allocator : public std::allocator<T> {};

template <class Container> using if_container = decltype(std::data(std::declval<Container &>()), 0);
template <class Iterator> using iterated = typename std::iterator_traits<Iterator>::value_type;
template <class T> using if_allocator = decltype(std::declval<T &>().allocate(1), 0);

} // namespace detail

template <access_mode Mode> struct mode_tag_t : detail::any_tag {};
template <access_mode Mode, target Target> struct mode_target_tag_t : detail::any_tag {};
inline constexpr mode_tag_t<access_mode::read> read_only{};
inline constexpr mode_tag_t<access_mode::write> write_only{};
inline constexpr mode_tag_t<access_mode::read_write> read_write{};
inline constexpr mode_target_tag_t<access_mode::read, target::constant_buffer> read_constant{};
inline constexpr mode_target_tag_t<access_mode::read, target::host_task> read_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::write, target::host_task> write_only_host_task{};
inline constexpr mode_target_tag_t<access_mode::read_write, target::host_task> read_write_host_task{};

namespace detail {

// The mode and the target that the tag among a constructor's arguments asks for.
template <class... Arguments> struct tagged {
  static constexpr access_mode mode = access_mode::read_write;
  static constexpr target where = target::device;
};
template <access_mode Mode, target Target, class... Rest> struct tagged<mode_target_tag_t<Mode, Target>, Rest...> {
  static constexpr access_mode mode = Mode;
  static constexpr target where = Target;
};
template <access_mode Mode, class... Rest>
struct tagged<mode_tag_t<Mode>, Rest...> : tagged<mode_target_tag_t<Mode, target::device>> {};
template <class First, class... Rest> struct tagged<First, Rest...> : tagged<Rest...> {};

} // namespace detail

template <class T> using buffer_allocator = detail::aligned_allocator<T>;

template <class T, int Dimensions = 1, class Allocator = buffer_allocator<std::remove_const_t<T>>, class = void>
class buffer : public detail::has_properties {
  using extent = range<Dimensions>;

public:
  using value_type = T;
  using reference = T &;
  using const_reference = const T &;
  using allocator_type = Allocator;

  __USN_HANDLE(buffer)
  buffer(const range<Dimensions> &, const property_list & = {});
  buffer(const range<Dimensions> &, Allocator, const property_list & = {});
  buffer(const T *, const range<Dimensions> &, const property_list & = {});
  buffer(const T *, const range<Dimensions> &, Allocator, const property_list & = {});
  buffer(const std::shared_ptr<T> &, const range<Dimensions> &, const property_list & = {});
  buffer(const std::shared_ptr<T[]> &, const range<Dimensions> &, const property_list & = {});
  template <class Container, detail::if_container<Container> = 0> buffer(Container &, const property_list & = {});
  template <class Container, detail::if_container<Container> = 0>
  buffer(Container &, Allocator, const property_list & = {});
  template <class Iterator, class = detail::iterated<Iterator>> buffer(Iterator, Iterator, const property_list & = {});
  template <class Iterator, class = detail::iterated<Iterator>>
  buffer(Iterator, Iterator, Allocator, const property_list & = {});
  buffer(buffer &whole, const id<Dimensions> &first, const extent &);

  extent get_range() const;
  std::size_t size() const noexcept;
  std::size_t byte_size() const noexcept;
  std::size_t get_count() const;
  std::size_t get_size() const;
  Allocator get_allocator() const;
  bool is_sub_buffer() const;
  template <class Destination = std::nullptr_t> void set_final_data(Destination = nullptr);
  void set_write_back(bool = true);
  template <class U, int N> buffer<U, N> reinterpret(range<N>) const;
  template <class U, int N = Dimensions> buffer<U, N> reinterpret() const;

  template <access_mode Mode = access_mode::read_write, target Target = target::device>
  accessor<T, Dimensions, Mode, Target> get_access(handler &, extent = {}, id<Dimensions> = {});
  template <access_mode Mode>
  accessor<T, Dimensions, Mode, target::host_buffer> get_access(extent = {}, id<Dimensions> = {});
  template <class... Arguments> auto get_access(Arguments &&...arguments) {
    return accessor{*this, std::forward<Arguments>(arguments)...};
  }
  template <class... Arguments>
  host_accessor<T, Dimensions, detail::tagged<std::decay_t<Arguments>...>::mode> get_host_access(Arguments &&...);

private:
  void *state[4 + Dimensions];
};

template <class Container, detail::if_container<Container> = 0>
buffer(Container &, const property_list & = {}) -> buffer<typename Container::value_type>;
template <class Container, class Allocator, detail::if_container<Container> = 0, detail::if_allocator<Allocator> = 0>
buffer(Container &, Allocator, const property_list & = {}) -> buffer<typename Container::value_type, 1, Allocator>;
template <class Iterator> buffer(Iterator, Iterator, const property_list & = {}) -> buffer<detail::iterated<Iterator>>;
template <class Iterator, class Allocator, detail::if_allocator<Allocator> = 0>
buffer(Iterator, Iterator, Allocator, const property_list & = {}) -> buffer<detail::iterated<Iterator>, 1, Allocator>;

} // namespace _V1
} // namespace sycl
