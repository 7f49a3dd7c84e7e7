// SYCL 2020, declared for naming kernels and never for running them.
//
// A function has a body only where it leads to a kernel. Types that can stand in a kernel's name
// have the namespaces, template parameters and enumerator values that DPC++'s names show, and
// types that a kernel can capture have its sizes. No launch adds a kernel of the library's own.
#pragma once

#include "parts/prelude.hpp"

#include "parts/enumerations.hpp"
#include "parts/index.hpp"
#include "parts/half.hpp"
#include "parts/pointer.hpp"
#include "parts/vec.hpp"
#include "parts/marray.hpp"
#include "parts/math.hpp"
#include "parts/functional.hpp"
#include "parts/atomic.hpp"
#include "parts/group.hpp"
#include "parts/group_algorithm.hpp"
#include "parts/property.hpp"
#include "parts/info.hpp"
#include "parts/platform.hpp"
#include "parts/buffer.hpp"
#include "parts/accessor.hpp"
#include "parts/stream.hpp"
#include "parts/kernel.hpp"
#include "parts/reduction.hpp"
#include "parts/launch.hpp"
#include "parts/handler.hpp"
#include "parts/queue.hpp"
#include "parts/usm.hpp"
