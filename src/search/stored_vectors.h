#pragma once

#include <absl/functional/function_ref.h>

#include <optional>
#include <span>
#include <vector>

#include "amble/search.h"
#include "base/on_demand.h"
#include "io/stream/random_access.h"

namespace amble {

/// Vectors that stay in their file until they are needed. Safe to use from several threads.
class StoredVectors {
 public:
  /// `codes`, if there are any, are those of vector_codes.h, one for each row.
  StoredVectors(StoredArray<float> vectors, std::optional<StoredArray<char>> codes);

  std::size_t rows() const { return vectors_.shape[0]; }
  std::size_t columns() const { return vectors_.shape[1]; }
  /// Read once, and kept.
  std::span<const float> row(std::size_t index) const {
    fetched_.need(index);
    return kept_row(index);
  }
  /// The same for all rows. For use inside with_threads(), as is nearest().
  const Matrix& matrix() const;
  /// All rows, which are not kept.
  Matrix read_all() const { return read_matrix(vectors_); }

  /// Whether so many calls of nearest() take less time than matrix() does.
  bool suits_searches(std::size_t count) const;
  /// The k allowed rows of highest cosine, as an exact search of matrix() finds them. The query is not zero.
  std::vector<Neighbour> nearest(std::span<const float> query, std::size_t k,
                                 absl::FunctionRef<bool(NodeIndex)> allows, const Control& control) const;

 private:
  std::span<float> kept_row(std::size_t index) const {
    return kept_.all().subspan(index * columns(), columns());
  }
  std::vector<float> cosine_bounds(std::span<const float> unit, const Control& control) const;

  StoredArray<float> vectors_;
  std::optional<StoredArray<char>> codes_;
  Room<float> kept_;
  mutable OnDemand fetched_;
  mutable Matrix matrix_;
  mutable OnDemand matrix_fetched_;
};

/// A view of a model's vectors, be they in memory or in their file.
class NodeVectors {
 public:
  explicit NodeVectors(const Matrix& matrix) : matrix_(&matrix) {}
  explicit NodeVectors(const StoredVectors& stored) : stored_(&stored) {}

  std::size_t rows() const { return stored_ != nullptr ? stored_->rows() : matrix_->rows(); }
  std::size_t columns() const { return stored_ != nullptr ? stored_->columns() : matrix_->columns(); }
  std::size_t size() const { return rows() * columns(); }
  std::span<const float> row(NodeIndex node) const {
    return stored_ != nullptr ? stored_->row(node) : matrix_->row(node);
  }
  /// For use inside with_threads().
  const Matrix& matrix() const { return stored_ != nullptr ? stored_->matrix() : *matrix_; }

  /// Does what find_nearest() would among all rows, and returns true, if that is quickest in the file.
  bool search_file(std::span<const float* const> queries, std::size_t k,
                   absl::FunctionRef<bool(std::size_t query, NodeIndex candidate)> allows,
                   std::optional<bool> exact, const Control& control,
                   absl::FunctionRef<void(std::size_t query, std::vector<Neighbour> nearest)> found) const;

 private:
  const Matrix* matrix_ = nullptr;
  const StoredVectors* stored_ = nullptr;
};

}  // namespace amble
