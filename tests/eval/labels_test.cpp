#include "amble/eval.h"
#include "base/random.h"
#include "io/support.h"

namespace amble {
namespace {

using support::refuses_with;
using testing::ElementsAre;

struct PlantedLabels {
  Model model;
  Labels labels;
};

/// Each label adds `signal` to a column of its own, over noise in [-0.5, 0.5).
PlantedLabels planted(std::size_t nodes, std::uint32_t labels, float signal, bool several = false,
                      std::size_t columns = 11) {
  Random random(5);
  PlantedLabels result;
  support::Vectors vectors;
  for (std::uint32_t label = 0; label < labels; ++label) result.labels.names.push_back(std::to_string(label));
  for (std::uint32_t node = 0; node < nodes; ++node) {
    std::vector<std::uint32_t> own = {node % labels};
    if (several && random.below(2) == 0) own.push_back((own[0] + 1 + random.below(labels - 1)) % labels);
    std::vector<float> vector(columns);
    for (float& value : vector) value = random.unit() - 0.5F;
    for (const std::uint32_t label : own) vector[label] += signal;
    vectors.emplace_back(std::to_string(node), vector);
    result.labels.ids.push_back(std::to_string(node));
    result.labels.of_node.push_back(own);
  }
  std::ranges::reverse(vectors);
  result.model = support::model_of(vectors);
  return result;
}

TEST(Classify, FindsPlantedLabelsWithEitherClassifier) {
  for (const std::uint32_t count : {2, 6}) {
    const auto [model, labels] = planted(300, count, 3);
    for (const std::string classifier : {"svm", "logistic"}) {
      const Classification result = classify(model, labels, {.train = {0.5}, .classifier = classifier});
      EXPECT_EQ(result.classifier, classifier);
      EXPECT_EQ(result.scores, (std::vector<ClassifyScores>{{0.5, {1, 0}, {1, 0}, {1, 0}}}));
    }
  }
}

TEST(Classify, ScoresNoiseAtChanceThoughItCouldMemoriseIt) {
  const auto [model, labels] = planted(400, 4, 0, false, 300);
  const ClassifyScores scores = classify(model, labels, {.train = {0.5}}).scores.at(0);
  EXPECT_NEAR(scores.accuracy.mean, 0.25, 0.07);
  EXPECT_GT(scores.accuracy.deviation, 0);
}

TEST(Classify, RanksSeveralLabelsAndNeverOffersOneItDidNotSee) {
  auto [model, labels] = planted(400, 5, 3, true);
  labels.names.emplace_back("nobody's");
  const Classification result = classify(model, labels, {.train = {0.5}});
  EXPECT_EQ(result.classifier, "logistic");
  EXPECT_EQ(result.labels, 5);
  EXPECT_EQ(result.scores.at(0).macro_f1.mean, 1);
}

TEST(Cluster, FindsPlantedGroupsAtAnyScaleAndOffset) {
  for (const std::uint32_t count : {3, 7}) {
    auto [model, labels] = planted(30 * count + 1, count, 4);
    for (float& value : model.vectors.values()) value = (value + 1000) * 1e30F;
    const Clustering result = cluster(model, labels);
    EXPECT_NEAR(result.nmi.mean, 1, 1e-9);
    EXPECT_EQ(result.sizes.size(), count);
    EXPECT_EQ(result.sizes.front(), 31);
    EXPECT_DOUBLE_EQ(result.smallest_cluster.mean, 30.0 / (30 * count + 1));
  }
}

TEST(Cluster, AssignsEveryNodeWhereTheRestartsRunOnASample) {
  const auto [model, labels] = planted(33'000, 3, 3, false, 3);
  const Clustering result = cluster(model, labels, {.restarts = 2, .repeats = 1});
  EXPECT_NEAR(result.nmi.mean, 1, 1e-9);
  EXPECT_THAT(result.sizes, ElementsAre(11'000, 11'000, 11'000));
}

TEST(Cluster, IdenticalVectorsMakeOneCluster) {
  auto [model, labels] = planted(9, 3, 0);
  std::ranges::fill(model.vectors.values(), 1.0F);
  const Clustering result = cluster(model, labels);
  EXPECT_EQ(result.nmi.mean, 0);
  EXPECT_THAT(result.sizes, ElementsAre(9, 0, 0));
}

TEST(Scores, DependOnTheSeedAndNotOnTheThreads) {
  const auto [model, labels] = planted(300, 6, 0.5);
  EXPECT_EQ(classify(model, labels, {}, {.threads = 1}), classify(model, labels, {}, {.threads = 5}));
  EXPECT_EQ(cluster(model, labels, {}, {.threads = 1}), cluster(model, labels, {}, {.threads = 5}));
  EXPECT_NE(classify(model, labels, {.seed = 2}), classify(model, labels));
  EXPECT_NE(cluster(model, labels, {.seed = 2}), cluster(model, labels));
}

TEST(Scores, RefuseWhatCannotBeScored) {
  PlantedLabels data = planted(8, 2, 1);
  EXPECT_THAT([&] { classify(data.model, data.labels); }, refuses_with("leaves none to train on"));
  EXPECT_THAT([&] { classify(data.model, data.labels, {.train = {1}}); },
              refuses_with("leaves none to test"));
  EXPECT_THAT([&] { cluster(data.model, data.labels, {.clusters = 9}); }, refuses_with("more than the 8"));
  data.labels.ids.push_back("stranger");
  data.labels.of_node.push_back({0});
  EXPECT_THAT([&] { cluster(data.model, data.labels); }, refuses_with("the first being 'stranger'"));
  EXPECT_EQ(cluster(data.model, data.labels, {.skip_missing = true}).nodes, 8);
  data = planted(20, 3, 1, true);
  EXPECT_THAT([&] { cluster(data.model, data.labels); }, refuses_with("one label a node"));
  data = planted(20, 1, 1);
  EXPECT_THAT([&] { classify(data.model, data.labels); }, refuses_with("two different labels"));
}

}  // namespace
}  // namespace amble
