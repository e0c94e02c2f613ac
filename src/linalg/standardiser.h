#pragma once

#include <absl/functional/function_ref.h>

#include <span>
#include <vector>

#include "amble/control.h"
#include "amble/graph.h"
#include "amble/matrix.h"
#include "base/row_source.h"

namespace amble {

/// Centres the rows of each of some groups, and scales them to a mean squared length of 1. A row of zeros
/// counts as unknown: it takes no part, and stays zero.
class Standardiser {
 public:
  Standardiser(std::size_t groups, std::size_t width);
  /// Has seen the table, whose row i is in group kinds[i], or in group 0 if there are no `kinds`.
  Standardiser(const RowSource& table, std::span<const TypeIndex> kinds, const Control& control = {});
  /// Has seen the rows that `show` shows for each of so many items, from any thread. It is yet to settle.
  static Standardiser in_parallel(std::size_t groups, std::size_t width, std::size_t items,
                                  absl::FunctionRef<void(std::size_t item, Standardiser&)> show);

  void see(std::span<const float> row, std::size_t group);
  /// To be called between the last see() and the first add(). Rows whose spread is a smaller share of their
  /// mean square count as all alike.
  void settle(double least_spread = 1e-6);
  /// to += weight * the standardised row
  void add(std::span<const float> row, std::size_t group, float weight, std::span<float> to) const;

 private:
  struct alignas(64) Sums {
    std::vector<double> rows;
    double squares = 0;
    double count = 0;

    void see(std::span<const float> row);
    void add(const Sums& other);
  };
  std::vector<Sums> sums_;
  Matrix means_;
  std::vector<float> scales_;
};

/// Standardises each kind of row in place, and multiplies by `weight`.
void standardise(Matrix& table, std::span<const TypeIndex> kinds, float weight = 1);

/// These scale a row, or each row, to this length, unless it is zero.
void set_length(std::span<float> row, float length);
void set_row_lengths(Matrix& table, float length);

/// Each node's type. Where only the links have types, and those keep a few classes of nodes apart, as they do
/// users and items, each node's class. Otherwise empty.
Array<TypeIndex> node_kinds(const Graph& graph);

inline TypeIndex kind_of(std::span<const TypeIndex> kinds, std::size_t node) {
  return kinds.empty() ? TypeIndex{0} : kinds[node];
}

}  // namespace amble
