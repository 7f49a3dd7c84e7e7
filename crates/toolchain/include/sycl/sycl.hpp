// The short spelling of <sycl/sycl.hpp>, which older programs use.
#pragma once
#include <sycl/sycl.hpp>
