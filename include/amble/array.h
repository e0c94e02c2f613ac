#pragma once

#include <cstddef>
#include <vector>

namespace amble {

/// Zeroed memory on a cache-line boundary; large blocks ask for huge pages, which speed up random access.
void* allocate_aligned(std::size_t bytes);
void free_aligned(void* memory, std::size_t bytes) noexcept;

template <class T>
struct AlignedAllocator {
  using value_type = T;
  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}
  T* allocate(std::size_t count) { return static_cast<T*>(allocate_aligned(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept { free_aligned(memory, count * sizeof(T)); }
  bool operator==(const AlignedAllocator&) const = default;
};

/// A vector for data that grows with the graph.
template <class T>
using Array = std::vector<T, AlignedAllocator<T>>;

}  // namespace amble
