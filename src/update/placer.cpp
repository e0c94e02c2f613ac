#include "update/placer.h"

#include <algorithm>

#include "base/random.h"
#include "base/threads.h"
#include "linalg/normalise.h"
#include "update/row_sums.h"

namespace amble {
namespace {

constexpr std::size_t kExamples = 4096;
constexpr std::size_t kTextExamples = 256;
// Beside the place that a node's links give it, its content weighs this much, and for a node with one link
// twice as much. Links that all lead to like nodes say nothing new, so their number soon ceases to matter.
constexpr float kContentWeight = 0.8F;
// Training drew an old node's neighbours towards it, so the regression trusts a few links too much. The mean
// two links away makes up for that, with this weight over one more than the links.
constexpr float kSecondMeanWeight = 1.5F;

/// A stratified sample of up to `most` of the wanted nodes.
std::vector<NodeIndex> sample_of(std::span<const NodeIndex> nodes, std::size_t most, const auto& is_wanted) {
  std::vector<NodeIndex> all;
  std::ranges::copy_if(nodes, std::back_inserter(all), is_wanted);
  std::vector<NodeIndex> sample(std::min(most, all.size()));
  Random random;
  for (std::size_t at = 0; at < sample.size(); ++at) {
    sample[at] = all[at * all.size() / sample.size() + random.below(all.size() / sample.size())];
  }
  return sample;
}

std::vector<WordIndex> words_needed(const Texts& texts, std::span<const NodeIndex> asked,
                                    std::span<const NodeIndex> text_nodes) {
  std::vector<WordIndex> words;
  for (const NodeIndex node : asked) std::ranges::copy(texts.of(node), std::back_inserter(words));
  if (words.empty()) return words;
  for (const NodeIndex node : text_nodes) std::ranges::copy(texts.of(node), std::back_inserter(words));
  return words;
}

}  // namespace

Placer::Placer(const UndirectedView& adjacency, const Matrix& table, std::span<const NodeIndex> placed,
               std::span<const NodeIndex> asked)
    : adjacency_(adjacency),
      table_(table),
      width_(kernels::padded_width(table.columns())),
      text_nodes_(sample_of(placed, kTextExamples,
                            [&](NodeIndex node) { return !adjacency.graph().texts.of(node).empty(); })),
      words_(adjacency.graph().texts, table, words_needed(adjacency.graph().texts, asked, text_nodes_)),
      text_distance_(fit_text_distance()) {
  for (const NodeIndex node : asked) {
    const TypeIndex type = adjacency.graph().type(node);
    if (!models_.contains(type)) models_.emplace(type, fit_type(type, placed, asked));
  }
}

Placer::TypeModel Placer::fit_type(TypeIndex type, std::span<const NodeIndex> placed,
                                   std::span<const NodeIndex> asked) const {
  const Graph& graph = adjacency_.graph();
  const auto examples_with = [&](const auto& has) {
    return sample_of(placed, kExamples,
                     [&](NodeIndex node) { return graph.type(node) == type && has(node); });
  };
  const auto is_asked_with = [&](const auto& has) {
    return std::ranges::any_of(asked, [&](NodeIndex node) { return graph.type(node) == type && has(node); });
  };
  const std::vector<NodeIndex> linked =
      examples_with([&](NodeIndex node) { return adjacency_.degree(node) > 0; });
  TypeModel model = {.links = {adjacency_, table_, linked}, .mean = std::vector<float>(width_)};
  if (graph.texts.empty() && graph.features.empty()) return model;
  // A new type has no examples of its own.
  std::vector<NodeIndex> typical = examples_with([](NodeIndex /*node*/) { return true; });
  if (typical.empty()) typical = text_nodes_;
  for (const NodeIndex node : typical) {
    add_scaled(table_.row(node), 1 / static_cast<float>(typical.size()), model.mean);
    model.length += length_of(table_.row(node)) / static_cast<float>(typical.size());
  }
  if (const auto has = [&](NodeIndex node) { return !graph.texts.of(node).empty(); }; is_asked_with(has)) {
    const std::vector<NodeIndex> examples = examples_with(has);
    model.contents.push_back(fit_content(true, word_encoder(graph.texts, examples), examples, model.links));
  }
  for (const Features& features : graph.features) {
    const auto has = [&](NodeIndex node) { return features.held[node] != 0; };
    if (!is_asked_with(has)) continue;
    const std::vector<NodeIndex> examples = examples_with(has);
    model.contents.push_back(fit_content(false, feature_encoder(features, examples), examples, model.links));
  }
  return model;
}

Placer::ContentModel Placer::fit_content(bool is_text, ContentEncoder encoder,
                                         std::span<const NodeIndex> examples, const LinkPlacer& links) const {
  std::vector<SparseRow> rows(examples.size());
  Matrix targets(examples.size(), 2 * width_);
  parallel_for(examples.size(), [&](std::size_t row) {
    const NodeIndex node = examples[row];
    rows[row] = encoder.row_of(node).value_or(SparseRow());
    std::ranges::copy(table_.row(node), targets.row(row).begin());
    const std::span<float> unexplained = targets.row(row).subspan(width_);
    if (links.place(node, edges_of(adjacency_, node), unexplained) == 0) return;
    scale(unexplained, -1);
    add_scaled(table_.row(node), 1, unexplained);
  });
  SparseRegression regression(std::move(rows), encoder.columns, targets, width_);
  return {is_text, std::move(encoder), std::move(regression)};
}

// The mean of (e_v - m) . d_v over old nodes v, where m is the mean vector and d_v is the unit direction of
// v's words, learnt without v.
float Placer::fit_text_distance() const {
  constexpr float kLeastShare = 0.1F;
  const std::span<const float> mean = words_.mean();
  std::vector<float> point(mean.size());
  float total = 0;
  float count = 0;
  for (const NodeIndex node : text_nodes_) {
    if (!words_.place(adjacency_.graph().texts.of(node), 1, node, point)) continue;
    for (std::size_t at = 0; at < mean.size(); ++at)
      total += (point[at] - mean[at]) * (table_.row(node)[at] - mean[at]);
    ++count;
  }
  return std::max(total / std::max(count, 1.0F), kLeastShare * words_.spread());
}

bool Placer::predict_from_content(NodeIndex node, const Clues& clues, std::span<float> predicted) const {
  const Graph& graph = adjacency_.graph();
  float sources = 0;
  for (const ContentModel& content : models_.at(graph.type(node)).contents) {
    if (!(content.is_text ? clues.text : clues.features)) continue;
    if (const std::optional<SparseRow> row = content.encoder.row_of(node)) {
      content.regression.add_prediction(*row, predicted);
      ++sources;
    }
  }
  if (sources > 0) scale(predicted.last(width_), 1 / sources);
  std::vector<float> point(table_.columns());
  if (clues.text && words_.place(graph.texts.of(node), text_distance_, node, point)) {
    add_scaled(point, 1, predicted);
    add_scaled(words_.mean(), -1, predicted);
    ++sources;
  }
  if (sources > 0) scale(predicted.first(width_), 1 / sources);
  return sources > 0;
}

bool Placer::place(NodeIndex node, const Clues& clues, std::span<float> vector) const {
  const TypeModel& model = models_.at(adjacency_.graph().type(node));
  std::vector<float> place(width_);
  std::vector<float> second(width_);
  const auto links = static_cast<float>(model.links.place(node, clues.edges, place, second));
  std::vector<float> predicted(2 * width_);
  const bool has_content = predict_from_content(node, clues, predicted);
  if (links == 0 && !has_content) return false;
  const float length = links > 0 ? length_of(place) : model.length;
  if (links == 0) {
    place = model.mean;
    add_scaled(predicted, 1, place);
  } else {
    if (clues.peers) model.links.draw_to_peers(node, clues.edges, place);
    if (has_content) {
      // The content changes the direction from the mean, and not the distance from it.
      add_scaled(model.mean, -1, place);
      const float distance = length_of(place);
      add_scaled(predicted, kContentWeight * (1 + 1 / links), place);
      add_scaled(std::span(predicted).last(width_), 1, place);
      normalise(place, distance);
      add_scaled(model.mean, 1, place);
    }
    add_scaled(second, kSecondMeanWeight / (links + 1), place);
  }
  normalise(place, length);
  std::copy_n(place.begin(), vector.size(), vector.begin());
  return true;
}

}  // namespace amble
