#pragma once

#include <cstdint>
#include <span>
#include <vector>

// A vector's code is its direction in a quarter of the room: a float, the step, and then each number of the
// unit vector as a whole number of steps, in 8 bits. A vector of zeros has the step 0.

namespace amble {

inline std::size_t code_width(std::size_t columns) {
  return sizeof(float) + columns;
}

void encode_vectors(std::span<const float> rows, std::size_t columns, char* codes);

/// Works out from a vector's code a number that its cosine with a query cannot exceed.
class CosineBounds {
 public:
  explicit CosineBounds(std::span<const float> unit_query);

  /// One for each code; minus infinity for a vector of zeros.
  void of(std::span<const char> codes, std::span<float> bounds) const;

 private:
  std::vector<std::int16_t> query_;
  /// The most that the rounding of both vectors hides, in steps; and that of floats.
  float hidden_steps_ = 0;
  float slack_;
};

}  // namespace amble
