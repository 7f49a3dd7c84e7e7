// What a discarded statement captures. Only an instantiation passes it over.
#include "show.h"

void take(int);
void refer(const int &);

#define DISCARD(...) if constexpr (false) { __VA_ARGS__; }
#define CASES \
  int variable = 1; \
  const int constant = 2; \
  auto plain = [&](int) { DISCARD(take(variable)) }; \
  auto generic = [&](auto) { DISCARD(take(variable)) }; \
  auto only_read = [&](auto) { DISCARD(take(constant)) }; \
  auto referred = [&](auto) { DISCARD(refer(constant)) }; \
  auto of_member = [&](int) { DISCARD(take(member)) }; \
  auto around_one = [&](int) { DISCARD([&] { take(variable); }()) }; \
  auto around_generic = [&](int) { [&](auto) { DISCARD(take(variable)) }(1); }; \
  auto initializing = [&](int) { DISCARD([copy = variable] {}()) };
#define SIZES \
  VALUES(sizeof plain, sizeof generic, sizeof only_read, sizeof referred, sizeof of_member, sizeof around_one, \
         sizeof around_generic, sizeof initializing)

struct written {
  int member;
  void show() { CASES SIZES; }
};

template <class> struct instantiated {
  int member;
  void show() { CASES SIZES; }
};

void show() {
  written().show();
  instantiated<int>().show();
  int variable = 1;
  [&](auto) {
    auto inner = [&](auto) { DISCARD(take(variable)) };
    VALUES(sizeof inner);
  }(1);
}
