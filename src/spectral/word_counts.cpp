#include "spectral/word_counts.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/numbering.h"

namespace amble {

std::size_t count_texts(const Graph& graph) {
  std::size_t texts = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) texts += graph.texts.of(node).empty() ? 0 : 1;
  return texts;
}

std::vector<NodeIndex> word_holders(const Graph& graph) {
  std::vector<NodeIndex> last_holder(graph.texts.vocabulary.size(), kNoNode);
  std::vector<NodeIndex> holders(last_holder.size());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const WordIndex word : graph.texts.of(node))
      holders[word] += std::exchange(last_holder[word], node) != node ? 1 : 0;
  }
  return holders;
}

double inverse_document_frequency(double texts, double holders) {
  return std::log((texts + 1) / std::max(holders, 1.0));
}

SparseMatrix word_counts(const Graph& graph,
                         absl::FunctionRef<void(std::span<const WordIndex>, std::span<float>)> weigh) {
  // Returns the text's distinct words of any weight, and adds their weights to `counts` if there is room.
  const auto tally = [&](std::size_t node, std::span<float> counts) {
    thread_local Numbering numbers;
    const std::span<const WordIndex> words = graph.texts.of(static_cast<NodeIndex>(node));
    const std::span<float> weights = thread_scratch(Scratch::kRow, words.size());
    std::ranges::fill(weights, 1.0F);
    weigh(words, weights);
    numbers.reset(words.size());
    for (std::size_t at = 0; at < words.size(); ++at) {
      if (weights[at] == 0) continue;
      const std::uint32_t number = numbers.number(words[at]);
      if (!counts.empty()) counts[number] += weights[at];
    }
    return numbers.keys();
  };
  SparseMatrix matrix(graph.node_count(), graph.texts.vocabulary.size(),
                      [&](std::size_t node) { return tally(node, {}).size(); });
  matrix.for_each_row([&](std::size_t node) {
    std::ranges::transform(tally(node, matrix.values(node)), matrix.columns(node).begin(),
                           [](std::uint64_t word) { return static_cast<WordIndex>(word); });
  });
  return matrix;
}

}  // namespace amble
