// `long double` and `__float128` keep their own precision and range.
// flags: -std=c++20
void sink(const char *);

template <auto...> struct values {};
constexpr long double third = 1.0L / 3;
constexpr double operator""_k(long double number) { return number * 1000; }
constexpr long double root(long double square) {
  long double guess = square;
  for (int step = 0; step < 20; ++step) guess = (guess + square / guess) / 2;
  return guess;
}

int main() {
  sink(__builtin_unique_stable_name(values<third == double(third), long(1e18L + 1) % 10, long(9007199254740993.0L)>));
  sink(__builtin_unique_stable_name(values<long(static_cast<long double>(-9007199254740993L)), (unsigned long)(18446744073709551615.0L)>));
  sink(__builtin_unique_stable_name(values<__builtin_isinf(__LDBL_MAX__), __LDBL_MIN__ != 0, __LDBL_DENORM_MIN__ / 2 == 0, double(__LDBL_MIN__)>));
  sink(__builtin_unique_stable_name(values<double{3.14159265358979323846L}, float(third), 1.1_k, double(0x1.8p-1073L)>));
  sink(__builtin_unique_stable_name(values<long(root(2) * 0x1p62L), double(third - double(third)), double(0 - third)>));
  sink(__builtin_unique_stable_name(values<1e30Q + 1 - 1e30Q == 1, 1e30L + 1 - 1e30L == 1, __builtin_isnormal(_Float16(1e-6))>));
}
