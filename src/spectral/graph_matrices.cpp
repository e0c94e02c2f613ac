#include "spectral/graph_matrices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/numbering.h"
#include "base/threads.h"

namespace amble {
namespace {

constexpr std::size_t kBlock = 4096;

// The graph's arcs, with a mean weight of 1, then those of `incoming`, then with `loops` a 1 on the diagonal.
SparseMatrix arcs_of(const Graph& graph, Weights weights, const SparseMatrix* incoming, bool loops) {
  const auto damped = [&](float weight) {
    return double{weights == Weights::kRoots ? std::sqrt(weight) : weight};
  };
  const double total =
      std::transform_reduce(graph.weights.begin(), graph.weights.end(), 0.0, std::plus(), damped);
  const double scale = graph.weights.empty() ? 1 : static_cast<double>(graph.arc_count()) / total;
  SparseMatrix matrix(graph.node_count(), graph.node_count(), [&](std::size_t node) {
    return graph.degree(static_cast<NodeIndex>(node)) + (incoming != nullptr ? incoming->size(node) : 0) +
           (loops ? 1 : 0);
  });
  matrix.for_each_row([&](std::size_t row) {
    const auto node = static_cast<NodeIndex>(row);
    auto column = std::ranges::copy(graph.neighbours(node), matrix.columns(row).begin()).out;
    auto value = matrix.values(row).begin();
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      *value++ = static_cast<float>(std::max(damped(graph.weight(arc)) * scale, 1e-12));
    }
    if (incoming != nullptr) {
      column = std::ranges::copy(incoming->columns(row), column).out;
      value = std::ranges::copy(incoming->values(row), value).out;
    }
    if (loops) {
      *column = node;
      *value = 1;
    }
  });
  return matrix;
}

// Symmetric.
SparseMatrix adjacency(const Graph& graph, Weights weights, bool loops) {
  if (!graph.directed) return arcs_of(graph, weights, nullptr, loops);
  const SparseMatrix incoming = arcs_of(graph, weights, nullptr, false).transposed();
  return arcs_of(graph, weights, &incoming, loops);
}

// For each row, the sum of term(column, value) over its entries, to this power; 0 if it has none.
template <class Term>
Slab<float> row_sums(const SparseMatrix& matrix, double power, const Term& term) {
  Slab<float> sums(matrix.row_count());
  matrix.for_each_row([&](std::size_t row) {
    const std::span<const std::uint32_t> columns = matrix.columns(row);
    const double sum = std::inner_product(columns.begin(), columns.end(), matrix.values(row).begin(), 0.0,
                                          std::plus(), term);
    sums[row] = sum > 0 ? static_cast<float>(std::pow(sum, power)) : 0;
  });
  return sums;
}

Slab<float> degrees_to(double power, const SparseMatrix& matrix) {
  return row_sums(matrix, power, [](std::uint32_t /*column*/, float value) { return value; });
}

// Writes rows[r] * the entry * columns[c] for each entry of `from` to the same place of `to`.
void scale(const SparseMatrix& from, const Slab<float>& rows, const Slab<float>& columns, SparseMatrix& to) {
  from.for_each_row([&](std::size_t row) {
    std::ranges::transform(
        from.columns(row), from.values(row), to.values(row).begin(),
        [&](std::uint32_t column, float value) { return value * rows[row] * columns[column]; });
  });
}

// 1 + log(how often a text has a word)
SparseMatrix damped_word_counts(const Graph& graph) {
  const auto distinct_words = [&](std::size_t node, std::span<float> counts) {
    thread_local Numbering numbers;
    const std::span<const WordIndex> words = graph.texts.of(static_cast<NodeIndex>(node));
    numbers.reset(words.size());
    for (const WordIndex word : words) {
      const std::uint32_t number = numbers.number(word);
      if (!counts.empty()) ++counts[number];
    }
    return numbers.keys();
  };
  SparseMatrix matrix(graph.node_count(), graph.texts.vocabulary.size(),
                      [&](std::size_t node) { return distinct_words(node, {}).size(); });
  matrix.for_each_row([&](std::size_t node) {
    const std::span<float> counts = matrix.values(node);
    std::ranges::transform(distinct_words(node, counts), matrix.columns(node).begin(),
                           [](std::uint64_t word) { return static_cast<WordIndex>(word); });
    for (float& value : counts) --value;
    kernels::log_one_plus(counts);
    for (float& value : counts) ++value;
  });
  return matrix;
}

double rarity(double texts, double holders) {
  return std::log((texts + 1) / std::max(holders, 1.0));
}

}  // namespace

SparseMatrix normalised_adjacency(const Graph& graph, Weights weights) {
  SparseMatrix matrix = adjacency(graph, weights, true);
  const Slab<float> shares = degrees_to(-0.5, matrix);
  scale(matrix, shares, shares, matrix);
  return matrix;
}

BothWays log_transitions(const Graph& graph) {
  SparseMatrix forward = adjacency(graph, Weights::kAsGiven, false);
  const Slab<float> shares = degrees_to(-1, forward);
  // The matrix is symmetric, so the sum of a column is that of a row.
  Slab<float> noise = row_sums(
      forward, 0.75, [&](std::uint32_t column, float value) { return double{value} * shares[column]; });
  const double total = std::accumulate(noise.data(), noise.data() + noise.size(), 0.0);
  parallel_blocks(noise.size(), kBlock, [&](std::size_t begin, std::size_t end) {
    for (float& value : std::span(noise.data() + begin, end - begin))
      value = value > 0 ? static_cast<float>(total / value) : 0;
  });
  SparseMatrix backward = forward.same_places();
  scale(forward, noise, shares, backward);
  scale(forward, shares, noise, forward);
  // log(1 + x) is log x for all but the lightest links, which must not count against their ends.
  forward.for_each_range([&](std::size_t begin, std::size_t end) {
    kernels::log_one_plus(forward.values(begin, end));
    kernels::log_one_plus(backward.values(begin, end));
  });
  return {std::move(forward), std::move(backward)};
}

std::size_t count_texts(const Graph& graph) {
  std::size_t texts = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) texts += graph.texts.of(node).empty() ? 0 : 1;
  return texts;
}

std::vector<double> word_rarities(const Graph& graph) {
  std::vector<NodeIndex> last_holder(graph.texts.vocabulary.size(), kNoNode);
  std::vector<double> rarities(last_holder.size());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const WordIndex word : graph.texts.of(node)) {
      if (std::exchange(last_holder[word], node) != node) ++rarities[word];
    }
  }
  const auto texts = static_cast<double>(count_texts(graph));
  for (double& value : rarities) value = rarity(texts, value);
  return rarities;
}

BothWays weighted_words(const Graph& graph) {
  SparseMatrix words = damped_word_counts(graph);
  SparseMatrix holders = words.transposed();
  const auto texts = static_cast<double>(count_texts(graph));
  Slab<float> weights(holders.row_count());
  holders.for_each_row([&](std::size_t word) {
    const auto held = static_cast<double>(holders.size(word));
    // A word of one text says nothing of its likeness to others, but may be all that the node has.
    weights[word] = static_cast<float>(std::sqrt(rarity(texts, held)) * (held > 1 ? 1 : 0.1));
  });
  const Slab<float> shares = row_sums(words, -0.5, [&](std::uint32_t word, double value) {
    return value * weights[word] * value * weights[word];
  });
  scale(words, shares, weights, words);
  scale(holders, weights, shares, holders);
  return {std::move(words), std::move(holders)};
}

}  // namespace amble
