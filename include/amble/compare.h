#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "amble/eval.h"

namespace amble {

struct CompareOptions {
  std::optional<std::vector<std::string>> methods;
  double test_share = 0.2;
  std::optional<std::int64_t> dimensions;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(CompareOptions& options);

/// One method with its defaults. A score is missing where the network gives no way to measure it.
struct MethodScores {
  std::string method;
  /// Of one training.
  double seconds = 0;
  /// Of the cosine, on links that were held out of training.
  std::optional<double> link_auc;
  /// With 10% and 50% of the labels, after training on the whole network.
  std::optional<double> micro_f1_10;
  std::optional<double> micro_f1_50;
  /// Only where each node has one label.
  std::optional<double> nmi;
  /// Of the link predictor, on the same links. It hardly depends on the method, so it is fitted once, for the
  /// first one.
  std::optional<double> predictor_auc;
};

/// Trains and scores the methods that suit the network, or the given ones. `nodes` is a node table, which may
/// or may not hold labels, or null. Throws InputError if there are neither labels nor links to hold out.
std::vector<MethodScores> compare(const std::shared_ptr<const Graph>& graph, const Input* nodes,
                                  const ReadOptions& read_options = {}, const CompareOptions& options = {},
                                  const Control& control = {});
/// The same with any number of node tables.
std::vector<MethodScores> compare(const std::shared_ptr<const Graph>& graph, const Inputs& nodes,
                                  const ReadOptions& read_options, const CompareOptions& options = {},
                                  const Control& control = {});

}  // namespace amble
