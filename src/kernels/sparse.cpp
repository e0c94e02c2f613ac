#include "kernels/sparse.h"

#include <algorithm>
#include <array>

#include "kernels/simd.h"
#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse.cpp"
#include <hwy/foreach_target.h>

#include <hwy/contrib/math/math-inl.h>

#include "kernels/half-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

constexpr hn::Rebind<Bfloat16, Floats> kBfloat16s;
constexpr std::size_t kLineVectors = kLineFloats / kLanes;
// The most lines of floats whose sums stay in registers.
constexpr std::size_t kMostLines = HWY_MAX(1, HWY_MIN(9, (kHas32Registers ? 24 : 12) / kLineVectors));

HWY_INLINE Vec load(const float* from) {
  return hn::LoadU(kFloats, from);
}

HWY_INLINE Vec load(const hwy::float16_t* from) {
  return load_half(reinterpret_cast<const float*>(from), 0);
}

HWY_INLINE Vec load(const Bfloat16* from) {
  return hn::BitCast(kFloats, hn::ShiftLeft<16>(hn::PromoteTo(kWords, hn::LoadU(kBfloat16s, from))));
}

HWY_INLINE Vec value_of(float value, bool root) {
  // One lane's root, since a whole vector's takes several times as long.
  return hn::Set(kFloats, root ? hn::GetLane(hn::Sqrt(hn::Set(hn::CappedTag<float, 1>(), value))) : value);
}

HWY_INLINE void store(Vec values, Bfloat16* to) {
  const auto bits = hn::Add(hn::BitCast(kWords, values), hn::Set(kWords, 0x8000U));
  const auto upper = hn::BitCast(hn::RebindToSigned<Floats>(), hn::ShiftRight<16>(bits));
  hn::StoreU(hn::DemoteTo(kBfloat16s, upper), kBfloat16s, to);
}

// `lines` lines of each row of the product, from the columns at which `dense` and `result` point.
template <std::size_t Lines = kMostLines, class Number>
void multiply_lines(std::size_t lines, const SparseRows& sparse, const Number* dense, std::size_t width,
                    float* result) {
  if constexpr (Lines > 1) {
    if (lines < Lines) return multiply_lines<Lines - 1>(lines, sparse, dense, width, result);
  }
  constexpr std::size_t kVectors = Lines * kLineVectors;
  constexpr std::uint64_t kAhead = 12 + 40 / Lines;
  const auto [offsets, columns, values, roots, row_scales, write] = sparse;
  const std::uint64_t last = offsets.back() - 1;
  for (std::size_t row = 0; row + 1 < offsets.size(); ++row, result += width) {
    Vec sums[kVectors];  // NOLINT(*-avoid-c-arrays)
    _Pragma("GCC unroll 24") for (std::size_t at = 0; at < kVectors; ++at) {
      sums[at] = write == Write::kAdd ? load(result + at * kLanes) : hn::Zero(kFloats);
    }
    const Vec scale = hn::Set(kFloats, row_scales == nullptr ? 1 : row_scales[row]);
    for (std::uint64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      prefetch_row(dense + columns[HWY_MIN(entry + kAhead, last)] * width,
                   Lines * kLineFloats * sizeof(Number) / sizeof(float));
      const Vec factor = values == nullptr ? scale : hn::Mul(scale, value_of(values[entry], roots));
      const Number* operand = dense + columns[entry] * width;
      _Pragma("GCC unroll 24") for (std::size_t at = 0; at < kVectors; ++at) {
        sums[at] = hn::MulAdd(factor, load(operand + at * kLanes), sums[at]);
      }
    }
    _Pragma("GCC unroll 24") for (std::size_t at = 0; at < kVectors; ++at) {
      hn::StoreU(sums[at], kFloats, result + at * kLanes);
    }
  }
}

