// The alignment that a typedef gives a type, and how far it is carried.
void sink(const char *);

template <auto...> struct values {};
template <class T> using layout = values<sizeof(T), alignof(T)>;
typedef int raised __attribute__((aligned(16)));
typedef long lowered __attribute__((aligned(2)));
typedef raised lowered_again __attribute__((aligned(8)));
typedef float loose_vector __attribute__((vector_size(16), aligned(4)));
using ignored = int __attribute__((aligned(16)));
template <class T> using same = T;
template <class T> struct holder { char c; T value; };
raised make();

struct low { char c; lowered l; lowered bits : 60; lowered pair[2]; };
struct again { char c; lowered_again i; };
struct loose { char c; loose_vector v; };
struct plain { char c; ignored i; raised &reference; raised *pointer; };
struct __attribute__((packed)) packed { char c; raised i; int j; };
struct by_decltype { char c; decltype(again::i) i; decltype(make()) j; };
struct by_alias { char c; same<raised> i; };
struct __attribute__((aligned(16))) declared_first;
struct declared_first { int i; };
enum class __attribute__((aligned(8))) spaced : char {};
int under_aligned __attribute__((aligned(2)));
packed object;

int main() {
  sink(__builtin_unique_stable_name(layout<low>));
  sink(__builtin_unique_stable_name(layout<again>));
  sink(__builtin_unique_stable_name(layout<loose>));
  sink(__builtin_unique_stable_name(layout<plain>));
  sink(__builtin_unique_stable_name(layout<packed>));
  sink(__builtin_unique_stable_name(layout<by_decltype>));
  sink(__builtin_unique_stable_name(layout<by_alias>));
  sink(__builtin_unique_stable_name(layout<holder<raised>>));
  sink(__builtin_unique_stable_name(layout<declared_first>));
  sink(__builtin_unique_stable_name(layout<spaced>));
  sink(__builtin_unique_stable_name(values<alignof(lowered), alignof(raised &), alignof(raised *)>));
  sink(__builtin_unique_stable_name(values<__alignof__(under_aligned), __alignof__(object.j)>));
  char c = 0;
  raised i = 0, *pointer = &i;
  auto copy = *pointer;
  auto by_copy = [c, i] {};
  auto by_reference = [c, &i] {};
  auto deduced = [c, copy] {};
  auto initialized = [c, j = i] {};
  sink(__builtin_unique_stable_name(values<sizeof by_copy, sizeof by_reference, sizeof deduced, sizeof initialized>));
}
