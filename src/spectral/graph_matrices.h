#pragma once

#include "amble/graph.h"
#include "linalg/sparse_matrix.h"

/// A network as sparse matrices with a row for each node. Links count in both directions.
namespace amble {

/// A matrix and its transpose.
struct BothWays {
  SparseMatrix forward;
  SparseMatrix backward;
};

enum class Weights : std::uint8_t { kAsGiven, kRoots };

/// D^-1/2 (A + I) D^-1/2, with the weights in A scaled to a mean of 1. It is symmetric, and each row's
/// last entry is the loop's: one over its degree.
SparseMatrix normalised_adjacency(const Graph& graph, Weights weights = Weights::kAsGiven);

/// For each link, the log of its transition probability over its target's share of word2vec's noise (ProNE).
BothWays log_transitions(const Graph& graph);

/// TF-IDF rows of unit length, or zero for a node without text.
BothWays weighted_words(const Graph& graph);

/// For each word, log((texts + 1) / the texts that hold it), which is positive.
std::vector<double> word_rarities(const Graph& graph);

std::size_t count_texts(const Graph& graph);

/// The share of the nodes that have text.
inline double text_share(const Graph& graph) {
  return static_cast<double>(count_texts(graph)) / graph.node_count();
}

}  // namespace amble
