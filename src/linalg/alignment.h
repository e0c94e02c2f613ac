#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/matrix.h"
#include "base/random.h"
#include "base/row_source.h"

namespace amble {

/// Turns the rows of a matrix, which changes no angle between them, to lie as near as they can to given
/// targets. It is orthogonal Procrustes on a bounded sample, reweighted so that the rows which really lie
/// elsewhere do not pull the rest along. For use inside with_threads().
class Alignment {
 public:
  /// For a matrix of this shape. Shorter rows and targets are padded with zeros.
  Alignment(std::size_t rows, std::size_t dimensions);
  /// The most that it holds.
  static std::uint64_t bytes(std::size_t rows, std::size_t dimensions);

  std::size_t dimensions() const { return dimensions_; }

  /// Once for a row at most. A target of zeros is ignored.
  void add_target(std::size_t row, std::span<const float> target);
  std::size_t target_count() const { return target_count_; }
  /// How many targets it takes: one a dimension, or half of so many rows if that is fewer.
  std::size_t targets_needed(std::size_t rows) const;

  /// Reads `source` once. Returns the median cosine of a turned row with its target.
  float fit(const RowSource& source, const Control& control);
  /// After fit(): also scales all rows alike, to the mean length of the targets.
  void match_lengths();
  /// The turned rows, once fit() is done. This and `control` must outlive the result.
  RowSource turned(RowSource source, const Control& control) const;

 private:
  void take_sample(const RowSource& source);
  /// For each pair of the sample, 1 less their cosine under the present rotation.
  std::vector<float> misfits(const Control& control) const;

  std::size_t dimensions_;
  std::size_t width_;
  std::size_t target_count_ = 0;
  Random random_;
  /// The sampled rows, and for each the row and its target side by side, at unit length after take_sample().
  std::vector<std::size_t> sampled_;
  Matrix pairs_;
  Matrix rotation_;
  float length_ratio_ = 1;
};

}  // namespace amble
