// Reduction variables, and the reducers through which a kernel adds to them.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class T, class Operation, int Dimensions = 0> class reducer {
public:
  using value_type = T;
  using binary_operation = Operation;
  static constexpr int dimensions = Dimensions;

  reducer(const reducer &) = delete;
  reducer &combine(const T &);
  T identity() const;
  reducer<T, Operation> &operator[](std::size_t) const;
  reducer &operator+=(const T &);
  reducer &operator*=(const T &);
  reducer &operator&=(const T &);
  reducer &operator|=(const T &);
  reducer &operator^=(const T &);
  reducer &operator++();
  reducer &operator++(int);
};

namespace detail {
template <class Reducer> struct reduction_variable {};
template <class T, class Operation, int Dimensions = 0>
using reduction_of = std::enable_if_t<!std::is_convertible_v<Operation, property_list>,
                                      reduction_variable<reducer<T, Operation, Dimensions>>>;
template <class T> using same = typename std::enable_if<true, T>::type;
} // namespace detail

template <class T, class Operation> detail::reduction_of<T, Operation> reduction(T *, Operation, const property_list & = {});
template <class T, class Operation>
detail::reduction_of<T, Operation> reduction(T *, const detail::same<T> &identity, Operation, const property_list & = {});
template <class T, class A, class Operation>
detail::reduction_of<T, Operation> reduction(buffer<T, 1, A>, handler &, Operation, const property_list & = {});
template <class T, class A, class Operation>
detail::reduction_of<T, Operation> reduction(buffer<T, 1, A>, handler &, const detail::same<T> &identity, Operation,
                                             const property_list & = {});
template <class T, std::size_t N, class Operation>
detail::reduction_of<T, Operation, 1> reduction(span<T, N>, Operation, const property_list & = {});
template <class T, std::size_t N, class Operation>
detail::reduction_of<T, Operation, 1> reduction(span<T, N>, const detail::same<T> &identity, Operation,
                                                const property_list & = {});

} // namespace _V1
} // namespace sycl
