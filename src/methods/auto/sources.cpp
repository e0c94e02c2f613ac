#include "methods/auto/sources.h"

#include "graph/kinds.h"
#include "io/stream/bytes.h"
#include "spectral/boilerplate.h"
#include "spectral/feature_encoding.h"
#include "spectral/word_counts.h"

namespace amble {
namespace {

// The size of a component whose nodes have half a say.
constexpr double kHalfSaySize = 64;

}  // namespace

std::uint64_t Sources::bytes(const Graph& graph) {
  const std::uint64_t backwards =
      graph.directed ? (graph.weights.empty() ? 4 : 8) * graph.arc_count() + 16ULL * graph.node_count() : 0;
  const std::uint64_t words =
      graph.texts.empty()
          ? 0
          : 16 * graph.texts.words.size() + 56ULL * graph.node_count() + 72 * graph.texts.vocabulary.size();
  return 16ULL * graph.node_count() + backwards + words + feature_content_bytes(graph);
}

Sources::Sources(const Graph& network, const Control& control)
    : graph(network),
      transitions(Transitions::undirected(graph)),
      components(connected_components(graph)),
      kinds(node_kinds(graph)) {
  control.throw_if_cancelled();
  if (!graph.features.empty()) features = feature_content(graph);
  if (graph.texts.empty()) return;
  const Boilerplate boilerplate(graph, transitions);
  words.emplace(weigh_counts(word_counts(graph, std::bind_front(&Boilerplate::weigh, &boilerplate))));
}

std::uint64_t Sources::key_of(std::size_t node) const {
  return keyed_hash(graph.ids[node], 0);
}

double Sources::say_of(std::size_t node) const {
  if (transitions.degree(node) == 0) return 0;
  const double size = component_size(node);
  return size / (size + kHalfSaySize);
}

}  // namespace amble
