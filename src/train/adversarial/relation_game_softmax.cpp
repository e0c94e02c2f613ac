// The discriminator's loss where there are wrong nodes. The published losses are in relation_game.cpp.

#include <numeric>

#include "train/adversarial/relation_game.h"
#include "train/adversarial/softmax_batch.h"

namespace amble {

void RelationGame::draw_wrong_nodes(Task& task) const {
  thread_local std::vector<RelationIndex> relations;
  relations.clear();
  for (const std::uint32_t path : task.sample_paths) {
    const auto steps = task.paths[path].relations;
    relations.push_back(targets_each_step_ ? steps.back() : steps.front());
  }
  task.wrong.draw(paths_, relations, count(options_.negatives), options_.g_passes != 0, task.random);
  task.path_pools.resize(task.path_numbers.size());
  for (std::size_t sample = 0; sample < relations.size(); ++sample)
    task.path_pools[task.sample_paths[sample]] = task.wrong.pool_of(sample);
}

// For each path, the real node that is most like the generator's fake, or kNoNode. The fake itself would be a
// poor negative: it lies where no node does, and the matrices would bend to score it low.
void RelationGame::find_hard_nodes(Task& task, std::vector<NodeIndex>& hard) {
  thread_local PerceptronPass fakes;
  thread_local std::vector<std::uint32_t> each_path;
  hard.assign(task.path_pools.size(), kNoNode);
  if (options_.g_passes == 0) return;
  each_path.resize(hard.size());
  std::iota(each_path.begin(), each_path.end(), 0);
  fakes.forward_applied(perceptron_, frozen_rows(Player::kGenerator, task), each_path, task.random);
  for (std::size_t path = 0; path < hard.size(); ++path)
    hard[path] = task.wrong.nearest(task.path_pools[path], fakes.output(path), discriminator_.nodes);
}

void RelationGame::softmax_gradients(Task& task, UsedRows& rows, GradientLog& log) {
  thread_local std::vector<NodeIndex> hard;
  thread_local std::vector<std::uint32_t> pool_rows;
  thread_local std::vector<std::size_t> pool_starts;
  thread_local SoftmaxBatch batch;
  find_hard_nodes(task, hard);
  pool_rows.clear();
  pool_starts.assign(1, 0);
  for (std::size_t pool = 0; pool < task.wrong.pool_count(); ++pool) {
    for (const NodeIndex node : task.wrong.pool(pool)) pool_rows.push_back(rows.use(node));
    pool_starts.push_back(pool_rows.size());
  }
  for (const NodeIndex node : task.targets) rows.use(node);
  for (const NodeIndex node : hard) {
    if (node != kNoNode) rows.use(node);
  }
  rows.open(log);
  PathTree& tree = task.tree;
  tree.forward(discriminator_.nodes, task.nodes, discriminator_.relations);
  tree.prepare_backward();

  batch.reset();
  for (std::size_t path = 0; path < hard.size(); ++path) {
    const std::uint64_t end = task.path_numbers.keys()[path];
    batch.add_query({tree.value(end), tree.descent(end)});
    const std::uint32_t pool = task.path_pools[path];
    for (std::size_t at = pool_starts[pool]; at < pool_starts[pool + 1]; ++at)
      batch.add_wrong(rows[pool_rows[at]]);
    if (hard[path] != kNoNode) batch.add_wrong(rows.of(hard[path]));
  }
  for (std::size_t sample = 0; sample < task.targets.size(); ++sample)
    batch.add_right(task.sample_paths[sample], rows.of(task.targets[sample]));
  task.loss = batch.descend(discriminator_.nodes.width());
  tree.backward(discriminator_.relations);
}

}  // namespace amble
