// The model that is learnt for links.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <complex>

#include "amble/export.h"
#include "amble/files.h"
#include "io/support.h"
#include "kernels/dense.h"
#include "predict/link_model.h"
#include "support/networks.h"
#include "support/random_matrix.h"
#include "train/finite_differences.h"
#include "train/links/link_gradients.h"
#include "train/links/temperature_search.h"

namespace amble {
namespace {

using support::refuses_with;

class LinkLoss : public testing::TestWithParam<std::string> {
 protected:
  void SetUp() override { kernels::force_simd_target(GetParam()); }
  void TearDown() override { kernels::force_simd_target(kernels::simd_targets().front()); }

  double loss(LinkGradients::Noise noise, Descent& descent, std::uint64_t seed = 0) {
    return LinkGradients({nodes_, turns_}, rivals_.size(), noise, Random(1))
        .descend(batch_, rivals_, Random(seed), descent)
        .total;
  }
  static void add(const Descent& descent, const Matrix& table, float share, Matrix& sums) {
    for (std::size_t term = 0; term < descent.rows.size(); ++term) {
      for (std::size_t row = 0; row < table.rows(); ++row) {
        if (descent.rows[term] != table.row(row).data()) continue;
        kernels::add_scaled(descent.terms[term].row, share * descent.terms[term].factor, table.columns(),
                            sums.row(row).data());
      }
    }
  }

