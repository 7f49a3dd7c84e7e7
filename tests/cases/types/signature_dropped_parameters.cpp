// flags: -std=c++20
// A parameter's type is declared in the name even if an alias drops the template parameter that it is written with.
#include "show.h"
template <class...> using nothing = void;
template <class T, class> using first = T;
struct S { using member = int; };

template <class T, nothing<typename T::member> * = nullptr> void pointer(T, void *) { struct L {}; SHOW(L); }
template <class T, first<int, T> = 0> void number(T) { struct L {}; SHOW(L); }
template <class T, first<S, T> * = nullptr> void to_class(T, S *) { struct L {}; SHOW(L); }
template <class T, nothing<int> * = nullptr> void independent(T, void *) { struct L {}; SHOW(L); }

int main() { pointer(S{}, nullptr), number(1), to_class(1, nullptr), independent(1, nullptr); }
