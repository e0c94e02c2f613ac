#include "methods/auto/profile.h"

#include <absl/container/flat_hash_set.h>

#include <algorithm>
#include <cmath>

#include "base/parallel_sum.h"
#include "base/ramp.h"
#include "kernels/neural.h"
#include "linalg/normalise.h"
#include "linalg/pca.h"
#include "linalg/standardiser.h"
#include "spectral/nearby_pairs.h"

namespace amble {
namespace {

// A relation leads to categories if its targets have about this many of its links each.
constexpr Ramp kLinksToCategory = {50, 150};
// The fewest columns that the kernels take, and enough for the broad subjects of a collection.
constexpr std::size_t kTopics = 16;
constexpr int kTopicIterations = 2;
// Where there are too few pairs to tell, links are presumed to agree with content as in a citation network.
constexpr double kPresumedAgreement = 0.5;
constexpr double kPresumedPairs = 32;

void measure_links(const Sources& sources, Profile& profile) {
  const auto [links, within_reach, nodes] =
      parallel_sums<3>(sources.graph.node_count(), [&](std::size_t node, auto& sums) {
        const double say = sources.say_of(node);
        const double others = sources.component_size(node);
        // Links both ways and links of several relations may join the same two nodes.
        sums[0] += say * std::min(sources.transitions.effective_degree(node), std::max(others - 1, 0.5));
        sums[1] += say * others;
        sums[2] += say;
      });
  profile.mean_degree = links / nodes;
  profile.density = links / within_reach;
}

void measure_closure(const Sources& sources, Profile& profile) {
  constexpr double kWalks = 2000;
  const Graph& graph = sources.graph;
  const double wanted = std::min(kWalks / graph.node_count(), 8.0);
  const auto [closed, walks, by_chance] =
      parallel_sums<3>(graph.node_count(), [&](std::size_t node, auto& sums) {
        const auto start = static_cast<NodeIndex>(node);
        Random random = Random().stream(start);
        for (auto left = static_cast<int>(wanted + random.fine_unit()); left > 0; --left) {
          const double say = sources.say_of(start);
          if (say == 0) return;
          const NodeIndex first = sources.transitions.random_neighbour(start, random);
          const NodeIndex second = sources.transitions.random_neighbour(first, random);
          const NodeIndex third = sources.transitions.random_neighbour(second, random);
          // A walk that goes back on itself ends beside its start in any network.
          if (second == start || third == first || third == start) continue;
          sums[0] += sources.transitions.are_linked(start, third) ? say : 0;
          sums[1] += say;
          const auto ends =
              static_cast<double>(sources.transitions.degree(start) * sources.transitions.degree(third));
          sums[2] += say * std::min(ends / static_cast<double>(profile.arcs), 1.0);
        }
      });
  // Never quite 1, nor undefined where no walk counts.
  const double all = 1.001 * walks + 1e-9;
  profile.closure = closed / all;
  profile.excess_closure = (closed - by_chance) / all;
}

double category_share(const Graph& graph) {
  if (graph.relations.empty()) return 0;
  std::vector<double> arcs(graph.relations.size());
  for (const RelationIndex relation : graph.arc_relations) ++arcs[relation];
  std::vector<absl::flat_hash_set<NodeIndex>> targets(arcs.size());
  const auto to_categories = [&](std::size_t relation) {
    return kLinksToCategory(arcs[relation] / std::max(static_cast<double>(targets[relation].size()), 1.0));
  };
  for (ArcIndex arc = 0; arc < graph.arc_count(); ++arc) {
    if (to_categories(graph.relation(arc)) > 0) targets[graph.relation(arc)].insert(graph.targets[arc]);
  }
  // A link is an arc each way, of a relation and its inverse, and either end may be the category.
  double found = 0;
  double largest = 0;
  for (std::size_t relation = 0; relation < arcs.size(); ++relation) {
    const RelationIndex inverse = graph.relations[relation].inverse;
    const std::size_t back = inverse == kNoRelation ? relation : inverse;
    found += arcs[relation] * std::max(to_categories(relation), to_categories(back));
    largest = std::max(largest, arcs[relation] + (back == relation ? 0 : arcs[back]));
  }
  // Categories stand out only against other links: the items of a shop with one relation are none.
  const auto all = static_cast<double>(graph.arc_count());
  return std::min(found, all - largest) / all;
}

// The topics are learnt from half of the nodes, so that the other half can test them.
bool teaches_topics(std::size_t node) {
  return Random(1).stream(node).below(2) == 0;
}

// Each term's part in the main topics, by subspace iteration on W Wᵀ.
Panel term_topics(const Content& content, const Control& control) {
  TallMatrix nodes(content.by_node().row_count(), kTopics);
  nodes.fill_rows([](std::size_t node, std::span<float> row) {
    kernels::fill_gaussian(Random().stream(node).bits(), row);
  });
  for (int iteration = 0; iteration < kTopicIterations; ++iteration) {
    content.gather_alike(nodes, control);
    whiten_rows_of(teaches_topics, nodes, control);
  }
  Panel terms(content.by_term().row_count(), kTopics);
  content.by_term().multiply(nodes.panel(), control, terms);
  return terms;
}

// The sum of the cosines between like rows of two matrices, and the number of those in which neither is zero.
std::pair<double, double> sum_of_cosines(TallMatrix& firsts, TallMatrix& seconds, RowGroups groups = {}) {
  for (TallMatrix* topics : {&firsts, &seconds}) {
    topics->normalise_rows();
    standardise(*topics, groups);
  }
  std::array<float, kTopics> first = {};
  std::array<float, kTopics> second = {};
  std::pair<double, double> sum;
  for (std::size_t row = 0; row < firsts.rows(); ++row) {
    firsts.read(row, first);
    seconds.read(row, second);
    if (!normalise(first) || !normalise(second)) continue;
    sum.first += kernels::dot(first.data(), second.data(), kTopics);
    ++sum.second;
  }
  return sum;
}

class TopicMeter {
 public:
  TopicMeter(const Content& content, const Control& control)
      : content_(content.by_node()), terms_(term_topics(content, control)) {}

