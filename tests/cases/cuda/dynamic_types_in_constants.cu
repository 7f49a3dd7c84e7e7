// `dynamic_cast`, `typeid`, covariant results and a lambda's object parameter in constant expressions.
// flags: -std=c++23
#include "show.h"
namespace std { class type_info { public: virtual ~type_info(); }; }

struct Base { int n = 1; constexpr virtual const Base *self() const { return this; } };
struct Left : Base {};
struct Right : Base {};
struct Secret { virtual void f() {} };
struct Whole : Left, Right, private Secret { constexpr const Secret *secret() const { return this; } };
constexpr Whole whole;
constexpr const Base *left = (const Left *)&whole;

struct First { virtual void f() {} };
struct Covariant : First, Base { constexpr const Covariant *self() const { return this; } };
constexpr Covariant covariant;
constexpr const Base &base = covariant;

struct Late;
struct Early { constexpr Early(); virtual void f() {} bool saw_derived; };
struct Late : Early {};
constexpr Early::Early() : saw_derived(dynamic_cast<Late *>(this) != nullptr) {}
constexpr Late late;

struct Converts { operator int(); };

int main() {
  VALUES(1, dynamic_cast<const Right *>(left) == &whole, dynamic_cast<const void *>(left) == &whole,
         dynamic_cast<const Secret *>(left) == nullptr, dynamic_cast<const Whole *>(whole.secret()) == nullptr,
         dynamic_cast<const Covariant *>(left) == nullptr, late.saw_derived);
  VALUES(2, base.self()->n, base.self() == &base, dynamic_cast<const Covariant &>(base).n);
  VALUES(3, &typeid(int) == &typeid(const int &), &typeid(int) == &typeid('c'), &typeid(base) == &typeid(Covariant));
  constexpr auto add = [n = 3](this const auto &self, int k) { return n + k; };
  VALUES(4, add(1));
  VALUES(5, __is_trivially_constructible(long, Converts), __is_trivially_assignable(int &, Converts));
}
