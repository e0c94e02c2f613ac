#include <gmock/gmock.h>

#include <cmath>

#include "spectral/boilerplate.h"
#include "spectral/filters.h"
#include "spectral/tall.h"
#include "support/networks.h"

namespace amble {
namespace {

using testing::FloatNear;
using testing::Pointwise;

TallMatrix identity(std::size_t nodes) {
  TallMatrix matrix(nodes, 16);
  matrix.edit_rows([](std::size_t node, std::span<float> row) { row[node] = 1; });
  return matrix;
}

TEST(Transitions, FollowLinksEitherWayByTheRootsOfTheirWeights) {
  const Graph graph = graph_of({{"a", "b", 1}, {"b", "c", 9}}, true);
  const Transitions transitions = Transitions::undirected(graph);
  EXPECT_NEAR(transitions.effective_degree(1), 1.6, 1e-5);
  const Control control;
  Filters filters(transitions, control, [](std::size_t /*columns*/) {});
  TallMatrix plain = identity(3);
  filters.average_neighbours(plain.panel());
  EXPECT_THAT(floats_of(plain).row(1).first(3), Pointwise(FloatNear(0.003F), {0.25, 0.0, 0.75}));
  TallMatrix lazy = identity(3);
  filters.walk(1, lazy.panel());
  EXPECT_THAT(floats_of(lazy).row(1).first(3), Pointwise(FloatNear(0.003F), {1 / 6.0, 1 / 3.0, 0.5}));

  Random random(1);
  double to_c = 0;
  for (int draw = 0; draw < 4000; ++draw) to_c += transitions.random_neighbour(1, random) == 2 ? 1 : 0;
  EXPECT_NEAR(to_c / 4000, 0.75, 0.03);
}

// A pair has the eigenvalue 1 for what its rows share, and 0 for their difference.
TEST(Filters, ScaleEachEigenvectorByTheirPolynomial) {
  const Graph graph = graph_of({{"a", "b"}});
  const Transitions transitions = Transitions::undirected(graph);
  const Control control;
  const auto gains = [&](const auto& filter) {
    Matrix rows(2, 16);
    rows.row(0)[0] = rows.row(1)[0] = rows.row(0)[1] = 1;
    rows.row(1)[1] = -1;
    TallMatrix tall = tall_of(rows);
    Filters(transitions, control, [](std::size_t /*columns*/) {}).apply(filter, tall.panel());
    const Matrix filtered = floats_of(tall);
    return std::pair(filtered.row(0)[0], filtered.row(0)[1]);
  };
  const auto chebyshev = [](double eigenvalue) {
    const double at = 2 * (eigenvalue + 1) / 1.175 - 1;
    return 4 * at * at * at - 3 * at;
  };
  EXPECT_NEAR(gains(LowPass{0.175, 3}).first / chebyshev(1), 1, 0.02);
  EXPECT_NEAR(gains(LowPass{0.175, 3}).second / chebyshev(0), 1, 0.02);
  for (const int steps : {1, 2, 5}) {
    EXPECT_NEAR(gains(Diffusion{0.25, steps}).first, 1, 0.01);
    EXPECT_NEAR(gains(Diffusion{0.25, steps}).second, 0.25, 0.01);
  }
}

TEST(Boilerplate, IsWhatUnrelatedNodesRepeat) {
  const auto links = planted({.noise = 0.05});
  Random random(2);
  GraphBuilder builder;
  for (NodeIndex node = 0; node < links->node_count(); ++node) {
    const std::string place = "lives in town" + std::to_string(node % kCommunities) + " now";
    const std::string stub = "record r" + std::to_string(node) + " is missing";
    builder.add_node(links->ids[node], "", node == 0 || (node > 1 && random.below(3) == 0) ? stub : place);
  }
  add_links(builder, *links);
  const Graph graph = builder.build();
  const Boilerplate boilerplate(graph, Transitions::undirected(graph));
  const auto weights_of = [&](NodeIndex node) {
    std::vector<float> weights(graph.texts.of(node).size(), 1);
    boilerplate.weigh(graph.texts.of(node), weights);
    return weights;
  };
  EXPECT_THAT(weights_of(0), testing::ElementsAre(0, 0, 0, 0));
  // All four towns share "lives in", and that phrase takes neither the town nor what follows it.
  EXPECT_THAT(weights_of(1), testing::ElementsAre(0, 0, 1, 1));
}

}  // namespace
}  // namespace amble
