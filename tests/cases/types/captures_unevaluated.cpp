// A copy that a lambda holds is constant only where it is evaluated, or in `decltype((x))`. An inner `*this` is copied
// by the lambdas around it too.
// flags: -std=c++20
#include "show.h"

char pick(int &);
long pick(const int &);
struct pair { int first; };

struct wide {
  long cells[3];
  void run() {
    auto passes = [&] { [*this] {}; };
    auto points = [&] { (void)cells[0]; [*this] {}; };
    VALUES(sizeof passes, sizeof points);
  }
};

void run() {
  wide().run();
  int x = 0;
  auto [bound] = pair();
  [=] {
    auto evaluated = pick(x);
    SHOW(decltype(evaluated), decltype(pick(x)), decltype(&x), decltype((x)), decltype((true ? x : x)));
    SHOW(decltype((bound)), __typeof__((x)), values<sizeof(pick(x))>);
  }();
  auto declared = [x]() -> decltype((x)) { return make<int &>(); };
  TYPE(declared());
}
