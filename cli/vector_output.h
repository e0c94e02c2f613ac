#pragma once

#include <string>

#include "context.h"

namespace amble::cli {

/// The -o of a command that writes vectors.
struct VectorOutput {
  std::string path;

  Option option();
  /// Saves, and says so. With --json it prints the model's record and `more`.
  void write(const Model& model, const Context& context, const Record& more = {}) const;
  /// Says so of vectors that have been saved.
  void tell(std::size_t nodes, std::size_t dimensions, const TrainOptions& options, const Context& context,
            const Record& more) const;
};

}  // namespace amble::cli
