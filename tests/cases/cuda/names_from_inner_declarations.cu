// Names that a namespace gets from an anonymous union, from `using enum`, or from a member's type.
// flags: -std=c++20
#include "show.h"

char hidden, red;
enum class Colour { red };
namespace n {
static union { long hidden; char text[12]; };
using enum Colour;
void inner() { TYPES(decltype(hidden), decltype(n::text), decltype(::hidden), decltype(red)); }
}
namespace { union { int whole; struct { short low, high; }; }; }
static union { int initialized = used<unsigned>(); char other; };

template <class T> struct Runner { void run() { TYPES(T *); } };
static union { Runner<int> runner; int spare; };

struct NoMember { using Aliased = struct { long n; }; };

template <class> struct Box {};
namespace n {
struct List { struct Node *first; struct Cursor { Box<class Tag> tag; }; };
struct Early { struct Twice *p; };
}
struct Base { struct Inherited {}; };
namespace n { struct Derived : Base { struct Inherited *p; }; }
struct Twice {};
struct Inherited {};
namespace n {
namespace m { struct Node *again; }
void mentioned() { TYPES(Node, Tag, Twice, ::Twice, Inherited, decltype(m::again)); }
}

int main() {
  TYPES(decltype(whole), decltype((high)));
  static union { int kept; char byte; };
  auto captures_nothing = [=] { return whole + kept; };
  VALUES(sizeof captures_nothing, sizeof n::text, sizeof(NoMember));
  runner.run();
}
