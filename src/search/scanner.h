#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "search/nearest.h"
#include "search/panels.h"
#include "search/top_k.h"

namespace amble {

/// Exact top-k search for some queries, over the candidates that it scans. It filters them by products of
/// vectors quantized to 16 bits, and reranks by the float cosine all that are within the rounding error of
/// the k-th. So quantization never changes the result. For one thread.
class Scanner {
 public:
  /// `search` and `queries` must outlive this. A row, below, is an index into `queries`.
  Scanner(const Search& search, std::span<const std::size_t> queries);
  Scanner(const Scanner&) = delete;
  Scanner& operator=(const Scanner&) = delete;

  /// Scans the panels [first, end) for these rows, or for all.
  void scan(const Panels& panels, std::size_t first, std::size_t end, std::span<const std::uint32_t> rows);
  void scan(const Panels& panels, std::size_t first, std::size_t end) { scan(panels, first, end, all_rows_); }
  /// Scans nodes that are not in panels yet, for all rows.
  void scan(std::span<const NodeIndex> nodes);

  /// The best that the row has seen. Different rows may be asked for by different threads at once.
  TopK& best(std::size_t row);

 private:
  struct Candidate {
    std::int32_t product;
    NodeIndex node;
  };
  struct Shortlist {
    /// A heap of the k highest products, with the lowest on top.
    std::vector<std::int32_t> highest;
    /// Candidates that passed the filter and await their float cosine.
    std::vector<Candidate> unscored;
    TopK scored;
  };

  void shortlist(std::size_t row, Candidate candidate);
  float cosine(std::size_t row, NodeIndex node) const;

  const Search& search_;
  std::span<const std::size_t> queries_;
  /// How far rounding can move the difference of two products.
  std::int32_t rounding_margin_;
  Matrix units_;
  Array<std::int16_t> quantized_;
  std::vector<kernels::Probe> probes_;
  std::vector<Shortlist> shortlists_;
  std::vector<std::uint32_t> all_rows_;
  std::vector<kernels::Hit> hits_;
  Panels scratch_panel_;
};

}  // namespace amble
