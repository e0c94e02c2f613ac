#include "train/links/hidden_ranks.h"

#include <absl/container/flat_hash_map.h>

#include <cmath>
#include <numeric>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

// In a larger pool, ranks are estimated from this many of its nodes.
constexpr std::size_t kMostRivals = 8192;
constexpr std::size_t kAskedInTask = 192;

struct Asked {
  NodeIndex source;
  TurnIndex turn;
  NodeIndex answer;
};

}  // namespace

std::uint64_t rank_quality_bytes(std::size_t nodes, std::size_t width) {
  // Laying out the rivals of a second pool may take new room beside the first's.
  return Rivals::width_for(std::min(nodes, kMostRivals)) * (2 * width + worker_count() * kAskedInTask) *
         sizeof(float);
}

double rank_quality(std::span<const Link> hidden, const Questions& known, const RivalSampler& sampler,
                    const LinkLayout& layout, const LinkTables& tables, Random random) {
  std::vector<std::vector<Asked>> by_pool(layout.pool_count);
  absl::flat_hash_map<std::pair<NodeIndex, TurnIndex>, std::vector<NodeIndex>> hidden_answers;
  for (const Link& link : hidden) {
    for (const Asked asked : {Asked{link.source, layout.turn(link.relation, false), link.target},
                              Asked{link.target, layout.turn(link.relation, true), link.source}}) {
      by_pool[layout.pool(asked.answer)].push_back(asked);
      hidden_answers[{asked.source, asked.turn}].push_back(asked.answer);
    }
  }
  const std::size_t width = tables.nodes.columns();
  double total = 0;
  Rivals rivals;
  for (const std::vector<Asked>& all : by_pool) {
    if (all.empty()) continue;
    const PoolIndex pool = layout.pool(all.front().answer);
    const std::vector<Rival> drawn = sampler.draw(pool, kMostRivals, random);
    rivals.assign(drawn, tables.nodes);
    std::vector<double> qualities(all.size());
    parallel_blocks(all.size(), kAskedInTask, [&](std::size_t begin, std::size_t end) {
      Matrix rows(end - begin, width);
      std::vector<const float*> queries;
      for (std::size_t at = begin; at < end; ++at) {
        make_query(tables, all[at].source, all[at].turn, rows.row(at - begin).data());
        queries.push_back(rows.row(at - begin).data());
      }
      Array<float> scratch;
      rivals.for_each_query(queries, scratch, [&](std::size_t index, std::span<float> logits) {
        const auto [source, turn, answer] = all[begin + index];
        rivals.rule_out(source, logits);
        for (const Answer& other : known.answers(source, turn, pool)) rivals.rule_out(other.node, logits);
        for (const NodeIndex other : hidden_answers.at({source, turn})) rivals.rule_out(other, logits);
        const float own = kernels::dot(queries[index], tables.nodes.row(answer).data(), width);
        float rank = 1;
        for (std::size_t place = 0; place < drawn.size(); ++place)
          rank += logits[place] >= own ? drawn[place].stands_for : 0;
        qualities[begin + index] = 1 / std::sqrt(rank);
      });
    });
    total = std::accumulate(qualities.begin(), qualities.end(), total);
  }
  return hidden.empty() ? 0 : total / static_cast<double>(2 * hidden.size());
}

}  // namespace amble
