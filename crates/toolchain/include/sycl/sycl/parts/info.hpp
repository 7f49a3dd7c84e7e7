// The descriptors that get_info takes, each with the type of its answer.
#pragma once

namespace sycl {
inline namespace _V1 {

class kernel_id;

namespace info {

enum class device_type : unsigned { cpu, gpu, accelerator, custom, automatic, host, all };
enum class partition_property { no_partition, partition_equally, partition_by_counts, partition_by_affinity_domain };
enum class partition_affinity_domain { not_applicable, numa, L4_cache, L3_cache, L2_cache, L1_cache, next_partitionable };
enum class local_mem_type { none, local, global };
enum class global_mem_cache_type { none, read_only, read_write };
enum class execution_capability { exec_kernel, exec_native_kernel };
enum class event_command_status { submitted, running, complete };
enum class fp_config { denorm, inf_nan, round_to_nearest, round_to_zero, round_to_inf, fma,
                       correctly_rounded_divide_sqrt, soft_float };

#define __USN_INFO(name, ...) struct name { using return_type = __VA_ARGS__; };

namespace platform {
__USN_INFO(name, std::string) __USN_INFO(vendor, std::string) __USN_INFO(version, std::string)
__USN_INFO(profile, std::string)
__USN_INFO(extensions, std::vector<std::string>)
} // namespace platform

namespace context {
__USN_INFO(platform, sycl::platform)
__USN_INFO(devices, std::vector<sycl::device>)
__USN_INFO(atomic_memory_order_capabilities, std::vector<memory_order>)
__USN_INFO(atomic_fence_order_capabilities, std::vector<memory_order>)
__USN_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>)
__USN_INFO(atomic_fence_scope_capabilities, std::vector<memory_scope>)
} // namespace context

namespace device {
__USN_INFO(name, std::string) __USN_INFO(vendor, std::string) __USN_INFO(version, std::string)
__USN_INFO(profile, std::string) __USN_INFO(driver_version, std::string) __USN_INFO(backend_version, std::string)
__USN_INFO(opencl_c_version, std::string)
__USN_INFO(vendor_id, std::uint32_t) __USN_INFO(max_compute_units, std::uint32_t)
__USN_INFO(max_work_item_dimensions, std::uint32_t) __USN_INFO(max_num_sub_groups, std::uint32_t)
__USN_INFO(max_clock_frequency, std::uint32_t) __USN_INFO(address_bits, std::uint32_t)
__USN_INFO(max_read_image_args, std::uint32_t) __USN_INFO(max_write_image_args, std::uint32_t)
__USN_INFO(max_samplers, std::uint32_t) __USN_INFO(mem_base_addr_align, std::uint32_t)
__USN_INFO(global_mem_cache_line_size, std::uint32_t) __USN_INFO(max_constant_args, std::uint32_t)
__USN_INFO(partition_max_sub_devices, std::uint32_t) __USN_INFO(preferred_vector_width_char, std::uint32_t)
__USN_INFO(preferred_vector_width_short, std::uint32_t) __USN_INFO(preferred_vector_width_int, std::uint32_t)
__USN_INFO(preferred_vector_width_long, std::uint32_t) __USN_INFO(preferred_vector_width_float, std::uint32_t)
__USN_INFO(preferred_vector_width_double, std::uint32_t) __USN_INFO(preferred_vector_width_half, std::uint32_t)
__USN_INFO(native_vector_width_char, std::uint32_t) __USN_INFO(native_vector_width_short, std::uint32_t)
__USN_INFO(native_vector_width_int, std::uint32_t) __USN_INFO(native_vector_width_long, std::uint32_t)
__USN_INFO(native_vector_width_float, std::uint32_t) __USN_INFO(native_vector_width_double, std::uint32_t)
__USN_INFO(native_vector_width_half, std::uint32_t)
__USN_INFO(max_mem_alloc_size, std::uint64_t) __USN_INFO(global_mem_cache_size, std::uint64_t)
__USN_INFO(global_mem_size, std::uint64_t) __USN_INFO(max_constant_buffer_size, std::uint64_t)
__USN_INFO(local_mem_size, std::uint64_t)
__USN_INFO(max_work_group_size, std::size_t) __USN_INFO(max_parameter_size, std::size_t)
__USN_INFO(profiling_timer_resolution, std::size_t) __USN_INFO(printf_buffer_size, std::size_t)
__USN_INFO(image2d_max_width, std::size_t) __USN_INFO(image2d_max_height, std::size_t)
__USN_INFO(image3d_max_width, std::size_t) __USN_INFO(image3d_max_height, std::size_t)
__USN_INFO(image3d_max_depth, std::size_t) __USN_INFO(image_max_buffer_size, std::size_t)
__USN_INFO(image_support, bool) __USN_INFO(error_correction_support, bool) __USN_INFO(host_unified_memory, bool)
__USN_INFO(is_endian_little, bool) __USN_INFO(is_available, bool) __USN_INFO(is_compiler_available, bool)
__USN_INFO(is_linker_available, bool) __USN_INFO(queue_profiling, bool)
__USN_INFO(sub_group_independent_forward_progress, bool) __USN_INFO(usm_device_allocations, bool)
__USN_INFO(usm_host_allocations, bool) __USN_INFO(usm_shared_allocations, bool)
__USN_INFO(usm_system_allocations, bool)
__USN_INFO(device_type, info::device_type)
__USN_INFO(local_mem_type, info::local_mem_type)
__USN_INFO(global_mem_cache_type, info::global_mem_cache_type)
__USN_INFO(platform, sycl::platform)
__USN_INFO(parent_device, sycl::device)
__USN_INFO(sub_group_sizes, std::vector<std::size_t>)
__USN_INFO(extensions, std::vector<std::string>) __USN_INFO(built_in_kernels, std::vector<std::string>)
__USN_INFO(built_in_kernel_ids, std::vector<kernel_id>)
__USN_INFO(aspects, std::vector<aspect>)
__USN_INFO(half_fp_config, std::vector<fp_config>) __USN_INFO(single_fp_config, std::vector<fp_config>)
__USN_INFO(double_fp_config, std::vector<fp_config>)
__USN_INFO(execution_capabilities, std::vector<execution_capability>)
__USN_INFO(partition_properties, std::vector<partition_property>)
__USN_INFO(partition_affinity_domains, std::vector<partition_affinity_domain>)
__USN_INFO(partition_type_property, partition_property)
__USN_INFO(partition_type_affinity_domain, partition_affinity_domain)
__USN_INFO(atomic_memory_order_capabilities, std::vector<memory_order>)
__USN_INFO(atomic_fence_order_capabilities, std::vector<memory_order>)
__USN_INFO(atomic_memory_scope_capabilities, std::vector<memory_scope>)
__USN_INFO(atomic_fence_scope_capabilities, std::vector<memory_scope>)
template <int Dimensions = 3> __USN_INFO(max_work_item_sizes, range<Dimensions>)
} // namespace device

namespace queue {
__USN_INFO(context, sycl::context)
__USN_INFO(device, sycl::device)
} // namespace queue

namespace kernel {
__USN_INFO(num_args, std::uint32_t)
__USN_INFO(attributes, std::string)
} // namespace kernel

namespace kernel_device_specific {
__USN_INFO(global_work_size, range<3>) __USN_INFO(compile_work_group_size, range<3>)
__USN_INFO(work_group_size, std::size_t) __USN_INFO(preferred_work_group_size_multiple, std::size_t)
__USN_INFO(private_mem_size, std::size_t)
__USN_INFO(max_num_sub_groups, std::uint32_t) __USN_INFO(compile_num_sub_groups, std::uint32_t)
__USN_INFO(max_sub_group_size, std::uint32_t) __USN_INFO(compile_sub_group_size, std::uint32_t)
} // namespace kernel_device_specific

namespace event {
__USN_INFO(command_execution_status, event_command_status)
} // namespace event

namespace event_profiling {
__USN_INFO(command_submit, std::uint64_t) __USN_INFO(command_start, std::uint64_t)
__USN_INFO(command_end, std::uint64_t)
} // namespace event_profiling

#undef __USN_INFO

} // namespace info

namespace detail {
struct has_info {
  backend get_backend() const noexcept;
  template <class Descriptor> typename Descriptor::return_type get_info() const;
  template <class Descriptor> typename Descriptor::return_type get_backend_info() const;
};
} // namespace detail

} // namespace _V1
} // namespace sycl
