#include <cmath>

#include "amble/features.h"
#include "amble/files.h"
#include "amble/graph_builder.h"
#include "io/model/model_file.h"
#include "io/model/tensor_file.h"
#include "io/support.h"

namespace amble {
namespace {

using support::Folder;
using support::refuses_with;
using testing::ElementsAre;

Graph shop() {
  GraphBuilder builder;
  builder.add_node("ann", "user", "likes green tea");
  builder.add_node("bo", "user");
  builder.add_node("茶", "item", "green");
  builder.add_link("ann", "茶", 2.5, "buys");
  builder.add_link("bo", "茶", 1, "buys");
  Graph graph = builder.build();
  FeatureMatrix encoded = dense_features("", 1, std::array{0.5F, NAN, -1.0F});
  encoded.rows.text_model = "mini";
  add_features(graph,
               {.sources = {{dense_features("", 2, std::array{0.0F, 7.0F, NAN, 2.0F}), "user"}, {encoded}}});
  return graph;
}

Model shop_model(Graph graph = shop()) {
  Model model = support::model_of({{"", {1, 2}}, {"", {-0.5, 0.25}}, {"", {0, 3}}});
  model.graph = std::make_shared<const Graph>(std::move(graph));
  model.options = {
      .method = "metapath2vec", .dimensions = 2, .learning_rate = 0.025, .metapath = {{"user,item,user"}}};
  model.parameters.tables["context"] = model.vectors.copy();
  model.parameters.arrays["tree"] = {3, 3, 4};
  model.history = {{"skip-gram", 0.5, 1.25}};
  model.metadata = {{"note", "kept"}};
  return model;
}

/// With the first `from` replaced by `to`, which is as long.
std::string edited(std::string bytes, std::string_view from, std::string_view to) {
  return bytes.replace(bytes.find(from), from.size(), to);
}

Model read_unchecked(const std::string& bytes) {
  return read_model(
      TensorReader(RandomAccess::of_memory("m", bytes), FileKind::kModel, TensorReader::Checksums::kIgnore),
      Keep::kEverything);
}

TEST(ModelFile, OpensFormatVersion1) {
  const Model model = load(AMBLE_FIXTURES "/format-1.amble");
  const Graph& graph = *model.graph;
  EXPECT_EQ(support::vectors_of(model),
            (support::Vectors{{"ann", {1, 2}}, {"bo", {-0.5, 0.25}}, {"茶", {0, 3}}}));
  EXPECT_THAT(graph.targets, ElementsAre(2, 2, 0, 1));
  EXPECT_THAT(graph.weights, ElementsAre(2.5, 1, 2.5, 1));
  EXPECT_EQ(graph.type_names[graph.type(2)], "item");
  EXPECT_THAT(graph.relations, ElementsAre(Relation{"buys", 1, false}, Relation{"buys^-1", 0, true}));
  EXPECT_EQ(graph.texts.vocabulary[graph.texts.of(2)[0]], "green");
  const Model expected = shop_model();
  EXPECT_EQ(model.options, expected.options);
  EXPECT_EQ(model.parameters, expected.parameters);
  EXPECT_EQ(model.history, expected.history);
  EXPECT_EQ(model.metadata, expected.metadata);
  Graph older = shop();
  older.titles = {};
  older.features = {};
  EXPECT_EQ(graph, older);
  EXPECT_EQ(*from_bytes(to_bytes(model)).graph, older);
}

TEST(ModelFile, OpensFormatVersion2) {
  const Model model = load(AMBLE_FIXTURES "/format-2.amble");
  const Graph& graph = *model.graph;
  EXPECT_EQ(graph.titles[0], "likes green tea");
  ASSERT_EQ(graph.features.size(), 2);
  EXPECT_THAT(graph.features[0].held, ElementsAre(1, 1, 0));
  EXPECT_THAT(graph.features[0].indices, ElementsAre(1, 0, 1));
  EXPECT_THAT(graph.features[0].values, ElementsAre(7, testing::IsNan(), 2));
  EXPECT_EQ(graph.features[1].text_model, "mini");
  EXPECT_EQ(graph, shop());
  EXPECT_EQ(model.vectors, shop_model().vectors);
  EXPECT_EQ(model.options.task, "roles");
}

TEST(ModelFile, SkipsTheParametersOnRequest) {
  const Folder folder;
  save(shop_model(), folder / "m.amble");
  const Model model = load(folder / "m.amble", {}, Keep::kVectorsOnly);
  EXPECT_EQ(model.vectors, shop_model().vectors);
  EXPECT_EQ(model.parameters, Parameters());
  EXPECT_EQ(kept_by("m.amble"), Keep::kEverything);
  EXPECT_EQ(kept_by("m.npy"), Keep::kVectorsOnly);
}

TEST(ModelFile, IsKnownUnderAnyName) {
  const Folder folder;
  const auto path = folder.write("backup", to_bytes(shop_model()));
  EXPECT_TRUE(is_model_file(path));
  EXPECT_EQ(*load(path).graph, shop());
  EXPECT_FALSE(is_model_file(folder.write("edges", "a b\nb c\nc d\n")));
}

TEST(ModelFile, RefusesEveryCutAndEveryChangedByte) {
  const std::string bytes = to_bytes(shop_model());
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    EXPECT_THAT([&] { from_bytes(bytes.substr(0, at)); }, refuses_with("cut short")) << at;
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ (1 << (at % 8)));
    EXPECT_THROW(from_bytes(changed), InputError) << at;
  }
  EXPECT_THAT([&] { from_bytes(bytes + "x"); }, refuses_with("follow its last tensor"));
}

