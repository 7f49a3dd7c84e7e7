// Formatted output from kernels.
#pragma once

namespace sycl {
inline namespace _V1 {

enum class stream_manipulator { dec, hex, oct, noshowbase, showbase, noshowpos, showpos, endl, flush, fixed, scientific,
                                hexfloat, defaultfloat };

#define __USN_MANIPULATOR(name) inline constexpr stream_manipulator name = stream_manipulator::name;
__USN_MANIPULATOR(dec) __USN_MANIPULATOR(hex) __USN_MANIPULATOR(oct) __USN_MANIPULATOR(noshowbase)
__USN_MANIPULATOR(showbase) __USN_MANIPULATOR(noshowpos) __USN_MANIPULATOR(showpos) __USN_MANIPULATOR(endl)
__USN_MANIPULATOR(flush) __USN_MANIPULATOR(fixed) __USN_MANIPULATOR(scientific) __USN_MANIPULATOR(hexfloat)
__USN_MANIPULATOR(defaultfloat)
#undef __USN_MANIPULATOR

class __precision_manipulator__ {};
class __width_manipulator__ {};
__precision_manipulator__ setprecision(int);
__width_manipulator__ setw(int);

class __USN_SPECIAL(stream) stream : public detail::has_properties {
public:
  stream(std::size_t total, std::size_t each, handler &, const property_list & = {});
  std::size_t size() const noexcept;
  std::size_t get_work_item_buffer_size() const;

private:
  void __init(char *);
  std::size_t state[18];
};

// A manipulator is taken by value, so a kernel that names a local one does not capture it.
const stream &operator<<(const stream &, stream_manipulator);
template <class T> const stream &operator<<(const stream &, const T &);

} // namespace _V1
} // namespace sycl
