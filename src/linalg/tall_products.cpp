#include "linalg/tall_products.h"

#include <algorithm>
#include <array>
#include <vector>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {
namespace {

constexpr std::size_t kProductRows = 96;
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

// Cuts the factor into strips of columns, each contiguous so that it stays in cache. A triangle's strips end
// at the diagonal.
std::vector<Matrix> panels_of(const Matrix& factor, Shape shape) {
  constexpr std::size_t kWidest = 64;
  std::vector<Matrix> panels;
  for (std::size_t column = 0; column < factor.columns(); column += panels.back().columns()) {
    const std::size_t width = (factor.columns() - column - 1) % kWidest + 1;
    Matrix& panel = panels.emplace_back(shape == Shape::kFull ? factor.rows() : column + width, width);
    for (std::size_t row = 0; row < panel.rows(); ++row) {
      std::ranges::copy(factor.row(row).subspan(column, width), panel.row(row).begin());
    }
  }
  return panels;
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
  const std::size_t strands = strand_count(tall.rows, width);
  Matrix sums(strands * width, width);
  parallel_for(strands, [&](std::size_t strand) {
    const std::size_t end = (strand + 1) * tall.rows / strands;
    for (std::size_t begin = strand * tall.rows / strands; begin < end; begin += kProductRows) {
      control.throw_if_cancelled();
      const std::size_t count = std::min(kProductRows, end - begin);
      const RowList rows = read_rows(tall, begin, count);
      kernels::add_gram({rows.data(), count}, width, sums.row(strand * width).data());
    }
  });
  Matrix gram(width, width);
  parallel_for(width, [&](std::size_t row) {
    for (std::size_t strand = 0; strand < strands; ++strand) {
      kernels::add_scaled(sums.row(strand * width + row).data(), 1, width, gram.row(row).data());
    }
  });
  return gram;
}

void rotate(const TallView& tall, const Matrix& factor, Shape shape, const Control& control, RowSink take) {
  const std::vector<Matrix> panels = panels_of(factor, shape);
  parallel_blocks(tall.rows, kProductRows, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    const RowList inputs = read_rows(tall, begin, end - begin);
    const std::span<float> product = thread_scratch(Scratch::kProduct, (end - begin) * factor.columns());
    std::size_t column = 0;
    for (const Matrix& panel : panels) {
      kernels::multiply_rows({inputs.data(), end - begin}, panel.data(), panel.rows(), panel.columns(),
                             list_rows(&product[column], end - begin, factor.columns()).data(),
                             kernels::Write::kReplace);
      column += panel.columns();
    }
    take(begin, product);
  });
}

}  // namespace amble
