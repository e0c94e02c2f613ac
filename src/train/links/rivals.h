#pragma once

#include <absl/container/flat_hash_map.h>
#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "amble/matrix.h"
#include "base/random.h"
#include "train/links/questions.h"

namespace amble {

/// A row that competes in a softmax, for itself and for others that were not drawn.
struct Rival {
  std::uint32_t row;
  float stands_for;
};

/// Draws the linked nodes of a pool, and those with many links more often, since they win more.
class RivalSampler {
 public:
  RivalSampler(const Questions& questions, const LinkLayout& layout, NodeIndex nodes);

  /// At most `count` different ones: the whole pool if it has no more.
  std::vector<Rival> draw(PoolIndex pool, std::size_t count, Random random) const;

 private:
  struct Pool {
    std::vector<NodeIndex> nodes;
    /// The total of the weights before each node, and then of all.
    std::vector<double> totals = {0};
  };
  std::vector<Pool> pools_;
};

/// Rivals from one table, laid out so that the logits of many queries are one matrix product.
class Rivals {
 public:
  /// Copies the rows. The table must outlive the use of row().
  void assign(std::span<const Rival> rivals, Matrix& table);

  /// How many logits a query has, with those that only pad.
  static std::size_t width_for(std::size_t rivals);
  /// The logarithm of how many each stands for: minus infinity for padding.
  const float* offsets() const { return offsets_.data(); }
  float* row(std::size_t place) const { return rows_[place]; }
  /// Calls `visit` with each query's number and logits, in order.
  void for_each_query(std::span<const float* const> queries, Array<float>& scratch,
                      absl::FunctionRef<void(std::size_t, std::span<float>)> visit) const;
  /// Sets a row's logit to minus infinity, if it is a rival.
  void rule_out(std::uint32_t row, std::span<float> logits) const;

 private:
  std::size_t depth_ = 0;
  std::vector<float*> rows_;
  std::vector<float> offsets_;
  Array<float> panels_;
  absl::flat_hash_map<std::uint32_t, std::uint32_t> places_;
};

}  // namespace amble
