#include <gmock/gmock.h>

#include <cmath>

#include "amble/error.h"
#include "amble/groups.h"
#include "groups/blobs.h"

namespace amble {
namespace {

/// Of the nodes below `count`.
Labels first_labels(const Model& model, NodeIndex count) {
  Labels labels{.names = {"a", "b", "c", "d"}};
  for (NodeIndex node = 0; node < count; ++node) {
    labels.ids.push_back(model.graph->ids[node]);
    labels.of_node.push_back({static_cast<std::uint32_t>(node % kCommunities)});
  }
  return labels;
}

bool is_right(const NodeLabel& row) {
  return row.label == row.node % kCommunities;
}

double accuracy(const NodeLabels& found) {
  return static_cast<double>(std::ranges::count_if(found.rows, is_right)) /
         static_cast<double>(found.rows.size());
}

double calibration_error(const NodeLabels& found) {
  std::array<double, 11> gaps = {};
  for (const NodeLabel& row : found.rows)
    gaps.at(static_cast<std::size_t>(10 * row.confidence)) += row.confidence - (is_right(row) ? 1.0 : 0.0);
  double total = 0;
  for (const double gap : gaps) total += std::abs(gap);
  return total / static_cast<double>(found.rows.size());
}

TEST(ClassifyNodes, IsAsConfidentAsItIsRight) {
  for (const float noise : {0.3F, 1.0F, 3.0F, 100.0F}) {
    const Model model = blobs(in_turn(4000), noise);
    const NodeLabels found = classify_nodes(model, first_labels(model, 800));
    ASSERT_EQ(found.rows.size(), 3200);
    EXPECT_EQ(found.rows.front().node, 800);
    EXPECT_LT(calibration_error(found), 0.05) << noise;
    EXPECT_NEAR(found.accuracy, accuracy(found), 0.06) << noise;
  }
}

TEST(ClassifyNodes, TrustsLinksOnlyAsFarAsTheyHelp) {
  Model model = blobs(in_turn(2000), 1);
  const Labels labels = first_labels(model, 400);
  const double without_links = accuracy(classify_nodes(model, labels));
  model.graph = planted({.nodes = 2000, .noise = 0.15});
  EXPECT_GT(accuracy(classify_nodes(model, labels)), without_links + 0.1);
  model.graph = planted({.nodes = 2000, .noise = 1});
  EXPECT_GT(accuracy(classify_nodes(model, labels)), without_links - 0.02);
}

TEST(ClassifyNodes, SeesThatOneLabelWasGivenFarMoreOftenThanItOccurs) {
  const Model model = blobs(in_turn(4000), 0.7F);
  Labels labels = first_labels(model, 60);
  for (NodeIndex node = 60; node < 800; node += kCommunities) {
    labels.ids.push_back(model.graph->ids[node]);
    labels.of_node.push_back({0});
  }
  const NodeLabels found = classify_nodes(model, labels);
  // Three quarters of the known nodes have it, and a fifth of the others.
  EXPECT_LT(std::ranges::count(found.rows, 0U, &NodeLabel::label), 0.4 * found.rows.size());
}

TEST(ClassifyNodes, ListsEachLikelyLabel) {
  const Model model = blobs(in_turn(400), 0.2F);
  Labels labels = first_labels(model, 200);
  labels.names.emplace_back("also a");
  for (std::size_t node = 0; node < 200; node += kCommunities) labels.of_node[node].push_back(4);
  std::vector<std::vector<std::uint32_t>> of_node(400);
  for (const NodeLabel& row : classify_nodes(model, labels).rows) of_node[row.node].push_back(row.label);
  for (std::size_t node = 200; node < 400; ++node)
    EXPECT_THAT(of_node[node], testing::UnorderedElementsAreArray(labels.of_node[node - 200]));
}

TEST(ClassifyNodes, LearnsFromOneNodeForEachLabelAndDoubtsAZeroVector) {
  Model model = blobs(in_turn(100), 0.1F);
  std::ranges::fill(model.vectors.row(99), 0.0F);
  NodeLabels found = classify_nodes(model, first_labels(model, 4));
  EXPECT_EQ(found.held_out, 0);
  EXPECT_NEAR(found.rows.back().confidence, 0.25, 0.01);
  found.rows.pop_back();
  EXPECT_EQ(accuracy(found), 1);
}

TEST(ClassifyNodes, KeepsToTheLabelledTypes) {
  Model model = blobs(in_turn(400), 0.1F);
  model.graph = planted({.typed = true});
  const Labels of_users = first_labels(model, 4);
  EXPECT_EQ(classify_nodes(model, of_users).rows.size(), 196);
  EXPECT_EQ(classify_nodes(model, of_users, {.type = "item"}).rows.size(), 200);
  EXPECT_THROW(classify_nodes(model, of_users, {.type = "film"}), InputError);
}

TEST(ClassifyNodes, GivesTheSameOnAnyThreads) {
  Model model = blobs(in_turn(3000), 1);
  model.graph = planted({.nodes = 3000});
  const Labels labels = first_labels(model, 1000);
  EXPECT_TRUE(classify_nodes(model, labels, {}, {.threads = 1}) ==
              classify_nodes(model, labels, {}, {.threads = 3}));
}

}  // namespace
}  // namespace amble
