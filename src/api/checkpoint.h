#pragma once

#include <filesystem>
#include <map>
#include <string>

#include "train/run.h"

namespace amble {

/// The checkpoint file of one run, which it knows by its graph, its options and its starting vectors.
class Checkpoint {
 public:
  Checkpoint(std::filesystem::path path, const Graph& graph, TrainOptions options, const Matrix& start);

  void save(const RunState& state) const;
  /// Throws InputError if the file is of another run.
  RunState load() const;

 private:
  void check_identity(const std::map<std::string, std::string>& saved) const;

  std::filesystem::path path_;
  /// By what an error message calls each entry.
  std::map<std::string, std::string> identity_;
};

}  // namespace amble
