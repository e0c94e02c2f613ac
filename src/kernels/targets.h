#pragma once

// Included before Highway in every kernel file. The kernels keep vectors in arrays, which needs a size known
// at compile time, so Arm uses NEON rather than SVE. SSSE3 would only lengthen the build.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)
