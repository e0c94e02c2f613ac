#include "spectral/relation_means.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "linalg/sparse_matrix.h"
#include "linalg/standardiser.h"

namespace amble {
namespace {

// One node's relations, each with the weighted mean of the neighbours' rows.
class alignas(64) NodeMeans {
 public:
  NodeMeans(const Graph& graph, const Panel& rows) : graph_(graph), rows_(rows) {}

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
  const Panel& rows_;
  std::vector<std::pair<RelationIndex, ArcIndex>> arcs_;
  std::vector<RelationIndex> relations_;
  std::vector<std::uint64_t> offsets_;
  std::vector<NodeIndex> targets_;
  std::vector<float> shares_;
  std::vector<float> means_;
};

// Each relation's sums, over the columns of all panels.
Standardiser::Sums relation_sums(const Graph& graph, TallMatrix& rows) {
  // The last rank's panels may reach past the last column.
  const std::size_t width = rows.columns() + rows.share().rank_count() * kernels::kLineFloats;
  Standardiser::Sums sums(graph.relations.size(), {std::vector<double>(width)});
  rows.edit_panels([&](Panel& panel, std::size_t first_column) {
    std::vector<NodeMeans> by_worker(worker_count(), {graph, panel});
    const auto show = [&](std::size_t begin, std::size_t end, Standardiser::Sums& own) {
      for (std::size_t node = begin; node < end; ++node) {
        by_worker[worker_index()].for_each(
            node, [&](RelationIndex relation, std::span<float> mean) { own[relation].add(mean); });
      }
    };
    const auto found = Standardiser::sums_of(sums.size(), panel.columns(), graph.node_count(), show);
    for (std::size_t relation = 0; relation < sums.size(); ++relation) {
      std::ranges::copy(found[relation].sum, &sums[relation].sum[first_column]);
      sums[relation].squares += found[relation].squares;
      if (first_column == 0) sums[relation].count = found[relation].count;
    }
  });
  return sums;
}

}  // namespace

void to_relation_means(const Graph& graph, TallMatrix& rows) {
  const Standardiser standardiser(relation_sums(graph, rows), rows.ranks());
  Panel result;
  rows.edit_panels([&](Panel& panel, std::size_t first_column) {
    result.reshape(panel.rows(), panel.columns());
    std::vector<NodeMeans> by_worker(worker_count(), {graph, panel});
    for_each_row_range(graph.offsets, {}, [&](std::size_t begin, std::size_t end) {
      const std::span<float> sum = thread_scratch(Scratch::kRow, panel.columns());
      for (std::size_t node = begin; node < end; ++node) {
        std::ranges::fill(sum, 0.0F);
        const std::size_t relations =
            by_worker[worker_index()].for_each(node, [&](RelationIndex relation, std::span<float> mean) {
              standardiser.apply(mean, relation, first_column);
              kernels::add_scaled(mean.data(), 1, mean.size(), sum.data());
            });
        if (relations > 1) scale(sum, 1 / std::sqrt(static_cast<float>(relations)));
        result.write(node, sum);
      }
    });
    std::swap(panel, result);
  });
}

}  // namespace amble
