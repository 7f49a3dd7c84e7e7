//! The few templates and macros that every program starts with.
//!
//! `launch(f)` makes a kernel of `f`, and `show<T>()` has the compiler print the name of `T`. Each declaration takes
//! one line, so that reduction can drop it.

use super::Generator;
use crate::Profile;

/// `show` is emitted even where only dead code calls it, and after all kernels are known.
const SYCL: &str = "\
void sink(const char *);
template <class Name, class F> [[clang::sycl_kernel]] void kernel(const F &) {}
template <class T> __attribute__((used)) void show() { sink(__builtin_unique_stable_name(T)); }
template <class F> int launch(F f) { kernel<F>(f); show<F>(); return 1; }";

pub(super) const CUDA: &str = "\
struct dim3 { dim3(unsigned); };
extern \"C\" int cudaConfigureCall(dim3, dim3, unsigned long = 0, void * = 0);
extern \"C\" int __cudaPushCallConfiguration(dim3, dim3, unsigned long = 0, void * = 0);
template <class F> __attribute__((global)) void kernel(F) {}
template <class T> __attribute__((global)) void tagged() {}
template <class T> void show() { tagged<T><<<1, 1>>>(); }
template <class F> int launch(F f) { kernel<<<1, 1>>>(f); return 1; }";

pub(super) const COMMON: &str = "\
template <class F> int name(const F &) { show<F>(); return 0; }
template <class T> T make() { __builtin_unreachable(); }
template <class T> struct Box { using type = T; static constexpr int rank = 1; };
template <class... T> struct List {};
template <auto N> struct Value {};
template <int N> struct Int {};
template <class A, class B> struct Both { A a; B b; };
template <class A, class B> constexpr Both<A, B> both(A a, B b) { return {a, b}; }
template <bool, class T = void> struct If {};
template <class T> struct If<true, T> { using type = T; };
struct Record { int field; };
#define EMPTY [] {}
#define NESTED EMPTY
#define SAME(...) __VA_ARGS__
#define RUN(...) launch(SAME(__VA_ARGS__))
#define TWICE(...) (launch(__VA_ARGS__), name(__VA_ARGS__))
#define TAKING(type) [](type) {}";

const CONCEPTS: &str = "\
template <class T> concept Sized = sizeof(T) > 0;
template <class T> concept Small = Sized<T> && sizeof(T) < 4;
template <class T, class U> concept Beside = requires(T *t, U *u) { *t; *u; };";

impl Generator {
    pub(super) fn prelude(&mut self) -> String {
        let mut flags = Vec::new();
        if self.is_cpp20 {
            flags.push("-std=c++20");
        }
        if self.profile == Profile::Clang && self.one_in(3) {
            flags.push("-fclang-abi-compat=17");
        }
        let flags = (!flags.is_empty()).then(|| format!("// flags: {}", flags.join(" ")));
        let launches = if self.profile == Profile::Cuda { CUDA } else { SYCL };
        let parts = [
            flags.as_deref(),
            Some(launches),
            Some(COMMON),
            self.is_cpp20.then_some(CONCEPTS),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("\n")
    }
}
