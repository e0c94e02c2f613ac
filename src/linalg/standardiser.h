#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/matrix.h"
#include "base/row_source.h"
#include "linalg/tall_matrix.h"

namespace amble {

/// Which group each row of a matrix is in.
struct RowGroups {
  /// A row of this group is left as it is.
  static constexpr std::uint16_t kNone = 0xFFFF;

  /// Empty if all rows are in group 0.
  std::span<const std::uint16_t> of_row;

  std::size_t operator[](std::size_t row) const { return of_row.empty() ? 0 : of_row[row]; }
  std::size_t count() const;
};

/// Centres the rows of each of some groups, and scales them to a mean squared length of 1. A row of zeros
/// counts as unknown: it takes no part, and stays zero. A group whose rows are all alike is not centred,
/// since that would leave nothing of them.
class Standardiser {
 public:
  /// The sums over one group's rows.
  struct alignas(64) Moments {
    std::vector<double> sum;
    double squares = 0;
    double count = 0;

    void add(std::span<const float> row);
    void add(const Moments& other);
  };

  /// One for each group.
  using Sums = std::vector<Moments>;

  /// The sums of rows that are worked out from so many items. `show` adds those of some items, on any thread.
  static Sums sums_of(std::size_t groups, std::size_t width, std::size_t items,
                      absl::FunctionRef<void(std::size_t begin, std::size_t end, Sums&)> show);
  /// The most that this holds.
  static std::uint64_t bytes(std::size_t groups, std::size_t width, std::size_t items);

  Standardiser(const RowSource& table, RowGroups groups, const Control& control);
  /// For rows that were rounded to bfloat16. Each rank gives its part of the sums.
  Standardiser(Sums sums, Collective* ranks);

  /// The row may be a piece of one, from this column on.
  void apply(std::span<float> row, std::size_t group, std::size_t first_column = 0) const;

 private:
  /// `least_spread` is the share of their mean square by which rows must differ to count as different.
  void fit(const Sums& totals, double least_spread);

  Matrix means_;
  std::vector<float> scales_;
};

/// Standardises each group of rows in place.
void standardise(TallMatrix& matrix, RowGroups groups = {});

}  // namespace amble
