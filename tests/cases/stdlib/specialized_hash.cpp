// A container reaches a specialization of one of the library's templates from its key's type.
#include <unordered_map>

void sink(const char *);

template <class T> struct key {
  bool operator==(const key &) const;
};
template <class T> struct std::hash<key<T>> {
  std::size_t operator()(key<T>) const {
    sink(__builtin_unique_stable_name(T));
    return 0;
  }
};

void use() {
  std::unordered_map<key<int>, int> map;
  map[{}];
}
