#include <array>
#include <bit>
#include <cmath>
#include <numeric>

#include "sampling/huffman_tree.h"
#include "train/node_tables.h"
#include "train/tiles/predictor.h"

namespace amble {
namespace {

using kernels::Cells;
using kernels::kGroup;
using kernels::Quad;

// A shared level costs a tile for every four inner nodes and group of inputs. As rows of their own, its inner
// nodes cost the window's tiles for every four targets, and about two tiles more in memory traffic.
std::uint32_t shared_levels(std::size_t input_groups, std::size_t targets, const Window& window,
                            float deep_share) {
  constexpr std::uint32_t kDeepestShared = 8;
  const double tiles_each = 3 + static_cast<double>(window.reach()) / kGroup;
  const double worth =
      deep_share * tiles_each * static_cast<double>(targets) / static_cast<double>(input_groups);
  return static_cast<std::uint32_t>(std::clamp<double>(std::log2(worth) + 0.5, 1, kDeepestShared));
}

// How many groups of rows stand for so many turns below the shared levels.
std::uint32_t deep_groups(float turns, float deep_share) {
  return std::max(static_cast<std::uint32_t>(deep_share * turns / kGroup + 0.75F), 1U);
}

// Nearly every input meets the inner nodes near the root, so each of those is a row only once in a batch,
// with the summed weights of all the paths through it. Deeper inner nodes are rows of their own paths.
class HierarchicalSoftmax : public TargetPredictor {
 public:
  HierarchicalSoftmax(HuffmanTree tree, Matrix& inner_nodes, float deep_share)
      : tree_(std::move(tree)), inner_nodes_(inner_nodes), deep_share_(deep_share) {}

  void predict(TileBatch& batch, const TileInputs& inputs, const Targets& targets, const Window& window,
               Random& random) const override {
    if (targets.indices.empty() || tree_.inner_node_count() == 0) return;
    for (const std::uint32_t target : targets.indices)
      __builtin_prefetch(&tree_.codes()[2 * std::size_t{target}]);
    const std::uint32_t levels = shared_levels(inputs.groups, targets.indices.size(), window, deep_share_);
    add_shared_forks(batch, inputs, targets, window, levels);
    std::vector<Turn> room;
    for (std::size_t begin = 0, end = 0; begin < targets.indices.size(); begin = end) {
      const std::uint32_t position = targets.positions[begin];
      while (end < targets.indices.size() && targets.positions[end] == position) ++end;
      const auto turns = deep_turns(targets.indices.subspan(begin, end - begin), levels, random, room);
      add_deep_forks(batch, inputs, position, turns, window, random);
    }
  }

 private:
  using Turn = HuffmanTree::Turn;

  void add_shared_forks(TileBatch& batch, const TileInputs& inputs, const Targets& targets,
                        const Window& window, std::uint32_t levels) const {
    const std::size_t shared = tree_.inner_nodes_above(levels);
    const std::size_t padded = (shared + kGroup - 1) / kGroup * kGroup;
    // For each group of inputs and each turn, the weight of the paths that take it.
    std::vector<Quad> passing(inputs.groups * 2 * padded);
    for (std::size_t target = 0; target < targets.indices.size(); ++target) {
      const HuffmanTree::Path path = tree_.path(targets.indices[target]);
      const Turn last = tree_.turn(path, std::min(levels, path.length) - 1);
      const std::uint32_t position = targets.positions[target];
      for (std::uint32_t left = window.first_group(position); left < window.end_group(inputs, position);
           ++left) {
        passing[left * 2 * padded + last] += window.weights(left, position);
      }
    }
    thread_local std::vector<std::uint32_t> inner_nodes;
    inner_nodes.resize(shared);
    std::iota(inner_nodes.begin(), inner_nodes.end(), 0);
    const TileInputs top = batch.add_inputs(inner_nodes_, inner_nodes);
    for (std::uint32_t left = 0; left < inputs.groups; ++left) {
      Quad* turns = &passing[left * 2 * padded];
      tree_.add_up(levels, turns);
      const Quad present = inputs.present(left);
      for (std::uint32_t right = 0; right < top.groups; ++right, turns += 2 * kGroup) {
        batch.add_tile(inputs.first_group + left, top.first_group + right,
                       {{turns[1] * present, turns[3] * present, turns[5] * present, turns[7] * present}},
                       {{turns[0] * present, turns[2] * present, turns[4] * present, turns[6] * present}});
      }
    }
  }

