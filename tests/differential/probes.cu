// Small programs at the edges of the language. Each paragraph is compiled alone, after these lines.
// flags: -std=c++20
#define G __attribute__((global))
#define DEV __attribute__((device))
#define HD __attribute__((host, device))
extern "C" int cudaConfigureCall(int, int, unsigned long = 0, void * = 0);
extern "C" int __cudaPushCallConfiguration(int, int, unsigned long = 0, void * = 0);
template <class... T> G void k() {}
template <auto... N> G void v() {}
#define K(...) k<__VA_ARGS__><<<1, 1>>>()
#define V(...) v<__VA_ARGS__><<<1, 1>>>()
// ----
template <int N> struct A {};
template <int N> G void f(A<(N)>, A<N>) {}
void g() { f<1><<<1, 1>>>({}, {}); }

struct E { explicit E(int); };
char f(E); long f(...);
template <class T> auto t(int) -> decltype(f(T{})); template <class> short t(...);
void g() { K(decltype(t<int>(0))); }

struct N { operator int() { K(N); return 1; } };
template <class T> struct M { operator int() { K(T); return 1; } };
void g() { delete[] new char[M<char>{}]; }

template <class F> G void run(F) {}
void g() { run<<<1, 1>>>([]<class T>(T) DEV requires (sizeof(T) > 1) {}); }

struct S { mutable int m; int n; };
void g() { constexpr S s{1, 2}; auto l = [=] { return s.m; }; auto m = [=] { return s.n; }; V(sizeof l, sizeof m); }

template <class T> struct D { ~D() { K(T); } };
[[clang::no_destroy]] D<int> kept; D<char> destroyed;

template <class T> struct B { B() { K(T); } };
struct Abstract : virtual B<int> { Abstract(); virtual void f() = 0; };
Abstract::Abstract() {}
B<char> b;

template <class T> bool h() { K(T); return true; }
void g() { [[assume(h<int>())]]; h<char>(); }

template <class T> struct X { __attribute__((exclude_from_explicit_instantiation)) void a() { K(T); } void b() { K(T *); } };
template struct X<int>;

template <class T> struct P { P() { K(T); } };
struct Q { P<int> p; Q() = default; };
template <class T> void t() { Q q; [=] { (void)q; }(); }
void g() { t<char>(); }

// flags: -std=c++23
struct S { template <class Self> void f(this Self &&) { K(Self); auto l = []{}; K(decltype(l)); } };
struct D : S {};
void g() { D d; d.f(); const S s{}; s.f(); S{}.f(); }

// flags: -std=c++23
void g() { auto l = [](this auto self, int n) -> int { K(decltype(self)); struct L; K(L); return n ? self(n - 1) : 0; }; l(1); }

// flags: -std=c++23
struct S { void f(this S &, int) { struct L; K(L); } int operator-(this S) { struct L; K(L); return 0; } operator int(this S) { struct L; K(L); return 0; } };
void g() { S s; K(decltype(&S::f), decltype(-s)); long n = s; }

// flags: -std=c++23
struct S { template <class T> void operator[](this T, int, int) { K(T); } };
void g() { S{}[1, 2]; }

// flags: -std=c++23
struct S { char f(this auto &&); long f(this auto const &); template <class T> short h(T) &; template <class T> char h(this S &, T *); };
void g(S s, const S c) { K(decltype(s.f()), decltype(c.f()), decltype(s.h(&s))); }

// flags: -std=c++23
struct S { template <class T> void f(this T &); void g() { f(); auto l = [=] { f(); }; V(sizeof l); } };
template <class T> void S::f(this T &) { K(T); }

// flags: -std=c++23
struct S { int n; constexpr int f(this S s, int a = 2) { return s.n * a; } S &operator=(this S &, const S &); };
void g() { V(S{3}.f(), (&S::f)(S{1}, 5), __is_trivially_copyable(S)); }

// flags: -std=c++23
template <class T> void h(T &) { K(T); }
void g() { int x = 1; auto l = [x](this auto &&) { h(x); }; l(); char y; const auto m = [y](this auto &) { h(y); }; m(); }

// flags: -std=c++23
struct S { bool operator==(this S, int) { return 1; } template <class T> void operator()(this auto, T) { K(T); } };
void g() { K(decltype(1 != S{})); S{}('c'); }

template <class T> struct alignas(64) P { P(); void operator delete(void *) { K(T); } }; void *c() { K(void); return new P<char>; }

