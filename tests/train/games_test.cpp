// The adversarial objectives' gradients against finite differences.

#include <gtest/gtest.h>

#include "support/networks.h"
#include "support/random_matrix.h"
#include "train/adversarial/graph_game.h"
#include "train/adversarial/relation_game.h"
#include "train/finite_differences.h"

namespace amble {
namespace {

constexpr std::int64_t kGameDimensions = 5;

class Games : public testing::Test {
 protected:
  // Adam's first mean is a tenth of the descent, so one step shows every table's gradient.
  template <class Game>
  void check(Player player, const std::vector<std::string>& names, std::size_t columns = kGameDimensions) {
    amble::Run run(graph_, options_, control_, {}, {});
    const Matrix start = random_matrix(graph_.node_count(), kGameDimensions, 1);
    Game game(run, start);
    auto& tables = run.state().parameters.tables;
    const MiniBatch minibatch = {player, 0, 0, graph_.node_count() - 2, graph_.node_count(), Random(3)};
    game.compute_gradients(minibatch);
    game.step(minibatch);
    for (const std::string& name : names) {
      Matrix descent = tables.at("adam." + name + ".means").copy();
      for (float& value : descent.values()) value *= 10;
      EXPECT_TRUE(descends(descent, tables.at(name), columns, [&] {
        return game.compute_gradients(minibatch).total;
      })) << name;
    }
  }

  Graph graph_ = *planted({.nodes = 12, .links_each = 2, .noise = 0.5, .typed = true});
  // The rates are so small that the one step leaves the tables where they were.
  TrainOptions options_ = {.dimensions = kGameDimensions,
                           .negatives = 0,
                           .learning_rate = 1e-9,
                           .path_length = 3,
                           .samples = 3,
                           .g_learning_rate = 1e-9,
                           .g_layers = 2,
                           .sampler = "local",
                           .seed = 1};
  Control control_;
};

TEST_F(Games, RelationDiscriminator) {
  for (const std::int64_t steps : {1, 3}) {
    options_.path_length = steps;
    check<RelationGame>(Player::kDiscriminator, {"discriminator", "discriminator.relations"});
  }
}

TEST_F(Games, RelationDiscriminatorWithWrongNodes) {
  // Large enough that the pools are samples, and have hard nodes.
  graph_ = *planted({.nodes = 64, .links_each = 2, .noise = 0.5, .typed = true});
  options_.negatives = 1;
  options_.samples = 1;
  options_.path_length = 2;
  for (const char* target : {"first", "each"}) {
    options_.path_target = target;
    check<RelationGame>(Player::kDiscriminator, {"discriminator", "discriminator.relations"});
  }
}

TEST_F(Games, TheHardNodeIsTheCandidateMostLikeTheFake) {
  graph_ = *planted({.nodes = 100});
  amble::Run run(graph_, options_, control_, {}, {});
  const AdamTable table(run, "nodes", 100, kernels::padded_width(1), [](Matrix& rows) {
    for (std::size_t node = 0; node < rows.rows(); ++node) rows.row(node)[0] = static_cast<float>(node);
  });
  const RelationPaths paths(graph_);
  const std::vector<RelationIndex> relations(20, 0);
  Random random(1);
  WrongNodes wrong;
  wrong.draw(paths, relations, 2, true, random);
  EXPECT_EQ(wrong.pool(0).size(), 40);
  std::vector<float> fake(table.width());
  fake[0] = 1;
  EXPECT_GE(wrong.nearest(0, fake.data(), table), 80);
  fake[0] = -1;
  EXPECT_LT(wrong.nearest(0, fake.data(), table), 20);
  // A pool of all the relation's targets leaves none to choose.
  wrong.draw(paths, relations, 5, true, random);
  EXPECT_EQ(wrong.pool(0).size(), 100);
  EXPECT_EQ(wrong.nearest(0, fake.data(), table), kNoNode);
}

TEST_F(Games, RelationGenerator) {
  for (const std::int64_t steps : {1, 3}) {
    options_.path_length = steps;
    check<RelationGame>(Player::kGenerator,
                        {"generator", "generator.relations", "generator.weights", "generator.biases"});
  }
}

TEST_F(Games, RelationMatricesSumTheirDescentsInStrandsOnALargeBatch) {
  graph_ = *planted({.nodes = 42, .links_each = 2});
  options_.path_length = 2;
  options_.path_target = "each";
  check<RelationGame>(Player::kDiscriminator, {"discriminator.relations"});
  options_.g_layers = 1;
  check<RelationGame>(Player::kGenerator, {"generator.relations", "generator.weights"});
}

TEST_F(Games, TheDiscriminatorFacesTheGeneratorAsItIsNow) {
  options_.g_learning_rate = 0.1;
  const MiniBatch judging = {Player::kDiscriminator, 0, 0, 12, 12, Random(3)};
  const MiniBatch forging = {Player::kGenerator, 0, 0, 12, 12, Random(4)};
  const auto loss_after_forging = [&](bool judged_before) {
    amble::Run run(graph_, options_, control_, {}, {});
    RelationGame game(run, random_matrix(12, kGameDimensions, 1));
    const double before = judged_before ? game.compute_gradients(judging).total : 0;
    game.compute_gradients(forging);
    game.step(forging);
    const double after = game.compute_gradients(judging).total;
    EXPECT_NE(after, before);
    EXPECT_EQ(game.compute_gradients(judging).total, after);
    return after;
  };
  EXPECT_EQ(loss_after_forging(true), loss_after_forging(false));
}

TEST_F(Games, GraphGan) {
  for (const char* sampler : {"local", "tree"}) {
    options_.sampler = sampler;
    check<GraphGame>(Player::kDiscriminator, {"discriminator.biased"}, kGameDimensions + 1);
    check<GraphGame>(Player::kGenerator, {"generator.biased"}, kGameDimensions + 1);
  }
}

}  // namespace
}  // namespace amble
