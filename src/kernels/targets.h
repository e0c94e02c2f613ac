#pragma once

// Included before Highway in every kernel file. Each target compiles all the kernels again, and a better
// target has a lower bit.
#ifdef __x86_64__
// The kernels use nothing of AVX-512's later extensions.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | (HWY_AVX3 - 1))
#elif defined(__aarch64__)
// The kernels keep vectors in arrays, which needs a size known at compile time, and so rules out SVE.
#define HWY_DISABLED_TARGETS (HWY_NEON - 1)
#else
#define HWY_DISABLED_TARGETS HWY_RVV
#endif
