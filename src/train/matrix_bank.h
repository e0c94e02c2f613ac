#pragma once

#include <span>
#include <string>
#include <vector>

#include "train/adam_table.h"

namespace amble {

/// Some products input * M with one matrix M, and the descent directions of their results.
struct MatrixUse {
  std::uint32_t matrix;
  std::span<const float* const> inputs;
  const float* const* descents;
};

/// Square matrices that start near the identity and are trained by Adam: one for each relation, or layer.
class MatrixBank {
 public:
  MatrixBank(Run& run, const std::string& name, std::size_t count, std::size_t dimensions);

  std::size_t width() const { return table_.width(); }
  Matrix& values() const { return table_.values(); }
  const float* matrix(std::size_t index) const { return table_.row(index * width()); }
  /// For carrying descents back from results to inputs.
  const float* transposed(std::size_t index) const { return transposed_.row(index * width()).data(); }

  /// Moves each matrix that was used.
  void step(std::span<const MatrixUse> uses, const kernels::AdamRule& rule);

 private:
  void transpose(std::size_t index);

  AdamTable table_;
  Matrix transposed_;
  /// A matrix for each worker.
  Matrix descents_;
};

}  // namespace amble
