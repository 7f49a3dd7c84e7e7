// Functions that a typedef or `decltype` gives their type.
#include "show.h"

typedef char FromInt(int);
typedef long FromLong(long);
FromInt overloaded;
FromLong overloaded;
short model(double);
decltype(model) copy;
__typeof(model) gnu_copy;

namespace n { using Action = void(); }
template <class T> struct Task {
  using Take = void(T);
  Take take;
  static n::Action start;
  char state;
};
template <class T> void Task<T>::take(T) { TYPES(T); }
template <class T> void Task<T>::start() { TYPES(T *); }

using Query = int(int) const noexcept;
struct Abstract { virtual Query ask = 0; };
struct Concrete : Abstract { Query ask; };

typedef void Kernel(int);
__global__ Kernel kernel;
__global__ void kernel(int) {}

int main() {
  TYPES(decltype(overloaded(1)), decltype(overloaded(1L)), decltype(&Concrete::ask));
  VALUES(&copy, &gnu_copy, &Concrete::ask, sizeof(Task<long>), __is_abstract(Abstract), __is_abstract(Concrete));
  Task<int>().take(1);
  Task<char>::start();
  FromInt local;
  auto captures_nothing = [=] { return local(1); };
  VALUES(sizeof captures_nothing);
}
