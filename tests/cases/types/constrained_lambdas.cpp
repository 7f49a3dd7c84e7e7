// flags: -std=c++20
// A lambda's constraints are part of its signature, spelled with the parameters of the templates around it.
void sink(const char *);
template <class T> concept Sized = sizeof(T) > 0;

template <class C> struct Owner { void run(); };
template <class C> void Owner<C>::run() {
  auto constrained = []<class U> requires Sized<U> (U) {};
  auto plain = []<class U>(U) {};
  auto with_default = []<class U, int = 2>(U) {};
  auto other = []<class U, int = 3>(U) {};
  sink(__builtin_unique_stable_name(decltype(constrained)));
  sink(__builtin_unique_stable_name(decltype(plain)));
  sink(__builtin_unique_stable_name(decltype(with_default)));
  sink(__builtin_unique_stable_name(decltype(other)));
}

int main() { Owner<short>().run(); }