TEST(ModelFile, NamesWhatIsNewer) {
  const std::string bytes = to_bytes(shop_model());
  EXPECT_THAT([&] { from_bytes(edited(bytes, R"(version":"2)", R"(version":"9)")); },
              refuses_with("format version 9"));
  EXPECT_THAT([&] { read_unchecked(edited(bytes, "learning_rate", "learning_ramp")); },
              refuses_with("option 'learning_ramp'"));
  EXPECT_THAT([&] { read_unchecked(edited(bytes, "metapath2vec", "metapath9vec")); },
              refuses_with("newer amble"));
}

TEST(ModelFile, RefusesAGraphThatBreaksItsInvariants) {
  const std::vector<std::pair<std::string, void (*)(Graph&)>> faults = {
      {"ids", [](Graph& graph) { graph.ids.bytes[0] = '\xFF'; }},
      {"offsets", [](Graph& graph) { graph.offsets[1] = 9; }},
      {"targets", [](Graph& graph) { graph.targets[0] = 3; }},
      {"links", [](Graph& graph) { graph.targets[0] = 1; }},
      {"links", [](Graph& graph) { std::swap(graph.targets[2], graph.targets[3]); }},
      {"weights", [](Graph& graph) { graph.weights[0] = 0; }},
      {"weights", [](Graph& graph) { graph.weights.pop_back(); }},
      {"node types", [](Graph& graph) { graph.node_types[0] = 2; }},
      {"relations", [](Graph& graph) { graph.arc_relations[0] = 2; }},
      {"relations", [](Graph& graph) { graph.relations[0].inverse = 2; }},
      {"relations", [](Graph& graph) { graph.relations[0].inverse = kNoRelation; }},
      {"texts", [](Graph& graph) { graph.texts.words[0] = 99; }},
      {"texts", [](Graph& graph) { graph.texts.offsets.pop_back(); }},
      {"titles", [](Graph& graph) { graph.titles.push_back("one too many"); }},
      {"features", [](Graph& graph) { graph.features[0].indices[0] = 2; }},
      {"features", [](Graph& graph) { graph.features[0].indices[1] = 1; }},
      {"features", [](Graph& graph) { graph.features[0].values[0] = INFINITY; }},
      {"features", [](Graph& graph) { graph.features[0].held[0] = 0; }},
      {"features", [](Graph& graph) { graph.features[1].held.pop_back(); }},
  };
  for (const auto& fault : faults) {
    Graph graph = shop();
    fault.second(graph);
    EXPECT_NE(fingerprint(graph), fingerprint(shop())) << fault.first;
    // to_bytes() would refuse it.
    const Model model = shop_model(graph);
    std::string bytes;
    write_model(model, ModelRows::of(model), ByteSink::of(bytes));
    EXPECT_THAT([&] { from_bytes(bytes); }, refuses_with(fault.first + " must"));
  }
}

TEST(Checkpoint, RoundTripsAndIsNoModel) {
  const Folder folder;
  const Model model = shop_model();
  const Metadata metadata = {{"round", "7"}, {"bytes", std::string("\0\xFF", 2)}};
  save_state(folder / "state", ModelRows::of(model).tables, model.parameters.arrays, metadata);
  const TensorReader state = open_state(folder / "state");
  EXPECT_EQ(read_parameters(state), model.parameters);
  EXPECT_EQ(read_metadata(state), metadata);

  save(model, folder / "m.amble");
  EXPECT_THAT([&] { load(folder / "state"); }, refuses_with("a checkpoint, not a model"));
  EXPECT_THAT([&] { open_state(folder / "m.amble"); }, refuses_with("a model, not a checkpoint"));
}

TEST(Checkpoint, SurvivesAStateThatIsNotFinite) {
  const Folder folder;
  Model model = shop_model();
  save_state(folder / "state", ModelRows::of(model).tables, model.parameters.arrays, {});
  model.parameters.tables["context"].row(1)[1] = NAN;
  EXPECT_THROW(save_state(folder / "state", ModelRows::of(model).tables, model.parameters.arrays, {}), Error);
  EXPECT_EQ(read_parameters(open_state(folder / "state")), shop_model().parameters);
}

TEST(Checksum, IsTheSameHoweverTheBytesAreCut) {
  std::string bytes(3 * kChecksumBlock + 5, 'a');
  for (std::size_t at = 0; at < bytes.size(); at += 1000) bytes[at] = static_cast<char>(at / 1000);
  for (const std::size_t piece : {std::size_t{70'000}, kChecksumBlock, 2 * kChecksumBlock + 1}) {
    RunningChecksum sum;
    for (std::size_t at = 0; at < bytes.size(); at += piece)
      sum.add(std::string_view(bytes).substr(at, piece));
    EXPECT_EQ(std::move(sum).finish(), checksum(bytes));
  }
}

}  // namespace
}  // namespace amble
