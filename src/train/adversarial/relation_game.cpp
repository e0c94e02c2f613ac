#include "train/adversarial/relation_game.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr double kLambda = 1e-5;

}  // namespace

RelationGame::Side::Side(Run& run, const std::string& name, const Matrix& start, std::size_t relation_count)
    : nodes(run, name, start, start.columns(), start.columns()),
      relations(run, name + ".relations", relation_count, count(run.options().dimensions)) {}

RelationGame::RelationGame(Run& run, const Matrix& start)
    : options_(run.options()),
      path_length_(static_cast<std::size_t>(options_.path_length.value_or(1))),
      targets_each_step_(options_.path_target == "each"),
      paths_(run.graph()),
      discriminator_(run, kDiscriminatorTable, start, paths_.relation_count()),
      generator_(run, "generator", start, paths_.relation_count()),
      perceptron_(run, "generator", count(options_.g_layers), count(options_.dimensions)),
      still_(start.rows(), start.columns(), paths_.relation_count(), path_length_) {}

void RelationGame::draw_samples(Share& share) const {
  RelationWalks& walks = share.walks;
  paths_.draw(share.nodes, count(options_.samples), path_length_, share.random, walks);
  const std::size_t most = walks.size() * (targets_each_step_ ? path_length_ : 1);
  share.tree.reset(share.nodes.size(), (walks.size() + most) * path_length_);
  share.path_numbers.reset(most);
  share.paths.resize(most);
  share.sample_paths.clear();
  share.targets.clear();
  // Step by step over all the walks, so that no lookup waits for the one before.
  thread_local std::vector<std::uint32_t> roots;
  thread_local std::vector<std::uint32_t> ends;
  roots.clear();
  for (std::uint32_t root = 0; root < share.nodes.size(); ++root)
    roots.resize(roots.size() + count(options_.samples), root);
  ends = roots;
  for (std::size_t steps = 1; steps <= path_length_; ++steps) {
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
      if (walks.steps[walk] >= steps)
        ends[walk] = share.tree.extend(ends[walk], walks.relations_of(walk)[steps - 1]);
    }
    if (!targets_each_step_ && steps < path_length_) continue;
    for (std::size_t walk = 0; walk < walks.size(); ++walk) {
      const std::size_t reached = targets_each_step_ ? steps : 1;
      if (walks.steps[walk] < reached) continue;
      const std::uint32_t number = share.path_numbers.number(ends[walk]);
      share.paths[number] = {roots[walk],
                             walks.relations_of(walk).first(std::min<std::size_t>(steps, walks.steps[walk]))};
      share.sample_paths.push_back(number);
      share.targets.push_back(walks.reached(walk, reached));
    }
  }
}

