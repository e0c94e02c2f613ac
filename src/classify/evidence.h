#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "eval/labelled.h"
#include "linalg/conditional_logit.h"
#include "linalg/random_walk.h"

namespace amble {

/// What speaks for a node's having a label:
///   kCloseFit, kSmoothFit  ridge regression on the unit vectors, with a weak and a strong penalty
///   kSpread                the log of its chance by kSmoothFit, after personalised PageRank along the links
///   kNeighbours            how much more common it is among the known nodes within two links than among all
///   kFrequency             the log of its share of the known nodes
///   kIntercept             1
enum Signal : std::uint8_t { kCloseFit, kSmoothFit, kSpread, kNeighbours, kFrequency, kIntercept };

/// The walk along a graph's links in both directions, which stays put at a node without any. Nothing if there
/// are no links.
std::optional<RandomWalk> walk_along_links(const Graph& graph);

/// The signals for every node and label, as learnt from some labelled nodes. For use inside with_threads().
class Evidence {
 public:
  /// The fits are scaled to a mean square of 1 over `peers`, so that weights for the signals carry over
  /// to evidence from more nodes.
  Evidence(const Matrix& vectors, const std::optional<RandomWalk>& walk, std::span<const LabelledNode> known,
           std::size_t labels, std::span<const NodeIndex> peers, const Control& control);

  static std::uint64_t bytes(std::uint64_t nodes, std::uint64_t labels);

  /// The label's share of the known nodes.
  float share(std::uint32_t label) const { return shares_[label]; }
  bool has_seen(std::uint32_t label) const { return share(label) > 0; }
  /// One for each label.
  std::vector<LogitFeatures> of(NodeIndex node) const;

 private:
  void fit(const Matrix& vectors, std::span<const LabelledNode> known, const Control& control);
  void rescale(std::span<const NodeIndex> peers);
  void spread(const std::optional<RandomWalk>& walk, std::span<const LabelledNode> known,
              const Control& control);

  /// Each label's share of the known nodes.
  std::vector<float> shares_;
  /// For each signal before kFrequency, a row for each node and a column for each label.
  std::array<TallMatrix, kFrequency> tables_;
};

}  // namespace amble
