// flags: -std=c++20 -fclang-abi-compat=17
// Before Clang 18, a concept-id in a signature has its arguments packed.
#include "show.h"
template <class, class...> concept callable = true;

template <class T> void two(values<callable<T, int, T>>) { struct L {}; SHOW(L); }
template <class T> void none(values<callable<T>>) { struct L {}; SHOW(L); }

int main() { two<int>({}), none<int>({}); }
