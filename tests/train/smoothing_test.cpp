#include "train/smoothing.h"

#include <gmock/gmock.h>

#include <cmath>

#include "support/networks.h"

namespace amble {
namespace {

using testing::FloatNear;
using testing::Pointwise;

TEST(Smoothing, AddsTheStandardisedMeanOfTheNeighbours) {
  const Graph graph = graph_of({{"a", "b", 1}, {"b", "c", 3}, {"c", "d", 0}});
  Matrix table(4, 16);
  table.row(0)[0] = 1;
  table.row(1)[0] = 2;
  table.row(2)[0] = 3;
  // The neighbours' means are 2, 2.5 and 2.
  const double own = std::sqrt(1.5);
  const double around = std::sqrt(0.5);
  RowGatherer gatherer(nullptr);
  const std::array held = {HeldTable{table, {1}}};
  const RowSource result = smoothed(graph, graph.weights, held, 1, gatherer, {});
  EXPECT_THAT(result.read(0, 4), Pointwise(FloatNear(1e-4F), {-own - around, 2 * around, own - around, 0.0}));
}

}  // namespace
}  // namespace amble
