// Exceptions, devices, platforms, contexts and events.
#pragma once

namespace sycl {
inline namespace _V1 {

const std::error_category &sycl_category() noexcept;
std::error_code make_error_code(errc) noexcept;

class exception : public virtual std::exception {
public:
  exception(std::error_code, const std::string &what = {});
  exception(int, const std::error_category &, const std::string &what = {});
  exception(context, std::error_code, const std::string &what = {});
  const std::error_code &code() const noexcept;
  const std::error_category &category() const noexcept;
  const char *what() const noexcept override;
  bool has_context() const noexcept;
  context get_context() const;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using iterator = std::vector<std::exception_ptr>::const_iterator;
  using const_iterator = iterator;
  std::size_t size() const;
  iterator begin() const;
  iterator end() const;
};

using async_handler = std::function<void(exception_list)>;

int default_selector_v(const device &);
int cpu_selector_v(const device &);
int gpu_selector_v(const device &);
int accelerator_selector_v(const device &);

namespace detail {
using selector = std::function<int(const device &)>;
template <class T> using if_selector = require<std::is_invocable_r_v<int, const T &, const device &>>;
} // namespace detail

detail::selector aspect_selector(const std::vector<aspect> &wanted, const std::vector<aspect> &denied = {});
template <class... Aspects> detail::selector aspect_selector(aspect, Aspects...);
template <aspect... Aspects> detail::selector aspect_selector();

// The selector classes of SYCL 1.2.1.
class device_selector {
public:
  virtual ~device_selector();
  virtual int operator()(const device &) const = 0;
  device select_device() const;
};
struct default_selector : device_selector { int operator()(const device &) const override; };
struct cpu_selector : device_selector { int operator()(const device &) const override; };
struct gpu_selector : device_selector { int operator()(const device &) const override; };
struct accelerator_selector : device_selector { int operator()(const device &) const override; };

class device : public detail::has_info {
public:
  __USN_HANDLE(device)
  device();
  template <class Selector, detail::if_selector<Selector> = 0> explicit device(const Selector &);
  bool is_cpu() const;
  bool is_gpu() const;
  bool is_accelerator() const;
  bool has(aspect) const;
  bool has_extension(const std::string &) const;
  platform get_platform() const;
  template <info::partition_property How> std::vector<device> create_sub_devices(std::size_t count) const;
  template <info::partition_property How> std::vector<device> create_sub_devices(const std::vector<std::size_t> &) const;
  template <info::partition_property How> std::vector<device> create_sub_devices(info::partition_affinity_domain) const;
  static std::vector<device> get_devices(info::device_type = info::device_type::all);

private:
  void *state[2];
};

class platform : public detail::has_info {
public:
  __USN_HANDLE(platform)
  platform();
  template <class Selector, detail::if_selector<Selector> = 0> explicit platform(const Selector &);
  bool has(aspect) const;
  bool has_extension(const std::string &) const;
  std::vector<device> get_devices(info::device_type = info::device_type::all) const;
  static std::vector<platform> get_platforms();

private:
  void *state[2];
};

class context : public detail::has_info, public detail::has_properties {
public:
  __USN_HANDLE(context)
  explicit context(const property_list & = {});
  explicit context(const async_handler &, const property_list & = {});
  explicit context(const device &, const property_list & = {});
  explicit context(const device &, const async_handler &, const property_list & = {});
  explicit context(const platform &, const property_list & = {});
  explicit context(const std::vector<device> &, const property_list & = {});
  explicit context(const std::vector<device> &, const async_handler &, const property_list & = {});
  platform get_platform() const;
  std::vector<device> get_devices() const;

private:
  void *state[2];
};

class event : public detail::has_info {
public:
  __USN_HANDLE(event)
  event();
  std::vector<event> get_wait_list();
  void wait();
  void wait_and_throw();
  static void wait(const std::vector<event> &);
  static void wait_and_throw(const std::vector<event> &);
  template <class Descriptor> typename Descriptor::return_type get_profiling_info() const;

private:
  void *state[2];
};

} // namespace _V1
} // namespace sycl

namespace std {
template <> struct is_error_code_enum<sycl::errc> : true_type {};
template <> struct hash<sycl::device> { size_t operator()(const sycl::device &) const; };
template <> struct hash<sycl::platform> { size_t operator()(const sycl::platform &) const; };
template <> struct hash<sycl::context> { size_t operator()(const sycl::context &) const; };
template <> struct hash<sycl::event> { size_t operator()(const sycl::event &) const; };
} // namespace std
