// No cliffs: one more node, word, text or link changes the plan's weights and its cost only a little.

#include "methods/auto/plan.h"

#include <gmock/gmock.h>

#include "methods/auto/parts.h"
#include "methods/recipes.h"

namespace amble {
namespace {

struct Tables {
  std::vector<std::string> texts;
  std::vector<TestLink> links;
};

std::string words_of(std::size_t node, std::size_t count, double on_topic, Random& random) {
  std::string text;
  for (std::size_t word = 0; word < count; ++word) {
    const std::size_t topic = random.unit() < on_topic ? node % kCommunities : random.below(kCommunities);
    text += " w" + std::to_string(topic * 50 + random.below(50));
  }
  return text;
}

// Sparse or dense, with text on none, a few or all of the nodes, and with or without categories.
Tables draw_network(Random& random) {
  const std::size_t nodes = 400 + 4 * random.below(150);
  const double text_share = std::array{0.0, 0.002, 0.02, 0.2, 0.5, 1.0}[random.below(6)];
  const std::size_t words = 1 + random.below(20);
  const double on_topic = random.unit();
  const double noise = random.unit();
  const double category_share = std::array{0.0, 0.0, 0.1, 1.0}[random.below(4)];
  const auto links = static_cast<std::size_t>(static_cast<double>(nodes) * std::pow(30, random.unit()));
  Tables tables;
  for (std::size_t node = 0; node < nodes; ++node) {
    tables.texts.push_back(random.unit() < text_share ? words_of(node, words, on_topic, random) : "");
    if (random.unit() < category_share)
      tables.links.push_back({std::to_string(node), "kind" + std::to_string(node % 3), 1, "is"});
  }
  for (std::size_t link = 0; link < links; ++link) {
    std::size_t target = random.below(nodes);
    if (random.unit() >= noise) target += link % nodes % kCommunities - target % kCommunities;
    tables.links.push_back({std::to_string(link % nodes), std::to_string(target), 1, "knows"});
  }
  return tables;
}

Plan plan_of(const Tables& tables) {
  GraphBuilder builder;
  for (std::size_t node = 0; node < tables.texts.size(); ++node)
    builder.add_node(std::to_string(node), "", tables.texts[node]);
  for (const TestLink& link : tables.links)
    builder.add_link(link.source, link.target, link.weight, link.relation);
  const Graph graph = builder.build();
  return make_plan(measure(Sources(graph, {}), {}), {.method = "auto"}, std::nullopt);
}

void expect_alike(const Plan& before, const Plan& after) {
  // A part's share of the squared length of a vector that has the links too.
  const auto share = [](PartShape part) {
    return part.weight * part.weight / (1 + part.weight * part.weight);
  };
  EXPECT_NEAR(share(after.words.shape), share(before.words.shape), 0.08);
  EXPECT_NEAR(share(after.relations), share(before.relations), 0.08);
  EXPECT_NEAR(static_cast<double>(after.dimensions), static_cast<double>(before.dimensions), 16);
  EXPECT_NEAR(after.links.rounds.back().power * after.links.rounds.back().walk_steps,
              before.links.rounds.back().power * before.links.rounds.back().walk_steps, 0.05);
  EXPECT_NEAR(after.work() / before.work(), 1, 0.2);
}

TEST(Plan, PassesSmoothlyFromSmallNetworksToLargeOnes) {
  for (const double degree : {2.5, 10.0, 30.0, 200.0}) {
    for (const double closure : {0.0, 0.1}) {
      double before = 0;
      for (std::size_t nodes = 30000; nodes < 500000; nodes += nodes / 50) {
        const Profile profile = {.nodes = nodes,
                                 .arcs = nodes * static_cast<std::size_t>(degree),
                                 .mean_degree = degree,
                                 .excess_closure = closure};
        const double work = make_plan(profile, {.method = "auto"}, std::nullopt).work();
        EXPECT_NEAR(before == 0 ? 1 : work / before, 1, 0.25) << nodes << " nodes of degree " << degree;
        before = work;
      }
    }
  }
}

// The start of a large network gathers on its hubs. `add_hubs` gives some to a network that has none.
void expect_communities_beside_hubs(const std::function<void(GraphBuilder&)>& add_hubs) {
  const auto country = planted({.nodes = 2000, .links_each = 4});
  GraphBuilder builder;
  for (NodeIndex node = 0; node < country->node_count(); ++node) builder.add_node(country->ids[node]);
  add_links(builder, *country);
  add_hubs(builder);
  const Graph graph = builder.build();
  const Sources sources(graph, {});
  const Control control;
  const Workshop workshop = {sources, control, Random(1), nullptr, [](double /*work*/) {}};
  for (const double closure : {0.0, 0.1}) {
    const Profile large = {.nodes = 1000000, .arcs = 10000000, .mean_degree = 10, .excess_closure = closure};
    const Part part = link_part(make_plan(large, {.method = "auto"}, 32).links, workshop, nullptr);
    Matrix rows(country->node_count(), part.rows.columns());
    part.rows.read(0, rows.values());
    EXPECT_GT(community_accuracy(rows), 0.95) << closure;
  }
}

TEST(LargePlan, ReachesACountryFarFromTheHubs) {
  expect_communities_beside_hubs([](GraphBuilder& builder) {
    Random random(3);
    for (int link = 0; link < 20000; ++link)
      builder.add_link("hub" + std::to_string(link % 200), "fan" + std::to_string(random.below(3000)));
    builder.add_link("0", "hub0");
  });
}

TEST(LargePlan, IsNotSwampedByOneGiantHub) {
  expect_communities_beside_hubs([](GraphBuilder& builder) {
    for (int node = 0; node < 12000; ++node) builder.add_link("hub", std::to_string(node));
  });
}

TEST(LargePlan, IsNotSwampedByAClique) {
  expect_communities_beside_hubs([](GraphBuilder& builder) {
    for (int first = 0; first < 300; ++first) {
      for (int second = 0; second < first; ++second)
        builder.add_link("c" + std::to_string(first), "c" + std::to_string(second));
    }
    builder.add_link("0", "c0");
  });
}

TEST(Profile, TakesNoGiantHubForSmallCommunities) {
  GraphBuilder builder;
  add_links(builder, *planted({.nodes = 6000, .links_each = 3}));
  for (int node = 0; node < 3000; ++node) builder.add_link("hub", std::to_string(node));
  const Graph graph = builder.build();
  const Profile profile = measure(Sources(graph, {}), {});
  EXPECT_GT(profile.closure, 0.02);
  EXPECT_LT(profile.excess_closure, 0.01);
}

TEST(Plan, HasNoCliffs) {
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Random random(seed);
    const Tables tables = draw_network(random);
    const Plan before = plan_of(tables);
    const auto any_node = [&] { return random.below(tables.texts.size()); };
    const std::map<std::string, std::function<void(Tables&)>> changes = {
        {"node",
         [&](Tables& own) {
           own.links.push_back({"new", std::to_string(any_node()), 1, "knows"});
         }},
        {"word", [&](Tables& own) { own.texts[any_node()] += words_of(0, 1, 0, random); }},
        {"text", [&](Tables& own) { own.texts[any_node()] = words_of(0, 8, 0, random); }},
        {"link",
         [&](Tables& own) {
           own.links.push_back({"0", std::to_string(any_node()), 1, "knows"});
         }},
        {"relation", [&](Tables& own) {
           own.links.push_back({"0", std::to_string(any_node()), 3, "owes"});
         }}};
    for (const auto& [what, change] : changes) {
      SCOPED_TRACE(testing::Message() << "one more " << what << ", seed " << seed);
      Tables changed = tables;
      change(changed);
      expect_alike(before, plan_of(changed));
    }
  }
}

}  // namespace
}  // namespace amble
