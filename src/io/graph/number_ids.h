#pragma once

#include <fmt/format.h>

#include <cmath>

#include "amble/error.h"
#include "amble/table.h"

namespace amble {

/// From 2^53 on, a double cannot tell one whole number from the next, so distinct ids may have become one.
inline void check_exact_id(const Cell& cell) {
  const auto* number = std::get_if<double>(&cell);
  if (number == nullptr || std::isnan(*number) || std::abs(*number) < 0x1p53) return;
  throw InputError(fmt::format(
      "the id {} is a float too large to keep its digits; read the ids again as integers or text", *number));
}

}  // namespace amble
