// Stacked generalisation (Wolpert 1992). Each fold of the labelled nodes is hidden in turn, and the others
// give it the signals of evidence.h. A logit model, fitted to what was hidden, then weighs the signals. That
// one fit decides how far the links are trusted, and calibrates the confidences as Platt scaling does.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "amble/error.h"
#include "amble/groups.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "classify/evidence.h"
#include "eval/seeded.h"
#include "graph/id_lookup.h"

namespace amble {
namespace {

constexpr std::size_t kFolds = 10;
/// So many held-out nodes settle six weights.
constexpr std::size_t kEnoughHeldOut = 2000;
/// Each fold is a pass over the whole network. Once the passes have covered so many nodes, fewer must do.
constexpr std::size_t kMostNodesInFolds = 300'000;
constexpr std::size_t kEnoughInLargeNetwork = 600;
constexpr std::size_t kFewHeldOut = 30;

/// The weights that few labelled nodes stay near, in the order of Signal. Among labels that exclude each
/// other an intercept means nothing.
constexpr LogitFeatures kOneLabelPrior = {0.4F, 0.4F, 0.4F, 0.1F, 0.2F, 0};
constexpr LogitFeatures kManyLabelsPrior = {0.4F, 0.4F, 0.4F, 0.1F, 0.5F, 0.5F};

struct HeldOut {
  std::span<const std::uint32_t> truth;
  /// The labels that the other folds had, and the signals for each.
  std::vector<std::uint32_t> labels;
  std::vector<LogitFeatures> signals;

  bool is_true(std::size_t index) const { return std::ranges::count(truth, labels[index]) > 0; }
};

/// For each type, whether one of its nodes has a label.
std::vector<bool> labelled_types(const Graph& graph, const Labelled& labelled) {
  std::vector<bool> has_labels(std::max<std::size_t>(graph.type_names.size(), 1));
  for (const LabelledNode& one : labelled.nodes) has_labels[graph.type(one.node)] = true;
  return has_labels;
}

std::vector<NodeIndex> nodes_to_label(const Graph& graph, const Labelled& labelled,
                                      std::optional<TypeIndex> type, const Control& control) {
  std::vector<bool> is_known(graph.node_count());
  for (const LabelledNode& one : labelled.nodes) is_known[one.node] = true;
  const std::vector<bool> has_labels = labelled_types(graph, labelled);
  std::vector<NodeIndex> nodes;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (!is_known[node] && (type ? graph.type(node) == *type : has_labels[graph.type(node)]))
      nodes.push_back(node);
  }
  if (type && !has_labels[*type]) {
    control.note("No node of this type has a label, so the confidences are those of other types.");
  } else if (!type && std::count(has_labels.begin(), has_labels.end(), false) > 0) {
    control.note(compose("Types without a labelled node are left out; {} asks for one.", mention("type")));
  }
  if (nodes.empty()) control.note("There is no node left to label.");
  return nodes;
}

class Classifier {
 public:
  Classifier(const Model& model, const Labelled& labelled, std::size_t labels, const Control& control)
      : vectors_(model.vectors),
        labelled_(labelled),
        labels_(labels),
        control_(control),
        walk_(walk_along_links(*model.graph)) {
    const std::vector<bool> has_labels = labelled_types(*model.graph, labelled);
    for (NodeIndex node = 0; node < vectors_.rows(); ++node) {
      if (has_labels[model.graph->type(node)]) peers_.push_back(node);
    }
  }

  Evidence evidence_from(std::span<const LabelledNode> known) const {
    return {vectors_, walk_, known, labels_, peers_, control_};
  }

  std::size_t folds_needed() const {
    std::size_t folds = 1;
    while (!is_enough(folds, folds * labelled_.nodes.size() / fold_count())) ++folds;
    return folds;
  }

