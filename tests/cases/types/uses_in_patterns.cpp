// What a template instantiates by being defined, in its discarded branches and in a variable's initializer.
void sink(const char *);
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <int> struct tag {};
template <class T> int mark() { show<T>(); return 0; }
template <class T> auto deduce(T) { show<T>(); }
template <int N> struct holder { static int call(int = mark<tag<N>>()) { return 0; } };

template <class T> void never_used() {
  holder<1>::call();
  if constexpr (false) {
    holder<2>::call();
    struct local { void call() { holder<3>::call(); } };
    [] { holder<4>::call(); };
  }
}

template <class T> auto variable = [] { holder<5>::call(); };
template <class T> struct members {
  int field = holder<6>::call();
  static inline int shared = holder<7>::call();
};

template <class T> void used(T value) {
  [=](auto) {
    if constexpr (false) deduce(value);
  };
}
void run() { used(tag<8>()); }
