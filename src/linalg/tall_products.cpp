#include "linalg/tall_products.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kProductRows = Rotation::kMostRows;
using RowList = std::array<float*, kProductRows>;

RowList list_rows(float* first, std::size_t count, std::size_t width) {
  RowList rows = {};
  for (std::size_t row = 0; row < count; ++row) rows[row] = first + row * width;
  return rows;
}

RowList read_rows(const TallView& tall, std::size_t begin, std::size_t count) {
  const std::span<float> block = thread_scratch(Scratch::kOperand, count * tall.columns);
  tall.read(begin, block);
  return list_rows(block.data(), count, tall.columns);
}

// A strand is a stretch of rows with a sum of its own. Their number does not depend on the threads, and the
// sums take a small part of the memory of the rows.
std::size_t strand_count(std::size_t rows, std::size_t width) {
  return std::clamp<std::size_t>(rows / std::max<std::size_t>(16 * width, 512), 1, 128);
}

}  // namespace

std::uint64_t gram_matrix_bytes(std::size_t rows, std::size_t columns) {
  return (strand_count(rows, columns) + 1) * columns * columns * sizeof(float);
}

Matrix gram_matrix(const TallView& tall, const Control& control) {
  const std::size_t width = tall.columns;
  const RowShare share = tall.share();
  const std::size_t own = share.own_count();
  const std::size_t strands = strand_count(own, width);
  Matrix sums(strands * width, width);
  parallel_for(strands, [&](std::size_t strand) {
    share.for_own(strand * own / strands, (strand + 1) * own / strands, kProductRows,
                  [&](std::size_t begin, std::size_t end) {
                    control.throw_if_cancelled();
                    const RowList rows = read_rows(tall, begin, end - begin);
                    kernels::add_gram({rows.data(), end - begin}, width, sums.row(strand * width).data());
                  });
  });
  Matrix gram(width, width);
  parallel_for(width, [&](std::size_t row) {
    for (std::size_t strand = 0; strand < strands; ++strand) {
      kernels::add_scaled(sums.row(strand * width + row).data(), 1, width, gram.row(row).data());
    }
  });
  add_up(tall.ranks, gram.values());
  return gram;
}

// A triangle's strips end at the diagonal.
Rotation::Rotation(const Matrix& factor, FactorShape shape) : columns_(factor.columns()) {
  constexpr std::size_t kWidest = 64;
  for (std::size_t column = 0; column < columns_; column += strips_.back().columns()) {
    const std::size_t width = (columns_ - column - 1) % kWidest + 1;
    Matrix& strip = strips_.emplace_back(shape == FactorShape::kFull ? factor.rows() : column + width, width);
    for (std::size_t row = 0; row < strip.rows(); ++row)
      std::ranges::copy(factor.row(row).subspan(column, width), strip.row(row).begin());
  }
}

void Rotation::apply(const TallView& tall, std::size_t first, std::span<float> product) const {
  const std::size_t count = product.size() / columns_;
  const RowList inputs = read_rows(tall, first, count);
  std::size_t column = 0;
  for (const Matrix& strip : strips_) {
    kernels::multiply_rows({inputs.data(), count}, strip.data(), strip.rows(), strip.columns(),
                           list_rows(&product[column], count, columns_).data(), kernels::Write::kReplace);
    column += strip.columns();
  }
}

void rotate(const TallView& tall, const Matrix& factor, FactorShape shape, const Control& control,
            RowSink take) {
  const Rotation rotation(factor, shape);
  tall.share().for_all_own(kProductRows, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    const std::span<float> product = thread_scratch(Scratch::kProduct, (end - begin) * factor.columns());
    rotation.apply(tall, begin, product);
    take(begin, product);
  });
}

}  // namespace amble
