#include "train/training.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "amble/error.h"
#include "amble/files.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "kernels/dense.h"
#include "sampling/grouped_neighbours.h"
#include "train/links/link_layout.h"
#include "train/smoothing.h"
#include "train/starting_vectors.h"
#include "train/training_memory.h"

namespace amble {
namespace {

void check_files(const TrainFiles& files) {
  if (checked(files).checkpoint) return;
  if (files.resume)
    throw InputError(compose("{} needs a {} file", mention("resume", true), mention("checkpoint")));
  if (files.checkpoint_every != TrainFiles().checkpoint_every)
    throw InputError(compose("{} needs a {} file", mention("checkpoint_every"), mention("checkpoint")));
}

std::span<const float> finite(std::span<const float> values) {
  parallel_blocks(values.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
    if (!std::isfinite(kernels::dot(&values[begin], &values[begin], end - begin)))
      throw Error("training diverged; try a lower " + mention("learning_rate"));
  });
  return values;
}

/// `name` is what has so many columns.
void take_dimensions(TrainOptions& options, std::size_t columns, const std::string& name) {
  const auto dimensions = static_cast<std::int64_t>(columns);
  if (options.dimensions.value_or(dimensions) != dimensions)
    throw InputError(compose("{} has {} dimensions; leave out {}", name, dimensions, mention("dimensions")));
  options.dimensions = dimensions;
}

// The values that a table would hold, so that a checkpoint changes no byte of the result.
TallView in_precision(TallView rows, const TrainOptions& options) {
  if (options.precision != "half") return rows;
  rows.read = [read = std::move(rows.read)](std::size_t first, std::span<float> values) {
    read(first, values);
    const RowLayout layout = {.dimensions = values.size(), .precision = Precision::kHalf};
    const std::span<float> padded = thread_scratch(Scratch::kOperand, layout.width());
    const std::span<float> stored = thread_scratch(Scratch::kRow, layout.stored_width());
    std::ranges::copy(values, padded.begin());
    layout.write(padded, stored);
    layout.read(stored, padded);
    std::copy_n(padded.begin(), values.size(), values.begin());
  };
  return rows;
}

// The `spent` tables give their memory back as they go, so each row must come from the same rows of them.
Matrix in_memory(const RowSource& source, const std::vector<Matrix*>& spent) {
  Matrix matrix(source.rows, source.columns);
  source.for_each_block([&](std::size_t first, std::span<const float> values) {
    // In parallel, since touching fresh pages takes longer than working out the rows.
    parallel_blocks(values.size(), 1U << 16U, [&](std::size_t begin, std::size_t end) {
      std::ranges::copy(values.subspan(begin, end - begin), matrix.row(first).data() + begin);
    });
    const std::size_t end = first + values.size() / source.columns;
    for (Matrix* table : spent)
      release_pages(table->values(), first * table->columns(), end * table->columns());
  });
  return matrix;
}

}  // namespace

Training::Training(const Graph& graph, const TrainOptions& options, const Control& control,
                   const TrainFiles& files, Destination destination, Collective* ranks)
    : graph_(graph), control_(control), files_(files), destination_(destination), ranks_(ranks) {
  check_files(files);
  TrainOptions given = checked(options);
  const Identity data = files.checkpoint || ranks != nullptr ? identity_of(graph) : Identity();
  Identity asked = identity_of(given);
  asked.insert(data.begin(), data.end());
  asked["init"] = fmt::to_string(has_start(files));
  asked["align"] = fmt::to_string(has_earlier(files));
  asked["checkpoint"] = fmt::to_string(files.checkpoint.has_value());
  asked["kind of output"] = fmt::to_string(destination.keep == Keep::kEverything);
  require_agreement(ranks, asked, entry_name);

  if (has_earlier(files)) read_earlier(given);
  has_start(files) ? read_start(given) : choose(given);
  Run::Hooks hooks = {.save_every = std::chrono::duration<double>(files.checkpoint_every),
                      .start = start_ ? &*start_ : nullptr,
                      .keep_parameters = destination.keep == Keep::kEverything,
                      .collective = ranks};
  if (files.checkpoint) hooks.save = [this] { checkpoint_->save(*run_); };
  run_.emplace(graph, choice_->options, control, hooks, RunState());
  if (files.checkpoint) open_checkpoint(data);
}

