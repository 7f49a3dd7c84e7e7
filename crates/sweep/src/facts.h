// Numbers that options may change. The sweep has each side of each compiler, and usn, work them out.
template <unsigned long long...> struct Facts;

enum Small { small };
enum class Scoped { scoped };
struct Mixed { char c; double d; short s; long long l; long double x; };
struct Bits { char c : 1; int i : 1; long long l : 33; };
struct Gap { char c; int : 0; char d; int : 3; };
struct Empty {};
struct Padded { Padded(); int i; char c; };
struct Derived : Empty, Padded { char d; };
struct Virtual : virtual Padded { virtual void f(); };
struct __attribute__((aligned)) Widest { char c; };
#pragma pack(push, 2)
struct Packed { char c; long l; };
#pragma pack(pop)
typedef float Vector __attribute__((vector_size(32)));

#define BOTH(...) sizeof(__VA_ARGS__), alignof(__VA_ARGS__)
#define FACTS Facts< \
  BOTH(bool), BOTH(wchar_t), BOTH(long), BOTH(long long), BOTH(double), BOTH(long double), BOTH(void *), \
  BOTH(Small), BOTH(Scoped), BOTH(Mixed), BOTH(Bits), BOTH(Gap), BOTH(Derived), BOTH(Virtual), BOTH(Widest), \
  BOTH(Packed), BOTH(Vector), BOTH(int Padded::*), BOTH(void (Virtual::*)()), __builtin_offsetof(Mixed, l), \
  (char(-1) < 0), (wchar_t(-1) < 0), sizeof(1.0), sizeof(1.0L), sizeof(sizeof 0), sizeof(L"a"), sizeof("é"), \
  __is_same(decltype(+*u8""), int), __is_same(decltype(sizeof 0), unsigned long), __COUNTER__, \
  __has_feature(cxx_rtti), __has_feature(cxx_exceptions), __has_feature(address_sanitizer), \
  __has_feature(coverage_sanitizer)>
