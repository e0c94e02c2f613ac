#include "linalg/standardiser.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

// Well above the spread that rounding gives to equal rows of floats, and of bfloat16.
constexpr double kFloatSpread = 1e-6;
constexpr double kBfloat16Spread = 1e-4;

std::vector<Standardiser::Moments> no_rows(std::size_t groups, std::size_t width) {
  return {groups, {std::vector<double>(width)}};
}

// Enough for many threads, and few enough to be small beside the rows.
std::size_t partial_sum_count(std::size_t groups, std::size_t items) {
  return std::clamp<std::size_t>(items / (256 * groups), 1, 256);
}

}  // namespace

std::size_t RowGroups::count() const {
  std::size_t groups = 1;
  for (const std::uint16_t group : of_row) {
    if (group != kNone) groups = std::max<std::size_t>(groups, group + 1U);
  }
  return groups;
}

void Standardiser::Moments::add(std::span<const float> row) {
  if (is_zero(row)) return;
  std::ranges::transform(sum, row, sum.begin(), std::plus());
  squares += kernels::dot(row.data(), row.data(), row.size());
  ++count;
}

void Standardiser::Moments::add(const Moments& other) {
  std::ranges::transform(sum, other.sum, sum.begin(), std::plus());
  squares += other.squares;
  count += other.count;
}

// Stretch i of the rows is added to partial sum i mod n, so that neither the number of threads nor the size
// of a block changes the order of the additions.
Standardiser::Standardiser(const RowSource& table, RowGroups groups, const Control& control) {
  constexpr std::size_t kMostNumbers = std::size_t{1} << 20U;
  const std::size_t stretch = rows_in_task(table.columns);
  std::vector<Sums> sums(std::clamp<std::size_t>(kMostNumbers / (groups.count() * table.columns), 1, 64),
                         no_rows(groups.count(), table.columns));
  table.for_each_block([&](std::size_t first, std::span<const float> values) {
    control.throw_if_cancelled();
    const std::size_t rows = values.size() / table.columns;
    parallel_for(sums.size(), [&](std::size_t turn) {
      Sums& own = sums[(first / stretch + turn) % sums.size()];
      for (std::size_t begin = turn * stretch; begin < rows; begin += sums.size() * stretch) {
        for (std::size_t row = begin; row < std::min(rows, begin + stretch); ++row)
          own[groups[first + row]].add(values.subspan(row * table.columns, table.columns));
      }
    });
  });
  fit(sums, kFloatSpread);
}

Standardiser::Standardiser(std::size_t groups, std::size_t width, std::size_t items,
                           absl::FunctionRef<void(std::size_t, std::span<Moments>)> show) {
  std::vector<Sums> sums(partial_sum_count(groups, items), no_rows(groups, width));
  parallel_for(sums.size(), [&](std::size_t part) {
    const std::size_t end = (part + 1) * items / sums.size();
    for (std::size_t item = part * items / sums.size(); item < end; ++item) show(item, sums[part]);
  });
  fit(sums, kBfloat16Spread);
}

std::uint64_t Standardiser::bytes(std::size_t groups, std::size_t width, std::size_t items) {
  return (partial_sum_count(groups, items) + 1) * groups * (width * sizeof(double) + sizeof(Moments));
}

void Standardiser::fit(std::span<Sums> partial_sums, double least_spread) {
  Sums& totals = partial_sums.front();
  means_ = Matrix(totals.size(), totals.front().sum.size());
  scales_.resize(totals.size());
  for (std::size_t group = 0; group < totals.size(); ++group) {
    Moments& total = totals[group];
    for (const Sums& part : partial_sums.subspan(1)) total.add(part[group]);
    if (total.count == 0) continue;
    const double square = total.squares / total.count;
    const double variance =
        square - std::inner_product(total.sum.begin(), total.sum.end(), total.sum.begin(), 0.0) /
                     (total.count * total.count);
    // Two rows would become opposites, however alike they were.
    const bool centred = total.count > 2 && variance > least_spread * square;
    scales_[group] = static_cast<float>(1 / std::sqrt(std::max(centred ? variance : square, 1e-30)));
    if (!centred) continue;
    std::ranges::transform(total.sum, means_.row(group).begin(),
                           [&](double sum) { return static_cast<float>(sum / total.count); });
  }
}

void Standardiser::apply(std::span<float> row, std::size_t group) const {
  if (group == RowGroups::kNone || is_zero(row)) return;
  const float scale = scales_[group];
  std::ranges::transform(row, means_.row(group), row.begin(),
                         [scale](float value, float mean) { return (value - mean) * scale; });
}

void standardise(TallMatrix& matrix, RowGroups groups) {
  const Standardiser standardiser(groups.count(), matrix.columns(), matrix.rows(),
                                  [&](std::size_t index, std::span<Standardiser::Moments> moments) {
                                    if (groups[index] == RowGroups::kNone) return;
                                    const std::span<float> row =
                                        thread_scratch(Scratch::kRow, matrix.columns());
                                    matrix.read(index, row);
                                    moments[groups[index]].add(row);
                                  });
  matrix.edit_rows([&](std::size_t index, std::span<float> row) { standardiser.apply(row, groups[index]); });
}

}  // namespace amble