void Training::choose(const TrainOptions& given) {
  choice_.emplace(choose_method(graph_, checked(given), has_start(files_), control_, size_of(ranks_)));
  announce("preparing", control_);
  job_ = prepare(graph_, *choice_, given, control_, ranks_);
  require_training_memory(graph_, *choice_, job_, files_, destination_, ranks_);
}

void Training::read_earlier(TrainOptions& given) {
  if (given.task == "links" && LinkLayout(graph_).turn_count() > 1) {
    throw InputError(compose(
        "with {}, the scores of directed links and of relations depend on the vectors' own axes, which "
        "{} would turn; leave one of them out, or keep the earlier model current by updates",
        mention("task", "links"), mention("align")));
  }
  alignment_ = read_earlier_vectors(graph_, files_, control_);
  take_dimensions(given, alignment_->dimensions(), earlier_name(files_));
  require_agreement(ranks_, {{"align", fmt::to_string(alignment_->dimensions())}}, entry_name);
}

void Training::read_start(TrainOptions given) {
  const auto tables_for = [&](std::size_t columns) {
    if (alignment_ && alignment_->dimensions() != columns) {
      throw InputError(compose("{} has {} dimensions and {} has {}; leave out {}", start_name(files_),
                               columns, earlier_name(files_), alignment_->dimensions(), mention("init")));
    }
    take_dimensions(given, columns, start_name(files_));
    choose(given);
    return vector_parts(*choice_, ranks_);
  };
  start_ = read_starting_vectors(graph_, files_, tables_for, control_);
  require_agreement(ranks_, {{"init", fmt::to_string(start_->fingerprint)}}, entry_name);
  if (choice_->method.plan != nullptr && !alignment_) align_with_start();
}

// A plan only sets out from the starting vectors, and ends in axes of its own.
void Training::align_with_start() {
  const VectorPart part = vector_parts(*choice_, ranks_).front();
  const std::size_t dimensions = part.layout.dimensions;
  alignment_.emplace(graph_.node_count(), dimensions);
  RowGatherer gatherer(ranks_);
  const RowSource start = gatherer.whole(graph_.node_count(), dimensions,
                                         {Slice::of(start_->tables.at(part.table), part.layout)});
  gatherer.on_rank_zero([&] {
    start.for_each_block([&](std::size_t first, std::span<const float> values) {
      for (std::size_t row = 0; row < values.size() / dimensions; ++row)
        alignment_->add_target(first + row, values.subspan(row * dimensions, dimensions));
    });
  });
}

void Training::open_checkpoint(Identity identity) {
  const std::string& path = files_.checkpoint.value();
  identity.merge(identity_of(options()));
  identity["init"] = fmt::to_string(start_ ? start_->fingerprint : 0);
  checkpoint_.emplace(path, std::move(identity));
  if (rank_in(ranks_) == 0) check_output(path);
  if (std::filesystem::exists(path)) {
    if (!files_.resume) {
      throw InputError(compose("{} exists; add {} to continue from it, or delete it to start again", path,
                               mention("resume", true)));
    }
    checkpoint_->load(*run_);
    control_.note(fmt::format("resuming from {}", path));
  } else if (files_.resume) {
    control_.note(fmt::format("{} is not there yet, so training starts from the beginning", path));
  }
  const RunState& state = run_->state();
  require_agreement(ranks_, {{"checkpoint", fmt::format("{} {}", state.stage, state.round)}}, entry_name);
}

void Training::train_tables() {
  Job job = std::exchange(job_, {});
  if (job.announce) job.announce(*run_);
  if (job.rows && !needs_table(options(), files_)) {
    rows_ = job.rows(*run_);
    job = {};
    return release_free_memory();
  }
  const auto table_of_rows = [&] {
    return slices_of_rows(job.rows(*run_), run_->layout(count(options().dimensions)));
  };
  const Matrix& trained = job.rows ? run_->finished(kFinishedTable, table_of_rows) : job.train(*run_);
  job = {};
  release_free_memory();
  // From here on, not even a failure to write the vectors loses the training.
  run_->save();
  auto& tables = run_->state().parameters.tables;
  if (choice_->method.parts == nullptr) {
    const auto is_trained = [&](const auto& entry) { return &entry.second == &trained; };
    parts_ = {std::ranges::find_if(tables, is_trained)->first};
  } else {
    for (const VectorPart& part : vector_parts(*choice_, ranks_)) parts_.push_back(part.table);
  }
  if (run_->keeps_parameters()) return;
  std::erase_if(tables, [&](const auto& entry) { return std::ranges::count(parts_, entry.first) == 0; });
  run_->state().parameters.arrays.clear();
}

