#include "kernels/steps.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "kernels/targets.h"
#include "kernels/tiles.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/steps.cpp"
#include <hwy/foreach_target.h>

#include "kernels/half-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

using Gradients = std::span<const std::uint32_t* const>;

// Sums `Count` vectors of packed words over a row's gradients, and returns the squares of the sums.
// The same words of as many `later` gradients are fetched meanwhile.
template <std::size_t Count>
HWY_INLINE Vec sum_packed(Gradients gradients, const std::uint32_t* const* later, std::size_t word,
                          float* sum) {
  Vec sums[2 * Count];  // NOLINT(*-avoid-c-arrays)
  AMBLE_UNROLL for (Vec& part : sums) part = hn::Zero(kFloats);
  for (const std::uint32_t* gradient : gradients) {
    prefetch_row(*later++ + word, Count * kLanes);
    AMBLE_UNROLL for (std::size_t at = 0; at < Count; ++at) {
      sums[2 * at] = hn::Add(sums[2 * at], first_of_packed(gradient + word + at * kLanes));
      sums[2 * at + 1] = hn::Add(sums[2 * at + 1], second_of_packed(gradient + word + at * kLanes));
    }
  }
  Vec squares = hn::Zero(kFloats);
  AMBLE_UNROLL for (std::size_t at = 0; at < 2 * Count; ++at) {
    hn::StoreU(sums[at], kFloats, sum + 2 * word + at * kLanes);
    squares = hn::MulAdd(sums[at], sums[at], squares);
  }
  return squares;
}

// Returns the squared length of the sum.
HWY_INLINE float sum_gradients(Gradients gradients, const std::uint32_t* const* later, std::size_t width,
                               float* sum) {
  Vec squares = hn::Zero(kFloats);
  std::size_t word = 0;
  for (; 2 * (word + 4 * kLanes) <= width; word += 4 * kLanes) {
    squares = hn::Add(squares, sum_packed<4>(gradients, later, word, sum));
  }
  for (; 2 * word < width; word += kLanes)
    squares = hn::Add(squares, sum_packed<1>(gradients, later, word, sum));
  return sum_of(squares);
}

struct FullRows {
  static constexpr std::size_t kPerFloat = 1;
  static HWY_INLINE Vec load(const float* row, std::size_t column) {
    return hn::LoadU(kFloats, row + column);
  }
  static HWY_INLINE void store(Vec values, float* row, std::size_t column) {
    hn::StoreU(values, kFloats, row + column);
  }
};

struct HalfRows {
  static constexpr std::size_t kPerFloat = 2;
  std::uint64_t key;

  static HWY_INLINE Vec load(const float* row, std::size_t column) { return load_half(row, column); }
  HWY_INLINE void store(Vec values, float* row, std::size_t column) const {
    // A multiplicative hash, whose offset makes it uniform over the keys for any one value.
    const auto spread =
        hn::Mul(hn::BitCast(kWords, values), hn::Set(kWords, static_cast<std::uint32_t>(key) | 1U));
    const auto hash = hn::Add(spread, hn::Set(kWords, static_cast<std::uint32_t>(key >> 32U)));
    store_half(values, hn::ShiftRight<std::countl_zero(kDroppedBits)>(hash), row, column);
  }
};

// A row becomes `keep` times itself and `step` times its gradient.
struct Move {
  float keep;
  float step;
};

HWY_INLINE Move bounded_move(const StepRule& rule, float square, float count) {
  const float longest = rule.longest_step * HWY_MIN(HWY_MAX(rule.crowd / count, kShortestShare), 1.0F);
  const float share = longest / HWY_MAX(longest, rule.rate * std::sqrt(square));
  return {1 / (1 + share * rule.shrink * count), share * rule.rate};
}

