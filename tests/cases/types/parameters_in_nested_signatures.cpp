// A reference to a parameter counts the parameter lists around it, and a pack is no plain template parameter.
void sink(const char *);

template <class T> auto outer(T value) -> decltype(value + 1) {
  [] {
    auto inner = [] {};
    sink(__builtin_unique_stable_name(decltype(inner)));
  }();
  return value;
}

template <class A, class F> void plain(F &, A) {
  auto inner = [] {};
  sink(__builtin_unique_stable_name(decltype(inner)));
}
template <class A, class... Rest> void packed(A first, Rest...) {
  auto closure = [] {};
  plain(closure, closure);
}

template <class T> char *qualified(const T *);
template <class T> long *qualified(T *);
void function();

int main() {
  outer(1);
  packed(1, 2.0);
  sink(__builtin_unique_stable_name(decltype(qualified(&function))));
}
