#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "amble/graph.h"
#include "amble/matrix.h"
#include "kernels/nearness.h"

namespace amble {

using kernels::kPanelWidth;

/// What 1 becomes in 16 bits. It leaves room for rounding in a product of two unit vectors.
inline constexpr float kUnitScale = 32000;

/// The most that float arithmetic moves the cosine of vectors of this length.
inline double float_cosine_error(std::size_t dimensions) {
  return (static_cast<double>(dimensions) + 100) * 1e-7;
}

/// The score of every search.
float cosine_with(std::span<const float> unit, std::span<const float> vector);

/// Rounds a vector of unit length to 16 bits. `rounded` may be longer.
void quantize(std::span<const float> unit, std::span<std::int16_t> quantized);

/// Unit vectors quantized to 16 bits, in panels of kPanelWidth vectors that are interleaved for
/// kernels::find_hits(). That is half the memory to read, and twice the products in an instruction. Safe to
/// read from several threads.
class Panels {
 public:
  /// Fills nothing yet. `members` are rows that are not zero, or kNoNode for a gap.
  Panels(std::vector<NodeIndex> members, std::size_t dimensions);

  /// Makes and fills them in parallel. For use inside with_threads().
  static Panels of(const Matrix& vectors, std::vector<NodeIndex> members);

  void fill(const Matrix& vectors, std::size_t panel);
  /// Gives a panel other members, and fills it.
  void refill(const Matrix& vectors, std::size_t panel, std::span<const NodeIndex> members);

  std::size_t size() const { return members_.size() / kPanelWidth; }
  const std::int16_t* values(std::size_t panel) const { return &values_[panel * pairs_ * 2 * kPanelWidth]; }
  NodeIndex member(std::size_t panel, std::size_t column) const {
    return members_[panel * kPanelWidth + column];
  }

 private:
  std::vector<NodeIndex> members_;
  std::size_t pairs_;
  Array<std::int16_t> values_;
};

}  // namespace amble
