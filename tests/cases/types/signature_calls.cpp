// flags: -std=c++20
// A call in a signature is resolved as soon as its arguments have types, though their values are not known.
#include "show.h"
template <int> struct A {};
constexpr int plain(int) { return 1; }
constexpr int overloaded(char) { return 1; }
constexpr int overloaded(long) { return 1; }
template <class T> constexpr int deduced(T, T) { return 1; }
template <int> constexpr int given(int) { return 1; }
template <class> concept anything = true;
template <class> constexpr int variable = 1;
namespace space { enum E : int {}; constexpr int found(E) { return 1; } }
struct C {
  static constexpr int value = 1;
  static constexpr int member(int) { return 1; }
};
template <int M> using alias = A<plain(M)>;
template <int M, int = plain(M)> struct defaulted {};

#define CASE(name, ...) \
  template <class T, int N, auto V, int... P> void name(__VA_ARGS__) { struct L {}; SHOW(L); } \
  auto name##_instance = &name<C, 1, 1, 1, 1>;

CASE(by_parameter, A<plain(N)>, A<plain(plain(-N))>, A<(plain)(N + 2)>)
CASE(by_overload, A<overloaded(N + 1L)>, A<overloaded(char(T::value))>, A<overloaded(N > 1 ? N : 2L)>)
CASE(by_deduction, A<deduced(N, 2)>, A<given<1>(N)>, A<given<N>(1)>)
CASE(by_operator, A<plain(sizeof(T))>, A<plain(sizeof...(P))>, A<plain(noexcept(T()))>)
CASE(by_test, A<plain(__is_class(T))>, A<plain(anything<T>)>)
CASE(by_scope, A<C::member(N)>, A<T::member(N)>, A<found(space::E(N))>)
CASE(by_substitution, alias<N + 1>, alias<T::value>, defaulted<T::value>)
CASE(not_resolved, A<plain(T::value)>, A<plain(V)>, A<plain(variable<T>)>, A<deduced(P...)>)

template <int N> requires(plain(N) > 0) void constrained() { struct L {}; SHOW(L); }
template void constrained<1>();

template <class T> using bytes = T __attribute__((vector_size(16)));
template <class T> using lanes = T __attribute__((ext_vector_type(4)));
template <class T> void vectors(bytes<T>, lanes<T>) { struct L {}; SHOW(L); }
template void vectors<float>(bytes<float>, lanes<float>);
