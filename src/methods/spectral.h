#pragma once

#include "linalg/tall_matrix.h"
#include "train/run.h"

/// What `spectral` and `auto` have in common.
namespace amble {

/// The table of a method whose vectors are worked out in one go.
inline constexpr const char* kFinishedTable = "finished";

/// 128, or 256 where few nodes have text, since the others must then be told apart by their links.
std::int64_t joined_dimensions(const Graph& graph);
/// The dimensions of each of the parts that are joined into the run's vectors.
std::size_t part_dimensions(const Graph& graph, const TrainOptions& options);

/// A leading_image() of the links' log transition probabilities.
Bfloat16Matrix link_image(const Run& run, std::size_t dimensions);

/// What the links' part weighs against the text's 1, unless it has learnt from the words too.
inline constexpr float kLinkWeight = 0.3F;

/// The run's vectors: those of the links, joined with the principal components of the words that diffuse
/// along them, if there are any.
Matrix joined_with_text(const Run& run, Matrix links, float link_weight = kLinkWeight);

}  // namespace amble