struct Pool;
template <class T> struct P { P(); void *operator new(unsigned long, Pool *); void operator delete(void *, Pool *) { K(T); } void operator delete(void *) { K(T *); } };
void g(Pool *p, P<char> *c) { new (p) P<int>; delete c; }

template <class T> struct A {}; template <class T> void *operator new(unsigned long, A<T>);
template <class T> void operator delete(void *, A<T>) { K(T); } struct S { S(); };
void g() { new (A<int>{}) S; new (A<char>{}) int; }

// flags: -fno-exceptions
template <class T> struct P { P(); void operator delete(void *) { K(T); } }; void *c() { K(void); return new P<char>; }

namespace std { enum class align_val_t : unsigned long {}; }
template <class T> struct alignas(64) P { void operator delete(void *) { K(T); } void operator delete(void *, std::align_val_t) { K(T *); } };
void g(P<int> *p) { delete p; new P<char>; }

struct M { M(); M(M &); void operator=(M &); }; struct S { M m; }; struct T : S {};
void g() { V(__is_constructible(S, const S &), __is_constructible(S, S &), __is_constructible(T, T), __is_assignable(T &, T &), __is_assignable(T &, const T &), __is_trivially_copyable(T)); }

using E = enum E { a, b }; using S = struct S { E e; }; using U = struct { int n; };
void g() { K(E, S, decltype(a)); V(b); }

typedef float M __attribute__((ext_vector_type(4)));
void g() { M m; K(decltype(m.xy), decltype(m.x), decltype(M().x)); }

template <class T> struct B { virtual void f() { K(T); } }; extern template struct B<int>; B<int> a; B<char> b; B<long> *p;

template <template <class, auto...> class X, class T, auto... N> G void f(X<T, N...>) {}
template <class, auto...> struct A {}; void g() { f<<<1, 1>>>(A<int, 1, 'c'>{}); }

enum class E { a, b }; struct S { using enum E; }; void g() { using enum E; V(b, S::a); }

void f(int (&&)[2]); char f(int (&&)[3]); long f(int (&&)[]);
void g() { K(decltype(f({1, 2, 3})), decltype(f({1, 2, 3, 4})), decltype(f({1}))); }

template <class T> auto plan() { K(T); }
template <class T> void f() { [](auto) { struct L { void run() { plan<char>(); } decltype(plan<T *>()) h(); }; plan<T>(); }; }
void g() { f<int>(); }

template <class T> struct B { virtual constexpr void f() { if (!__builtin_is_constant_evaluated()) K(T); } }; int a = sizeof(B<int>);

template <class T> struct B { virtual void f() { K(T); } }; extern template struct B<int>;
struct D : B<int> {} d;

template <class T> struct B { virtual void f() { K(T); } }; extern template struct B<int>; B<int> a;
void g() { a.f(); }

template <template <class...> class X, class... T> G void f(X<T...>) {} template <class...> struct A {};
void g() { f<<<1, 1>>>(A<int>{}); }

template <template <class...> class X, class T> G void f(X<T, T>) {} template <class...> struct A {};
void g() { f<<<1, 1>>>(A<int, int>{}); }

template <template <class, class...> class X, class T> G void f(X<T>) {}
template <class, class...> struct A {}; void g() { f<<<1, 1>>>(A<int>{}); }

template <template <class, long> class X, class T> G void f(X<T, 1>) {} template <class, long> struct A {};
void g() { f<A, char><<<1, 1>>>({}); }

template <class T> G void f(T t, decltype(t[0]++), decltype(--*t + 0), decltype(+ ++*t)) {}
void g() { f<int *><<<1, 1>>>(0, 0, 0, 0); }

struct A {}; A operator++(A, int); template <class T> G void f(T t, decltype(t++), decltype(t--)) {}
void g() { f<int><<<1, 1>>>(0, 0, 0); }

template <class... T, int... N> void f(T (&...arrays)[N]) { V(N...); }
void g() { int a[1], b[2]; f(); f(a, b); }

template <class... T> G void f(__type_pack_element<0, T...>) {} void g() { f<int><<<1, 1>>>(1); }

template <int I, class... T> using At = T...[I]; template <class... T> void f() { K(At<1, T...>, T...[0] *); }
void g() { f<int, char>(); }

template <class... T> void f(T... outer) { [=](auto... inner) { auto h = [](auto a, auto) { K(decltype(a)); }; (h(outer, inner), ...); K(T...); }(outer...); }
void g() { f(); f('c'); }