template <class Number>
void multiply_in_passes(const SparseRows& sparse, const Number* dense, std::size_t width, float* result) {
  std::size_t left = width / kLineFloats;
  for (std::size_t passes = (left + kMostLines - 1) / kMostLines; passes > 0; --passes) {
    const std::size_t column = width - left * kLineFloats;
    // An even number of lines of floats is a whole number of lines of 16-bit numbers.
    const std::size_t lines = HWY_MIN(HWY_MIN(left, kMostLines), ((left + passes - 1) / passes + 1) / 2 * 2);
    multiply_lines(lines, sparse, dense + column, width, result + column);
    left -= lines;
  }
}

}  // namespace

void from_bfloat16(const Bfloat16* stored, std::span<float> values) {
  for (std::size_t at = 0; at < values.size(); at += kLanes)
    hn::StoreU(load(stored + at), kFloats, &values[at]);
}

void to_bfloat16(std::span<const float> values, Bfloat16* stored) {
  for (std::size_t at = 0; at < values.size(); at += kLanes) store(load(&values[at]), stored + at);
}

void sum_to_bfloat16(Term<float> first, Term<Bfloat16> second, Term<Bfloat16> third, std::size_t width,
                     Bfloat16* sum) {
  for (std::size_t at = 0; at < width; at += kLanes) {
    Vec total = hn::Mul(hn::Set(kFloats, first.factor), load(first.row + at));
    total = hn::MulAdd(hn::Set(kFloats, second.factor), load(second.row + at), total);
    store(hn::MulAdd(hn::Set(kFloats, third.factor), load(third.row + at), total), sum + at);
  }
}

void multiply_bfloat16(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result) {
  multiply_in_passes(sparse, dense, width, result);
}

void multiply_stored(const SparseRows& sparse, const float* dense, Precision precision, std::size_t width,
                     float* result) {
  if (precision == Precision::kFull) return multiply_in_passes(sparse, dense, width, result);
  multiply_in_passes(sparse, reinterpret_cast<const hwy::float16_t*>(dense), width, result);
}

void log_one_plus(std::span<float> values) {
  std::size_t at = 0;
  for (; at + kLanes <= values.size(); at += kLanes) {
    hn::StoreU(hn::Log1p(kFloats, hn::LoadU(kFloats, &values[at])), kFloats, &values[at]);
  }
  // By the same instructions, so that a value's result does not depend on its place.
  std::array<float, kLanes> rest = {};
  std::ranges::copy(values.subspan(at), rest.begin());
  hn::StoreU(hn::Log1p(kFloats, hn::LoadU(kFloats, rest.data())), kFloats, rest.data());
  std::copy_n(rest.begin(), values.size() - at, values.data() + at);
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(from_bfloat16);
HWY_EXPORT(sum_to_bfloat16);
HWY_EXPORT(to_bfloat16);
HWY_EXPORT(multiply_bfloat16);
HWY_EXPORT(multiply_stored);
HWY_EXPORT(log_one_plus);

void from_bfloat16(const Bfloat16* stored, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(from_bfloat16)(stored, values);
}

void to_bfloat16(std::span<const float> values, Bfloat16* stored) {
  HWY_DYNAMIC_DISPATCH(to_bfloat16)(values, stored);
}

void sum_to_bfloat16(Term<float> first, Term<Bfloat16> second, Term<Bfloat16> third, std::size_t width,
                     Bfloat16* sum) {
  HWY_DYNAMIC_DISPATCH(sum_to_bfloat16)(first, second, third, width, sum);
}

void multiply_sparse(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result) {
  HWY_DYNAMIC_DISPATCH(multiply_bfloat16)(sparse, dense, width, result);
}

void multiply_sparse(const SparseRows& sparse, const float* dense, Precision precision, std::size_t width,
                     float* result) {
  HWY_DYNAMIC_DISPATCH(multiply_stored)(sparse, dense, precision, width, result);
}

void log_one_plus(std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(log_one_plus)(values);
}

}  // namespace amble::kernels
#endif
