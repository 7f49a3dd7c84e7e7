// A small library that makes its own kernels around its user's lambdas.
template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &body) { body(); }

namespace loops {
template <class F> struct Loop {
  F body;
  void operator()() const { body(0); }
};
template <class F> void each(F body) { launch<Loop<F>>(Loop<F>{body}); }
template <class T> void clear(T *cells) { each([=](int i) { cells[i] = 0; }); }
} // namespace loops
