// The class of a member is spelled by what it is, and types that are written alike are one substitution.
void first() {}
void keep(void *);
template <int> struct Int {};
namespace lib {
namespace { template <class> struct Hidden { static constexpr int size = 1; }; }
inline namespace v2 { template <class T> struct Traits { using type = T; static constexpr int size = 1; }; }
template <class T> using Same = typename Traits<T>::type;
struct Outer { template <class> static constexpr int rank = 1; static constexpr int count() { return 1; } };
}
struct Shape { static constexpr int size = 3; template <class> static constexpr int of() { return 1; } };
using namespace lib;

template <class T> __global__ void aliased(Int<Same<T>::size>, Int<Traits<T>::size>, Int<(::lib::Traits<T>::size)>) {}
template <class T> __global__ void hidden(Int<Hidden<T>::size>, Int<Outer::rank<T>>, Int<Outer::count() + sizeof(T)>) {}
template <class T> __global__ void members(Int<T::template of<int>()>, decltype(static_cast<T &&>(T{}).size) *) {}

void drive() {
  keep((void *)aliased<Shape>);
  keep((void *)hidden<Shape>);
  keep((void *)members<Shape>);
}
