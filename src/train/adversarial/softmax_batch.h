#pragma once

#include <vector>

#include "kernels/neural.h"

namespace amble {

/// Softmax regression on dot products. A query q has some wrong rows w, and each right row v costs
///
///     -log(exp(q.v) / (exp(q.v) + sum exp(q.w)))    the softmax
///     + a log cosh(log mean exp(q.w) - b)           which makes the scores of different queries comparable
///     + c (|q|^2 + |v|^2) / 2                       DURA (Zhang, Cai and Wang, 2020), which favours a low
///     rank
class SoftmaxBatch {
 public:
  void reset();
  /// Queries are numbered from 0 as they are added.
  void add_query(kernels::PairEnd query) { queries_.push_back({query, pairs_.size()}); }
  /// To the last query, which needs at least one.
  void add_wrong(kernels::PairEnd wrong) {
    pairs_.push_back({queries_.back().row, wrong});
    ++queries_.back().wrong;
  }
  /// After all the queries and their wrong rows.
  void add_right(std::uint32_t query, kernels::PairEnd right) {
    pairs_.push_back({queries_[query].row, right});
    right_queries_.push_back(query);
  }
  /// Adds each row's descent, and returns the total cost.
  double descend(std::size_t width);

 private:
  struct Query {
    kernels::PairEnd row;
    /// Its wrong pairs.
    std::size_t first = 0;
    std::size_t wrong = 0;
    std::size_t right = 0;
    /// log sum exp(q.w), and the derivative of the cost by it.
    float log_sum = 0;
    float slope = 0;
  };

  std::span<float> wrong_scores(const Query& query) {
    return std::span(scores_).subspan(query.first, query.wrong);
  }

  std::vector<Query> queries_;
  std::vector<kernels::RowPair> pairs_;
  std::vector<std::uint32_t> right_queries_;
  /// For each pair, its score and later the negated derivative by it.
  std::vector<float> scores_;
};

}  // namespace amble
