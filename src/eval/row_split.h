#pragma once

#include <vector>

#include "amble/split.h"

namespace amble {

struct RowSplit {
  std::vector<std::size_t> train_rows;
  std::vector<Link> test;
  std::vector<Link> negatives;
};

/// Divides the rows that `graph` was read from: by their extra column with options.time, and else by chance.
RowSplit split_rows(const Graph& graph, const EdgeRows& rows, const SplitOptions& options,
                    const Control& control);

}  // namespace amble
