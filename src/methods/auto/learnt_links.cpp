// A link u -r-> v has the logit (u * r) . v, where * multiplies complex numbers one by one, as in ComplEx
// (Trouillon et al., 2016), and each inverse relation has a turn of its own (Lacroix et al., 2018). It is
// trained by a sampled softmax. In place of those papers' penalties, all rows keep a fixed length, so the
// logit is a cosine over a temperature (Wu et al., 2024), and hidden links choose the temperature.
//
//   hide links -> starting vectors -> trials -> the predictor's weights -> training on all links
//
// It holds two tables of the vectors' size.

#include "methods/auto/learnt_links.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "linalg/alignment.h"
#include "linalg/normalise.h"
#include "methods/auto/parts.h"
#include "methods/method.h"
#include "predict/fit.h"
#include "predict/link_model.h"
#include "train/links/hidden_ranks.h"
#include "train/links/link_trainer.h"
#include "train/links/temperature_search.h"

namespace amble {
namespace {

constexpr std::int64_t kDimensions = 256;
constexpr std::int64_t kNegatives = 32;
constexpr double kLearningRate = 1.2;
// The last stage sees about this many links, within the bounds on its epochs: a minute's work.
constexpr double kLinksSeen = 15e6;
constexpr double kFewestEpochs = 4;
constexpr double kMostEpochs = 40;
// A short trial favours too high a temperature, so where they are cheap, trials get up to half of the epochs.
constexpr double kLinksSeenInTrial = 1e6;
constexpr double kLeastTrialShare = 0.15;
constexpr double kMostTrialShare = 0.5;
// The share of the epochs for the model that the predictor's weights are fitted to.
constexpr double kFittingShare = 0.3;
// The rate falls to nothing over this last share of a stage.
constexpr double kCoolingShare = 0.5;
// The more nodes, the fewer of a sample are hard to beat. A batch has this many rivals, times the square root
// of a pool's nodes, within these bounds.
constexpr double kRivalsPerRoot = 11;
constexpr double kFewestRivals = 768;
constexpr double kMostRivals = 4096;
// With more in a part, an epoch is quicker and teaches less.
constexpr std::size_t kMostAnswers = 8;
constexpr std::size_t kMostAnswersOfRelation = 4;
// Turns give a model more ways to learn the links by heart. Without them, dropout only does harm.
constexpr float kDropout = 0.3F;
constexpr std::size_t kMostHiddenLinks = 20000;
// Lets the vectors use the dimensions that their start leaves empty.
constexpr float kTrainingNoise = 0.01F;

constexpr const char* kStartTable = "links.start";

LinkSampling sampling_for(const Graph& graph, const LinkLayout& layout, const TrainOptions& options) {
  const double pool = graph.node_count() / static_cast<double>(layout.pool_count);
  const double rivals = std::clamp(kRivalsPerRoot * std::sqrt(pool), kFewestRivals, kMostRivals);
  return {.rivals = Rivals::width_for(static_cast<std::size_t>(rivals)),
          .most_answers = layout.has_relations() ? kMostAnswersOfRelation : kMostAnswers,
          .noise = {static_cast<float>(options.negatives.value()), layout.turn_count() > 1 ? kDropout : 0}};
}

std::uint64_t link_ends(const Graph& graph) {
  return graph.arc_count() * (graph.directed ? 2 : 1);
}

double link_count(const Graph& graph) {
  return static_cast<double>(link_ends(graph)) / 2;
}

double trial_share(const Run& run) {
  const double seen = link_count(run.graph()) * static_cast<double>(run.options().epochs.value());
  return std::clamp(kLinksSeenInTrial / seen, kLeastTrialShare, kMostTrialShare);
}

std::uint64_t copy_bytes(const Graph& graph) {
  const auto bytes = [](const auto&... arrays) { return (std::span(arrays).size_bytes() + ...); };
  std::uint64_t total = bytes(graph.offsets, graph.targets, graph.weights, graph.arc_relations,
                              graph.texts.offsets, graph.texts.words);
  for (const Features& features : graph.features)
    total += bytes(features.offsets, features.indices, features.values);
  for (NodeIndex node = 0; node < graph.node_count(); ++node) total += graph.ids[node].size() + 16;
  return total;
}

// One network's links, ready to be learnt.
struct Lesson {
  Lesson(const Graph& graph, const LinkLayout& layout, const LinkState& state, const Run& run)
      : questions(graph, layout),
        rivals(questions, layout, graph.node_count()),
        trainer(questions, rivals, state, sampling_for(graph, layout, run.options()), run.random("links")) {}

