#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "amble/graph.h"
#include "amble/matrix.h"
#include "amble/train_options.h"

namespace amble {

/// The mean of one loss over one stretch of training.
struct LossRecord {
  /// Which loss: "skip-gram", "discriminator", "generator".
  std::string name;
  /// Where the stretch ended, in epochs of its stage.
  double epoch = 0;
  double loss = 0;
  bool operator==(const LossRecord&) const = default;
};

/// What training learns besides the vectors, by name.
struct Parameters {
  std::map<std::string, Matrix> tables;
  std::map<std::string, Array<std::uint32_t>> arrays;
  bool operator==(const Parameters&) const = default;
};

/// Node vectors and what made them. Safe to read from several threads.
struct Model {
  /// Never null. For vectors from a plain vector file, it has their ids and no links.
  std::shared_ptr<const Graph> graph;
  /// One row for each node, in the order of graph->ids. All finite.
  Matrix vectors;
  /// Every option that the method used, with the value it had. Unset for a plain vector file.
  TrainOptions options;
  Parameters parameters;
  std::vector<LossRecord> history;
  /// The caller's own, such as which of Python's ids were integers. A .amble file keeps it; the values may be
  /// any bytes, of any length.
  std::map<std::string, std::string> metadata;
};

/// In the adversarial methods for typed networks, a link u -r-> v scores e_u M_r . e_v. The first table has
/// the rows e; the second has the square matrices M_r one below the other, in the order of Graph::relations.
inline constexpr const char* kDiscriminatorTable = "discriminator";
inline constexpr const char* kRelationTable = "discriminator.relations";

}  // namespace amble