  /// Adds each fold to `meter`.
  std::vector<HeldOut> cross_validate(Random random, StageMeter& meter) const {
    const std::size_t count = labelled_.nodes.size();
    const std::size_t folds = fold_count();
    // Sorted by label and then dealt out, the nodes give every fold the same mix of labels.
    auto order = permutation<std::uint32_t>(count, random);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t at) { return labelled_.nodes[at].labels.front(); });
    std::vector<HeldOut> held_out;
    for (std::size_t fold = 0; !is_enough(fold, held_out.size()); ++fold) {
      std::vector<LabelledNode> known;
      std::vector<LabelledNode> hidden;
      for (std::size_t at = 0; at < count; ++at)
        (at % folds == fold ? hidden : known).push_back(labelled_.nodes[order[at]]);
      const Evidence evidence = evidence_from(known);
      meter.add(1);
      for (const LabelledNode& one : hidden) {
        HeldOut example{one.labels};
        const std::vector<LogitFeatures> signals = evidence.of(one.node);
        for (std::uint32_t label = 0; label < labels_; ++label) {
          if (!evidence.has_seen(label)) continue;
          example.labels.push_back(label);
          example.signals.push_back(signals[label]);
        }
        // A label's only node cannot be found from the others, which says nothing of the signals.
        if (std::ranges::find_first_of(example.labels, one.labels) != example.labels.end())
          held_out.push_back(std::move(example));
      }
    }
    return held_out;
  }

 private:
  std::size_t fold_count() const {
    return std::max(std::min(kFolds, labelled_.nodes.size()), labelled_.nodes.size() / kEnoughHeldOut);
  }

  bool is_enough(std::size_t folds, std::size_t held_out) const {
    const bool costly = folds * vectors_.rows() >= kMostNodesInFolds;
    return folds == fold_count() || held_out >= (costly ? kEnoughInLargeNetwork : kEnoughHeldOut);
  }

  const Matrix& vectors_;
  const Labelled& labelled_;
  std::size_t labels_;
  const Control& control_;
  std::optional<RandomWalk> walk_;
  /// The nodes of the types that have labels.
  std::vector<NodeIndex> peers_;
};

/// With one label a node, the choice is among the labels. With several, it is yes or no for each.
LogitFeatures fit_weights(std::span<const HeldOut> held_out, bool multi_label) {
  std::vector<ChoiceSet> choices;
  for (const HeldOut& example : held_out) {
    if (!multi_label) choices.emplace_back();
    for (std::size_t at = 0; at < example.labels.size(); ++at) {
      const float chosen = example.is_true(at) ? 1 : 0;
      if (multi_label) choices.push_back({{.chosen = 1 - chosen}});
      choices.back().push_back({example.signals[at], chosen});
    }
  }
  return fit_conditional_logit(choices, multi_label ? kManyLabelsPrior : kOneLabelPrior);
}

double accuracy_of(std::span<const HeldOut> held_out, const LogitFeatures& weights) {
  const auto right = std::ranges::count_if(held_out, [&](const HeldOut& example) {
    const auto best = std::ranges::max_element(
        example.signals, {}, [&](const LogitFeatures& signals) { return logit(signals, weights); });
    return example.is_true(best - example.signals.begin());
  });
  return static_cast<double>(right) / static_cast<double>(std::max<std::size_t>(held_out.size(), 1));
}

/// People seldom label a random sample: they give as many of each label, or many of one. So each label's
/// logit gains the log of its mean chance among `nodes` over its share of the known ones. That is one step of
/// Saerens, Latinne and Decaestecker (2002); further steps drift away where the signals are weak.
std::vector<float> label_shift(const Evidence& evidence, const LogitFeatures& weights,
                               std::span<const NodeIndex> nodes, std::size_t labels) {
  constexpr std::size_t kMostSampled = 2000;
  // So many more are taken to be like the known ones, since a few nodes cannot show a mix.
  constexpr double kPresumedAlike = 100;
  const std::size_t sampled = std::min(nodes.size(), kMostSampled);
  std::vector<double> sums(labels);
  std::vector<double> odds(labels);
  for (std::size_t at = 0; at < sampled; ++at) {
    std::ranges::transform(evidence.of(nodes[at * nodes.size() / sampled]), odds.begin(),
                           [&](const LogitFeatures& signals) { return logit(signals, weights); });
    const double top = std::ranges::max(odds);
    for (double& value : odds) value = std::exp(value - top);
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    for (std::size_t label = 0; label < labels; ++label) sums[label] += odds[label] / total;
  }
  std::vector<float> shift(labels);
  for (std::uint32_t label = 0; label < labels; ++label) {
    if (!evidence.has_seen(label)) continue;
    shift[label] = static_cast<float>(std::log((sums[label] / evidence.share(label) + kPresumedAlike) /
                                               (static_cast<double>(sampled) + kPresumedAlike)));
  }
  return shift;
}

