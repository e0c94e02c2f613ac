#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/read.h"

namespace amble::frontend {

/// The reading options that bear on read_labels(), without the node table's name.
std::vector<Option> label_options_of(ReadOptions& options);
/// The reading options that bear on read_edge_rows().
std::vector<Option> row_options_of(ReadOptions& options);
/// The reading options that bear on read_queries(), read_among() and read_excluded().
std::vector<Option> list_options_of(ReadOptions& options);

/// " Did you mean 'X'?" if one of the `known` names is close to `typed`, and otherwise nothing.
std::string suggestion(std::string_view typed, std::span<const std::string> known);

}  // namespace amble::frontend
