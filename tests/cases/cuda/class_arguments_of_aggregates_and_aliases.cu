// Class template argument deduction with elided braces, with designators, and through alias templates.
// flags: -std=c++20
#include "show.h"

struct Point { int x, y; };
template <class T, class U> struct Mixed { Point p; T t[2][2]; int : 3; U u; };
template <class T = char, class U = long> struct Two { T t; U u; };
template <class T> struct Text { char s[4]; T t; };
Mixed elided{1, 2, 3L, 4L, 5L, 6L, 'c'};
Two designated{.u = 1};
Text whole{"abc", 1}, also{'a', 'b', 'c', 'd', 1};

template <class T> struct Guided { T t; };
template <class T> Guided(T *) -> Guided<long>;
template <class T> concept HasAggregateCandidate = requires(T t) { Guided{t}; };

template <class T, class U> struct Pair { Pair(T, U); };
template <class T> using LongFirst = Pair<long, T>;
template <class T, class U> using Swapped = Pair<U, T>;
template <class T> using LongAgain = Swapped<T, long>;
template <class T> using TwoLong = Two<long, T>;
LongFirst converted(1, 'c'), copied = converted;
LongAgain nested(1, 2.0);
TwoLong aggregate{1, 'c'};

template <class T = int> struct Wrap { Wrap(); Wrap(T); };
template <class T = short> using Short = Wrap<T>;
template <class T> using Const = Wrap<const T>;
template <class T> using Twice = Wrap<Wrap<T>>;
Short defaulted;
Const constant(1);
Twice twice(defaulted);

template <class T, class U> struct Any { template <class X, class Y> Any(X, Y); };
template <class X, class Y> Any(X, Y) -> Any<X, Y>;
template <class T> using AnyLong = Any<long, T>;
AnyLong written(1, 'c');

int main() {
  TYPES(decltype(elided), decltype(designated), decltype(whole), decltype(also));
  VALUES(HasAggregateCandidate<int>);
  TYPES(decltype(copied), decltype(nested), decltype(aggregate));
  TYPES(decltype(defaulted), decltype(constant), decltype(twice), decltype(written));
}
