// A value that no parameter converts stays an expression in a signature.
// flags: -std=c++20
void sink(const char *);

const int width = 3;
template <class T, unsigned N> concept fits = true;
struct holder { template <int> struct inner {}; };

template <fits<width> T> void constrained() {
  struct local {};
  sink(__builtin_unique_stable_name(local));
}

template <class T> void member(typename T::template inner<width>, typename T::template inner<1 + 1>) {
  struct local {};
  sink(__builtin_unique_stable_name(local));
}

void run() {
  constrained<int>();
  member<holder>({}, {});
}
