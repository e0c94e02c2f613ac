#include "search/panels.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "base/memory.h"
#include "base/threads.h"
#include "kernels/simd.h"
#include "linalg/normalise.h"

namespace amble {

float cosine_with(std::span<const float> unit, std::span<const float> vector) {
  const float square = kernels::dot(vector.data(), vector.data(), vector.size());
  if (is_usual_square(square))
    return kernels::dot(unit.data(), vector.data(), vector.size()) / std::sqrt(square);
  std::vector<float> scaled(vector.size());
  normalise(vector, scaled);
  return kernels::dot(unit.data(), scaled.data(), vector.size());
}

void quantize(std::span<const float> unit, std::span<std::int16_t> quantized) {
  // Made positive, a number is rounded by truncation, which vectorises where std::round does not.
  constexpr int kLift = 32768;
  std::ranges::transform(unit, quantized.begin(), [](float value) {
    return static_cast<std::int16_t>(static_cast<int>(value * kUnitScale + (kLift + 0.5F)) - kLift);
  });
}

Panels::Panels(std::vector<NodeIndex> members, std::size_t dimensions)
    : members_(std::move(members)), pairs_((dimensions + 1) / 2) {
  members_.resize((members_.size() + kPanelWidth - 1) / kPanelWidth * kPanelWidth, kNoNode);
  require_memory(members_.size() * pairs_ * 2 * sizeof(std::int16_t), "a copy of the vectors to search in");
  values_.resize(members_.size() * pairs_ * 2);
}

Panels Panels::of(const Matrix& vectors, std::vector<NodeIndex> members) {
  Panels panels(std::move(members), vectors.columns());
  parallel_for(panels.size(), [&](std::size_t panel) { panels.fill(vectors, panel); });
  return panels;
}

void Panels::fill(const Matrix& vectors, std::size_t panel) {
  constexpr std::size_t kAhead = 4;
  std::vector<float> unit(vectors.columns());
  std::vector<std::int16_t> quantized(2 * pairs_);
  std::int16_t* values = &values_[panel * pairs_ * 2 * kPanelWidth];
  for (std::size_t column = 0; column < kPanelWidth; ++column) {
    if (const NodeIndex later = member(panel, (column + kAhead) % kPanelWidth); later != kNoNode) {
      kernels::prefetch_row(vectors.row(later).data(), vectors.columns());
    }
    if (member(panel, column) == kNoNode) continue;
    normalise(vectors.row(member(panel, column)), unit);
    quantize(unit, quantized);
    const std::int16_t* end = quantized.data() + quantized.size();
    std::int16_t* to = values + 2 * column;
    for (const std::int16_t* pair = quantized.data(); pair != end; pair += 2, to += 2 * kPanelWidth) {
      std::memcpy(to, pair, 2 * sizeof(std::int16_t));
    }
  }
}

void Panels::refill(const Matrix& vectors, std::size_t panel, std::span<const NodeIndex> members) {
  const auto own = std::span(members_).subspan(panel * kPanelWidth, kPanelWidth);
  std::fill(std::ranges::copy(members, own.begin()).out, own.end(), kNoNode);
  fill(vectors, panel);
}

}  // namespace amble
