// A concept is spelled as it is written, and a requires-expression opens a list only if it has parameters.
// flags: -std=c++20
void sink(const char *);
#define NAME_A_LOCAL { struct local {}; sink(__builtin_unique_stable_name(local)); }

namespace space {
template <class T> concept any = true;
template <class T> requires any<T> void inside(T) NAME_A_LOCAL
}
namespace alias = space;
struct item { int field; };

template <class T> requires space::any<T> void qualified(T) NAME_A_LOCAL
template <class T> void trailing(T) requires alias::any<T *> || ::space::any<T &> NAME_A_LOCAL
template <class T> void lists(T t) requires requires { t.field; } && requires(T u) { u.field + t.field; } NAME_A_LOCAL

void use() {
  space::inside(1);
  qualified(1);
  trailing(1);
  lists(item());
}
