#pragma once

#include <cstdint>

#include "amble/read.h"

namespace amble {

enum class LabelUse : std::uint8_t {
  /// To score or to colour by. Labels that are all different are names.
  kTruth,
  /// To label the other nodes from. A few nodes may then hold one example of each label.
  kExamples
};

/// read_labels(), for the nodes of `graph`. A column that gave it features is never guessed to hold labels.
Labels read_labels(const Graph& graph, LabelUse use, const Inputs& nodes, const ReadOptions& options = {},
                   const Control& control = {});

}  // namespace amble
