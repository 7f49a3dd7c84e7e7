// A namespace is spelled as it is written and a class by its own name, yet two ways to one function are one substitution.
void keep(void *);
template <int> struct Int {};
namespace lib {
template <class T> __host__ __device__ constexpr int width(T) { return 1; }
inline namespace v2 { template <class T> __host__ __device__ constexpr int depth(T) { return 1; } }
struct Shape { template <class T> __host__ __device__ static constexpr int rank(T) { return 1; } };
template <class, class = int> struct Tile : Shape {};
}
namespace brief = lib;
namespace chosen { using lib::width; }
using Form = lib::Shape;
using IntTile = lib::Tile<int>;

template <class T> __global__ void twice(Int<brief::width(T())>, Int<::lib::width(T())>, decltype(lib::width(T())) *) {}
template <class T> __global__ void apart(Int<lib::width(T())>, Int<chosen::width(T())>, Int<lib::depth(T())>, Int<lib::v2::depth(T())>) {}
template <class T> __global__ void classes(Int<Form::rank(T())>, Int<brief::Shape::rank(T())>, Int<IntTile::rank(T())>) {}
template <class T> __global__ void enclosed(Int<(lib::width)(T())>, Int<lib::width(T())>, Int<(Form::rank)(T())>) {}

void drive() {
  keep((void *)twice<int>);
  keep((void *)apart<int>);
  keep((void *)classes<int>);
  keep((void *)enclosed<int>);
}
