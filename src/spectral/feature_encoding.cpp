#include "spectral/feature_encoding.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>
#include <optional>

#include "base/ramp.h"
#include "base/random.h"
#include "base/threads.h"
#include "graph/features.h"
#include "linalg/normalise.h"
#include "spectral/column_statistics.h"
#include "spectral/rank_bumps.h"

namespace amble {
namespace {

// No model makes vectors of fewer numbers than this, and few tables have more measurements.
constexpr std::size_t kMostMeasurements = 48;
constexpr std::size_t kBumps = 6;
// Counts are zero in most of their cells.
constexpr double kDensestCounts = 0.6;
// In a vector, no column's spread may be over this many times the median column's, or under that share of it;
// and no value counts as further from its column's mean than this many times that column's spread.
constexpr double kMostSpreadRatio = 3;
constexpr double kFurthestValue = 5;
// By the decades between the widest and the narrowest spread: beyond these, the columns have units of their
// own, and a wide one says no more than a narrow one.
constexpr Ramp kUnlikeUnits = {1.5, 2.5};
// So many holders settle the ranks in a column with a heavy tail.
constexpr double kRankedHolders = 4096;

enum class Encoding : std::uint8_t { kMeasurements, kCounts, kVectors };

class Source {
 public:
  explicit Source(const Features& features) : features_(features), columns_(column_statistics(features)) {
    holders_ = static_cast<double>(std::ranges::count(features.held, 1));
    for (std::uint32_t index = 0; index < columns_.size(); ++index) {
      const ColumnStatistics& column = columns_[index];
      if (column.is_constant()) continue;
      const std::string_view name = features.columns[index];
      if (!column.is_indicator()) numeric_.push_back(index);
      if (column.is_indicator() && table_column(name) == name) flags_.push_back(index);
    }
    if (flags_.size() > kMostMeasurements) flags_.clear();
  }

  Encoding encoding() const {
    if (numeric_.empty() && flags_.empty()) return Encoding::kCounts;
    if (numeric_.size() <= kMostMeasurements) return Encoding::kMeasurements;
    const bool negative =
        std::ranges::any_of(columns_, [](const ColumnStatistics& column) { return column.least < 0; });
    const double density =
        static_cast<double>(features_.values.size()) / holders_ / static_cast<double>(columns_.size());
    return negative || density > kDensestCounts ? Encoding::kVectors : Encoding::kCounts;
  }

  /// At most.
  std::uint64_t encoded_entries() const {
    const auto holders = static_cast<std::uint64_t>(holders_);
    if (encoding() == Encoding::kVectors) return holders * columns_.size();
    return features_.values.size() +
           (encoding() == Encoding::kCounts ? 0 : holders * (numeric_.size() * kBumps + flags_.size()));
  }

  WeightedTerms encoded() const {
    if (encoding() == Encoding::kCounts) return weigh_counts(counts());
    return {encoding() == Encoding::kVectors ? vectors() : measurements(), holders_};
  }

 private:
  using Add = absl::FunctionRef<void(std::size_t column, float value)>;

  // Visits the node's cells that are neither 0 nor gaps, in the columns that vary.
  void for_each_cell(std::size_t node, Add visit) const {
    for (std::uint64_t at = features_.offsets[node]; at < features_.offsets[node + 1]; ++at) {
      if (!std::isnan(features_.values[at]) && !columns_[features_.indices[at]].is_constant())
        visit(features_.indices[at], features_.values[at]);
    }
  }

  float cell(std::size_t node, std::uint32_t column) const {
    const std::uint32_t* indices = features_.indices.data();
    const std::uint32_t* last = indices + features_.offsets[node + 1];
    const std::uint32_t* found = std::lower_bound(indices + features_.offsets[node], last, column);
    return found != last && *found == column ? features_.values[found - indices] : 0;
  }

