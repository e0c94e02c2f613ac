#include <array>
#include <cmath>

#include "sampling/huffman_tree.h"
#include "train/predictor.h"

namespace amble {
namespace {

using kernels::kGroup;
using kernels::Quad;

// Collects the forks of one path after another into groups of right rows.
class ForkGroups {
 public:
  ForkGroups(TileBatch& batch, const Inputs& inputs, const Window& window, Random& random)
      : batch_(batch), inputs_(inputs), window_(window), random_(random) {}

  void add(float* row, std::uint32_t position, bool turns_right) {
    rows_[count_] = row;
    positions_[count_] = position;
    turns_[count_] = static_cast<float>(turns_right);
    if (++count_ == kGroup) flush();
  }

  void flush() {
    if (count_ == 0) return;
    const std::uint32_t right = batch_.add_group({rows_.data(), count_});
    window_.for_each_tile(inputs_, positions_, count_, random_,
                          [&](std::uint32_t left, const kernels::Cells& weights) {
                            kernels::Cells positive = weights;
                            kernels::Cells negative = weights;
                            for (std::size_t at = 0; at < kGroup; ++at) {
                              positive[at] *= turns_[at];
                              negative[at] -= positive[at];
                            }
                            batch_.add_tile(inputs_.first_group + left, right, positive, negative);
                          });
    count_ = 0;
  }

 private:
  TileBatch& batch_;
  const Inputs& inputs_;
  const Window& window_;
  Random& random_;
  std::array<float*, kGroup> rows_ = {};
  Window::Positions positions_ = {};
  std::array<float, kGroup> turns_ = {};
  std::size_t count_ = 0;
};

// Nearly every input meets the forks near the root, so each of those is a right row only once in a batch,
// with the summed weights of all the paths through it. Deeper forks are rows of their own paths.
class HierarchicalSoftmax : public Predictor {
 public:
  HierarchicalSoftmax(HuffmanTree tree, Matrix& forks) : tree_(std::move(tree)), forks_(forks) {}

  void predict(TileBatch& batch, const Inputs& inputs, const Targets& targets, const Window& window,
               Random& random) const override {
    if (targets.indices.empty()) return;
    const std::size_t shared = shared_forks(inputs, targets, window);
    const std::size_t groups = inputs.groups;
    const std::uint32_t first_tile = add_shared_tiles(batch, inputs, shared);
    ForkGroups own_rows(batch, inputs, window, random);
    for (std::size_t target = 0; target < targets.indices.size(); ++target) {
      const std::uint32_t position = targets.positions[target];
      std::array<std::uint32_t, kDeepestShared> turns = {};
      std::size_t turn_count = 0;
      tree_.follow(targets.indices[target], [&](std::uint32_t fork, bool turns_right) {
        if (fork < shared) {
          turns[turn_count++] = 2 * fork + (turns_right ? 1 : 0);
        } else {
          own_rows.add(forks_.row(fork).data(), position, turns_right);
        }
      });
      for (std::uint32_t left = window.first_group(position); left < window.end_group(inputs, position);
           ++left) {
        const Quad weight = window.weights(left, position) * inputs.present(left);
        for (const std::uint32_t turn : std::span(turns).first(turn_count)) {
          kernels::TileWeights& tile = batch.tile_weights(first_tile + turn / (2 * kGroup) * groups + left);
          (turn % 2 == 1 ? tile.positive : tile.negative)[turn / 2 % kGroup] += weight;
        }
      }
    }
    own_rows.flush();
  }

 private:
  static constexpr std::size_t kDeepestShared = 8;

  // A shared level costs a tile for every four forks and group of inputs. As rows of their own, its forks
  // cost the window's tiles for every four targets, and about two tiles more in memory traffic.
  std::size_t shared_forks(const Inputs& inputs, const Targets& targets, const Window& window) const {
    const double tiles_each = 3 + static_cast<double>(window.reach()) / kGroup;
    const double worth = tiles_each * static_cast<double>(targets.indices.size()) / inputs.groups;
    const auto depth = static_cast<std::size_t>(std::max(0.0, std::log2(worth) + 1));
    return tree_.forks_above(std::min(depth, kDeepestShared));
  }

  std::uint32_t add_shared_tiles(TileBatch& batch, const Inputs& inputs, std::size_t shared) const {
    const auto first_tile = static_cast<std::uint32_t>(batch.tiles().size());
    for (std::size_t first = 0; first < shared; first += kGroup) {
      const std::size_t count = std::min(kGroup, shared - first);
      std::array<float*, kGroup> rows = {};
      for (std::size_t at = 0; at < count; ++at) rows[at] = forks_.row(first + at).data();
      const std::uint32_t right = batch.add_group({rows.data(), count});
      for (std::uint32_t left = 0; left < inputs.groups; ++left)
        batch.add_tile(inputs.first_group + left, right, {}, {});
    }
    return first_tile;
  }

  HuffmanTree tree_;
  Matrix& forks_;
};

}  // namespace

std::unique_ptr<Predictor> hierarchical_softmax(Run& run, const std::string& name, const RowLayout& layout,
                                                std::span<const std::uint32_t> counts) {
  HuffmanTree tree(counts);
  run.state().parameters.arrays[name + ".tree"] = tree.codes();
  Matrix& forks = run.table(name, tree.fork_count(), layout);
  return std::make_unique<HierarchicalSoftmax>(std::move(tree), forks);
}

}  // namespace amble
