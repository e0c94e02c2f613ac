#include "train/links/link_trainer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>

#include "base/threads.h"
#include "linalg/normalise.h"
#include "sampling/shuffle.h"

namespace amble {
namespace {

using kernels::ScaledRow;

// Larger batches spend less on gathering their rivals, but then a node is one too seldom.
constexpr std::size_t kLargestBatch = 192;
constexpr std::size_t kSmallestBatch = 24;
// A round's gradients grow stale if it has more than this share of an epoch.
constexpr std::size_t kLeastRoundsPerEpoch = 128;
constexpr std::size_t kFewestBatchesPerRound = 2;
constexpr std::size_t kMostBatchesPerRound = 128;
// Turns start alike. With steps as short as the nodes', they stay so, and sources remain near sources.
constexpr float kTurnRate = 4;
// Keeps a gradient of mere rounding error from making a whole step.
constexpr float kLeastSquare = 1e-6F;
constexpr std::size_t kTermWords = sizeof(ScaledRow) / sizeof(std::uint32_t);

std::size_t divide_up(std::size_t whole, std::size_t part) {
  return (whole + part - 1) / part;
}

std::size_t batch_size(std::size_t parts) {
  return std::clamp(parts / (kLeastRoundsPerEpoch * kFewestBatchesPerRound), kSmallestBatch, kLargestBatch);
}

std::size_t batches_per_round(std::size_t parts) {
  return std::clamp(parts / batch_size(parts) / kLeastRoundsPerEpoch, kFewestBatchesPerRound,
                    kMostBatchesPerRound);
}

}  // namespace

void LinkState::reset(float temperature) const {
  for (std::size_t turn = 0; turn < tables.turns.rows(); ++turn) {
    for (std::size_t at = 0; at < dimensions; ++at)
      tables.turns.row(turn)[at] = at % 2 == 0 ? 1 / temperature : 0;
  }
  forget_gradients();
}

void LinkState::forget_gradients() const {
  std::ranges::fill(node_squares.values(), kLeastSquare);
  std::ranges::fill(turn_squares.values(), kLeastSquare);
}

LinkTrainer::LinkTrainer(const Questions& questions, const RivalSampler& rivals, const LinkState& state,
                         const LinkSampling& sampling, Random random)
    : questions_(questions), rivals_(rivals), state_(state), sampling_(sampling), random_(random) {
  std::size_t total = 0;
  for (std::uint64_t index = 0; index < questions.all().size(); ++index) {
    const Question& question = questions.all()[index];
    if (parts_.size() <= question.pool) parts_.resize(question.pool + std::size_t{1});
    const std::size_t parts = divide_up(question.answers.size(), sampling.most_answers);
    for (std::uint32_t part = 0; part < parts; ++part) parts_[question.pool].push_back({index, part});
    total += parts;
  }
  for (std::size_t pool = 0; pool < parts_.size(); ++pool) {
    const std::size_t parts = parts_[pool].size();
    const std::size_t batches = divide_up(parts, batch_size(total));
    for (std::size_t batch = 0; batch < batches; ++batch)
      batches_.push_back(
          {static_cast<PoolIndex>(pool), parts * batch / batches, parts * (batch + 1) / batches});
  }
  for (std::size_t worker = 0; worker < worker_count(); ++worker)
    workers_.emplace_back(state.tables, sampling.rivals, sampling.noise, random.stream("noise"));
  logs_.resize(batches_per_round(total));
  descents_.resize(logs_.size());
}

std::uint64_t LinkTrainer::bytes(std::uint64_t answers, std::size_t width, const LinkSampling& sampling) {
  const std::uint64_t batches = batches_per_round(answers);
  const std::uint64_t questions = batch_size(answers);
  const std::uint64_t terms =
      questions * (sampling.most_answers + static_cast<std::uint64_t>(sampling.noise.pushed_rivals) + 2);
  const std::uint64_t descent =
      3 * questions * width * sizeof(float) + 2 * terms * (sizeof(ScaledRow) + sizeof(float*));
  const std::uint64_t worker = 2 * sampling.rivals * (width + questions) * sizeof(float);
  return answers * sizeof(Part) + batches * descent + GradientLog::bytes(batches, terms, kTermWords) +
         worker_count() * worker;
}

// In each epoch, a question's answers are dealt to its parts anew.
std::vector<Question> LinkTrainer::questions_of(const Batch& batch, Random epoch,
                                                std::vector<Answer>& answers) const {
  const std::vector<Part>& parts = parts_[batch.pool];
  std::vector<Question> asked;
  answers.reserve((batch.end - batch.begin) * sampling_.most_answers);
  for (std::size_t at = batch.begin; at < batch.end; ++at) {
    const Part part = parts[shuffled(at, parts.size(), epoch.stream("parts"))];
    Question& question = asked.emplace_back(questions_.all()[part.question]);
    kernels::prefetch_row(state_.tables.nodes.row(question.source).data(), state_.tables.nodes.columns());
    const std::size_t count = question.answers.size();
    if (count <= sampling_.most_answers) continue;
    const std::size_t first = answers.size();
    const Random deal = epoch.stream(part.question);
    for (std::size_t index = part.number; index < count; index += divide_up(count, sampling_.most_answers))
      answers.push_back(question.answers[shuffled(index, count, deal)]);
    question.answers = std::span(answers).subspan(first);
  }
  return asked;
}

LossSum LinkTrainer::round(std::uint64_t round, float rate) {
  const Random epoch = random_.stream(round / rounds_per_epoch());
  const std::size_t first = round % rounds_per_epoch() * logs_.size();
  const auto logs = std::span(logs_).first(std::min(logs_.size(), batches_.size() - first));
  std::vector<LossSum> losses(logs.size());
  parallel_for(logs.size(), [&](std::size_t task) {
    const Batch& batch = batches_[shuffled(first + task, batches_.size(), epoch.stream("batches"))];
    const Random random = epoch.stream("batch").stream(first + task);
    std::vector<Answer> answers;
    Descent& descent = descents_[task];
    losses[task] = workers_[worker_index()].descend(
        questions_of(batch, epoch, answers),
        rivals_.draw(batch.pool, sampling_.rivals, random.stream("rivals")), random, descent);
    logs[task].reset(kTermWords);
    std::memcpy(logs[task].append(descent.rows), descent.terms.data(),
                descent.terms.size() * sizeof(ScaledRow));
    logs[task].seal(GradientSorter::shards_for(4 * logs_.size()));
  });
  sorter_.for_each_shard(logs, [&](const kernels::RowGradients& gradients) { step(gradients, rate); });
  LossSum sum;
  for (const LossSum& loss : losses) sum = {sum.total + loss.total, sum.weight + loss.weight};
  return sum;
}

// Each row keeps its length: it moves along the part of its gradient that is at right angles to it.
void LinkTrainer::step(const kernels::RowGradients& gradients, float rate) const {
  const auto& [nodes, turns] = state_.tables;
  const std::size_t width = nodes.columns();
  std::vector<ScaledRow> terms;
  Array<float> slope(width);
  for (std::size_t index = 0; index < gradients.rows.size(); ++index) {
    if (index + 2 < gradients.rows.size()) kernels::prefetch_for_writing(gradients.rows[index + 2], width);
    terms.resize(gradients.starts[index + 1] - gradients.starts[index]);
    for (std::size_t term = 0; term < terms.size(); ++term)
      std::memcpy(&terms[term], gradients.gradients[gradients.starts[index] + term], sizeof(ScaledRow));
    kernels::sum_rows(terms, width, slope.data());
    float* row = gradients.rows[index];
    const float square = kernels::dot(row, row, width);
    kernels::add_scaled(row, -kernels::dot(row, slope.data(), width) / square, width, slope.data());
    if (std::less_equal()(turns.data(), row) && std::less()(row, turns.data() + turns.size())) {
      float* squares = state_.turn_squares.data() + (row - turns.data());
      const float stride = kTurnRate * rate * std::sqrt(square / static_cast<float>(state_.dimensions));
      for (std::size_t at = 0; at < state_.dimensions; ++at)
        row[at] += stride * slope[at] / std::sqrt(squares[at] += slope[at] * slope[at]);
      normalise({row, width}, std::sqrt(square));
    } else {
      float& squares = state_.node_squares.data()[static_cast<std::size_t>(row - nodes.data()) / width];
      const float own = kernels::dot(slope.data(), slope.data(), width);
      const float stride = rate / std::sqrt(squares += own);
      const float shrink = 1 / std::sqrt(square + stride * stride * own);
      const std::array<ScaledRow, 2> moved = {{{row, shrink}, {slope.data(), shrink * stride}}};
      kernels::sum_rows(moved, width, row);
    }
  }
}

}  // namespace amble
