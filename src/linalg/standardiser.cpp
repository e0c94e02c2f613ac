#include "linalg/standardiser.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "kernels/sparse.h"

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

Standardiser::Sums total_of(std::vector<Standardiser::Sums> parts) {
  for (const Standardiser::Sums& part : std::span(parts).subspan(1)) {
    for (std::size_t group = 0; group < part.size(); ++group) parts.front()[group].add(part[group]);
  }
  return std::move(parts.front());
}

}  // namespace

std::size_t RowGroups::count() const {
  // kNone + 1 is 0, which lets the loop be vectorised.
  std::uint16_t groups = 1;
  for (const std::uint16_t group : of_row) groups = std::max(groups, static_cast<std::uint16_t>(group + 1));
  return groups;
}

void Standardiser::Moments::add(std::span<const float> row) {
  if (is_zero(row)) return;
  squares += kernels::add_to_sums(row, sum.data());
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
  fit(total_of(std::move(sums)), kFloatSpread);
}

Standardiser::Sums Standardiser::sums_of(std::size_t groups, std::size_t width, std::size_t items,
                                         absl::FunctionRef<void(std::size_t, std::size_t, Sums&)> show) {
  std::vector<Sums> sums(partial_sum_count(groups, items), no_rows(groups, width));
  parallel_for(sums.size(), [&](std::size_t part) {
    show(part * items / sums.size(), (part + 1) * items / sums.size(), sums[part]);
  });
  return total_of(std::move(sums));
}

Standardiser::Standardiser(Sums sums, Collective* ranks) {
  if (ranks != nullptr) {
    std::vector<double> numbers;
    for (const Moments& own : sums) {
      numbers.insert(numbers.end(), {own.squares, own.count});
      numbers.insert(numbers.end(), own.sum.begin(), own.sum.end());
    }
    add_up(ranks, std::span(numbers));
    const double* next = numbers.data();
    for (Moments& total : sums) {
      total.squares = *next++;
      total.count = *next++;
      for (double& sum : total.sum) sum = *next++;
    }
  }
  fit(sums, kBfloat16Spread);
}

std::uint64_t Standardiser::bytes(std::size_t groups, std::size_t width, std::size_t items) {
  return (partial_sum_count(groups, items) + 1) * groups * (width * sizeof(double) + sizeof(Moments));
}

void Standardiser::fit(const Sums& totals, double least_spread) {
  means_ = Matrix(totals.size(), totals.front().sum.size());
  scales_.resize(totals.size());
  for (std::size_t group = 0; group < totals.size(); ++group) {
    const Moments& total = totals[group];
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

void Standardiser::apply(std::span<float> row, std::size_t group, std::size_t first_column) const {
  if (group == RowGroups::kNone || is_zero(row)) return;
  kernels::centre_and_scale(row, &means_.row(group)[first_column], scales_[group]);
}

void standardise(TallMatrix& matrix, RowGroups groups) {
  const std::size_t width = matrix.columns();
  const auto show = [&](std::size_t own_begin, std::size_t own_end, Standardiser::Sums& sums) {
    matrix.share().for_own(
        own_begin, own_end, TallMatrix::kCachedRows, [&](std::size_t begin, std::size_t end) {
          const std::span<float> rows = thread_scratch(Scratch::kOperand, (end - begin) * width);
          matrix.read(begin, rows);
          for (std::size_t index = begin; index < end; ++index) {
            if (groups[index] != RowGroups::kNone)
              sums[groups[index]].add(rows.subspan((index - begin) * width, width));
          }
        });
  };
  const Standardiser standardiser(
      Standardiser::sums_of(groups.count(), width, matrix.share().own_count(), show), matrix.ranks());
  matrix.edit_rows([&](std::size_t index, std::span<float> row) { standardiser.apply(row, groups[index]); });
}

}  // namespace amble
