// Memory that a constant expression allocates and releases.
// flags: -std=c++20
#include <memory>
#include <optional>
#include <vector>
void sink(const char *);

template <auto...> struct values {};
struct base { constexpr virtual ~base() {} };
struct noisy : base {
  int &ends;
  constexpr noisy(int &ends) : ends(ends) {}
  constexpr ~noisy() override { ++ends; }
};
constexpr int plain(int length) {
  int ends = 0, *cells = new int[length]{4, 5};
  base *object = new noisy(ends);
  delete object;
  int sum = cells[1] + cells[length - 1] + 10 * ends;
  delete[] cells;
  return sum;
}
constexpr int destroyed_through_base() {
  int ends = 0;
  std::allocator<noisy> memory;
  noisy *object = std::construct_at(memory.allocate(1), ends);
  static_cast<base *>(object)->~base();
  memory.deallocate(object, 1);
  return ends;
}
constexpr int grown() {
  std::vector<int> numbers{1, 2};
  numbers.push_back(4);
  return numbers.size() + numbers[2];
}
constexpr int replaced() {
  std::optional<int> number;
  number.emplace(4);
  return *number;
}
constexpr int leak(int value) { return *new int(value); }
template <int N, int = leak(N)> constexpr bool may_leak(int) { return true; }
template <int> constexpr bool may_leak(...) { return false; }

int main() {
  sink(__builtin_unique_stable_name(values<plain(5), destroyed_through_base()>));
  sink(__builtin_unique_stable_name(values<grown(), replaced()>));
  sink(__builtin_unique_stable_name(values<may_leak<1>(0)>));
}
