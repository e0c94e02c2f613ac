#pragma once

#include <memory>
#include <optional>

#include "io/graph/formats.h"
#include "io/graph/table_source.h"

namespace amble {

/// An adjacency list, SIF or N-Triples as a table of source, target and relation. A line gives any number of
/// rows, and a row without a target only lists its source.
std::unique_ptr<TableSource> line_table(Format format, TextParts text, TableOptions options);

}  // namespace amble
