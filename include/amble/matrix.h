#pragma once

#include <cstddef>
#include <memory>
#include <span>

namespace amble {

/// Row-major floats with no gap between rows, starting on a cache line. Owns its memory; copies are
/// explicit, since a matrix may take most of the machine.
class Matrix {
 public:
  Matrix() = default;
  /// All zeros.
  Matrix(std::size_t rows, std::size_t columns);

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t size() const { return rows_ * columns_; }
  float* data() { return values_.get(); }
  const float* data() const { return values_.get(); }
  std::span<float> values() { return {data(), size()}; }
  std::span<const float> values() const { return {data(), size()}; }
  std::span<float> row(std::size_t index) { return {data() + index * columns_, columns_}; }
  std::span<const float> row(std::size_t index) const { return {data() + index * columns_, columns_}; }

  Matrix copy() const;
  /// Drops the columns from `count` on, in place.
  void keep_columns(std::size_t count);
  /// The same shape and the same bytes.
  bool operator==(const Matrix& other) const;

 private:
  struct Release {
    std::size_t bytes;
    void operator()(float* values) const noexcept;
  };
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::unique_ptr<float, Release> values_;
};

/// A vector of zeros stands for a node of which nothing is known.
bool is_zero(std::span<const float> vector);

}  // namespace amble