// For each of the share's paths, the discriminator's e_u M_p or the generator's e_u M_p W + b. Only those
// that are not in the cache are worked out. Valid until the thread's next call.
std::span<const float* const> RelationGame::still_rows(Player player, const Share& share) {
  thread_local PathTree tree;
  thread_local Array<float> spare_rows;
  thread_local std::vector<const float*> rows;
  thread_local std::vector<std::uint32_t> missing;
  thread_local std::vector<const float*> products;
  thread_local std::vector<float*> places;
  const Side& side = player == Player::kDiscriminator ? discriminator_ : generator_;
  const std::size_t width = side.nodes.width();
  const auto paths = std::span(share.paths).first(share.path_numbers.size());
  spare_rows.resize(std::max(spare_rows.size(), paths.size() * width));
  tree.reset(share.nodes.size(), paths.size() * path_length_);
  rows.clear();
  missing.clear();
  places.clear();
  for (const auto& [root, relations] : paths) {
    auto [row, filled] = still_.find(share.nodes[root], relations);
    if (row == nullptr) row = &spare_rows[missing.size() * width];
    rows.push_back(row);
    if (filled) continue;
    std::uint32_t path = root;
    for (const RelationIndex relation : relations) path = tree.extend(path, relation);
    missing.push_back(path);
    places.push_back(row);
  }
  if (missing.empty()) return rows;
  tree.forward(side.nodes, share.nodes, side.relations);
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
void RelationGame::add_wrong_paths(Share& share, std::vector<std::uint32_t>& wrong_paths) const {
  wrong_paths.clear();
  if (paths_.relation_count() == 1) return;
  const auto corrupted = [&](const Path& right, Corruption corruption) {
    std::uint32_t path = right.root;
    for (std::size_t step = 0; step < right.relations.size(); ++step) {
      path = share.tree.extend(path, corruption.relation(right.relations, step));
    }
    return path;
  };
  std::array<Corruption, Turn::kShareNodes> corruptions;
  for (Corruption& corruption : corruptions) corruption = paths_.draw_corruption(share.random);
  thread_local std::vector<std::uint32_t> shared;
  shared.clear();
  for (const Path& path : std::span(share.paths).first(share.path_numbers.size())) {
    shared.push_back(path.relations.size() > 1 ? corrupted(path, corruptions[path.root]) : 0);
  }
  // 0 is a root, and so no wrong path.
  for (const std::uint32_t number : share.sample_paths) {
    wrong_paths.push_back(shared[number] != 0
                              ? shared[number]
                              : corrupted(share.paths[number], paths_.draw_corruption(share.random)));
  }
}

void RelationGame::weigh_discriminator(Share& share, UsedRows& rows, GradientLog& log) {
  thread_local PerceptronPass fakes;
  thread_local std::vector<std::uint32_t> wrong_paths;
  thread_local std::vector<std::uint32_t> used;
  thread_local PairBatch batch;
  const std::size_t wrong_nodes = count(options_.negatives);
  used.clear();
  for (std::size_t sample = 0; sample < share.targets.size(); ++sample) {
    used.push_back(rows.use(share.targets[sample]));
    for (std::size_t drawn = 0; drawn < wrong_nodes; ++drawn) {
      const auto relations = share.paths[share.sample_paths[sample]].relations;
      const RelationIndex last = targets_each_step_ ? relations.back() : relations.front();
      used.push_back(rows.use(paths_.draw_target(last, share.random)));
    }
  }
  const auto applied = still_rows(Player::kGenerator, share);
  rows.open(log);
  add_wrong_paths(share, wrong_paths);
  PathTree& tree = share.tree;
  tree.forward(discriminator_.nodes, share.nodes, discriminator_.relations);
  fakes.forward_applied(perceptron_, applied, share.sample_paths, share.random);
  tree.prepare_backward();

  const auto path_end = [&](std::size_t path) {
    return kernels::PairEnd{tree.value(path), tree.descent(path)};
  };
  batch.reset(share.targets.size() * (3 + wrong_nodes));
  auto row = used.begin();
  for (std::size_t sample = 0; sample < share.targets.size(); ++sample) {
    const std::uint32_t number = share.sample_paths[sample];
    const kernels::PairEnd path = path_end(share.path_numbers.keys()[number]);
    const kernels::PairEnd target = rows[*row++];
    batch.add(path, target, 1, 0);
    if (!wrong_paths.empty()) batch.add(path_end(wrong_paths[sample]), target, 0, 1);
    batch.add(path, {fakes.output(sample), nullptr}, 0, 1);
    for (std::size_t drawn = 0; drawn < wrong_nodes; ++drawn) batch.add(path, rows[*row++], 0, 1);
  }
  share.loss = batch.descend(discriminator_.nodes.width());
  tree.backward(discriminator_.relations);
}

void RelationGame::weigh_generator(Share& share, UsedRows& rows, GradientLog& log) {
  thread_local std::vector<const float*> inputs;
  thread_local std::vector<float*> input_descents;
  thread_local PairBatch batch;
  rows.open(log);
  const auto judges = still_rows(Player::kDiscriminator, share);
  share.tree.forward(generator_.nodes, share.nodes, generator_.relations);
  const std::span<const std::uint64_t> paths = share.path_numbers.keys();
  inputs.clear();
  for (const std::uint64_t path : paths) inputs.push_back(share.tree.value(path));
  share.fakes.forward(perceptron_, inputs, share.sample_paths, share.random);
  share.tree.prepare_backward();
  share.fakes.prepare_backward();
  batch.reset(share.targets.size());
  for (std::size_t sample = 0; sample < share.targets.size(); ++sample) {
    batch.add({judges[share.sample_paths[sample]], nullptr},
              {share.fakes.output(sample), share.fakes.output_descent(sample)}, 1, 0);
  }
  share.loss = batch.descend(generator_.nodes.width());
  input_descents.clear();
  for (const std::uint64_t path : paths) input_descents.push_back(share.tree.descent(path));
  share.fakes.backward(perceptron_, input_descents.data());
  share.tree.backward(generator_.relations);
}

LossSum RelationGame::weigh(const Turn& turn) {
  const bool discriminates = turn.player == Player::kDiscriminator;
  const AdamTable& table = (discriminates ? discriminator_ : generator_).nodes;
  if (std::exchange(moving_, turn.player) != turn.player) still_.clear();
  shares_.resize(std::max(shares_.size(), turn.shares()));
  logs_.resize(shares_.size());
  parallel_for(turn.shares(), [&](std::size_t index) {
    thread_local UsedRows rows;
    Share& share = shares_[index];
    share.random = turn.deal(index, share.nodes);
    for (const NodeIndex node : share.nodes) {
      still_.prefetch(node);
      kernels::prefetch_row(table.row(node), table.width());
    }
    draw_samples(share);
    rows.reset(table, share.nodes.size() + share.targets.size() * (1 + count(options_.negatives)));
    for (const NodeIndex node : share.nodes) rows.use(node);
    discriminates ? weigh_discriminator(share, rows, logs_[index])
                  : weigh_generator(share, rows, logs_[index]);
    // The roots come first in both, and lie together.
    kernels::add_scaled(share.tree.descent(0), 1, share.nodes.size() * table.width(), rows[0].descent);
    logs_[index].seal(turn.shards());
  });
  LossSum loss;
  for (const Share& share : std::span(shares_).first(turn.shares())) {
    loss.total += share.loss;
    loss.weight += static_cast<double>(share.targets.size());
  }
  return loss;
}

void RelationGame::step(const Turn& turn) {
  const bool discriminates = turn.player == Player::kDiscriminator;
  const double rate = (discriminates ? options_.learning_rate : options_.g_learning_rate).value();
  const kernels::AdamRule rule = AdamTable::rule(rate, kLambda, turn.step);
  Side& side = discriminates ? discriminator_ : generator_;
  const auto list_steps = [&](std::size_t share, std::size_t relation, MatrixUses& uses) {
    shares_[share].tree.list_uses(relation, uses);
  };
  side.relations.step(turn.shares(), list_steps, rule);
  side.nodes.step(std::span(logs_).first(turn.shares()), rule);
  if (discriminates) return;

  const auto list_layers = [&](std::size_t share, std::size_t layer, MatrixUses& uses) {
    shares_[share].fakes.list_uses(layer, uses);
  };
  perceptron_.weights.step(turn.shares(), list_layers, rule);
  parallel_blocks(
      perceptron_.biases.values().size(), kernels::kLineFloats, [&](std::size_t begin, std::size_t) {
        std::array<float, kernels::kLineFloats> descent = {};
        for (const Share& share : std::span(shares_).first(turn.shares())) {
          kernels::add_scaled(share.fakes.bias_descents() + begin, 1, descent.size(), descent.data());
        }
        perceptron_.biases.step(perceptron_.biases.row(0) + begin, descent, rule);
      });
}

}  // namespace amble
