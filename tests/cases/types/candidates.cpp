// Which functions and members a name finds.
// flags: -std=c++20 -fcxx-exceptions
#include "show.h"

namespace home {
struct guest {};
char take(guest);
char apply(void (*)(guest));
}
void visit(home::guest);
void visit(int, int);
long apply(...);

struct callable {
  using numeric = long (*)(int);
  using textual = short (*)(char *);
  operator numeric();
  operator textual();
};
struct inexact { friend char operator==(inexact, inexact); };
struct paired { bool operator==(int) const; char operator!=(int) const; };
VALID(differs, T() != T());
VALID(reverses, 1 == T());

template <class T> struct outer {
  using U = char;
  auto hidden();
  struct part { using type = char; };
  template <class V> struct member { using type = char; };
  template <class V> struct member<V *> { using type = long; };
};
template <class U> auto outer<U>::hidden() { return U(); }
template <> struct outer<int>::part { using type = long; };
template <> template <class V> struct outer<int>::member { using type = short; };

extern "C" int twice(int);
namespace elsewhere { extern "C" int twice(int); }
using elsewhere::twice;
const auto nothing() {}

void run() {
  long take(...);
  SHOW(decltype(take(home::guest())), decltype(apply(visit)));
  SHOW(decltype(callable()(1)), decltype(callable()(any<char *>())));
  VALUES(differs<inexact>, reverses<paired>);
  TYPE(outer<int>().hidden());
  SHOW(outer<int>::part::type, outer<long>::part::type);
  SHOW(outer<int>::member<int *>::type, outer<long>::member<int *>::type);
  SHOW(decltype(&twice), decltype(nothing));
  int local = 0;
  auto early = [=]() -> decltype((local)) { throw 0; };
  TYPE(early());
}
