// Access through using-declarations, bases, objects and friends.
// flags: -std=c++20
#include "show.h"

struct base { void call(); };
struct hiding : base { private: using base::call; };
struct secret : private base {};
struct guarded { protected: int field; };
struct heir : guarded {
  template <class T> static auto reads(int) -> decltype(any<T>().field, 'a');
  template <class T> static long reads(...);
};
class locked { locked(); friend struct key; };
struct key {
  template <class T> static auto opens(int) -> decltype(T(), 'a');
  template <class T> static long opens(...);
};
namespace other {
struct key {
  template <class T> static auto opens(int) -> decltype(T(), 'a');
  template <class T> static long opens(...);
};
}
VALID(calls, any<T>().call());
VALID(calls_by_pointer, (any<T &>().*&base::call)());

void run() {
  VALUES(calls<base>, calls<hiding>, calls<secret>, calls_by_pointer<hiding>, calls_by_pointer<secret>);
  VALUES(__is_convertible(secret &, base &), __is_convertible(secret, base), __is_constructible(base, secret));
  SHOW(decltype(heir::reads<guarded>(0)), decltype(heir::reads<heir>(0)));
  SHOW(decltype(key::opens<locked>(0)), decltype(other::key::opens<locked>(0)));
}
