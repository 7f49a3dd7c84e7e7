// A variadic template as the argument of a template template parameter that has a fixed number of parameters.
// flags: -std=c++20
#include "show.h"

template <class, class...> struct headed {};

template <class> struct unary { using type = char; };
template <template <class> class X, class T> struct unary<X<T>> { using type = int; };

template <class> struct either { using type = char; };
template <template <class> class X, class T> struct either<X<T>> { using type = int; };
template <template <class...> class X, class... T> struct either<X<T...>> { using type = long; };

template <template <class> class, class> struct narrow { using type = char; };
template <template <class> class X> struct narrow<X, int> { using type = int; };
template <template <class...> class, class> struct wide { using type = char; };
template <template <class> class X> struct wide<X, int> { using type = int; };

template <class> constexpr int variable = 0;
template <template <class> class X, class T> constexpr int variable<X<T>> = 1;
template <template <class...> class X, class... T> constexpr int variable<X<T...>> = 2;

template <template <class> class X, class T> int tied(X<T>);
template <class T> char tied(T);
template <template <class> class X, class T> int closer(X<T>, int);
template <class T> char closer(T, long);

void show() {
  SHOW(unary<list<int>>::type, unary<headed<int>>::type);
  SHOW(either<list<int>>::type);
  SHOW(narrow<list, int>::type, wide<list, int>::type);
  VALUES(variable<list<int>>);
  SHOW(decltype(tied(list<int>())), decltype(tied(headed<int>())));
  TYPE(closer(list<int>(), 1));
}
