// An element has its array's value category, on whichever side of the bracket the array stands.
#include "show.h"

void show() {
  SHOW(decltype(any<int[2]>()[0]), decltype(0[any<int[2]>()]));
  SHOW(decltype(any<int (&)[2]>()[0]), decltype(0[any<int (&)[2]>()]));
}
