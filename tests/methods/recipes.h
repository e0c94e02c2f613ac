#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "amble/train.h"
#include "support/networks.h"

namespace amble {

/// Every method and preset, and each form that takes another path, on a schedule short enough for a test.
struct Recipe {
  std::string name;
  TrainOptions options;
};

inline void PrintTo(const Recipe& recipe, std::ostream* out) {  // NOLINT(readability-identifier-naming)
  *out << recipe.name;
}

inline std::vector<Recipe> recipes() {
  std::vector<Recipe> all = {
      {"auto", {}},
      {"auto_with_walks", {.walk_length = 20}},
      {"links", {.epochs = 5, .task = "links"}},
      {"spectral", {.method = "spectral"}},
      {"deepwalk", {.method = "deepwalk", .walk_length = 20}},
      {"deepwalk_paper", {.method = "deepwalk", .preset = "paper", .num_walks = 10, .walk_length = 20}},
      {"node2vec", {.method = "node2vec", .walk_length = 20, .p = 0.5, .q = 2}},
      {"line", {.method = "line"}},
      {"line_first", {.method = "line", .preset = "paper", .order = "1", .edge_samples = 150000}},
      {"line_second", {.method = "line", .preset = "paper", .order = "2", .edge_samples = 300000}},
      {"metapath2vec", {.method = "metapath2vec", .walk_length = 20}},
      {"metapath2vec_plus",
       {.method = "metapath2vec",
        .walk_length = 20,
        .metapath = {{"user,item,user"}},
        .typed_negatives = true}},
      {"dwlti", {.method = "dwlti", .walk_length = 20}},
      {"dwlti_paper", {.method = "dwlti", .preset = "paper", .num_walks = 3, .walk_length = 20}},
      {"graphgan", {.method = "graphgan", .walk_length = 20, .epochs = 2}},
      {"graphgan_paper",
       {.method = "graphgan",
        .preset = "paper",
        .walk_length = 20,
        .epochs = 1,
        .d_passes = 1,
        .g_passes = 1}},
      {"hegan", {.method = "hegan", .walk_length = 20, .epochs = 2}},
      {"rhgan", {.method = "rhgan", .walk_length = 20, .epochs = 2}},
      {"rhgan_paper",
       {.method = "rhgan", .preset = "paper", .walk_length = 20, .epochs = 2, .d_passes = 2, .g_passes = 1}}};
  for (Recipe& recipe : all) recipe.options.dimensions = 21;
  return all;
}

inline const std::shared_ptr<const Graph>& rich_network() {
  static const auto graph = planted({.typed = true, .text = true});
  return graph;
}

inline bool all_finite(const Matrix& vectors) {
  return std::ranges::all_of(vectors.values(), [](float value) { return std::isfinite(value); });
}

inline double cosine(std::span<const float> first, std::span<const float> second) {
  const auto dot = [](auto left, auto right) {
    return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
  };
  return dot(first, second) / std::sqrt(dot(first, first) * dot(second, second));
}

/// The share of nodes that lie nearest to the mean of their own planted community; chance is a quarter.
inline double community_accuracy(const Matrix& vectors) {
  Matrix means(kCommunities, vectors.columns());
  for (std::size_t node = 0; node < vectors.rows(); ++node) {
    const std::span<float> mean = means.row(node % kCommunities);
    std::ranges::transform(mean, vectors.row(node), mean.begin(), std::plus());
  }
  double right = 0;
  for (std::size_t node = 0; node < vectors.rows(); ++node) {
    std::vector<double> cosines(kCommunities);
    for (std::size_t at = 0; at < kCommunities; ++at) cosines[at] = cosine(vectors.row(node), means.row(at));
    if (std::cmp_equal(std::ranges::max_element(cosines) - cosines.begin(), node % kCommunities)) ++right;
  }
  return right / static_cast<double>(vectors.rows());
}

}  // namespace amble
