// A copy in a closure needs its class's destructor, which launches.
void sink(const char *);
template <class Name, class F> [[clang::sycl_kernel]] void kernel(const F &) {}
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <class F> void launch(F f) { kernel<F>(f); show<F>(); }

template <class T> struct Guard {
  ~Guard() { launch([] {}); }
  void hold() { [*this] {}; }
};

void use(Guard<float> &guard) { guard.hold(); }
