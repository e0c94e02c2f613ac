#include <algorithm>
#include <cmath>

#include "amble/graph.h"

namespace amble {

bool Features::operator==(const Features& other) const {
  const auto same = [](float own, float theirs) {
    return own == theirs || (std::isnan(own) && std::isnan(theirs));
  };
  return columns == other.columns && held == other.held && offsets == other.offsets &&
         indices == other.indices && std::ranges::equal(values, other.values, same) &&
         text_model == other.text_model;
}

}  // namespace amble
