#include "train/adversarial/graph_game.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/simd.h"
#include "train/adversarial/pair_batch.h"

namespace amble {
namespace {

constexpr std::size_t kUsualPairs = 2048;
constexpr std::size_t kPairWindow = 2;
constexpr double kGraphGanLambda = 1e-5;

AdamTable player_table(Run& run, const std::string& name, const Matrix& start, std::size_t dimensions) {
  return {run, name + ".biased", start, dimensions, kernels::padded_width(dimensions + 1)};
}

}  // namespace

GraphGame::GraphGame(Run& run, const Matrix& start)
    : graph_(run.graph()),
      options_(run.options()),
      dimensions_(count(options_.dimensions)),
      discriminator_(player_table(run, "discriminator", start, dimensions_)),
      generator_(player_table(run, "generator", start, dimensions_)),
      sampler_(graph_, generator_.values(), dimensions_,
               options_.sampler == "tree" ? GraphSoftmax::Reach::kTree : GraphSoftmax::Reach::kLocal,
               run.control()) {}

// These two take the number of samples at or beyond each visit, and return how many pairs their list stands
// for.
double GraphGame::list_discriminator_pairs(const Visits& visits, std::span<const std::uint32_t> samples,
                                           std::vector<Pair>& pairs) const {
  double total = 0;
  std::size_t first = 0;
  for (std::size_t at = 0; at < visits.size(); ++at) {
    const GraphSoftmax::Visit& visit = visits[at];
    if (visit.stops > 0) pairs.push_back({visit.root, visit.node, 0, static_cast<float>(visit.stops)});
    if (visit.parent != GraphSoftmax::kNoVisit) continue;
    // There is a walk for each neighbour, and the neighbours weigh as much as the samples that were found.
    first = at > 0 && visits[at - 1].root == visit.root ? first + visits[at - 1].walks : 0;
    if (samples[at] == 0) continue;
    const float weight = static_cast<float>(samples[at]) / static_cast<float>(visit.walks);
    for (const NodeIndex neighbour : graph_.neighbours(visit.root).subspan(first, visit.walks)) {
      pairs.push_back({visit.root, neighbour, weight, 0});
    }
    total += 2 * samples[at];
  }
  return total;
}

double GraphGame::list_generator_pairs(const Visits& visits, std::span<const std::uint32_t> samples,
                                       std::vector<Pair>& pairs) const {
  for (const GraphSoftmax::Visit& visit : visits)
    kernels::prefetch_row(discriminator_.row(visit.node), discriminator_.width());
  double total = 0;
  const auto add = [&](NodeIndex from, NodeIndex to, std::uint32_t times) {
    const float judged =
        std::clamp(biased_score(discriminator_.values(), dimensions_, from, to), -10.0F, 10.0F);
    pairs.push_back({from, to, static_cast<float>(times) * std::log(1 + std::exp(judged)), 0});
    total += times;
  };
  for (std::size_t later = 0; later < visits.size(); ++later) {
    std::uint32_t earlier = samples[later] > 0 ? visits[later].parent : GraphSoftmax::kNoVisit;
    for (std::size_t back = 0; back < kPairWindow && earlier != GraphSoftmax::kNoVisit; ++back) {
      add(visits[earlier].node, visits[later].node, samples[later]);
      add(visits[later].node, visits[earlier].node, samples[later]);
      earlier = visits[earlier].parent;
    }
  }
  return total;
}

double GraphGame::descend(const AdamTable& table, std::span<Pair> pairs, GradientLog& log) const {
  thread_local UsedRows rows;
  thread_local PairBatch batch;
  rows.reset(table, 2 * pairs.size());
  for (Pair& pair : pairs) pair = {rows.use(pair.from), rows.use(pair.to), pair.positive, pair.negative};
  rows.open(log);
  batch.reset(pairs.size());
  for (const auto& [from, to, positive, negative] : pairs) {
    // The product of whole rows includes that of their biases, which this takes out again.
    const float bias = (1 - rows[from].values[dimensions_]) * rows[to].values[dimensions_];
    batch.add(rows[from], rows[to], positive, negative, bias);
  }
  const double cost = batch.descend(table.width());
  for (std::size_t row = 0; row < rows.size(); ++row) rows[row].descent[dimensions_] = 0;
  for (std::size_t at = 0; at < pairs.size(); ++at)
    rows[pairs[at].to].descent[dimensions_] += batch.slope(at);
  return cost;
}

void GraphGame::compute_task(const MiniBatch& minibatch, std::size_t index) {
  thread_local std::vector<NodeIndex> roots;
  thread_local Visits visits;
  thread_local std::vector<std::uint32_t> samples;
  thread_local std::vector<Pair> pairs;
  const bool discriminates = minibatch.player == Player::kDiscriminator;
  Random random = minibatch.nodes_of_task(index, roots);
  visits.clear();
  for (const NodeIndex root : roots)
    sampler_.start(root, discriminates ? graph_.degree(root) : count(options_.samples), visits);
  sampler_.walk(visits, discriminates, random);
  samples.assign(visits.size(), 0);
  for (std::size_t at = visits.size(); at-- > 0;) {
    samples[at] += visits[at].stops;
    if (visits[at].parent != GraphSoftmax::kNoVisit) samples[visits[at].parent] += samples[at];
  }
  pairs.clear();
  const double weight = discriminates ? list_discriminator_pairs(visits, samples, pairs)
                                      : list_generator_pairs(visits, samples, pairs);
  GradientLog& log = logs_[index];
  // Otherwise every log would in time keep the room that a hub needed.
  if (tasks_[index].pairs > std::max(kUsualPairs, 4 * pairs.size())) log = {};
  tasks_[index] = {{descend(discriminates ? discriminator_ : generator_, pairs, log), weight}, pairs.size()};
  log.seal(minibatch.shards());
}

LossSum GraphGame::compute_gradients(const MiniBatch& minibatch) {
  tasks_.resize(std::max(tasks_.size(), minibatch.task_count()));
  logs_.resize(tasks_.size());
  parallel_for(minibatch.task_count(), [&](std::size_t index) { compute_task(minibatch, index); });
  LossSum sum;
  for (const Task& task : std::span(tasks_).first(minibatch.task_count()))
    sum = {sum.total + task.loss.total, sum.weight + task.loss.weight};
  return sum;
}

void GraphGame::step(const MiniBatch& minibatch) {
  const bool discriminates = minibatch.player == Player::kDiscriminator;
  const double rate = (discriminates ? options_.learning_rate : options_.g_learning_rate).value();
  (discriminates ? discriminator_ : generator_)
      .step(std::span(logs_).first(minibatch.task_count()),
            AdamTable::rule(rate, kGraphGanLambda, minibatch.step));
}

}  // namespace amble
