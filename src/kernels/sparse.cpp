#include "kernels/sparse.h"

#include <algorithm>
#include <array>
#include <type_traits>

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

template <std::size_t Vectors>
HWY_INLINE void store_blend(const Vec* sums, const Blend& blend, std::size_t row, std::size_t place) {
  const Vec product = hn::Set(kFloats, blend.factors[row].product);
  const Vec own = hn::Set(kFloats, blend.factors[row].own);
  const Vec other = hn::Set(kFloats, blend.other);
  _Pragma("GCC unroll 24") for (std::size_t at = 0; at < Vectors; ++at, place += kLanes) {
    const Vec total = hn::MulAdd(own, load(blend.own + place), hn::Mul(product, sums[at]));
    store(hn::MulAdd(other, load(blend.others + place), total), blend.result + place);
  }
}

// `lines` lines of each row of the product, from this column on.
template <std::size_t Lines = kMostLines, class Number>
void multiply_lines(std::size_t lines, std::size_t column, const SparseRows& sparse, const Number* dense,
                    std::size_t width, float* result, const Blend* given_blend) {
  if constexpr (Lines > 1) {
    if (lines < Lines)
      return multiply_lines<Lines - 1>(lines, column, sparse, dense, width, result, given_blend);
  }
  constexpr std::size_t kVectors = Lines * kLineVectors;
  constexpr std::size_t kLineNumbers = kLineFloats * sizeof(float) / sizeof(Number);
  constexpr std::size_t kCacheLines = (Lines * kLineFloats + kLineNumbers - 1) / kLineNumbers;
  // The product waits on memory, which is quickest with about this many cache lines on their way.
  constexpr std::uint64_t kAhead = 128 / kCacheLines;
  const auto [offsets, columns, values, roots, row_scales, write, entry_count] = sparse;
  // A copy, which no store can change.
  const Blend blend = given_blend == nullptr ? Blend() : *given_blend;
  const std::uint64_t last = HWY_MAX(offsets.back(), entry_count) - 1;
  dense += column;
  for (std::size_t row = 0, place = column; row + 1 < offsets.size(); ++row, place += width) {
    Vec sums[kVectors];  // NOLINT(*-avoid-c-arrays)
    _Pragma("GCC unroll 24") for (std::size_t at = 0; at < kVectors; ++at) {
      sums[at] = write == Write::kAdd ? load(result + place + at * kLanes) : hn::Zero(kFloats);
    }
    const Vec scale = hn::Set(kFloats, row_scales == nullptr ? 1 : row_scales[row]);
    for (std::uint64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry) {
      const Number* coming = dense + columns[HWY_MIN(entry + kAhead, last)] * width;
      _Pragma("GCC unroll 24") for (std::size_t line = 0; line < kCacheLines; ++line) {
        __builtin_prefetch(coming + line * kLineNumbers);
      }
      const Vec factor = values == nullptr ? scale : hn::Mul(scale, value_of(values[entry], roots));
      const Number* operand = dense + columns[entry] * width;
      _Pragma("GCC unroll 24") for (std::size_t at = 0; at < kVectors; ++at) {
        sums[at] = hn::MulAdd(factor, load(operand + at * kLanes), sums[at]);
      }
    }
    if (std::is_same_v<Number, Bfloat16> && blend.result != nullptr) {
      store_blend<kVectors>(sums, blend, row, place);
      continue;
    }
    _Pragma("GCC unroll 24") for (std::size_t at = 0; at < kVectors; ++at) {
      hn::StoreU(sums[at], kFloats, result + place + at * kLanes);
    }
  }
}

template <class Number>
void multiply_in_passes(const SparseRows& sparse, const Number* dense, std::size_t width, float* result,
                        const Blend* blend = nullptr) {
  std::size_t left = width / kLineFloats;
  for (std::size_t passes = (left + kMostLines - 1) / kMostLines; passes > 0; --passes) {
    // An even number of lines of floats is a whole number of lines of 16-bit numbers.
    const std::size_t lines = HWY_MIN(HWY_MIN(left, kMostLines), ((left + passes - 1) / passes + 1) / 2 * 2);
    multiply_lines(lines, width - left * kLineFloats, sparse, dense, width, result, blend);
    left -= lines;
  }
}

}  // namespace

