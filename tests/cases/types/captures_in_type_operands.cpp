// What `typeid` and an array's bound evaluate is captured, and a cast keeps a typedef's alignment.
#include "show.h"
namespace std { class type_info; }
struct polymorphic { virtual void method(); };
struct plain {};
typedef float wide __attribute__((aligned(16)));
template <class T> wide made();

void identities(polymorphic *dynamic, plain *fixed) {
  auto evaluated = [=] { (void)typeid(*dynamic); };
  auto pointer = [=] { (void)typeid(dynamic); };
  auto not_polymorphic = [=] { (void)typeid(*fixed); };
  auto within_sizeof = [=] { (void)sizeof(&typeid(*dynamic)); };
  VALUES(sizeof evaluated, sizeof pointer, sizeof not_polymorphic, sizeof within_sizeof);
}

void bounds(int length) {
  const int constant = 3;
  auto size = [=] { return sizeof(int[length]); };
  auto alignment = [=] { return alignof(int[length]); };
  auto fixed = [=] { return sizeof(int[constant]) + sizeof(int[sizeof length]); };
  VALUES(sizeof size, sizeof alignment, sizeof fixed);
}

void casts(void *memory, char tag) {
  auto loaded = *(wide *)memory;
  auto indexed = static_cast<wide *>(memory)[1];
  auto returned = made<int>();
  auto first = [tag, loaded] {};
  auto second = [tag, indexed] {};
  auto third = [tag, returned] {};
  VALUES(sizeof first, sizeof second, sizeof third, __alignof__(wide(1)));
}
