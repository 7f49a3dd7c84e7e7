// Unified shared memory.
#pragma once

namespace sycl {
inline namespace _V1 {

// An allocation function with these parameters, untyped and typed.
#define __USN_ALLOCATE(name, ...)                                                                  \
  void *name(__VA_ARGS__, const property_list & = {});                                             \
  template <class T> T *name(__VA_ARGS__, const property_list & = {});
#define __USN_ALLOCATE_KIND(kind, ...)                                                             \
  __USN_ALLOCATE(malloc_##kind, std::size_t, __VA_ARGS__)                                          \
  __USN_ALLOCATE(aligned_alloc_##kind, std::size_t alignment, std::size_t, __VA_ARGS__)
__USN_ALLOCATE_KIND(device, const queue &) __USN_ALLOCATE_KIND(device, const device &, const context &)
__USN_ALLOCATE_KIND(shared, const queue &) __USN_ALLOCATE_KIND(shared, const device &, const context &)
__USN_ALLOCATE_KIND(host, const queue &) __USN_ALLOCATE_KIND(host, const context &)
__USN_ALLOCATE(malloc, std::size_t, const queue &, usm::alloc)
__USN_ALLOCATE(malloc, std::size_t, const device &, const context &, usm::alloc)
__USN_ALLOCATE(aligned_alloc, std::size_t alignment, std::size_t, const queue &, usm::alloc)
__USN_ALLOCATE(aligned_alloc, std::size_t alignment, std::size_t, const device &, const context &, usm::alloc)
#undef __USN_ALLOCATE_KIND
#undef __USN_ALLOCATE

void free(void *, const queue &);
void free(void *, const context &);
usm::alloc get_pointer_type(const void *, const context &);
device get_pointer_device(const void *, const context &);

template <class T, usm::alloc Kind, std::size_t Alignment = 0> class usm_allocator {
public:
  using value_type = T;
  template <class U> struct rebind { using other = usm_allocator<U, Kind, Alignment>; };

  usm_allocator(const queue &, const property_list & = {});
  usm_allocator(const context &, const device &, const property_list & = {});
  template <class U> usm_allocator(const usm_allocator<U, Kind, Alignment> &) noexcept;
  T *allocate(std::size_t count);
  void deallocate(T *, std::size_t count);
  bool operator==(const usm_allocator &) const;
  bool operator!=(const usm_allocator &) const;
};

} // namespace _V1
} // namespace sycl
