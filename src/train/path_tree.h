#pragma once

#include <span>
#include <vector>

#include "train/matrix_bank.h"

namespace amble {

/// The products e_u M_r1 ... M_rL of many relation paths. Paths from one node share their common beginning,
/// and all steps of one depth and relation are a single matrix product.
class PathTree {
 public:
  /// Starts again with only roots, which are the paths numbered from 0 to `roots`.
  void reset(std::size_t roots);
  /// The number of this path followed by one more relation.
  std::uint32_t extend(std::uint32_t path, RelationIndex relation);
  void copy_paths(const PathTree& other);

  /// Computes every product, from a row for each root, and sets every descent to zero.
  void forward(std::span<float* const> root_rows, const MatrixBank& matrices);
  const float* value(std::uint32_t path) const { return values_.data() + path * width_; }
  float* descent(std::uint32_t path) { return descents_.data() + path * width_; }
  /// Carries the descents back to the roots.
  void backward(const MatrixBank& matrices);
  /// Valid until the next forward().
  void list_uses(std::vector<MatrixUse>& uses) const;

 private:
  struct Step {
    std::uint32_t parent;
    /// 0 for none: that is a root's number.
    std::uint32_t first_child;
    std::uint32_t sibling;
    RelationIndex relation;
    std::uint16_t depth;
  };
  /// The steps of one depth and relation, as a range of the lists of rows.
  struct Product {
    RelationIndex relation;
    std::uint32_t begin;
    std::uint32_t end;
  };
  void order_steps();

  std::size_t roots_ = 0;
  std::size_t width_ = 0;
  std::vector<Step> steps_;
  Array<float> values_;
  Array<float> descents_;
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> unordered_;
  std::vector<Product> products_;
  std::vector<const float*> inputs_;
  std::vector<float*> outputs_;
  std::vector<float*> input_descents_;
  std::vector<const float*> output_descents_;
};

}  // namespace amble
