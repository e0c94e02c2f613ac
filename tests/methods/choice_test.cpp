// How options choose a method, and what each kind of input adds to the vectors.

#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "amble/compare.h"
#include "amble/error.h"
#include "amble/eval.h"
#include "amble/files.h"
#include "methods/recipes.h"

namespace amble {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

const std::shared_ptr<const Graph>& small_network() {
  static const auto graph = planted({.nodes = 40});
  return graph;
}

class TemporaryFile {
 public:
  explicit TemporaryFile(const std::string& name)
      : path_(testing::TempDir() + std::to_string(getpid()) + name) {}
  ~TemporaryFile() { std::filesystem::remove(path_); }
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

TEST(Choice, GivenOptionsNarrowAuto) {
  const auto chosen = [](const Planted& plan, const TrainOptions& options) {
    return train(planted(plan), options).options.method;
  };
  EXPECT_EQ(chosen({.nodes = 40}, {.dimensions = 8, .num_walks = 2}), "auto");
  EXPECT_EQ(chosen({.nodes = 40}, {.q = 2}), "node2vec");
  EXPECT_EQ(chosen({.nodes = 40}, {.order = "1"}), "line");
  EXPECT_EQ(chosen({.nodes = 40}, {.edge_samples = 1000}), "line");
  EXPECT_EQ(chosen({.nodes = 40}, {.loss = "hs"}), "deepwalk");
  EXPECT_EQ(chosen({.nodes = 40, .text = true}, {.preset = "paper", .num_walks = 1}), "dwlti");
  EXPECT_EQ(chosen({.nodes = 40, .typed = true}, {.preset = "paper", .epochs = 0}), "rhgan");
}

TEST(Choice, GeneralOptionsStayWithinAutoAndChangeItsVectors) {
  const auto graph = planted({.nodes = 200, .typed = true, .text = true});
  std::vector<Model> models;
  for (const TrainOptions& options :
       {TrainOptions{}, TrainOptions{.smooth = 2}, TrainOptions{.epochs = 1}, TrainOptions{.epochs = 2},
        TrainOptions{.negatives = 3}, TrainOptions{.learning_rate = 0.01},
        TrainOptions{.precision = "half"}}) {
    Model model = train(graph, options);
    EXPECT_EQ(model.options.method, "auto");
    EXPECT_GT(community_accuracy(model.vectors), 0.98);
    for (const Model& other : models) EXPECT_FALSE(model.vectors == other.vectors);
    models.push_back(std::move(model));
  }
  EXPECT_TRUE(train(graph, {.epochs = 0}).vectors == models.front().vectors);
}

TEST(Choice, SaysWhatOfTheNetworkAnotherMethodLeavesUnused) {
  std::string notes;
  train(planted({.nodes = 40, .typed = true, .text = true}), {.p = 2},
        {.on_note = [&](std::string_view note) { notes += note; }});
  EXPECT_THAT(notes,
              testing::AllOf(HasSubstr("node2vec"), HasSubstr("no use of the network's text or types")));
}

TEST(Choice, RefusesWhatCannotWork) {
  const auto refuses = [](const TrainOptions& options, const char* cause) {
    EXPECT_THAT([&] { train(small_network(), options); }, ThrowsMessage<InputError>(HasSubstr(cause)));
  };
  refuses({.method = "deepwalk", .p = 2}, "deepwalk does not use p");
  refuses({.method = "deepwalk", .loss = "hs", .negatives = 3}, "negatives");
  refuses({.method = "spectral", .preset = "paper"}, "preset = \"paper\"");
  refuses({.method = "dwlti"}, "no node has text");
  refuses({.method = "metapath2vec"}, "type column");
  refuses({.p = 2, .order = "1"}, "no method");
  refuses({.words = 3}, "words is for dwlti, which cannot run on this network: no node has text");
  refuses({.method = "deepwalk", .epochs = 0}, "random");
  refuses({.method = "line", .negatives = 0}, "negatives");
}

TEST(Choice, TypedNegativesNeedMoreThanRelations) {
  auto graph = std::make_shared<Graph>(*planted({.nodes = 40, .typed = true}));
  const TrainOptions options = {.num_walks = 1, .typed_negatives = true};
  EXPECT_EQ(train(graph, options).options.method, "metapath2vec");
  graph->node_types.clear();
  graph->type_names.clear();
  EXPECT_THAT([&] { train(graph, options); }, ThrowsMessage<InputError>(HasSubstr("the nodes' types")));
}

TEST(Choice, AGivenOptionOverridesThePreset) {
  const TrainOptions used =
      train(small_network(), {.method = "deepwalk", .preset = "paper", .num_walks = 1}).options;
  EXPECT_EQ(used.num_walks, 1);
  EXPECT_EQ(used.walk_length, 40);
  EXPECT_EQ(used.loss, "hs");
}

TEST(Text, FindsCommunitiesThatTheLinksDoNotShow) {
  const auto graph = planted({.links_each = 1, .noise = 1, .text = true});
  EXPECT_LT(
      community_accuracy(train(graph, {.method = "deepwalk", .dimensions = 16, .num_walks = 2}).vectors),
      0.6);
  for (const TrainOptions& options : {TrainOptions{}, TrainOptions{.method = "spectral"},
                                      TrainOptions{.method = "dwlti", .text_window = 0, .smooth = 0}}) {
    EXPECT_GT(community_accuracy(train(graph, options).vectors), 0.95) << options.method.value_or("auto");
  }
}

TEST(Text, NamesDoNotDrownTheLinks) {
  const auto plain = planted({.noise = 0.1});
  Random random(3);
  GraphBuilder builder;
  for (NodeIndex node = 0; node < plain->node_count(); ++node) {
    const std::string first_name = "first" + std::to_string(random.below(12));
    builder.add_node(plain->ids[node], "", first_name + " last" + std::to_string(random.below(200)));
  }
  add_links(builder, *plain);
  const auto named = std::make_shared<const Graph>(builder.build());
  for (const char* method : {"auto", "spectral"}) {
    EXPECT_GT(community_accuracy(train(named, {.method = method, .dimensions = 8}).vectors), 0.95) << method;
  }
}

TEST(Text, PlacesANodeThatHasNoLinks) {
  GraphBuilder builder;
  builder.add_node("alone", "", "oak elm");
  for (int node = 0; node < 20; ++node) {
    builder.add_node(std::to_string(node), "", node % 2 == 0 ? "oak elm ash" : "tin iron zinc");
    builder.add_link(std::to_string(node), std::to_string((node + 2) % 20));
  }
  const auto graph = std::make_shared<const Graph>(builder.build());
  for (const char* method : {"auto", "spectral", "dwlti"}) {
    const Matrix vectors = train(graph, {.method = method}).vectors;
    const auto likeness = [&](const char* id) {
      return cosine(vectors.row(0), vectors.row(node_named(*graph, id)));
    };
    EXPECT_GT(likeness("4"), likeness("5") + 0.3) << method;
  }
}

TEST(Smoothing, DoesNotCancelTheVectorsOfAStar) {
  const auto star = std::make_shared<const Graph>(graph_of({{"hub", "a"}, {"hub", "b"}, {"hub", "c"}}));
  const Matrix vectors = train(star, {.method = "spectral"}).vectors;
  EXPECT_THAT(vectors.row(0), testing::Contains(testing::Not(testing::FloatNear(0, 0.01F))));
  EXPECT_GT(cosine(vectors.row(1), vectors.row(2)), 0.99);
}

TEST(Adversaries, ReturnEitherTableAndStartFromGivenVectors) {
  const TemporaryFile start("start.npy");
  const TemporaryFile ids("start.ids.txt");
  const Model first = train(small_network(), {.method = "spectral", .dimensions = 7});
  save(first, start.path());
  for (const char* method : {"graphgan", "rhgan"}) {
    const auto vectors = [&](std::int64_t epochs, const char* table) {
      return train(small_network(), {.method = method, .epochs = epochs, .table = table, .smooth = 0}, {},
                   {.init = start.path()})
          .vectors;
    };
    EXPECT_TRUE(vectors(0, "generator") == first.vectors);
    EXPECT_FALSE(vectors(1, "generator") == first.vectors);
    EXPECT_FALSE(vectors(1, "generator") == vectors(1, "discriminator"));
  }
}

TEST(Adversaries, LearnMatricesThatTellRelationsApart) {
  // A user likes the items of its own community and avoids those of the next, so nearness tells nothing.
  GraphBuilder builder;
  Random random(1);
  for (std::size_t link = 0; link < 2400; ++link) {
    const std::size_t user = link / 2 % 200;
    const std::size_t item = random.below(50) * kCommunities + (user + link % 2) % kCommunities;
    builder.add_link("u" + std::to_string(user), "i" + std::to_string(item), 1,
                     link % 2 == 0 ? "likes" : "avoids");
  }
  const Split parts = split(builder.build());
  for (const char* method : {"hegan", "rhgan"}) {
    const auto auc = [&](std::int64_t epochs) {
      const Model model =
          train(parts.train, {.method = method, .dimensions = 16, .walk_length = 20, .epochs = epochs});
      return evaluate_links(model, parts.test, parts.negatives, {.predictor = false}).scores.back().auc;
    };
    EXPECT_LT(auc(0), 0.8) << method;
    EXPECT_GT(auc(20), 0.85) << method;
  }
}

TEST(Checkpoint, IsNeitherOverwrittenNorUsedForAnotherRun) {
  const TemporaryFile file("run.checkpoint");
  const Model model = train(small_network(), {}, {}, {.checkpoint = file.path()});
  const TrainFiles resume = {.checkpoint = file.path(), .resume = true};
  EXPECT_THAT([&] { train(small_network(), {}, {}, {.checkpoint = file.path()}); },
              ThrowsMessage<InputError>(HasSubstr("resume = true")));
  EXPECT_THAT([&] { train(small_network(), {.seed = 2}, {}, resume); },
              ThrowsMessage<InputError>(HasSubstr("seed (1)")));
  EXPECT_THAT([&] { train(planted({.nodes = 40, .noise = 0.5}), {}, {}, resume); },
              ThrowsMessage<InputError>(HasSubstr("network")));
  EXPECT_TRUE(train(small_network(), {}, {}, resume).vectors == model.vectors);
}

TEST(Checkpoint, OfAnotherMethodSaysHowToGoOn) {
  const auto refuses = [](const TrainOptions& first, const TrainOptions& second, const char* remedy) {
    const TemporaryFile file("run.checkpoint");
    const TrainFiles resume = {.checkpoint = file.path(), .resume = true};
    train(small_network(), first, {}, resume);
    EXPECT_THAT([&] { train(small_network(), second, {}, resume); },
                ThrowsMessage<InputError>(HasSubstr(remedy)));
  };
  refuses({.method = "deepwalk"}, {},
          "deepwalk, not of auto; repeat that run's options with method = \"deepwalk\"");
  refuses({}, {.method = "deepwalk"},
          "auto, not of deepwalk; repeat that run's options with method = \"auto\"");
}

TEST(Checkpoint, AnIntervalNeedsAFile) {
  EXPECT_THAT([&] { train(small_network(), {}, {}, {.checkpoint_every = 60}); },
              ThrowsMessage<InputError>(HasSubstr("a checkpoint file")));
}

TEST(Compare, ScoresTheMethodsThatSuitTheNetwork) {
  const Control no_notes = {.on_note = [](std::string_view note) { ADD_FAILURE() << note; }};
  const auto table = compare(planted({.nodes = 120, .noise = 0}), nullptr, {}, {.dimensions = 8}, no_notes);
  EXPECT_EQ(table.size(), 5);
  for (const MethodScores& scores : table) {
    EXPECT_GT(scores.link_auc, 0.7) << scores.method;
    EXPECT_FALSE(scores.micro_f1_50);
  }
  EXPECT_THROW(compare(small_network(), nullptr, {}, {.methods = {{"auto,dwlti"}}}), InputError);
  EXPECT_THROW(compare(std::make_shared<const Graph>(graph_of({{"a", "b"}})), nullptr), InputError);
}

}  // namespace
}  // namespace amble
