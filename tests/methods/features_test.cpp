// What `auto` learns from features, and from roles.

#include <gmock/gmock.h>

#include <limits>

#include "amble/error.h"
#include "methods/auto/profile.h"
#include "methods/shapes.h"

namespace amble {
namespace {

constexpr float kGap = std::numeric_limits<float>::quiet_NaN();
using Cell = std::function<float(std::size_t node, std::size_t column)>;

// A node whose first cell is a gap has no row.
Features features_of(std::size_t nodes, std::size_t columns, const Cell& cell) {
  Features features;
  for (std::size_t column = 0; column < columns; ++column) features.columns.push_back(std::to_string(column));
  for (std::size_t node = 0; node < nodes; ++node) {
    features.held.push_back(std::isnan(cell(node, 0)) ? 0 : 1);
    for (std::uint32_t column = 0; column < columns && features.held.back() == 1; ++column) {
      const float value = cell(node, column);
      if (value == 0) continue;
      features.indices.push_back(column);
      features.values.push_back(value);
    }
    features.offsets.push_back(features.values.size());
  }
  return features;
}

Matrix vectors_with(const Planted& plan, std::size_t columns, const Cell& cell, std::int64_t threads = 0) {
  Graph graph = *planted(plan);
  graph.features.push_back(features_of(plan.nodes, columns, cell));
  return train(shared(std::move(graph)), {}, {.threads = threads}).vectors;
}

float noise(std::size_t node, std::size_t column) {
  return Random(node).stream(column).unit() - 0.5F;
}

bool marks(std::size_t node, std::size_t column) {
  return node % kCommunities == column % kCommunities;
}

float measurement(std::size_t node, std::size_t column) {
  const float value = noise(node, column) + (marks(node, column) ? 1.0F : 0.0F);
  return column % 2 == 0 ? std::exp(20 * value) : 1e-6F * value - 3;
}

float count_of(std::size_t node, std::size_t column) {
  const float draw = noise(node, column) + (marks(node, column) ? 0.3F : 0.0F);
  return draw > 0.45F ? std::round(10 * draw) : 0;
}

float sentence(std::size_t node, std::size_t column) {
  return 3 + noise(node, column) + (marks(node, column) ? 0.4F : 0.0F);
}

TEST(Features, OfEachFormFindCommunitiesThatTheLinksDoNotShow) {
  const Planted random_links = {.noise = 1};
  EXPECT_GT(community_accuracy(vectors_with(random_links, 4, measurement)), 0.95);
  EXPECT_GT(community_accuracy(vectors_with(random_links, 200, count_of)), 0.95);
  EXPECT_GT(community_accuracy(vectors_with(random_links, 100, sentence)), 0.95);
  const Cell category = [](std::size_t node, std::size_t column) {
    return marks(node, column) ? 1.0F : 0.0F;
  };
  EXPECT_GT(community_accuracy(vectors_with(random_links, 4, category)), 0.95);
}

TEST(Features, OfManyColumnsMayHaveAnyUnitsAndTails) {
  const Cell skewed = [](std::size_t node, std::size_t column) {
    return std::exp(50 * (sentence(node, column) - 3));
  };
  const Cell among_large_noise = [](std::size_t node, std::size_t column) {
    return column < 40 ? 1e-3F * sentence(node, column) : 1e3F * noise(node, column);
  };
  for (const Cell& cell : {skewed, among_large_noise})
    EXPECT_GT(community_accuracy(vectors_with({.noise = 1}, 100, cell)), 0.9);
}

TEST(Features, CountTheZeroOfAFlagAsAValue) {
  const Cell flag = [](std::size_t node, std::size_t /*column*/) { return node % 2 == 0 ? 1.0F : 0.0F; };
  const Matrix vectors = vectors_with({.noise = 1}, 1, flag);
  const auto likeness = [&](std::size_t node) { return cosine(vectors.row(1), vectors.row(node)); };
  for (std::size_t node = 2; node < 20; node += 2) EXPECT_GT(likeness(node + 1), likeness(node));
}

TEST(Features, OfNoiseDoNotDrownTheLinks) {
  for (const std::size_t columns : {3, 100})
    EXPECT_GT(community_accuracy(vectors_with({}, columns, noise)), 0.95);
}

TEST(Features, OfSomeNodesHelpTheOthers) {
  const Planted weak_links = {.nodes = 1000, .links_each = 3, .noise = 0.55};
  const Cell some = [](std::size_t node, std::size_t column) {
    return node / kCommunities % 3 == 0 && (column == 0 || (node + column) % 11 > 0) ? sentence(node, column)
                                                                                     : kGap;
  };
  EXPECT_GT(community_accuracy(vectors_with(weak_links, 100, some)),
            community_accuracy(train(planted(weak_links), {}).vectors) + 0.1);
}

TEST(Features, ThatAreTheSameForAllChangeNothing) {
  const Matrix plain = train(planted({}), {}).vectors;
  EXPECT_TRUE(vectors_with({}, 5, [](std::size_t /*node*/, std::size_t /*column*/) { return 1.0F; }) ==
              plain);
}

TEST(Features, GiveTheSameBytesOnAnyThreads) {
  const Planted plan = {.nodes = 1200, .noise = 0.8, .text = true};
  EXPECT_TRUE(vectors_with(plan, 6, measurement, 1) == vectors_with(plan, 6, measurement, 5));
}

Graph with_features_of_each_type(double link_noise) {
  Graph graph = *planted({.noise = link_noise, .typed = true});
  const auto of_type = [&](TypeIndex type, const Cell& cell) {
    return [&graph, type, cell](std::size_t node, std::size_t column) {
      return graph.node_types[node] == type ? cell(node, column) : kGap;
    };
  };
  graph.features = {features_of(400, 4, of_type(0, measurement)),
                    features_of(400, 200, of_type(1, count_of))};
  return graph;
}

TEST(Features, OfEachTypeAreJoined) {
  EXPECT_GT(community_accuracy(train(shared(with_features_of_each_type(1)), {}).vectors), 0.9);
}

TEST(Features, AgreeWithTheLinksWithinEachType) {
  const auto agreement = [](double link_noise) {
    const Graph graph = with_features_of_each_type(link_noise);
    return measure(Sources(graph, {}), {}).features.agreement;
  };
  EXPECT_GT(agreement(0.05), 0.3);
  EXPECT_NEAR(agreement(1), 0, 0.1);
}

// Two cliques, a broker between them, and a hub with leaves on the broker.
void add_office(GraphBuilder& builder, const std::string& name, int leaves) {
  for (const char* team : {"a", "b"}) {
    for (int member = 0; member < 5; ++member) {
      for (int other = 0; other < member; ++other)
        builder.add_link(name + team + std::to_string(member), name + team + std::to_string(other));
    }
    builder.add_link(name + "broker", name + team + "0");
  }
  builder.add_link(name + "broker", name + "hub");
  for (int leaf = 0; leaf < leaves; ++leaf)
    builder.add_link(name + "hub", name + "leaf" + std::to_string(leaf));
}

TEST(Roles, AreAlikeAcrossComponents) {
  GraphBuilder builder;
  add_office(builder, "x", 12);
  add_office(builder, "y", 16);
  const auto graph = shared(builder.build());
  const Matrix vectors = train(graph, {.task = "roles"}).vectors;
  const std::array<std::string, 4> roles = {"hub", "broker", "leaf1", "a3"};
  const auto likeness = [&](const std::string& first, const std::string& second) {
    return cosine(vectors.row(node_named(*graph, first)), vectors.row(node_named(*graph, second)));
  };
  for (const std::string& role : roles) {
    for (const std::string& other : roles) {
      if (other == role) continue;
      EXPECT_GT(likeness("x" + role, "y" + role), likeness("x" + role, "x" + other)) << role << " " << other;
    }
  }
  EXPECT_THROW(train(graph, {.method = "deepwalk", .task = "roles"}), InputError);
}

}  // namespace
}  // namespace amble
