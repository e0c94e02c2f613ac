#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/numbering.h"
#include "kernels/neural.h"
#include "train/gradient_log.h"
#include "train/run.h"

namespace amble {

/// A table of the run that lazy Adam trains: only the rows with a gradient move, and only their moments
/// decay. Here and in the rest of this folder, a descent is a negated gradient.
class AdamTable {
 public:
  AdamTable(Run& run, const std::string& name, std::size_t rows, std::size_t width,
            const std::function<void(Matrix&)>& fill);
  /// Begins with the first `dimensions` columns of `start`.
  AdamTable(Run& run, const std::string& name, const Matrix& start, std::size_t dimensions,
            std::size_t width);

  /// For the step of this number, from 0, with a penalty of `lambda` times the squared length.
  static kernels::AdamRule rule(double rate, double lambda, std::uint64_t step);
  /// Ends the training of all such tables, and frees their moments.
  static void drop_moments(Run& run);

  Matrix& values() const { return values_; }
  float* row(std::size_t index) const { return values_.row(index).data(); }
  std::size_t width() const { return values_.columns(); }

  /// Moves the values from `first` on along `descent`, the negated gradient.
  void step(float* first, std::span<const float> descent, const kernels::AdamRule& rule) const;
  /// Moves every row in the logs, which hold floats, along the sum of its descents.
  void step(std::span<const GradientLog> logs, const kernels::AdamRule& rule);

 private:
  Matrix& values_;
  Matrix& means_;
  Matrix& squares_;
  GradientSorter sorter_;
};

/// The rows of a table that one task uses, each with one descent in the task's log.
class UsedRows {
 public:
  /// Empties it, for at most this many rows.
  void reset(const AdamTable& table, std::size_t most) {
    table_ = &table;
    numbers_.reset(most);
  }
  /// The row's number here, from 0 in the order of first use.
  std::uint32_t use(std::size_t row) { return numbers_.number(row); }
  std::size_t size() const { return numbers_.size(); }

  /// Call after the last use(). Prefetches the rows, and gives each a descent of zero in the log.
  void open(GradientLog& log);
  kernels::PairEnd operator[](std::size_t number) const {
    return {rows_[number], descents_ + number * width_};
  }
  /// The same by its row of the table, which must be in use.
  kernels::PairEnd of(std::size_t row) { return (*this)[use(row)]; }

 private:
  const AdamTable* table_ = nullptr;
  Numbering numbers_;
  std::vector<float*> rows_;
  float* descents_ = nullptr;
  std::size_t width_ = 0;
};

/// Copies the first `count` columns of each row.
void copy_columns(const Matrix& from, std::size_t count, Matrix& to);

}  // namespace amble
