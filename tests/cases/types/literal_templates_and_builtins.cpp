// String literal operator templates, and the types that builtins and vectors give.
// flags: -std=c++20
void sink(const char *);

template <auto...> struct values {};
template <class...> struct types {};
template <int N> struct text {
  char letters[N];
  constexpr text(const char (&from)[N]) { for (int i = 0; i < N; ++i) letters[i] = from[i]; }
};
template <text T> values<T> operator""_whole();
template <class C, C... Letters> values<Letters...> operator""_apart();
typedef double pair __attribute__((vector_size(16)));
typedef double extended __attribute__((ext_vector_type(4)));
typedef float by_mode __attribute__((mode(DF)));
const extended lanes = {};

int main() {
  sink(__builtin_unique_stable_name(types<decltype("ab"_whole), decltype(u"ab"_apart)>));
  sink(__builtin_unique_stable_name(types<decltype(pair{} == pair{}), decltype(lanes == lanes), decltype((lanes.xy)), by_mode>));
  sink(__builtin_unique_stable_name(types<decltype(__builtin_csqrt(1.0)), decltype(__builtin_conjf(1)), decltype(__builtin_unpredictable(true))>));
}
