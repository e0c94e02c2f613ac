#include "update/placer.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <set>

#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kLinkExamples = 4096;
constexpr std::size_t kTextExamples = 256;
constexpr std::size_t kMostEdges = 256;
constexpr std::size_t kMostSecondEdges = 24;

/// A stratified sample of up to `most` of the wanted nodes, less those whose vector is zero.
std::vector<NodeIndex> sample_of(const Matrix& table, std::size_t most, const auto& is_wanted) {
  std::vector<NodeIndex> all;
  for (NodeIndex node = 0; node < table.rows(); ++node) {
    if (is_wanted(node)) all.push_back(node);
  }
  std::vector<NodeIndex> sample(std::min(most, all.size()));
  Random random;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    sample[at] = all[at * all.size() / sample.size() + random.below(all.size() / sample.size())];
  }
  std::erase_if(sample, [&](NodeIndex node) { return is_zero(table.row(node)); });
  return sample;
}

std::vector<WordIndex> words_needed(const Texts& texts, std::span<const NodeIndex> nodes,
                                    const Texts& old_texts, std::span<const NodeIndex> text_nodes) {
  std::vector<WordIndex> words;
  for (const NodeIndex node : nodes) std::ranges::copy(texts.of(node), std::back_inserter(words));
  if (words.empty()) return words;
  for (const NodeIndex node : text_nodes) std::ranges::copy(old_texts.of(node), std::back_inserter(words));
  return words;
}

double total_weight(std::span<const Edge> edges) {
  double total = 0;
  for (const Edge edge : edges) total += edge.weight;
  return total;
}

}  // namespace

struct Placer::HubMeans {
  absl::flat_hash_map<NodeIndex, std::size_t> rows;
  Matrix means;
};

Placer::Placer(const Texts& old_texts, const Matrix& old_table, const UndirectedView& adjacency,
               const Matrix& table, std::span<const NodeIndex> nodes)
    : adjacency_(adjacency),
      table_(table),
      width_(kernels::padded_width(table.columns())),
      text_nodes_(
          sample_of(old_table, kTextExamples, [&](NodeIndex node) { return !old_texts.of(node).empty(); })),
      words_(old_texts, old_table, words_needed(adjacency.graph().texts, nodes, old_texts, text_nodes_)),
      text_distance_(fit_text_distance(old_texts)) {
  for (const NodeIndex node : nodes) {
    const TypeIndex type = adjacency.graph().type(node);
    if (models_.contains(type)) continue;
    const std::vector<NodeIndex> sample = sample_of(table_, kLinkExamples, [&](NodeIndex other) {
      return adjacency_.graph().type(other) == type && adjacency_.degree(other) > 0;
    });
    const HubMeans hubs = hub_means(sample);
    std::array models = {fit_links(sample, hubs, false), fit_links(sample, hubs, true)};
    models_.emplace(type,
                    std::move(models[models[1].regression.error() < models[0].regression.error() ? 1 : 0]));
  }
  const Graph& graph = adjacency.graph();
  for (const Features& features : graph.features) {
    std::set<TypeIndex> types;
    for (const NodeIndex node : nodes) {
      if (features.held[node] != 0) types.insert(graph.type(node));
    }
    for (const TypeIndex type : types) models_.at(type).features.push_back(fit_features(features, type));
  }
}

std::vector<Edge> Placer::edges_of(NodeIndex node) const {
  std::vector<Edge> edges;
  adjacency_.for_sampled_edges(node, kMostEdges, [&](Edge edge) { edges.push_back(edge); });
  return edges;
}

bool Placer::is_known(Edge edge, NodeIndex excluded) const {
  return edge.node != excluded && !is_zero(table_.row(edge.node));
}

void Placer::add_second_mean(NodeIndex first, NodeIndex excluded, double share, float* sum) const {
  std::vector<Edge> seconds;
  seconds.reserve(kMostSecondEdges);
  adjacency_.for_sampled_edges(first, kMostSecondEdges, [&](Edge second) {
    kernels::prefetch_row(table_.row(second.node).data(), table_.columns());
    seconds.push_back(second);
  });
  std::erase_if(seconds, [&](Edge second) { return !is_known(second, excluded); });
  if (seconds.empty()) seconds.push_back({first, 1});
  const double total = total_weight(seconds);
  for (const Edge edge : seconds) {
    kernels::add_scaled(table_.row(edge.node).data(), static_cast<float>(share * edge.weight / total),
                        table_.columns(), sum);
  }
}

Placer::HubMeans Placer::hub_means(std::span<const NodeIndex> sample) const {
  absl::flat_hash_set<NodeIndex> met;
  HubMeans hubs;
  std::vector<NodeIndex> nodes;
  for (const NodeIndex node : sample) {
    adjacency_.for_sampled_edges(node, kMostEdges, [&](Edge edge) {
      if (adjacency_.degree(edge.node) <= kMostSecondEdges || met.insert(edge.node).second) return;
      if (hubs.rows.try_emplace(edge.node, nodes.size()).second) nodes.push_back(edge.node);
    });
  }
  hubs.means = Matrix(nodes.size(), table_.columns());
  parallel_for(nodes.size(),
               [&](std::size_t row) { add_second_mean(nodes[row], kNoNode, 1, hubs.means.row(row).data()); });
  return hubs;
}

