#pragma once

#include <absl/functional/function_ref.h>

#include <functional>
#include <variant>
#include <vector>

#include "amble/array.h"
#include "base/collective.h"
#include "base/row_source.h"
#include "train/slices.h"

namespace amble {

/// This process's columns of a table, which may be stored or worked out.
struct Slice {
  RowLayout layout;
  /// Writes rows [begin, end) as layout.width() floats each. Called in parallel.
  std::function<void(std::size_t begin, std::size_t end, float* values)> read;

  /// The table must outlive the result.
  static Slice of(const Matrix& table, const RowLayout& layout);
};

/// Brings the ranks' slices or rows together on rank 0, which asks for them as it needs them. All ranks make
/// the same calls; a process that is alone is rank 0.
class RowGatherer {
 public:
  explicit RowGatherer(Collective* ranks) : ranks_(ranks) {}

  /// The tables side by side, and then zeros up to `columns`. To be read within on_rank_zero() only.
  RowSource whole(std::size_t rows, std::size_t columns, std::vector<Slice> tables);
  /// The same for rows that are dealt to the ranks.
  RowSource dealt(TallView rows);
  /// Rank 0 does the work, and the others send it rows until it is done.
  void on_rank_zero(absl::FunctionRef<void()> work);

 private:
  struct Request {
    std::size_t table;
    std::size_t begin;
    std::size_t end;
  };
  Request announced(const Request& request);
  std::span<const float> answer(const Request& request);
  std::span<const float> own_slices(const Slice& slice, std::size_t begin, std::size_t end);
  std::span<const float> own_rows(const TallView& rows, std::size_t begin, std::size_t end);
  void fetch(const Request& request, float* into, std::size_t columns);

  Collective* ranks_;
  std::vector<std::variant<Slice, TallView>> tables_;
  Array<float> own_;
};

}  // namespace amble
