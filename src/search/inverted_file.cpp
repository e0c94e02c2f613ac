#include "search/inverted_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/compose.h"
#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/normalise.h"
#include "search/scanner.h"

namespace amble {
namespace {

constexpr std::size_t kSamplesPerCentre = 64;
constexpr int kIterations = 8;
constexpr std::size_t kRowsAssignedAtOnce = 256;
constexpr std::size_t kSampledQueries = 256;
/// Leaves room for the sample's error above the .95 that the documentation promises.
constexpr double kRecall = 0.975;

template <class Index>
std::vector<Index> first_indices(std::size_t count) {
  std::vector<Index> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Panels panels_of(const Matrix& centres) {
  return Panels::of(centres, first_indices<NodeIndex>(centres.rows()));
}

/// For each row, the k centres of highest cosine. On the calling thread.
void find_centres_of(std::span<const float* const> rows, const Matrix& centres, const Panels& panels,
                     std::size_t k, const Control& control, OnResult found) {
  const auto any = [](std::size_t /*row*/, NodeIndex /*centre*/) { return true; };
  const Search search{centres, {}, rows, k, any, &panels};
  const auto all = first_indices<std::size_t>(rows.size());
  for (std::size_t first = 0; first < rows.size(); first += kRowsAssignedAtOnce) {
    scan_panels(search, std::span(all).subspan(first, std::min(kRowsAssignedAtOnce, rows.size() - first)),
                control, found);
  }
}

std::vector<std::uint32_t> nearest_centres(const Matrix& vectors, std::span<const NodeIndex> nodes,
                                           const Matrix& centres, const Panels& panels,
                                           const Control& control) {
  std::vector<std::uint32_t> nearest(nodes.size());
  parallel_blocks(nodes.size(), kRowsAssignedAtOnce, [&](std::size_t begin, std::size_t end) {
    std::vector<const float*> rows;
    for (const NodeIndex node : nodes.subspan(begin, end - begin)) rows.push_back(vectors.row(node).data());
    find_centres_of(
        rows, centres, panels, 1, control,
        [&](std::size_t row, const std::vector<Neighbour>& best) { nearest[begin + row] = best[0].node; });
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
    normalise(vectors.row(sample[centre]), centres.row(centre));
  }
  std::vector<float> unit(vectors.columns());
  for (int iteration = 0; iteration < kIterations; ++iteration) {
    const std::vector<std::uint32_t> nearest =
        nearest_centres(vectors, sample, centres, panels_of(centres), control);
    // Counting the old centre as a member keeps one that has no others.
    Matrix sums = centres.copy();
    for (std::size_t index = 0; index < sample.size(); ++index) {
      normalise(vectors.row(sample[index]), unit);
      kernels::add_scaled(unit.data(), 1, unit.size(), sums.row(nearest[index]).data());
    }
    for (std::size_t centre = 0; centre < centres.rows(); ++centre)
      normalise(sums.row(centre), centres.row(centre));
  }
  return centres;
}

}  // namespace

InvertedFile::InvertedFile(const Search& search, std::span<const std::size_t> queries, const Control& control)
    : search_(search),
      control_(control),
      centres_(find_centres(search, control)),
      centre_panels_(panels_of(centres_)),
      lists_(nearest_centres(search.vectors, search.candidates, centres_, centre_panels_, control)),
      panels_(Panels::of(search.vectors, lay_out_lists())),
      nprobe_(nprobe_for_recall(queries)) {
  control.note(compose("Searching an approximate index, in {} of its {} lists; {} scans every node", nprobe_,
                       centres_.rows(), mention("exact", true)));
}

std::vector<NodeIndex> InvertedFile::lay_out_lists() {
  std::vector<std::size_t> filled(centres_.rows());
  for (const std::uint32_t list : lists_) ++filled[list];
  first_panels_ = {0};
  for (std::size_t& size : filled) {
    first_panels_.push_back(first_panels_.back() + (std::exchange(size, 0) + kPanelWidth - 1) / kPanelWidth);
  }
  std::vector<NodeIndex> members(first_panels_.back() * kPanelWidth, kNoNode);
  for (std::size_t index = 0; index < lists_.size(); ++index) {
    members[first_panels_[lists_[index]] * kPanelWidth + filled[lists_[index]]++] = search_.candidates[index];
  }
  return members;
}

std::size_t InvertedFile::nprobe_for_recall(std::span<const std::size_t> queries) const {
  std::vector<std::size_t> sample(std::min(kSampledQueries, queries.size()));
  for (std::size_t index = 0; index < sample.size(); ++index)
    sample[index] = queries[index * queries.size() / sample.size()];
  std::vector<std::uint32_t> list_of_node(search_.vectors.rows());
  for (std::size_t index = 0; index < lists_.size(); ++index)
    list_of_node[search_.candidates[index]] = lists_[index];

  // For each true neighbour, how many lists its query would have to scan.
  std::vector<std::vector<std::size_t>> list_ranks(sample.size());
  Search exact = search_;
  exact.panels = &panels_;
  scan_candidates(
      exact, sample, control_, [&](std::size_t query, const std::vector<Neighbour>& true_neighbours) {
        std::vector<float> unit(centres_.columns());
        normalise({search_.queries[query], unit.size()}, unit);
        std::vector<float> scores(centres_.rows());
        for (std::size_t list = 0; list < scores.size(); ++list) {
          scores[list] = kernels::dot(unit.data(), centres_.row(list).data(), unit.size());
        }
        for (const Neighbour& neighbour : true_neighbours) {
          const float own = scores[list_of_node[neighbour.node]];
          list_ranks[static_cast<std::size_t>(std::ranges::lower_bound(sample, query) - sample.begin())]
              .push_back(static_cast<std::size_t>(
                  std::ranges::count_if(scores, [own](float score) { return score >= own; })));
        }
      });
  std::vector<std::size_t> depths = {1};
  for (const std::vector<std::size_t>& some : list_ranks)
    depths.insert(depths.end(), some.begin(), some.end());
  std::ranges::sort(depths);
  return std::max<std::size_t>(
      1, depths[static_cast<std::size_t>(kRecall * static_cast<double>(depths.size()))]);
}

void InvertedFile::probe(std::span<const std::size_t> queries, OnResult found) const {
  std::vector<const float*> rows(queries.size());
  std::ranges::transform(queries, rows.begin(), [&](std::size_t query) { return search_.queries[query]; });
  // Every query scans its nearest list first. That raises its threshold, and the other lists then yield few
  // hits.
  const std::size_t lists = centres_.rows();
  std::vector<std::vector<std::uint32_t>> queries_of_list(2 * lists);
  find_centres_of(rows, centres_, centre_panels_, nprobe_, control_,
                  [&](std::size_t row, const std::vector<Neighbour>& nearest) {
                    for (std::size_t rank = 0; rank < nearest.size(); ++rank) {
                      queries_of_list[nearest[rank].node + (rank > 0 ? lists : 0)].push_back(
                          static_cast<std::uint32_t>(row));
                    }
                  });
  Scanner scanner(search_, queries);
  for (std::size_t visit = 0; visit < queries_of_list.size(); ++visit) {
    control_.throw_if_cancelled();
    scanner.scan(panels_, first_panels_[visit % lists], first_panels_[visit % lists + 1],
                 queries_of_list[visit]);
  }
  for (std::size_t row = 0; row < queries.size(); ++row)
    found(queries[row], std::move(scanner.best(row)).sorted());
}

}  // namespace amble
