#pragma once

#include <absl/functional/function_ref.h>

#include <cstdint>
#include <span>
#include <vector>

#include "amble/array.h"

struct feature_node;  // NOLINT(readability-identifier-naming): liblinear's

namespace amble {

enum class LinearLoss : std::uint8_t { kSquaredHinge, kLogistic };

/// Rows of about unit length, in the form that liblinear trains on.
class Examples {
 public:
  static constexpr std::size_t kBytesPerNumber = 16;

  /// Calls `fill` in parallel to write each row.
  Examples(std::size_t count, std::size_t dimensions,
           absl::FunctionRef<void(std::size_t row, std::span<float> values)> fill);
  Examples(const Examples&) = delete;
  Examples& operator=(const Examples&) = delete;
  ~Examples();

  /// Writes the weights of the hyperplane that puts the positive ones of `rows` above zero, and returns its
  /// bias, which is infinite if they are all of one kind. Safe to call from several threads.
  float fit(LinearLoss loss, std::span<const std::uint32_t> rows,
            absl::FunctionRef<bool(std::uint32_t row)> is_positive, std::span<float> weights) const;

 private:
  std::size_t dimensions_;
  Array<feature_node> features_;
};

}  // namespace amble
