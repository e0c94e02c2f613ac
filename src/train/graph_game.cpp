#include "train/graph_game.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/simd.h"
#include "train/pair_batch.h"

namespace amble {
namespace {

constexpr std::size_t kShareNodes = 8;
constexpr std::size_t kPairWindow = 2;
constexpr double kLambda = 1e-5;

AdamTable player_table(Run& run, const std::string& name, const Matrix& start, std::size_t dimensions) {
  return {run, name + ".biased", start.rows(), kernels::padded_width(dimensions + 1), [&](Matrix& table) {
            for (std::size_t node = 0; node < start.rows(); ++node) {
              std::ranges::copy(start.row(node).first(dimensions), table.row(node).begin());
            }
          }};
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

void GraphGame::list_discriminator_pairs(NodeIndex root, Random& random, std::vector<Pair>& pairs) const {
  thread_local std::vector<NodeIndex> path;
  for (const NodeIndex neighbour : graph_.neighbours(root)) {
    sampler_.draw(root, true, random, path);
    if (path.empty()) continue;
    pairs.push_back({root, neighbour, 1, 0});
    pairs.push_back({root, path.back(), 0, 1});
  }
}

void GraphGame::list_generator_pairs(NodeIndex root, Random& random, std::vector<Pair>& pairs) const {
  thread_local std::vector<NodeIndex> path;
  const auto add = [&](NodeIndex from, NodeIndex to) {
    const float judged = biased_score(discriminator_.values(), dimensions_, from, to);
    pairs.push_back({from, to, std::log1p(std::exp(std::clamp(judged, -10.0F, 10.0F))), 0});
  };
  for (std::size_t drawn = 0; drawn < count(options_.samples); ++drawn) {
    sampler_.draw(root, false, random, path);
    for (std::size_t later = 1; later < path.size(); ++later) {
      for (std::size_t earlier = later - std::min(later, kPairWindow); earlier < later; ++earlier) {
        add(path[earlier], path[later]);
        add(path[later], path[earlier]);
      }
    }
  }
}

LossSum GraphGame::descend(const AdamTable& table, std::span<const Pair> pairs, GradientLog& log) const {
  thread_local std::vector<float*> rows;
  thread_local PairBatch batch;
  const std::size_t width = table.width();
  rows.clear();
  for (const Pair& pair : pairs) rows.insert(rows.end(), {table.row(pair.from), table.row(pair.to)});
  float* descents = append_descents(log, rows, width);
  batch.clear();
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    const float* from = rows[2 * index];
    const float* to = rows[2 * index + 1];
    // The product of whole rows includes that of their biases, which this takes out again.
    batch.add({from, descents + 2 * index * width}, {to, descents + (2 * index + 1) * width},
              pairs[index].positive, pairs[index].negative, (1 - from[dimensions_]) * to[dimensions_]);
  }
  const double cost = batch.descend(width);
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    descents[2 * index * width + dimensions_] = 0;
    descents[(2 * index + 1) * width + dimensions_] = batch.slope(index);
  }
  return {cost, static_cast<double>(pairs.size())};
}

LossSum GraphGame::weigh(const Turn& turn) {
  const bool discriminates = turn.player == Player::kDiscriminator;
  share_count_ = (turn.nodes.size() + kShareNodes - 1) / kShareNodes;
  logs_.resize(std::max(logs_.size(), share_count_));
  std::vector<LossSum> losses(share_count_);
  parallel_blocks(turn.nodes.size(), kShareNodes, [&](std::size_t begin, std::size_t end) {
    thread_local std::vector<Pair> pairs;
    pairs.clear();
    Random random = turn.random.stream(begin);
    for (const NodeIndex root : turn.nodes.subspan(begin, end - begin)) {
      discriminates ? list_discriminator_pairs(root, random, pairs)
                    : list_generator_pairs(root, random, pairs);
    }
    GradientLog& log = logs_[begin / kShareNodes];
    log.reset(generator_.width());
    losses[begin / kShareNodes] = descend(discriminates ? discriminator_ : generator_, pairs, log);
    log.seal(GradientSorter::shards_for(share_count_));
  });
  LossSum sum;
  for (const LossSum& loss : losses) sum = {sum.total + loss.total, sum.weight + loss.weight};
  return sum;
}

void GraphGame::step(const Turn& turn) {
  const bool discriminates = turn.player == Player::kDiscriminator;
  const double rate = (discriminates ? options_.learning_rate : options_.g_learning_rate).value();
  (discriminates ? discriminator_ : generator_)
      .step(std::span(logs_).first(share_count_), AdamTable::rule(rate, kLambda, turn.step));
}

}  // namespace amble
