// A concept loses its namespace and stays even where it is not dependent, and an array keeps its last zeros.
void keep(void *);
template <int> struct Int {};
namespace lib {
template <class T> concept Small = sizeof(T) < 8;
template <class... T> concept Any = true;
}
template <int N> struct Text {
  char letters[N];
  constexpr Text(const char (&text)[N]) { for (int i = 0; i < N; ++i) letters[i] = text[i]; }
};
struct Extents { int sizes[3]; };

template <class T> __global__ void tested(Int<lib::Small<T>>, Int<!lib::Any<T, int>>, Int<!lib::Small<char>>) {}
template <auto> __global__ void labelled() {}

void drive() {
  keep((void *)tested<int>);
  keep((void *)labelled<Text("hi")>);
  keep((void *)labelled<Extents{{1}}>);
}
