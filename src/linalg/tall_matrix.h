#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <vector>

#include "base/random.h"
#include "linalg/panel.h"
#include "linalg/row_share.h"

namespace amble {

/// A matrix with many rows and a padded number of columns, in bfloat16. Rounding errs by 0.1%, far less than
/// a randomised factorisation does. A row of zeros stands for a row of which nothing is known.
///
/// It is stored as panels of columns, so that a sparse product needs room for only one more panel. Shared by
/// several ranks, each holds whole rows, by its RowShare, and takes part in every call but read() and
/// write(). For a sparse product they trade those for whole panels, in place, and need no messages while it
/// lasts.
class TallMatrix {
 public:
  /// So many rows of floats stay in the second-level cache.
  static constexpr std::size_t kCachedRows = 64;

  TallMatrix() = default;
  /// All zeros.
  TallMatrix(std::size_t rows, std::size_t columns, Collective* ranks = nullptr);
  /// Zeros with the same rows, held by the same ranks.
  TallMatrix beside(std::size_t columns) const { return {rows(), columns, ranks()}; }
  TallMatrix copy() const;

  /// What each process holds of one, and of its widest panel.
  static std::uint64_t bytes(std::size_t rows, std::size_t columns, Collective* ranks = nullptr);
  static std::size_t panel_width(std::size_t rows, std::size_t columns, Collective* ranks);

  std::size_t rows() const { return share_.rows(); }
  std::size_t columns() const { return columns_; }
  const RowShare& share() const { return share_; }
  Collective* ranks() const { return share_.ranks(); }

  /// These two take whole rows from `first` on, within one of this process's blocks. Threads may call them at
  /// once, for different rows.
  void read(std::size_t first, std::span<float> values) const;
  void write(std::size_t first, std::span<const float> values);

  /// Lets `edit` change each row, in parallel.
  void edit_rows(absl::FunctionRef<void(std::size_t index, std::span<float> row)> edit);
  /// The same for a matrix whose values do not matter: `fill` is to set all of the row.
  void fill_rows(absl::FunctionRef<void(std::size_t index, std::span<float> row)> fill);
  /// Gives each row that is not zero a length of 1.
  void normalise_rows();

  /// Lets `edit` change or replace each of this process's panels in turn. A panel may have more rows than the
  /// matrix, and reach past its last column; those are zero and must stay so.
  void edit_panels(absl::FunctionRef<void(Panel&, std::size_t first_column)> edit);
  /// The only panel of a matrix of the least width, in a process that is alone.
  Panel& panel() { return panels_.front(); }

 private:
  /// Calls visit(panel, its row, strip, first column) for each stored piece of some adjacent rows.
  template <class Visit>
  void for_each_piece(std::size_t first, std::size_t count, Visit visit) const;
  void trade(Panel& panel) const;

  RowShare share_;
  std::size_t columns_ = 0;
  /// How many columns each rank's panels have together.
  std::size_t slice_ = 0;
  /// Between products, block r of each of a panel's stripes has this process's rows of rank r's panel.
  std::vector<Panel> panels_;
};

/// Uses of scratch space that may overlap in time, and so have a buffer each.
enum class Scratch : std::uint8_t { kOperand, kProduct, kRow };

/// Floats for the calling thread, which keeps them for its next call.
std::span<float> thread_scratch(Scratch use, std::size_t floats);
/// About what all threads keep after working on matrices of so many columns.
std::uint64_t thread_scratch_bytes(std::size_t columns);

}  // namespace amble
