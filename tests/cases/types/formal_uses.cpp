// What a discarded statement instantiates, and what a constructor or a destructor does by being defined.
void sink(const char *);
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <int> struct tag {};
template <int N> int mark() { show<tag<N>>(); return 0; }

template <int N> struct holder {
  static void call(int = mark<N>()) {}
  int field = mark<N + 100>();
};
template <int N> auto deduced = mark<N>();
template <int N> auto closure = [] { mark<N>(); };
void plain(int = mark<9>());

void run() {
  if constexpr (false) {
    holder<1>::call();
    holder<2>::call();
    holder<3> aggregate{};
    holder<4> constructed;
    plain();
    (void)deduced<10>;
    (void)closure<11>;
    [] { holder<6>::call(); };
    struct local { void call() { holder<7>::call(); } };
  }
  holder<2>::call();
}

template <int N> struct shape {
  shape() {}
  ~shape() {}
  virtual int area() { return mark<N + 300>(); }
};
template shape<1>::shape();
template shape<2>::~shape();
