#pragma once

#include <cstdint>

#include "io/graph/layout.h"

namespace amble {

enum class RowKind : std::uint8_t {
  /// Its cells are known names of columns.
  kNamedHeader,
  /// It holds words above numbers or codes.
  kHeader,
  kData,
  kInDoubt,
};

/// What `row` is, given the rows below it.
RowKind classify_row(const SampleRow& row, Sample below, const TableOptions& options);

/// Whether a cell of `row` is found again below, in its own column or, for the first two, in the other's.
bool recurs(const SampleRow& row, Sample below);

/// Whether the cells are the very names "source" and "target", or "node", which no data is taken for.
bool has_own_names(const SampleRow& row, TableKind kind);

}  // namespace amble
