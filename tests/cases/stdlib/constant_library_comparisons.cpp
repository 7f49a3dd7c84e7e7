// The comparison categories are constants, though only their definitions say `constexpr`.
// flags: -std=c++20
#include <array>
#include <tuple>
void sink(const char *);

template <auto...> struct values {};
constexpr std::array<int, 3> first{1, 2, 3}, second{1, 2, 4};

int main() {
  sink(__builtin_unique_stable_name(values<(first < second), (std::tuple(1, 2.0) > std::tuple(1, 1.0))>));
  sink(__builtin_unique_stable_name(values<(1 <=> 2) == std::strong_ordering::less>));
}
