// Before its closing brace, an enumerator has the type of its initializer, also if that is another enumeration.
struct Log { enum { value = 2 }; };
enum { bits = Log::value, is_signed = bits - 3 < 0, next_is_signed = is_signed - 2 < 0 };
template <int, int> __global__ void show() {}
template __global__ void show<is_signed, next_is_signed>();
