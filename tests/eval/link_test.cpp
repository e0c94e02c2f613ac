#include "amble/eval.h"
#include "base/random.h"
#include "io/support.h"

namespace amble {
namespace {

using support::refuses_with;
using testing::HasSubstr;

double auc_of(const LinkPrediction& result, const std::string& scorer) {
  const auto found = std::ranges::find(result.scores, scorer, &LinkScores::scorer);
  return found == result.scores.end() ? -1 : found->auc;
}

Model plane() {
  return support::model_of({{"a", {1, 0}}, {"b", {1, 0.1}}, {"c", {5, 5}}, {"d", {-1, 0}}, {"zero", {0, 0}}});
}

TEST(Links, CountsUnseenPairsAndScoresThemOnRequest) {
  const std::vector<Link> test = {{0, 1}, {0, 4}, {kNoNode, 0}};
  const std::vector<Link> negatives = {{0, 2}, {0, 3}};
  const LinkPrediction skipped = evaluate_links(plane(), test, negatives);
  EXPECT_EQ(skipped, (LinkPrediction{1, 2, 2, 0, {{"cosine", 1, 1, 2.0 / 3}, {"dot", 0.5, 0.5, 2.0 / 3}}}));
  const LinkPrediction zeroed = evaluate_links(plane(), test, negatives, {.unseen = "zero"});
  EXPECT_EQ(zeroed.links, 3);
  EXPECT_DOUBLE_EQ(auc_of(zeroed, "cosine"), 4.0 / 6);
  EXPECT_THAT([&] { evaluate_links(plane(), std::span(test).last(2), negatives); },
              refuses_with("there are 0 and 2"));
}

TEST(Links, TheClassifierLearnsWhatCosineMissesAndNothingFromNoise) {
  Random random(1);
  support::Vectors vectors(2000, {"", std::vector<float>(40)});
  for (auto& named : vectors) std::ranges::generate(named.second, [&] { return random.unit() - 0.5F; });
  const Model model = support::model_of(vectors);
  std::vector<Link> opposed;
  std::vector<Link> aligned;
  for (NodeIndex node = 0; node < vectors.size(); node += 2) {
    (vectors[node].second[0] * vectors[node + 1].second[0] < 0 ? opposed : aligned)
        .push_back({node, node + 1});
  }
  const LinkPrediction result = evaluate_links(model, opposed, aligned, {}, {.threads = 1});
  EXPECT_LT(auc_of(result, "cosine"), 0.5);
  EXPECT_GT(auc_of(result, "classifier"), 0.9);
  EXPECT_EQ(evaluate_links(model, opposed, aligned, {}, {.threads = 3}), result);
  const LinkPrediction noise =
      evaluate_links(model, std::span(aligned).first(60), std::span(aligned).last(60));
  EXPECT_LT(auc_of(noise, "classifier"), 0.65);
}

TEST(Links, RelationMatricesScoreDirectedTypedLinks) {
  GraphBuilder builder({.directed = true});
  for (const char* id : {"x1", "x2"}) builder.add_node(id, "user");
  for (const char* id : {"y1", "y2"}) builder.add_node(id, "item");
  builder.add_link("x1", "x2", 1, "follows");
  builder.add_link("x1", "y1", 1, "buys");
  Model model = support::model_of({{"", {1, 0}}, {"", {2, 0}}, {"", {0, -1}}, {"", {0, 1}}});
  model.graph = std::make_shared<const Graph>(builder.build());
  ASSERT_EQ(model.graph->relations[1].name, "buys");
  model.parameters.tables[kDiscriminatorTable] = model.vectors.copy();
  Matrix& matrices = model.parameters.tables[kRelationTable] = Matrix(4, 2);
  std::ranges::copy(std::vector{0, -5, 0, 0, /* buys */ 0, 1, -1, 0}, matrices.data());
  for (const RelationIndex relation : {RelationIndex{1}, kNoRelation}) {
    const auto result =
        evaluate_links(model, std::vector<Link>{{1, 3, relation}}, std::vector<Link>{{1, 2, relation}});
    EXPECT_EQ(auc_of(result, "relations"), 1);
  }
  matrices = Matrix(2, 2);
  EXPECT_THAT(
      [&] {
        evaluate_links(model, std::vector<Link>{{1, 3}}, std::vector<Link>{{1, 2}});
      },
      refuses_with("do not fit"));
}

TEST(Links, TakesRowsMarkedZeroAsNonLinks) {
  const support::Folder folder;
  const EdgeRows links = read_edge_rows(folder.write("links.csv", "source,target\na,b\n"));
  const EdgeRows non_links = read_edge_rows(folder.write("non.csv", "source,target\na,c\n"));
  const EdgeRows both = read_edge_rows(folder.write("both.csv", "source,target,label\na,c,0\na,b,1\n"));
  EXPECT_EQ(evaluate_links(plane(), both, std::nullopt), evaluate_links(plane(), links, non_links));
}

TEST(Links, DrawsNonLinksOnlyWhereItKnowsTheNetwork) {
  const support::Folder folder;
  const EdgeRows test = read_edge_rows(folder.write("test.tsv", "source\ttarget\na\tb\na\tnew\n"));
  Model model = plane();
  EXPECT_THAT([&] { evaluate_links(model, test, std::nullopt); }, refuses_with("Give negative"));
  GraphBuilder builder;
  builder.add_nodes(model.graph->ids);
  builder.add_link("a", "b");
  builder.add_link("a", "c");
  model.graph = std::make_shared<const Graph>(builder.build());
  support::Notes notes;
  const LinkPrediction result =
      evaluate_links(model, test, std::nullopt, {.predictor = false}, notes.control);
  EXPECT_EQ(result, (LinkPrediction{1, 1, 1, 0, {{"cosine", 1, 1, 1}, {"dot", 1, 1, 1}}}));
  EXPECT_THAT(notes.all,
              testing::Contains(HasSubstr("1 of the 1 test links are pairs that the model was trained on")));
}

}  // namespace
}  // namespace amble
