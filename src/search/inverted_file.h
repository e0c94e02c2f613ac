#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/nearest.h"
#include "search/panels.h"

namespace amble {

/// An inverted file index (IVF): the candidates in about sqrt(n) lists, around the centres of spherical
/// k-means. A query scans the lists of its nprobe nearest centres. nprobe is the least that reaches the
/// wanted recall on a sample of the queries, so vectors without clusters cost time, not recall.
class InvertedFile {
 public:
  /// `search` and `control` must outlive this. `queries` are those that will be asked, and not empty.
  InvertedFile(const Search& search, std::span<const std::size_t> queries, const Control& control);

  /// On the calling thread; several may call at once. A query may find fewer than k.
  void probe(std::span<const std::size_t> queries, OnResult found) const;

 private:
  /// Sets first_panels_, and returns the candidates list by list, each filled up to whole panels.
  std::vector<NodeIndex> lay_out_lists();
  std::size_t nprobe_for_recall(std::span<const std::size_t> queries) const;

  const Search& search_;
  const Control& control_;
  Matrix centres_;
  Panels centre_panels_;
  /// The list of each candidate.
  std::vector<std::uint32_t> lists_;
  /// List i has the panels [first_panels_[i], first_panels_[i + 1]).
  std::vector<std::size_t> first_panels_;
  Panels panels_;
  std::size_t nprobe_;
};

}  // namespace amble
