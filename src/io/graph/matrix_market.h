#pragma once

#include <string>
#include <vector>

#include "amble/read.h"
#include "graph/draft.h"
#include "io/stream/rows.h"

namespace amble {

/// A sparse matrix in Matrix Market's coordinate format. Its nodes are the numbers 1 to n, linked or not.
class MatrixMarket {
 public:
  /// Reads the banner and the size. `rows` must outlive this.
  MatrixMarket(RowReader& rows, const ReadOptions& options);

  bool symmetric() const { return symmetric_; }
  /// "row" and "column" if they are different nodes, else empty.
  const std::vector<std::string>& sides() const { return sides_; }
  /// Call it inside with_threads().
  void read(Draft& draft, const Control& control);

 private:
  void read_banner(Piece& head);
  void read_size(Piece& head);

  RowReader& rows_;
  bool symmetric_ = false;
  bool weighted_ = false;
  std::uint64_t row_count_ = 0;
  std::uint64_t column_count_ = 0;
  std::uint64_t entries_ = 0;
  std::uint64_t first_line_ = 0;
  std::vector<std::string> sides_;
};

}  // namespace amble