float add_to_sums(std::span<const float> row, double* sums) {
  constexpr hn::ScalableTag<double> kDoubles;
  constexpr hn::Rebind<float, decltype(kDoubles)> kNarrow;
  const std::size_t whole = row.size() / kLanes * kLanes;
  Vec squares = hn::Zero(kFloats);
  for (std::size_t at = 0; at < whole; at += kLanes)
    squares = hn::MulAdd(load(&row[at]), load(&row[at]), squares);
  for (std::size_t at = 0; at < whole; at += hn::Lanes(kDoubles)) {
    const auto wide = hn::PromoteTo(kDoubles, hn::LoadU(kNarrow, &row[at]));
    hn::StoreU(hn::Add(wide, hn::LoadU(kDoubles, sums + at)), kDoubles, sums + at);
  }
  float square = sum_of(squares);
  for (std::size_t at = whole; at < row.size(); ++at) {
    sums[at] += row[at];
    square += row[at] * row[at];
  }
  return square;
}

void centre_and_scale(std::span<float> row, const float* mean, float scale) {
  std::size_t at = 0;
  for (; at + kLanes <= row.size(); at += kLanes)
    hn::StoreU(hn::Mul(hn::Sub(load(&row[at]), load(mean + at)), hn::Set(kFloats, scale)), kFloats, &row[at]);
  for (; at < row.size(); ++at) row[at] = (row[at] - mean[at]) * scale;
}

void from_bfloat16(const Bfloat16* stored, Strip strip, float* values) {
  // The next strip is most likely asked for next, after a pause in which the processor would not fetch it.
  const std::size_t ahead = strip.rows * strip.stored_width * sizeof(Bfloat16);
  for (std::size_t row = 0; row < strip.rows; ++row, stored += strip.stored_width, values += strip.stride) {
    prefetch_row(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(stored) + ahead),
                 strip.stored_width / 2);
    for (std::size_t at = 0; at < strip.columns; at += kLanes)
      hn::StoreU(load(stored + at), kFloats, values + at);
  }
}

void to_bfloat16(const float* values, Strip strip, Bfloat16* stored) {
  for (std::size_t row = 0; row < strip.rows; ++row, stored += strip.stored_width, values += strip.stride) {
    for (std::size_t at = 0; at < strip.columns; at += kLanes) store(load(values + at), stored + at);
  }
}

void multiply_bfloat16(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result,
                       const Blend* blend) {
  multiply_in_passes(sparse, dense, width, result, blend);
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

HWY_EXPORT(add_to_sums);
HWY_EXPORT(centre_and_scale);
HWY_EXPORT(from_bfloat16);
HWY_EXPORT(to_bfloat16);
HWY_EXPORT(multiply_bfloat16);
HWY_EXPORT(multiply_stored);
HWY_EXPORT(log_one_plus);

float add_to_sums(std::span<const float> row, double* sums) {
  return HWY_DYNAMIC_DISPATCH(add_to_sums)(row, sums);
}

void centre_and_scale(std::span<float> row, const float* mean, float scale) {
  HWY_DYNAMIC_DISPATCH(centre_and_scale)(row, mean, scale);
}

void from_bfloat16(const Bfloat16* stored, Strip strip, float* values) {
  HWY_DYNAMIC_DISPATCH(from_bfloat16)(stored, strip, values);
}

void to_bfloat16(const float* values, Strip strip, Bfloat16* stored) {
  HWY_DYNAMIC_DISPATCH(to_bfloat16)(values, strip, stored);
}

void multiply_sparse(const SparseRows& sparse, const Bfloat16* dense, std::size_t width, float* result,
                     const Blend* blend) {
  HWY_DYNAMIC_DISPATCH(multiply_bfloat16)(sparse, dense, width, result, blend);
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
