// An enumeration of a namespace that has no name is internal. Operands that convert to one value are one substitution.
void first() {}
void keep(void *);
template <int> struct Int {};
namespace lib {
enum { lanes = 32 };
enum : unsigned { banks = 32 };
enum Named { warp = 32 };
}
typedef enum { rows = 4 } Rows;
struct Block { enum { columns = 8 }; };

template <int N> __global__ void tiled(Int<N / lib::lanes>, Int<N / lib::warp>, Int<N / lib::banks>, Int<N * rows>, Int<N * Block::columns>) {}
template <int N> __global__ void computed(Int<N * (2 * lib::warp)>, Int<N * 64>, Int<N * (1 << 6)>) {}
template <auto> __global__ void valued() {}

void drive() {
  keep((void *)tiled<64>);
  keep((void *)computed<1>);
  keep((void *)valued<lib::lanes>);
}
