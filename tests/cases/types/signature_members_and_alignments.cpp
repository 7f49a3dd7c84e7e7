// A qualifier after a dependent object is only a name, and GNU's `__alignof__` is not `alignof`.
#include "show.h"
struct base { int x; };
template <class T, T> struct typed {};

template <class T> auto qualified(T t) -> decltype(t.T::x) { struct L {}; SHOW(L); return 0; }
template <class T> values<__alignof__(T), __alignof(T), alignof(T)> of_type() { struct L {}; SHOW(L); return {}; }
template <class T> auto of_value(T t) -> values<__alignof__(t) + __alignof__(double)> { struct L {}; SHOW(L); return {}; }
template <class T> void literals(typed<T, 3>, typed<T, sizeof(int)>) { struct L {}; SHOW(L); }

template <class T> char negative(typed<T, -1>);
long negative(...);

int main() {
  qualified(base{}), of_type<int>(), of_value(1), literals<int>({}, {});
  SHOW(decltype(negative(typed<int, -1>{})), decltype(negative(typed<int, 1>{})));
}
