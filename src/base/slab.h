#pragma once

#include <memory>
#include <span>

#include "amble/array.h"

namespace amble {

/// A fixed number of zeros. Unlike an Array it does not write them, so the threads that fill a large one also
/// share the faults of its pages.
template <class T>
class Slab {
 public:
  Slab() = default;
  explicit Slab(std::size_t size) : values_(static_cast<T*>(allocate_aligned(size * sizeof(T))), {size}) {}

  std::size_t size() const { return values_ ? values_.get_deleter().size : 0; }
  T* data() { return values_.get(); }
  const T* data() const { return values_.get(); }
  T& operator[](std::size_t index) { return data()[index]; }
  const T& operator[](std::size_t index) const { return data()[index]; }

 private:
  struct Release {
    std::size_t size;
    void operator()(T* values) const noexcept { free_aligned(values, size * sizeof(T)); }
  };
  std::unique_ptr<T, Release> values_;
};

}  // namespace amble
