#pragma once

#include <cstdint>
#include <span>

/// The small steps of the adversarial methods. A `width`, and each span of floats, is padded (see simd.h).
namespace amble::kernels {

inline constexpr float kLeakySlope = 0.2F;

/// Independent draws from N(0, 1), which depend only on the key and the instruction set.
void fill_gaussian(std::uint64_t key, std::span<float> values);

void leaky_relu(std::span<float> values);

/// Carries `pulls` back through the leaky_relu that gave `outputs`.
void leaky_relu_backward(const float* outputs, std::span<float> pulls);

/// rows[signal] + (rows[plus] - rows[minus]) / sqrt(2). Where those two are noise from one normal law, so is
/// what they add.
struct NoisyRow {
  std::uint32_t signal;
  std::uint32_t plus;
  std::uint32_t minus;
};

/// Writes the leaky_relu of each, one after another.
void activate_noisy_rows(std::span<const NoisyRow> noisy, const float* const* rows, std::size_t width,
                         float* outputs);

/// Adds the pull on each noisy row to the three rows that made it.
void noisy_rows_backward(std::span<const NoisyRow> noisy, const float* pulls, std::size_t width,
                         float* row_pulls);

/// A row, and where its descent direction is added: nowhere if null, which holds the row constant.
struct PairEnd {
  const float* values;
  float* descent;
};

struct RowPair {
  PairEnd first;
  PairEnd second;
};

/// Adds each pair's dot product to its score.
void score_pairs(std::span<const RowPair> pairs, std::size_t width, float* scores);

/// Adds each end, times the pair's slope, to the other's descent; in order, so pairs may share rows.
void descend_pairs(std::span<const RowPair> pairs, const float* slopes, std::size_t width);

/// The softmax of the dot products of `from` with these rows of the table, up to a factor. `odds` has room
/// for a padded count.
void softmax_odds(const float* from, const float* table, std::size_t width,
                  std::span<const std::uint32_t> rows, float* odds);

}  // namespace amble::kernels
