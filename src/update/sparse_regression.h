#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/matrix.h"

namespace amble {

struct SparseEntry {
  std::uint32_t column;
  float value;
};
using SparseRow = std::vector<SparseEntry>;

/// Ridge regression from sparse rows to how far some values lie from their means. It is solved by conjugate
/// gradients, whose cost follows the entries and not the number of columns. The prediction is then scaled to
/// fit examples that the solver has not seen, so that rows which say nothing predict next to nothing.
class SparseRegression {
 public:
  /// `targets` has a row for each of `rows`, whose columns are below `columns`. Each run of `group` targets
  /// has one scale. For use inside with_threads().
  SparseRegression(std::vector<SparseRow> rows, std::size_t columns, const Matrix& targets,
                   std::size_t group);

  /// Safe from several threads.
  void add_prediction(const SparseRow& row, std::span<float> sum) const;

 private:
  void fit(std::span<const SparseRow> rows, const Matrix& targets, float penalty, std::size_t begin,
           std::size_t end);
  void calibrate(std::span<const SparseRow> rows, Matrix targets, std::size_t group);

  Matrix weights_;
  std::vector<float> intercept_;
};

}  // namespace amble
