// Default arguments that a redeclaration, an out-of-line definition or a block adds.
#include "show.h"

constexpr int digits(int a, int b);
constexpr int digits(int a, int b = 2);
constexpr int digits(int a = 1, int b) { return a * 10 + b; }

char pick(int, int);
long pick(...);
using Before = decltype(pick(1));
char pick(int, int = 0);
using After = decltype(pick(1));

struct Sum {
  constexpr Sum(int a, int b);
  constexpr int scaled(int by, int plus = 2) const;
  int value;
};
constexpr Sum::Sum(int a, int b = 5) : value(a + b) {}
constexpr int Sum::scaled(int by = 7, int plus) const { return value * by + plus; }
template <class T> constexpr T make(int a) { return T(a); }

namespace n { constexpr int same(int); }
constexpr int n::same(int a = 3) { return a; }

void taken(int), passed_over(int);
void taken(int = used<char>());
void passed_over(int = used<long>());

template <class T, class U = char> void both();
template <class T = short, class U> void both() { TYPES(T, U); }

int main() {
  VALUES(digits(), digits(3), digits(3, 4));
  TYPES(Before, After);
  VALUES(Sum(1).scaled(), make<Sum>(2).value, n::same());
  taken();
  both();
  constexpr int digits(int a = 8, int b = 9);
  VALUES(digits());
}
