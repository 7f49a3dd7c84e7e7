// A defaulted `==` is deleted if a member cannot be compared.
// flags: -std=c++20
void sink(const char *);

template <auto...> struct values {};
template <class T> concept comparable = requires(T value) { value == value; };
template <class T> struct box { T value; bool operator==(const box &) const = default; };
struct plain {};

int main() {
  sink(__builtin_unique_stable_name(values<comparable<box<int>>, comparable<box<plain>>, comparable<box<int &>>>));
}
