#include "train/run.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "amble/error.h"
#include "base/compose.h"
#include "base/reported_loop.h"
#include "kernels/simd.h"

namespace amble {
namespace {

std::uint64_t share_of(std::uint64_t whole, std::uint64_t part, std::uint64_t parts) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(whole) * part / parts);
}

}  // namespace

RowLayout layout_for(std::size_t dimensions, const TrainOptions& options, const Collective* ranks) {
  return slice_of(dimensions, rank_in(ranks), size_of(ranks),
                  options.precision == "half" ? Precision::kHalf : Precision::kFull);
}

Random Run::random(std::string_view purpose) const {
  return Random(static_cast<std::uint64_t>(options_.seed.value())).stream(purpose);
}

Matrix& Run::table(const std::string& name, std::size_t rows, std::size_t width,
                   const std::function<void(Matrix&)>& fill) {
  const auto [entry, is_new] = state_.parameters.tables.try_emplace(name);
  Matrix& table = entry->second;
  if (is_new) {
    state_.dimensions.erase(name);
    table = Matrix(rows, width);
    if (fill) fill(table);
  } else if (table.rows() != rows || table.columns() != width) {
    throw InputError(compose("the checkpoint's table '{}' has another shape; train without {}", name,
                             mention("resume", true)));
  }
  return table;
}

Matrix& Run::table(const std::string& name, std::size_t rows, const RowLayout& layout,
                   const std::function<void(Matrix&)>& fill) {
  Matrix& held = table(name, rows, layout.stored_width(), fill);
  state_.dimensions[name] = layout.dimensions;
  return held;
}

std::optional<RowLayout> Run::layout_of(const std::string& name) const {
  const auto found = state_.dimensions.find(name);
  return found == state_.dimensions.end() ? std::nullopt : std::optional(layout(found->second));
}

RowSource Run::rows_of(const std::string& name, RowGatherer& gatherer) const {
  const Matrix& held = state_.parameters.tables.at(name);
  if (hooks_.collective == nullptr && options_.precision != "half") return RowSource::of(held);
  const RowLayout sliced = layout_of(name).value();
  return gatherer.whole(held.rows(), kernels::padded_width(sliced.dimensions), {Slice::of(held, sliced)});
}

void Run::stage(const Stage& stage, absl::FunctionRef<void(std::uint64_t)> round) {
  if (stages_begun_++ < state_.stage) return;
  shown_loss_.reset();
  const auto units_done = [&] {
    return state_.round < stage.rounds ? share_of(stage.units, state_.round, stage.rounds) : stage.units;
  };
  StageMeter meter({stage.name, stage.unit, units_done(), stage.units}, control());
  while (state_.round < stage.rounds) {
    round(state_.round);
    const std::uint64_t done = ++state_.round;
    if (share_of(stage.records, done, stage.rounds) > share_of(stage.records, done - 1, stage.rounds)) {
      record_losses(stage.epochs * static_cast<double>(done) / static_cast<double>(stage.rounds));
    }
    meter.reach(units_done(), shown_loss_);
    if (done == stage.rounds) meter.finish();
    save_if_due();
  }
  ++state_.stage;
  state_.round = 0;
}

void Run::once(absl::FunctionRef<void()> change) {
  if (stages_begun_++ < state_.stage) return;
  change();
  ++state_.stage;
}

void Run::add_loss(const std::string& name, LossSum loss) {
  if (loss.weight <= 0) return;
  LossSum& sum = state_.open_losses[name];
  sum.total += loss.total;
  sum.weight += loss.weight;
  // The progress report follows one loss, the first by name, so that it does not flicker between two.
  if (&sum == &state_.open_losses.begin()->second) shown_loss_ = sum.total / sum.weight;
}

void Run::record_losses(double epoch) {
  for (const auto& [name, sum] : state_.open_losses) {
    state_.history.push_back({name, epoch, sum.total / sum.weight});
  }
  state_.open_losses.clear();
}

Matrix& Run::finished(const std::string& name, absl::FunctionRef<Matrix()> make) {
  if (!state_.parameters.tables.contains(name)) state_.parameters.tables[name] = make();
  return table(name, graph_.node_count(), layout(count(options_.dimensions)));
}

void Run::save() {
  if (hooks_.save) hooks_.save();
  saved_at_ = Clock::now();
}

// Ranks must stop and save after the same round. Asking costs a round trip, so they do it ten times a second.
Run::Vote Run::agreed(Vote own) {
  const std::chrono::duration<double> taken = Clock::now() - std::exchange(voted_at_, Clock::now());
  const double wanted = hooks_.save ? std::min(0.1, hooks_.save_every.count()) : 0.1;
  own.rounds_to_next = static_cast<std::uint32_t>(std::clamp(
      rounds_between_votes_ * wanted / std::max(taken.count(), 1e-9), 1.0, 2.0 * rounds_between_votes_));
  for (const Vote& vote : exchanged(hooks_.collective, std::vector{own})) {
    own = {own.stop || vote.stop, own.save || vote.save, std::min(own.rounds_to_next, vote.rounds_to_next)};
  }
  rounds_between_votes_ = own.rounds_to_next;
  rounds_since_vote_ = 0;
  return own;
}

void Run::save_if_due() {
  if (hooks_.collective != nullptr && ++rounds_since_vote_ < rounds_between_votes_) return;
  Vote vote = {.stop = control().cancelled && control().cancelled(),
               .save = Clock::now() - saved_at_ >= hooks_.save_every};
  if (hooks_.collective != nullptr) vote = agreed(vote);
  if (vote.stop || vote.save) save();
  if (vote.stop) throw Cancelled();
}

}  // namespace amble
