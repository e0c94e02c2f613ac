#include "eval/link_scorers.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "amble/predict.h"
#include "base/threads.h"
#include "eval/linear.h"
#include "eval/pairs.h"
#include "eval/seeded.h"
#include "kernels/dense.h"
#include "model/relations_by_types.h"
#include "model/requirements.h"

namespace amble {
namespace {

bool has_ends(const Link& pair) {
  return pair.source != kNoNode && pair.target != kNoNode;
}

/// `score` gets room for one vector.
std::vector<double> score_each(std::span<const Link> pairs, std::size_t dimensions,
                               absl::FunctionRef<double(const Link&, std::span<float> scratch)> score) {
  std::vector<double> scores(pairs.size());
  parallel_blocks(pairs.size(), 1024, [&](std::size_t begin, std::size_t end) {
    std::vector<float> scratch(dimensions);
    for (std::size_t index = begin; index < end; ++index) {
      if (has_ends(pairs[index])) scores[index] = score(pairs[index], scratch);
    }
  });
  return scores;
}

/// In doubles, whose range holds the product of any two floats.
double wide_dot(std::span<const float> first, std::span<const float> second) {
  return std::transform_reduce(first.begin(), first.end(), second.begin(), 0.0, std::plus(),
                               std::multiplies<double>());  // NOLINT(modernize-use-transparent-functors)
}

double length_product(std::span<const float> first, std::span<const float> second) {
  return std::sqrt(wide_dot(first, first) * wide_dot(second, second));
}

/// Scaled to about unit length, which is what the classifier's penalty suits.
void write_features(const Matrix& vectors, const Link& pair, std::span<float> features) {
  const auto source = vectors.row(pair.source);
  const auto target = vectors.row(pair.target);
  const double scale = std::sqrt(features.size()) / length_product(source, target);
  std::ranges::transform(source, target, features.begin(), [&](double first, double second) {
    return static_cast<float>(first * second * scale);
  });
}

}  // namespace

std::vector<double> score_by_dot(const Matrix& vectors, std::span<const Link> pairs) {
  return score_each(pairs, 0, [&](const Link& pair, std::span<float> /*scratch*/) {
    return wide_dot(vectors.row(pair.source), vectors.row(pair.target));
  });
}

std::vector<double> score_by_cosine(const Matrix& vectors, std::span<const Link> pairs) {
  return score_each(pairs, 0, [&](const Link& pair, std::span<float> /*scratch*/) {
    const auto source = vectors.row(pair.source);
    const auto target = vectors.row(pair.target);
    return wide_dot(source, target) / length_product(source, target);
  });
}

std::vector<double> score_by_classifier(const Matrix& vectors, std::span<const Link> pairs, std::size_t links,
                                        std::int64_t seed, const Control& control) {
  constexpr std::size_t kFolds = 5;
  constexpr std::size_t kMostExamples = 50'000;  // Far more than a hyperplane needs.
  const Random random(static_cast<std::uint64_t>(seed));
  // By the pair, so that its repeats and its reverse fall in the same fold.
  const auto fold_of = [&](const Link& pair) {
    return random.stream(pair_of(pair.source, pair.target)).below(kFolds);
  };
  auto sample = permutation<std::size_t>(pairs.size(), random.stream("examples"));
  std::erase_if(sample, [&](std::size_t index) { return !has_ends(pairs[index]); });
  sample.resize(std::min(sample.size(), kMostExamples));
  const Examples examples(sample.size(), vectors.columns(), [&](std::size_t row, std::span<float> features) {
    write_features(vectors, pairs[sample[row]], features);
  });

  std::vector<std::uint32_t> rows(sample.size());
  std::iota(rows.begin(), rows.end(), 0);
  const auto sign = [&](std::uint32_t row, std::size_t fold) {
    if (fold_of(pairs[sample[row]]) == fold) return 0;
    return sample[row] < links ? 1 : -1;
  };
  Hyperplanes planes(kFolds, vectors.columns());
  examples.fit(LinearLoss::kLogistic, rows, sign, 0, planes, control);
  return score_each(pairs, vectors.columns(), [&](const Link& pair, std::span<float> features) {
    write_features(vectors, pair, features);
    const std::size_t fold = fold_of(pair);
    return wide_dot(features, planes.weights.row(fold)) + planes.biases[fold];
  });
}

std::optional<std::vector<double>> score_by_relations(const Model& model, std::span<const Link> pairs,
                                                      const Control& control) {
  const std::optional<RelationMatrices> tables = relation_matrices(model);
  if (!tables) return std::nullopt;
  const Graph& graph = *model.graph;
  const Matrix& nodes = tables->nodes;
  const Matrix& matrices = tables->matrices;
  const std::size_t size = nodes.columns();
  const auto is_unnamed = [](const Link& pair) { return pair.relation == kNoRelation; };
  const RelationsByTypes possible =
      std::ranges::any_of(pairs, is_unnamed) ? relations_by_types(graph) : RelationsByTypes();
  return score_each(pairs, size, [&](const Link& pair, std::span<float> projected) {
    control.throw_if_cancelled();
    std::span<const RelationIndex> relations(&pair.relation, 1);
    if (is_unnamed(pair)) {
      const auto found = possible.find({graph.type(pair.source), graph.type(pair.target)});
      relations = found == possible.end() ? relations.first(0) : std::span(found->second);
    }
    double best = std::numeric_limits<double>::lowest();
    for (const std::size_t relation : relations) {
      for (std::size_t row = 0; row < size; ++row) {
        projected[row] =
            kernels::dot(matrices.row(relation * size + row).data(), nodes.row(pair.target).data(), size);
      }
      best = std::max(best, wide_dot(nodes.row(pair.source), projected));
    }
    return best;
  });
}

std::vector<double> score_by_predictor(const Model& model, std::span<const Link> pairs,
                                       const Control& control) {
  const std::vector<float> predicted = Predictor(model, control).score(pairs, control);
  std::vector<double> scores(predicted.begin(), predicted.end());
  std::ranges::replace_if(
      scores, [](double score) { return std::isnan(score); }, 0);
  return scores;
}

}  // namespace amble
