#pragma once

#include <absl/functional/function_ref.h>

#include <chrono>
#include <functional>
#include <map>
#include <string>

#include "amble/model.h"
#include "amble/timeline.h"
#include "base/collective.h"
#include "base/random.h"
#include "train/row_gatherer.h"

namespace amble {

/// A whole-number option that the method's defaults have set.
inline std::size_t count(const std::optional<std::int64_t>& option) {
  return static_cast<std::size_t>(option.value());
}

struct LossSum {
  double total = 0;
  double weight = 0;
};

/// All that changes while a method trains, and so all that a checkpoint holds.
struct RunState {
  Parameters parameters;
  /// The dimensions of each table that is held in the run's layout.
  std::map<std::string, std::size_t> dimensions;
  std::vector<LossRecord> history;
  /// The losses since the last record.
  std::map<std::string, LossSum> open_losses;
  /// The next round to run.
  std::uint64_t stage = 0;
  std::uint64_t round = 0;
};

/// The user's starting vectors.
struct StartingVectors {
  /// The tables that they start, in the run's layout, until node_table() takes them.
  std::map<std::string, Matrix> tables;
  /// For each node, whether it has one.
  std::vector<bool> given;
  std::uint64_t fingerprint = 0;
};

/// How a process holds a table of so many dimensions.
RowLayout layout_for(std::size_t dimensions, const TrainOptions& options, const Collective* ranks);

/// A stretch of training made of like rounds.
struct Stage {
  std::string name;
  /// What the progress report counts, and how many there are in all.
  std::string unit;
  std::uint64_t units = 0;
  std::uint64_t rounds = 0;
  double epochs = 1;
  /// Into how many equal parts the loss history divides it.
  std::uint64_t records = 1;
};

/// One training run, as a method sees it: the input, the named tables, and the loop over rounds.
///
/// A method that changes tables only inside stage() can be resumed with no code of its own: it runs again
/// from the top, finds its tables already filled, and has its finished rounds skipped.
class Run {
 public:
  struct Hooks {
    /// Called between rounds: every `save_every`, and on cancellation.
    std::function<void()> save;
    std::chrono::duration<double> save_every{};
    /// Null if the user gave none.
    StartingVectors* start = nullptr;
    /// Whether the caller wants more than the vectors.
    bool keep_parameters = true;
    /// The other ranks; null if this process is alone.
    Collective* collective = nullptr;
  };

  Run(const Graph& graph, const TrainOptions& options, const Control& control, Hooks hooks, RunState state)
      : graph_(graph),
        options_(options),
        timeline_(control),
        hooks_(std::move(hooks)),
        state_(std::move(state)) {}

  const Graph& graph() const { return graph_; }
  const TrainOptions& options() const { return options_; }
  const Control& control() const { return timeline_.control(); }
  /// A method of several stages says before each what share of its time that will take.
  void begin_part(double share) { timeline_.begin_part(share); }
  StartingVectors* start() const { return hooks_.start; }
  bool keeps_parameters() const { return hooks_.keep_parameters; }
  bool has_checkpoint() const { return static_cast<bool>(hooks_.save); }
  Collective* collective() const { return hooks_.collective; }
  /// How this process holds a table of so many dimensions.
  RowLayout layout(std::size_t dimensions) const {
    return layout_for(dimensions, options_, hooks_.collective);
  }
  RunState& state() { return state_; }
  Random random(std::string_view purpose) const;

  /// The table of this name. If it is new, it is zeros that `fill` may change.
  Matrix& table(const std::string& name, std::size_t rows, std::size_t width,
                const std::function<void(Matrix&)>& fill = {});
  /// The same for a table that may be sliced or of half precision: `layout` is one of layout()'s.
  Matrix& table(const std::string& name, std::size_t rows, const RowLayout& layout,
                const std::function<void(Matrix&)>& fill = {});
  void drop(const std::string& name) { state_.parameters.tables.erase(name); }
  /// Empty for a table that was made without one.
  std::optional<RowLayout> layout_of(const std::string& name) const;
  /// A table as one process of full precision would hold it.
  RowSource rows_of(const std::string& name, RowGatherer& gatherer) const;

  /// The table of this name, in the run's layout, which `make` works out in one go unless the checkpoint has
  /// it.
  Matrix& finished(const std::string& name, absl::FunctionRef<Matrix()> make);
  /// Writes the checkpoint, if there is one.
  void save();

  /// Calls `round` with each number below stage.rounds that has not run yet.
  void stage(const Stage& stage, absl::FunctionRef<void(std::uint64_t)> round);
  /// Calls `change` unless the checkpoint was taken after it.
  void once(absl::FunctionRef<void()> change);
  void add_loss(const std::string& name, LossSum loss);

 private:
  using Clock = std::chrono::steady_clock;
  void record_losses(double epoch);
  /// What a rank wants to do after a round.
  struct Vote {
    bool stop;
    bool save;
    std::uint32_t rounds_to_next;
  };
  Vote agreed(Vote own);
  void save_if_due();

  const Graph& graph_;
  const TrainOptions& options_;
  Timeline timeline_;
  Hooks hooks_;
  RunState state_;
  std::uint64_t stages_begun_ = 0;
  std::optional<double> shown_loss_;
  Clock::time_point saved_at_ = Clock::now();
  Clock::time_point voted_at_ = Clock::now();
  std::uint32_t rounds_between_votes_ = 1;
  std::uint32_t rounds_since_vote_ = 0;
};

}  // namespace amble
