#include "linalg/random_walk.h"

#include <numeric>
#include <utility>

namespace amble {

RandomWalk::RandomWalk(SparseMatrix weights) : weights_(std::move(weights)), scales_(weights_.row_count()) {
  weights_.for_each_row([&](std::size_t row) {
    const auto values = weights_.values(row);
    scales_[row] = static_cast<float>(1 / std::accumulate(values.begin(), values.end(), 0.0));
  });
}

TallMatrix RandomWalk::spread(const TallMatrix& start, float onward, int steps,
                              const Control& control) const {
  const std::size_t width = start.columns();
  kernels::SparseRows transitions = weights_.view();
  transitions.row_scales = scales_.data();
  TallMatrix result(start.rows(), width);
  TallMatrix previous(start.rows(), width);
  for (int step = 0; step < steps; ++step) {
    std::swap(result, previous);
    const TallMatrix& from = step == 0 ? start : previous;
    for_each_row_range(transitions.offsets, control, [&](std::size_t begin, std::size_t end) {
      const std::span<float> means = thread_scratch(Scratch::kProduct, (end - begin) * width);
      kernels::multiply_sparse(some_rows(transitions, begin, end), from.row(0), width, means.data());
      kernels::sum_to_bfloat16({onward, means.data()}, {1 - onward, start.row(begin)}, {0, start.row(begin)},
                               (end - begin) * width, result.row(begin));
    });
  }
  return result;
}

}  // namespace amble
