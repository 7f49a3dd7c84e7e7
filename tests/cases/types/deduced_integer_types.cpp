// The type of a deduced integer counts for a function, and hardly for a partial specialization.
// flags: -std=c++20
#include "show.h"

template <int> struct of_int {};
template <unsigned> struct of_unsigned {};
template <unsigned...> struct of_many {};
template <class T, T> struct typed {};
int pair[2];

template <int N> int plain(of_unsigned<N>);
template <int... N> int many(of_many<N...>);
template <int N> int twice(of_int<N>, of_unsigned<N>);
template <int N> int bounded(int (&)[N], of_int<N>);
template <auto N> values<N> settled(int (&)[N], of_int<N>);
template <auto... N> values<N...> all_settled(list<int[N]...>, values<N...>);
template <class T, T N> int dependent(T, of_int<N>);
char plain(...), many(...), twice(...), dependent(...);

template <int N> struct constructed { constructed(of_unsigned<N>); };
template <int N> struct aggregate { of_unsigned<N> member; };
VALID(constructs, constructed(T()));
VALID(aggregates, aggregate{T()});

template <auto> constexpr int by_value = 0;
template <int N> constexpr int by_value<N> = 1;
template <class, auto> constexpr int fixed = 0;
template <class T> constexpr int fixed<T, 1> = 1;
template <> constexpr int fixed<int, 2> = 2;
template <class, auto> constexpr int agreeing = 0;
template <class T, T N> constexpr int agreeing<T, N> = 1;
template <class, class = void> constexpr int nested = 0;
template <int N> constexpr int nested<of_unsigned<N>> = 1;
template <int N> constexpr int nested<of_int<N>, of_unsigned<N>> = 2;
template <class T, T N> constexpr int nested<T, of_int<N>> = 3;
template <class T, T N> constexpr int nested<typed<T, N>> = 4;
template <class... T, T... N> constexpr int nested<list<T...>, values<N...>> = 5;

void functions() {
  SHOW(decltype(plain(of_unsigned<1>())), decltype(plain<1>(of_unsigned<1>())));
  SHOW(decltype(many(of_many<1, 2>())), decltype(many(of_many<>())));
  TYPE(twice(of_int<2>(), of_unsigned<2>()));
  TYPE(bounded(pair, of_int<2>()));
  TYPE(settled(pair, of_int<2>()));
  TYPE(all_settled(list<int[2]>(), values<2>()));
  SHOW(decltype(dependent(1, of_int<1>())), decltype(dependent(1L, of_int<1>())));
  VALUES(constructs<of_unsigned<1>>, aggregates<of_unsigned<1>>);
}

void partial_specializations() {
  VALUES(by_value<1>, by_value<1u>, by_value<'a'>, by_value<(1L << 40)>, by_value<nullptr>);
  VALUES(fixed<int, 1u>, fixed<int, 2>, fixed<int, 2u>);
  VALUES(agreeing<int, 1>, agreeing<long, 1>);
  VALUES(nested<of_unsigned<1>>, nested<of_int<1>, of_unsigned<1>>);
  VALUES(nested<int, of_int<1>>, nested<long, of_int<1>>);
  VALUES(nested<typed<int, 1>>, nested<typed<const int, 1>>);
  VALUES(nested<list<int, long>, values<1, 2L>>, nested<list<int, int>, values<1, 2L>>);
}
