#pragma once

#include <optional>
#include <string>
#include <vector>

#include "amble/read.h"
#include "graph/draft.h"
#include "io/graph/table_source.h"

namespace amble {

/// A table of numbers with a row for each source and a column for each target. Rows and columns without names
/// are numbered from 0.
struct DenseMatrix {
  /// Whether the first column holds the rows' names.
  bool named_rows = false;
  /// Whether the rows and the columns are the same nodes: an adjacency matrix, and not an incidence matrix.
  bool adjacency = false;
  /// The name of a last column of totals, which is no node; empty if there is none.
  std::string margin;
  /// The types of the rows and of the columns if each has its own ids, else empty.
  std::vector<std::string> sides;
};

/// The matrix that the table is, if it is no list of links. With options.format "matrix" it is one in any
/// case.
std::optional<DenseMatrix> find_dense_matrix(const TableSource& table, const ReadOptions& options);

/// Adds each entry that is not 0 or missing as a link. Returns whether the links have a direction, which
/// those of a symmetric or a triangular matrix have not. Call it inside with_threads().
bool read_dense_matrix(TableSource& table, const DenseMatrix& matrix, const ReadOptions& options,
                       Draft& draft, const Control& control);

}  // namespace amble
