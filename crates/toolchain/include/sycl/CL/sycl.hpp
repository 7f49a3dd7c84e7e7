// The SYCL 1.2.1 header, which also offers the library as cl::sycl.
#pragma once
#include <sycl/sycl.hpp>

namespace cl {
namespace sycl = ::sycl;
}
