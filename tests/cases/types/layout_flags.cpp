// Flags that change sizes and types.
// flags: -std=c++20 -fpack-struct=2 -mlong-double-64 -fno-char8_t -fno-signed-char
void sink(const char *);

template <auto...> struct values {};
template <class...> struct types {};
struct by_flag { char c; long l; };
#pragma pack(4)
struct by_pragma { char c; long l; };
#pragma pack()
#pragma options align=packed
struct by_options { char c; long l; };
#pragma options align=reset
struct after_reset { char c; long l; };
using char8_t = short;

int main() {
  sink(__builtin_unique_stable_name(values<sizeof(by_flag), sizeof(by_pragma), sizeof(by_options), sizeof(after_reset)>));
  sink(__builtin_unique_stable_name(values<sizeof(long double), alignof(long double), 1.0L / 3 == 1.0 / 3>));
  sink(__builtin_unique_stable_name(types<decltype(u8"a"), char8_t, long double>));
  sink(__builtin_unique_stable_name(values<int(char(200))>));
  sink(__builtin_unique_stable_name(values<__has_feature(cxx_rtti), __has_feature(cxx_lambdas), __has_feature(address_sanitizer)>));
}
