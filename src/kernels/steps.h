#pragma once

#include <cstdint>
#include <limits>
#include <span>

#include "kernels/half.h"

namespace amble::kernels {

/// Rows with their packed gradients: rows[i] has gradients[starts[i], starts[i + 1]), at least one.
struct RowGradients {
  std::span<float* const> rows;
  const std::uint32_t* starts;
  std::span<const std::uint32_t* const> gradients;
};

inline constexpr float kShortestShare = 1.0F / 32;

struct StepRule {
  float rate;
  /// No row moves further than this in one step, however many gradients it has.
  float longest_step;
  /// Each gradient of a row also shrinks it by this share.
  float shrink;
  /// A row with more gradients than this has a bound that is shorter in proportion, down to kShortestShare.
  float crowd = std::numeric_limits<float>::infinity();
};

struct RowStorage {
  std::size_t width;
  Precision precision = Precision::kFull;
  /// Half precision rounds up or down at random, so that steps too small for it still count on average. The
  /// draw depends on this key and the number being rounded, and so not on the thread or the address.
  std::uint64_t rounding_key = 0;
};

/// So many rows are summed, then bounded, then moved, so that the divisions of one overlap those of the next.
inline constexpr std::size_t kRowsAtOnce = 8;

/// Moves each row along the sum of its gradients. `scratch` holds 2 * kRowsAtOnce * packed_words(width)
/// floats.
void bounded_steps(const RowGradients& batch, const RowStorage& storage, const StepRule& rule,
                   float* scratch);

struct AdamRule {
  /// With the bias correction of the current step applied.
  float rate;
  /// The derivative of the penalty is this times the value.
  float penalty;
};

/// One step of Adam along `descent`, the negated gradient, for a padded count of values.
void adam_step(const float* descent, std::size_t count, const AdamRule& rule, float* values, float* means,
               float* squares);

inline constexpr float kAdamMeanDecay = 0.9F;
inline constexpr float kAdamSquareDecay = 0.999F;

}  // namespace amble::kernels
