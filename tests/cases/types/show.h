// Shorthands for showing types, constants and whether an expression is valid.
void sink(const char *);
template <class...> struct list {};
template <auto...> struct values {};
template <class T> T &&any() noexcept;
template <class T> T make();
#define SHOW(...) sink(__builtin_unique_stable_name(list<__VA_ARGS__>))
#define TYPE(...) SHOW(decltype(__VA_ARGS__))
#define VALUES(...) SHOW(values<__VA_ARGS__>)
#define VALID(name, ...) template <class T> constexpr bool name = requires { __VA_ARGS__; }
