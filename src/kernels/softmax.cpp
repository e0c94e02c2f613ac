#include "kernels/softmax.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/softmax.cpp"
#include <hwy/foreach_target.h>

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

// To a part in 10,000, which takes a third of the time of Highway's Exp.
HWY_INLINE Vec exp_of_negative(Vec value) {
  constexpr float kLog2e = 1.44269504F;
  // Adding this leaves the nearest whole number in the lowest bits.
  const Vec rounder = hn::Set(kFloats, 0x1.8p23F);
  const Vec power = hn::Max(hn::Mul(value, hn::Set(kFloats, kLog2e)), hn::Set(kFloats, -80.0F));
  const Vec whole = hn::Add(power, rounder);
  const Vec rest = hn::Sub(power, hn::Sub(whole, rounder));
  Vec sum = hn::MulAdd(rest, hn::Set(kFloats, 0.0551717F), hn::Set(kFloats, 0.2426111F));
  sum = hn::MulAdd(sum, rest, hn::Set(kFloats, 0.6932610F));
  sum = hn::MulAdd(sum, rest, hn::Set(kFloats, 0.9999281F));
  return hn::BitCast(kFloats,
                     hn::Add(hn::BitCast(kWords, sum), hn::ShiftLeft<23>(hn::BitCast(kWords, whole))));
}

struct RowSum {
  std::span<const ScaledRow> rows;
  float* sum;

  template <std::size_t Vectors>
  HWY_INLINE void run(std::size_t column) const {
    Block<Vectors> block;
    for (const ScaledRow& row : rows) block.add(row.row + column, row.factor, 0, 0, 0);
    AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
      hn::StoreU(block.sums[0][at], kFloats, sum + column + at * kLanes);
    }
  }
};

}  // namespace

Odds exponentiate(std::span<float> logits, const float* offsets, float least_shift) {
  Vec best = hn::Set(kFloats, least_shift);
  const auto logit = [&](std::size_t at) HWY_ATTR {
    return hn::Add(hn::LoadU(kFloats, &logits[at]), hn::LoadU(kFloats, offsets + at));
  };
  for (std::size_t at = 0; at < logits.size(); at += kLanes) best = hn::Max(best, logit(at));
  best = hn::MaxOfLanes(kFloats, best);
  Vec sums = hn::Zero(kFloats);
  for (std::size_t at = 0; at < logits.size(); at += kLanes) {
    const Vec odds = exp_of_negative(hn::Sub(logit(at), best));
    hn::StoreU(odds, kFloats, &logits[at]);
    sums = hn::Add(sums, odds);
  }
  return {hn::GetLane(best), sum_of(sums)};
}

std::size_t find_above(std::span<const float> values, const float* bars, float factor,
                       std::uint32_t* positions) {
  std::size_t found = 0;
  auto here = hn::Iota(kWords, 0);
  for (std::size_t at = 0; at < values.size(); at += kLanes) {
    const Vec bar = hn::Mul(hn::LoadU(kFloats, bars + at), hn::Set(kFloats, factor));
    const auto above = hn::RebindMask(kWords, hn::Gt(hn::LoadU(kFloats, &values[at]), bar));
    hn::StoreU(hn::Compress(here, above), kWords, positions + found);
    found += hn::CountTrue(kWords, above);
    here = hn::Add(here, hn::Set(kWords, std::uint32_t{kLanes}));
  }
  return found;
}

void sum_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  for_each_block(width, RowSum{rows, sum});
}

void multiply_complex(const float* first, First how, const float* second, std::size_t count, float* product) {
  const float sign = how == First::kConjugate ? -1 : 1;
  std::size_t at = 0;
#if HWY_TARGET != HWY_SCALAR
  const Vec signs = hn::OddEven(hn::Set(kFloats, sign), hn::Set(kFloats, -sign));
  for (; at + kLanes <= count; at += kLanes) {
    const Vec left = hn::LoadU(kFloats, first + at);
    const Vec right = hn::LoadU(kFloats, second + at);
    const Vec crossed = hn::Mul(hn::Mul(hn::DupOdd(left), signs), hn::Reverse2(kFloats, right));
    hn::StoreU(hn::MulAdd(hn::DupEven(left), right, crossed), kFloats, product + at);
  }
#endif
  for (; at < count; at += 2) {
    product[at] = first[at] * second[at] - sign * first[at + 1] * second[at + 1];
    product[at + 1] = first[at] * second[at + 1] + sign * first[at + 1] * second[at];
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(exponentiate);
HWY_EXPORT(find_above);
HWY_EXPORT(sum_rows);
HWY_EXPORT(multiply_complex);

Odds exponentiate(std::span<float> logits, const float* offsets, float least_shift) {
  return HWY_DYNAMIC_DISPATCH(exponentiate)(logits, offsets, least_shift);
}

std::size_t find_above(std::span<const float> values, const float* bars, float factor,
                       std::uint32_t* positions) {
  return HWY_DYNAMIC_DISPATCH(find_above)(values, bars, factor, positions);
}

void sum_rows(std::span<const ScaledRow> rows, std::size_t width, float* sum) {
  HWY_DYNAMIC_DISPATCH(sum_rows)(rows, width, sum);
}

void multiply_complex(const float* first, First how, const float* second, std::size_t count, float* product) {
  HWY_DYNAMIC_DISPATCH(multiply_complex)(first, how, second, count, product);
}

}  // namespace amble::kernels
#endif
