#include "search/finder.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "kernels/dense.h"
#include "linalg/row_products.h"

namespace amble {
namespace {

constexpr std::size_t kRowsAtOnce = 32;
/// Rounding a candidate to 16 bits costs as much as this many of its cosines.
constexpr std::size_t kFewRows = 3;
/// Beyond twice k. It bounds the memory where many candidates are all but equal.
constexpr std::size_t kMostWaiting = 128;

std::int32_t slack_of(std::size_t dimensions) {
  // Each vector moves by at most half a step in each dimension. The rest is for the rounding of floats.
  const auto count = static_cast<double>(dimensions);
  const double error = 1.05 * kUnitScale * std::sqrt(count) + (count + 100) * 1e-7 * kUnitScale * kUnitScale;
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

Finder::Finder(const Search& search, std::span<const std::size_t> queries)
    : search_(search),
      queries_(queries),
      slack_(slack_of(search.vectors.columns())),
      units_(queries.size(), search.vectors.columns()),
      rounded_(queries.size() * (units_.columns() + units_.columns() % 2)),
      shortlists_(queries.size(), {{}, {}, Best(search.k)}),
      all_rows_(queries.size()),
      hits_(std::min(kRowsAtOnce, queries.size()) * kPanelWidth),
      passing_({kNoNode}, units_.columns()) {
  std::iota(all_rows_.begin(), all_rows_.end(), 0);
  const std::size_t width = rounded_.size() / queries.size();
  for (std::size_t row = 0; row < queries.size(); ++row) {
    const auto rounded = std::span(rounded_).subspan(row * width, width);
    normalize({search.queries[queries[row]], units_.columns()}, units_.row(row));
    round_unit(units_.row(row), rounded);
    probes_.push_back({rounded.data(), std::numeric_limits<std::int32_t>::min()});
  }
}

void Finder::scan(const Panels& panels, std::size_t first, std::size_t end,
                  std::span<const std::uint32_t> rows) {
  const std::size_t pairs = (units_.columns() + 1) / 2;
  for (std::size_t panel = first; panel < end; ++panel) {
    for (std::size_t row = 0; row < rows.size(); row += kRowsAtOnce) {
      const auto some = rows.subspan(row, std::min(kRowsAtOnce, rows.size() - row));
      const std::size_t count =
          kernels::find_hits(probes_.data(), some, panels.values(panel), pairs, hits_.data());
      for (const kernels::Hit& hit : std::span(hits_).first(count)) {
        if (hit.product >= probes_[hit.probe].bar)
          note(hit.probe, {hit.product, panels.member(panel, hit.column)});
      }
    }
  }
}

void Finder::scan(std::span<const NodeIndex> nodes) {
  if (queries_.size() > kFewRows) {
    for (std::size_t first = 0; first < nodes.size(); first += kPanelWidth) {
      passing_.refill(search_.vectors, 0, nodes.subspan(first, std::min(kPanelWidth, nodes.size() - first)));
      scan(passing_, 0, 1);
    }
    return;
  }
  for (const NodeIndex node : nodes) {
    for (std::size_t row = 0; row < queries_.size(); ++row) {
      Best& settled = shortlists_[row].settled;
      const float score = cosine(row, node);
      if (score >= settled.bar() && search_.allows(queries_[row], node)) settled.offer({node, score});
    }
  }
}

inline void Finder::note(std::size_t row, Rough rough) {
  if (rough.node == kNoNode || !search_.allows(queries_[row], rough.node)) return;
  auto& [highest, waiting, settled] = shortlists_[row];
  if (highest.size() < search_.k) {
    if (highest.empty()) {
      highest.reserve(std::min(search_.k, kMostWaiting));
      waiting.reserve(kMostWaiting);
    }
    highest.push_back(rough.product);
    if (highest.size() == search_.k) std::ranges::make_heap(highest, std::greater());
  } else if (rough.product > highest.front()) {
    replace_top(highest, rough.product);
  }
  if (highest.size() == search_.k) probes_[row].bar = highest.front() - slack_;
  waiting.push_back(rough);
  if (waiting.size() >= 2 * search_.k + kMostWaiting) best(row);
}

Best& Finder::best(std::size_t row) {
  Shortlist& list = shortlists_[row];
  std::size_t kept = 0;
  for (const Rough rough : list.waiting) {
    list.waiting[kept] = rough;
    kept += static_cast<std::size_t>(rough.product >= probes_[row].bar);
  }
  list.waiting.resize(kept);
  for (const Rough rough : list.waiting)
    kernels::prefetch_row(search_.vectors.row(rough.node).data(), units_.columns());
  for (const Rough rough : list.waiting) list.settled.offer({rough.node, cosine(row, rough.node)});
  list.waiting.clear();
  return list.settled;
}

float Finder::cosine(std::size_t row, NodeIndex node) const {
  const std::span<const float> vector = search_.vectors.row(node);
  const float* unit = units_.row(row).data();
  const float square = kernels::dot(vector.data(), vector.data(), vector.size());
  if (is_usual_square(square)) return kernels::dot(unit, vector.data(), vector.size()) / std::sqrt(square);
  std::vector<float> scaled(vector.size());
  normalize(vector, scaled);
  return kernels::dot(unit, scaled.data(), vector.size());
}

}  // namespace amble
