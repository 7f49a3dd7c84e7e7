// flags: -std=c++20
// A defaulted `<=>` has the weakest category of the members, and brings `==` along.
#include <compare>
#include <concepts>

void sink(const char *);
template <bool> struct Holds {};
struct Whole { int a; auto operator<=>(const Whole &) const = default; };
struct Part { Whole a; float b[2]; auto operator<=>(const Part &) const = default; };

int main() {
  sink(__builtin_unique_stable_name(decltype(Whole() <=> Whole())));
  sink(__builtin_unique_stable_name(decltype(Part() <=> Part())));
  sink(__builtin_unique_stable_name(Holds<std::totally_ordered<Part>>));
}
