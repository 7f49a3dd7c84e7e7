// The enumerations of the specification. Their values are part of kernel names.
#pragma once

namespace sycl {
inline namespace _V1 {

namespace access {
enum class target { global_buffer = 2014, constant_buffer, local, image, host_buffer, host_image, image_array, host_task,
                    device = global_buffer };
enum class mode { read = 1024, write, read_write, discard_write, discard_read_write, atomic };
enum class placeholder { false_t, true_t };
enum class fence_space { local_space, global_space, global_and_local };
enum class address_space { private_space, global_space, constant_space, local_space, generic_space = 6 };
enum class decorated { no, yes, legacy };
} // namespace access

using access::target;
using access_mode = access::mode;

enum class memory_order { relaxed, acquire, release = 3, acq_rel, seq_cst };
inline constexpr memory_order memory_order_relaxed = memory_order::relaxed;
inline constexpr memory_order memory_order_acquire = memory_order::acquire;
inline constexpr memory_order memory_order_release = memory_order::release;
inline constexpr memory_order memory_order_acq_rel = memory_order::acq_rel;
inline constexpr memory_order memory_order_seq_cst = memory_order::seq_cst;

enum class memory_scope { work_item, sub_group, work_group, device, system };
inline constexpr memory_scope memory_scope_work_item = memory_scope::work_item;
inline constexpr memory_scope memory_scope_sub_group = memory_scope::sub_group;
inline constexpr memory_scope memory_scope_work_group = memory_scope::work_group;
inline constexpr memory_scope memory_scope_device = memory_scope::device;
inline constexpr memory_scope memory_scope_system = memory_scope::system;

namespace usm {
enum class alloc { host, device, shared, unknown };
}

enum class backend : char { opencl = 1, ext_oneapi_level_zero, ext_oneapi_cuda, ext_oneapi_hip = 6 };
std::ostream &operator<<(std::ostream &, backend);

enum class bundle_state : char { input, object, executable };

enum class aspect {
  cpu = 1, gpu, accelerator, custom, fp16, fp64, image = 9, online_compiler, online_linker, queue_profiling,
  usm_device_allocations, usm_host_allocations, usm_shared_allocations, usm_system_allocations = 17,
  usm_atomic_host_allocations = 26, usm_atomic_shared_allocations, atomic64, host_debuggable = 32, emulated = 40
};

enum class errc : unsigned {
  success, runtime, kernel, accessor, nd_range, event, kernel_argument, build, invalid, memory_allocation, platform,
  profiling, feature_not_supported, kernel_not_supported, backend_mismatch
};

} // namespace _V1

enum class rounding_mode { automatic, rte, rtz, rtp, rtn };

} // namespace sycl