  Questions questions;
  RivalSampler rivals;
  LinkTrainer trainer;
};

class Learning {
 public:
  Learning(Run& run, const Matrix& start)
      : run_(run),
        start_(start),
        layout_(run.graph()),
        state_{count(run.options().dimensions),
               {run.table(kFinishedTable, start.rows(), run.layout(count(run.options().dimensions))),
                run.table("links.turns", layout_.turn_count(), start.columns())},
               run.table("links.node_squares", start.rows(), 1),
               run.table("links.turn_squares", layout_.turn_count(), start.columns())},
        qualities_(run.table("links.qualities", 1, TemperatureSearch::kRungs).values()) {}

  void learn_without(const HiddenLinks& hidden) {
    Lesson lesson(hidden.visible, layout_, state_, run_);
    const TemperatureSearch search(qualities_);
    const std::uint64_t trial = rounds(lesson, trial_share(run_));
    const std::uint64_t all = TemperatureSearch::kMostTrials * trial;
    begin_part(TemperatureSearch::kMostTrials * trial_share(run_));
    run_.stage({"trying temperatures", "", all, all}, [&](std::uint64_t round) {
      const std::optional<std::size_t> rung = search.next();
      if (!rung || hidden.links.empty()) return;
      if (round % trial == 0) restart(TemperatureSearch::temperature(static_cast<double>(*rung)));
      train(lesson, round % trial, trial);
      if ((round + 1) % trial != 0) return;
      qualities_[*rung] = static_cast<float>(rank_quality(hidden.links, lesson.questions, lesson.rivals,
                                                          layout_, state_.tables, run_.random("ranks")));
    });
    run_.once([&] { restart(search.best()); });
    const std::uint64_t fitting = rounds(lesson, kFittingShare);
    begin_part(kFittingShare);
    run_.stage({"learning the visible links", "", fitting, fitting},
               [&](std::uint64_t round) { train(lesson, round, fitting); });
  }

  void learn_all() {
    Lesson lesson(run_.graph(), layout_, state_, run_);
    run_.once([&] { state_.forget_gradients(); });
    const std::uint64_t all = rounds(lesson, 1);
    const std::size_t epochs = count(run_.options().epochs);
    begin_part(1);
    run_.stage({"learning all links", "", all, all, static_cast<double>(epochs), epochs},
               [&](std::uint64_t round) { run_.add_loss("softmax", train(lesson, round, all)); });
  }

  // In the rows and columns that LinkModel reads.
  Matrix turns(std::size_t columns) const {
    const std::size_t rows =
        layout_.has_relations() ? 2 * run_.graph().relations.size() : layout_.turn_count();
    Matrix table(rows, columns);
    for (std::size_t row = 0; row < rows; ++row) {
      const TurnIndex turn = layout_.turn(static_cast<RelationIndex>(row / 2), row % 2 == 1);
      std::ranges::copy(state_.tables.turns.row(turn).first(state_.dimensions), table.row(row).begin());
    }
    return table;
  }

  Matrix& nodes() const { return state_.tables.nodes; }

 private:
  // For a stage that has this share of the last stage's rounds.
  void begin_part(double share) const {
    const double all = TemperatureSearch::kMostTrials * trial_share(run_) + kFittingShare + 1;
    run_.begin_part(share / all);
  }

  std::uint64_t rounds(const Lesson& lesson, double share) const {
    const auto all = static_cast<double>(lesson.trainer.rounds_per_epoch() * count(run_.options().epochs));
    return static_cast<std::uint64_t>(std::ceil(share * all));
  }

  LossSum train(Lesson& lesson, std::uint64_t round, std::uint64_t rounds) const {
    const double left = 1 - static_cast<double>(round) / static_cast<double>(rounds);
    const double rate = run_.options().learning_rate.value() * std::min(left / kCoolingShare, 1.0);
    return lesson.trainer.round(round, static_cast<float>(rate));
  }

  void restart(float temperature) const {
    state_.reset(temperature);
    const Random noise = run_.random("link noise");
    parallel_blocks(start_.rows(), rows_in_task(start_.columns()), [&](std::size_t begin, std::size_t end) {
      for (std::size_t node = begin; node < end; ++node) {
        Random random = noise.stream(node);
        const std::span<float> row = nodes().row(node).first(state_.dimensions);
        for (std::size_t at = 0; at < row.size(); ++at)
          row[at] = start_.row(node)[at] + kTrainingNoise * (random.unit() - 0.5F);
        normalise(row);
      }
    });
  }

