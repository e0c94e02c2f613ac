#pragma once

#include <optional>

#include "amble/train.h"
#include "linalg/alignment.h"
#include "methods/method.h"
#include "train/checkpoint.h"
#include "train/row_gatherer.h"

namespace amble {

/// Where the vectors go, which decides what training must keep and how much memory it needs.
struct Destination {
  Keep keep;
  /// Whether they become a Matrix, or are written as they are made.
  bool in_memory;
};

/// One run, from the options to its finished tables. All ranks make one, inside with_threads(). The arguments
/// must outlive it.
class Training {
 public:
  Training(const Graph& graph, const TrainOptions& options, const Control& control, const TrainFiles& files,
           Destination destination, Collective* ranks);

  /// Trains, and returns the vectors, which are to be read as the gatherer's own are.
  RowSource vectors(RowGatherer& gatherer);
  /// Trains a process that is alone, and returns all but the model's graph.
  Model model() &&;

  const TrainOptions& options() const { return choice_->options; }
  Run& run() { return *run_; }
  /// Whether the model is to have the run's table of this name.
  bool keeps_table(const std::string& name) const;

 private:
  void choose(const TrainOptions& given);
  void read_earlier(TrainOptions& given);
  void read_start(TrainOptions given);
  void align_with_start();
  void open_checkpoint(Identity identity);
  void train_tables();
  RowSource table_rows(RowGatherer& gatherer);
  RowSource finished_rows(RowGatherer& gatherer);
  RowSource aligned(RowSource source, RowGatherer& gatherer);
  Matrix vectors_in_memory();

  const Graph& graph_;
  const Control& control_;
  const TrainFiles& files_;
  Destination destination_;
  Collective* ranks_;
  std::optional<Choice> choice_;
  Job job_;
  std::optional<StartingVectors> start_;
  std::optional<Alignment> alignment_;
  std::optional<Checkpoint> checkpoint_;
  std::optional<Run> run_;
  /// The names of the tables that hold the vectors, side by side.
  std::vector<std::string> parts_;
  /// In their place, the vectors that need no table.
  std::optional<TallView> rows_;
  Array<float> balanced_weights_;
};

}  // namespace amble
