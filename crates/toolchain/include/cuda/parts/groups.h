// The cooperative groups. Each runtime includes this inside its own namespace.
#pragma once

class thread_group {
public:
  __device__ void sync() const;
  __device__ unsigned long long size() const;
  __device__ unsigned long long num_threads() const;
  __device__ unsigned long long thread_rank() const;
};

class grid_group : public thread_group {
public:
  __device__ bool is_valid() const;
  __device__ unsigned long long num_blocks() const;
  __device__ unsigned long long block_rank() const;
};

// Groups within a block count in a narrower type.
class __block_part : public thread_group {
public:
  __device__ unsigned size() const;
  __device__ unsigned num_threads() const;
  __device__ unsigned thread_rank() const;
};

class thread_block : public __block_part {
public:
  __device__ dim3 group_index() const;
  __device__ dim3 thread_index() const;
  __device__ dim3 group_dim() const;
};

class __warp_part : public __block_part {
public:
  template <class T> __device__ T shfl(T, int lane) const;
  template <class T> __device__ T shfl_up(T, unsigned delta) const;
  template <class T> __device__ T shfl_down(T, unsigned delta) const;
  template <class T> __device__ T shfl_xor(T, unsigned mask) const;
  __device__ int any(int) const;
  __device__ int all(int) const;
  __device__ unsigned ballot(int) const;
  __device__ unsigned meta_group_rank() const;
  __device__ unsigned meta_group_size() const;
};

class coalesced_group : public __warp_part {};

template <unsigned Size, class Parent = void> class thread_block_tile : public __warp_part {
public:
  thread_block_tile() = default;
  template <class Other> __device__ thread_block_tile(const thread_block_tile<Size, Other> &);
  __device__ static constexpr unsigned size() { return Size; }
  __device__ static constexpr unsigned num_threads() { return Size; }
};

__device__ grid_group this_grid();
__device__ thread_block this_thread_block();
__device__ coalesced_group coalesced_threads();
__device__ thread_group tiled_partition(const thread_group &, unsigned size);
template <unsigned Size, class Parent> __device__ thread_block_tile<Size, Parent> tiled_partition(const Parent &);
template <class Group> __device__ coalesced_group binary_partition(const Group &, bool);
template <class Group, class Label> __device__ coalesced_group labeled_partition(const Group &, Label);
template <class Group> __device__ void sync(const Group &);
