#include "classify/evidence.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "linalg/row_products.h"
#include "linalg/solve.h"
#include "linalg/tall_products.h"
#include "model/undirected_view.h"

namespace amble {
namespace {

/// Of kCloseFit and kSmoothFit, in units of the centred vectors' mean square.
constexpr std::array kPenalties = {0.25, 4.0};
/// Turns a fit of mean square 1 into logits.
constexpr float kSharpness = 3;
constexpr float kSpreadOnward = 0.8F;
constexpr int kSpreadSteps = 10;
/// Walks of one and two steps then weigh a quarter each. It takes two where the labelled nodes are one side
/// of the network.
constexpr float kNeighboursOnward = 0.5F;
constexpr float kNeighboursScale = 4;

/// Unit vectors less the mean of the known ones. A zero vector stays zero, and so speaks for no label.
class Centred {
 public:
  Centred(const Matrix& vectors, std::span<const LabelledNode> known) : vectors_(vectors), mean_(width()) {
    std::vector<float> unit(width());
    std::vector<double> sum(width());
    double count = 0;
    for (const LabelledNode& one : known) {
      count += normalise(vectors.row(one.node), unit) ? 1 : 0;
      std::ranges::transform(sum, unit, sum.begin(), std::plus());
    }
    for (std::size_t at = 0; at < width(); ++at)
      mean_[at] = static_cast<float>(sum[at] / std::max(count, 1.0));
  }

  std::size_t width() const { return kernels::padded_width(vectors_.columns()); }
  /// Fills whole rows, with the vector of node_of(0) first.
  void read(std::span<float> rows, const auto& node_of) const {
    for (std::size_t index = 0; index < rows.size() / width(); ++index) {
      const std::span<float> row = rows.subspan(index * width(), width());
      if (normalise(vectors_.row(node_of(index)), row))
        kernels::add_scaled(mean_.data(), -1, width(), row.data());
    }
  }

 private:
  const Matrix& vectors_;
  std::vector<float> mean_;
};

/// For each penalty, a padded number of rows with each label's weights: (XᵀX + penalty I)⁻¹ XᵀY.
Matrix ridge_weights(const Centred& centred, std::span<const LabelledNode> known, std::size_t labels,
                     const Control& control) {
  const std::size_t size = centred.width();
  const TallView examples{known.size(), size, [&](std::size_t first, std::span<float> rows) {
                            centred.read(rows, [&](std::size_t row) { return known[first + row].node; });
                          }};
  const Matrix upper = gram_matrix(examples, control);
  std::vector<double> sums(size * labels);
  std::vector<float> example(size);
  for (std::size_t index = 0; index < known.size(); ++index) {
    examples.read(index, example);
    for (const std::uint32_t label : known[index].labels) {
      for (std::size_t at = 0; at < size; ++at) sums[at * labels + label] += example[at];
    }
  }
  double mean_square = 0;
  for (std::size_t at = 0; at < size; ++at)
    mean_square += upper.row(at)[at] / static_cast<double>(known.size());

  const std::size_t stride = kernels::padded_width(labels);
  Matrix weights(kPenalties.size() * stride, size);
  parallel_for(kPenalties.size(), [&](std::size_t fit) {
    std::vector<double> system(size * size);
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t column = row; column < size; ++column)
        system[row * size + column] = system[column * size + row] = upper.row(row)[column];
      // The last term outweighs the rounding errors of a sum over millions of nodes.
      system[row * size + row] +=
          mean_square * (kPenalties.at(fit) + 1e-6 * static_cast<double>(known.size()));
    }
    std::vector<double> solution = sums;
    solve_definite(system, size, solution);
    for (std::size_t at = 0; at < solution.size(); ++at)
      weights.row(fit * stride + at % labels)[at / labels] = static_cast<float>(solution[at]);
  });
  return weights;
}

/// Gives each known node's row `own` for its labels, on top of `base`.
void write_known(TallMatrix& table, std::span<const LabelledNode> known, std::span<const float> base,
                 const auto& own) {
  std::vector<float> row(table.columns());
  for (const LabelledNode& one : known) {
    std::ranges::copy(base, row.begin());
    for (const std::uint32_t label : one.labels) row[label] += own(one);
    table.write(one.node, row);
  }
}

}  // namespace

std::optional<RandomWalk> walk_along_links(const Graph& graph) {
  if (graph.arc_count() == 0) return std::nullopt;
  const UndirectedView links(graph);
  SparseMatrix weights(graph.node_count(), graph.node_count(), [&](std::size_t node) {
    return std::max<std::size_t>(links.degree(static_cast<NodeIndex>(node)), 1);
  });
  weights.for_each_row([&](std::size_t row) {
    const auto node = static_cast<NodeIndex>(row);
    const std::span<float> values = weights.values(row);
    weights.columns(row)[0] = node;
    values[0] = 1;
    std::size_t at = 0;
    links.for_sampled_edges(node, links.degree(node), [&](Edge edge) {
      weights.columns(row)[at] = edge.node;
      values[at++] = edge.weight;
    });
    // Weights may be of any magnitude, and their sum must not overflow.
    normalise(values);
  });
  return RandomWalk(std::move(weights));
}