std::size_t Placer::write_hop_means(NodeIndex node, std::span<const Edge> edges, bool discounts_hubs,
                                    const HubMeans& hubs, std::span<float> means) const {
  std::ranges::fill(means, 0.0F);
  std::vector<Edge> firsts;
  std::ranges::copy_if(edges, std::back_inserter(firsts), [&](Edge edge) { return is_known(edge, node); });
  for (Edge& edge : firsts)
    edge.weight /= discounts_hubs ? std::sqrt(static_cast<float>(adjacency_.degree(edge.node))) : 1;
  const double total = total_weight(firsts);
  for (const Edge first : firsts) {
    const auto share = static_cast<float>(first.weight / total);
    kernels::add_scaled(table_.row(first.node).data(), share, table_.columns(), means.data());
    const auto hub = hubs.rows.find(first.node);
    bool reusable = hub != hubs.rows.end();
    if (reusable)
      adjacency_.for_sampled_edges(first.node, kMostSecondEdges,
                                   [&](Edge second) { reusable &= second.node != node; });
    if (reusable) {
      kernels::add_scaled(hubs.means.row(hub->second).data(), share, table_.columns(), &means[width_]);
    } else {
      add_second_mean(first.node, node, share, &means[width_]);
    }
  }
  return firsts.size();
}

Placer::TypeModel Placer::fit_links(std::span<const NodeIndex> sample, const HubMeans& hubs,
                                    bool discounts_hubs) const {
  Matrix all(sample.size(), 2 * width_);
  parallel_for(sample.size(), [&](std::size_t row) {
    write_hop_means(sample[row], edges_of(sample[row]), discounts_hubs, hubs, all.row(row));
  });
  std::vector<std::size_t> linked;
  for (std::size_t row = 0; row < sample.size(); ++row) {
    if (!is_zero(all.row(row))) linked.push_back(row);
  }
  Matrix means(linked.size(), 2 * width_);
  Matrix vectors(linked.size(), width_);
  for (std::size_t row = 0; row < linked.size(); ++row) {
    std::ranges::copy(all.row(linked[row]), means.row(row).begin());
    std::ranges::copy(table_.row(sample[linked[row]]), vectors.row(row).begin());
  }
  return {discounts_hubs, {std::move(means), std::move(vectors)}};
}

std::size_t Placer::place_by_links(NodeIndex node, std::span<const Edge> edges, const HubMeans& hubs,
                                   std::span<float> vector) const {
  std::vector<float> means(2 * width_);
  const TypeModel& model = models_.at(adjacency_.graph().type(node));
  const std::size_t links = write_hop_means(node, edges, model.discounts_hubs, hubs, means);
  if (links > 0) model.regression.apply(means, vector);
  return links;
}

FeatureRegression Placer::fit_features(const Features& features, TypeIndex type) const {
  const std::vector<NodeIndex> sample = sample_of(table_, kLinkExamples, [&](NodeIndex node) {
    return features.held[node] != 0 && adjacency_.graph().type(node) == type && !is_zero(table_.row(node));
  });
  const HubMeans hubs = hub_means(sample);
  Matrix targets(sample.size(), 2 * width_);
  parallel_for(sample.size(), [&](std::size_t row) {
    const std::span<const float> vector = table_.row(sample[row]);
    std::ranges::copy(vector, targets.row(row).begin());
    const std::span<float> unexplained = targets.row(row).subspan(width_);
    if (place_by_links(sample[row], edges_of(sample[row]), hubs, unexplained) == 0) return;
    for (std::size_t at = 0; at < vector.size(); ++at) unexplained[at] = vector[at] - unexplained[at];
  });
  return {features, sample, targets};
}

// The mean of (e_v - m) . d_v over old nodes v, where m is the mean vector and d_v is the unit direction of
// v's words, learnt without v.
float Placer::fit_text_distance(const Texts& old_texts) const {
  constexpr float kLeastShare = 0.1F;
  const std::span<const float> mean = words_.mean();
  std::vector<float> point(mean.size());
  float total = 0;
  float count = 0;
  for (const NodeIndex node : text_nodes_) {
    if (!words_.place(old_texts.of(node), 1, node, point)) continue;
    for (std::size_t at = 0; at < mean.size(); ++at)
      total += (point[at] - mean[at]) * (table_.row(node)[at] - mean[at]);
    ++count;
  }
  return std::max(total / std::max(count, 1.0F), kLeastShare * words_.spread());
}

bool Placer::place(NodeIndex node, std::span<const Edge> edges, std::span<const WordIndex> words,
                   bool uses_features, std::span<float> vector) const {
  std::ranges::fill(vector, 0.0F);
  const bool by_text = !words.empty() && words_.place(words, text_distance_, node, vector);
  std::vector<float> by_links(width_);
  const auto links = static_cast<float>(place_by_links(node, edges, {}, by_links));
  std::vector<float> by_features(2 * width_);
  float sources = 0;
  for (const FeatureRegression& regression : models_.at(adjacency_.graph().type(node)).features)
    sources += uses_features && regression.add_prediction(node, by_features) ? 1.0F : 0.0F;
  const float content = (by_text ? 1.0F : 0.0F) + std::min(sources, 1.0F);
  if (links + content == 0) return false;
  for (std::size_t at = 0; at < vector.size(); ++at) {
    if (sources > 0) {
      vector[at] = (vector[at] + by_features[at] / sources) / content;
      by_links[at] += by_features[width_ + at] / sources;
    }
    vector[at] += links / (links + content) * (by_links[at] - vector[at]);
  }
  return true;
}

}  // namespace amble
