#include <gmock/gmock.h>

#include <bit>
#include <queue>
#include <set>

#include "sampling/edge_sampler.h"
#include "sampling/graph_softmax.h"
#include "sampling/huffman_tree.h"
#include "sampling/relation_paths.h"
#include "support/chi_square.h"
#include "support/networks.h"
#include "support/random_matrix.h"

namespace amble {
namespace {

using Path = std::vector<NodeIndex>;

TEST(IndexSampler, DrawsByWeightWithinAClass) {
  const std::vector<float> weights = {1, 0, 5, 0.01F, 2, 1e4, 300};
  const std::vector<std::uint16_t> classes = {0, 0, 0, 0, 0, 1, 1};
  const IndexSampler sampler(weights, classes);
  Random random(1);
  EXPECT_TRUE(
      follows<std::uint32_t>({{0, 1}, {2, 5}, {3, 0.01}, {4, 2}}, [&] { return sampler.draw(random); }));
  EXPECT_TRUE(follows<std::uint32_t>({{5, 1e4}, {6, 300}}, [&] { return sampler.draw(random, 1); }));
}

TEST(WeightedLists, DrawCountsAsTheyDoOtherWeights) {
  const std::vector<std::uint64_t> offsets = {0, 3, 3, 5, 9};
  const std::vector<std::uint32_t> items = {10, 11, 12, 13, 14, 15, 16, 17, 18};
  // Counts; lists of equal weights; counts too large to list; and a weight that is no multiple.
  for (const std::vector<float>& weights : {std::vector<float>{1, 3, 1, 2, 2, 2, 4, 2, 6},
                                            {2, 2, 2, 0.3F, 0.3F, 1, 1, 1, 1},
                                            {1, 3, 1, 2, 2, 1, 40, 9, 1},
                                            {1, 2, 1, 2, 3, 1, 1, 1, 1}}) {
    const WeightedLists lists(offsets, items, weights);
    Random random(1);
    EXPECT_TRUE(lists.empty(1));
    for (const std::size_t list : {0, 2, 3}) {
      std::map<std::uint32_t, double> odds;
      for (std::uint64_t at = offsets[list]; at < offsets[list + 1]; ++at) odds[items[at]] = weights[at];
      EXPECT_TRUE(follows(
          odds, [&] { return lists.draw(list, random); }, 4000));
    }
  }
}

TEST(IndexSampler, DrawsByWeightFromAListThatIsBuiltInParts) {
  std::vector<float> weights(50'000);
  std::map<int, double> odds;
  const auto band = [](std::uint32_t index) { return static_cast<int>(std::bit_width(index)); };
  for (std::uint32_t index = 0; index < weights.size(); index += 3)
    odds[band(index)] += weights[index] = 1 / std::sqrt(static_cast<float>(index + 1));
  const IndexSampler sampler(weights);
  Random random(1);
  EXPECT_TRUE(follows(odds, [&] {
    const std::uint32_t index = sampler.draw(random);
    return index % 3 == 0 ? band(index) : -1;
  }));
}

TEST(EdgeSampler, DrawsArcsByWeight) {
  const Graph graph = graph_of({{"a", "b", 1}, {"a", "c", 5}, {"c", "b", 2}, {"c", "c", 0.5}}, true);
  const EdgeSampler sampler(graph);
  Random random(1);
  EXPECT_TRUE(follows<Path>({{{0, 1}, 1}, {{0, 2}, 5}, {{2, 1}, 2}, {{2, 2}, 0.5}}, [&] {
    Path arc(2);
    sampler.draw(std::span(arc).first(1), std::span(arc).last(1), random);
    return arc;
  }));
}

class Relations : public testing::Test {
 protected:
  Graph graph_ = graph_of(
      {{"a", "b", 1, "x"}, {"a", "c", 3, "x"}, {"a", "d", 9, "y"}, {"b", "c", 1, "z"}, {"d", "c", 1, "x"}},
      true);
  RelationPaths paths_{graph_};
  Random random_{1};
};

TEST_F(Relations, PathsPickARelationAndThenANeighbour) {
  // The relations, then the first neighbour.
  EXPECT_TRUE(follows<Path>({{{0, 2, 1}, 0.125}, {{0, 2}, 0.375}, {{1, 0, 3}, 0.5}}, [&] {
    RelationWalks walks;
    paths_.draw(Path{0}, 2, 3, random_, walks);
    Path outcome(walks.relations_of(1).begin(), walks.relations_of(1).end());
    outcome.push_back(walks.reached(1, 1));
    return outcome;
  }));
}

TEST_F(Relations, WrongPathsDifferInExactlyOneRelation) {
  using Two = std::array<RelationIndex, 2>;
  EXPECT_TRUE(follows<Two>({{{1, 1}, 1}, {{2, 1}, 1}, {{0, 0}, 1}, {{0, 2}, 1}}, [&] {
    const Two path = {0, 1};
    const Corruption corruption = paths_.draw_corruption(random_);
    return Two{corruption.relation(path, 0), corruption.relation(path, 1)};
  }));
}

TEST_F(Relations, WrongNodesAreTargetsOfTheRelation) {
  EXPECT_TRUE(std::ranges::is_permutation(paths_.targets(0), std::array{1U, 2U}));
}

class Generator : public testing::Test {
 protected:
  static constexpr std::size_t kDimensions = 3;

  // The softmax chance of the first of `ways`.
  double chance(NodeIndex from, const Path& ways) const {
    double total = 0;
    for (const NodeIndex way : ways) total += odds(from, way);
    return odds(from, ways[0]) / total;
  }
  double odds(NodeIndex from, NodeIndex to) const {
    double score = table_.row(to)[kDimensions];
    for (std::size_t at = 0; at < kDimensions; ++at) score += table_.row(from)[at] * table_.row(to)[at];
    return std::exp(score);
  }
  testing::AssertionResult draws(GraphSoftmax::Reach reach, bool beyond,
                                 const std::map<Path, double>& expected) {
    const GraphSoftmax sampler(graph_, table_, kDimensions, reach, {});
    Random random(1);
    std::vector<Path> paths;
    return follows(expected, [&] {
      if (paths.empty()) paths = walked(sampler, beyond, random);
      Path path = paths.back();
      paths.pop_back();
      return path;
    });
  }
  // The paths of five walks that are made together. One that finds no sample is empty.
  static std::vector<Path> walked(const GraphSoftmax& sampler, bool beyond, Random& random) {
    std::vector<GraphSoftmax::Visit> visits;
    sampler.start(0, 5, visits);
    sampler.walk(visits, beyond, random);
    std::vector<Path> paths;
    for (std::uint32_t end = 0; end < visits.size(); ++end) {
      Path path;
      for (std::uint32_t at = end; at != GraphSoftmax::kNoVisit; at = visits[at].parent)
        path.insert(path.begin(), visits[at].node);
      paths.insert(paths.end(), visits[end].stops, path);
    }
    paths.resize(5);
    return paths;
  }

 private:
  // 1 and 2 are the root's neighbours. Both lead to 3, whose parent in the tree is 1, and 4 lies beyond 3.
  Graph graph_ = graph_of({{"0", "1"}, {"0", "2"}, {"1", "2"}, {"1", "3"}, {"2", "3"}, {"3", "4"}});
  Matrix table_ = random_matrix(5, kDimensions + 1, 1);
};

TEST_F(Generator, WalksTheTree) {
  const double one = chance(0, {1, 2});
  const double on = chance(1, {3, 0});
  const double end = chance(3, {4, 1});
  EXPECT_TRUE(draws(GraphSoftmax::Reach::kTree, false,
                    {{{0, 2}, 1 - one},
                     {{0, 1}, one * (1 - on)},
                     {{0, 1, 3}, one * on * (1 - end)},
                     {{0, 1, 3, 4}, one * on * end}}));
  EXPECT_TRUE(draws(GraphSoftmax::Reach::kTree, true,
                    {{{}, 1 - one}, {{0, 1, 3}, one * (1 - end)}, {{0, 1, 3, 4}, one * end}}));
}

TEST_F(Generator, StopsTwoStepsOutWithoutATree) {
  const double one = chance(0, {1, 2});
  EXPECT_TRUE(draws(GraphSoftmax::Reach::kLocal, false,
                    {{{0, 1}, one * chance(1, {0, 3})},
                     {{0, 1, 3}, one * chance(1, {3, 0})},
                     {{0, 2}, (1 - one) * chance(2, {0, 3})},
                     {{0, 2, 3}, (1 - one) * chance(2, {3, 0})}}));
  EXPECT_TRUE(draws(GraphSoftmax::Reach::kLocal, true, {{{0, 1, 3}, one}, {{0, 2, 3}, 1 - one}}));
}

TEST(HuffmanTree, IsAFullTreeOfTheLeastCost) {
  Random random(1);
  std::vector<std::uint32_t> counts(300);
  for (std::uint32_t& count : counts)
    count = 1 + static_cast<std::uint32_t>(random.below(1ULL << random.below(20)));
  std::priority_queue<std::uint64_t, std::vector<std::uint64_t>, std::greater<>> queue(counts.begin(),
                                                                                       counts.end());
  std::uint64_t least_cost = 0;
  while (queue.size() > 1) {
    std::uint64_t joined = queue.top();
    queue.pop();
    joined += queue.top();
    queue.pop();
    queue.push(joined);
    least_cost += joined;
  }

  const HuffmanTree tree(counts);
  std::uint64_t cost = 0;
  // What each turn leads to: a fork, or past the forks a leaf.
  std::map<HuffmanTree::Turn, std::set<std::size_t>> children;
  for (std::uint32_t leaf = 0; leaf < counts.size(); ++leaf) {
    std::set<std::size_t>* last = nullptr;
    for (std::uint32_t level = 0; level < tree.path(leaf).length; ++level) {
      const HuffmanTree::Turn turn = tree.turn(tree.path(leaf), level);
      if (last != nullptr) last->insert(turn / 2);
      last = &children[turn];
      cost += counts[leaf];
    }
    last->insert(tree.inner_node_count() + leaf);
  }
  EXPECT_EQ(cost, least_cost);
  EXPECT_EQ(tree.inner_node_count(), 299);
  EXPECT_THAT(children, testing::AllOf(testing::SizeIs(598),
                                       testing::Each(testing::Pair(testing::_, testing::SizeIs(1)))));
}

}  // namespace
}  // namespace amble
