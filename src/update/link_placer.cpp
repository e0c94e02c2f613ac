#include "update/link_placer.h"

#include <absl/container/flat_hash_set.h>
#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/ramp.h"
#include "base/threads.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

constexpr std::size_t kMostEdges = 256;
constexpr std::size_t kMostSecondEdges = 24;

// A neighbour with more links says too little of those that share it to be worth the visits.
constexpr std::size_t kMostLinksOfShared = 1024;
constexpr std::size_t kMostPeerVisits = 16384;
// Peers below this share of the greatest weight would hardly move the mean.
constexpr double kLeastPeerWeight = 0.01;
// The pull of the peers, beside the place's own 1, by the share of their weight that rests on two or more
// shared neighbours. In a network without short cycles they are only noise.
constexpr Ramp kOnShortCycles = {0, 0.045};
constexpr double kPeerPull = 0.35;

/// A node two links away. Each shared neighbour gives it a share: 1 over that neighbour's degree.
struct Peer {
  NodeIndex node = kNoNode;
  NodeIndex last_shared = kNoNode;
  double shares = 0;
  /// The square of `shares`, less the squares of its terms.
  double cross_terms = 0;
};

/// None, unless some node is reached through several neighbours.
std::vector<Peer> peers_of(const UndirectedView& adjacency, std::span<const Edge> edges, NodeIndex node) {
  std::vector<Edge> firsts(edges.begin(), edges.end());
  std::ranges::sort(firsts, {}, [&](Edge edge) { return std::pair(adjacency.degree(edge.node), edge.node); });
  std::size_t used = 0;
  std::size_t visits = 0;
  for (; used < firsts.size() && visits < kMostPeerVisits; ++used) {
    if (adjacency.degree(firsts[used].node) > kMostLinksOfShared) break;
    visits += adjacency.degree(firsts[used].node);
  }
  std::vector<Peer> peers;
  peers.reserve(visits);
  absl::flat_hash_map<NodeIndex, std::uint32_t> places;
  places.reserve(visits);
  for (const Edge first : std::span(firsts).first(used)) {
    const std::size_t degree = adjacency.degree(first.node);
    const double share = first.weight / static_cast<double>(degree);
    adjacency.for_sampled_edges(first.node, degree, [&](Edge second) {
      if (second.node == node) return;
      const auto [place, is_new] = places.try_emplace(second.node, peers.size());
      Peer& peer = is_new ? peers.emplace_back(Peer{second.node}) : peers[place->second];
      if (std::exchange(peer.last_shared, first.node) == first.node) return;
      peer.cross_terms += 2 * share * peer.shares;
      peer.shares += share;
    });
  }
  if (std::ranges::none_of(peers, [](const Peer& peer) { return peer.cross_terms > 0; })) peers.clear();
  return peers;
}

Matrix rows_of(const Matrix& matrix, std::span<const std::size_t> rows) {
  Matrix chosen(rows.size(), matrix.columns());
  for (std::size_t at = 0; at < rows.size(); ++at)
    std::ranges::copy(matrix.row(rows[at]), chosen.row(at).begin());
  return chosen;
}

}  // namespace

std::vector<Edge> edges_of(const UndirectedView& adjacency, NodeIndex node) {
  std::vector<Edge> edges;
  edges.reserve(std::min(adjacency.degree(node), kMostEdges));
  adjacency.for_sampled_edges(node, kMostEdges, [&](Edge edge) { edges.push_back(edge); });
  return edges;
}

LinkPlacer::LinkPlacer(const UndirectedView& adjacency, const Matrix& table,
                       std::span<const NodeIndex> examples)
    : adjacency_(adjacency), table_(table), width_(kernels::padded_width(table.columns())) {
  cache_hub_means(examples);
  const std::size_t count = examples.size();
  std::array means = {Matrix(count, 2 * width_), Matrix(count, 2 * width_)};
  Matrix vectors(count, width_);
  parallel_for(count, [&](std::size_t row) {
    add_hop_means(examples[row], edges_of(adjacency, examples[row]), means[0].row(row), means[1].row(row));
    std::ranges::copy(table.row(examples[row]), vectors.row(row).begin());
  });
  std::vector<std::size_t> linked;
  for (std::size_t row = 0; row < count; ++row) {
    if (!is_zero(means[0].row(row))) linked.push_back(row);
  }
  std::array<NeighbourRegression, 2> fits;
  parallel_for(fits.size(), [&](std::size_t index) {
    fits.at(index) = {rows_of(means.at(index), linked), rows_of(vectors, linked)};
  });
  discounts_hubs_ = fits[1].error() < fits[0].error();
  regression_ = std::move(fits.at(discounts_hubs_ ? 1 : 0));
}

bool LinkPlacer::is_known(NodeIndex node, NodeIndex excluded) const {
  return node != excluded && !is_zero(table_.row(node));
}

void LinkPlacer::write_second_mean(NodeIndex first, NodeIndex excluded, std::span<float> mean) const {
  absl::InlinedVector<Edge, kMostSecondEdges> seconds;
  adjacency_.for_sampled_edges(first, kMostSecondEdges, [&](Edge second) {
    kernels::prefetch_row(table_.row(second.node).data(), table_.columns());
    seconds.push_back(second);
  });
  double total = 0;
  for (Edge& second : seconds) total += second.weight *= is_known(second.node, excluded) ? 1.0F : 0.0F;
  if (total == 0) seconds = {{first, 1}};
  std::ranges::fill(mean, 0.0F);
  for (const Edge second : seconds) {
    kernels::add_scaled(table_.row(second.node).data(),
                        total == 0 ? 1 : static_cast<float>(second.weight / total), mean.size(), mean.data());
  }
}

