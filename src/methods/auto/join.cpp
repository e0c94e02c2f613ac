#include <algorithm>

#include "base/row_source.h"
#include "base/threads.h"
#include "linalg/alignment.h"
#include "linalg/normalise.h"
#include "linalg/pca.h"
#include "methods/auto/parts.h"

namespace amble {
namespace {

// One node's weighted rows side by side, and then zeros.
void read_joined(const std::vector<Part>& parts, std::size_t node, std::span<float> joined) {
  auto to = joined.begin();
  for (const Part& part : parts) {
    const std::span<float> row = thread_scratch(Scratch::kRow, part.rows.columns());
    part.rows.read(node, row);
    const auto weight = static_cast<float>(part.shape.weight);
    to = std::ranges::transform(row.first(part.shape.dimensions), to, [weight](float value) {
           return weight * value;
         }).out;
  }
  std::fill(to, joined.end(), 0.0F);
}

}  // namespace

Matrix join(const std::vector<Part>& parts, const RowLayout& layout, const Control& control) {
  const std::size_t nodes = parts.front().rows.rows();
  std::size_t dimensions = 0;
  for (const Part& part : parts) dimensions += part.shape.dimensions;
  Matrix table(nodes, layout.stored_width());
  const auto store = [&](std::size_t node, std::span<float> row) {
    normalise(row);
    layout.write(row, table.row(node));
  };
  if (dimensions <= layout.dimensions) {
    parallel_blocks(nodes, rows_in_task(layout.width()), [&](std::size_t begin, std::size_t end) {
      const std::span<float> row = thread_scratch(Scratch::kOperand, layout.width());
      for (std::size_t node = begin; node < end; ++node) {
        read_joined(parts, node, row);
        store(node, row);
      }
    });
    return table;
  }
  const std::size_t width = kernels::padded_width(dimensions);
  const TallView joined = {nodes, width, [&](std::size_t first, std::span<float> rows) {
                             for (std::size_t row = 0; row < rows.size() / width; ++row)
                               read_joined(parts, first + row, rows.subspan(row * width, width));
                           }};
  rotate(joined, principal_axes(joined, layout.dimensions, 1, control), Shape::kFull, control,
         [&](std::size_t first, std::span<float> rows) {
           for (std::size_t row = 0; row < rows.size() / layout.width(); ++row)
             store(first + row, rows.subspan(row * layout.width(), layout.width()));
         });
  return table;
}

TallView view_of(const Matrix& table, const RowLayout& layout) {
  const std::size_t width = layout.width();
  return {table.rows(), width, [&table, layout, width](std::size_t first, std::span<float> rows) {
            for (std::size_t row = 0; row < rows.size() / width; ++row)
              layout.read(table.row(first + row), rows.subspan(row * width, width));
          }};
}

void align(Matrix& table, const TallView& given, const RowLayout& layout, const Control& control) {
  const TallView own = view_of(table, layout);
  const std::size_t columns = layout.dimensions;
  std::vector<float> row(own.columns);
  Alignment alignment(own.rows, columns);
  for (std::size_t node = 0; node < own.rows; ++node) {
    given.read(node, row);
    alignment.add_target(node, std::span(row).first(columns));
  }
  std::vector<float> block;
  const RowSource source = {own.rows, columns, [&](std::size_t begin, std::size_t end) {
                              block.resize((end - begin) * columns);
                              for (std::size_t node = begin; node < end; ++node) {
                                own.read(node, row);
                                std::copy_n(row.begin(), columns, &block[(node - begin) * columns]);
                              }
                              return std::span<const float>(block);
                            }};
  alignment.fit(source, control);
  alignment.turned(source, control).for_each_block([&](std::size_t first, std::span<const float> turned) {
    for (std::size_t at = 0; at < turned.size() / columns; ++at) {
      std::ranges::copy(turned.subspan(at * columns, columns), row.begin());
      layout.write(row, table.row(first + at));
    }
  });
}

}  // namespace amble
