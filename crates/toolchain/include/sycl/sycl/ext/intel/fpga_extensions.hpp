// The device selectors and pipes of Intel's FPGA extensions.
#pragma once
#include <sycl/sycl.hpp>

namespace sycl {
inline namespace _V1 {
namespace ext::intel {

int fpga_selector_v(const device &);
int fpga_emulator_selector_v(const device &);
int fpga_simulator_selector_v(const device &);

template <class Name, class T, std::int32_t MinCapacity = 0> class pipe {
public:
  using value_type = T;
  static constexpr std::int32_t min_capacity = MinCapacity;
  static T read();
  static T read(bool &success);
  static void write(const T &);
  static void write(const T &, bool &success);
};

} // namespace ext::intel
} // namespace _V1
} // namespace sycl