std::uint64_t Evidence::bytes(std::uint64_t nodes, std::uint64_t labels) {
  return (kFrequency + 2) * TallMatrix::bytes(nodes, kernels::padded_width(labels));
}

Evidence::Evidence(const Matrix& vectors, const std::optional<RandomWalk>& walk,
                   std::span<const LabelledNode> known, std::size_t labels, std::span<const NodeIndex> peers,
                   const Control& control)
    : shares_(labels) {
  std::vector<double> counts(labels);
  for (const LabelledNode& one : known) {
    for (const std::uint32_t label : one.labels) ++counts[label];
  }
  for (std::size_t label = 0; label < labels; ++label)
    shares_[label] = static_cast<float>(counts[label] / static_cast<double>(known.size()));
  for (TallMatrix& table : tables_) table = TallMatrix(vectors.rows(), kernels::padded_width(labels));
  fit(vectors, known, control);
  rescale(peers);
  spread(walk, known, control);
}

void Evidence::fit(const Matrix& vectors, std::span<const LabelledNode> known, const Control& control) {
  const Centred centred(vectors, known);
  const Matrix weights = ridge_weights(centred, known, shares_.size(), control);
  const RowProducts products(weights);
  const std::size_t width = tables_[kCloseFit].columns();
  parallel_blocks(vectors.rows(), RowProducts::kBatch, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    const std::span<float> units = thread_scratch(Scratch::kOperand, (end - begin) * centred.width());
    centred.read(units, [&](std::size_t row) { return begin + row; });
    std::vector<const float*> rows(end - begin);
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = &units[row * centred.width()];
    Array<float> scores;
    products.of(rows, scores);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      for (std::size_t fit = 0; fit < kPenalties.size(); ++fit)
        tables_.at(fit).write(begin + row, {&scores[row * products.stride() + fit * width], width});
    }
  });
}

void Evidence::rescale(std::span<const NodeIndex> peers) {
  for (TallMatrix& table : std::span(tables_).first(kPenalties.size())) {
    std::vector<float> row(table.columns());
    double squares = 0;
    double count = 0;
    for (const NodeIndex node : peers) {
      table.read(node, row);
      if (is_zero(row)) continue;
      squares += kernels::dot(row.data(), row.data(), row.size());
      count += static_cast<double>(shares_.size());
    }
    const auto factor = static_cast<float>(squares > 0 ? std::sqrt(count / squares) : 0);
    table.edit_rows([&](std::size_t /*node*/, std::span<float> values) { scale(values, factor); });
  }
}

void Evidence::spread(const std::optional<RandomWalk>& walk, std::span<const LabelledNode> known,
                      const Control& control) {
  TallMatrix& chances = tables_[kSpread];
  chances.edit_rows([&](std::size_t node, std::span<float> row) {
    tables_[kSmoothFit].read(node, row);
    const std::span<float> used = row.first(shares_.size());
    const float top = std::ranges::max(used);
    for (float& value : used) value = std::exp(kSharpness * (value - top));
    scale(used, 1 / std::accumulate(used.begin(), used.end(), 0.0F));
  });
  if (!walk) return;
  write_known(chances, known, std::vector<float>(shares_.size()),
              [](const LabelledNode& one) { return 1 / static_cast<float>(one.labels.size()); });
  walk->spread(chances, kSpreadOnward, kSpreadSteps, control);

  std::vector<float> expected = shares_;
  scale(expected, -kNeighboursScale);
  write_known(tables_[kNeighbours], known, expected, [](const LabelledNode&) { return kNeighboursScale; });
  walk->spread(tables_[kNeighbours], kNeighboursOnward, 2, control);
}

std::vector<LogitFeatures> Evidence::of(NodeIndex node) const {
  // Keeps the logs finite, and one signal from vetoing a label.
  const float least_chance = 0.1F / static_cast<float>(shares_.size());
  constexpr float kLeastShare = 1e-9F;
  std::vector<LogitFeatures> signals(shares_.size());
  std::vector<float> row(tables_[0].columns());
  for (std::size_t signal = 0; signal < tables_.size(); ++signal) {
    tables_.at(signal).read(node, row);
    for (std::size_t label = 0; label < signals.size(); ++label) signals[label].at(signal) = row[label];
  }
  for (std::size_t label = 0; label < signals.size(); ++label) {
    signals[label][kSpread] = std::log(signals[label][kSpread] + least_chance);
    signals[label][kFrequency] = std::log(std::max(shares_[label], kLeastShare));
    signals[label][kIntercept] = 1;
  }
  return signals;
}

}  // namespace amble
