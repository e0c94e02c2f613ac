// The promises that every method keeps.

#include <gmock/gmock.h>
#include <unistd.h>

#include <atomic>
#include <filesystem>

#include "amble/error.h"
#include "amble/files.h"
#include "methods/recipes.h"

namespace amble {
namespace {

class EveryMethod : public testing::TestWithParam<Recipe> {
 protected:
  static const TrainOptions& options() { return GetParam().options; }
};

INSTANTIATE_TEST_SUITE_P(Recipes, EveryMethod, testing::ValuesIn(recipes()),
                         testing::PrintToStringParamName());

TEST_P(EveryMethod, FindsCommunitiesWithTheSameBytesOnAnyThreads) {
  const Model model = train(rich_network(), options(), {.threads = 1});
  EXPECT_GE(community_accuracy(model.vectors), 0.9);
  EXPECT_EQ(model.history.empty(),
            options().method.value_or("spectral") == "spectral" && !options().walk_length && !options().task);
  EXPECT_TRUE(to_bytes(train(rich_network(), options(), {.threads = 2})) == to_bytes(model));
  EXPECT_TRUE(train(rich_network(), options(), {.threads = 5}, {}, Keep::kVectorsOnly).vectors ==
              model.vectors);
}

TEST_P(EveryMethod, ResumesToTheSameModel) {
  std::atomic<int> polls = 0;
  const Model unbroken = train(rich_network(), options(), {.cancelled = [&] { return ++polls < 0; }});
  const int patience = polls / 8;
  const std::string path = testing::TempDir() + "amble-resume-" + GetParam().name + std::to_string(getpid());
  int interruptions = 0;
  std::optional<Model> resumed;
  while (!resumed && interruptions < 100) {
    polls = 0;
    try {
      const Control control = {.threads = 1 + interruptions % 2, .cancelled = [&] {
                                 return ++polls > patience + interruptions * interruptions;
                               }};
      resumed = train(rich_network(), options(), control, {.checkpoint = path, .resume = true});
    } catch (const Cancelled&) {
      ++interruptions;
    }
  }
  std::filesystem::remove(path);
  EXPECT_GE(interruptions, 2);
  EXPECT_TRUE(resumed && to_bytes(*resumed) == to_bytes(unbroken));
}

// Each node comes round only three times, so a sample of the forks would miss some.
TEST(PaperPreset, TrainsEveryForkOfEveryPath) {
  GraphBuilder builder;
  for (int pair = 0; pair < 1000; ++pair) builder.add_link(std::to_string(pair), std::to_string(~pair));
  const Model model = train(std::make_shared<const Graph>(builder.build()), {.method = "deepwalk",
                                                                             .preset = "paper",
                                                                             .dimensions = 8,
                                                                             .num_walks = 1,
                                                                             .walk_length = 3,
                                                                             .window = 1});
  const Matrix& forks = model.parameters.tables.at("contexts");
  ASSERT_EQ(forks.rows(), 1999);
  for (std::size_t fork = 0; fork < forks.rows(); ++fork) ASSERT_FALSE(is_zero(forks.row(fork))) << fork;
}

// A star whose hub is an item, beside a node that has nothing.
std::shared_ptr<const Graph> star(int leaves, bool directed) {
  GraphBuilder builder({.directed = directed});
  builder.add_node("alone", "user");
  builder.add_node("hub", "item", "the middle");
  for (int leaf = 0; leaf < leaves; ++leaf) {
    builder.add_node(std::to_string(leaf), "user");
    builder.add_link(std::to_string(leaf), "hub", leaf == 0 ? 1e30 : 1e-30);
  }
  if (directed) builder.add_link("hub", "0");
  return std::make_shared<const Graph>(builder.build());
}

TEST_P(EveryMethod, StaysFiniteOnStarsAndAtAnyRate) {
  TrainOptions wild = options();
  if (wild.method.value_or("spectral") != "spectral" || wild.walk_length || wild.task)
    wild.learning_rate = 100;
  if (wild.edge_samples) wild.edge_samples = 10000;
  for (const auto& graph : {star(1, false), star(200, false), star(3, true)}) {
    const Model model = train(graph, wild);
    EXPECT_TRUE(all_finite(model.vectors));
    EXPECT_THAT(model.vectors.row(0), testing::Each(0.0F));
    EXPECT_THAT(model.vectors.row(1), testing::Contains(testing::Ne(0.0F)));
  }
}

}  // namespace
}  // namespace amble
