// nvcc writes a named constant as its value only where a built-in operator takes it unconverted.
void first() {}
void keep(void *);
template <long> struct Int {};
template <bool> struct Flag {};
constexpr int lanes = 7;
constexpr unsigned long bytes = 8;
constexpr char small = 2;
constexpr bool enabled = true;
constexpr long wide = 3;
constexpr int sum(int a, int b) { return a + b; }
template <class> constexpr int rank = 1;
struct Shape { static constexpr int sides = 3; };

#define CASE(name, ...) \
  template <class T, int N, long L> __global__ void name(__VA_ARGS__) {} \
  void use_##name() { keep((void *)name<Shape, 1, 1>); }
CASE(same_type, Int<N + lanes>, Int<sizeof(T) * bytes>, Int<N + rank<int>>, Int<-lanes + L>)
CASE(converted, Int<L + lanes>, Int<N + small>, Flag<(sizeof(T) > lanes)>, Int<sizeof(T) + (wide)>)
CASE(other_converted, Int<N + wide>, Int<(sizeof(T) << lanes)>, Int<sizeof(T) + (lanes + 1)>)
CASE(dependent, Int<T::sides + small>, Flag<T::sides && enabled>)
CASE(logical, Flag<lanes && N>, Flag<enabled && N>, Flag<!enabled || N>)
CASE(conditional, Int<(N ? lanes : wide)>, Int<(enabled ? N : 2)>)
CASE(argument, Int<sum(lanes, N)>, Int<(long)lanes + N>)
