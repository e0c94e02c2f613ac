#include "search/inverted_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/memory.h"
#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kSamplesPerCentre = 64;
constexpr int kIterations = 8;
constexpr std::size_t kTestQueries = 256;
/// Leaves room for the sample's error above the .95 that the documentation promises.
constexpr double kRecall = 0.975;

/// For each node, the centre of highest cosine.
std::vector<std::uint32_t> nearest_centres(const Matrix& vectors, std::span<const NodeIndex> nodes,
                                           const Matrix& centres, const Control& control) {
  const RowProducts to_centres(centres);
  std::vector<std::uint32_t> nearest(nodes.size());
  std::vector<Array<float>> scratch(worker_count());
  parallel_blocks(nodes.size(), RowProducts::kBatch, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    std::vector<const float*> rows;
    for (const NodeIndex node : nodes.subspan(begin, end - begin)) rows.push_back(vectors.row(node).data());
    Array<float>& products = scratch[worker_index()];
    to_centres.of(rows, products);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto scores = std::span(products).subspan(row * to_centres.stride(), centres.rows());
      nearest[begin + row] = static_cast<std::uint32_t>(std::ranges::max_element(scores) - scores.begin());
    }
  });
  return nearest;
}

Matrix find_centres(const Search& search, const Control& control) {
  const Matrix& vectors = search.vectors;
  Matrix centres(static_cast<std::size_t>(std::sqrt(search.candidates.size())), vectors.columns());
  Random random;
  std::vector<NodeIndex> sample(centres.rows() * kSamplesPerCentre);
  for (NodeIndex& node : sample) node = search.candidates[random.below(search.candidates.size())];
  for (std::size_t centre = 0; centre < centres.rows(); ++centre) {
    normalize(vectors.row(sample[centre]), centres.row(centre));
  }
  std::vector<float> unit(vectors.columns());
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const std::vector<std::uint32_t> nearest = nearest_centres(vectors, sample, centres, control);
    // Counting the old centre as a member keeps one that has no others.
    Matrix sums = centres.copy();
    for (std::size_t index = 0; index < sample.size(); ++index) {
      normalize(vectors.row(sample[index]), unit);
      kernels::add_scaled(unit.data(), 1, unit.size(), sums.row(nearest[index]).data());
    }
    for (std::size_t centre = 0; centre < centres.rows(); ++centre)
      normalize(sums.row(centre), centres.row(centre));
  }
  return centres;
}

/// Calls visit(row, scores) with the products of each row of `units` with the centres.
void for_each_row(const Matrix& units, const RowProducts& to_centres, const auto& visit) {
  Array<float> products;
  std::vector<const float*> rows;
  for (std::size_t first = 0; first < units.rows(); first += rows.size()) {
    rows.resize(std::min(RowProducts::kBatch, units.rows() - first));
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = units.row(first + row).data();
    to_centres.of(rows, products);
    for (std::size_t row = 0; row < rows.size(); ++row)
      visit(first + row, &products[row * to_centres.stride()]);
  }
}

}  // namespace

InvertedFile::InvertedFile(const Search& search, std::span<const std::size_t> queries, const Control& control)
    : search_(search), control_(control), centres_(find_centres(search, control)), to_centres_(centres_) {
  const std::vector<std::uint32_t> lists =
      nearest_centres(search.vectors, search.candidates, centres_, control);
  fill_panels(lists);
  probes_ = probes_needed(queries, lists);
  control.note(fmt::format("Searching an approximate index, in {} of its {} lists; --exact scans every node",
                           probes_, centres_.rows()));
}

void InvertedFile::fill_panels(std::span<const std::uint32_t> lists) {
  std::vector<std::size_t> filled(centres_.rows());
  for (const std::uint32_t list : lists) ++filled[list];
  first_panels_ = {0};
  for (std::size_t& size : filled) {
    first_panels_.push_back(first_panels_.back() + (std::exchange(size, 0) + kPanelWidth - 1) / kPanelWidth);
  }
  members_.assign(first_panels_.back() * kPanelWidth, kNoNode);
  for (std::size_t index = 0; index < lists.size(); ++index) {
    members_[first_panels_[lists[index]] * kPanelWidth + filled[lists[index]]++] = search_.candidates[index];
  }
  const std::size_t dimensions = centres_.columns();
  require_memory(members_.size() * dimensions * sizeof(float), "the search index (--exact needs none)");
  panels_ = Matrix(first_panels_.back(), dimensions * kPanelWidth);
  parallel_for(panels_.rows(), [&](std::size_t panel) {
    std::vector<float> unit(dimensions);
    for (std::size_t column = 0; column < kPanelWidth; ++column) {
      const NodeIndex node = members_[panel * kPanelWidth + column];
      if (node == kNoNode) break;
      normalize(search_.vectors.row(node), unit);
      for (std::size_t at = 0; at < dimensions; ++at)
        panels_.row(panel)[at * kPanelWidth + column] = unit[at];
    }
  });
}

