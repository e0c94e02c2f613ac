#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

/// The kernels that find which rows lie near which others.
namespace amble::kernels {

/// How many rows lie side by side in a panel: for each pair of dimensions in turn, the pair of each row.
inline constexpr std::size_t kPanelWidth = 64;

/// A row of 16-bit numbers, and the product that a row of a panel must reach to be of interest to it.
struct Probe {
  const std::int16_t* values;
  std::int32_t bar;
};

struct Hit {
  /// An index into the probes.
  std::uint32_t probe;
  std::uint32_t column;
  std::int32_t product;
};

/// Multiplies each of the `named` probes with the rows of a panel of `pairs` pairs of dimensions. Writes the
/// products that reach their bars to `hits`, which has room for all, and returns how many they are.
std::size_t find_hits(const Probe* probes, std::span<const std::uint32_t> named, const std::int16_t* panel,
                      std::size_t pairs, Hit* hits);

/// table[f * stride + r] = fixed[f] . rows[r], for rows of a padded `width`. `stride` is a multiple of 4.
void dot_table(std::span<const float* const> fixed, std::span<const float* const> rows, std::size_t width,
               float* table, std::size_t stride);

}  // namespace amble::kernels
