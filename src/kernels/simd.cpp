#include "kernels/simd.h"

#include "kernels/targets.h"

#include <absl/strings/match.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <hwy/targets.h>

#include <stdexcept>

namespace amble::kernels {
namespace {

// Kept from the first call, since forcing a target hides the others.
const std::vector<std::int64_t>& available() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

std::string name_of(std::int64_t target) {
  return target == HWY_AVX3 ? "AVX512" : hwy::TargetName(target);
}

}  // namespace

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : available()) names.push_back(name_of(target));
  return names;
}

void force_simd_target(std::string_view name) {
  for (const std::int64_t target : available()) {
    if (absl::EqualsIgnoreCase(name_of(target), std::string(name))) {
      hwy::SetSupportedTargetsForTest(target);
      return;
    }
  }
  throw std::invalid_argument(fmt::format("AMBLE_SIMD is '{}', but this processor runs only {}", name,
                                          fmt::join(simd_targets(), ", ")));
}

}  // namespace amble::kernels