  double agreement(std::span<const std::pair<NodeIndex, NodeIndex>> pairs,
                   std::span<const TypeIndex> kinds) const {
    TallMatrix firsts = topics(pairs.size(), [&](std::size_t pair) { return Terms{pairs[pair].first}; });
    TallMatrix seconds = topics(pairs.size(), [&](std::size_t pair) { return Terms{pairs[pair].second}; });
    std::vector<TypeIndex> kinds_of_pairs(kinds.empty() ? 0 : pairs.size());
    for (std::size_t pair = 0; pair < kinds_of_pairs.size(); ++pair)
      kinds_of_pairs[pair] = kinds[pairs[pair].first];
    const auto [total, count] = sum_of_cosines(firsts, seconds, {kinds_of_pairs});
    return (total + kPresumedPairs * kPresumedAgreement) / (count + kPresumedPairs);
  }

  double coherence(std::vector<NodeIndex> nodes) const {
    std::erase_if(nodes, teaches_topics);
    TallMatrix evens = topics(nodes.size(), [&](std::size_t at) { return Terms{nodes[at], 0, 2}; });
    TallMatrix odds = topics(nodes.size(), [&](std::size_t at) { return Terms{nodes[at], 1, 2}; });
    const auto [total, count] = sum_of_cosines(evens, odds);
    return total / (count + 1);
  }

 private:
  // Every `stride`th of a node's terms.
  struct Terms {
    NodeIndex node;
    std::size_t first = 0;
    std::size_t stride = 1;
  };

  TallMatrix topics(std::size_t rows, absl::FunctionRef<Terms(std::size_t)> terms_of) const {
    const auto size_of = [&](std::size_t row) {
      const auto [node, first, stride] = terms_of(row);
      return (content_.size(node) + stride - 1 - first) / stride;
    };
    SparseMatrix chosen(rows, content_.column_count(), size_of);
    chosen.for_each_row([&](std::size_t row) {
      const auto [node, first, stride] = terms_of(row);
      for (std::size_t at = 0; at < chosen.size(row); ++at) {
        chosen.columns(row)[at] = content_.columns(node)[first + at * stride];
        chosen.values(row)[at] = content_.values(node)[first + at * stride];
      }
    });
    TallMatrix result(rows, kTopics);
    chosen.multiply(terms_, {}, result.panel());
    return result;
  }

  const SparseMatrix& content_;
  Panel terms_;
};

// With `kinds`, a node is compared only with others of its kind.
ContentProfile measure_content(const Content& content, const Transitions& transitions,
                               std::span<const TypeIndex> kinds, const Control& control) {
  ContentProfile profile;
  for (std::size_t node = 0; node < transitions.node_count(); ++node) {
    if (!content.is_held_by(node)) continue;
    ++profile.holders;
    if (transitions.degree(node) == 0) ++profile.unlinked_holders;
  }
  for (std::size_t term = 0; term < content.by_term().row_count(); ++term)
    profile.terms += content.by_term().size(term) > 0 ? 1 : 0;
  profile.terms_each = static_cast<double>(content.by_node().entry_count()) /
                       static_cast<double>(std::max<std::size_t>(profile.holders, 1));
  profile.entries = content.by_node().entry_count();
  profile.coverage = content.effective_holders() / static_cast<double>(transitions.node_count());
  if (profile.coverage == 0) return profile;

  const NearbyPairs sample = sample_nearby_pairs(
      transitions, [&](NodeIndex node) { return content.is_held_by(node); }, kinds);
  const TopicMeter meter(content, control);
  profile.agreement = meter.agreement(sample.pairs, kinds);
  profile.coherence = meter.coherence(sample.nodes);
  return profile;
}

}  // namespace

Profile measure(const Sources& sources, const Control& control) {
  Profile profile = {.nodes = sources.graph.node_count(),
                     .arcs = sources.graph.arc_count() * (sources.graph.directed ? 2 : 1),
                     .category_share = category_share(sources.graph),
                     .has_text = sources.words.has_value(),
                     .has_features = sources.features.has_value()};
  measure_links(sources, profile);
  measure_closure(sources, profile);
  if (sources.words) profile.words = measure_content(*sources.words, sources.transitions, {}, control);
  // All kinds of node share a language, but a user's age cannot be compared with an item's price.
  if (sources.features)
    profile.features = measure_content(*sources.features, sources.transitions, sources.kinds, control);
  return profile;
}

}  // namespace amble
