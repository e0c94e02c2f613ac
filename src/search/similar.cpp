#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "amble/error.h"
#include "amble/search.h"
#include "base/threads.h"
#include "read/text_source.h"
#include "search/ids.h"
#include "search/row_products.h"
#include "train/node_tables.h"

namespace amble {
namespace {

/// As many as keep their transposed vectors in the second-level cache.
constexpr std::size_t kQueriesPerPass = 256;
constexpr std::size_t kNodesPerTask = 4096;

bool better(const Neighbour& first, const Neighbour& second) {
  return first.score != second.score ? first.score > second.score : first.node < second.node;
}

/// The k best of what is offered. The order is total, so it does not matter which thread saw what.
class Best {
 public:
  explicit Best(std::size_t k) : k_(k) {}

  /// Returns the score that a later offer has to reach.
  float offer(Neighbour neighbour) {
    heap_.push_back(neighbour);
    std::ranges::push_heap(heap_, better);
    if (heap_.size() <= k_) return kAny;
    std::ranges::pop_heap(heap_, better);
    heap_.pop_back();
    return heap_.front().score;
  }
  void merge(const Best& other) {
    for (const Neighbour& neighbour : other.heap_) offer(neighbour);
  }
  std::vector<Neighbour> sorted() && {
    std::ranges::sort_heap(heap_, better);
    return std::move(heap_);
  }

  static constexpr float kAny = std::numeric_limits<float>::lowest();

 private:
  std::size_t k_;
  /// The worst is on top.
  std::vector<Neighbour> heap_;
};

/// One thread's share of a pass over the vectors for a group of queries.
class Scan {
 public:
  Scan(const Model& model, std::optional<TypeIndex> type, std::span<const NodeIndex> queries, std::size_t k)
      : model_(model),
        type_(type),
        queries_(queries),
        best_(queries.size(), Best(k)),
        bars_(queries.size(), Best::kAny),
        units_(RowProducts::kBatch, model.vectors.columns()) {}

  void run(std::size_t begin, std::size_t end, const RowProducts& cosines) {
    while (begin < end) {
      nodes_.clear();
      rows_.clear();
      for (; begin < end && nodes_.size() < units_.rows(); ++begin) take(static_cast<NodeIndex>(begin));
      cosines.of(rows_, products_);
      for (std::size_t row = 0; row < nodes_.size(); ++row) {
        offer(nodes_[row], &products_[row * cosines.stride()]);
      }
    }
  }
  const Best& best(std::size_t query) const { return best_[query]; }

 private:
  void take(NodeIndex node) {
    const std::span<float> unit = units_.row(nodes_.size());
    if ((type_ && model_.graph->type(node) != *type_) || !normalize(model_.vectors.row(node), unit)) return;
    nodes_.push_back(node);
    rows_.push_back(unit.data());
  }

  void offer(NodeIndex node, const float* scores) {
    int hits = 0;  // Nearly always none, which this loop finds out in vector registers.
    for (std::size_t query = 0; query < bars_.size(); ++query) hits += scores[query] >= bars_[query] ? 1 : 0;
    if (hits == 0) return;
    for (std::size_t query = 0; query < bars_.size(); ++query) {
      if (scores[query] < bars_[query] || node == queries_[query]) continue;
      bars_[query] = best_[query].offer({node, scores[query]});
    }
  }

  const Model& model_;
  std::optional<TypeIndex> type_;
  std::span<const NodeIndex> queries_;
  std::vector<Best> best_;
  std::vector<float> bars_;
  Matrix units_;
  std::vector<NodeIndex> nodes_;
  std::vector<const float*> rows_;
  Array<float> products_;
};

void search(const Model& model, std::optional<TypeIndex> type, std::span<const NodeIndex> queries,
            std::size_t k, const Control& control, std::span<std::vector<Neighbour>> results) {
  Matrix units(queries.size(), model.vectors.columns());
  for (std::size_t query = 0; query < queries.size(); ++query) {
    normalize(model.vectors.row(queries[query]), units.row(query));
  }
  const RowProducts cosines(units);
  std::vector<std::unique_ptr<Scan>> scans(worker_count());
  parallel_blocks(model.vectors.rows(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    std::unique_ptr<Scan>& scan = scans[worker_index()];
    if (!scan) scan = std::make_unique<Scan>(model, type, queries, k);
    scan->run(begin, end, cosines);
  });
  std::erase(scans, nullptr);
  parallel_for(queries.size(), [&](std::size_t query) {
    if (is_zero(units.row(query))) return;
    Best best(k);
    for (const auto& scan : scans) best.merge(scan->best(query));
    results[query] = std::move(best).sorted();
    // Rounding can carry a cosine past 1.
    for (Neighbour& neighbour : results[query]) neighbour.score = std::clamp(neighbour.score, -1.0F, 1.0F);
  });
}

}  // namespace

std::vector<Option> options_of(SimilarOptions& options) {
  return {{options.k, "k", "How many nodes to list for each", {1, kNoNode}},
          {options.type, "type", "List only nodes of this type"}};
}

std::vector<std::vector<Neighbour>> similar(const Model& model, std::span<const NodeIndex> nodes,
                                            const SimilarOptions& options, const Control& control) {
  const auto k = static_cast<std::size_t>(checked(options).k);
  std::optional<TypeIndex> type;
  if (options.type) type = position_of_name(*options.type, model.graph->type_names, "node type");
  std::size_t zeros = 0;
  for (const NodeIndex node : nodes) {
    if (node >= model.vectors.rows()) throw InputError(fmt::format("there is no node of index {}", node));
    if (is_zero(model.vectors.row(node)) && zeros++ == 0) {
      control.note(
          fmt::format("Nothing is similar to {}: its vector is zero, as for any node with neither "
                      "links nor text.",
                      shown(model.graph->ids[node])));
    }
  }
  std::vector<std::vector<Neighbour>> results(nodes.size());
  with_threads(control, [&] {
    for (std::size_t first = 0; first < nodes.size(); first += kQueriesPerPass) {
      const std::size_t count = std::min(kQueriesPerPass, nodes.size() - first);
      search(model, type, nodes.subspan(first, count), k, control, std::span(results).subspan(first, count));
    }
  });
  return results;
}

}  // namespace amble
