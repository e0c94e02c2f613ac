#include "amble/compare.h"

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>
#include <chrono>

#include "amble/error.h"
#include "amble/model_labels.h"
#include "amble/timeline.h"
#include "amble/train.h"
#include "base/compose.h"
#include "base/reported_loop.h"
#include "methods/method.h"

namespace amble {
namespace {

std::vector<std::string> suitable_methods(const Graph& graph) {
  std::vector<std::string> methods = {"auto", "spectral", "deepwalk", "line", "graphgan"};
  if (!graph.texts.empty()) methods.emplace_back("dwlti");
  if (graph.relations.size() > 1) methods.insert(methods.end(), {"metapath2vec", "hegan", "rhgan"});
  return methods;
}

// All are checked before any is trained.
std::vector<TrainOptions> contestants(const Graph& graph, const CompareOptions& options) {
  std::vector<TrainOptions> all;
  for (const std::string& list : options.methods.value_or(suitable_methods(graph))) {
    for (const std::string& name :
         std::vector<std::string>(absl::StrSplit(list, absl::ByAnyChar(", "), absl::SkipEmpty()))) {
      all.push_back(
          checked(TrainOptions{.method = name, .dimensions = options.dimensions, .seed = options.seed}));
      choose_method(graph, all.back(), false, {});
    }
  }
  return all;
}

// The result of `attempt`; or, if the input does not allow that score, nothing and a note.
template <class Attempt>
auto if_possible(std::string_view what, const Control& control, const Attempt& attempt)
    -> std::optional<decltype(attempt())> {
  try {
    return attempt();
  } catch (const InputError& error) {
    control.note(compose("no scores by {}: {}", what, error.message()));
    return std::nullopt;
  }
}

Model timed_training(const std::shared_ptr<const Graph>& graph, const TrainOptions& options,
                     const Control& control, MethodScores& scores) {
  const auto start = std::chrono::steady_clock::now();
  Model model = train(graph, options, control, {}, Keep::kVectorsOnly);
  scores.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return model;
}

// Rough times, as multiples of a training with `auto`.
constexpr double kLinkScoringCost = 1;
constexpr double kLabelScoringCost = 6;
double training_cost(const TrainOptions& options) {
  constexpr double kSamplingCost = 12;
  return options.method == "auto" || options.method == "spectral" ? 1 : kSamplingCost;
}

Control for_method(Control control, const std::string& method) {
  control.on_note = {};
  if (!control.on_progress) return control;
  control.on_progress = [method, pass_on = control.on_progress](Progress progress) {
    const std::string stage = fmt::format("{}: {}", method, progress.stage);
    progress.stage = stage;
    pass_on(progress);
  };
  return control;
}

void score_by_labels(const Model& model, const Labels& labels, const Control& control, MethodScores& scores) {
  Timeline timeline(control);
  timeline.begin_part(0.5);
  const Classification result = classify(model, labels, {.train = {0.1, 0.5}}, timeline.control());
  timeline.begin_part(0.5);
  scores.micro_f1_10 = result.scores[0].micro_f1.mean;
  scores.micro_f1_50 = result.scores[1].micro_f1.mean;
  if (!result.multi_label) scores.nmi = cluster(model, labels, {.repeats = 2}, timeline.control()).nmi.mean;
}

}  // namespace

std::vector<Option> options_of(CompareOptions& options) {
  return {{options.methods, "methods",
           "The methods to run, separated by commas; by default, all that suit the network"},
          {options.test_share, "test_share", "The share of the linked pairs to hold out", {0.001, 0.9}},
          {options.dimensions,
           "dimensions",
           "Numbers in each vector; by default, each method's own",
           {1, kMaxDimensions}},
          {options.seed, "seed", "The same seed gives the same scores", {0, 9e18}}};
}

std::vector<MethodScores> compare(const std::shared_ptr<const Graph>& graph, const Input* nodes,
                                  const ReadOptions& read_options, const CompareOptions& options,
                                  const Control& control) {
  return compare(graph, nodes == nullptr ? Inputs() : Inputs(*nodes), read_options, options, control);
}

std::vector<MethodScores> compare(const std::shared_ptr<const Graph>& graph, const Inputs& nodes,
                                  const ReadOptions& read_options, const CompareOptions& options,
                                  const Control& control) {
  const std::vector<TrainOptions> runs = contestants(*graph, checked(options));
  // Scoring constant vectors finds out, before any training, whether there are enough links and labels.
  Model blank = {graph, Matrix(graph->node_count(), 1)};
  std::ranges::fill(blank.vectors.values(), 1.0F);
  announce("checking the links and labels", control);
  Control checking = control;
  checking.on_progress = {};
  const auto parts = if_possible("links", control, [&] {
    Split held = split(*graph, {.test_share = options.test_share, .seed = options.seed}, checking);
    blank.graph = held.train;
    evaluate_links(blank, held.test, held.negatives, {.predictor = false}, checking);
    return held;
  });
  const auto labels = nodes.empty() ? std::nullopt : if_possible("labels", control, [&] {
    Labels read = read_labels(*graph, LabelUse::kTruth, nodes, read_options, checking);
    classify(blank, read, {.repeats = 1}, checking);
    return read;
  });
  if (!parts && !labels) throw InputError("the network has neither links to hold out nor labels to score by");

  double all_costs = 0;
  for (const TrainOptions& run : runs) {
    if (parts) all_costs += training_cost(run) + kLinkScoringCost;
    if (labels) all_costs += training_cost(run) + kLabelScoringCost;
  }
  Timeline timeline(control);
  std::vector<MethodScores> table;
  for (const TrainOptions& run : runs) {
    MethodScores& scores = table.emplace_back(MethodScores{run.method.value()});
    const Control labelled = for_method(timeline.control(), scores.method);
    const auto trained = [&](const std::shared_ptr<const Graph>& network, double scoring_cost) {
      timeline.begin_part(training_cost(run) / all_costs);
      Model model = timed_training(network, run, labelled, scores);
      timeline.begin_part(scoring_cost / all_costs);
      return model;
    };
    if (parts) {
      const Model model = trained(parts->train, kLinkScoringCost);
      const bool first = table.size() == 1;
      const LinkPrediction links =
          evaluate_links(model, parts->test, parts->negatives, {.predictor = first}, labelled);
      scores.link_auc = links.scores.front().auc;
      scores.predictor_auc = first ? links.scores.back().auc : table.front().predictor_auc;
    }
    if (labels) score_by_labels(trained(graph, kLabelScoringCost), *labels, labelled, scores);
  }
  return table;
}

}  // namespace amble
