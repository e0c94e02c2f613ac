#include "train/links/questions.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace amble {
namespace {

struct AskedEnd {
  TurnIndex turn;
  Answer answer;
};

// Calls `visit(source, arc, target, incoming)` for each link from each of its ends.
void for_each_end(const Graph& graph, const auto& visit) {
  for (NodeIndex source = 0; source < graph.node_count(); ++source) {
    for (ArcIndex arc = graph.offsets[source]; arc < graph.offsets[source + 1]; ++arc) {
      const NodeIndex target = graph.targets[arc];
      if (target == source) continue;
      visit(source, arc, target, false);
      const bool has_reverse = graph.relations.empty()
                                   ? !graph.directed
                                   : graph.relations[graph.relation(arc)].inverse != kNoRelation;
      if (!has_reverse) visit(target, arc, source, true);
    }
  }
}

struct Mean {
  double total = 0;
  double count = 0;

  void add(double value) {
    total += value;
    ++count;
  }
  double value() const { return total / count; }
};

// Each turn has its own unit, as stars and dollars are. A link is then set against the usual one of whichever
// end has the heavier ones, so that one star is little even for a film that gets no more.
class RelativeWeights {
 public:
  RelativeWeights(const Graph& graph, const LinkLayout& layout) : graph_(graph), layout_(layout) {
    if (graph.weights.empty()) return;
    of_turn_.resize(layout.turn_count());
    of_node_.resize(graph.node_count());
    for_each_end(graph, [&](NodeIndex, ArcIndex arc, NodeIndex, bool) {
      of_turn_[layout.turn(graph.relation(arc), false)].add(graph.weight(arc));
    });
    for_each_end(graph,
                 [&](NodeIndex node, ArcIndex arc, NodeIndex, bool) { of_node_[node].add(plain(arc)); });
  }

  float of(NodeIndex source, ArcIndex arc, NodeIndex target) const {
    if (of_node_.empty()) return 1;
    const double ratio = plain(arc) / std::max(of_node_[source].value(), of_node_[target].value());
    // A song that was played a thousand times must not drown the others.
    return static_cast<float>(ratio <= 1 ? ratio : 1 + std::log(ratio));
  }

 private:
  double plain(ArcIndex arc) const {
    return graph_.weight(arc) / of_turn_[layout_.turn(graph_.relation(arc), false)].value();
  }

  const Graph& graph_;
  const LinkLayout& layout_;
  std::vector<Mean> of_turn_;
  std::vector<Mean> of_node_;
};

auto key_of(const Question& question) {
  return std::tuple(question.source, question.turn, question.pool);
}

}  // namespace

Questions::Questions(const Graph& graph, const LinkLayout& layout)
    : starts_(graph.node_count() + std::size_t{2}, 0) {
  for_each_end(graph, [&](NodeIndex node, ArcIndex, NodeIndex, bool) { ++starts_[node + std::size_t{2}]; });
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  std::vector<AskedEnd> ends(starts_.back());
  const RelativeWeights weights(graph, layout);
  for_each_end(graph, [&](NodeIndex node, ArcIndex arc, NodeIndex other, bool incoming) {
    ends[starts_[node + 1]++] = {layout.turn(graph.relation(arc), incoming),
                                 {other, weights.of(node, arc, other)}};
  });
  answers_.reserve(ends.size());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    const std::span own = std::span(ends).subspan(starts_[node], degree(node));
    std::ranges::sort(own, {}, [&](const AskedEnd& end) {
      return std::tuple(end.turn, layout.pool(end.answer.node), end.answer.node);
    });
    for (const AskedEnd& end : own) {
      const Question question = {
          node, end.turn, layout.pool(end.answer.node), {&answers_.emplace_back(end.answer), 0}};
      if (questions_.empty() || key_of(questions_.back()) != key_of(question)) questions_.push_back(question);
      std::span<const Answer>& answers = questions_.back().answers;
      answers = {answers.data(), answers.size() + 1};
    }
  }
}

std::uint64_t Questions::bytes(const Graph& graph, const LinkLayout& layout) {
  const std::uint64_t ends = graph.arc_count() * (graph.directed ? 2 : 1);
  const std::uint64_t nodes = graph.node_count();
  const std::uint64_t questions = std::min(ends, nodes * layout.turn_count() * layout.pool_count);
  // The list of questions has room to grow.
  return ends * (sizeof(AskedEnd) + sizeof(Answer)) + 2 * questions * sizeof(Question) +
         nodes * (sizeof(std::uint64_t) + sizeof(Mean));
}

std::span<const Answer> Questions::answers(NodeIndex source, TurnIndex turn, PoolIndex pool) const {
  const auto key = std::tuple(source, turn, pool);
  const auto found = std::ranges::lower_bound(questions_, key, {}, key_of);
  return found != questions_.end() && key_of(*found) == key ? found->answers : std::span<const Answer>();
}

}  // namespace amble
