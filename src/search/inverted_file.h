#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/best.h"
#include "search/nearest.h"
#include "search/row_products.h"

namespace amble {

/// An approximate index: the candidates in about sqrt(n) lists around the centres of spherical k-means. A
/// query scans the lists of its nearest centres, as many as held nearly all the true neighbours of a sample
/// of the queries. Vectors without clusters therefore cost time, not recall.
class InvertedFile {
 public:
  /// `search` and `control` must outlive this. `queries` are those that will be asked, and not empty.
  InvertedFile(const Search& search, std::span<const std::size_t> queries, const Control& control);

  /// On the calling thread; several may call at once. A query may find fewer than k.
  void probe(std::span<const std::size_t> queries, Found found) const;

 private:
  /// How many candidates lie side by side, transposed, in one panel: what the first-level cache holds.
  static constexpr std::size_t kPanelWidth = 64;

  void fill_panels(std::span<const std::uint32_t> lists);
  std::size_t probes_needed(std::span<const std::size_t> queries, std::span<const std::uint32_t> lists) const;
  /// For each list, the rows of `units` that scan it.
  std::vector<std::vector<std::uint32_t>> visitors_of_lists(const Matrix& units) const;
  void offer(std::size_t panel, const float* scores, std::size_t query, Best& best) const;

  const Search& search_;
  const Control& control_;
  Matrix centres_;
  RowProducts to_centres_;
  /// List i has the panels [first_panels_[i], first_panels_[i + 1]).
  std::vector<std::size_t> first_panels_;
  /// A row for each panel: dimensions x kPanelWidth.
  Matrix panels_;
  /// The node in each column of each panel; kNoNode in a list's padding.
  std::vector<NodeIndex> members_;
  std::size_t probes_ = 1;
};

}  // namespace amble
