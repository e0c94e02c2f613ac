#include "predict/cold_kinds.h"

#include <algorithm>
#include <map>
#include <vector>

namespace amble {
namespace {

/// Calls `visit` with the number of each of the node's words, and after those of each source of its features.
void for_each_trait(const Graph& graph, NodeIndex node, const auto& visit) {
  for (const WordIndex word : graph.texts.of(node)) visit(word);
  for (std::size_t source = 0; source < graph.features.size(); ++source) {
    if (graph.features[source].held[node] != 0) visit(graph.texts.vocabulary.size() + source);
  }
}

}  // namespace

void place_by_content(const Graph& graph, std::span<std::uint32_t> kinds, std::uint32_t unknown) {
  if (std::ranges::count(kinds, unknown) == 0) return;
  // For each trait, the kind that has it most, by Boyer and Moore's majority vote, and its lead.
  struct Vote {
    std::uint32_t kind = 0;
    std::uint64_t lead = 0;
    std::uint64_t count = 0;
  };
  std::vector<Vote> votes(graph.texts.vocabulary.size() + graph.features.size());
  for (NodeIndex node = 0; node < kinds.size(); ++node) {
    if (kinds[node] == unknown) continue;
    for_each_trait(graph, node, [&](std::size_t trait) {
      Vote& vote = votes[trait];
      if (vote.lead == 0) vote.kind = kinds[node];
      vote.lead = vote.kind == kinds[node] ? vote.lead + 1 : vote.lead - 1;
      ++vote.count;
    });
  }
  for (NodeIndex node = 0; node < kinds.size(); ++node) {
    if (kinds[node] != unknown) continue;
    std::map<std::uint32_t, double> support;
    for_each_trait(graph, node, [&](std::size_t trait) {
      const Vote& vote = votes[trait];
      if (vote.lead > 0)
        support[vote.kind] += static_cast<double>(vote.lead) / static_cast<double>(vote.count);
    });
    if (!support.empty())
      kinds[node] =
          std::ranges::max_element(support, {}, [](const auto& entry) { return entry.second; })->first;
  }
}

}  // namespace amble
