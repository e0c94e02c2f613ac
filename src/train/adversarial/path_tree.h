#pragma once

#include <span>
#include <vector>

#include "base/numbering.h"
#include "train/adversarial/matrix_bank.h"

namespace amble {

/// The products e_u M_r1 ... M_rL of many relation paths. Paths from one node share their common beginning,
/// and all steps of one depth and relation are a single matrix product.
class PathTree {
 public:
  /// Starts again with only roots, which are the paths numbered from 0 to `roots`.
  void reset(std::size_t roots, std::size_t most_steps) {
    roots_ = static_cast<std::uint32_t>(roots);
    steps_.reset(most_steps);
  }
  /// The number of this path followed by one more relation.
  std::uint32_t extend(std::uint32_t path, RelationIndex relation) {
    return roots_ + steps_.number(std::uint64_t{path} << kRelationBits | relation);
  }

  /// Computes every product, from the table's row for each root.
  void forward(const AdamTable& table, std::span<const NodeIndex> roots, const MatrixBank& matrices);
  const float* value(std::size_t path) const { return values_.data() + path * width_; }

  /// Sets every descent to zero.
  void prepare_backward();
  float* descent(std::size_t path) { return descents_.data() + path * width_; }
  /// Backpropagates the descents to the roots.
  void backward(const MatrixBank& matrices);
  /// Valid from backward() until the next forward().
  void list_uses(std::size_t relation, MatrixUses& uses) const;

 private:
  static constexpr unsigned kRelationBits = 16;
  std::size_t parent(std::size_t step) const { return steps_.keys()[step] >> kRelationBits; }
  void order_steps();

  std::uint32_t roots_ = 0;
  std::size_t width_ = 0;
  std::size_t relations_ = 0;
  /// Each is a path and a relation.
  Numbering steps_;
  Array<float> values_;
  Array<float> descents_;
  /// For each path, its length times the number of relations.
  std::vector<std::uint32_t> levels_;
  /// The steps of group level + relation are order_[starts_[group], starts_[group + 1]).
  std::vector<std::uint32_t> order_;
  std::vector<std::uint32_t> starts_;
  std::vector<const float*> inputs_;
  std::vector<float*> outputs_;
  std::vector<const float*> output_descents_;
};

}  // namespace amble
