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