  struct Sample {
    std::span<const Turn> turns;
    float weight;
  };

  // A systematic sample, in whole groups, of the turns below the top `levels`.
  Sample deep_turns(std::span<const std::uint32_t> leaves, std::uint32_t levels, Random& random,
                    std::vector<Turn>& turns) const {
    std::uint32_t total = 0;
    for (const std::uint32_t leaf : leaves) total += std::max(tree_.path(leaf).length, levels) - levels;
    if (total == 0) return {};
    const std::uint32_t wanted =
        std::min<std::uint32_t>(total, deep_groups(static_cast<float>(total), deep_share_) * kGroup);
    if (turns.size() < wanted) turns.resize(2 * std::size_t{wanted});
    // Positions are in units of 1 / wanted turns, so that the stride is a whole number.
    auto place = static_cast<std::uint32_t>(random.below(total));
    Turn* next = turns.data();
    for (const std::uint32_t leaf : leaves) {
      const HuffmanTree::Path path = tree_.path(leaf);
      const std::uint32_t end = (std::max(path.length, levels) - levels) * wanted;
      for (; place < end; place += total) *next++ = tree_.turn(path, levels + place / wanted);
      place -= end;
    }
    return {{turns.data(), wanted}, static_cast<float>(total) / static_cast<float>(wanted)};
  }

  void add_deep_forks(TileBatch& batch, const TileInputs& inputs, std::uint32_t position, Sample sample,
                      const Window& window, Random& random) const {
    for (std::size_t first = 0; first < sample.turns.size(); first += kGroup) {
      const std::size_t count = std::min(kGroup, sample.turns.size() - first);
      std::array<float*, kGroup> rows = {};
      Quad right_turns = {};
      Quad left_turns = {};
      for (std::size_t at = 0; at < count; ++at) {
        const Turn turn = sample.turns[first + at];
        rows[at] = inner_nodes_.row(turn / 2).data();
        right_turns[at] = static_cast<float>(turn % 2) * sample.weight;
        left_turns[at] = sample.weight - right_turns[at];
      }
      const std::uint32_t right = batch.add_group({rows.data(), count});
      window.for_each_group(inputs, position, random, [&](std::uint32_t left, Quad weights) {
        const auto times = [&](Quad turns) {
          return Cells{{weights * turns[0], weights * turns[1], weights * turns[2], weights * turns[3]}};
        };
        batch.add_tile(inputs.first_group + left, right, times(right_turns), times(left_turns));
      });
    }
  }

  HuffmanTree tree_;
  Matrix& inner_nodes_;
  float deep_share_;
};

}  // namespace

std::unique_ptr<TargetPredictor> hierarchical_softmax(Run& run, const std::string& name,
                                                      const RowLayout& layout,
                                                      std::span<const std::uint32_t> counts,
                                                      float deep_share) {
  HuffmanTree tree(counts);
  run.state().parameters.arrays[name + ".tree"] = tree.codes();
  Matrix& inner_nodes = zero_table(run, name, tree.inner_node_count(), layout);
  return std::make_unique<HierarchicalSoftmax>(std::move(tree), inner_nodes, deep_share);
}

std::uint64_t hierarchical_softmax_rows(std::size_t inputs, std::size_t targets_per_input, std::size_t leaves,
                                        const Window& window, float deep_share) {
  const std::uint32_t levels =
      shared_levels((inputs + kGroup - 1) / kGroup, inputs * targets_per_input, window, deep_share);
  // The mean depth of a Huffman tree's leaves is less than that of a balanced tree's deepest.
  const auto depth = std::max(static_cast<std::uint32_t>(std::bit_width(leaves)), levels);
  const auto turns = static_cast<float>((depth - levels) * targets_per_input);
  return (std::uint64_t{1} << levels) + inputs * deep_groups(turns, deep_share) * kGroup;
}

}  // namespace amble
