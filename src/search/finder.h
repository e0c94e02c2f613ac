#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/best.h"
#include "search/nearest.h"
#include "search/panels.h"

namespace amble {

/// Finds the best candidates for some queries of a search, among those that it is shown. It sifts them by
/// 16-bit products, and works out the cosines of all that rounding could have put among the k best. So the
/// result is that of exact arithmetic. For one thread.
class Finder {
 public:
  /// `search` and `queries` must outlive this. A row, below, is an index into `queries`.
  Finder(const Search& search, std::span<const std::size_t> queries);
  Finder(const Finder&) = delete;
  Finder& operator=(const Finder&) = delete;

  /// Shows the panels [first, end) to these rows, or to all.
  void scan(const Panels& panels, std::size_t first, std::size_t end, std::span<const std::uint32_t> rows);
  void scan(const Panels& panels, std::size_t first, std::size_t end) { scan(panels, first, end, all_rows_); }
  /// Shows nodes that have no panels to all rows.
  void scan(std::span<const NodeIndex> nodes);

  /// The best that the row has seen. Different rows may be asked for by different threads at once.
  Best& best(std::size_t row);

 private:
  struct Rough {
    std::int32_t product;
    NodeIndex node;
  };
  struct Shortlist {
    /// A heap of the k highest products, with the lowest on top.
    std::vector<std::int32_t> highest;
    /// Those whose cosines have not been worked out.
    std::vector<Rough> waiting;
    Best settled;
  };

  void note(std::size_t row, Rough rough);
  float cosine(std::size_t row, NodeIndex node) const;

  const Search& search_;
  std::span<const std::size_t> queries_;
  /// How far rounding can move the difference of two products.
  std::int32_t slack_;
  Matrix units_;
  Array<std::int16_t> rounded_;
  std::vector<kernels::Probe> probes_;
  std::vector<Shortlist> shortlists_;
  std::vector<std::uint32_t> all_rows_;
  std::vector<kernels::Hit> hits_;
  Panels passing_;
};

}  // namespace amble
