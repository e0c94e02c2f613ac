#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "train/run.h"

namespace amble {

/// What makes a run the same as another, by the names of options and a few words such as "network".
using Identity = std::map<std::string, std::string>;

Identity identity_of(const Graph& graph);
Identity identity_of(TrainOptions options);
/// What a message calls the entry of this key.
Message entry_name(const std::string& key);

/// The checkpoint file of one run. It holds whole rows of floats, so any number of ranks can resume from it.
class Checkpoint {
 public:
  Checkpoint(std::filesystem::path path, Identity identity)
      : path_(std::move(path)), identity_(std::move(identity)) {}

  /// All ranks call it, and rank 0 writes.
  void save(Run& run) const;
  /// Gives the run its state, of which each rank reads its own columns. Throws InputError if the file is of
  /// another run.
  void load(Run& run) const;

 private:
  void check_method(const Identity& saved) const;
  void check_identity(const Identity& saved) const;

  std::filesystem::path path_;
  Identity identity_;
};

}  // namespace amble
