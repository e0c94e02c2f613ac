#include "train/adversarial/relation_game.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr double kLambda = 1e-5;
// Under the softmax, as a share of the nodes' rate: a matrix takes a step in nearly every mini-batch.
constexpr double kMatrixRate = 0.2;

}  // namespace

RelationGame::PlayerTables::PlayerTables(Run& run, const std::string& name, const Matrix& start,
                                         std::size_t relation_count)
    : nodes(run, name, start, start.columns(), start.columns()),
      relations(run, name + ".relations", relation_count, count(run.options().dimensions)) {}

RelationGame::RelationGame(Run& run, const Matrix& start)
    : options_(run.options()),
      path_length_(static_cast<std::size_t>(options_.path_length.value_or(1))),
      targets_each_step_(options_.path_target == "each"),
      has_softmax_(options_.negatives > 0),
      paths_(run.graph()),
      discriminator_(run, kDiscriminatorTable, start, paths_.relation_count()),
      generator_(run, "generator", start, paths_.relation_count()),
      perceptron_(run, "generator", count(options_.g_layers), count(options_.dimensions)),
      frozen_cache_(start.rows(), start.columns(), paths_.relation_count(), path_length_) {}

void RelationGame::draw_samples(Task& task) const {
  RelationWalks& walks = task.walks;
  paths_.draw(task.nodes, count(options_.samples), path_length_, task.random, walks);
  const std::size_t most = walks.size() * (targets_each_step_ ? path_length_ : 1);
  task.tree.reset(task.nodes.size(), (walks.size() + most) * path_length_);
  task.path_numbers.reset(most);
  task.paths.resize(most);
  task.sample_paths.clear();
  task.targets.clear();
  // Step by step over all the walks, so that no lookup waits for the one before.
  thread_local std::vector<std::uint32_t> roots;
  thread_local std::vector<std::uint32_t> ends;
  roots.clear();
  for (std::uint32_t root = 0; root < task.nodes.size(); ++root)
    roots.resize(roots.size() + count(options_.samples), root);
  ends = roots;
  for (std::size_t steps = 1; steps <= path_length_; ++steps) {
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
      if (walks.steps[walk] >= steps)
        ends[walk] = task.tree.extend(ends[walk], walks.relations_of(walk)[steps - 1]);
    }
    if (!targets_each_step_ && steps < path_length_) continue;
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
      const std::size_t reached = targets_each_step_ ? steps : 1;
      if (walks.steps[walk] < reached) continue;
      const std::uint32_t number = task.path_numbers.number(ends[walk]);
      task.paths[number] = {roots[walk],
                            walks.relations_of(walk).first(std::min<std::size_t>(steps, walks.steps[walk]))};
      task.sample_paths.push_back(number);
      task.targets.push_back(walks.reached(walk, reached));
    }
  }
}

// For each of the task's paths, the discriminator's e_u M_p or the generator's e_u M_p W + b. Only those
// that are not in the cache are worked out. Valid until the thread's next call.
std::span<const float* const> RelationGame::frozen_rows(Player player, const Task& task) {
  thread_local PathTree tree;
  thread_local Array<float> spare_rows;
  thread_local std::vector<const float*> rows;
  thread_local std::vector<std::uint32_t> missing;
  thread_local std::vector<const float*> products;
  thread_local std::vector<float*> places;
  const PlayerTables& tables = player == Player::kDiscriminator ? discriminator_ : generator_;
  const std::size_t width = tables.nodes.width();
  const auto paths = std::span(task.paths).first(task.path_numbers.size());
  spare_rows.resize(std::max(spare_rows.size(), paths.size() * width));
  tree.reset(task.nodes.size(), paths.size() * path_length_);
  rows.clear();
  missing.clear();
  places.clear();
  for (const auto& [root, relations] : paths) {
    auto [row, filled] = frozen_cache_.find(task.nodes[root], relations);
    if (row == nullptr) row = &spare_rows[missing.size() * width];
    rows.push_back(row);
    if (filled) continue;
    std::uint32_t path = root;
    for (const RelationIndex relation : relations) path = tree.extend(path, relation);
    missing.push_back(path);
    places.push_back(row);
  }
  if (missing.empty()) return rows;
  tree.forward(tables.nodes, task.nodes, tables.relations);
  products.clear();
  for (const std::uint32_t path : missing) products.push_back(tree.value(path));
  if (player == Player::kGenerator) {
    perceptron_.apply(0, products, places.data());
  } else {
    for (std::size_t at = 0; at < places.size(); ++at) std::copy_n(products[at], width, places[at]);
  }
  return rows;
}

