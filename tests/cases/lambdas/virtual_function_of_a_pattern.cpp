// A generic lambda that is never called still defines a constexpr constructor, which needs the virtual functions.
void sink(const char *);
template <class Name, class F> [[clang::sycl_kernel]] void kernel(const F &) {}
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <class F> void launch(F f) { kernel<F>(f); show<F>(); }

template <class T> struct Task {
  virtual void run() { launch([] {}); }
};

int main() {
  auto never_called = [](auto) { Task<long>(); };
}
