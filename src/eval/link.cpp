#include <fmt/format.h>

#include "amble/error.h"
#include "amble/eval.h"
#include "base/reported_loop.h"
#include "base/shown.h"
#include "base/threads.h"
#include "eval/link_scorers.h"
#include "eval/metrics.h"
#include "eval/pairs.h"
#include "eval/seeded.h"
#include "graph/id_lookup.h"

namespace amble {
namespace {

constexpr std::size_t kFewestForClassifier = 10;

bool is_seen(const Model& model, NodeIndex node) {
  return node != kNoNode && !is_zero(model.vectors.row(node));
}

/// Appends the pairs to score, an unseen one as a Link without ends, and returns how many are unseen.
std::size_t append_pairs(const Model& model, std::span<const Link> given, bool keep_unseen,
                         std::vector<Link>& pairs) {
  const auto is_node = [&](NodeIndex node) { return node == kNoNode || node < model.vectors.rows(); };
  std::size_t unseen = 0;
  for (const Link& pair : given) {
    if (!is_node(pair.source) || !is_node(pair.target) ||
        (pair.relation != kNoRelation && pair.relation >= model.graph->relations.size())) {
      throw InputError("a pair has an index beyond the model's nodes or relations");
    }
    const bool seen = is_seen(model, pair.source) && is_seen(model, pair.target);
    if (seen || keep_unseen) pairs.push_back(seen ? pair : Link());
    if (!seen) ++unseen;
  }
  return unseen;
}

void note_trained_pairs(const Graph& graph, std::span<const Link> pairs, std::string_view kind,
                        const Control& control) {
  const auto trained = std::ranges::count_if(pairs, [&](const Link& pair) {
    return pair.source != kNoNode && are_linked(graph, pair.source, pair.target);
  });
  if (trained == 0) return;
  control.note(
      fmt::format("{} of the {} {} are pairs that the model was trained on, which distorts its scores.",
                  trained, pairs.size(), kind));
}

std::vector<Link> known_links(const Graph& graph, const EdgeRows& rows) {
  std::vector<Link> links = links_in(graph, rows);
  const auto is_known = [](const Link& link) { return link.source != kNoNode && link.target != kNoNode; };
  if (!links.empty() && std::ranges::none_of(links, is_known)) {
    const std::string_view id = rows.ids[links[0].source == kNoNode ? rows.sources[0] : rows.targets[0]];
    throw InputError(fmt::format("no pair has vectors for both of its ends. There is no node {}.{}",
                                 shown(id), suggestions_for(id, graph.ids)));
  }
  return links;
}

}  // namespace

std::vector<Option> options_of(LinkOptions& options) {
  return {{options.unseen,
           "unseen",
           "A pair with an end that training never saw is left out (skip), or scores 0 (zero)",
           {.choices = {"skip", "zero"}}},
          {options.predictor, "predictor",
           "Whether to score by the link predictor too, in a model that has its links"},
          seed_option(options.seed)};
}

LinkPrediction evaluate_links(const Model& model, std::span<const Link> test, std::span<const Link> negatives,
                              const LinkOptions& options, const Control& control) {
  const bool keep_unseen = checked(options).unseen == "zero";
  LinkPrediction result;
  std::vector<Link> pairs;
  result.unseen_links = append_pairs(model, test, keep_unseen, pairs);
  result.links = pairs.size();
  result.unseen_non_links = append_pairs(model, negatives, keep_unseen, pairs);
  result.non_links = pairs.size() - result.links;
  const std::size_t seen_links = test.size() - result.unseen_links;
  const std::size_t seen_non_links = negatives.size() - result.unseen_non_links;
  if (seen_links == 0 || seen_non_links == 0) {
    throw InputError(
        fmt::format("scoring needs links and non-links whose ends both have vectors; there are {} and {}",
                    seen_links, seen_non_links));
  }
  note_trained_pairs(*model.graph, std::span(pairs).first(result.links), "test links", control);
  note_trained_pairs(*model.graph, std::span(pairs).last(result.non_links), "non-links", control);

  const auto add = [&](const char* scorer, std::span<const double> scores) {
    control.throw_if_cancelled();
    result.scores.push_back(rank_links(scores, result.links));
    result.scores.back().scorer = scorer;
  };
  announce("scoring by the vectors", control);
  with_threads(control, [&] {
    add("cosine", score_by_cosine(model.vectors, pairs));
    add("dot", score_by_dot(model.vectors, pairs));
    if (std::min(seen_links, seen_non_links) >= kFewestForClassifier) {
      add("classifier", score_by_classifier(model.vectors, pairs, result.links, options.seed, control));
    }
    if (const auto scores = score_by_relations(model, pairs, control)) add("relations", *scores);
  });
  if (options.predictor && model.graph->arc_count() > 0)
    add("predictor", score_by_predictor(model, pairs, control));
  return result;
}

LinkPrediction evaluate_links(const Model& model, const EdgeRows& test,
                              const std::optional<EdgeRows>& negatives, const LinkOptions& options,
                              const Control& control) {
  const Graph& graph = *model.graph;
  std::vector<Link> links;
  std::vector<Link> non_links = negatives ? known_links(graph, *negatives) : std::vector<Link>();
  for (std::size_t row = 0; const Link& pair : known_links(graph, test)) {
    (!test.weights.empty() && test.weights[row++] == 0 ? non_links : links).push_back(pair);
  }
  if (negatives || !non_links.empty()) return evaluate_links(model, links, non_links, options, control);
  if (graph.arc_count() == 0) {
    throw InputError(
        "these vectors come without their network, so non-links cannot be told from training links. Give " +
        mention("negative") + ", such as the test_neg.tsv that split writes, or a .amble model.");
  }
  std::vector<bool> seen(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) seen[node] = is_seen(model, node);
  return evaluate_links(model, links, draw_non_links(graph, links, seen, options.seed, control), options,
                        control);
}

}  // namespace amble