void LinkPlacer::cache_hub_means(std::span<const NodeIndex> examples) {
  absl::flat_hash_set<NodeIndex> met;
  std::vector<NodeIndex> hubs;
  for (const NodeIndex node : examples) {
    adjacency_.for_sampled_edges(node, kMostEdges, [&](Edge edge) {
      if (adjacency_.degree(edge.node) <= kMostSecondEdges || met.insert(edge.node).second) return;
      if (is_known(edge.node, kNoNode) && hub_rows_.try_emplace(edge.node, hubs.size()).second)
        hubs.push_back(edge.node);
    });
  }
  hub_means_ = Matrix(hubs.size(), table_.columns());
  parallel_for(hubs.size(),
               [&](std::size_t row) { write_second_mean(hubs[row], kNoNode, hub_means_.row(row)); });
}

std::span<const float> LinkPlacer::second_mean(NodeIndex first, NodeIndex excluded,
                                               std::span<float> scratch) const {
  const auto hub = hub_rows_.find(first);
  bool cached = hub != hub_rows_.end();
  if (cached)
    adjacency_.for_sampled_edges(first, kMostSecondEdges,
                                 [&](Edge second) { cached &= second.node != excluded; });
  if (cached) return hub_means_.row(hub->second);
  write_second_mean(first, excluded, scratch);
  return scratch;
}

std::size_t LinkPlacer::add_hop_means(NodeIndex node, std::span<const Edge> edges, std::span<float> plain,
                                      std::span<float> discounted) const {
  for (const Edge edge : edges) {
    kernels::prefetch_row(table_.row(edge.node).data(), table_.columns());
    __builtin_prefetch(adjacency_.graph().neighbours(edge.node).data());
  }
  std::vector<Edge> firsts;
  std::ranges::copy_if(edges, std::back_inserter(firsts),
                       [&](Edge edge) { return is_known(edge.node, node); });
  const auto weights_of = [&](Edge edge) {
    return std::array<double, 2>{edge.weight, edge.weight / std::sqrt(adjacency_.degree(edge.node))};
  };
  const std::array means = {plain, discounted};
  std::array<double, 2> totals = {};
  for (const Edge first : firsts)
    std::ranges::transform(totals, weights_of(first), totals.begin(), std::plus());
  std::vector<float> scratch(table_.columns());
  for (const Edge first : firsts) {
    const std::span<const float> second = second_mean(first.node, node, scratch);
    for (std::size_t way = 0; way < means.size(); ++way) {
      const auto share = static_cast<float>(weights_of(first).at(way) / totals.at(way));
      kernels::add_scaled(table_.row(first.node).data(), share, second.size(), means.at(way).data());
      kernels::add_scaled(second.data(), share, second.size(), &means.at(way)[width_]);
    }
  }
  return firsts.size();
}

std::size_t LinkPlacer::place(NodeIndex node, std::span<const Edge> edges, std::span<float> vector,
                              std::span<float> second) const {
  std::vector<float> plain(2 * width_);
  std::vector<float> discounted(2 * width_);
  const std::size_t links = add_hop_means(node, edges, plain, discounted);
  std::copy_n(&plain[width_], second.size(), second.begin());
  if (links > 0) regression_.apply(discounts_hubs_ ? discounted : plain, vector);
  return links;
}

// A peer weighs the square of the chance that a walk from it reaches the node in two steps. A second mean
// counts only the cross terms of that square, which need two shared neighbours.
void LinkPlacer::draw_to_peers(NodeIndex node, std::span<const Edge> edges, std::span<float> vector) const {
  std::vector<Peer> peers = peers_of(adjacency_, edges, node);
  const Graph& graph = adjacency_.graph();
  std::erase_if(peers, [&](const Peer& peer) {
    return graph.type(peer.node) != graph.type(node) || !is_known(peer.node, node);
  });
  std::array<std::vector<double>, 2> weights;
  std::array<double, 2> totals = {};
  for (const Peer& peer : peers) {
    const auto degree = static_cast<double>(adjacency_.degree(peer.node));
    totals[0] += weights[0].emplace_back(peer.shares * peer.shares / (degree * degree));
    totals[1] += weights[1].emplace_back(peer.cross_terms / (degree * degree));
  }
  if (totals[1] == 0) return;
  const float length = length_of(vector);
  for (const std::vector<double>& own : weights) {
    const double most = std::ranges::max(own);
    std::vector<float> mean(table_.columns());
    for (std::size_t at = 0; at < peers.size(); ++at) {
      if (own[at] < kLeastPeerWeight * most) continue;
      kernels::add_scaled(table_.row(peers[at].node).data(), static_cast<float>(own[at] / most), mean.size(),
                          mean.data());
    }
    normalise(mean, length * static_cast<float>(kPeerPull * kOnShortCycles(totals[1] / totals[0])));
    kernels::add_scaled(mean.data(), 1, mean.size(), vector.data());
  }
  normalise(vector, length);
}

}  // namespace amble
