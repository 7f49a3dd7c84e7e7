// What implicit and inherited members are, and what may throw.
// flags: -std=c++20
#include "show.h"

struct base { base(int) noexcept; };
struct risky { risky(); };
struct inherits : base { using base::base; int field; };
struct inherits_reference : base { using base::base; int &field; };
struct inherits_risk : base { using base::base; risky field; };
struct bare { int field; };
struct filled { int field = 1; };
template <class T> struct constant { const T field; };
struct greedy { greedy(const greedy &) = default; template <class T> greedy(T &&); };
struct changing { mutable greedy field; };
struct empty {};
struct wrapper { empty first; };
struct overlapping : empty { wrapper first; };
struct loud { loud() noexcept; ~loud() noexcept(false); };
struct quiet_outside { loud field; };
struct dynamic { virtual ~dynamic(); };
struct special : dynamic {};
struct sharing : virtual base { sharing(); };
struct complete : sharing {};
void *operator new(unsigned long, void *) noexcept;
int risk();

void run() {
  VALUES(__is_constructible(inherits, int), __is_constructible(inherits_reference, int));
  VALUES(__is_nothrow_constructible(inherits, int), __is_nothrow_constructible(inherits_risk, int));
  VALUES(__is_constructible(constant<bare>), __is_constructible(constant<filled>), __is_constructible(constant<empty>));
  VALUES(__is_trivially_constructible(changing, const changing &), __is_standard_layout(overlapping));
  VALUES(__is_constructible(complete), __is_constructible(complete, complete));
  VALUES(noexcept(quiet_outside{}), noexcept(make<int>()), noexcept(new (any<void *>()) loud));
  VALUES(noexcept(dynamic_cast<special &>(any<dynamic &>())), noexcept(dynamic_cast<special *>(any<dynamic *>())));
  VALUES(noexcept([held = risk()] {}), noexcept([held = 1] {}));
}
