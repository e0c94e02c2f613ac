#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>

#include "methods/method.h"
#include "train/tiles/predictor.h"

/// What the methods that learn from walks have in common.
namespace amble {

inline constexpr const char* kNodeTable = "nodes";

struct WalkShape {
  std::int64_t dimensions;
  std::int64_t num_walks;
  std::int64_t walk_length;
  std::int64_t window;
};

/// The options of a skip-gram method: word2vec's under the paper preset, and otherwise ours. `loss` applies
/// unless another is given.
TrainOptions skip_gram_defaults(const TrainOptions& given, WalkShape shape, const std::string& loss);

/// What train_skip_gram() holds, with a plain_walker().
Footprint skip_gram_memory(const Graph& graph, const TrainOptions& options, const Collective* ranks);
/// The same, where SkipGram::also adds so many rows to each walk's batch.
Footprint skip_gram_memory_with(std::uint64_t more_rows, const Graph& graph, const TrainOptions& options,
                                const Collective* ranks);
/// What train_deepwalk() holds besides its one table, by negative sampling: samplers, and a round's
/// gradients.
std::uint64_t sampling_bytes(const Graph& graph, const TrainOptions& options);
/// The most that pretrain() holds, with its table.
std::uint64_t pretraining_bytes(const Graph& graph, const TrainOptions& options);
/// For each target of a predictor: its count, and its entry in the sampler or tree while that is built.
inline constexpr std::uint64_t kPredictorBytes = 48;

/// Walks by link or by relation, as the options say.
std::unique_ptr<Walker> plain_walker(const Graph& graph, const TrainOptions& options);
/// The walks that training with these options learns from.
WalkPlan plan_walks(const Walker& walker, const Graph& graph, const TrainOptions& options);

/// The run's table `name` and the predictor on it that the options ask for. `deep_share` is for
/// hierarchical_softmax(), and `classes` for negative_sampling().
std::unique_ptr<TargetPredictor> make_predictor(Run& run, const TrainOptions& options,
                                                const std::string& name,
                                                std::span<const std::uint32_t> counts, float deep_share,
                                                std::span<const TypeIndex> classes = {});

/// About one for each node: with more, a round's gradients grow stale. In larger graphs it is fewer, to keep
/// the gradients small beside the tables, yet enough for 64 cores. Each visit has so many rows of gradients.
std::size_t visits_per_round(const Graph& graph, double rows_per_visit);

/// The step rule for tiles: ours, or under the paper preset one without weight decay.
kernels::StepRule step_rule(const TrainOptions& options, const Window& window);

struct SkipGram {
  const TrainOptions& options;
  const Walker& walker;
  /// For each node, whether training will reach it.
  std::vector<bool> trained;
  /// A further objective for a walk, whose nodes are the inputs. A walk of one node has none.
  std::function<void(TileBatch&, TileInputs, Matrix& nodes, std::span<const NodeIndex> walk, Random&)> also;
  /// The rows that it adds to a walk's batch.
  std::uint64_t more_rows = 0;
};

/// Trains the table kNodeTable so that each node of a walk predicts those within the window.
Matrix& train_skip_gram(Run& run, const SkipGram& job);

/// The same on plain walks, with no further objective.
Matrix& train_deepwalk(Run& run, const TrainOptions& options);

/// The starting vectors of an adversarial method: the user's, or else DeepWalk's with the run's walks.
Matrix& pretrain(Run& run);

}  // namespace amble
