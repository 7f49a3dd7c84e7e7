// Templates that are instantiated with no call in sight: through the library, a base, a result or an argument.
#include <memory>
#include <type_traits>
#include <variant>
#include <vector>

void sink(const char *);
template <class T> __attribute__((used)) int show() {
  sink(__builtin_unique_stable_name(T));
  return 0;
}
template <int> struct Tag {};

struct Task { virtual void run() = 0; virtual ~Task() = default; };
template <int N> struct Shown : Task { void run() override { show<Tag<N>>(); } };
void virtual_functions() {
  auto shared = std::make_shared<Shown<1>>();
  std::vector<Shown<2>> many(2);
}

template <int N> void function() { show<Tag<N>>(); }
template <void (*)()> struct Holder {};
Holder<function<3>> holder;

template <int N> struct Call { void operator()() const { show<Tag<N>>(); } };
template <int N> struct Derived : std::conditional_t<true, Call<N>, Task> {};
template <int N> std::vector<Call<N>> all();
template <int N> void take(Call<N> call = {}) { call(); }
void functors() {
  Derived<4>()();
  all<5>()[0]();
  take<6>();
}

template <int N> struct Guard { ~Guard() { show<Tag<N>>(); } };
struct Owner { std::unique_ptr<Guard<7>> guard; ~Owner(); };
Owner::~Owner() = default;

void unused_default(int = show<Tag<8>>());
struct Unused { int member = show<Tag<9>>(); };
struct Used { int member = show<Tag<10>>(); Used() {} };

void visit(std::variant<Tag<11>, Tag<12>> tag) { std::visit([](auto held) { show<decltype(held)>(); }, tag); }
