// A local type keeps the number that it has in its template, where both branches count.
void sink(const char *);

template <class T> void choose() {
  if constexpr (sizeof(T) == 1) {
    struct functor {};
    sink(__builtin_unique_stable_name(functor));
  } else {
    struct functor {};
    sink(__builtin_unique_stable_name(functor));
  }
}

void use() {
  choose<char>();
  choose<int>();
}
