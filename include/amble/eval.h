#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amble/control.h"
#include "amble/model.h"
#include "amble/read.h"
#include "amble/split.h"

// Scores for a model's vectors; docs/evaluation.md gives the protocols. Each result depends on the seed and
// not on the number of threads. The arguments are only read.

namespace amble {

/// A score over repeats: the mean, and the sample standard deviation (0 for one repeat).
struct Spread {
  double mean = 0;
  double deviation = 0;
  bool operator==(const Spread&) const = default;
};

struct ClassifyOptions {
  std::vector<double> train = {0.1, 0.5};
  std::string classifier = "auto";
  std::int64_t repeats = 3;
  bool skip_missing = false;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(ClassifyOptions& options);

struct ClassifyScores {
  /// The share of the labelled nodes that the classifier learnt from.
  double train = 0;
  /// The share of the other nodes whose labels were all right.
  Spread accuracy;
  Spread micro_f1;
  Spread macro_f1;
  bool operator==(const ClassifyScores&) const = default;
};

struct Classification {
  /// "svm" or "logistic".
  std::string classifier;
  std::uint64_t nodes = 0;
  std::uint64_t labels = 0;
  /// Whether a node has several labels. Micro-F1 is then the usual score; otherwise it equals the accuracy.
  bool multi_label = false;
  /// One for each of ClassifyOptions::train.
  std::vector<ClassifyScores> scores;
  bool operator==(const Classification&) const = default;
};

/// Trains a linear classifier on the unit vectors of some labelled nodes, and tests it on the rest.
Classification classify(const Model& model, const Labels& labels, const ClassifyOptions& options = {},
                        const Control& control = {});

struct ClusterOptions {
  std::optional<std::int64_t> clusters;
  std::int64_t restarts = 10;
  std::int64_t repeats = 5;
  bool skip_missing = false;
  std::int64_t seed = 1;
};

std::vector<Option> options_of(ClusterOptions& options);

struct Clustering {
  std::uint64_t nodes = 0;
  Spread nmi;
  /// As a share of the nodes. Near 0, k-means found fewer groups than it was asked for.
  Spread smallest_cluster;
  /// Of the tightest clustering of all repeats, largest first.
  std::vector<std::uint64_t> sizes;
  bool operator==(const Clustering&) const = default;
};

/// Runs k-means on the labelled nodes' vectors as they are, and compares the clusters with the labels.
Clustering cluster(const Model& model, const Labels& labels, const ClusterOptions& options = {},
                   const Control& control = {});

struct LinkOptions {
  std::string unseen = "skip";
  std::int64_t seed = 1;
  bool predictor = true;
};

std::vector<Option> options_of(LinkOptions& options);

struct LinkScores {
  /// "cosine", "dot", "classifier", "relations" or "predictor".
  std::string scorer;
  double auc = 0;
  double average_precision = 0;
  /// When the pairs at or above the median score are taken for links.
  double accuracy = 0;
  bool operator==(const LinkScores&) const = default;
};

struct LinkPrediction {
  /// The pairs that were scored.
  std::uint64_t links = 0;
  std::uint64_t non_links = 0;
  /// The pairs with an end that has no vector, or a zero one.
  std::uint64_t unseen_links = 0;
  std::uint64_t unseen_non_links = 0;
  /// "classifier" needs ten pairs of each kind, "relations" a model loaded with its relation matrices, and
  /// "predictor" a model with its links.
  std::vector<LinkScores> scores;
  bool operator==(const LinkPrediction&) const = default;
};

/// How well the vectors tell held-out links from non-links. An end may be kNoNode, and a relation
/// kNoRelation.
LinkPrediction evaluate_links(const Model& model, std::span<const Link> test, std::span<const Link> negatives,
                              const LinkOptions& options = {}, const Control& control = {});

/// The same for tables from read_edge_rows(). Test rows that weigh 0 are non-links. Without those or
/// negatives, non-links are drawn as split() draws them.
LinkPrediction evaluate_links(const Model& model, const EdgeRows& test,
                              const std::optional<EdgeRows>& negatives, const LinkOptions& options = {},
                              const Control& control = {});

struct RankOptions {
  std::int64_t k = 20;
  std::string unseen = "zero";
};

std::vector<Option> options_of(RankOptions& options);

struct RankScores {
  /// "predictor" or "popularity".
  std::string ranker;
  /// Of the first k offers, averaged over the sources of the test links.
  double recall = 0;
  double ndcg = 0;
  /// Averaged over the test links, with the other right answers filtered out. Hits are ranks up to k.
  double mrr = 0;
  double hits = 0;
  bool operator==(const RankScores&) const = default;
};

struct Ranking {
  std::uint64_t k = 0;
  /// The test links that were scored.
  std::uint64_t links = 0;
  /// Those with an end or a relation that the model lacks.
  std::uint64_t unseen_links = 0;
  std::uint64_t sources = 0;
  std::vector<RankScores> scores;
  bool operator==(const Ranking&) const = default;
};

/// How high the predictor, and popularity alone, rank held-out links among all nodes. The `valid` links are
/// only filtered out. An index beyond the model's nodes or relations stands for one that it lacks. Throws
/// InputError for a model without links.
Ranking evaluate_ranking(const Model& model, std::span<const Link> test, std::span<const Link> valid = {},
                         const RankOptions& options = {}, const Control& control = {});

/// The same for tables from read_pairs() or read_edge_rows(). Rows that weigh 0 are left out.
Ranking evaluate_ranking(const Model& model, const EdgeRows& test, const std::optional<EdgeRows>& valid,
                         const RankOptions& options = {}, const Control& control = {});

}  // namespace amble
