// Training on slices of the columns, and in half precision.

#include <gmock/gmock.h>

#include <atomic>

#include "amble/files.h"
#include "base/memory.h"
#include "io/support.h"
#include "methods/recipes.h"
#include "support/random_matrix.h"
#include "support/thread_ranks.h"

namespace amble {
namespace {

using support::Folder;
using support::refuses_with;
using testing::FloatNear;

using testing::Pointwise;

Model on_ranks(std::size_t size, const TrainOptions& options, const TrainFiles& files = {},
               Control control = {}, const std::shared_ptr<const Graph>& graph = rich_network()) {
  const Folder folder;
  control.threads = std::max<std::int64_t>(control.threads, 1);
  ThreadRanks::run(size, [&](Collective& ranks) {
    train_to_file(graph, folder / "m.amble", options, control, files, &ranks);
  });
  return load(folder / "m.amble");
}

float largest_difference(const Matrix& first, const Matrix& second) {
  if (first.rows() != second.rows() || first.columns() != second.columns()) return INFINITY;
  float largest = 0;
  for (std::size_t at = 0; at < first.size(); ++at)
    largest = std::max(largest, std::abs(first.data()[at] - second.data()[at]));
  return largest;
}

std::vector<Recipe> slicing_recipes() {
  std::vector<Recipe> all = recipes();
  std::erase_if(all, [](const Recipe& recipe) {
    const std::array<std::string, 6> chosen = {"deepwalk_paper", "node2vec",          "line",
                                               "line_second",    "metapath2vec_plus", "dwlti"};
    return std::ranges::count(chosen, recipe.name) == 0;
  });
  return all;
}

class Slices : public testing::TestWithParam<Recipe> {};

INSTANTIATE_TEST_SUITE_P(Recipes, Slices, testing::ValuesIn(slicing_recipes()),
                         testing::PrintToStringParamName());

TEST_P(Slices, FindCommunitiesInHalfPrecisionWithTheTablesOfOneProcess) {
  TrainOptions options = GetParam().options;
  options.precision = "half";
  const Model alone = train(rich_network(), options, {.threads = 2});
  EXPECT_GE(community_accuracy(alone.vectors), 0.9);
  EXPECT_TRUE(to_bytes(on_ranks(1, options)) == to_bytes(alone));

  const Model sliced = on_ranks(2, options);
  EXPECT_GE(community_accuracy(sliced.vectors), 0.9);
  EXPECT_EQ(sliced.options, alone.options);
  EXPECT_EQ(sliced.parameters.arrays, alone.parameters.arrays);
  ASSERT_EQ(sliced.parameters.tables.size(), alone.parameters.tables.size());
  for (const auto& [name, table] : alone.parameters.tables)
    EXPECT_LT(largest_difference(sliced.parameters.tables.at(name), table), INFINITY) << name;
}

// Vectors for every other node, of which some have zeros in all columns of one rank.
std::string write_start(const Folder& folder, const std::string& name, std::size_t dimensions) {
  Graph some;
  for (NodeIndex node = 0; node < rich_network()->node_count(); node += 2)
    some.ids.push_back(rich_network()->ids[node]);
  some.offsets.resize(some.ids.size() + 1);
  Matrix vectors = random_matrix(some.ids.size(), dimensions, 1);
  vectors.keep_columns(dimensions);
  std::ranges::fill(vectors.row(3).first(dimensions - 1), 0.0F);
  save({std::make_shared<const Graph>(std::move(some)), std::move(vectors)}, folder / name);
  return folder / name;
}

TEST(Ranks, StartJoinAndSmoothAsOneProcessDoes) {
  const Folder folder;
  for (const auto& [dimensions, name] :
       {std::pair{37, "v.npy"}, {3, "v.bin"}, {1, "v.csv"}, {20, "v.amble"}}) {
    const TrainFiles files = {.init = write_start(folder, name, dimensions)};
    for (const TrainOptions& options : {TrainOptions{.method = "line", .epochs = 0, .smooth = 3},
                                        TrainOptions{.method = "deepwalk", .epochs = 0}}) {
      const Model alone = train(rich_network(), options, {}, files);
      EXPECT_LT(largest_difference(on_ranks(4, options, files).vectors, alone.vectors), 1e-5) << name;
    }
  }
}

// Rounding may turn the axes, but leaves the angles between nodes.
double mean_change_of_cosines(const Matrix& first, const Matrix& second) {
  double total = 0;
  for (std::size_t node = 0; node < first.rows(); ++node) {
    const std::size_t other = (node * 7 + 1) % first.rows();
    total +=
        std::abs(cosine(first.row(node), first.row(other)) - cosine(second.row(node), second.row(other)));
  }
  return total / static_cast<double>(first.rows());
}

// With text, a feature that neighbours do not share, and categories, so that the plan has every part.
std::shared_ptr<const Graph> network_with_everything() {
  const auto links = planted({.nodes = 640, .text = true});
  GraphBuilder builder;
  for (NodeIndex node = 0; node < links->node_count(); ++node) {
    std::string text;
    for (const WordIndex word : links->texts.of(node))
      text += " " + std::string(links->texts.vocabulary[word]);
    builder.add_node(links->ids[node], "", text);
  }
  add_links(builder, *links, "", "knows");
  for (NodeIndex node = 0; node < links->node_count(); ++node)
    builder.add_link(links->ids[node], "town" + std::to_string(node % 5), 1, "lives in");
  Graph graph = builder.build();
  Features& features = graph.features.emplace_back();
  for (const char* colour : {"red", "green", "blue"}) features.columns.push_back(colour);
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    features.held.push_back(1);
    features.indices.push_back(static_cast<std::uint32_t>(Random(node).below(3)));
    features.values.push_back(1);
    features.offsets.push_back(node + 1);
  }
  return std::make_shared<const Graph>(std::move(graph));
}

TEST(Ranks, RunEveryPartOfAPlanAsOneProcessDoes) {
  const auto graph = network_with_everything();
  const TrainOptions options = {.dimensions = 70};
  PlanSummary plan;
  const Model alone = train(graph, options, {.on_plan = [&](const PlanSummary& told) { plan = told; }});
  for (const char* part : {"text", "own_features", "neighbours_features", "roles", "relations"})
    EXPECT_THAT(plan.figures, testing::Contains(testing::Key(std::string(part) + ".dimensions")));
  const Model shared = on_ranks(3, options, {}, {}, graph);
  EXPECT_EQ(shared.options, alone.options);
  EXPECT_LT(mean_change_of_cosines(shared.vectors, alone.vectors), 0.005);
  EXPECT_TRUE(to_bytes(on_ranks(3, options, {}, {.threads = 2}, graph)) == to_bytes(shared));
}

TEST(Ranks, DealManyRowsAndBringThemBackInOrder) {
  const Folder folder;
  const auto graph = planted({.nodes = 13000, .links_each = 3});
  const TrainOptions options = {.method = "spectral", .dimensions = 9, .precision = "half"};
  const Matrix shared = on_ranks(2, options, {}, {}, graph).vectors;
  EXPECT_LT(mean_change_of_cosines(shared, train(graph, options, {}, {}, Keep::kVectorsOnly).vectors), 0.01);
  // With a checkpoint the rows become a table, sliced by columns.
  EXPECT_EQ(on_ranks(2, options, {.checkpoint = folder / "checkpoint"}, {}, graph).vectors, shared);
}

TEST(Ranks, GuideAPlanByStartingVectorsAndRefineIt) {
  const Folder folder;
  const TrainFiles files = {.init = write_start(folder, "v.npy", 21)};
  const Matrix alone = train(rich_network(), {}, {}, files).vectors;
  const Matrix shared = on_ranks(3, {}, files).vectors;
  double cosines = 0;
  for (std::size_t node = 0; node < alone.rows(); ++node)
    cosines += cosine(shared.row(node), alone.row(node));
  EXPECT_GT(cosines / static_cast<double>(alone.rows()), 0.95);
  EXPECT_GE(community_accuracy(on_ranks(2, {.dimensions = 21, .walk_length = 20, .smooth = 1}).vectors), 0.9);
}

TEST(Ranks, MayOutnumberTheNodesOfAPlan) {
  const auto pair = std::make_shared<const Graph>(graph_of({{"a", "b"}}));
  const Matrix vectors = on_ranks(4, {}, {}, {}, pair).vectors;
  EXPECT_GT(cosine(vectors.row(0), vectors.row(1)), 0.9);
}

TEST(Ranks, KeepStartingVectorsInEitherPrecision) {
  const Folder folder;
  const TrainFiles files = {.init = write_start(folder, "v.emb", 21)};
  const Model start = load(*files.init);
  TrainOptions options = {.method = "deepwalk", .epochs = 0, .smooth = 0};
  EXPECT_THAT(on_ranks(3, options, files).vectors.row(6), testing::ElementsAreArray(start.vectors.row(3)));
  options.precision = "half";
  EXPECT_THAT(on_ranks(3, options, files).vectors.row(8), Pointwise(FloatNear(1e-3F), start.vectors.row(4)));
  const TrainFiles twice = {.init = folder.write("twice.emb", "2 2\n7 1 2\n7 3 4\n")};
  EXPECT_THAT([&] { on_ranks(3, options, twice); }, refuses_with("two vectors have the id '7'"));
  const TrainFiles large = {.init = folder.write("large.emb", "1 2\n7 0.5 1e6\n")};
  EXPECT_THAT([&] { on_ranks(3, options, large); }, refuses_with("too large for 16 bits"));
}

TEST(Ranks, ResumeToTheSameBytesAndOnAnotherNumberOfThem) {
  const Folder folder;
  for (const char* precision : {"full", "half"}) {
    const TrainOptions options = {.method = "line", .dimensions = 21, .precision = precision};
    const TrainFiles files = {.checkpoint = folder / precision, .checkpoint_every = 0, .resume = true};
    std::atomic<int> polls = 0;
    EXPECT_THROW(on_ranks(2, options, files, {.cancelled = [&] { return ++polls == 40; }}), Cancelled);
    const TrainFiles copy = {.checkpoint = folder / "copy", .resume = true};
    std::filesystem::copy(*files.checkpoint, *copy.checkpoint,
                          std::filesystem::copy_options::overwrite_existing);
    EXPECT_GE(community_accuracy(on_ranks(3, options, copy).vectors), 0.9);
    EXPECT_TRUE(to_bytes(on_ranks(2, options, {.checkpoint = files.checkpoint, .resume = true},
                                  {.threads = 2})) == to_bytes(on_ranks(2, options)));
    // The checkpoint is now of a finished run, which one process has only to smooth.
    EXPECT_EQ(train(rich_network(), options, {}, files).vectors, on_ranks(2, options, files).vectors);
  }
}

TEST(Ranks, RefuseToDiffer) {
  const Folder folder;
  const auto differ = [&] {
    ThreadRanks::run(3, [&](Collective& ranks) {
      const bool last = ranks.rank() == 2;
      train_to_file(last ? planted({}) : rich_network(), folder / "v.emb", {.seed = last ? 2 : 1}, {}, {},
                    &ranks);
    });
  };
  EXPECT_THAT(differ, refuses_with("rank 2 has another network, seed than rank 0"));
}

TEST(Ranks, ShareTheMemoryOfTheirMachine) {
  const auto megabytes_on_offer = [](std::size_t size) {
    try {
      ThreadRanks::run(size, [](Collective& ranks) { require_shared_memory(1ULL << 60U, "it", "", &ranks); });
    } catch (const InputError& error) {
      const std::string message = error.what();
      const std::string offer = message.substr(message.find("only ") + 5);
      return std::stod(offer) * (offer.find("GB") == std::string::npos ? 1 : 1000);
    }
    return 0.0;
  };
  EXPECT_LT(megabytes_on_offer(8), megabytes_on_offer(1) / 4);
}

TEST(Choice, OnlySomeMethodsSlice) {
  EXPECT_THAT([] { on_ranks(2, {.method = "rhgan"}); }, refuses_with("rhgan runs on one machine"));
  EXPECT_THAT([] { on_ranks(2, {.d_passes = 1}); }, refuses_with("no method uses d_passes and 2 ranks"));
  EXPECT_THAT([] { train(rich_network(), {.method = "graphgan", .precision = "half"}); },
              refuses_with("graphgan does not use precision"));
  EXPECT_THAT([] { on_ranks(2, {.task = "links"}); }, refuses_with("does not work with 2 ranks"));
  EXPECT_EQ(on_ranks(2, {.dimensions = 4, .num_walks = 1}).options.method, "auto");

  const TrainOptions options = {.dimensions = 4, .num_walks = 1, .loss = "hs", .precision = "half"};
  EXPECT_EQ(train(planted({}), options).options.method, "deepwalk");
  EXPECT_EQ(train(planted({.typed = true}), options).options.method, "metapath2vec");
}

// Large enough for several blocks, and for pages to be given back.
TEST(HalfPrecision, WidensTheSameInMemoryAndIntoAFile) {
  const Folder folder;
  const TrainOptions options = {.method = "deepwalk",
                                .dimensions = 16000,
                                .num_walks = 1,
                                .walk_length = 2,
                                .smooth = 0,
                                .precision = "half"};
  train_to_file(rich_network(), folder / "v.npy", options);
  EXPECT_TRUE(train(rich_network(), options, {}, {}, Keep::kVectorsOnly).vectors ==
              load(folder / "v.npy").vectors);
}

}  // namespace
}  // namespace amble
