#pragma once

#include <string_view>
#include <vector>

#include "amble/string_list.h"

namespace amble {

/// Cells that are all numbers, or all dates with the year first, as numbers in the same order. Throws
/// InputError, naming `column`, for anything else: 01/02/2024 has two readings.
std::vector<double> parse_times(const StringList& cells, std::string_view column);

}  // namespace amble
