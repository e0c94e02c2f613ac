// What a caller hands to training in memory: a graph of their own making, and starting vectors.

#include <gmock/gmock.h>

#include <cmath>

#include "amble/files.h"
#include "amble/split.h"
#include "amble/update.h"
#include "io/support.h"
#include "support/networks.h"

namespace amble {
namespace {

using support::refuses_with;

Graph triangle() {
  return graph_of({{"a", "b"}, {"b", "c"}, {"c", "a"}});
}

Model model_of(Graph graph) {
  const std::size_t nodes = graph.node_count();
  Model model = {std::make_shared<const Graph>(std::move(graph)), Matrix(nodes, 2)};
  for (std::size_t at = 0; at < model.vectors.size(); ++at)
    model.vectors.data()[at] = static_cast<float>(at + 1);
  return model;
}

TEST(CallersGraph, IsRefusedWhereverItWouldBeUsed) {
  const std::vector<std::pair<std::string, void (*)(Graph&)>> faults = {
      {"ids must", [](Graph& graph) { graph.ids.offsets[1] = 99; }},
      {"'a', is empty or repeated", [](Graph& graph) { graph.ids.bytes[2] = 'a'; }},
      {"offsets must", [](Graph& graph) { graph.offsets.pop_back(); }},
      {"targets must", [](Graph& graph) { graph.targets[5] = 1000000; }},
      {"weights must", [](Graph& graph) { graph.weights.assign(6, NAN); }},
      {"sorted", [](Graph& graph) { std::swap(graph.targets[0], graph.targets[1]); }},
      {"both ways", [](Graph& graph) { graph.targets[0] = 0; }},
  };
  for (const auto& fault : faults) {
    Graph graph = triangle();
    fault.second(graph);
    const Model model = model_of(graph);
    const auto is_refused = refuses_with(fault.first);
    EXPECT_THAT([&] { train(model.graph); }, is_refused);
    EXPECT_THAT([&] { walk(graph, {}, {}, [](const Walks&) {}); }, is_refused);
    EXPECT_THAT([&] { split(graph); }, is_refused);
    EXPECT_THAT([&] { to_bytes(model); }, is_refused);
    EXPECT_THAT([&] { update(model_of(triangle()), graph); }, is_refused);
  }
  EXPECT_THAT([] { train(nullptr); }, refuses_with("no graph"));
}

TEST(StartingVectors, InMemoryAreMatchedById) {
  const Model start = model_of(graph_of({{"c", "other"}, {"a", "b"}}));
  const auto trained = [&](const Model& from) {
    return train(std::make_shared<const Graph>(triangle()), {.method = "deepwalk", .epochs = 0, .smooth = 0},
                 {}, {.init_model = &from});
  };
  EXPECT_THAT(trained(start).vectors.values(), testing::ElementsAre(5, 6, 7, 8, 1, 2));
  EXPECT_THAT([&] { trained(model_of(graph_of({{"x", "y"}}))); }, refuses_with("none of this network's ids"));
  EXPECT_THAT([&] { trained({start.graph, Matrix(1, 2)}); }, refuses_with("one vector of finite numbers"));
}

}  // namespace
}  // namespace amble