RowSource Training::table_rows(RowGatherer& gatherer) {
  const std::size_t dimensions = count(options().dimensions);
  std::vector<HeldTable> held;
  std::vector<Slice> slices;
  for (const std::string& name : parts_) {
    held.push_back(
        {run_->state().parameters.tables.at(name), run_->layout_of(name).value_or(RowLayout{dimensions})});
    slices.push_back(Slice::of(held.back().table, held.back().layout));
  }
  const auto steps = static_cast<std::size_t>(options().smooth.value_or(0));
  const bool balanced = choice_->method.smooths_by_relation || options().walk_by == "relation";
  if (balanced && steps > 0) balanced_weights_ = GroupedNeighbours::balanced_weights(graph_);
  if (steps == 0) return gatherer.whole(graph_.node_count(), dimensions, std::move(slices));
  return smoothed(graph_, balanced ? balanced_weights_ : graph_.weights, held, steps, gatherer, control_);
}

RowSource Training::finished_rows(RowGatherer& gatherer) {
  RowSource source =
      rows_ ? gatherer.dealt(in_precision(*std::exchange(rows_, {}), options())) : table_rows(gatherer);
  source.read = [read = std::move(source.read), this](std::size_t begin, std::size_t end) {
    control_.throw_if_cancelled();
    return finite(read(begin, end));
  };
  return aligned(std::move(source), gatherer);
}

RowSource Training::aligned(RowSource source, RowGatherer& gatherer) {
  if (!alignment_) return source;
  gatherer.on_rank_zero([&] {
    announce("aligning", control_);
    const float cosine = alignment_->fit(source, control_);
    if (!has_earlier(files_)) return;
    // Learnt scores are dot products, which other lengths would change.
    if (options().task != "links") alignment_->match_lengths();
    control_.note(fmt::format("Aligned with {} on {} shared nodes. Their median cosine with it is {:.3f}.",
                              earlier_name(files_), alignment_->target_count(), cosine));
  });
  return alignment_->turned(std::move(source), control_);
}

RowSource Training::vectors(RowGatherer& gatherer) {
  train_tables();
  return finished_rows(gatherer);
}

Matrix Training::vectors_in_memory() {
  if (rows_ && !alignment_) {
    const TallView rows = in_precision(*std::exchange(rows_, {}), options());
    Matrix vectors(rows.rows, rows.columns);
    rows.share().for_all_own(Rotation::kMostRows, [&](std::size_t begin, std::size_t end) {
      control_.throw_if_cancelled();
      const std::span<float> some(vectors.row(begin).data(), (end - begin) * rows.columns);
      rows.read(begin, some);
      finite(some);
    });
    return vectors;
  }
  std::vector<Matrix*> spent;
  for (const std::string& name : parts_) {
    if (options().smooth.value_or(0) == 0 && !keeps_table(name))
      spent.push_back(&run_->state().parameters.tables.at(name));
  }
  announce("finishing", control_);
  RowGatherer gatherer(nullptr);
  return in_memory(finished_rows(gatherer), spent);
}

Model Training::model() && {
  train_tables();
  Model model = {
      .vectors = vectors_in_memory(), .options = options(), .history = std::move(run_->state().history)};
  if (!run_->keeps_parameters()) return model;
  RowGatherer gatherer(nullptr);
  for (auto& [name, table] : run_->state().parameters.tables) {
    if (!keeps_table(name)) continue;
    model.parameters.tables[name] =
        options().precision == "half" ? in_memory(run_->rows_of(name, gatherer), {&table}) : std::move(table);
  }
  model.parameters.arrays = std::move(run_->state().parameters.arrays);
  return model;
}

// A finished table would only repeat the vectors.
bool Training::keeps_table(const std::string& name) const {
  return run_->keeps_parameters() && (name != kFinishedTable || options().smooth.value_or(0) > 0);
}

}  // namespace amble
