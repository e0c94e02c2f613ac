// Links are ranked in two steps. Cheap signals name a few hundred candidates, and all signals score those.

#include "predict/ranking.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <numeric>

#include "base/reported_loop.h"
#include "base/threads.h"
#include "predict/learnt_scan.h"
#include "predict/request.h"
#include "search/nearest.h"
#include "search/top_k.h"

namespace amble {
namespace {

// From each signal, unless k is more.
constexpr std::size_t kCandidates = 128;
// So few nodes are all scored.
constexpr std::size_t kFewNodes = 512;
constexpr std::size_t kReasons = 3;
// A source with fewer walks of two steps than this also gets the nodes of the nearest vectors as candidates.
constexpr std::size_t kFewWalks = 128;
// One pass over more numbers than this takes over 5 ms, and is only made for a source without any links.
constexpr std::size_t kMostNumbersWithoutLinks = std::size_t{1} << 25U;

class Ranker {
 public:
  Ranker(const LinkScorer& scorer, const PredictOptions& options, const Candidates& candidates)
      : scorer_(scorer),
        links_(scorer.evidence().links),
        schema_(scorer.evidence().schema),
        options_(options),
        requests_(scorer, options, candidates),
        k_(std::min<std::size_t>(options.k, links_.graph().node_count())),
        most_(std::max(kCandidates, k_)) {}

  std::vector<std::vector<LikelyLink>> rank(std::span<const Query> queries, const Control& control) const {
    std::vector<Request> requests(queries.size());
    parallel_blocks(queries.size(), 1024, [&](std::size_t begin, std::size_t end) {
      for (std::size_t index = begin; index < end; ++index) requests[index] = requests_.of(queries[index]);
    });
    const std::vector<std::vector<NodeIndex>> nearest = nearest_vectors(requests, control);
    std::vector<std::vector<LikelyLink>> results(queries.size());
    parallel_reported({"ranking", "nodes", 0, queries.size()}, kQuestionsPerTask, control,
                      [&](std::size_t begin, std::size_t end) {
                        std::vector<LinkQuestion> questions;
                        std::vector<std::size_t> owners;
                        for (std::size_t index = begin; index < end; ++index) {
                          for (const Channel channel : requests[index].channels) {
                            questions.push_back(
                                scorer_.question_of(requests[index].source, requests[index].basket, channel));
                            owners.push_back(index);
                          }
                        }
                        auto favoured = scan_learnt(
                            scorer_.evidence(), questions, most_, scores_all() ? false : options_.exact,
                            [&](std::size_t at, NodeIndex node) {
                              return is_new(requests[owners[at]], questions[at].end, node);
                            });
                        const SignalsPool::Loan signals = scorer_.borrow_signals();
                        for (std::size_t at = 0; at < questions.size(); ++at) {
                          const std::size_t owner = owners[at];
                          if (!nearest[owner].empty()) favoured[at] = nearest[owner];
                          answer(*signals, requests[owner], questions[at], favoured[at], results[owner]);
                        }
                      });
    return results;
  }

 private:
  bool scores_all() const {
    return (requests_.among() ? requests_.among()->size() : links_.graph().node_count()) <= kFewNodes;
  }

  bool is_new(const Request& request, LinkEnd end, NodeIndex node) const {
    return !requests_.is_linked(request, end.channel, node) && requests_.admits(request, end, node);
  }

  bool needs_vectors(const Request& request) const {
    if (scorer_.evidence().learnt || request.channels.empty() || scores_all()) return false;
    const ArcRange arcs = request.source == kNoNode ? ArcRange() : links_.arcs(request.source);
    std::size_t walks = 0;
    for (ArcIndex arc = arcs.begin; arc < arcs.end && walks < kFewWalks; ++arc)
      walks += links_.degree(links_.target(arc));
    for (const NodeIndex node : request.basket) walks += links_.degree(node);
    return walks == 0 || (walks < kFewWalks && (options_.exact.value_or(false) ||
                                                scorer_.vectors().size() <= kMostNumbersWithoutLinks));
  }

