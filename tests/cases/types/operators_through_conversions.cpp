// Built-in operators on what an explicit conversion, or a conversion template with defaults, gives.
void sink(const char *);

struct Flag { explicit operator bool() const; };
template <int N> struct Cell { template <int M = N> operator unsigned &() const; };
struct Mentioned *first(struct Mentioned *, struct Mentioned *);
struct Mentioned *second(struct Mentioned *, struct Mentioned *);

int main() {
  sink(__builtin_unique_stable_name(decltype(Flag() && "text")));
  sink(__builtin_unique_stable_name(decltype(&(Cell<0>() += 1))));
  sink(__builtin_unique_stable_name(decltype(second(nullptr, nullptr))));
}