void add_labels(NodeIndex node, const Evidence& evidence, const LogitFeatures& weights,
                std::span<const float> shift, bool multi_label, std::vector<NodeLabel>& rows) {
  const std::vector<LogitFeatures> signals = evidence.of(node);
  // Each holds its logit in place of its confidence at first.
  std::vector<NodeLabel> ranked;
  for (std::uint32_t label = 0; label < signals.size(); ++label) {
    if (evidence.has_seen(label))
      ranked.push_back({node, label, logit(signals[label], weights) + shift[label]});
  }
  const NodeLabel best = *std::ranges::max_element(ranked, {}, &NodeLabel::confidence);
  if (!multi_label) {
    float total = 0;
    for (const NodeLabel& one : ranked) total += std::exp(one.confidence - best.confidence);
    return rows.push_back({node, best.label, 1 / total});
  }
  std::erase_if(ranked, [&](const NodeLabel& one) { return one.label != best.label && one.confidence <= 0; });
  std::ranges::stable_sort(ranked, std::greater(), &NodeLabel::confidence);
  for (const NodeLabel& one : ranked) rows.push_back({node, one.label, 1 / (1 + std::exp(-one.confidence))});
}

}  // namespace

std::vector<Option> options_of(ClassifyNodesOptions& options) {
  return {{options.type, "type", "Label only nodes of this type; by default, each type with a labelled node"},
          skip_missing_option(options.skip_missing),
          seed_option(options.seed)};
}

NodeLabels classify_nodes(const Model& model, const Labels& labels, const ClassifyNodesOptions& options,
                          const Control& control) {
  constexpr std::size_t kBlock = 1024;
  const Random random(static_cast<std::uint64_t>(checked(options).seed));
  const Graph& graph = *model.graph;
  const std::optional<TypeIndex> type = type_named(graph, options.type);
  const Labelled labelled = match_labels(model, labels, options.skip_missing, control);
  const std::vector<NodeIndex> nodes = nodes_to_label(graph, labelled, type, control);
  const std::size_t count = labels.names.size();
  const std::uint64_t most_held_out = std::min(labelled.nodes.size(), 2 * kEnoughHeldOut);
  require_memory(Evidence::bytes(graph.node_count(), count) +
                     most_held_out * count * (labelled.multi_label ? 5 : 2) * sizeof(Alternative) +
                     graph.arc_count() * (graph.directed ? 3 : 1) * 2 * sizeof(float),
                 fmt::format("weighing {} labels for each node", count));

  NodeLabels result{labels.names};
  std::vector<std::vector<NodeLabel>> blocks(nodes.size() / kBlock + 1);
  with_threads(control, [&] {
    const Classifier classifier(model, labelled, count, control);
    // The evidence from all known labels takes as long as a fold's.
    StageMeter meter({"classifying", {}, 0, classifier.folds_needed() + 1}, control);
    const std::vector<HeldOut> held_out = classifier.cross_validate(random, meter);
    const LogitFeatures weights = fit_weights(held_out, labelled.multi_label);
    result.held_out = held_out.size();
    result.accuracy = accuracy_of(held_out, weights);
    const Evidence evidence = classifier.evidence_from(labelled.nodes);
    const std::vector<float> shift =
        labelled.multi_label ? std::vector<float>(count) : label_shift(evidence, weights, nodes, count);
    parallel_blocks(nodes.size(), kBlock, [&](std::size_t begin, std::size_t end) {
      control.throw_if_cancelled();
      for (std::size_t at = begin; at < end; ++at)
        add_labels(nodes[at], evidence, weights, shift, labelled.multi_label, blocks[begin / kBlock]);
    });
    meter.finish();
  });
  for (const std::vector<NodeLabel>& rows : blocks)
    result.rows.insert(result.rows.end(), rows.begin(), rows.end());
  if (result.held_out < kFewHeldOut) {
    control.note(fmt::format("Only {} labelled nodes could be held out, so the confidences are rough.",
                             result.held_out));
  } else {
    control.note(fmt::format("Of {} labelled nodes that were held out in turn, {:.0f}% got a right label.",
                             fmt::group_digits(result.held_out), 100 * result.accuracy));
  }
  return result;
}

}  // namespace amble
