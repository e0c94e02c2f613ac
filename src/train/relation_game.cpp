#include "train/relation_game.h"

#include <algorithm>
#include <array>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kShareNodes = 8;
constexpr double kLambda = 1e-5;

}  // namespace

RelationGame::Side::Side(Run& run, const std::string& name, const Matrix& start, std::size_t relation_count)
    : nodes(run, name, start.rows(), start.columns(),
            [&](Matrix& table) { std::ranges::copy(start.values(), table.data()); }),
      relations(run, name + ".relations", relation_count, count(run.options().dimensions)) {}

RelationGame::RelationGame(Run& run, const Matrix& start)
    : options_(run.options()),
      path_length_(static_cast<std::size_t>(options_.path_length.value_or(1))),
      targets_each_step_(options_.path_target == "each"),
      paths_(run.graph()),
      discriminator_(run, kDiscriminatorTable, start, paths_.relation_count()),
      generator_(run, "generator", start, paths_.relation_count()),
      perceptron_(run, "generator", count(options_.g_layers), count(options_.dimensions)) {}

void RelationGame::draw_samples(Share& share) const {
  const std::size_t each = count(options_.samples);
  const std::size_t walk_count = share.nodes.size() * each;
  WalkBatch& walks = share.walks;
  walks.length = path_length_ + 1;
  walks.nodes.resize(walk_count * walks.length);
  walks.sizes.assign(walk_count, 1);
  walks.randoms.resize(walk_count);
  for (std::size_t walk = 0; walk < walk_count; ++walk) {
    walks.nodes[walk * walks.length] = share.nodes[walk / each];
    walks.randoms[walk] = share.random.stream(walk);
  }
  share.relations.resize(walks.nodes.size());
  paths_.complete(walks, share.relations);

  share.samples.clear();
  share.d_paths.reset(share.nodes.size());
  for (std::size_t walk = 0; walk < walk_count; ++walk) {
    const auto relations = std::span(share.relations).subspan(walk * walks.length, walks.sizes[walk] - 1);
    const auto root = static_cast<std::uint32_t>(walk / each);
    std::uint32_t path = root;
    for (std::size_t steps = 1; steps <= relations.size(); ++steps) {
      path = share.d_paths.extend(path, relations[steps - 1]);
      if (!targets_each_step_ && steps < relations.size()) continue;
      const std::size_t reached = targets_each_step_ ? steps : 1;
      share.samples.push_back(
          {root, path, relations.first(steps), walks[walk][reached], relations[reached - 1]});
    }
  }
  share.g_paths.copy_paths(share.d_paths);
}

// Leaves the side's rows for the share's nodes in share.rows.
void RelationGame::forward(const Side& side, PathTree& paths, Share& share) const {
  share.rows.clear();
  for (const NodeIndex node : share.nodes) share.rows.push_back(side.nodes.row(node));
  paths.forward(share.rows, side.relations);
}

void RelationGame::generate(Share& share) const {
  forward(generator_, share.g_paths, share);
  share.inputs.clear();
  for (const Sample& sample : share.samples) share.inputs.push_back(share.g_paths.value(sample.path));
  share.fakes.forward(perceptron_, share.inputs, share.random.bits());
}

void RelationGame::weigh_discriminator(Share& share, GradientLog& log) const {
  const std::size_t width = discriminator_.nodes.width();
  PathTree& paths = share.d_paths;
  generate(share);
  share.wrong_paths.clear();
  for (std::size_t index = 0; index < share.samples.size() && paths_.relation_count() > 1; ++index) {
    std::array<RelationIndex, kLongestPath> buffer;
    const auto relations = std::span(buffer).first(share.samples[index].relations.size());
    std::ranges::copy(share.samples[index].relations, relations.begin());
    paths_.corrupt(relations, share.random);
    std::uint32_t path = share.samples[index].root;
    for (const RelationIndex relation : relations) path = paths.extend(path, relation);
    share.wrong_paths.push_back(path);
  }
  forward(discriminator_, paths, share);

  const std::size_t wrong_nodes = count(options_.negatives);
  for (std::size_t index = 0; index < share.samples.size(); ++index) {
    share.rows.push_back(discriminator_.nodes.row(share.samples[index].target));
    for (std::size_t drawn = 0; drawn < wrong_nodes; ++drawn) {
      const NodeIndex node = paths_.draw_target(share.samples[index].last_relation, share.random);
      share.rows.push_back(discriminator_.nodes.row(node));
    }
  }
  float* descents = append_descents(log, share.rows, width);
  const auto row_end = [&](std::size_t row) {
    return PairBatch::End{share.rows[row], descents + row * width};
  };
  const auto path_end = [&](std::uint32_t path) {
    return PairBatch::End{paths.value(path), paths.descent(path)};
  };
  share.pairs.clear();
  std::size_t row = share.nodes.size();
  for (std::size_t index = 0; index < share.samples.size(); ++index) {
    const PairBatch::End path = path_end(share.samples[index].path);
    const PairBatch::End target = row_end(row++);
    share.pairs.add(path, target, 1, 0);
    if (!share.wrong_paths.empty()) share.pairs.add(path_end(share.wrong_paths[index]), target, 0, 1);
    share.pairs.add(path, {share.fakes.output(index), nullptr}, 0, 1);
    for (std::size_t drawn = 0; drawn < wrong_nodes; ++drawn) share.pairs.add(path, row_end(row++), 0, 1);
  }
  share.loss = share.pairs.descend(width);
  paths.backward(discriminator_.relations);
  std::copy_n(paths.descent(0), share.nodes.size() * width, descents);
}

