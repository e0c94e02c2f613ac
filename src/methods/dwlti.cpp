// DWLTI (Jiang, Chen and Yan, 2017): one vector a node for two objectives. DeepWalk's, and for the nodes that
// have text, the sum of log P(w | v) over its words w. Each has its own tree, so that walks do not drown
// words. Memory: one or two rows a node and one a distinct word. The paper does not say how often text is
// trained: here some words are drawn at each visit. The tuned preset uses negative sampling, draws rare words
// more often, lets a node predict its neighbours' words, and smooths.

#include <algorithm>
#include <cmath>

#include "methods/skip_gram.h"
#include "spectral/word_counts.h"
#include "train/node_tables.h"

namespace amble {
namespace {

TrainOptions dwlti_defaults(const Graph& /*graph*/, const TrainOptions& given) {
  const bool paper = is_paper(given);
  TrainOptions options = paper ? skip_gram_defaults(given, {200, 80, 40, 10}, "hs")
                               : skip_gram_defaults(given, {128, 10, 40, 5}, "ns");
  options.walk_by = "link";
  options.learning_rate = paper ? 0.025 : 0.015;
  options.words = paper ? 11 : 8;
  options.text_window = paper ? 0 : 1;
  options.text_weight = 1;
  return options;
}

std::string_view dwlti_obstacle(const Graph& graph) {
  return graph.texts.empty() ? "no node has text; give a node table with a text column" : "";
}

// For each word of each text: its inverse document frequency, which is never 0.
Array<float> rarities(const Graph& graph) {
  const Texts& texts = graph.texts;
  const std::vector<NodeIndex> holders = word_holders(graph);
  const auto all = static_cast<double>(count_texts(graph));
  std::vector<double> by_word(holders.size());
  std::ranges::transform(holders, by_word.begin(), std::bind_front(inverse_document_frequency, all));
  Array<float> weights(texts.words.size());
  std::ranges::transform(texts.words, weights.begin(),
                         [&](WordIndex word) { return static_cast<float>(by_word[word]); });
  return weights;
}

// How often each word is drawn, up to a factor, if all nodes are visited alike.
Array<std::uint32_t> word_counts(const Graph& graph, std::span<const float> weights) {
  const Texts& texts = graph.texts;
  const auto weight = [&](std::uint64_t at) { return weights.empty() ? 1.0 : double{weights[at]}; };
  std::vector<double> shares(texts.vocabulary.size());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    double total = 0;
    for (std::uint64_t at = texts.offsets[node]; at < texts.offsets[node + 1]; ++at) total += weight(at);
    for (std::uint64_t at = texts.offsets[node]; at < texts.offsets[node + 1]; ++at) {
      shares[texts.words[at]] += weight(at) / total;
    }
  }
  const double scale = 1e9 / graph.node_count();
  Array<std::uint32_t> counts(shares.size());
  std::ranges::transform(shares, counts.begin(),
                         [&](double share) { return static_cast<std::uint32_t>(share * scale) + 1; });
  return counts;
}

Window text_window(const TrainOptions& options) {
  std::vector<float> by_distance(count(options.text_window) + 1,
                                 static_cast<float>(options.text_weight.value()));
  return {by_distance, 0.5F};
}

// The published softmax trains every fork of a path. Otherwise, the more often a text comes round, the less
// of it each visit needs to train.
float deep_share(const TrainOptions& options) {
  if (is_paper(options)) return 1;
  const auto visits =
      static_cast<float>(count(options.num_walks) * count(options.walk_length) * count(options.epochs));
  return std::clamp(3 / std::sqrt(std::max(visits, 1.0F)), 0.05F, 1.0F);
}

// For each walk, as if every node had text.
std::uint64_t text_rows(const Graph& graph, const TrainOptions& options) {
  const std::size_t length = count(options.walk_length);
  const std::size_t drawn = count(options.words);
  const std::size_t vocabulary = graph.texts.vocabulary.size();
  const Window window = text_window(options);
  if (options.loss == "hs")
    return hierarchical_softmax_rows(length, drawn, vocabulary, window, deep_share(options));
  return length * drawn + negative_rows(length, static_cast<float>(options.negatives.value()), window, false);
}

Footprint dwlti_memory(const Graph& graph, const TrainOptions& options, const Collective* ranks) {
  const std::size_t vocabulary = graph.texts.vocabulary.size();
  Footprint footprint = skip_gram_memory_with(text_rows(graph, options), graph, options, ranks);
  footprint.tables += table_bytes(vocabulary, layout_for(count(options.dimensions), options, ranks));
  const std::uint64_t weighted = is_paper(options) ? 0 : graph.texts.words.size();
  footprint.scratch +=
      kPredictorBytes * vocabulary + sizeof(float) * weighted + WeightedLists::bytes(weighted);
  return footprint;
}

class TextObjective {
 public:
  TextObjective(Run& run, const TrainOptions& options, std::span<const float> weights)
      : options_(options),
        words_(run.graph().texts.offsets, run.graph().texts.words, weights),
        predictor_(
            make_predictor(run, options_, "words", word_counts(run.graph(), weights), deep_share(options))),
        window_(text_window(options_)) {}

  void add(TileBatch& batch, TileInputs inputs, Matrix& nodes, std::span<const NodeIndex> walk,
           Random& random) const {
    thread_local std::vector<NodeIndex> stay;
    thread_local std::vector<WordIndex> drawn;
    thread_local std::vector<std::uint32_t> positions;
    if (walk.size() == 1) {
      if (words_.empty(walk[0])) return;
      // A node with no way out has only its text, and gets half the visits that a walk would give.
      stay.assign(count(options_.walk_length) / 2, walk[0]);
      walk = stay;
      inputs = batch.add_inputs(nodes, walk);
    }
    drawn.clear();
    positions.clear();
    for (std::uint32_t position = 0; position < walk.size(); ++position) {
      if (words_.empty(walk[position])) continue;
      positions.insert(positions.end(), count(options_.words), position);
      while (drawn.size() < positions.size()) drawn.push_back(words_.draw(walk[position], random));
    }
    predictor_->predict(batch, inputs, {drawn, positions}, window_, random);
  }

 private:
  const TrainOptions& options_;
  WeightedLists words_;
  std::unique_ptr<TargetPredictor> predictor_;
  Window window_;
};

Matrix& train_dwlti(Run& run) {
  const TrainOptions& options = run.options();
  const Graph& graph = run.graph();
  const TextObjective text(run, options, is_paper(options) ? Array<float>() : rarities(graph));
  std::vector<bool> trained = linked_nodes(graph);
  for (NodeIndex node = 0; node < graph.node_count(); ++node)
    trained[node] = trained[node] || !graph.texts.of(node).empty();
  return train_skip_gram(run, {options, *plain_walker(graph, options), std::move(trained),
                               std::bind_front(&TextObjective::add, &text), text_rows(graph, options)});
}

}  // namespace

const Method kDwlti = {.name = "dwlti",
                       .defaults = dwlti_defaults,
                       .obstacle = dwlti_obstacle,
                       .memory = dwlti_memory,
                       .walker = plain_walker,
                       .train = train_dwlti,
                       .slices = true,
                       .reads = {.text = true}};

}  // namespace amble
