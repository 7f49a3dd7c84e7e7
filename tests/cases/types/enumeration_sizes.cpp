// `-fshort-enums`, and the attribute `mode`.
// flags: -fshort-enums
void sink(const char *);

template <auto...> struct values {};
template <class...> struct types {};
enum empty {};
enum mixed { low = -1, high = 200 };
enum large { many = 70000 };
enum __attribute__((mode(HI))) by_mode { one };

int main() {
  sink(__builtin_unique_stable_name(types<__underlying_type(empty), __underlying_type(mixed), __underlying_type(large)>));
  sink(__builtin_unique_stable_name(types<__underlying_type(by_mode), decltype(+one), decltype(+low)>));
}
