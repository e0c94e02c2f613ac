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

  Standardiser(const RowSource& table, RowGroups groups, const Control& control);
  /// For rows that are worked out from so many items. `show` adds an item's rows to their groups' moments, on
  /// any thread.
  Standardiser(std::size_t groups, std::size_t width, std::size_t items,
               absl::FunctionRef<void(std::size_t item, std::span<Moments>)> show);

  /// The most that the second constructor holds.
  static std::uint64_t bytes(std::size_t groups, std::size_t width, std::size_t items);

  void apply(std::span<float> row, std::size_t group) const;

 private:
  using Sums = std::vector<Moments>;
  /// `least_spread` is the share of their mean square by which rows must differ to count as different.
  void fit(std::span<Sums> partial_sums, double least_spread);

  Matrix means_;
  std::vector<float> scales_;
};

/// Standardises each group of rows in place.
void standardise(TallMatrix& matrix, RowGroups groups = {});

}  // namespace amble
