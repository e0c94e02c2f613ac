#include "spectral/relation_means.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "linalg/standardiser.h"

namespace amble {
namespace {

// One node's relations, each with the weighted mean of the neighbours' rows.
class alignas(64) NodeMeans {
 public:
  NodeMeans(const Graph& graph, const TallMatrix& rows) : graph_(graph), rows_(rows) {}

  // Calls visit(relation, mean) for each, and returns their number.
  template <class Visit>
  std::size_t for_each(std::size_t node, Visit visit) {
    group_by_relation(node);
    means_.resize(relations_.size() * rows_.columns());
    kernels::multiply_sparse({offsets_, targets_.data(), shares_.data()}, rows_.row(0), rows_.columns(),
                             means_.data());
    for (std::size_t at = 0; at < relations_.size(); ++at)
      visit(relations_[at], std::span(means_).subspan(at * rows_.columns(), rows_.columns()));
    return relations_.size();
  }

 private:
  // Makes a sparse matrix with a row for each relation.
  void group_by_relation(std::size_t node) {
    arcs_.clear();
    for (ArcIndex arc = graph_.offsets[node]; arc < graph_.offsets[node + 1]; ++arc)
      arcs_.emplace_back(graph_.relation(arc), arc);
    std::ranges::sort(arcs_);
    relations_.clear();
    offsets_.assign(1, 0);
    targets_.clear();
    shares_.clear();
    for (auto first = arcs_.begin(), last = first; first != arcs_.end(); first = last) {
      double total = 0;
      for (; last != arcs_.end() && last->first == first->first; ++last) total += graph_.weight(last->second);
      for (const auto& [relation, arc] : std::span(first, last)) {
        targets_.push_back(graph_.targets[arc]);
        shares_.push_back(static_cast<float>(graph_.weight(arc) / total));
      }
      relations_.push_back(first->first);
      offsets_.push_back(targets_.size());
    }
  }

  const Graph& graph_;
  const TallMatrix& rows_;
  std::vector<std::pair<RelationIndex, ArcIndex>> arcs_;
  std::vector<RelationIndex> relations_;
  std::vector<std::uint64_t> offsets_;
  std::vector<NodeIndex> targets_;
  std::vector<float> shares_;
  std::vector<float> means_;
};

}  // namespace

TallMatrix relation_means(const Graph& graph, const TallMatrix& rows) {
  std::vector<NodeMeans> by_worker(worker_count(), {graph, rows});
  const auto show = [&](std::size_t node, std::span<Standardiser::Moments> moments) {
    by_worker[worker_index()].for_each(
        node, [&](RelationIndex relation, std::span<float> mean) { moments[relation].add(mean); });
  };
  const Standardiser standardiser(graph.relations.size(), rows.columns(), graph.node_count(), show);

  TallMatrix result(rows.rows(), rows.columns());
  result.edit_rows([&](std::size_t node, std::span<float> sum) {
    const std::size_t relations =
        by_worker[worker_index()].for_each(node, [&](RelationIndex relation, std::span<float> mean) {
          standardiser.apply(mean, relation);
          kernels::add_scaled(mean.data(), 1, mean.size(), sum.data());
        });
    if (relations > 1) scale(sum, 1 / std::sqrt(static_cast<float>(relations)));
  });
  return result;
}

}  // namespace amble
