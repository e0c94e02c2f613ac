#include "amble/train.h"

#include "amble/files.h"
#include "amble/timeline.h"
#include "base/threads.h"
#include "graph/validation.h"
#include "io/model/save.h"
#include "predict/fit.h"
#include "store/index.h"
#include "train/training.h"

namespace amble {
namespace {

void require_valid(const std::shared_ptr<const Graph>& graph, const Control& control) {
  if (graph == nullptr) throw InputError("there is no graph to train on");
  validate_once(graph, control);
}

}  // namespace

std::vector<Option> options_of(TrainFiles& files) {
  return {
      {files.init, "init", "A file of vectors to start from"},
      {files.align, "align",
       "An earlier model, or vectors from any tool, whose space the new vectors are to share"},
      {files.checkpoint, "checkpoint", "A file in which to save progress, at intervals and on interruption"},
      {files.checkpoint_every, "checkpoint_every", "Seconds between checkpoints", {0, 1e9}},
      {files.resume, "resume", "Continue from the checkpoint, to the same vectors as an unbroken run"}};
}

Model train(std::shared_ptr<const Graph> graph, const TrainOptions& options, const Control& control,
            const TrainFiles& files, Keep keep) {
  require_valid(graph, control);
  Model model;
  with_threads(control, [&] {
    Timeline timeline(control);
    if (keep == Keep::kEverything) timeline.expect_after(fit_filter_seconds(*graph));
    model = Training(*graph, options, timeline.control(), files, {.keep = keep, .in_memory = true}, nullptr)
                .model();
    if (keep == Keep::kEverything)
      model.parameters.tables.merge(fit_filter(evidence_of(*graph, control).get(), control));
  });
  model.graph = known_valid(std::move(graph));
  return model;
}

TrainOptions train_to_file(std::shared_ptr<const Graph> graph, const std::filesystem::path& path,
                           const TrainOptions& options, const Control& control, const TrainFiles& files,
                           Collective* ranks) {
  require_valid(graph, control);
  if (size_of(ranks) == 1) ranks = nullptr;
  if (rank_in(ranks) == 0) {
    check_save(path);
    check_ids(path, graph->ids);
  }
  Model model = {std::move(graph)};
  with_threads(control, [&] {
    Timeline timeline(control);
    Training training(*model.graph, options, timeline.control(), files,
                      {.keep = kept_by(path), .in_memory = false}, ranks);
    timeline.expect_after(
        seconds_to_save(path, model.graph->node_count() * count(training.options().dimensions)) +
        (kept_by(path) == Keep::kEverything ? fit_filter_seconds(*model.graph) : 0));
    RowGatherer gatherer(ranks);
    ModelRows rows = {training.vectors(gatherer)};
    RunState& state = training.run().state();
    for (const auto& [name, table] : state.parameters.tables) {
      if (training.keeps_table(name)) rows.tables[name] = training.run().rows_of(name, gatherer);
    }
    model.options = training.options();
    model.history = std::move(state.history);
    model.parameters.arrays = std::move(state.parameters.arrays);
    gatherer.on_rank_zero([&] {
      if (kept_by(path) == Keep::kEverything) {
        const auto evidence = evidence_of(*model.graph, control);
        model.parameters.tables = fit_filter(evidence.get(), control);
        if (is_worth_indexing(*model.graph, rows.vectors))
          rows.add_index = index_of(*model.graph, rows.vectors, evidence);
      }
      for (const auto& [name, table] : model.parameters.tables) rows.tables[name] = RowSource::of(table);
      save_or_rescue(path, [&](const std::filesystem::path& to) { save_rows(model, rows, to, control); });
    });
  });
  return model.options;
}

}  // namespace amble