  static constexpr std::size_t kDimensions = 7;
  static constexpr float kAllRivals = 1e9;
  Matrix nodes_ = random_matrix(8, kDimensions, 1);
  Matrix turns_ = random_matrix(2, kDimensions, 2);
  std::vector<Answer> answers_ = {{1, 1}, {7, 0.5}, {2, 2}};
  std::vector<Question> batch_ = {{0, 0, 0, std::span(answers_).first(2)},
                                  {3, 1, 0, std::span(answers_).last(1)}};
  std::vector<Rival> rivals_ = {{0, 1}, {1, 3}, {3, 2}, {4, 1}, {5, 0.5}, {6, 4}};
};

INSTANTIATE_TEST_SUITE_P(Targets, LinkLoss, testing::ValuesIn(kernels::simd_targets()));

TEST_P(LinkLoss, IsTheSoftmaxOverAnswersAndRivals) {
  double expected = 0;
  for (const Question& question : batch_) {
    const auto odds = [&](NodeIndex node) {
      double logit = 0;
      for (std::size_t at = 0; at < kDimensions; at += 2) {
        const auto number = [&](std::span<const float> row) {
          return std::complex<double>(row[at], row[at + 1]);
        };
        logit += (number(nodes_.row(question.source)) * number(turns_.row(question.turn)) *
                  std::conj(number(nodes_.row(node))))
                     .real();
      }
      return std::exp(logit);
    };
    double sum = 0;
    for (const Answer& answer : question.answers) sum += odds(answer.node);
    for (const Rival& rival : rivals_) {
      if (rival.row != question.source && std::ranges::count(question.answers, rival.row, &Answer::node) == 0)
        sum += rival.stands_for * odds(rival.row);
    }
    for (const Answer& answer : question.answers)
      expected -= answer.weight * std::log(odds(answer.node) / sum);
  }
  Descent descent;
  EXPECT_NEAR(loss({kAllRivals, 0}, descent), expected, 1e-3);
}

TEST_P(LinkLoss, HasTheGradientOfFiniteDifferences) {
  for (Matrix* table : {&nodes_, &turns_}) {
    Descent descent;
    Matrix sums(table->rows(), table->columns());
    loss({kAllRivals, 0.3}, descent);
    add(descent, *table, 1, sums);
    EXPECT_TRUE(descends(sums, *table, kDimensions, [&] { return loss({kAllRivals, 0.3}, descent); }));
  }
}

TEST_P(LinkLoss, PushesFewRivalsAsItWouldAllOnAverage) {
  constexpr int kDraws = 400;
  Descent descent;
  Matrix exact(nodes_.rows(), nodes_.columns());
  Matrix mean(nodes_.rows(), nodes_.columns());
  loss({kAllRivals, 0}, descent);
  add(descent, nodes_, 1, exact);
  const std::size_t all = descent.rows.size();
  std::size_t terms = 0;
  for (int draw = 0; draw < kDraws; ++draw) {
    loss({4, 0}, descent, draw);
    add(descent, nodes_, 1.0F / kDraws, mean);
    terms += descent.rows.size();
  }
  EXPECT_LT(terms, (all - 1) * kDraws);
  EXPECT_THAT(mean.values(), testing::Pointwise(testing::FloatNear(0.1), exact.values()));
}

TEST(LinkRivals, StandForEachLinkedNodeOnce) {
  const auto graph = planted({.nodes = 100, .links_each = 2});
  const LinkLayout layout(*graph);
  const RivalSampler sampler(Questions(*graph, layout), layout, graph->node_count());
  constexpr int kDraws = 5000;
  std::vector<double> means(graph->node_count());
  for (int draw = 0; draw < kDraws; ++draw) {
    for (const Rival& rival : sampler.draw(0, 30, Random(draw)))
      means[rival.row] += rival.stands_for / kDraws;
  }
  EXPECT_THAT(means, testing::Each(testing::DoubleNear(1, 0.12)));
}

TEST(LinkTemperature, ClimbsToThePeakWhereverItIs) {
  for (const double peak : {0.0, 1.3, 3.0, 3.8, 6.0}) {
    std::vector<float> qualities(TemperatureSearch::kRungs);
    const TemperatureSearch search(qualities);
    for (std::size_t trial = 0; trial < TemperatureSearch::kMostTrials; ++trial) {
      if (const auto rung = search.next())
        qualities[*rung] = static_cast<float>(100 - std::pow(static_cast<double>(*rung) - peak, 2));
    }
    EXPECT_NEAR(search.best(), TemperatureSearch::temperature(peak), 1e-4) << peak;
  }
}

// Each user has 8 of the 12 items of one taste and, with a weight for them, 8 of the next taste.
Graph shop(std::size_t user_types, std::size_t item_types, double other_weight = 1) {
  GraphBuilder builder;
  Random random(3);
  for (std::size_t user = 0; user < 200; ++user) {
    const std::string id = fmt::format("u{}", user);
    builder.add_node(id, fmt::format("user{}", random.below(user_types)));
    for (std::size_t link = 0; link < 8; ++link) {
      const std::size_t item = (user / 4 + link) % 12 * 4;
      builder.add_link(id, fmt::format("i{}", item + user % 4));
      if (other_weight != 1) builder.add_link(id, fmt::format("i{}", item + (user + 1) % 4), other_weight);
    }
  }
  for (std::size_t item = 0; item < 48; ++item)
    builder.add_node(fmt::format("i{}", item), fmt::format("item{}", random.below(item_types)));
  return builder.build();
}

Model learnt(Graph graph) {
  return train(std::make_shared<const Graph>(std::move(graph)), {.dimensions = 33, .task = "links"});
}

float score(const Model& queries, const Model& model, const std::string& source, const std::string& target) {
  return kernels::dot(queries.vectors.row(node_named(*model.graph, source)).data(),
                      model.vectors.row(node_named(*model.graph, target)).data(), model.vectors.columns());
}

TEST(LinkLayout, IgnoresNeedlessTypes) {
  const Graph graph = shop(10, 5);
  const LinkLayout layout(graph);
  EXPECT_EQ(layout.turn_count(), 1);
  EXPECT_EQ(layout.pool_count, 2);
  for (NodeIndex node = 0; node < graph.node_count(); ++node)
    EXPECT_EQ(layout.pool(node), graph.ids[node].starts_with('u') ? 0 : 1);
  EXPECT_EQ(LinkLayout(*planted({.typed = true})).pool_count, 1);
}

TEST(LearntLinks, RankByDotProductAndHeedWeights) {
  const Model model = learnt(shop(1, 1, 0.2));
  // u0 lacks i32 of its own taste, and i33 of the taste that it gave few stars.
  EXPECT_GT(score(model, model, "u0", "i32"), score(model, model, "u0", "i33"));
  EXPECT_GT(score(model, model, "u0", "i4"), score(model, model, "u0", "i5"));
  const std::array basket = {node_named(*model.graph, "i0"), node_named(*model.graph, "i4")};
  std::vector<float> query(model.vectors.columns());
  LinkModel::of(model).value().basket_query(basket, kNoRelation, false, query);
  const auto liking = [&](const char* item) {
    return kernels::dot(query.data(), model.vectors.row(node_named(*model.graph, item)).data(), query.size());
  };
  EXPECT_GT(liking("i8"), liking("i10"));
}

// Each of 6 groups of 10 links to most of the next by one relation, and of the next but one by another.
Graph ring(bool directed, bool named) {
  GraphBuilder builder({.directed = directed});
  for (int source = 0; source < 60; ++source) {
    for (int member = 0; member < 10; ++member) {
      if (member == source % 10) continue;
      const auto in_group = [&](int step) { return std::to_string((source / 10 + step) % 6 * 10 + member); };
      builder.add_link(std::to_string(source), in_group(1), 1, named ? "next" : "");
      if (named) builder.add_link(std::to_string(source), in_group(2), 1, "later");
    }
  }
  return builder.build();
}

TEST(LearntLinks, TellDirectionsApart) {
  const Model model = learnt(ring(true, false));
  const Model out = query_vectors(model);
  const Model in = query_vectors(model, "^-1");
  EXPECT_GT(score(out, model, "10", "20"), score(out, model, "20", "10") + 1);
  EXPECT_GT(score(in, model, "10", "0"), score(in, model, "10", "20") + 1);
}

TEST(LearntLinks, TellRelationsApartFromBothEnds) {
  for (const bool directed : {false, true}) {
    const Model model = learnt(ring(directed, true));
    for (const auto& [relation, answer] :
         {std::pair("next", "30"), {"later", "40"}, {"next^-1", "10"}, {"later^-1", "0"}}) {
      const Model queries = query_vectors(model, relation);
      for (const std::string other : {"0", "10", "30", "40", "50"})
        EXPECT_GE(score(queries, model, "20", answer), score(queries, model, "20", other)) << relation;
    }
    EXPECT_THAT([&] { query_vectors(model); }, refuses_with("each relation has its own"));
  }
}

TEST(LearntLinks, PlaceANodeWithoutLinksByItsText) {
  Graph graph = *planted({.text = true});
  graph.ids.push_back("new");
  graph.offsets.push_back(graph.offsets.back());
  const std::vector<WordIndex> words(graph.texts.of(1).begin(), graph.texts.of(1).end());
  graph.texts.words.insert(graph.texts.words.end(), words.begin(), words.end());
  graph.texts.offsets.push_back(graph.texts.words.size());
  graph.titles = {};
  const Model model = learnt(std::move(graph));
  std::array<float, kCommunities> scores = {};
  for (std::size_t node = 0; node < 400; ++node)
    scores[node % kCommunities] += score(model, model, "new", std::to_string(node));
  EXPECT_EQ(std::ranges::max_element(scores) - scores.begin(), 1);
}

TEST(LearntLinks, RefuseWhatTheyCannotHonour) {
  const auto graph = planted({.nodes = 40});
  for (TrainOptions options : std::vector<TrainOptions>{
           {.method = "deepwalk"}, {.precision = "half"}, {.smooth = 1}, {.window = 3}, {.epochs = 0}}) {
    options.task = "links";
    EXPECT_THAT([&] { train(graph, options); }, refuses_with("task"));
  }
  const Model plain = train(graph);
  EXPECT_THAT([&] { train(graph, {.task = "links"}, {}, {.init_model = &plain}); }, refuses_with("init"));
  EXPECT_THAT([&] { query_vectors(plain); }, refuses_with("query side"));
}

TEST(Export, WritesTypesAndQueriesThatReadBack) {
  const Model model = learnt(shop(1, 1));
  const support::Folder folder;
  export_vectors(model, folder / "q.csv", {.side = "query", .types = true});
  EXPECT_THAT(folder.read("q.csv"),
              testing::AllOf(testing::StartsWith("node,type,d0,"), testing::HasSubstr("\nu0,user0,")));
  EXPECT_TRUE(load(folder / "q.csv").vectors == query_vectors(model).vectors);
  EXPECT_THAT([&] { export_vectors(model, folder / "v.npy", {.types = true}); },
              refuses_with("no place for types"));
  EXPECT_THAT([&] { export_vectors(model, folder / "v.csv", {.relation = "r"}); },
              refuses_with("same targets"));
}

}  // namespace
}  // namespace amble