  std::vector<std::vector<NodeIndex>> nearest_vectors(std::span<const Request> requests,
                                                      const Control& control) const {
    std::vector<std::vector<NodeIndex>> nearest(requests.size());
    std::vector<std::size_t> owners;
    std::vector<LinkQuestion> questions;
    std::vector<std::vector<float>> directions;
    std::vector<const float*> rows;
    for (std::size_t index = 0; index < requests.size(); ++index) {
      const Request& request = requests[index];
      if (!needs_vectors(request)) continue;
      owners.push_back(index);
      questions.push_back(scorer_.question_of(request.source, request.basket, request.channels[0]));
      rows.push_back(request.basket.empty()
                         ? scorer_.vectors().row(request.source).data()
                         : directions.emplace_back(scorer_.direction_of(questions.back())).data());
    }
    if (owners.empty()) return nearest;
    const auto allows = [&](std::size_t at, NodeIndex node) {
      return schema_.affinity(questions[at].end, schema_.kind(node)) &&
             is_new(requests[owners[at]], questions[at].end, node);
    };
    const auto keep = [&](std::size_t at, const std::vector<Neighbour>& found) {
      for (const Neighbour& neighbour : found) nearest[owners[at]].push_back(neighbour.node);
    };
    if (scorer_.vectors().search_file(rows, most_ / 4, allows, options_.exact, control, keep)) return nearest;
    const Matrix& vectors = scorer_.vectors().matrix();
    std::vector<NodeIndex> nodes = requests_.among().value_or(all_nodes(links_.graph()));
    std::erase_if(nodes, [&](NodeIndex node) { return is_zero(vectors.row(node)); });
    find_nearest({vectors, nodes, rows, most_ / 4, allows}, options_.exact, control, keep);
    return nearest;
  }

  std::vector<NodeIndex> candidates_of(Signals& signals, const Request& request,
                                       std::span<const NodeIndex> favoured) const {
    const LinkEnd end = signals.question().end;
    const auto allows = [&](NodeIndex node) {
      return signals.is_possible(node) && is_new(request, end, node);
    };
    std::vector<NodeIndex> nodes = signals.candidates(most_, allows);
    std::ranges::copy_if(favoured, std::back_inserter(nodes), allows);
    sort_distinct(nodes);
    if (nodes.size() >= k_ && !scores_all()) return nodes;
    if (requests_.among()) {
      std::ranges::copy_if(*requests_.among(), std::back_inserter(nodes), allows);
    } else {
      const std::size_t enough = std::max(k_, kFewNodes) + requests_.excluded_count(request.source) +
                                 request.basket.size() +
                                 (request.source == kNoNode ? 0 : links_.degree(request.source) + 1);
      for (const Kind kind : schema_.kinds_with(links_.inverse(end.channel)))
        std::ranges::copy_if(schema_.popular(end.channel, kind, enough), std::back_inserter(nodes), allows);
    }
    sort_distinct(nodes);
    return nodes;
  }

  /// The source's and the basket's own targets, for options.known.
  std::vector<NodeIndex> known_of(const Request& request, LinkEnd end) const {
    std::vector<NodeIndex> nodes = request.basket;
    const ArcRange arcs = request.source == kNoNode ? ArcRange() : links_.arcs(request.source, end.channel);
    for (ArcIndex arc = arcs.begin; arc < arcs.end; ++arc) nodes.push_back(links_.target(arc));
    std::erase_if(nodes, [&](NodeIndex node) {
      return node == request.source || !requests_.admits(request, end, node);
    });
    return nodes;
  }

  /// Adds one question's best to `links`, which keeps each target under its likeliest relation only.
  void answer(Signals& signals, const Request& request, const LinkQuestion& question,
              std::span<const NodeIndex> favoured, std::vector<LikelyLink>& links) const {
    TopK best(k_);
    if (options_.known) {
      for (const Neighbour& known : scorer_.score_known(signals, question, known_of(request, question.end)))
        best.offer(known);
    }
    signals.open(question);
    for (const Neighbour& target : scorer_.score(signals, candidates_of(signals, request, favoured)))
      best.offer(target);
    const bool merges = !links.empty();
    for (const auto& [target, score] : std::move(best).sorted()) {
      links.push_back(
          {target, requests_.relation_to(request, question.end, target), score, request.incoming});
      if (options_.explain) links.back().because = signals.reasons(target, kReasons);
    }
    if (!merges) return;
    std::ranges::stable_sort(links, std::greater(), &LikelyLink::score);
    absl::flat_hash_set<NodeIndex> seen;
    std::erase_if(
        links, [&](const LikelyLink& link) { return seen.size() == k_ || !seen.insert(link.target).second; });
  }

  const LinkScorer& scorer_;
  const LinkLists& links_;
  const LinkSchema& schema_;
  const PredictOptions& options_;
  Requests requests_;
  std::size_t k_;
  std::size_t most_;
};

}  // namespace

std::vector<std::vector<LikelyLink>> rank_links(const LinkScorer& scorer, std::span<const Query> queries,
                                                const PredictOptions& options, const Candidates& candidates,
                                                const Control& control) {
  return Ranker(scorer, options, candidates).rank(queries, control);
}

}  // namespace amble