  // The matrix of the entries that `row` adds for each holder. It is asked twice.
  SparseMatrix matrix_of(std::size_t width, absl::FunctionRef<void(std::size_t node, Add)> row) const {
    SparseMatrix matrix(features_.held.size(), width, [&](std::size_t node) {
      std::size_t size = 0;
      if (features_.held[node] != 0) row(node, [&](std::size_t /*column*/, float /*value*/) { ++size; });
      return size;
    });
    matrix.for_each_row([&](std::size_t node) {
      if (matrix.size(node) == 0) return;
      std::size_t at = 0;
      row(node, [&](std::size_t column, float value) {
        matrix.columns(node)[at] = static_cast<std::uint32_t>(column);
        matrix.values(node)[at++] = value;
      });
    });
    return matrix;
  }

  // A row that was scaled, as to a sum of 1, is scaled back: its least entry is a count of 1.
  SparseMatrix counts() const {
    SparseMatrix matrix = matrix_of(columns_.size(), [&](std::size_t node, Add add) {
      for_each_cell(node,
                    [&](std::size_t column, float value) { add(column, numeric_.empty() ? 1 : value); });
    });
    matrix.for_each_row([&](std::size_t node) {
      if (matrix.size(node) == 0) return;
      const double least = std::min(std::ranges::min(matrix.values(node)), 1.0F);
      for (float& count : matrix.values(node)) count = static_cast<float>(std::min(count / least, 1e30));
    });
    return matrix;
  }

  // Of about `most` of the holders, whom one more node would hardly change.
  RankBumps ranks_of(std::uint32_t column, double most) const {
    std::vector<float> values;
    for (std::size_t node = 0; node < features_.held.size(); ++node) {
      if (features_.held[node] == 0 || Random().stream(node).fine_unit() * columns_[column].known > most)
        continue;
      if (const float value = cell(node, column); !std::isnan(value)) values.push_back(value);
    }
    return RankBumps(std::move(values));
  }

  // Each measurement weighs as much as an indicator that is set. A flag has a column for its 0 too, or a node
  // with only those would seem to have no features. A gap has no entry.
  SparseMatrix measurements() const {
    std::vector<RankBumps> ranks;
    for (const std::uint32_t column : numeric_) ranks.push_back(ranks_of(column, holders_));
    const std::size_t first_unset = columns_.size() + numeric_.size() * kBumps;
    // Two nodes that differ in a flag are then as far apart as with one entry of 1.
    constexpr float kFlag = std::numbers::sqrt2_v<float> / 2;
    return matrix_of(first_unset + flags_.size(), [&](std::size_t node, Add add) {
      for_each_cell(node, [&](std::size_t column, float /*value*/) {
        if (columns_[column].is_indicator())
          add(column, std::ranges::binary_search(flags_, column) ? kFlag : 1);
      });
      std::array<float, kBumps> bumps = {};
      for (std::size_t at = 0; at < numeric_.size(); ++at) {
        const float value = cell(node, numeric_[at]);
        if (std::isnan(value)) continue;
        ranks[at].encode(value, bumps);
        for (std::size_t bump = 0; bump < kBumps; ++bump)
          add(columns_.size() + at * kBumps + bump, bumps[bump]);
      }
      for (std::size_t at = 0; at < flags_.size(); ++at) {
        if (cell(node, flags_[at]) == 0) add(first_unset + at, kFlag);
      }
    });
  }

  // A column's spread says how much it matters only where all have one unit, as in a model's vectors.
  std::vector<double> column_weights() const {
    std::vector<double> spreads;
    for (const std::uint32_t column : numeric_) spreads.push_back(columns_[column].spread);
    std::ranges::sort(spreads);
    const double median = spreads[spreads.size() / 2];
    // A model may leave a few of its dimensions unused.
    const double narrowest = spreads[spreads.size() / 50];
    const double trust = 1 - kUnlikeUnits(std::log10(spreads.back() / narrowest));
    std::vector<double> weights;
    for (const ColumnStatistics& column : columns_)
      weights.push_back(
          std::pow(std::clamp(column.spread / median, 1 / kMostSpreadRatio, kMostSpreadRatio), trust));
    return weights;
  }