template <class Storage>
void step_rows(RowGradients batch, std::size_t width, Storage storage, StepRule rule, float* scratch) {
  // Narrow rows take less time each, so more of them must be on their way.
  const std::size_t lead = std::clamp<std::size_t>(4096 / width, 16, 64);
  const std::size_t stride = 2 * packed_words(width);
  for (const std::uint32_t* gradient : batch.gradients.first(HWY_MIN(lead, batch.gradients.size())))
    prefetch_row(gradient, width / 2);
  for (std::size_t first = 0; first < batch.rows.size(); first += kRowsAtOnce) {
    const std::size_t rows = HWY_MIN(kRowsAtOnce, batch.rows.size() - first);
    const std::uint32_t* starts = batch.starts + first;
    std::array<float, kRowsAtOnce> squares = {};
    std::array<Move, kRowsAtOnce> moves = {};
    for (std::size_t at = 0; at < rows; ++at) {
      prefetch_for_writing(batch.rows[HWY_MIN(first + at + lead / 2, batch.rows.size() - 1)],
                           width / Storage::kPerFloat);
      const Gradients gradients = batch.gradients.subspan(starts[at], starts[at + 1] - starts[at]);
      const std::size_t later = HWY_MIN(starts[at] + lead, batch.gradients.size() - gradients.size());
      squares[at] = sum_gradients(gradients, &batch.gradients[later], width, scratch + at * stride);
    }
    for (std::size_t at = 0; at < rows; ++at)
      moves[at] = bounded_move(rule, squares[at], static_cast<float>(starts[at + 1] - starts[at]));
    for (std::size_t at = 0; at < rows; ++at) {
      float* row = batch.rows[first + at];
      const Vec keep = hn::Set(kFloats, moves[at].keep);
      const Vec step = hn::Set(kFloats, moves[at].step);
      for (std::size_t column = 0; column < width; column += kLanes) {
        const Vec kept = hn::Mul(storage.load(row, column), keep);
        storage.store(hn::MulAdd(hn::LoadU(kFloats, scratch + at * stride + column), step, kept), row,
                      column);
      }
    }
  }
}

}  // namespace

void bounded_steps(const RowGradients& batch, const RowStorage& storage, const StepRule& rule,
                   float* scratch) {
  if (storage.precision == Precision::kHalf) {
    step_rows(batch, storage.width, HalfRows{storage.rounding_key}, rule, scratch);
  } else {
    step_rows(batch, storage.width, FullRows(), rule, scratch);
  }
}

void adam_step(const float* descent, std::size_t count, const AdamRule& rule, float* values, float* means,
               float* squares) {
  const Vec rate = hn::Set(kFloats, rule.rate);
  const Vec penalty = hn::Set(kFloats, rule.penalty);
  const Vec mean_share = hn::Set(kFloats, 1 - kAdamMeanDecay);
  const Vec square_share = hn::Set(kFloats, 1 - kAdamSquareDecay);
  const Vec epsilon = hn::Set(kFloats, 1e-8F);
  for (std::size_t at = 0; at < count; at += kLanes) {
    const Vec value = hn::LoadU(kFloats, values + at);
    const Vec pull = hn::NegMulAdd(penalty, value, hn::LoadU(kFloats, descent + at));
    Vec mean = hn::LoadU(kFloats, means + at);
    Vec square = hn::LoadU(kFloats, squares + at);
    mean = hn::MulAdd(hn::Sub(pull, mean), mean_share, mean);
    square = hn::MulAdd(hn::MulSub(pull, pull, square), square_share, square);
    hn::StoreU(mean, kFloats, means + at);
    hn::StoreU(square, kFloats, squares + at);
    hn::StoreU(hn::MulAdd(hn::Div(mean, hn::Add(hn::Sqrt(square), epsilon)), rate, value), kFloats,
               values + at);
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(bounded_steps);
HWY_EXPORT(adam_step);

void bounded_steps(const RowGradients& batch, const RowStorage& storage, const StepRule& rule,
                   float* scratch) {
  HWY_DYNAMIC_DISPATCH(bounded_steps)(batch, storage, rule, scratch);
}

void adam_step(const float* descent, std::size_t count, const AdamRule& rule, float* values, float* means,
               float* squares) {
  HWY_DYNAMIC_DISPATCH(adam_step)(descent, count, rule, values, means, squares);
}

}  // namespace amble::kernels
#endif