  Run& run_;
  const Matrix& start_;
  LinkLayout layout_;
  LinkState state_;
  std::span<float> qualities_;
};

// A node without links has learnt nothing. It takes its starting vector, which its text or features may have
// given it, turned as the others' have turned.
void place_unlinked(const Run& run, Matrix& start, Matrix& nodes) {
  const Graph& graph = run.graph();
  std::vector<bool> linked(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    for (const NodeIndex target : graph.neighbours(node)) {
      if (target != node) linked[node] = linked[target] = true;
    }
  }
  if (std::ranges::count(linked, false) == 0) return;
  const std::size_t dimensions = count(run.options().dimensions);
  const auto unpadded = [&, block = std::vector<float>()](std::size_t begin, std::size_t end) mutable {
    block.resize((end - begin) * dimensions);
    for (std::size_t node = begin; node < end; ++node)
      std::copy_n(start.row(node).data(), dimensions, &block[(node - begin) * dimensions]);
    return std::span<const float>(block);
  };
  const RowSource source = {start.rows(), dimensions, unpadded};
  Alignment alignment(start.rows(), dimensions);
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    if (linked[node]) alignment.add_target(node, nodes.row(node).first(dimensions));
  }
  alignment.fit(source, run.control());
  alignment.turned(source, run.control())
      .for_each_block([&](std::size_t first, std::span<const float> turned) {
        for (std::size_t row = 0; row < turned.size() / dimensions; ++row) {
          if (!linked[first + row])
            std::ranges::copy(turned.subspan(row * dimensions, dimensions), nodes.row(first + row).begin());
        }
      });
}

}  // namespace

TrainOptions link_learning_defaults(const Graph& graph) {
  const double epochs = kLinksSeen / link_count(graph);
  return {.dimensions = kDimensions,
          .negatives = kNegatives,
          .learning_rate = kLearningRate,
          .epochs = std::llround(std::clamp(epochs, kFewestEpochs, kMostEpochs)),
          .task = "links"};
}

std::uint64_t link_learning_bytes(const Graph& graph, const TrainOptions& options, std::uint64_t starting) {
  constexpr std::uint64_t kSamplerBytesPerNode = 32;
  const LinkLayout layout(graph);
  const RowLayout rows = {count(options.dimensions)};
  const std::uint64_t nodes = graph.node_count();
  const std::uint64_t visible = copy_bytes(graph);
  const std::uint64_t lesson =
      Questions::bytes(graph, layout) + kSamplerBytesPerNode * nodes +
      rank_quality_bytes(nodes, rows.width()) +
      LinkTrainer::bytes(link_ends(graph), rows.width(), sampling_for(graph, layout, options));
  const std::uint64_t tables = 2 * table_bytes(nodes, rows) + 4 * table_bytes(layout.turn_count(), rows);
  return visible + std::max(Sources::bytes(graph) + starting,
                            tables + std::max({lesson, fit_link_weights_bytes(graph),
                                               Alignment::bytes(nodes, rows.dimensions)}));
}

Matrix& learn_links(Run& run, absl::FunctionRef<Matrix(const Graph&)> start) {
  auto& tables = run.state().parameters.tables;
  if (tables.contains(kTurnTable)) return tables.at(kFinishedTable);
  HiddenLinks hidden = hide_links(run.graph(), kMostHiddenLinks, run.random("hidden links"));
  if (!tables.contains(kStartTable)) {
    hidden.visible.texts = run.graph().texts;
    hidden.visible.features = run.graph().features;
    Matrix vectors = start(hidden.visible);
    tables[kStartTable] = std::move(vectors);
    hidden.visible.texts = {};
    hidden.visible.features = {};
  }
  Learning learning(run, tables.at(kStartTable));
  learning.learn_without(hidden);
  run.once([&] {
    // Plain vectors have no use for the predictor, but a checkpoint may yet end as a model.
    if (!run.keeps_parameters() && !run.has_checkpoint()) return;
    const Matrix turns = learning.turns(learning.nodes().columns());
    tables.merge(fit_link_weights(hidden, LinkModel(learning.nodes(), turns), run.control()));
  });
  hidden = {};
  learning.learn_all();
  place_unlinked(run, tables.at(kStartTable), learning.nodes());
  tables[kTurnTable] = learning.turns(count(run.options().dimensions));
  std::erase_if(tables, [](const auto& entry) { return entry.first.starts_with("links."); });
  return tables.at(kFinishedTable);
}

}  // namespace amble
