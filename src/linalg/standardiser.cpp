#include "linalg/standardiser.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {

Standardiser::Standardiser(std::size_t groups, std::size_t width)
    : sums_(groups, {std::vector<double>(width)}), means_(groups, width), scales_(groups) {}

// Stretches of rows take turns among some lanes, each with sums of its own. Threads share the lanes, and
// neither their number nor the size of a block changes what is added to what.
Standardiser::Standardiser(const RowSource& table, std::span<const TypeIndex> kinds, const Control& control)
    : Standardiser(kinds.empty() ? 1 : std::ranges::max(kinds) + 1U, table.columns) {
  constexpr std::size_t kMostSums = std::size_t{1} << 20U;
  const std::size_t stretch = rows_in_task(table.columns);
  std::vector<std::vector<Sums>> lanes(std::clamp<std::size_t>(kMostSums / means_.size(), 1, 64), sums_);
  table.for_each_block([&](std::size_t first, std::span<const float> values) {
    control.throw_if_cancelled();
    const std::size_t rows = values.size() / table.columns;
    parallel_for(lanes.size(), [&](std::size_t turn) {
      std::vector<Sums>& lane = lanes[(first / stretch + turn) % lanes.size()];
      for (std::size_t begin = turn * stretch; begin < rows; begin += lanes.size() * stretch) {
        for (std::size_t row = begin; row < std::min(rows, begin + stretch); ++row)
          lane[kind_of(kinds, first + row)].see(values.subspan(row * table.columns, table.columns));
      }
    });
  });
  for (const std::vector<Sums>& lane : lanes) {
    for (std::size_t group = 0; group < sums_.size(); ++group) sums_[group].add(lane[group]);
  }
  settle();
}

Standardiser Standardiser::in_parallel(std::size_t groups, std::size_t width, std::size_t items,
                                       absl::FunctionRef<void(std::size_t, Standardiser&)> show) {
  std::vector<Standardiser> strands;
  do {
    strands.emplace_back(groups, width);
  } while (strands.size() < std::min<std::size_t>(items / (256 * groups), 256));
  parallel_for(strands.size(), [&](std::size_t strand) {
    const std::size_t end = (strand + 1) * items / strands.size();
    for (std::size_t item = strand * items / strands.size(); item < end; ++item) show(item, strands[strand]);
  });
  for (const Standardiser& strand : std::span(strands).subspan(1)) {
    for (std::size_t group = 0; group < groups; ++group) strands[0].sums_[group].add(strand.sums_[group]);
  }
  return std::move(strands[0]);
}

void Standardiser::Sums::see(std::span<const float> row) {
  if (is_zero(row)) return;
  std::ranges::transform(rows, row, rows.begin(), std::plus());
  squares += kernels::dot(row.data(), row.data(), row.size());
  ++count;
}

void Standardiser::Sums::add(const Sums& other) {
  std::ranges::transform(rows, other.rows, rows.begin(), std::plus());
  squares += other.squares;
  count += other.count;
}

void Standardiser::see(std::span<const float> row, std::size_t group) {
  sums_[group].see(row);
}

void Standardiser::settle(double least_spread) {
  for (std::size_t group = 0; group < sums_.size(); ++group) {
    const Sums& sums = sums_[group];
    if (sums.count == 0) continue;
    const double square = sums.squares / sums.count;
    const double spread =
        square - std::inner_product(sums.rows.begin(), sums.rows.end(), sums.rows.begin(), 0.0) /
                     (sums.count * sums.count);
    // Centring one or two rows, or rows that are all alike, would leave nothing of them.
    const bool centred = sums.count > 2 && spread > least_spread * square;
    scales_[group] = static_cast<float>(1 / std::sqrt(std::max(centred ? spread : square, 1e-30)));
    if (!centred) continue;
    std::ranges::transform(sums.rows, means_.row(group).begin(),
                           [&](double sum) { return static_cast<float>(sum / sums.count); });
  }
}

void Standardiser::add(std::span<const float> row, std::size_t group, float weight,
                       std::span<float> to) const {
  if (is_zero(row)) return;
  const std::span<const float> mean = means_.row(group);
  const float scale = scales_[group] * weight;
  for (std::size_t column = 0; column < row.size(); ++column)
    to[column] += (row[column] - mean[column]) * scale;
}

void standardise(Matrix& table, std::span<const TypeIndex> kinds, float weight) {
  const Standardiser standardiser(RowSource::of(table), kinds);
  parallel_blocks(table.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<float> kept;
    for (std::size_t row = begin; row < end; ++row) {
      kept.assign(table.row(row).begin(), table.row(row).end());
      std::ranges::fill(table.row(row), 0.0F);
      standardiser.add(kept, kind_of(kinds, row), weight, table.row(row));
    }
  });
}

void set_length(std::span<float> row, float length) {
  const float square = kernels::dot(row.data(), row.data(), row.size());
  const float scale = square > 0 ? length / std::sqrt(square) : 0;
  for (float& value : row) value *= scale;
}

void set_row_lengths(Matrix& table, float length) {
  parallel_blocks(table.rows(), 1024, [&](std::size_t begin, std::size_t end) {
    for (std::size_t index = begin; index < end; ++index) set_length(table.row(index), length);
  });
}

Array<TypeIndex> node_kinds(const Graph& graph) {
  constexpr std::size_t kMostKinds = 16;
  if (!graph.node_types.empty() || graph.relations.empty() ||
      graph.relations.size() > kMostKinds * kMostKinds) {
    return graph.node_types;
  }
  // Each relation has two ends, and ends that meet in a node are one class.
  std::vector<std::size_t> parents(2 * graph.relations.size());
  std::iota(parents.begin(), parents.end(), 0);
  const auto root = [&](std::size_t end) {
    while (parents[end] != end) end = parents[end] = parents[parents[end]];
    return end;
  };
  constexpr TypeIndex kUnknown = 0xFFFF;
  Array<TypeIndex> kinds(graph.node_count(), kUnknown);
  const auto meet = [&](NodeIndex node, std::size_t end) {
    if (kinds[node] == kUnknown) kinds[node] = static_cast<TypeIndex>(end);
    parents[root(end)] = root(kinds[node]);
  };
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      meet(node, 2 * std::size_t{graph.relation(arc)});
      meet(graph.targets[arc], 2 * std::size_t{graph.relation(arc)} + 1);
    }
  }
  std::map<std::size_t, TypeIndex> numbers;
  for (TypeIndex& kind : kinds) {
    kind = numbers.try_emplace(root(kind == kUnknown ? 0 : kind), numbers.size()).first->second;
  }
  if (numbers.size() > kMostKinds) return {};
  for (std::size_t end = 0; end < parents.size(); end += 2) {
    if (root(end) == root(end + 1)) return {};
  }
  return kinds;
}

}  // namespace amble
