#include "amble/train.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <mutex>

#include "amble/error.h"
#include "amble/files.h"
#include "api/checkpoint.h"
#include "base/memory.h"
#include "base/threads.h"
#include "graph/id_index.h"
#include "kernels/dense.h"
#include "methods/method.h"
#include "methods/spectral.h"
#include "sampling/grouped_neighbours.h"
#include "train/smoothing.h"

namespace amble {
namespace {

void obey_simd_setting() {
  static std::once_flag once;
  std::call_once(once, [] {
    const char* name = std::getenv("AMBLE_SIMD");  // NOLINT(concurrency-mt-unsafe): amble never sets one
    if (name != nullptr && *name != '\0') kernels::force_simd_target(name);
  });
}

// The file's vectors in the graph's order, with zeros for the nodes that it lacks.
Matrix starting_vectors(const Graph& graph, const std::string& path, TrainOptions& options,
                        const Control& control) {
  const Model given = load(path, control, Keep::kVectorsOnly);
  const auto dimensions = static_cast<std::int64_t>(given.vectors.columns());
  if (options.dimensions.value_or(dimensions) != dimensions) {
    throw InputError(fmt::format("{} has {} dimensions; leave out --dimensions", path, dimensions));
  }
  options.dimensions = dimensions;
  const IdIndex index(given.graph->ids);
  Matrix start(graph.node_count(), given.vectors.columns());
  std::size_t found = 0;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    const NodeIndex row = index.find(graph.ids[node]);
    if (row == kNoNode) continue;
    std::ranges::copy(given.vectors.row(row), start.row(node).begin());
    ++found;
  }
  if (found == 0)
    throw InputError(fmt::format("{} has none of this network's ids; give another --init", path));
  control.note(fmt::format("{} of {} nodes start from {}", found, graph.node_count(), path));
  return start;
}

std::size_t smoothing_steps(const TrainOptions& options) {
  return static_cast<std::size_t>(options.smooth.value_or(0));
}

void require_training_memory(const Graph& graph, const Choice& choice, Keep keep) {
  const std::uint64_t table = row_bytes(graph.node_count(), choice.options);
  const std::uint64_t finishing = table * std::min<std::uint64_t>(smoothing_steps(choice.options), 2);
  const std::uint64_t training = choice.method.memory(graph, choice.options);
  const std::uint64_t samplers =
      (graph.weights.empty() ? 0 : 8 * graph.arc_count()) + 32ULL * graph.node_count();
  require_memory(samplers + (keep == Keep::kEverything ? training + std::max(table, finishing)
                                                       : std::max(training, table + finishing)),
                 fmt::format("{} with {} dimensions", choice.method.name, choice.options.dimensions.value()));
}

RunState opening_state(const Checkpoint& checkpoint, const TrainFiles& files, const Control& control) {
  const std::string& path = files.checkpoint.value();
  check_output(path);
  if (!std::filesystem::exists(path)) {
    if (files.resume)
      control.note(fmt::format("{} is not there yet, so training starts from the beginning", path));
    return {};
  }
  if (!files.resume) {
    throw InputError(
        fmt::format("{} exists; add --resume to continue from it, or delete it to start again", path));
  }
  RunState state = checkpoint.load();
  control.note(fmt::format("resuming from {}", path));
  return state;
}

Matrix finished_vectors(Run& run, const Method& method, Matrix& table) {
  const Graph& graph = run.graph();
  if (!run.keeps_parameters()) {
    std::erase_if(run.state().parameters.tables, [&](const auto& entry) { return &entry.second != &table; });
  }
  Matrix vectors;
  if (const std::size_t steps = smoothing_steps(run.options()); steps > 0) {
    const bool balanced = method.smooths_by_relation || run.options().walk_by == "relation";
    const Array<float> weights = balanced ? GroupedNeighbours::balanced_weights(graph) : Array<float>();
    vectors = smoothed(graph, balanced ? weights : graph.weights, table, steps, run.control());
  } else {
    vectors = run.keeps_parameters() ? table.copy() : std::move(table);
    // It would only repeat the vectors.
    run.drop(kFinishedTable);
  }
  vectors.keep_columns(count(run.options().dimensions));
  if (!std::isfinite(kernels::dot(vectors.data(), vectors.data(), vectors.size()))) {
    throw Error("training diverged; try a lower --learning-rate");
  }
  return vectors;
}

}  // namespace

std::vector<Option> options_of(TrainFiles& files) {
  return {
      {files.init, "init", "A file of vectors to start from"},
      {files.checkpoint, "checkpoint", "A file in which to save progress, at intervals and on interruption"},
      {files.checkpoint_every, "checkpoint_every", "Seconds between checkpoints", {0, 1e9}},
      {files.resume, "resume", "Continue from the checkpoint, to the same vectors as an unbroken run"}};
}

Model train(std::shared_ptr<const Graph> graph, const TrainOptions& options, const Control& control,
            const TrainFiles& files, Keep keep) {
  obey_simd_setting();
  if (files.resume && !files.checkpoint) throw InputError("--resume needs --checkpoint FILE");
  if (files.checkpoint_every != TrainFiles().checkpoint_every && !files.checkpoint) {
    throw InputError("--checkpoint-every needs --checkpoint FILE");
  }
  Model model;
  with_threads(control, [&] {
    TrainOptions given = checked(options);
    const Matrix start = files.init ? starting_vectors(*graph, *files.init, given, control) : Matrix();
    const Choice choice = choose_method(*graph, checked(given), files.init.has_value(), control);
    require_training_memory(*graph, choice, keep);

    Run::Hooks hooks = {.save_every = std::chrono::duration<double>(checked(files).checkpoint_every),
                        .start = files.init ? &start : nullptr,
                        .keep_parameters = keep == Keep::kEverything};
    RunState state;
    if (files.checkpoint) {
      const Checkpoint checkpoint(*files.checkpoint, *graph, choice.options, start);
      state = opening_state(checkpoint, files, control);
      hooks.save = std::bind_front(&Checkpoint::save, checkpoint);
    }
    Run run(*graph, choice.options, control, hooks, std::move(state));
    Matrix& table = choice.method.train(run);
    // From here on, not even a failure to write the vectors loses the training.
    run.save();
    model.vectors = finished_vectors(run, choice.method, table);
    model.options = choice.options;
    model.history = std::move(run.state().history);
    if (run.keeps_parameters()) model.parameters = std::move(run.state().parameters);
  });
  model.graph = std::move(graph);
  return model;
}

}  // namespace amble