  // Standard scores, or in a column with a heavy tail ranks of the same spread. A gap counts as the mean.
  SparseMatrix vectors() const {
    const std::vector<double> weights = column_weights();
    std::vector<std::optional<RankBumps>> ranks(columns_.size());
    parallel_for(numeric_.size(), [&](std::size_t at) {
      if (columns_[numeric_[at]].has_heavy_tail())
        ranks[numeric_[at]] = ranks_of(numeric_[at], kRankedHolders);
    });
    SparseMatrix matrix = matrix_of(columns_.size(), [&](std::size_t node, Add add) {
      std::uint64_t at = features_.offsets[node];
      for (std::size_t index = 0; index < columns_.size(); ++index) {
        const bool stored = at < features_.offsets[node + 1] && features_.indices[at] == index;
        const float value = stored ? features_.values[at++] : 0;
        const ColumnStatistics& column = columns_[index];
        if (column.is_constant() || std::isnan(value)) continue;
        const std::optional<RankBumps>& ranked = ranks[index];
        const double score = ranked ? (2 * ranked->rank(value) - 1) * std::numbers::sqrt3
                                    : (value - column.mean) / column.spread;
        add(index, static_cast<float>(weights[index] * std::clamp(score, -kFurthestValue, kFurthestValue)));
      }
    });
    matrix.for_each_row([&](std::size_t node) { normalise(matrix.values(node)); });
    return matrix;
  }

  const Features& features_;
  std::vector<ColumnStatistics> columns_;
  /// The columns with several values besides 0.
  std::vector<std::uint32_t> numeric_;
  /// The indicators that are no category's, such as "is_member". None if they are as many as words.
  std::vector<std::uint32_t> flags_;
  double holders_ = 0;
};

// The factor that gives the rows with entries a mean squared length of 1.
float unit_scale(const SparseMatrix& matrix) {
  double squares = 0;
  double rows = 0;
  for (std::size_t row = 0; row < matrix.row_count(); ++row) {
    squares += kernels::dot(matrix.values(row).data(), matrix.values(row).data(), matrix.size(row));
    rows += matrix.size(row) > 0 ? 1 : 0;
  }
  return squares > 0 ? static_cast<float>(std::sqrt(rows / squares)) : 0;
}

}  // namespace

Content feature_content(const Graph& graph) {
  if (graph.features.size() == 1) return Content(Source(graph.features.front()).encoded());
  std::vector<SparseMatrix> blocks;
  std::vector<float> scales;
  std::size_t width = 0;
  double holders = 0;
  for (const Features& features : graph.features) {
    WeightedTerms terms = Source(features).encoded();
    scales.push_back(unit_scale(terms.rows));
    width += terms.rows.column_count();
    holders += terms.effective_holders;
    blocks.push_back(std::move(terms.rows));
  }
  SparseMatrix joined(graph.node_count(), width, [&](std::size_t node) {
    return std::transform_reduce(blocks.begin(), blocks.end(), std::size_t{0}, std::plus(),
                                 [&](const SparseMatrix& block) { return block.size(node); });
  });
  joined.for_each_row([&](std::size_t node) {
    std::size_t at = 0;
    std::size_t first_column = 0;
    for (std::size_t index = 0; index < blocks.size(); first_column += blocks[index++].column_count()) {
      for (std::size_t entry = 0; entry < blocks[index].size(node); ++entry, ++at) {
        joined.columns(node)[at] =
            static_cast<std::uint32_t>(first_column + blocks[index].columns(node)[entry]);
        joined.values(node)[at] = scales[index] * blocks[index].values(node)[entry];
      }
    }
  });
  blocks.clear();
  double with_entries = 0;
  for (std::size_t node = 0; node < joined.row_count(); ++node) with_entries += joined.size(node) > 0 ? 1 : 0;
  return Content({std::move(joined), std::min(holders, with_entries)});
}

std::uint64_t feature_content_bytes(const Graph& graph) {
  std::uint64_t bytes = 0;
  // An entry is 8 bytes in the matrix and 8 in its transpose. The rest is offsets, sums and narrow topics.
  for (const Features& features : graph.features)
    bytes +=
        16 * Source(features).encoded_entries() + 56ULL * graph.node_count() + 112 * features.columns.size();
  return bytes;
}

}  // namespace amble
