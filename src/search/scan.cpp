// Exact search: each thread scans a share of the candidates for all the queries of a pass.

#include <algorithm>
#include <memory>

#include "base/threads.h"
#include "search/best.h"
#include "search/nearest.h"
#include "search/row_products.h"

namespace amble {
namespace {

constexpr std::size_t kNodesPerTask = 2048;

class Scan {
 public:
  Scan(const Search& search, std::span<const std::size_t> queries)
      : search_(search),
        queries_(queries),
        best_(queries.size(), Best(search.k)),
        bars_(queries.size(), Best::kAny),
        units_(RowProducts::kBatch, search.vectors.columns()) {}

  void run(std::span<const NodeIndex> nodes, const RowProducts& cosines) {
    for (; !nodes.empty(); nodes = nodes.subspan(rows_.size())) {
      rows_.resize(std::min(nodes.size(), units_.rows()));
      for (std::size_t row = 0; row < rows_.size(); ++row) {
        normalize(search_.vectors.row(nodes[row]), units_.row(row));
        rows_[row] = units_.row(row).data();
      }
      cosines.of(rows_, products_);
      for (std::size_t row = 0; row < rows_.size(); ++row)
        offer(nodes[row], &products_[row * cosines.stride()]);
    }
  }
  const Best& best(std::size_t query) const { return best_[query]; }

 private:
  void offer(NodeIndex node, const float* scores) {
    int hits = 0;  // Nearly always none, which this loop finds out in vector registers.
    for (std::size_t query = 0; query < bars_.size(); ++query) hits += scores[query] >= bars_[query] ? 1 : 0;
    if (hits == 0) return;
    for (std::size_t query = 0; query < bars_.size(); ++query) {
      if (scores[query] < bars_[query] || !search_.allows(queries_[query], node)) continue;
      best_[query].offer({node, scores[query]});
      bars_[query] = best_[query].bar();
    }
  }

  const Search& search_;
  std::span<const std::size_t> queries_;
  std::vector<Best> best_;
  std::vector<float> bars_;
  Matrix units_;
  std::vector<const float*> rows_;
  Array<float> products_;
};

}  // namespace

Matrix unit_queries(const Search& search, std::span<const std::size_t> queries) {
  Matrix units(queries.size(), search.vectors.columns());
  for (std::size_t row = 0; row < queries.size(); ++row) {
    normalize({search.queries[queries[row]], units.columns()}, units.row(row));
  }
  return units;
}

void scan_candidates(const Search& search, std::span<const std::size_t> queries, const Control& control,
                     Found found) {
  const Matrix units = unit_queries(search, queries);
  const RowProducts cosines(units);
  std::vector<std::unique_ptr<Scan>> scans(worker_count());
  parallel_blocks(search.candidates.size(), kNodesPerTask, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    std::unique_ptr<Scan>& scan = scans[worker_index()];
    if (!scan) scan = std::make_unique<Scan>(search, queries);
    scan->run(search.candidates.subspan(begin, end - begin), cosines);
  });
  std::erase(scans, nullptr);
  parallel_for(queries.size(), [&](std::size_t query) {
    Best best(search.k);
    for (const auto& scan : scans) best.merge(scan->best(query));
    found(queries[query], std::move(best).sorted());
  });
}

}  // namespace amble
