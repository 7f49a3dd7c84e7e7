// What Clang takes from C and from GNU C: designators, imaginary literals, labels and `__builtin_choose_expr`.
#include "show.h"

struct Point { int x, y; };
struct Line { Point from, to; int width = 4; };
constexpr int sparse[] = {[2] = 5, 6, [0] = 1};
constexpr int filled[8] = {[0 ... 7] = -1, [3] = 2};
constexpr Line lines[] = {[1].to.x = 1, 2, [1].from.y = 3};
struct Tagged { int kind; union { int whole; struct { short low, high; }; }; int last; };
constexpr Tagged tagged = {.low = 1, .high = 2, .last = 3};
int overridden[] = {[0] = used<int>(), [0] = used<char>()};

template <class T> constexpr auto backward(int) -> decltype(T{.y = 1, .x = 2}, true) { return true; }
template <class> constexpr bool backward(...) { return false; }
int may_throw();

template <int N> void chosen() {
  TYPES(decltype(__builtin_choose_expr(N, 'a', 2L)), int[N + 1]);
}

__global__ void labelled(int) asm("first_" "label");
__global__ void labelled(int) {}
__global__ void labelled(long) {}

int main() {
  VALUES(sizeof sparse, sparse[0], sparse[1], sparse[3], filled[2], filled[3]);
  VALUES(sizeof lines, lines[0].width, lines[1].from.y, lines[1].to.y, tagged.low, tagged.high, tagged.last);
  chosen<0>();
  chosen<1>();
  int x = __builtin_choose_expr(1, used<short>(), used<float>());
  TYPES(decltype(__builtin_choose_expr(true, x, 0)), decltype(2.0i), decltype(1.0iF), decltype(2uj), decltype(&&end));
  VALUES((int)__imag__ 2.5i, (int)__real__ 3.0if, __builtin_choose_expr(0, 1, 2L));
  const int a = 1, b = 2;
  auto captures_second = [=] { return __builtin_choose_expr(1, a, b); };
  VALUES(sizeof captures_second, noexcept(__builtin_choose_expr(1, 0, may_throw())), backward<Point>(0));
end:
  return 0;
}