template <class T> constexpr auto size() { return sizeof __PRETTY_FUNCTION__; }
template <class T, int = sizeof(T)> struct Written {}; template <class T, int = sizeof(T)> struct Omitted {};
void g() { V(size<Written<char, 1>>(), size<Omitted<char>>(), size<int[]>()); }

template <class T> void f() { K(T); } template <class T, auto F = f<T>> void h() {}
template <class T, auto F = f<T>> void use() { F(); }
void g() { h<char>(); use<int>(); }

template <template <class T, T> class X> G void f() {} template <class U, U> struct A; template <class, auto> struct B;
void g() { f<A><<<1, 1>>>(); f<B><<<1, 1>>>(); }

template <class T> constexpr auto size() { return sizeof __PRETTY_FUNCTION__; }
template <class T, int = sizeof(T)> struct Fill { Fill() { V(size<Fill>()); } };
template <class T> void unused() { Fill<T>(); }
void g() { Fill<char, 1>(); }

template <class T> struct S { struct A { static void f() { K(T); } struct B { void f(); }; }; struct C; };
template <class T> void S<T>::A::B::f() { K(T *); }
template <class T> struct S<T>::C { void f() { K(T &); } };
template struct S<int>;

struct S { template <class T> friend void f(S, T); }; void f(int) {} void g() { f(S{}, 1); }
template <class T> void f(S, T) { K(T); }

namespace n { struct A {}; template <int N> void f(A) { V(N); } template <bool B> void h(A) { V(B); } }
constexpr int a = 1, b = 2;
void g() { f<(a > b)>(n::A{}); h<a < b>(n::A{}); f<a << 2>(n::A{}); }

template <class T> constexpr int f() { if (!__builtin_is_constant_evaluated()) K(T); return 1; }
template <class, int> constexpr int w = 0; enum class E { f = ::f<int>(), g = w<int, ::f<char>()> };

template <class T> void f(T) { K(T); } struct F { void operator()(int); };
void g() { { F f; f(1); } f('c'); } void h() { f(1L); F f; f(1); }

namespace lib { template <class T> void exchange(T &a, T &b) { swap(a, b); } template <class T> void all(T *p) { exchange(p[0], p[1]); } }
namespace app { template <class T> struct Grid {}; template <class T> void swap(Grid<T> &, Grid<T> &) { K(T); } }
struct Derived : app::Grid<char> {}; app::Grid<long> global[2];
void g(app::Grid<int> *p, Derived *d) { lib::all(p); lib::all(d); } void h() { lib::all(global); }

namespace app { template <class T> struct Grid { Grid() { K(T *); } }; template <class T = int> void f(Grid<T>) { K(T); } }
void g() { app::f({}); } void h() { app::f<char>({}); }

namespace a { template <class T> void f(T) { K(T); } } namespace b { using a::f; } namespace c { using b::f; }
template <class T> void t(T x) { using c::f; f(x); } void g() { t(1); }
void h() { using b::f, a::f; f('c'); } void m() { using ::a::f; [](auto x) { f(x); }(1L); }

namespace a { template <class T> struct Box { Box() { K(T); } }; }
template <class T> void t() { using a::Box; Box<T> b; } void g() { t<int>(); }

template <class T> struct pointer { pointer() { K(T); } };
template <class T> struct A { ::pointer<T> p; using pointer = T *; }; A<int> a;
template <class T> struct B { using pointer = T *; static void f(); }; template <class T> void B<T>::f() { ::pointer<T> p; }
namespace other { template <class T> struct B { static void f(); }; template <class T> void B<T>::f() { pointer<T *> p; } }
void g() { B<char>::f(); other::B<long>::f(); }

namespace a { namespace b { template <class T> struct L { L() { K(T); } }; template <class T> struct S { static void f(); }; } }
namespace a { template <class T> void b::S<T>::f() { L<T> l; } } void g() { a::b::S<int>::f(); }

namespace cuda { namespace std { template <class T> void f(T) { K(T); } } void g() { std::f(1); } }
void h() { cuda::std::f('c'); } namespace u { using namespace cuda; void m() { std::f(1L); } }
void n() { using namespace cuda; std::f(1.f); } void o() { namespace std = cuda::std; std::f(1.0); }

namespace lib { template <class T> void go(T t) { t.run(1); } template <class T> void make() { go(T()); } }
namespace app { template <class T> struct S { template <class U> void run(U) { K(T, U); } }; using Alias = S<char>; }
void g() { lib::make<app::S<int>>(); } void h(app::Alias *p) { p->run(1L); }

