#pragma once

#include <functional>
#include <span>
#include <string>

#include "train/gradient_log.h"
#include "train/run.h"

namespace amble {

/// A table of the run that lazy Adam trains: only the rows with a gradient move, and only their moments age.
class AdamTable {
 public:
  AdamTable(Run& run, const std::string& name, std::size_t rows, std::size_t width,
            const std::function<void(Matrix&)>& fill);

  /// For the step of this number, from 0, with a penalty of `lambda` times the squared length.
  static kernels::AdamRule rule(double rate, double lambda, std::uint64_t step);
  /// Ends the training of all such tables, and frees their moments.
  static void drop_moments(Run& run);

  Matrix& values() const { return values_; }
  float* row(std::size_t index) const { return values_.row(index).data(); }
  std::size_t width() const { return values_.columns(); }

  /// Moves the values from `first` on along `descent`, the negated gradient.
  void step(float* first, std::span<const float> descent, const kernels::AdamRule& rule) const;
  /// Moves every row in the logs, which hold floats, along the sum of its descents.
  void step(std::span<const GradientLog> logs, const kernels::AdamRule& rule);

 private:
  Matrix& values_;
  Matrix& means_;
  Matrix& squares_;
  GradientSorter sorter_;
};

/// Zeroed room in a log of floats for the descents of these rows, one after another.
float* append_descents(GradientLog& log, std::span<float* const> rows, std::size_t width);

}  // namespace amble
