// Which mentions capture a variable, and how a copy is aligned.
void sink(const char *);

template <unsigned long> struct size {};
#define SIZE_OF(...) { auto closure = __VA_ARGS__; sink(__builtin_unique_stable_name(size<sizeof(closure)>)); }

typedef float wide __attribute__((aligned(16)));

struct widget {
  int field;
  void method() { SIZE_OF([=] { return &widget::field; }) }
};

template <class... T> void pack(T &&...values) { SIZE_OF([=] { return (values + ...); }) }

void uses(wide parameter, wide &reference) {
  constexpr int constant = 2;
  char small = 0;
  long number = 0;
  wide local = 0;
  widget().method();
  pack(small, number);
  SIZE_OF([=] { asm("" : : "r"(number), "n"(constant)); })
  SIZE_OF([&] { asm("" : "+r"(number)); })
  SIZE_OF([=] { switch (small) { case constant:; } })
  SIZE_OF([=](auto) { return constant; })
  SIZE_OF([=](auto) -> int { return constant; })
  SIZE_OF([=](auto) { return constant + 1; })
  SIZE_OF([small, local] {})
  SIZE_OF([small, parameter] {})
  SIZE_OF([small, reference] {})
  SIZE_OF([small, &local] {})
}