namespace one { namespace dpl { template <class T> void f(T) { K(T); } } } namespace dpl = one::dpl; namespace dpl = one::dpl;
namespace other { namespace dpl = ::dpl; void g() { dpl::f(1); } } void h() { dpl::f('c'); }

namespace lib { template <class T> struct Traits { static void f() {} }; template <class T> void use() { Traits<T>::f(); } }
namespace app { template <class T> struct Ptr {}; } namespace alt { template <class T> using Ptr = T *; }
template <class T> struct lib::Traits<::app::Ptr<T>> { static void f() { K(T); } }; void g() { lib::use<app::Ptr<int>>(); }

namespace n { template <class T> struct Tag { void f() { K(T); } }; struct D : Tag<int> {}; }
namespace n { void g(D d) { d.Tag::f(); } auto h() -> Tag<char>; void m() { h().f(); } }

namespace n { template <class T> struct S { S(); }; inline namespace v { template <class T> struct R { R(); }; } }
namespace n { template <class T> S<T>::S() { K(T); } template <class T> R<T>::R() { K(T *); } } n::S<int> s; n::R<int> r;

struct A { int x; }; struct B { long x; }; struct C : virtual A, virtual B { char x; };
struct D : virtual A, virtual B, C {};
void g() { K(decltype(D::x)); }

namespace n { template <class T> struct P {}; template <int I, class T> T get(P<T>) { K(T); return {}; } }
namespace std {
template <class> struct tuple_size; template <unsigned long, class> struct tuple_element;
template <class T> struct tuple_size<n::P<T>> { enum { value = 1 }; };
template <class T> struct tuple_element<0, n::P<T>> { using type = T; };
}
void g(n::P<int> (&a)[1], n::P<char> b) { for (auto [x] : a); auto [y] = b; }
auto [z] = n::P<long>{};

char f(int); long f(long) = delete;
void g() { K(decltype(f(1u))); }

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T> struct Holder { using P = Plan<int>; using Q = P; void f(); };
template <class T> void Holder<T>::f() { Q::go(1L); }

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T> struct Holder : Plan<int> { void f() { go(1.0); } };

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T> struct Holder : Plan<int> { void f(); };
template <class T> void Holder<T>::f() { go(1.0f); }

template <class T> struct Plan { template <class U> auto operator()(U) { K(T, U); } };
template <class T> void f(Plan<char> p, T) { int x = 1; p(x); }

template <class T> struct Plan { template <class U> auto operator()(U) { K(T, U); } };
template <class T> void f(T t) { (void)t; Plan<char> p; (void)t; p(1); }

template <class T> struct Plan { template <class U> auto operator()(U) const { K(T, U); } };
template <class T> void f(T t) { try { (void)t; } catch (const Plan<short> &p) { p(1); } }

template <class T> struct Plan { template <class U> auto operator()(U) const { K(T, U); } explicit operator bool() const; };
template <class T> void f(T) { if (Plan<int> p{}) { p('a'); } else { p(2); } }

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T> void f() { Plan<T>::go(1); Plan<int>::go(2L); }

struct Plan { template <class U> auto operator<(U) const { K(U); return 1; } };
Plan plan; void g(int, bool);
template <int N> void f() { g(plan < 1, N > 2); }

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T, class U = Plan<int>> struct Holder { void f() { U::go(1); } };
template <class T> struct Outer { struct Inner { typedef Plan<char> P; void f() { P::go(1); } }; };

struct Plan { template <class U> auto operator()(U) { K(U); } template <class T> void twice(T) { (*this)(1); } };

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T> struct Holder { static inline Plan<int> plan; friend void f(Holder) { plan.go(1); } };

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
namespace n { using ::Plan; template <class T> void f() { Plan<T>::go(1); n::Plan<int>::go(1); } }

template <class T> void stream(T) { K(T); }
struct S { void operator()(int) const {} };
void f(S stream) { stream(1); ::stream('a'); }
void g() { S stream; stream(1L); { using ::stream; stream(1.0); } }
void h() { { S stream = S(); stream(1); } stream(1.0f); }

template <class T> void stream(T) { K(T); }
void f(void (*p)(int stream)) { stream(1); }
void g() { auto l = [](int stream) { return stream; }; stream('a'); }
void h() { for (int stream = 0; stream < 1; ++stream) {} stream(1L); }

template <class T> int stream(T) { K(T); return 1; }
void f(int a = stream(1), int stream = 0) {}
void g() { f(); struct L { int stream = 1; }; stream('a'); }

