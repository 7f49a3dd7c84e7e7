// An explicit instantiation leaves out the initializers of inline variables, unless their types need them.
template <int, class T> __global__ void numbered() {}
using Kernel = void (*)();
int enrol(Kernel);

template <class T> struct Registry {
  static inline int unused = enrol(numbered<1, T>);
  static constexpr Kernel constant = numbered<2, T>;
  static inline auto deduced = &numbered<3, T>;
  static inline int used = enrol(numbered<4, T>);
  static int outside;
  static int get() { return used; }
};
template <class T> int Registry<T>::outside = enrol(numbered<5, T>);

template struct Registry<float>;
