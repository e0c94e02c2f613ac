#include <cmath>
#include <numeric>

#include "amble/search.h"
#include "base/random.h"
#include "io/support.h"

namespace amble {
namespace {

using support::model_of;
using support::refuses_with;
using testing::ElementsAre;

std::vector<std::string> nearest(const Model& model, const std::string& id,
                                 const SimilarOptions& options = {}, const Control& control = {}) {
  const auto found = similar(model, find_nodes(*model.graph, std::vector{id}), options, control);
  std::vector<std::string> ids;
  for (const Neighbour& neighbour : found.at(0)) ids.emplace_back(model.graph->ids[neighbour.node]);
  return ids;
}

double cosine(std::span<const float> first, std::span<const float> second) {
  const auto dot = [](auto one, auto other) {
    return std::inner_product(one.begin(), one.end(), other.begin(), 0.0);
  };
  return dot(first, second) / std::sqrt(dot(first, first) * dot(second, second));
}

Model compass() {
  return model_of({{"east", {1, 0}},
                   {"none", {0, 0}},
                   {"north", {0, 1e-40F}},
                   {"south", {0, -2}},
                   {"north-east", {3e38F, 3e38F}},
                   {"west", {-1, 0}}});
}

TEST(Similar, RanksByCosineAtAnyMagnitudeAndSkipsZerosAndItself) {
  EXPECT_THAT(nearest(compass(), "east"), ElementsAre("north-east", "north", "south", "west"));
  EXPECT_THAT(nearest(compass(), "north", {.k = 2}), ElementsAre("north-east", "east"));
  support::Notes notes;
  EXPECT_THAT(nearest(compass(), "none", {}, notes.control), testing::IsEmpty());
  EXPECT_THAT(notes.all, ElementsAre(testing::HasSubstr("its vector is zero")));
}

TEST(Similar, FiltersByType) {
  Model model = compass();
  EXPECT_THAT([&] { nearest(model, "east", {.type = "pole"}); }, refuses_with("has no node types"));
  Graph typed = *model.graph;
  typed.type_names = {"other", "pole"};
  typed.node_types = {0, 1, 1, 1, 0, 0};
  model.graph = std::make_shared<const Graph>(typed);
  EXPECT_THAT(nearest(model, "east", {.type = "Pole"}), ElementsAre("north", "south"));
  EXPECT_THAT([&] { nearest(model, "east", {.type = "poles"}); }, refuses_with("are: other, pole"));
}

TEST(Similar, AgreesWithPlainSearchOnAnyThreads) {
  Random random(3);
  support::Vectors vectors(9000, {"", std::vector<float>(19)});
  for (auto& named : vectors) std::ranges::generate(named.second, [&] { return random.unit() - 0.5F; });
  const Model model = model_of(vectors);
  std::vector<NodeIndex> queries(259);
  std::iota(queries.begin(), queries.end(), 4000);
  const auto found = similar(model, queries, {.k = 5}, {.threads = 1});
  EXPECT_EQ(similar(model, queries, {.k = 5}, {.threads = 3}), found);
  for (const std::size_t query : {0, 255, 258}) {
    const auto cosine_with = [&](NodeIndex node) {
      return cosine(vectors[queries[query]].second, vectors[node].second);
    };
    std::vector<double> all;
    for (NodeIndex node = 0; node < vectors.size(); ++node) all.push_back(cosine_with(node));
    std::ranges::sort(all, std::greater());
    ASSERT_EQ(found[query].size(), 5);
    for (std::size_t rank = 0; rank < 5; ++rank) {
      EXPECT_NEAR(found[query][rank].score, all[rank + 1], 1e-6);
      EXPECT_NEAR(cosine_with(found[query][rank].node), all[rank + 1], 1e-6);
    }
  }
}

/// One query alone is searched in floats, and more in 16 bits, which cannot tell these vectors apart.
TEST(Similar, RoundingChangesNoResult) {
  for (const float spread : {1.0F, 0.01F, 0.0F}) {
    Random random(3);
    support::Vectors vectors(1100, {"", std::vector<float>(19)});
    for (auto& named : vectors)
      std::ranges::generate(named.second, [&] { return 0.1F + spread * (random.unit() - 0.5F); });
    const Model model = model_of(vectors);
    const std::vector<NodeIndex> nodes = all_nodes(*model.graph);
    const auto copy = make_search_copy(model);
    const auto all = similar(model, nodes, {}, {.threads = 1});
    const auto some = similar(model, std::span(nodes).first(40));
    for (std::size_t query = 0; query < some.size(); ++query) {
      const auto one = std::span(nodes).subspan(query, 1);
      const std::vector<Neighbour> exact = similar(model, one)[0];
      EXPECT_EQ(all[query], exact);
      EXPECT_EQ(some[query], exact);
      EXPECT_EQ(similar(model, one, {}, {}, copy.get())[0], exact);
    }
    EXPECT_THAT([&] { similar(compass(), {}, {}, {}, copy.get()); }, refuses_with("another model"));
  }
}

TEST(FindNodes, SuggestsCloseSpellings) {
  const Model model =
      model_of({{"Paris", {1}}, {"user:17", {1}}, {"dog.n.01", {1}}, {"Parma", {1}}, {"贾宝玉", {1}}});
  EXPECT_THAT(find_nodes(*model.graph, std::vector<std::string>{"Parma", "Paris", "Parma"}),
              ElementsAre(3, 0, 3));
  for (const auto& [typed, meant] : std::vector<std::pair<std::string, std::string>>{{"paris", "Paris"},
                                                                                     {"Prais", "Paris"},
                                                                                     {"17", "user:17"},
                                                                                     {"dog", "dog.n.01"},
                                                                                     {"宝玉", "贾宝玉"}}) {
    const std::string& id = typed;
    EXPECT_THAT([&] { nearest(model, id); },
                refuses_with(std::string("Did you mean '").append(meant) + "'?"));
  }
  EXPECT_THAT([&] { nearest(model, "Oslo"); },
              testing::ThrowsMessage<InputError>(testing::StrEq("there is no node 'Oslo'.")));
}

}  // namespace
}  // namespace amble
