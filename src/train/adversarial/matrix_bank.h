#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <string>
#include <vector>

#include "train/adversarial/adam_table.h"

namespace amble {

/// Some products input * M with one matrix M, and the descent directions of their results.
struct MatrixUses {
  void add(std::span<const float* const> more_inputs, const float* const* more_descents) {
    inputs.insert(inputs.end(), more_inputs.begin(), more_inputs.end());
    descents.insert(descents.end(), more_descents, more_descents + more_inputs.size());
  }

  std::vector<const float*> inputs;
  std::vector<const float*> descents;
};

/// Square matrices that start near the identity and are trained by Adam: one for each relation, or layer.
class MatrixBank {
 public:
  /// Adds the uses that one task of a mini-batch made of one matrix. Called from any thread.
  using UseLister = absl::FunctionRef<void(std::size_t task, std::size_t matrix, MatrixUses& uses)>;

  MatrixBank(Run& run, const std::string& name, std::size_t count, std::size_t dimensions);

  std::size_t size() const { return size_; }
  std::size_t width() const { return table_.width(); }
  const float* matrix(std::size_t index) const { return table_.row(index * width()); }
  /// For backpropagation from results to inputs.
  const float* transposed(std::size_t index) const { return transposed_.row(index * width()).data(); }

  /// Moves each matrix that was used.
  void step(std::size_t task_count, UseLister list, const kernels::AdamRule& rule);

 private:
  /// False, and `descent` is left alone, if these tasks did not use the matrix.
  bool sum_descent(std::size_t index, std::size_t begin, std::size_t end, UseLister list,
                   std::span<float> descent) const;
  /// Moves the rows of one matrix from `first` on.
  void move(std::size_t index, std::size_t first, std::span<const float> descent,
            const kernels::AdamRule& rule);
  void step_in_parts(std::size_t task_count, std::size_t parts, UseLister list,
                     const kernels::AdamRule& rule);

  std::size_t size_;
  AdamTable table_;
  Matrix transposed_;
  /// A matrix for each part of each matrix.
  Matrix partial_descents_;
};

}  // namespace amble
