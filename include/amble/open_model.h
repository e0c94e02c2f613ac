#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "amble/queries.h"
#include "amble/summary.h"
#include "amble/train.h"

namespace amble {

/// A model for a few questions, whose answers are those of the model that load() gives. A large .amble or
/// .npy file stays on the disk, and each question reads and checks only what it needs; so any of them may
/// throw the InputError of a damaged file, or of one that has been overwritten in place. Renaming another
/// file over it, as save() does, or deleting it does no harm. Any other file is loaded at once.
/// Safe to use from several threads.
class OpenModel {
 public:
  /// `keep` is as for load(), whenever the model is read whole.
  explicit OpenModel(const std::filesystem::path& path, const Control& control = {},
                     Keep keep = Keep::kEverything);
  explicit OpenModel(Model model);
  OpenModel(OpenModel&& other) noexcept;
  OpenModel& operator=(OpenModel&& other) noexcept;
  ~OpenModel();

  /// Whether all of it is in memory.
  bool is_whole() const;
  /// That model; otherwise each call reads it from the open file. It may outlive this.
  std::shared_ptr<const Model> whole(const Control& control = {}) const;

  /// The ids, titles, types and relations. Unless is_whole(), it has no links, texts or features.
  const std::shared_ptr<const Graph>& graph() const;
  /// Of the whole network.
  Summary summary() const;
  std::size_t dimensions() const;
  const TrainOptions& options() const;
  const std::vector<LossRecord>& history() const;
  const std::map<std::string, std::string>& metadata() const;

  /// Valid as long as this is. Throws InputError for an index that is no node.
  std::span<const float> vector(NodeIndex node) const;
  /// As in search.h. For more than a few nodes at once, all vectors are read and kept.
  std::vector<std::vector<Neighbour>> similar(std::span<const NodeIndex> nodes,
                                              const SimilarOptions& options = {},
                                              const Control& control = {}) const;
  std::vector<Neighbour> similar_to_vector(std::span<const float> vector, const SimilarOptions& options = {},
                                           const Control& control = {}) const;

  /// This must outlive both.
  Predictor predictor(const Control& control = {}) const;
  NodeFinder finder() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace amble
