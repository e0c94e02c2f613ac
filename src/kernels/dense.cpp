#include "kernels/dense.h"

#include "kernels/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/dense.cpp"
#include <hwy/foreach_target.h>

#include "kernels/block-inl.h"

HWY_BEFORE_NAMESPACE();
namespace amble::kernels::HWY_NAMESPACE {
namespace {

template <std::size_t Vectors>
HWY_INLINE void write_row(const Vec* sums, Write write, float* to) {
  AMBLE_UNROLL for (std::size_t at = 0; at < Vectors; ++at) {
    float* place = to + at * kLanes;
    hn::StoreU(write == Write::kAdd ? hn::Add(sums[at], hn::LoadU(kFloats, place)) : sums[at], kFloats,
               place);
  }
}

struct RowProducts {
  std::span<const float* const> inputs;
  const float* matrix;
  std::size_t depth;
  std::size_t width;
  float* const* outputs;
  Write write;

  template <std::size_t Vectors, std::size_t Rows>
  HWY_INLINE void run_rows(std::size_t row, std::size_t column) const {
    // The compiler drops the sums that are never written.
    Block<Vectors> upper;
    Block<Vectors> lower;
    const float* const* from = &inputs[row];
    const float* operand = matrix + column;
    for (std::size_t at = 0; at < depth; ++at, operand += width) {
      upper.add(operand, from[0][at], from[1 % Rows][at], from[2 % Rows][at], from[3 % Rows][at]);
      lower.add(operand, from[4 % Rows][at], from[5 % Rows][at], 0, 0);
    }
    AMBLE_UNROLL for (std::size_t at = 0; at < Rows; ++at) {
      write_row<Vectors>((at < 4 ? upper : lower).sums[at % 4], write, outputs[row + at] + column);
    }
  }

  // Fewer than four rows cannot keep the processor busy, so the rows are dealt evenly to blocks of up to six.
  template <std::size_t Vectors>
  HWY_INLINE void run(std::size_t column) const {
    for (std::size_t row = 0, rows = 0; row < inputs.size(); row += rows) {
      const std::size_t left = inputs.size() - row;
      rows = left <= 6 ? left : HWY_MIN((left + 1) / 2, 6);
      if (rows == 6) run_rows<Vectors, 6>(row, column);
      if (rows == 5) run_rows<Vectors, 5>(row, column);
      if (rows == 4) run_rows<Vectors, 4>(row, column);
      if (rows == 3) run_rows<Vectors, 3>(row, column);
      if (rows == 2) run_rows<Vectors, 2>(row, column);
      if (rows == 1) run_rows<Vectors, 1>(row, column);
    }
  }
};

struct OuterProducts {
  std::span<const float* const> lefts;
  const float* const* rights;
  std::size_t first;
  std::size_t rows;
  std::size_t width;
  float* matrix;
  std::size_t first_column = 0;

  template <std::size_t Vectors>
  HWY_INLINE void run(std::size_t column) const {
    column += first_column;
    for (std::size_t row = 0; row < rows; row += 4) {
      Block<Vectors> block;
      for (std::size_t pair = 0; pair < lefts.size(); ++pair) {
        const float* left = lefts[pair] + first + row;
        block.add(rights[pair] + column, left[0], left[1], left[2], left[3]);
      }
      AMBLE_UNROLL for (std::size_t at = 0; at < 4; ++at) {
        write_row<Vectors>(block.sums[at], Write::kAdd, matrix + (row + at) * width + column);
      }
    }
  }
};

// Dealing the even lanes from the odd, once for each bit of a lane's number, swaps rows and columns.
HWY_INLINE void transpose_square(const float* from, std::size_t width, float* to) {
  Vec rows[kLanes];  // NOLINT(*-avoid-c-arrays)
  AMBLE_UNROLL for (std::size_t row = 0; row < kLanes; ++row) rows[row] =
      hn::LoadU(kFloats, from + row * width);
#if HWY_TARGET != HWY_SCALAR
  AMBLE_UNROLL for (std::size_t bit = 1; bit < kLanes; bit *= 2) {
    Vec dealt[kLanes];  // NOLINT(*-avoid-c-arrays)
    AMBLE_UNROLL for (std::size_t pair = 0; pair < kLanes / 2; ++pair) {
      dealt[pair] = hn::ConcatEven(kFloats, rows[2 * pair + 1], rows[2 * pair]);
      dealt[pair + kLanes / 2] = hn::ConcatOdd(kFloats, rows[2 * pair + 1], rows[2 * pair]);
    }
    AMBLE_UNROLL for (std::size_t row = 0; row < kLanes; ++row) rows[row] = dealt[row];
  }
#endif
  AMBLE_UNROLL for (std::size_t row = 0; row < kLanes; ++row)
      hn::StoreU(rows[row], kFloats, to + row * width);
}

}  // namespace

float dot(const float* first, const float* second, std::size_t count) {
  Vec sums = hn::Zero(kFloats);
  std::size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    sums = hn::MulAdd(hn::LoadU(kFloats, first + at), hn::LoadU(kFloats, second + at), sums);
  }
  float sum = sum_of(sums);
  for (; at < count; ++at) sum += first[at] * second[at];
  return sum;
}

