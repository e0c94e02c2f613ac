#pragma once

#include <absl/functional/function_ref.h>

#include <vector>

#include "amble/graph.h"
#include "linalg/sparse_matrix.h"

namespace amble {

std::size_t count_texts(const Graph& graph);

/// For each word, how many texts hold it.
std::vector<NodeIndex> word_holders(const Graph& graph);

/// log((texts + 1) / holders), which is positive.
double inverse_document_frequency(double texts, double holders);

/// A row for each node and a column for each word. `weigh` may lower the weights of a text's words, which
/// start as 1; a cell is their sum. It is called from any thread.
SparseMatrix word_counts(const Graph& graph,
                         absl::FunctionRef<void(std::span<const WordIndex>, std::span<float> weights)> weigh);

}  // namespace amble
