// Kernels that are named after the results of functions which only the device compiler declares.
#include <sycl/sycl.hpp>

#ifdef __SYCL_DEVICE_ONLY__
#define RESULT(call, on_host) decltype(call)
#else
#define RESULT(call, on_host) on_host
#endif

typedef unsigned lanes __attribute__((ext_vector_type(4)));
template <class...> class Results;
template <int> class Size;

using Groups = Results<
    RESULT(__spirv_ControlBarrier(2, 2, 0), void), RESULT(__spirv_MemoryBarrier(2, 0), void),
    RESULT(__spirv_GroupAll(2, true), bool), RESULT(__spirv_GroupAny(2, true), bool),
    RESULT(__spirv_GroupNonUniformAll(3, true), bool), RESULT(__spirv_GroupNonUniformAny(3, true), bool),
    RESULT(__spirv_GroupNonUniformBallotBitCount(3, 0, lanes()), unsigned),
    RESULT(__spirv_GroupIAdd(2, 0, 1l), long), RESULT(__spirv_GroupFMin(2, 0, 1.0f), float),
    RESULT(__spirv_GroupBroadcast(2, 1.0, 0u), double), RESULT(__spirv_SubgroupShuffleUpINTEL(1, 1, 1u), int),
    Size<sizeof(RESULT(__spirv_GroupNonUniformBallot(3, true), lanes))>>;
using Mathematics = Results<
    RESULT(__spirv_ocl_sqrt(1.0f), float), RESULT(__spirv_ocl_fma(1.0, 1.0, 1.0), double),
    RESULT(__spirv_ocl_ilogb(1.0), int), RESULT(__spirv_ocl_native_cos(1.0f), float),
    RESULT(__spirv_ocl_pown(1.0f, 2), float), RESULT(__spirv_ocl_rootn(1.0, 2), double),
    RESULT(__spirv_ocl_ldexp(1.0f, 2), float), RESULT(__spirv_ocl_nan(1u), float),
    RESULT(__spirv_ocl_nan(1ul), double), Size<sizeof(RESULT(__spirv_ocl_nan((unsigned short)1), short))>,
    RESULT(__spirv_ocl_clz(1u), unsigned), RESULT(__spirv_ocl_ctz(1l), long),
    RESULT(__spirv_ocl_popcount(short(1)), short),
    RESULT(__spirv_ocl_u_max(1u, 1u), unsigned), RESULT(__spirv_ocl_s_abs(1), unsigned),
    RESULT(__spirv_IsNan(1.0f), bool), RESULT(__spirv_FOrdEqual(1.0, 1.0), bool)>;

int main() {
  sycl::queue queue;
  int *count = sycl::malloc_shared<int>(1, queue);
  *count = 0;
  queue.single_task<Groups>([=] { ++*count; }).wait();
  queue.single_task<Mathematics>([=] { ++*count; }).wait();
  return *count != 2;
}
