#include "search/scanner.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/simd.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

constexpr std::size_t kRowsAtOnce = 32;
/// Quantizing a candidate costs as much as this many float cosines, so fewer queries go without the filter.
constexpr std::size_t kFewRows = 3;
/// The unscored are reranked when they number 2 k and this many. It bounds the memory where scores are near
/// equal.
constexpr std::size_t kMostUnscored = 128;

std::int32_t rounding_margin(std::size_t dimensions) {
  // With S = kUnitScale, rounding moves a vector of length S by at most sqrt(d) / 2, and so a product by
  // S sqrt(d). The rest allows for the rounding of floats.
  const auto count = static_cast<double>(dimensions);
  const double error =
      1.05 * kUnitScale * std::sqrt(count) + float_cosine_error(dimensions) * kUnitScale * kUnitScale;
  return static_cast<std::int32_t>(2 * error);
}

/// In a heap with the lowest on top.
void replace_top(std::span<std::int32_t> heap, std::int32_t value) {
  std::size_t at = 0;
  for (std::size_t child = 1; child < heap.size(); child = 2 * at + 1) {
    child += static_cast<std::size_t>(heap[std::min(child + 1, heap.size() - 1)] < heap[child]);
    if (value <= heap[child]) break;
    heap[at] = heap[child];
    at = child;
  }
  heap[at] = value;
}

}  // namespace

Scanner::Scanner(const Search& search, std::span<const std::size_t> queries)
    : search_(search),
      queries_(queries),
      rounding_margin_(rounding_margin(search.vectors.columns())),
      units_(queries.size(), search.vectors.columns()),
      quantized_(queries.size() * (units_.columns() + units_.columns() % 2)),
      shortlists_(queries.size(), {{}, {}, TopK(search.k)}),
      all_rows_(queries.size()),
      hits_(std::min(kRowsAtOnce, queries.size()) * kPanelWidth),
      scratch_panel_({kNoNode}, units_.columns()) {
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
  const std::size_t width = quantized_.size() / queries.size();
  for (std::size_t row = 0; row < queries.size(); ++row) {
    const auto quantized = std::span(quantized_).subspan(row * width, width);
    normalise({search.queries[queries[row]], units_.columns()}, units_.row(row));
    quantize(units_.row(row), quantized);
    probes_.push_back({quantized.data(), std::numeric_limits<std::int32_t>::min()});
  }
}

void Scanner::scan(const Panels& panels, std::size_t first, std::size_t end,
                   std::span<const std::uint32_t> rows) {
  const std::size_t pairs = (units_.columns() + 1) / 2;
  for (std::size_t panel = first; panel < end; ++panel) {
    for (std::size_t row = 0; row < rows.size(); row += kRowsAtOnce) {
      const auto some = rows.subspan(row, std::min(kRowsAtOnce, rows.size() - row));
      const std::size_t count =
          kernels::find_hits(probes_.data(), some, panels.values(panel), pairs, hits_.data());
      for (const kernels::Hit& hit : std::span(hits_).first(count)) {
        if (hit.product >= probes_[hit.probe].bar)
          shortlist(hit.probe, {hit.product, panels.member(panel, hit.column)});
      }
    }
  }
}

void Scanner::scan(std::span<const NodeIndex> nodes) {
  if (queries_.size() > kFewRows) {
    for (std::size_t first = 0; first < nodes.size(); first += kPanelWidth) {
      scratch_panel_.refill(search_.vectors, 0,
                            nodes.subspan(first, std::min(kPanelWidth, nodes.size() - first)));
      scan(scratch_panel_, 0, 1);
    }
    return;
  }
  for (const NodeIndex node : nodes) {
    for (std::size_t row = 0; row < queries_.size(); ++row) {
      TopK& scored = shortlists_[row].scored;
      const float score = cosine(row, node);
      if (score >= scored.threshold() && search_.allows(queries_[row], node)) scored.offer({node, score});
    }
  }
}

inline void Scanner::shortlist(std::size_t row, Candidate candidate) {
  if (candidate.node == kNoNode || !search_.allows(queries_[row], candidate.node)) return;
  auto& [highest, unscored, scored] = shortlists_[row];
  if (highest.size() < search_.k) {
    if (highest.empty()) {
      highest.reserve(std::min(search_.k, kMostUnscored));
      unscored.reserve(kMostUnscored);
    }
    highest.push_back(candidate.product);
    if (highest.size() == search_.k) std::ranges::make_heap(highest, std::greater());
  } else if (candidate.product > highest.front()) {
    replace_top(highest, candidate.product);
  }
  if (highest.size() == search_.k) probes_[row].bar = highest.front() - rounding_margin_;
  unscored.push_back(candidate);
  if (unscored.size() >= 2 * search_.k + kMostUnscored) best(row);
}

TopK& Scanner::best(std::size_t row) {
  Shortlist& list = shortlists_[row];
  std::size_t kept = 0;
  for (const Candidate candidate : list.unscored) {
    list.unscored[kept] = candidate;
    kept += static_cast<std::size_t>(candidate.product >= probes_[row].bar);
  }
  list.unscored.resize(kept);
  for (const Candidate candidate : list.unscored)
    kernels::prefetch_row(search_.vectors.row(candidate.node).data(), units_.columns());
  for (const Candidate candidate : list.unscored)
    list.scored.offer({candidate.node, cosine(row, candidate.node)});
  list.unscored.clear();
  return list.scored;
}

float Scanner::cosine(std::size_t row, NodeIndex node) const {
  return cosine_with(units_.row(row), search_.vectors.row(node));
}

}  // namespace amble
