// Parentheses, calls and substituted arguments in the expressions of a signature.
// flags: -std=c++20
void sink(const char *);
#define NAME_A_LOCAL { struct local {}; sink(__builtin_unique_stable_name(local)); }

template <class...> struct types {};
template <auto...> struct values {};
template <class T, int> struct trait { static const int value = 1; };
struct item { int field; };
const int three = 3;
int single(item);
int overloaded(int);
int overloaded(item);
namespace space {
template <class T> int generic(T);
}

template <class T> void parentheses(T t, types<decltype((t)), decltype((t.field)), decltype((T &)t)> *) NAME_A_LOCAL
template <class T> void callees(T t, types<decltype((single)(t)), decltype((overloaded)(t)), decltype(&single, t)> *) NAME_A_LOCAL
template <class T> void resolved(T t, types<decltype(space::generic(1) + t), decltype(sizeof(three) + t)> *) NAME_A_LOCAL
template <class T> void builtin(T t, types<decltype(__builtin_addressof(t))> *) NAME_A_LOCAL
template <class T> void unconverted(values<trait<T, three>::value>) NAME_A_LOCAL
template <class T> auto in_result(T t) -> void (*)(decltype(t)) { NAME_A_LOCAL return nullptr; }

template <class... T> using count = values<sizeof...(T)>;
template <class... T> void through_alias(count<T...>, T...) NAME_A_LOCAL

enum class mode { slow, fast };
template <mode M, class... T> struct outer {
  int method(int);
  static int function(int);
  template <class U> auto members(U u) -> decltype(method(u) + function(u)) { NAME_A_LOCAL return 0; }
  template <class U> void enumerator(values<M == mode::fast && sizeof(U) == 4>) NAME_A_LOCAL
  template <class... U> void packs(values<sizeof...(T) == sizeof...(U)>, U...) NAME_A_LOCAL
};

void use() {
  parentheses(item(), nullptr);
  callees(item(), nullptr);
  resolved(1, nullptr);
  builtin(1, nullptr);
  unconverted<int>({});
  in_result(1);
  through_alias<int>({}, 1);
  outer<mode::fast, char> object;
  object.members(1);
  object.enumerator<int>({});
  object.packs<int>({}, 1);
}
