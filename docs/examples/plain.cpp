// Kernels with no library: any template with this attribute launches them.
template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &body) { body(); }
template <class F> void run(const F &body) { launch<F>(body); }

void step(float *cells, int count) {
#ifdef CLEAR
  run([=] { cells[0] = 0; });
#endif
  auto helper = [] {};
  auto smooth = [=] { cells[0] = cells[count - 1]; };
  run(smooth);
  const char *name = __builtin_unique_stable_name(decltype(smooth));
}
