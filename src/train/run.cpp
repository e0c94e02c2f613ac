#include "train/run.h"

#include <fmt/format.h>

#include "amble/error.h"
#include "kernels/simd.h"

namespace amble {
namespace {

std::uint64_t share_of(std::uint64_t whole, std::uint64_t part, std::uint64_t parts) {
  return static_cast<std::uint64_t>(static_cast<__uint128_t>(whole) * part / parts);
}

}  // namespace

Random Run::random(std::string_view purpose) const {
  return Random(static_cast<std::uint64_t>(options_.seed.value())).stream(purpose);
}

Matrix& Run::table(const std::string& name, std::size_t rows, std::size_t width,
                   const std::function<void(Matrix&)>& fill) {
  const auto [entry, is_new] = state_.parameters.tables.try_emplace(name);
  Matrix& table = entry->second;
  if (is_new) {
    table = Matrix(rows, width);
    if (fill) fill(table);
  } else if (table.rows() != rows || table.columns() != width) {
    throw InputError(
        fmt::format("the checkpoint's table '{}' has another shape; train without --resume", name));
  }
  return table;
}

void Run::stage(const Stage& stage, absl::FunctionRef<void(std::uint64_t)> round) {
  if (stages_begun_++ < state_.stage) return;
  shown_loss_.reset();
  auto reported_at = Clock::now();
  if (state_.round < stage.rounds) report(stage, state_.round);
  while (state_.round < stage.rounds) {
    round(state_.round);
    const std::uint64_t done = ++state_.round;
    if (share_of(stage.records, done, stage.rounds) > share_of(stage.records, done - 1, stage.rounds)) {
      record_losses(stage.epochs * static_cast<double>(done) / static_cast<double>(stage.rounds));
    }
    if (done == stage.rounds || Clock::now() - reported_at > std::chrono::milliseconds(100)) {
      report(stage, done);
      reported_at = Clock::now();
    }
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

void Run::report(const Stage& stage, std::uint64_t rounds_done) const {
  if (!control_.on_progress) return;
  control_.on_progress(
      {stage.name, stage.unit, share_of(stage.units, rounds_done, stage.rounds), stage.units, shown_loss_});
}

Matrix& Run::finished(const std::string& name, absl::FunctionRef<Matrix()> make) {
  if (!state_.parameters.tables.contains(name)) state_.parameters.tables[name] = make();
  return table(name, graph_.node_count(), kernels::padded_width(count(options_.dimensions)));
}

void Run::save() {
  if (hooks_.save) hooks_.save(state_);
  saved_at_ = Clock::now();
}

void Run::save_if_due() {
  const bool cancelled = control_.cancelled && control_.cancelled();
  if (cancelled || Clock::now() - saved_at_ >= hooks_.save_every) save();
  if (cancelled) throw Cancelled();
}

}  // namespace amble
