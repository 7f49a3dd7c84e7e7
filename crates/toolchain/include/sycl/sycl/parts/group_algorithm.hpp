// Functions and algorithms that the work-items of a group call together.
#pragma once

namespace sycl {
inline namespace _V1 {

template <class Group> void group_barrier(Group, memory_scope = Group::fence_scope);

template <class Group, class T> T group_broadcast(Group, T);
template <class Group, class T> T group_broadcast(Group, T, typename Group::linear_id_type);
template <class Group, class T> T group_broadcast(Group, T, typename Group::id_type);

template <class Group, class T> T shift_group_left(Group, T, typename Group::linear_id_type delta = 1);
template <class Group, class T> T shift_group_right(Group, T, typename Group::linear_id_type delta = 1);
template <class Group, class T> T permute_group_by_xor(Group, T, typename Group::linear_id_type mask);
template <class Group, class T> T select_from_group(Group, T, typename Group::id_type);

#define __USN_VOTE(which)                                                                          \
  template <class Group> bool which##_of_group(Group, bool);                                       \
  template <class Group, class T, class Test> bool which##_of_group(Group, T value, Test test) { return test(value); } \
  template <class Group, class In, class Test> bool joint_##which##_of(Group, In first, In, Test test) { return test(*first); }
__USN_VOTE(any) __USN_VOTE(all) __USN_VOTE(none)
#undef __USN_VOTE

template <class Group, class T, class Operation> T reduce_over_group(Group, T, Operation);
template <class Group, class V, class T, class Operation> T reduce_over_group(Group, V, T initial, Operation);
template <class Group, class In, class Operation>
typename std::iterator_traits<In>::value_type joint_reduce(Group, In, In, Operation);
template <class Group, class In, class T, class Operation> T joint_reduce(Group, In, In, T initial, Operation);

template <class Group, class T, class Operation> T exclusive_scan_over_group(Group, T, Operation);
template <class Group, class V, class T, class Operation> T exclusive_scan_over_group(Group, V, T initial, Operation);
template <class Group, class T, class Operation> T inclusive_scan_over_group(Group, T, Operation);
template <class Group, class V, class Operation, class T> T inclusive_scan_over_group(Group, V, Operation, T initial);
template <class Group, class In, class Out, class... Rest> Out joint_exclusive_scan(Group, In, In, Out, Rest...);
template <class Group, class In, class Out, class... Rest> Out joint_inclusive_scan(Group, In, In, Out, Rest...);

} // namespace _V1
} // namespace sycl
