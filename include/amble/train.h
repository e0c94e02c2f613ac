#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "amble/collective.h"
#include "amble/control.h"
#include "amble/model.h"
#include "amble/train_options.h"

namespace amble {

/// What a training run starts from, and the file that it is kept in.
struct TrainFiles {
  std::optional<std::string> init;
  std::optional<std::string> checkpoint;
  double checkpoint_every = 300;
  bool resume = false;
  /// Vectors in memory to start from, in place of the file `init`. Only the model's ids and vectors are read.
  const Model* init_model = nullptr;
  /// Earlier vectors, into whose space the result is turned: in a file, or in memory.
  std::optional<std::string> align;
  const Model* align_model = nullptr;
};

std::vector<Option> options_of(TrainFiles& files);

/// Whether a model keeps its Parameters. Only a .amble file stores them, and without them training needs
/// less memory. kRelations is for load(): only what predict() and update() use.
enum class Keep : std::uint8_t { kEverything, kVectorsOnly, kRelations };

/// Trains vectors for every node. The same graph and options give the same bytes on any number of threads.
/// Throws InputError before training if the graph breaks a rule of graph.h, the options do not suit it, or
/// it would not fit in memory.
/// When cancelled, saves the checkpoint if there is one, and throws Cancelled.
Model train(std::shared_ptr<const Graph> graph, const TrainOptions& options = {}, const Control& control = {},
            const TrainFiles& files = {}, Keep keep = Keep::kEverything);

/// The same file as train() and then save(), in less memory: the vectors are written as they are worked out.
/// Returns the options that the method used. With `ranks`, all of them make this call with the same graph and
/// options, each holds a slice of every table, and rank 0 writes. The bytes then depend on their number.
TrainOptions train_to_file(std::shared_ptr<const Graph> graph, const std::filesystem::path& path,
                           const TrainOptions& options = {}, const Control& control = {},
                           const TrainFiles& files = {}, Collective* ranks = nullptr);

/// Walks laid end to end: walk i is nodes[offsets[i], offsets[i + 1]).
struct Walks {
  std::vector<NodeIndex> nodes;
  std::vector<std::uint64_t> offsets = {0};
  /// Of the whole run: how many walks it has, and how long one is that meets no dead end.
  std::uint64_t total = 0;
  std::size_t length = 0;

  std::size_t size() const { return offsets.size() - 1; }
  std::span<const NodeIndex> operator[](std::size_t index) const {
    return {nodes.data() + offsets[index], nodes.data() + offsets[index + 1]};
  }
};

/// The training options that decide the walks; walk() refuses the others.
std::vector<Option> walk_options_of(TrainOptions& options);

/// Hands `consume` the walks that train() would learn from, a batch at a time, in order, on the calling
/// thread. A batch is valid during the call only.
void walk(const Graph& graph, const TrainOptions& options, const Control& control,
          const std::function<void(const Walks&)>& consume);

}  // namespace amble