void RelationGame::weigh_generator(Share& share, GradientLog& log) const {
  const std::size_t width = generator_.nodes.width();
  forward(discriminator_, share.d_paths, share);
  generate(share);
  float* descents = append_descents(log, share.rows, width);
  share.fakes.prepare_backward();
  share.pairs.clear();
  share.rows.clear();
  for (std::size_t index = 0; index < share.samples.size(); ++index) {
    const std::uint32_t path = share.samples[index].path;
    share.pairs.add({share.d_paths.value(path), nullptr},
                    {share.fakes.output(index), share.fakes.output_descent(index)}, 1, 0);
    share.rows.push_back(share.g_paths.descent(path));
  }
  share.loss = share.pairs.descend(width);
  share.bias_descents.assign(perceptron_.biases.values().size(), 0.0F);
  share.fakes.backward(perceptron_, share.rows.data(), share.bias_descents.data());
  share.g_paths.backward(generator_.relations);
  std::copy_n(share.g_paths.descent(0), share.nodes.size() * width, descents);
}

LossSum RelationGame::weigh(const Turn& turn) {
  share_count_ = (turn.nodes.size() + kShareNodes - 1) / kShareNodes;
  shares_.resize(std::max(shares_.size(), share_count_));
  logs_.resize(shares_.size());
  parallel_blocks(turn.nodes.size(), kShareNodes, [&](std::size_t begin, std::size_t end) {
    Share& share = shares_[begin / kShareNodes];
    GradientLog& log = logs_[begin / kShareNodes];
    share.nodes = turn.nodes.subspan(begin, end - begin);
    share.random = turn.random.stream(begin);
    log.reset(discriminator_.nodes.width());
    draw_samples(share);
    if (turn.player == Player::kDiscriminator) {
      weigh_discriminator(share, log);
    } else {
      weigh_generator(share, log);
    }
    log.seal(GradientSorter::shards_for(share_count_));
  });
  LossSum loss;
  for (const Share& share : std::span(shares_).first(share_count_)) {
    loss.total += share.loss;
    loss.weight += static_cast<double>(share.samples.size());
  }
  return loss;
}

void RelationGame::step(const Turn& turn) {
  const bool discriminates = turn.player == Player::kDiscriminator;
  const double rate = (discriminates ? options_.learning_rate : options_.g_learning_rate).value();
  const kernels::AdamRule rule = AdamTable::rule(rate, kLambda, turn.step);
  const std::span<Share> shares = std::span(shares_).first(share_count_);
  Side& side = discriminates ? discriminator_ : generator_;
  side.nodes.step(std::span(logs_).first(share_count_), rule);
  std::vector<MatrixUse> uses;
  for (const Share& share : shares) (discriminates ? share.d_paths : share.g_paths).list_uses(uses);
  side.relations.step(uses, rule);
  if (discriminates) return;

  uses.clear();
  std::vector<float> bias_descents(perceptron_.biases.values().size());
  for (const Share& share : shares) {
    share.fakes.list_uses(uses);
    kernels::add_scaled(share.bias_descents.data(), 1, bias_descents.size(), bias_descents.data());
  }
  perceptron_.weights.step(uses, rule);
  perceptron_.biases.step(perceptron_.biases.row(0), bias_descents, rule);
}

}  // namespace amble
