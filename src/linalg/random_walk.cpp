#include "linalg/random_walk.h"

#include <array>
#include <numeric>
#include <utility>

namespace amble {

RandomWalk::RandomWalk(SparseMatrix weights) : weights_(std::move(weights)), scales_(weights_.row_count()) {
  weights_.for_each_row([&](std::size_t row) {
    const auto values = weights_.values(row);
    scales_[row] = static_cast<float>(1 / std::accumulate(values.begin(), values.end(), 0.0));
  });
}

void RandomWalk::spread(TallMatrix& matrix, float onward, int steps, const Control& control) const {
  kernels::SparseRows transitions = weights_.view();
  transitions.row_scales = scales_.data();
  const std::vector<kernels::Blend::Factors> factors(kRangeRows, {onward, 1 - onward});
  std::array<Panel, 2> results;
  matrix.edit_panels([&](Panel& start, std::size_t /*first_column*/) {
    Panel* from = &start;
    for (int step = 0; step < steps; ++step) {
      Panel& result = results.at(step % 2);
      result.reshape(start.rows(), start.columns());
      for_each_row_range(transitions.offsets, control, [&](std::size_t begin, std::size_t end) {
        const kernels::Blend blend = {factors.data(), start.row(begin), 0, start.row(begin),
                                      result.row(begin)};
        kernels::multiply_sparse(some_rows(transitions, begin, end), from->row(0), start.columns(), nullptr,
                                 &blend);
      });
      from = &result;
    }
    if (from != &start) std::swap(start, *from);
  });
}

}  // namespace amble
