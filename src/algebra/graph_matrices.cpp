#include "algebra/graph_matrices.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace amble {
namespace {

// Symmetric, with a mean weight of 1, and with `loop` added on the diagonal unless that is 0.
SparseMatrix adjacency(const Graph& graph, double loop) {
  const double total = std::accumulate(graph.weights.begin(), graph.weights.end(), 0.0);
  const double scale = graph.weights.empty() ? 1 : static_cast<double>(graph.arc_count()) / total;
  const auto rows_with = [&](const SparseMatrix* incoming, double diagonal) {
    SparseMatrix matrix = {graph.node_count()};
    matrix.columns.reserve(graph.arc_count() * (incoming != nullptr ? 2 : 1) + graph.node_count());
    matrix.values.reserve(matrix.columns.capacity());
    for (NodeIndex node = 0; node < graph.node_count(); ++node) {
      for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
        matrix.add(graph.targets[arc], std::max(graph.weight(arc) * scale, 1e-12));
      }
      if (incoming != nullptr) {
        for (ArcIndex arc = incoming->offsets[node]; arc < incoming->offsets[node + 1]; ++arc) {
          matrix.add(incoming->columns[arc], incoming->values[arc]);
        }
      }
      if (diagonal > 0) matrix.add(node, diagonal);
      matrix.end_row();
    }
    return matrix;
  };
  if (!graph.directed) return rows_with(nullptr, loop);
  const SparseMatrix incoming = rows_with(nullptr, 0).transposed();
  return rows_with(&incoming, loop);
}

template <class Visit>
void for_each_entry(SparseMatrix& matrix, const Visit& visit) {
  for (std::size_t row = 0; row < matrix.row_count(); ++row) {
    for (std::uint64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry) {
      visit(row, matrix.columns[entry], matrix.values[entry]);
    }
  }
}

std::vector<double> row_sums(SparseMatrix& matrix) {
  std::vector<double> sums(matrix.row_count());
  for_each_entry(matrix, [&](std::size_t row, std::size_t /*column*/, float value) { sums[row] += value; });
  return sums;
}

std::vector<double> count_holders(const Graph& graph) {
  std::vector<NodeIndex> last_holder(graph.texts.vocabulary.size(), kNoNode);
  std::vector<double> holders(last_holder.size());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const WordIndex word : graph.texts.of(node)) {
      if (std::exchange(last_holder[word], node) != node) ++holders[word];
    }
  }
  return holders;
}

}  // namespace

SparseMatrix normalised_adjacency(const Graph& graph) {
  SparseMatrix matrix = adjacency(graph, 1);
  const std::vector<double> degrees = row_sums(matrix);
  for_each_entry(matrix, [&](std::size_t row, std::size_t column, float& value) {
    value = static_cast<float>(value / std::sqrt(degrees[row] * degrees[column]));
  });
  return matrix;
}

SparseMatrix log_transitions(const Graph& graph) {
  SparseMatrix matrix = adjacency(graph, 0);
  const std::vector<double> degrees = row_sums(matrix);
  std::vector<double> noise(degrees.size());
  for_each_entry(matrix, [&](std::size_t row, std::size_t column, float value) {
    noise[column] += value / degrees[row];
  });
  for (double& value : noise) value = std::pow(value, 0.75);
  const double total = std::accumulate(noise.begin(), noise.end(), 0.0);
  for_each_entry(matrix, [&](std::size_t row, std::size_t column, float& value) {
    // log(1 + x) is log x for all but the lightest links, which must not count against their ends.
    value = static_cast<float>(std::log1p(value / degrees[row] * total / noise[column]));
  });
  return matrix;
}

std::size_t count_texts(const Graph& graph) {
  std::size_t texts = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) texts += graph.texts.of(node).empty() ? 0 : 1;
  return texts;
}

std::vector<double> word_rarities(const Graph& graph) {
  const auto texts = static_cast<double>(count_texts(graph));
  std::vector<double> rarities = count_holders(graph);
  for (double& value : rarities) value = std::log((texts + 1) / std::max(value, 1.0));
  return rarities;
}

SparseMatrix weighted_words(const Graph& graph) {
  const std::vector<double> holders = count_holders(graph);
  std::vector<double> weights = word_rarities(graph);
  for (std::size_t word = 0; word < weights.size(); ++word) {
    // A word of one text says nothing of its likeness to others, but may be all that the node has.
    weights[word] = std::sqrt(weights[word]) * (holders[word] > 1 ? 1 : 0.1);
  }
  SparseMatrix matrix = {weights.size()};
  std::vector<WordIndex> words;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    words.assign(graph.texts.of(node).begin(), graph.texts.of(node).end());
    std::ranges::sort(words);
    double squares = 0;
    for (auto run = words.begin(); run != words.end();) {
      const auto next = std::upper_bound(run, words.end(), *run);
      const double value = (1 + std::log(static_cast<double>(next - run))) * weights[*run];
      matrix.add(*run, value);
      squares += value * value;
      run = next;
    }
    for (float& value : std::span(matrix.values).subspan(matrix.offsets.back())) {
      value = static_cast<float>(value / std::sqrt(squares));
    }
    matrix.end_row();
  }
  return matrix;
}

}  // namespace amble
