// Kernel objects, kernel bundles and specialization constants.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class T> class [[__sycl_detail__::sycl_type(specialization_id)]] specialization_id {
public:
  using value_type = T;
  template <class... Arguments> explicit constexpr specialization_id(Arguments &&...arguments) : initial(arguments...) {}
  specialization_id(const specialization_id &) = delete;

private:
  T initial;
};

namespace detail {
template <auto &Constant> using value_of = typename std::remove_reference_t<decltype(Constant)>::value_type;
} // namespace detail

class [[__sycl_detail__::sycl_type(kernel_handler)]] kernel_handler {
public:
  template <auto &Constant> detail::value_of<Constant> get_specialization_constant();

private:
  char *constants;
};

template <bundle_state State> class kernel_bundle;

class kernel_id {
public:
  __USN_HANDLE(kernel_id)
  const char *get_name() const noexcept;
};

class kernel : public detail::has_info {
public:
  __USN_HANDLE(kernel)
  context get_context() const;
  kernel_bundle<bundle_state::executable> get_kernel_bundle() const;
  using has_info::get_info;
  template <class Descriptor> typename Descriptor::return_type get_info(const device &) const;
};

template <bundle_state State> class kernel_bundle {
public:
  __USN_HANDLE(kernel_bundle)
  bool empty() const noexcept;
  backend get_backend() const noexcept;
  context get_context() const noexcept;
  std::vector<device> get_devices() const noexcept;
  std::vector<kernel_id> get_kernel_ids() const;
  bool has_kernel(const kernel_id &) const noexcept;
  bool has_kernel(const kernel_id &, const device &) const noexcept;
  template <class Name> bool has_kernel() const noexcept;
  kernel get_kernel(const kernel_id &) const;
  template <class Name> kernel get_kernel() const;
  bool contains_specialization_constants() const noexcept;
  bool native_specialization_constant() const noexcept;
  template <auto &Constant> bool has_specialization_constant() const noexcept;
  template <auto &Constant> void set_specialization_constant(detail::value_of<Constant>);
  template <auto &Constant> detail::value_of<Constant> get_specialization_constant() const;
};

template <class Name> kernel_id get_kernel_id();
std::vector<kernel_id> get_kernel_ids();
bool is_compatible(const std::vector<kernel_id> &, const device &);
template <class Name> bool is_compatible(const device &);

#define __USN_BUNDLE_QUERY(Result, name)                                                           \
  template <bundle_state State> Result name(const context &);                                      \
  template <bundle_state State> Result name(const context &, const std::vector<device> &);         \
  template <bundle_state State> Result name(const context &, const std::vector<kernel_id> &);      \
  template <bundle_state State> Result name(const context &, const std::vector<device> &, const std::vector<kernel_id> &); \
  template <class Name, bundle_state State> Result name(const context &);                          \
  template <class Name, bundle_state State> Result name(const context &, const std::vector<device> &);
__USN_BUNDLE_QUERY(kernel_bundle<State>, get_kernel_bundle)
__USN_BUNDLE_QUERY(bool, has_kernel_bundle)
#undef __USN_BUNDLE_QUERY

#define __USN_BUNDLE_STEP(name, from, to)                                                          \
  kernel_bundle<bundle_state::to> name(const kernel_bundle<bundle_state::from> &, const property_list & = {}); \
  kernel_bundle<bundle_state::to> name(const kernel_bundle<bundle_state::from> &, const std::vector<device> &, \
                                       const property_list & = {});
__USN_BUNDLE_STEP(compile, input, object) __USN_BUNDLE_STEP(link, object, executable)
__USN_BUNDLE_STEP(build, input, executable)
#undef __USN_BUNDLE_STEP
template <bundle_state State> kernel_bundle<State> join(const std::vector<kernel_bundle<State>> &);

class interop_handle {
public:
  backend get_backend() const noexcept;
};

} // namespace _V1
} // namespace sycl
