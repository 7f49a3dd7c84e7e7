// `if consteval`, `auto(x)` and subscripts with several arguments.
// flags: -std=c++23
void sink(const char *);

template <auto...> struct values {};
template <class...> struct types {};
constexpr int when() {
  if consteval { return 1; } else { return 2; }
}
constexpr int unless() {
  if !consteval { return 1; }
  return 3;
}
struct grid { char operator[](int, int); long operator[](int); };
const int row[2] = {};

int main() {
  sink(__builtin_unique_stable_name(values<when(), unless()>));
  sink(__builtin_unique_stable_name(types<decltype(grid{}[1, 2]), decltype(grid{}[(1, 2)])>));
  sink(__builtin_unique_stable_name(types<decltype(auto(row)), decltype(auto{row[0]}), decltype(1uz)>));
}