// Lists one for each sample. A node's longer paths share one corruption, which takes a third of the products
// that one each would.
void RelationGame::add_corrupted_paths(Task& task, std::vector<std::uint32_t>& corrupted_paths) const {
  corrupted_paths.clear();
  if (paths_.relation_count() == 1) return;
  const auto corrupted = [&](const Path& right, Corruption corruption) {
    std::uint32_t path = right.root;
    for (std::size_t step = 0; step < right.relations.size(); ++step) {
      path = task.tree.extend(path, corruption.relation(right.relations, step));
    }
    return path;
  };
  std::array<Corruption, MiniBatch::kTaskNodes> corruptions;
  for (Corruption& corruption : corruptions) corruption = paths_.draw_corruption(task.random);
  thread_local std::vector<std::uint32_t> shared;
  shared.clear();
  for (const Path& path : std::span(task.paths).first(task.path_numbers.size())) {
    shared.push_back(path.relations.size() > 1 ? corrupted(path, corruptions[path.root]) : 0);
  }
  // 0 is a root, and so no corrupted path.
  for (const std::uint32_t number : task.sample_paths) {
    corrupted_paths.push_back(shared[number] != 0
                                  ? shared[number]
                                  : corrupted(task.paths[number], paths_.draw_corruption(task.random)));
  }
}

void RelationGame::logistic_gradients(Task& task, UsedRows& rows, GradientLog& log) {
  thread_local PerceptronPass fakes;
  thread_local std::vector<std::uint32_t> corrupted_paths;
  thread_local std::vector<std::uint32_t> used;
  thread_local PairBatch batch;
  used.clear();
  for (const NodeIndex target : task.targets) used.push_back(rows.use(target));
  const auto applied = frozen_rows(Player::kGenerator, task);
  rows.open(log);
  add_corrupted_paths(task, corrupted_paths);
  PathTree& tree = task.tree;
  tree.forward(discriminator_.nodes, task.nodes, discriminator_.relations);
  fakes.forward_applied(perceptron_, applied, task.sample_paths, task.random);
  tree.prepare_backward();

  const auto path_end = [&](std::size_t path) {
    return kernels::PairEnd{tree.value(path), tree.descent(path)};
  };
  batch.reset(task.targets.size() * 3);
  for (std::size_t sample = 0; sample < task.targets.size(); ++sample) {
    const std::uint32_t number = task.sample_paths[sample];
    const kernels::PairEnd path = path_end(task.path_numbers.keys()[number]);
    const kernels::PairEnd target = rows[used[sample]];
    batch.add(path, target, 1, 0);
    if (!corrupted_paths.empty()) batch.add(path_end(corrupted_paths[sample]), target, 0, 1);
    batch.add(path, {fakes.output(sample), nullptr}, 0, 1);
  }
  task.loss = batch.descend(discriminator_.nodes.width());
  tree.backward(discriminator_.relations);
}

void RelationGame::generator_gradients(Task& task, UsedRows& rows, GradientLog& log) {
  thread_local std::vector<const float*> inputs;
  thread_local std::vector<float*> input_descents;
  thread_local PairBatch batch;
  rows.open(log);
  const auto discriminator_rows = frozen_rows(Player::kDiscriminator, task);
  task.tree.forward(generator_.nodes, task.nodes, generator_.relations);
  const std::span<const std::uint64_t> paths = task.path_numbers.keys();
  inputs.clear();
  for (const std::uint64_t path : paths) inputs.push_back(task.tree.value(path));
  task.fakes.forward(perceptron_, inputs, task.sample_paths, task.random);
  task.tree.prepare_backward();
  task.fakes.prepare_backward();
  batch.reset(task.targets.size());
  for (std::size_t sample = 0; sample < task.targets.size(); ++sample) {
    batch.add({discriminator_rows[task.sample_paths[sample]], nullptr},
              {task.fakes.output(sample), task.fakes.output_descent(sample)}, 1, 0);
  }
  task.loss = batch.descend(generator_.nodes.width());
  input_descents.clear();
  for (const std::uint64_t path : paths) input_descents.push_back(task.tree.descent(path));
  task.fakes.backward(perceptron_, input_descents.data());
  task.tree.backward(generator_.relations);
}

