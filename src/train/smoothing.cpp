#include "train/smoothing.h"

#include <algorithm>
#include <memory>

#include "base/threads.h"
#include "graph/kinds.h"
#include "kernels/dense.h"
#include "linalg/standardiser.h"
#include "spectral/transitions.h"

namespace amble {
namespace {

// Each node's mean of its neighbours' rows. One with no way out keeps its own.
class NeighbourMeans {
 public:
  NeighbourMeans(std::shared_ptr<const Transitions> transitions, const HeldTable& held)
      : transitions_(std::move(transitions)), table_(&held.table), layout_(held.layout) {}

  void operator()(std::size_t begin, std::size_t end, float* means) const {
    const std::size_t width = layout_.width();
    transitions_->neighbour_means(begin, end, table_->data(), layout_.precision, width, means);
    for (std::size_t node = begin; node < end; ++node) {
      if (transitions_->degree(node) == 0)
        layout_.read(table_->row(node), {means + (node - begin) * width, width});
    }
  }

  /// Stores the means, to go on from them.
  void step(const Control& control) {
    auto next = std::make_shared<Matrix>(table_->rows(), table_->columns());
    parallel_blocks(next->rows(), rows_in_task(layout_.width()), [&](std::size_t begin, std::size_t end) {
      control.throw_if_cancelled();
      Matrix means(end - begin, layout_.width());
      (*this)(begin, end, means.data());
      for (std::size_t node = begin; node < end; ++node)
        layout_.write(means.row(node - begin), next->row(node));
    });
    table_ = next.get();
    stepped_ = std::move(next);
  }

 private:
  std::shared_ptr<const Transitions> transitions_;
  const Matrix* table_;
  RowLayout layout_;
  std::shared_ptr<const Matrix> stepped_;
};

// The sum of two standardised sources.
class Blend {
 public:
  Blend(RowSource own, RowSource around, Array<TypeIndex> kinds, const Control& control)
      : own_(std::move(own)),
        around_(std::move(around)),
        kinds_(std::move(kinds)),
        own_scale_(own_, {kinds_}, control),
        around_scale_(around_, {kinds_}, control) {}

  std::span<const float> read(std::size_t first, std::size_t last) {
    const std::size_t columns = own_.columns;
    const std::span<const float> own = own_.read(first, last);
    const std::span<const float> around = around_.read(first, last);
    if (sums_.rows() < last - first) sums_ = Matrix(last - first, columns);
    parallel_blocks(last - first, rows_in_task(columns), [&](std::size_t begin, std::size_t end) {
      for (std::size_t row = begin; row < end; ++row) {
        const std::size_t kind = RowGroups{kinds_}[first + row];
        const std::span<float> sum = sums_.row(row);
        const std::span<float> kept = thread_scratch(Scratch::kRow, columns);
        std::ranges::copy(own.subspan(row * columns, columns), kept.begin());
        own_scale_.apply(kept, kind);
        std::ranges::copy(around.subspan(row * columns, columns), sum.begin());
        around_scale_.apply(sum, kind);
        kernels::add_scaled(kept.data(), 1, columns, sum.data());
        // In a star, a node's row and its neighbours' mean can be opposites, which leave only rounding error.
        if (kernels::dot(sum.data(), sum.data(), columns) <
            1e-6F * kernels::dot(kept.data(), kept.data(), columns))
          std::ranges::copy(kept, sum.begin());
      }
    });
    return sums_.values().first(own.size());
  }

 private:
  RowSource own_;
  RowSource around_;
  Array<TypeIndex> kinds_;
  Standardiser own_scale_;
  Standardiser around_scale_;
  Matrix sums_;
};

}  // namespace

RowSource smoothed(const Graph& graph, std::span<const float> arc_weights, std::span<const HeldTable> tables,
                   std::size_t steps, RowGatherer& gatherer, const Control& control) {
  std::vector<Slice> own_slices;
  std::vector<Slice> mean_slices;
  std::size_t columns = 0;
  const auto transitions = std::make_shared<const Transitions>(graph, arc_weights);
  for (const HeldTable& held : tables) {
    NeighbourMeans means(transitions, held);
    for (std::size_t taken = 1; taken < steps; ++taken) means.step(control);
    own_slices.push_back(Slice::of(held.table, held.layout));
    mean_slices.push_back({held.layout, means});
    columns += held.layout.dimensions;
  }
  const RowSource own = gatherer.whole(graph.node_count(), columns, std::move(own_slices));
  const RowSource around = gatherer.whole(graph.node_count(), columns, std::move(mean_slices));
  std::shared_ptr<Blend> blend;
  gatherer.on_rank_zero([&] { blend = std::make_shared<Blend>(own, around, node_kinds(graph), control); });
  return {graph.node_count(), columns, std::bind_front(&Blend::read, blend)};
}

}  // namespace amble