namespace a { template <class T> struct Tag {}; template <class T> void run(Tag<T>) { K(T); } }
namespace b { template <class T> void call(T t) { run(t); } template <class T> void outer(T t) { call(t); } }
void g() { b::outer(a::Tag<int>()); }

namespace a { template <class T> void reference(T) { K(T); } struct X {}; }
struct Array { struct reference { reference(int); }; void f() { reference(1); } };
template <class T> struct Other { void f(T t) { reference(t); } };
void g() { Other<a::X>().f({}); }

template <class T> constexpr int aligned() { if (sizeof(T) > 99) K(T); return 8; }
int x __attribute__((aligned(aligned<int>())));

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T, class> using First = Plan<T>;
template <class T> void f() { Plan<First<int, int>>::go(1); }

template <class...> struct L {};
template <class... T> void f(L<L<int>, char, T...>) { K(T...); }
void g(L<L<int>, char, long> list) { f(list); }

template <class T> struct Plan { static constexpr int run() { if (sizeof(T) > 99) K(T); return 1; } template <class U> auto go(U) { K(T, U); } };
template <class T> struct Holder { Plan<int> plan; void f() { (void)sizeof(T); decltype(plan) other; other.go('c'); } };
void g() { K(void); }

template <class T> struct Plan { template <class U> auto operator()(U) const { K(T, U); } };
Plan<long> plans[2];
template <class T> void f(T) { for (auto p : plans) p(1); }

template <class T> struct Plan { template <class U> static auto go(U) { K(T, U); } };
template <class T> struct Holder { static Plan<int> make(); void f() { make().go(1); } };

template <class T> struct Plan { Plan(int); Plan &self(); template <class U> auto go(U) { K(T, U); } template <class U> auto operator()(U) { K(U); } };
template <int N> void f() { Plan<int>(N).go(1); Plan<long>(N).self().go(N); Plan<char>{N}('a'); }

template <class T> auto go(T) { K(T); }
template <class R> void f(R r) { for (short x : r) go(x); for (auto y : r) go(y); }

template <class T> struct Plan { template <class U> auto go(U) { K(T, U); } };
template <class T> struct Holder {
  Plan<int> plan; static Plan<int> shared; using P = decltype(plan);
  void f() { plan.go(1); P other; other.go(1.0); }
  static void g() { decltype(plan) other; other.go(1L); }
  void h() { decltype(shared) other; other.go(1.0f); }
};

template <int N> G void f();
template <> G void f<1>(); template <> G void f<2>() {} template <> G void f<1>() {} template <> G void f<3>();
template <int N> G void f() {}
extern template G void f<4>(); extern template G void f<5>(); template G void f<5>();
template <int N> struct S { static void run() { V(N); } };
template <> struct S<1>; template <> struct S<2> { static void run() { V(20); } }; template <> struct S<1> { static void run() { V(10); } };
void g() { f<1><<<1, 1>>>(); f<3><<<1, 1>>>(); f<4><<<1, 1>>>(); f<6><<<1, 1>>>(); S<1>::run(); S<2>::run(); S<3>::run(); }

#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define MANY(X) FOUR(X, 1) FOUR(X, 2) FOUR(X, 3) FOUR(X, 4) FOUR(X, 5) FOUR(X, 6) FOUR(X, 7)
#define OTHER(n) namespace a##n { inline namespace in { template <class T> void run(); } template <class T> void in::run() { V(-n); } }
#define ONE(n) struct S##n { template <class T> void run(); }; template <class T> void S##n::run() { V(n); }
MANY(ONE) MANY(OTHER)
struct Aliased { template <class T> void run(); }; using Alias = Aliased; template <> void Alias::run<int>() { V(1); }
namespace a10 { template <> void run<char>() { V(2); } }
void g() { S23().run<int>(); a31::run<int>(); a10::run<char>(); a10::run<int>(); Aliased().run<int>(); }

#define FOUR(X, n) X(n##0) X(n##1) X(n##2) X(n##3)
#define MORE(X, n) FOUR(X, n##0) FOUR(X, n##1) FOUR(X, n##2) FOUR(X, n##3)
#define MANY(X) MORE(X, 1) MORE(X, 2) MORE(X, 3) MORE(X, 4) MORE(X, 5) MORE(X, 6) MORE(X, 7) MORE(X, 8) MORE(X, 9)
template <int> struct T {};
#define DECLARE(n) G void f(T<n>);
#define DEFINE(n) G void f(const T<n>) {}
MANY(DECLARE) MANY(DEFINE)