LossSum RelationGame::compute_gradients(const MiniBatch& minibatch) {
  const bool discriminates = minibatch.player == Player::kDiscriminator;
  const AdamTable& table = (discriminates ? discriminator_ : generator_).nodes;
  if (std::exchange(last_player_, minibatch.player) != minibatch.player) frozen_cache_.clear();
  tasks_.resize(std::max(tasks_.size(), minibatch.task_count()));
  logs_.resize(tasks_.size());
  parallel_for(minibatch.task_count(), [&](std::size_t index) {
    thread_local UsedRows rows;
    Task& task = tasks_[index];
    task.random = minibatch.nodes_of_task(index, task.nodes);
    for (const NodeIndex node : task.nodes) {
      frozen_cache_.prefetch(node);
      kernels::prefetch_row(table.row(node), table.width());
    }
    draw_samples(task);
    const bool softmax = discriminates && has_softmax_;
    if (softmax) draw_wrong_nodes(task);
    rows.reset(table, task.nodes.size() + task.targets.size() + (softmax ? task.wrong.size() : 0));
    for (const NodeIndex node : task.nodes) rows.use(node);
    if (softmax) {
      softmax_gradients(task, rows, logs_[index]);
    } else if (discriminates) {
      logistic_gradients(task, rows, logs_[index]);
    } else {
      generator_gradients(task, rows, logs_[index]);
    }
    // The roots come first in both, and lie together.
    kernels::add_scaled(task.tree.descent(0), 1, task.nodes.size() * table.width(), rows[0].descent);
    logs_[index].seal(minibatch.shards());
  });
  LossSum loss;
  for (const Task& task : std::span(tasks_).first(minibatch.task_count())) {
    loss.total += task.loss;
    loss.weight += static_cast<double>(task.targets.size());
  }
  return loss;
}

void RelationGame::step(const MiniBatch& minibatch) {
  const bool discriminates = minibatch.player == Player::kDiscriminator;
  const bool softmax = discriminates && has_softmax_;
  // The softmax takes long steps, which must shrink for it to settle.
  const double rate = (discriminates ? options_.learning_rate : options_.g_learning_rate).value() *
                      (softmax ? 1 - minibatch.done : 1);
  const kernels::AdamRule rule = AdamTable::rule(rate, kLambda, minibatch.step);
  PlayerTables& tables = discriminates ? discriminator_ : generator_;
  const auto list_steps = [&](std::size_t task, std::size_t relation, MatrixUses& uses) {
    tasks_[task].tree.list_uses(relation, uses);
  };
  tables.relations.step(minibatch.task_count(), list_steps,
                        softmax ? AdamTable::rule(rate * kMatrixRate, kLambda, minibatch.step) : rule);
  tables.nodes.step(std::span(logs_).first(minibatch.task_count()), rule);
  if (discriminates) return;

  const auto list_layers = [&](std::size_t task, std::size_t layer, MatrixUses& uses) {
    tasks_[task].fakes.list_uses(layer, uses);
  };
  perceptron_.weights.step(minibatch.task_count(), list_layers, rule);
  parallel_blocks(
      perceptron_.biases.values().size(), kernels::kLineFloats, [&](std::size_t begin, std::size_t) {
        std::array<float, kernels::kLineFloats> descent = {};
        for (const Task& task : std::span(tasks_).first(minibatch.task_count())) {
          kernels::add_scaled(task.fakes.bias_descents() + begin, 1, descent.size(), descent.data());
        }
        perceptron_.biases.step(perceptron_.biases.row(0) + begin, descent, rule);
      });
}

}  // namespace amble
