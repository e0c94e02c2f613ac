#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "amble/message.h"
#include "io/graph/times.h"

namespace amble {

/// What the option half_life makes of rows' times: a factor of 2^(-age / half-life) for each row's weight.
class Recency {
 public:
  /// Throws InputError unless it is a positive number, perhaps with a unit.
  explicit Recency(std::string half_life);

  /// Adds the rows of one table. Throws InputError if the cells are no times, or do not suit the half-life's
  /// unit.
  void add(const StringList& cells, std::string_view column);
  /// The weight of a row, numbered in the order of adding. Age counts from the latest of them. Only 0 gives
  /// 0.
  float weigh(std::size_t row, float weight) const;
  /// Says what was understood. There must be a row.
  Message describe() const;

 private:
  /// What turns the times into the half-life's unit.
  double scale_of(const Times& times, std::string_view column) const;

  std::string half_life_;
  /// In seconds if it has a unit, and otherwise in the column's own; and so are the times.
  double length_ = 0;
  bool has_unit_ = false;
  std::vector<double> times_;
  double latest_ = 0;
  std::string latest_cell_;
  /// The unit of the last table's time stamps; 0 if it had none.
  double stamp_seconds_ = 0;
};

}  // namespace amble
