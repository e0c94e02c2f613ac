#include "amble/open_model.h"

#include <cmath>

#include "amble/files.h"
#include "io/support.h"
#include "predict/ranking.h"
#include "support/indexed.h"
#include "support/networks.h"

namespace amble {
namespace {

using support::Folder;
using support::refuses_with;

struct Form {
  bool directed = false;
  bool weighted = false;
  bool typed = false;
  bool related = false;
};

/// Items come before the users who link to them, and the last item has text but no link.
Model model_of_form(Form form, std::size_t nodes, const TrainOptions& options = {.dimensions = 8}) {
  Random random(3);
  GraphBuilder builder({.directed = form.directed});
  const auto id = [&](std::size_t node) {
    return (node < nodes / 2 ? "item:" : "user:") + std::to_string(node);
  };
  for (std::size_t node = 0; node < nodes; ++node)
    builder.add_node(id(node), form.typed ? id(node).substr(0, 4) : "", node % 2 == 1 ? "some words" : "");
  for (std::size_t link = 0; link < 3 * nodes; ++link) {
    builder.add_link(id(nodes / 2 + random.below(nodes / 2)), id(random.below(nodes / 2 - 1)),
                     form.weighted ? 1 + random.unit() : 1,
                     form.related ? std::array{"buys", "views"}[link % 2] : "");
  }
  return train(std::make_shared<const Graph>(builder.build()), options);
}

Model random_vectors(std::size_t rows, std::size_t columns, float spread) {
  Random random(5);
  support::Vectors vectors(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    vectors[row].first = std::to_string(row);
    const float length = std::array{1.0F, 0.0F, 1e25F, 1e-25F, 3.0F}[row % 5];
    for (std::size_t column = 0; column < columns; ++column)
      vectors[row].second.push_back(length *
                                    (column % 3 == 0 ? 1 : spread * static_cast<float>(random.unit() - 0.5)));
  }
  return support::model_of(vectors);
}

void expect_same_answers(const Model& model) {
  const Folder folder;
  const OpenModel open(folder.write("m.amble", indexed_bytes(model)));
  ASSERT_FALSE(open.is_whole());
  EXPECT_EQ(std::string(to_text(open.summary())), std::string(to_text(summarize(*model.graph))));
  EXPECT_EQ(open.graph()->titles, model.graph->titles);
  EXPECT_EQ(open.finder().type_at(End::kSource), NodeFinder(*model.graph).type_at(End::kSource));

  const NodeIndex last = model.graph->node_count() - 1;
  const std::vector<Query> queries = {{.source = 0},
                                      {.source = last / 2},
                                      {.source = last},
                                      {.basket = {1, 2}},
                                      {.source = 3, .incoming = true}};
  const std::vector<Link> links = {{last, 0}, {last, model.graph->neighbours(last)[0]}};
  const Predictor stored = open.predictor();
  const Predictor whole(model);
  for (const PredictOptions& options : {PredictOptions(), {.k = 30, .known = true, .explain = true}})
    EXPECT_EQ(stored.predict(queries, options), whole.predict(queries, options));
  EXPECT_EQ(stored.score(links), whole.score(links));
  SimilarOptions options;
  if (!model.graph->type_names.empty()) options.type = "user";
  EXPECT_EQ(open.similar(std::array{last}, options), similar(model, std::array{last}, options));
  EXPECT_EQ(to_bytes(*open.whole()), to_bytes(model));
}

TEST(OpenModel, AnswersAsTheWholeModelDoes) {
  // With more nodes than the predictor would simply score all of.
  for (const Form form : {Form(),
                          {.directed = true, .weighted = true},
                          {.weighted = true, .typed = true},
                          {.related = true},
                          {.directed = true, .typed = true, .related = true}}) {
    expect_same_answers(model_of_form(form, 600));
  }
  expect_same_answers(model_of_form({.related = true}, 40, {.dimensions = 8, .task = "links"}));
}

TEST(OpenModel, SearchesExactlyEvenAmongNearTies) {
  const Folder folder;
  for (const float spread : {4.0F, 0.01F}) {
    const Model model = random_vectors(1500, 33, spread);
    const OpenModel open(folder.write("m.amble", indexed_bytes(model)));
    const std::array<NodeIndex, 5> nodes = {0, 1, 2, 3, 1499};
    for (const std::int64_t k : {1, 10, 2000})
      EXPECT_EQ(open.similar(nodes, {.k = k}, {.threads = 3}), similar(model, nodes, {.k = k}));
    const std::vector<NodeIndex> many(20, 4);
    EXPECT_EQ(open.similar(many), similar(model, many));
    const std::vector<float> away(33, -1);
    EXPECT_EQ(open.similar_to_vector(away), similar_to_vector(model, away));
    EXPECT_THAT([&] { open.predictor(); }, refuses_with("needs the network's links"));
    EXPECT_THAT([&] { open.vector(1500); }, refuses_with("no node of index"));
  }
}

TEST(OpenModel, ReadsLittleAndNeverAnswersFromDamage) {
  const Folder folder;
  const Model model = random_vectors(1500, 48, 4);
  const std::string bytes = indexed_bytes(model);
  const std::array<NodeIndex, 1> node = {4};
  const auto expected = similar(model, node, {.k = 3});
  std::size_t unread = 0;
  for (std::size_t at = 0; at < bytes.size(); at += kTensorBlock) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(~changed[at]);
    EXPECT_THROW(from_bytes(changed), InputError) << at;
    try {
      EXPECT_EQ(OpenModel(folder.write("m.amble", changed)).similar(node, {.k = 3}), expected) << at;
      unread += kTensorBlock;
    } catch (const InputError& error) {
      EXPECT_THAT(error.what(), testing::HasSubstr("damaged"));
    }
  }
  EXPECT_GT(unread, model.vectors.size() * sizeof(float) * 3 / 4);
}

// The checksums of a file that was made to mislead are right.
TEST(OpenModel, BoundsEveryNumberOfItsIndex) {
  const Model model = model_of_form({.directed = true, .weighted = true, .typed = true}, 8);
  const std::string bytes = indexed_bytes(model);
  std::size_t refused = 0;
  for (std::size_t at = bytes.find("}}") + 2; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] = static_cast<char>(changed[at] ^ (at % 3 == 0 ? 0x41 : 0x02));
    try {
      const TensorReader reader(RandomAccess::of_memory("m", changed), FileKind::kModel,
                                TensorReader::Checksums::kIgnore);
      Overview::read(reader);
      const StoredVectors vectors(reader.open<float>(kVectorsTensor, 2), open_codes(reader));
      const LinkScorer scorer(model, reader, vectors, {});
      const std::vector<Query> queries = {{.source = 7}, {.basket = {0}}};
      for (const auto& links : rank_links(scorer, queries, {.explain = true}, {}, {})) {
        for (const LikelyLink& link : links) EXPECT_LT(link.target, 8);
      }
    } catch (const InputError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 100);
}

TEST(OpenModel, OutlastsAReplacedFileAndRefusesAnOverwrittenOne) {
  const Folder folder;
  const Model model = random_vectors(200, 16, 4);
  const Model other = random_vectors(200, 16, 2);
  const auto path = folder.write("m.amble", indexed_bytes(model));
  const OpenModel replaced(path);
  save(other, path);
  EXPECT_EQ(replaced.whole()->vectors, model.vectors);

  for (const std::string& content : {indexed_bytes(other), std::string("short")}) {
    folder.write("m.amble", indexed_bytes(model));
    // The clock of a file system is coarse.
    std::filesystem::last_write_time(path, std::filesystem::last_write_time(path) - std::chrono::hours(1));
    const OpenModel overwritten(path);
    folder.write("m.amble", content);
    EXPECT_THAT([&] { overwritten.similar(std::array<NodeIndex, 1>{0}); }, refuses_with("overwritten while"));
  }
}

TEST(OpenModel, HasTheSameIndexThroughAPipe) {
  const Model model = model_of_form({.directed = true}, 40);
  std::string piped;
  write_model(model, indexed_rows(model), {.write = [&](std::string_view piece) { piped += piece; }});
  EXPECT_EQ(piped, indexed_bytes(model));
}

TEST(OpenModel, LoadsAFileWithoutAnIndexAtOnce) {
  const OpenModel open(AMBLE_FIXTURES "/format-1.amble");
  EXPECT_TRUE(open.is_whole());
  EXPECT_EQ(open.summary().links, 2);
  EXPECT_EQ(open.vector(2)[1], 3);
}

}  // namespace
}  // namespace amble
