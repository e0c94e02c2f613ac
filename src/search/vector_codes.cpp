#include "search/vector_codes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>

#include "linalg/normalise.h"
#include "search/panels.h"

namespace amble {
namespace {

constexpr float kMostSteps = 127;
/// Half a step, and a little for the arithmetic of the rounding itself.
constexpr float kRoundingError = 0.51F;

float largest_magnitude(std::span<const float> values) {
  // Magnitudes are ordered as their bits are, and only whole numbers vectorise.
  std::int32_t largest = 0;
  for (const float value : values) largest = std::max(largest, std::bit_cast<std::int32_t>(std::abs(value)));
  return std::bit_cast<float>(largest);
}

}  // namespace

void encode_vectors(std::span<const float> rows, std::size_t columns, char* codes) {
  // Made positive, a number is rounded by truncation.
  constexpr int kLift = 128;
  std::vector<float> unit(columns);
  for (; !rows.empty(); rows = rows.subspan(columns), codes += code_width(columns)) {
    const float step = normalise(rows.first(columns), unit) ? largest_magnitude(unit) / kMostSteps : 0;
    std::memcpy(codes, &step, sizeof step);
    std::ranges::transform(unit, codes + sizeof step, [per_step = step > 0 ? 1 / step : 0](float value) {
      return static_cast<char>(static_cast<int>(value * per_step + (kLift + 0.5F)) - kLift);
    });
  }
}

CosineBounds::CosineBounds(std::span<const float> unit_query)
    : query_(unit_query.size()), slack_(static_cast<float>(2 * float_cosine_error(unit_query.size()))) {
  quantize(unit_query, query_);
  for (const float value : unit_query)
    hidden_steps_ += kRoundingError * (std::abs(value) + kMostSteps / kUnitScale);
}

void CosineBounds::of(std::span<const char> codes, std::span<float> bounds) const {
  const std::size_t columns = query_.size();
  for (std::size_t row = 0; row < bounds.size(); ++row) {
    const char* code = &codes[row * code_width(columns)];
    float step = 0;
    std::memcpy(&step, code, sizeof step);
    const auto* steps = reinterpret_cast<const std::int8_t*>(code + sizeof step);
    std::int32_t product = 0;
    for (std::size_t at = 0; at < columns; ++at) product += std::int16_t{steps[at]} * query_[at];
    bounds[row] = step > 0 ? step * (static_cast<float>(product) / kUnitScale + hidden_steps_) + slack_
                           : -std::numeric_limits<float>::infinity();
  }
}

}  // namespace amble
