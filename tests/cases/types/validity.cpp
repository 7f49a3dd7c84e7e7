// Expressions that are substitution failures for a reason other than a missing name.
// flags: -std=c++20 -fcxx-exceptions
#include "show.h"

struct incomplete;
struct plain { int member; };
struct dynamic { virtual ~dynamic(); };
struct immortal { ~immortal() = delete; };
struct kept { void operator delete(void *) = delete; };
struct bits { int field : 2; };
struct shared : virtual plain {};
struct templated { template <class> struct inner; };

VALID(makes, (make<T>(), 0));
VALID(deletes, delete any<T *>());
VALID(allocates, new T);
VALID(holds_pointer, reinterpret_cast<T>(any<void *>()));
VALID(finds_object, dynamic_cast<void *>(any<T *>()));
VALID(throws, throw any<T>());
VALID(destroys, any<T>().~T());
VALID(addresses, &any<T &>().field);
VALID(measures, sizeof(any<T>().field));
VALID(converts, T(any<int>()));
VALID(nests, T{{1}});
VALID(points, any<typename T::inner *>());
VALID(binds, (any<T>().*any<void (T::*)()>(), 0));
template <bool> struct flag;
template <int N> constexpr bool is_flag = requires { typename flag<N>; };

void run() {
  VALUES(makes<plain>, makes<immortal>, makes<incomplete>);
  VALUES(deletes<plain>, deletes<kept>, deletes<void>, deletes<immortal>);
  VALUES(allocates<int>, allocates<const int>, allocates<const plain>, allocates<const dynamic>);
  VALUES(holds_pointer<int>, holds_pointer<long>);
  VALUES(finds_object<plain>, finds_object<dynamic>, finds_object<int>);
  VALUES(throws<plain *>, throws<incomplete *>);
  VALUES(destroys<int>, destroys<int &>, addresses<bits>, measures<bits>, binds<plain>);
  VALUES(converts<int[2]>, nests<int>, points<templated>, is_flag<1>, is_flag<2>);
  VALUES(__is_convertible(int plain::*, int shared::*));
}
