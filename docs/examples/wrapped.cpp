// A lambda that becomes part of a kernel through a wrapper, after one that only the host sees.
template <class Name, class F> [[clang::sycl_kernel]] void launch(const F &body) { body(); }

template <class F> void timed(const F &body) {
  auto wrapper = [=] { body(); };
  launch<decltype(wrapper)>(wrapper);
}

void solve(float *x) {
#ifndef __SYCL_DEVICE_ONLY__
  auto log = [] {};
#endif
  timed([=] { *x = 0; });
  auto scale = [=] { *x *= 2; };
  launch<decltype(scale)>(scale);
}
