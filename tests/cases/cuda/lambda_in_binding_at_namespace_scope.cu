// A lambda in a structured binding is counted with those of its namespace.
#include "show.h"

struct Point { int x, y; };
template <class F> Point run(F) { TYPES(F); return {}; }

auto first = [] {};
auto [x, y] = run([] {});
auto last = [] {};

int main() { TYPES(decltype(first), decltype(last)); }
