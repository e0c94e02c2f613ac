#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/matrix.h"

namespace amble {

/// What k-means runs on: some rows of a matrix, centred and scaled to a mean squared length of 1. That
/// changes no clustering, and keeps distances within a float's reach.
struct Points {
  Points(const Matrix& vectors, std::span<const std::uint32_t> rows);
  /// Some of `all`, in the same coordinates.
  Points(const Points& all, std::span<const std::uint32_t> some);

  std::size_t size() const { return squares.size(); }

  std::size_t dimensions;
  /// With padded rows.
  Matrix values;
  std::vector<float> squares;
};

float square_of(std::span<const float> vector);

/// The squared distances from a few centres to a batch of points at a time.
class Distances {
 public:
  static constexpr std::size_t kBatch = 128;

  /// Both must outlive this. The centres' rows are as wide as the points'.
  Distances(const Points& points, const Matrix& centres);

  /// A row for each centre, and a column for each point of the batch. Valid until the next call.
  const Matrix& to(std::span<const std::uint32_t> batch);

 private:
  const Points& points_;
  std::vector<const float*> centres_;
  std::vector<float> squares_;
  Matrix table_;
};

}  // namespace amble
