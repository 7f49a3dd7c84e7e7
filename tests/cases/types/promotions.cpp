// What enumerators and bit-fields promote to, and the common type of pointers.
// flags: -std=c++20 -fcxx-exceptions
#include "show.h"

enum wide { big = 0x100000000 };
enum widest { top = 0x8000000000000000 };
enum grown { most = 0x7fffffff, past_int, int_size = sizeof(past_int) };
enum grown_byte { byte = char(127), past_char, char_size = sizeof(past_char) };
struct bits { long full : 32; unsigned long natural : 32; long more : 33; unsigned few : 3; } b;
struct padded { int : 2; int first : 3; char second; };
int **plain;
const int **constant;
volatile int *const *changing;
void may_throw();
extern int later[];
using before_bound = decltype(later);
int later[3];

void run() {
  SHOW(decltype(+big), decltype(+top));
  VALUES(int(int_size), int(char_size));
  SHOW(decltype(+b.full), decltype(+b.natural), decltype(+b.more));
  SHOW(decltype(+(0, b.few)), decltype(+(b.few = 1)), decltype(+ ++b.few), decltype(+b.few++), decltype(+(b.few += 1)));
  auto [first, second] = padded();
  SHOW(decltype(first), decltype(second));
  SHOW(decltype(true ? plain : constant), decltype(true ? constant : changing));
  SHOW(before_bound, decltype(later));
  try {
    may_throw();
  } catch (int caught[2]) {
    TYPE(caught);
  }
}
