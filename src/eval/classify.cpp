// Node classification as in DeepWalk (Perozzi, Al-Rfou, Skiena 2014): one linear classifier for each label
// against the rest, and for a test node with k labels, the k of highest score.

#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "amble/eval.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "eval/labelled.h"
#include "eval/linear.h"
#include "eval/metrics.h"
#include "eval/seeded.h"
#include "linalg/normalise.h"
#include "linalg/row_products.h"

namespace amble {
namespace {

/// One division of the labelled nodes, and the classifier of its training part.
struct Trial {
  /// Positions among the labelled nodes, ascending so that training reads memory in order.
  std::vector<std::uint32_t> seen;
  std::vector<std::uint32_t> unseen;
  /// One for each label.
  Hyperplanes planes;
};

Trial new_trial(std::size_t nodes, double share, Random random, std::size_t labels, std::size_t dimensions) {
  // Without the nudge, 0.29 of 100 would be 28.
  const auto seen = static_cast<std::size_t>(share * static_cast<double>(nodes) + 1e-9);
  if (seen == 0 || seen >= nodes) {
    throw InputError(compose("{} of {} labelled nodes leaves none to {}. Give a share such as 0.5.",
                             mention("train", share), nodes, seen == 0 ? "train on" : "test"));
  }
  Trial trial{{}, {}, Hyperplanes(labels, dimensions)};
  const auto ranks = permutation<std::uint32_t>(nodes, random);
  for (std::uint32_t position = 0; position < nodes; ++position) {
    (ranks[position] < seen ? trial.seen : trial.unseen).push_back(position);
  }
  return trial;
}

void fit_all(const Examples& units, const Labelled& labelled, LinearLoss loss, std::span<Trial> trials,
             const Control& control) {
  const auto sign = [&](std::uint32_t row, std::size_t label) {
    return std::ranges::count(labelled.nodes[row].labels, label) > 0 ? 1 : -1;
  };
  const std::size_t groups = (trials.front().planes.biases.size() - 1) / Examples::kPlanesAtOnce + 1;
  std::uint64_t examples = 0;
  for (const Trial& trial : trials) examples += groups * trial.seen.size();
  StageMeter meter({"classifying", {}, 0, examples}, control);
  parallel_for(trials.size() * groups, [&](std::size_t task) {
    Trial& trial = trials[task / groups];
    units.fit(loss, trial.seen, sign, task % groups * Examples::kPlanesAtOnce, trial.planes, control);
    meter.add(trial.seen.size());
  });
  meter.finish();
}

LabelTally test(const Trial& trial, const Examples& units, const Labelled& labelled) {
  LabelTally tally(trial.planes.biases.size());
  const RowProducts products(trial.planes.weights);
  Array<float> margins;
  std::vector<const float*> rows;
  std::vector<std::uint32_t> ranking(trial.planes.biases.size());
  for (std::size_t first = 0; first < trial.unseen.size(); first += RowProducts::kBatch) {
    rows.resize(std::min(RowProducts::kBatch, trial.unseen.size() - first));
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row] = units.row(trial.unseen[first + row]);
    products.of(rows, margins);
    for (std::size_t row = 0; row < rows.size(); ++row) {
      const auto truth = labelled.nodes[trial.unseen[first + row]].labels;
      const std::span predicted(ranking.data(), truth.size());
      const auto place = [&](std::uint32_t label) {
        return std::pair(-margins[row * products.stride() + label] - trial.planes.biases[label], label);
      };
      std::iota(ranking.begin(), ranking.end(), 0);
      std::ranges::partial_sort(ranking, ranking.begin() + std::ssize(predicted), {}, place);
      tally.add(truth, predicted);
    }
  }
  return tally;
}

ClassifyScores summarize(double share, std::span<const LabelTally> tallies) {
  const auto spread = [&](double (LabelTally::*score)() const) {
    std::vector<double> values;
    for (const LabelTally& tally : tallies) values.push_back((tally.*score)());
    return spread_of(values);
  };
  return {share, spread(&LabelTally::accuracy), spread(&LabelTally::micro_f1), spread(&LabelTally::macro_f1)};
}

}  // namespace

std::vector<Option> options_of(ClassifyOptions& options) {
  return {{options.train, "train", "Shares of the labelled nodes to train on, as 0.1,0.5", {0, 1}},
          {options.classifier,
           "classifier",
           "A linear SVM or logistic regression; auto takes the latter where a node has several labels",
           {.choices = {"auto", "svm", "logistic"}}},
          {options.repeats, "repeats", "Random divisions of the nodes for each share", {1, 1000}},
          skip_missing_option(options.skip_missing),
          seed_option(options.seed)};
}

Classification classify(const Model& model, const Labels& labels, const ClassifyOptions& options,
                        const Control& control) {
  const ClassifyOptions settings = checked(options);
  if (settings.train.empty()) throw InputError(mention("train") + " needs at least one share");
  const Labelled labelled = match_labels(model, labels, settings.skip_missing, control);
  const bool logistic =
      settings.classifier == "auto" ? labelled.multi_label : settings.classifier == "logistic";
  const auto repeats = static_cast<std::size_t>(settings.repeats);
  const Random random(static_cast<std::uint64_t>(settings.seed));

  const std::size_t count = labelled.nodes.size();
  const std::size_t dimensions = model.vectors.columns();
  require_memory(count * dimensions * sizeof(float), "a copy of the labelled nodes' vectors");
  std::vector<Trial> trials;
  for (const double share : settings.train) {
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
      trials.push_back(new_trial(count, share, random.stream(repeat), labels.names.size(), dimensions));
    }
  }
  std::vector<LabelTally> tallies(trials.size(), LabelTally(0));
  with_threads(control, [&] {
    const Examples units(count, dimensions, [&](std::size_t row, std::span<float> unit) {
      normalise(model.vectors.row(labelled.nodes[row].node), unit);
    });
    fit_all(units, labelled, logistic ? LinearLoss::kLogistic : LinearLoss::kSquaredHinge, trials, control);
    parallel_for(trials.size(),
                 [&](std::size_t trial) { tallies[trial] = test(trials[trial], units, labelled); });
  });

  Classification result{logistic ? "logistic" : "svm", count, labelled.distinct, labelled.multi_label};
  for (std::size_t index = 0; index < settings.train.size(); ++index) {
    result.scores.push_back(
        summarize(settings.train[index], std::span(tallies).subspan(index * repeats, repeats)));
  }
  return result;
}

}  // namespace amble