void add_scaled(const float* from, float factor, std::size_t count, float* to) {
  const Vec factors = hn::Set(kFloats, factor);
  std::size_t at = 0;
  for (; at + kLanes <= count; at += kLanes) {
    hn::StoreU(hn::MulAdd(factors, hn::LoadU(kFloats, from + at), hn::LoadU(kFloats, to + at)), kFloats,
               to + at);
  }
  for (; at < count; ++at) to[at] += factor * from[at];
}

void multiply_rows(std::span<const float* const> inputs, const float* matrix, std::size_t depth,
                   std::size_t width, float* const* outputs, Write write) {
  for_each_block(width, RowProducts{inputs, matrix, depth, width, outputs, write});
}

void add_outer_products(std::span<const float* const> lefts, const float* const* rights, std::size_t first,
                        std::size_t rows, std::size_t width, float* matrix) {
  // Every block of the matrix reads all the pairs, so take as many at a time as the first-level cache holds.
  constexpr std::size_t kPairs = 48;
  for (std::size_t pair = 0; pair < lefts.size(); pair += kPairs) {
    const auto some = lefts.subspan(pair, HWY_MIN(kPairs, lefts.size() - pair));
    for_each_block(width, OuterProducts{some, rights + pair, first, rows, width, matrix});
  }
}

void transpose(const float* from, std::size_t rows, std::size_t width, float* to) {
  for (std::size_t row = 0; row < rows; row += kLanes) {
    for (std::size_t column = 0; column < width; column += kLanes) {
      transpose_square(from + row * width + column, width, to + column * width + row);
    }
  }
}

void add_gram(std::span<const float* const> rows, std::size_t width, float* matrix) {
  for (std::size_t first = 0; first < width; first += kLineFloats) {
    for_each_block(width - first, OuterProducts{rows, rows.data(), first, kLineFloats, width,
                                                matrix + first * width, first});
  }
}

}  // namespace amble::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace amble::kernels {

HWY_EXPORT(dot);
HWY_EXPORT(add_scaled);
HWY_EXPORT(multiply_rows);
HWY_EXPORT(add_outer_products);
HWY_EXPORT(transpose);
HWY_EXPORT(add_gram);

float dot(const float* first, const float* second, std::size_t count) {
  return HWY_DYNAMIC_DISPATCH(dot)(first, second, count);
}

void add_scaled(const float* from, float factor, std::size_t count, float* to) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(from, factor, count, to);
}

void multiply_rows(std::span<const float* const> inputs, const float* matrix, std::size_t depth,
                   std::size_t width, float* const* outputs, Write write) {
  HWY_DYNAMIC_DISPATCH(multiply_rows)(inputs, matrix, depth, width, outputs, write);
}

void add_outer_products(std::span<const float* const> lefts, const float* const* rights, std::size_t first,
                        std::size_t rows, std::size_t width, float* matrix) {
  HWY_DYNAMIC_DISPATCH(add_outer_products)(lefts, rights, first, rows, width, matrix);
}

void transpose(const float* from, std::size_t rows, std::size_t width, float* to) {
  HWY_DYNAMIC_DISPATCH(transpose)(from, rows, width, to);
}

void add_gram(std::span<const float* const> rows, std::size_t width, float* matrix) {
  HWY_DYNAMIC_DISPATCH(add_gram)(rows, width, matrix);
}

}  // namespace amble::kernels
#endif
