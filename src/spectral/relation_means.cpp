#include "spectral/relation_means.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/standardiser.h"

namespace amble {
namespace {

// One node's relations, each with the weighted mean of the neighbours' rows.
class alignas(64) NodeMeans {
 public:
  NodeMeans(const Graph& graph, const Matrix& table) : graph_(graph), table_(table) {}

  void compute(NodeIndex node) {
    arcs_.clear();
    for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc) {
      arcs_.emplace_back(graph_.relation(arc), arc);
      if (arcs_.size() <= kFetched)
        kernels::prefetch_row(table_.row(graph_.targets[arc]).data(), table_.columns());
    }
    std::ranges::sort(arcs_);
    relations_.clear();
    means_.clear();
    for (auto first = arcs_.begin(), last = first; first != arcs_.end(); first = last) {
      double total = 0;
      for (; last != arcs_.end() && last->first == first->first; ++last) total += graph_.weight(last->second);
      relations_.push_back(first->first);
      means_.resize(means_.size() + table_.columns());
      for (const auto& [relation, arc] : std::span(first, last)) {
        kernels::add_scaled(table_.row(graph_.targets[arc]).data(),
                            static_cast<float>(graph_.weight(arc) / total), table_.columns(),
                            &means_[means_.size() - table_.columns()]);
      }
    }
  }

  std::size_t size() const { return relations_.size(); }
  RelationIndex relation(std::size_t index) const { return relations_[index]; }
  std::span<const float> mean(std::size_t index) const {
    return {&means_[index * table_.columns()], table_.columns()};
  }

 private:
  static constexpr std::size_t kFetched = 32;

  const Graph& graph_;
  const Matrix& table_;
  std::vector<std::pair<RelationIndex, ArcIndex>> arcs_;
  std::vector<RelationIndex> relations_;
  std::vector<float> means_;
};

}  // namespace

Matrix relation_means(const Graph& graph, const Matrix& table, float weight) {
  std::vector<NodeMeans> by_worker(worker_count(), {graph, table});
  Standardiser standardiser = Standardiser::in_parallel(
      graph.relations.size(), table.columns(), graph.node_count(), [&](std::size_t node, Standardiser& seen) {
        NodeMeans& means = by_worker[worker_index()];
        means.compute(static_cast<NodeIndex>(node));
        for (std::size_t at = 0; at < means.size(); ++at) seen.see(means.mean(at), means.relation(at));
      });
  standardiser.settle();

  Matrix result(table.rows(), table.columns());
  parallel_blocks(graph.node_count(), 1024, [&](std::size_t begin, std::size_t end) {
    NodeMeans means(graph, table);
    for (auto node = static_cast<NodeIndex>(begin); node < end; ++node) {
      means.compute(node);
      const float each = weight / std::sqrt(static_cast<float>(means.size()));
      for (std::size_t at = 0; at < means.size(); ++at) {
        standardiser.add(means.mean(at), means.relation(at), each, result.row(node));
      }
    }
  });
  return result;
}

double category_share(const Graph& graph) {
  constexpr std::size_t kLinksToCategory = 100;
  // A relation and its inverse count as one.
  const auto is_own = [](const Relation& relation) { return !relation.added; };
  if (std::ranges::count_if(graph.relations, is_own) <= 1) return 0;
  std::vector<std::size_t> arcs(graph.relations.size());
  for (const RelationIndex relation : graph.arc_relations) ++arcs[relation];
  std::vector<absl::flat_hash_set<NodeIndex>> targets(arcs.size());
  const auto has_few = [&](std::size_t relation) {
    return targets[relation].size() * kLinksToCategory <= arcs[relation];
  };
  for (ArcIndex arc = 0; arc < graph.arc_count(); ++arc) {
    if (has_few(graph.relation(arc))) targets[graph.relation(arc)].insert(graph.targets[arc]);
  }
  double found = 0;
  for (std::size_t relation = 0; relation < arcs.size(); ++relation)
    found += has_few(relation) ? static_cast<double>(arcs[relation]) : 0;
  return std::min((graph.directed ? 1 : 2) * found / static_cast<double>(graph.arc_count()), 1.0);
}

}  // namespace amble
