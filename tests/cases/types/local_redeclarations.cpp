// flags: -std=c++20
// Each declaration that starts with a local type's key takes a number, and so does a lambda in `alignas`.
#include "show.h"

inline void ahead() {
  struct A;
  { struct A {}; SHOW(A); }
  struct A {};
  SHOW(A);
  enum class E;
  enum class E {};
  SHOW(E);
}

inline void repeated() {
  struct A;
  struct A;
  struct A *pointer;
  SHOW(A);
  { struct A {}; SHOW(A); }
}

template <class T> void as_in_c() {
  struct A {};
  struct A one, two;
  typedef struct A B;
  const struct A array[1] = {};
  for (struct A each : array) {}
  enum E { e };
  enum E value;
  if constexpr (false) { struct A discarded; }
  SHOW(A, E);
}

inline void from_within() {
  struct A {};
  [] { struct A in_lambda; };
  struct B { struct A field, other; void method() { struct A local; } };
  SHOW(A);
}

inline void not_counted() {
  struct A {};
  using B = struct A;
  if (struct A *condition = nullptr) {}
  void prototype(struct A);
  (void)sizeof(struct A);
  SHOW(A, struct M);
}

inline void first_mentioned() {
  list<struct A> mention;
  struct A *one;
  struct A *two;
  SHOW(A);
}

inline void aligned() {
  alignas([] { return 8; }()) int before;
  int after alignas([] { return 8; }());
  struct alignas([] { return 8; }()) S {};
  auto lambda = [] {};
  TYPE(lambda);
}

int main() { ahead(), repeated(), as_in_c<int>(), from_within(), not_counted(), first_mentioned(), aligned(); }
