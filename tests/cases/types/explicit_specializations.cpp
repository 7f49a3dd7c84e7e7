// An explicit specialization is an ordinary function, so its local types are its file's own unless it is inline.
void sink(const char *);
#define SHOW_LOCALS \
  struct { int x; } unnamed; \
  sink(__builtin_unique_stable_name(decltype(unnamed))); \
  struct local {}; \
  { struct local {}; sink(__builtin_unique_stable_name(local)); }

template <class T> void apply(T) {}
template <> void apply(int) { SHOW_LOCALS }
template <> inline void apply(char) { SHOW_LOCALS }

template <class T> struct box {
  void open() {}
  template <class U> void fill() {}
};
template <> void box<int>::open() { SHOW_LOCALS }
template <> template <class U> void box<int>::fill() { SHOW_LOCALS }
template <> struct box<long> { void open(); };
void box<long>::open() { SHOW_LOCALS }

void run() {
  apply('a');
  box<int>().fill<int>();
}
