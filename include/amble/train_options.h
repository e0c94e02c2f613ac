#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "amble/option.h"

namespace amble {

/// Everything that decides the vectors. An unset option takes its value from the method and the preset;
/// setting one that the method does not use is an error. options_of() says what each one means.
struct TrainOptions {
  std::optional<std::string> method;
  std::optional<std::string> preset;
  std::optional<std::int64_t> dimensions;
  std::optional<std::int64_t> num_walks;
  std::optional<std::int64_t> walk_length;
  std::optional<std::string> walk_by;
  std::optional<std::int64_t> window;
  std::optional<std::string> loss;
  std::optional<std::int64_t> negatives;
  std::optional<double> learning_rate;
  std::optional<std::int64_t> epochs;
  std::optional<double> p;
  std::optional<double> q;
  std::optional<std::string> order;
  std::optional<std::int64_t> edge_samples;
  std::optional<std::vector<std::string>> metapath;
  std::optional<bool> typed_negatives;
  std::optional<std::int64_t> words;
  std::optional<std::int64_t> text_window;
  std::optional<double> text_weight;
  std::optional<std::int64_t> path_length;
  std::optional<std::string> path_target;
  std::optional<std::int64_t> d_passes;
  std::optional<std::int64_t> g_passes;
  std::optional<std::int64_t> samples;
  std::optional<double> g_learning_rate;
  std::optional<std::int64_t> g_layers;
  std::optional<std::string> sampler;
  std::optional<std::string> table;
  std::optional<std::int64_t> smooth;
  std::optional<std::string> precision;
  std::optional<std::int64_t> seed;
  std::optional<std::string> task;

  bool operator==(const TrainOptions&) const = default;
};

inline constexpr std::int64_t kMaxDimensions = 16384;
inline constexpr std::int64_t kLongestPath = 64;

std::vector<Option> options_of(TrainOptions& options);

}  // namespace amble
