// The lambdas of all default member initializers of a class template are counted together.
void sink(const char *);
template <class Name, class F> [[clang::sycl_kernel]] void kernel(const F &) {}
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <class F> int name(F) { show<F>(); return 0; }

template <class T> struct Pair {
  int first = name([] {}) + name([](int) {});
  int second = name([] {});
};

int main() { Pair<long> pair; }
