// Discarded statements and templates that nothing instantiates still instantiate some of what they name.
void sink(const char *);
template <class Name, class F> [[clang::sycl_kernel]] void kernel(const F &) {}
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <class F> int launch(F f) { kernel<F>(f); show<F>(); return 1; }

template <class T> void plain(T) { launch([] {}); }
template <class T> auto deduced(T) { launch([] {}); }
template <class T> struct Member { int value = launch([] {}); };
template <class T> struct Default { static void call(int = launch([] {})) {} };

template <class T> void never_instantiated() {
  plain('a');
  deduced('b');
  Member<char>();
  Default<char>::call();
}

int main() {
  if constexpr (false) {
    plain(1);
    deduced(2);
    [] { plain(3L); }();
    struct Local {
      void run() { plain(4.0); }
    };
  }
  auto never_called = [](auto) { deduced(5u); };
}
