#pragma once

#include <optional>
#include <span>
#include <vector>

#include "amble/eval.h"

// Each scorer gives one score for each pair, and 0 where an end is kNoNode.

namespace amble {

std::vector<double> score_by_dot(const Matrix& vectors, std::span<const Link> pairs);
std::vector<double> score_by_cosine(const Matrix& vectors, std::span<const Link> pairs);

/// Logistic regression on the products of the ends' unit vectors, column by column, cross-validated so that
/// no pair is scored by a classifier that saw it. The first `links` pairs are the links.
std::vector<double> score_by_classifier(const Matrix& vectors, std::span<const Link> pairs, std::size_t links,
                                        std::int64_t seed, const Control& control);

/// e_u M_r . e_v, or nothing if the model has no relation matrices. A pair that names no relation takes the
/// best of those that link its types in the model's graph.
std::optional<std::vector<double>> score_by_relations(const Model& model, std::span<const Link> pairs,
                                                      const Control& control);

/// Predictor::score().
std::vector<double> score_by_predictor(const Model& model, std::span<const Link> pairs,
                                       const Control& control);

}  // namespace amble
