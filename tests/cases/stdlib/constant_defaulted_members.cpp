// Defaulted copies and comparisons run those of each subobject.
// flags: -std=c++20
#include <compare>
void sink(const char *);

template <auto...> struct values {};
struct counted {
  int copies = 0;
  constexpr counted() = default;
  constexpr counted(const counted &other) : copies(other.copies + 1) {}
  constexpr counted &operator=(const counted &other) { return copies = other.copies + 10, *this; }
};
struct holder : counted { counted grid[2][2]; };
constexpr int copy_and_assign() {
  holder first, second = first;
  first = second;
  return 100 * first.copies + first.grid[1][1].copies;
}

enum lax { a, b };
constexpr bool operator==(lax, lax) { return true; }
struct base { int major; auto operator<=>(const base &) const = default; };
struct version : base { float parts[2]; auto operator<=>(const version &) const = default; };
struct tagged { lax tag; friend bool operator==(tagged, tagged) = default; };
struct both { int n; bool operator==(const both &) const = default; bool operator!=(const both &) const = default; };

struct parent {
  int seen;
  constexpr parent() : seen(kind()) {}
  constexpr virtual int kind() const { return 1; }
};
struct child : parent { constexpr int kind() const override { return 2; } };

int x, y;
template <int N, bool = &x + N == &y> constexpr bool is_comparable(int) { return true; }
template <int> constexpr bool is_comparable(...) { return false; }

int main() {
  sink(__builtin_unique_stable_name(values<copy_and_assign()>));
  sink(__builtin_unique_stable_name(values<(version{1, 2, 3} < version{1, 2, 4}), (version{2, 0, 0} <= version{1, 2, 4})>));
  sink(__builtin_unique_stable_name(values<version{1, 0.f, 3} == version{1, -0.f, 3}, tagged{a} == tagged{b}, both{1} != both{2}>));
  sink(__builtin_unique_stable_name(values<child().seen, child().kind()>));
  sink(__builtin_unique_stable_name(values<is_comparable<0>(0), is_comparable<1>(0)>));
}