std::size_t InvertedFile::probes_needed(std::span<const std::size_t> queries,
                                        std::span<const std::uint32_t> lists) const {
  std::vector<std::size_t> tests(std::min(kTestQueries, queries.size()));
  for (std::size_t test = 0; test < tests.size(); ++test)
    tests[test] = queries[test * queries.size() / tests.size()];
  std::vector<std::vector<Neighbour>> truths(tests.size());
  scan_candidates(search_, tests, control_, [&](std::size_t query, std::vector<Neighbour> nearest) {
    truths[static_cast<std::size_t>(std::ranges::lower_bound(tests, query) - tests.begin())] =
        std::move(nearest);
  });
  std::vector<std::uint32_t> list_of_node(search_.vectors.rows());
  for (std::size_t index = 0; index < lists.size(); ++index)
    list_of_node[search_.candidates[index]] = lists[index];

  // For each true neighbour, how many lists its query would have to scan.
  std::vector<std::size_t> depths = {1};
  for_each_row(unit_queries(search_, tests), to_centres_, [&](std::size_t test, const float* scores) {
    for (const Neighbour& neighbour : truths[test]) {
      const float own = scores[list_of_node[neighbour.node]];
      depths.push_back(static_cast<std::size_t>(
          std::count_if(scores, scores + centres_.rows(), [own](float score) { return score >= own; })));
    }
  });
  std::ranges::sort(depths);
  return std::max<std::size_t>(
      1, depths[static_cast<std::size_t>(kRecall * static_cast<double>(depths.size()))]);
}

std::vector<std::vector<std::uint32_t>> InvertedFile::visitors_of_lists(const Matrix& units) const {
  std::vector<std::vector<std::uint32_t>> visitors(centres_.rows());
  for_each_row(units, to_centres_, [&](std::size_t row, const float* scores) {
    Best lists(probes_);
    for (NodeIndex list = 0; list < centres_.rows(); ++list) lists.offer({list, scores[list]});
    for (const Neighbour& list : std::move(lists).sorted())
      visitors[list.node].push_back(static_cast<std::uint32_t>(row));
  });
  return visitors;
}

void InvertedFile::offer(std::size_t panel, const float* scores, std::size_t query, Best& best) const {
  const float bar = best.bar();
  int hits = 0;
  for (std::size_t column = 0; column < kPanelWidth; ++column) hits += scores[column] >= bar ? 1 : 0;
  if (hits == 0) return;
  for (std::size_t column = 0; column < kPanelWidth; ++column) {
    if (scores[column] < best.bar()) continue;
    const NodeIndex node = members_[panel * kPanelWidth + column];
    if (node != kNoNode && search_.allows(query, node)) best.offer({node, scores[column]});
  }
}

void InvertedFile::probe(std::span<const std::size_t> queries, Found found) const {
  const Matrix units = unit_queries(search_, queries);
  const auto visitors = visitors_of_lists(units);
  std::vector<Best> best(queries.size(), Best(search_.k));
  Matrix scores(RowProducts::kBatch, kPanelWidth);
  std::vector<float*> outputs(scores.rows());
  for (std::size_t row = 0; row < scores.rows(); ++row) outputs[row] = scores.row(row).data();
  std::vector<const float*> inputs;
  for (std::size_t list = 0; list < visitors.size(); ++list) {
    control_.throw_if_cancelled();
    for (std::span rows = visitors[list]; !rows.empty(); rows = rows.subspan(inputs.size())) {
      inputs.resize(std::min(rows.size(), scores.rows()));
      for (std::size_t at = 0; at < inputs.size(); ++at) inputs[at] = units.row(rows[at]).data();
      for (std::size_t panel = first_panels_[list]; panel < first_panels_[list + 1]; ++panel) {
        kernels::multiply_rows(inputs, panels_.row(panel).data(), units.columns(), kPanelWidth,
                               outputs.data(), kernels::Write::kReplace);
        for (std::size_t at = 0; at < inputs.size(); ++at)
          offer(panel, outputs[at], queries[rows[at]], best[rows[at]]);
      }
    }
  }
  for (std::size_t row = 0; row < queries.size(); ++row) found(queries[row], std::move(best[row]).sorted());
}

}  // namespace amble
