#pragma once

#include "amble/search.h"
#include "search/stored_vectors.h"

// The searches of amble/search.h, for vectors that may still be in their file.

namespace amble {

struct Searched {
  const Graph& graph;
  NodeVectors vectors;
  const SearchCopy* copy = nullptr;
};

std::vector<std::vector<Neighbour>> nearest_to_nodes(const Searched& searched,
                                                     std::span<const NodeIndex> nodes,
                                                     const SimilarOptions& options, const Control& control);

std::vector<Neighbour> nearest_to_vector(const Searched& searched, std::span<const float> vector,
                                         const SimilarOptions& options, const Control& control);

}  // namespace amble
