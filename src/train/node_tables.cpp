#include "train/node_tables.h"

#include <algorithm>
#include <cmath>

#include "base/threads.h"
#include "kernels/dense.h"

namespace amble {

std::vector<bool> linked_nodes(const Graph& graph) {
  std::vector<bool> linked(graph.node_count());
  for (NodeIndex node = 0; node < graph.node_count(); ++node) linked[node] = graph.degree(node) > 0;
  if (graph.directed) {
    for (const NodeIndex target : graph.targets) linked[target] = true;
  }
  return linked;
}

Matrix& node_table(Run& run, const std::string& name, std::size_t dimensions,
                   const std::vector<bool>& trained) {
  const RowLayout layout = run.layout(dimensions);
  const Random streams = run.random(name);
  const float spread = 2 / static_cast<float>(dimensions);
  StartingVectors* start = run.start();
  auto& tables = run.state().parameters.tables;
  const bool is_new = !tables.contains(name);
  if (is_new && start != nullptr) tables[name] = std::move(start->tables.at(name));
  Matrix& table = run.table(name, trained.size(), layout);
  if (!is_new) return table;
  parallel_blocks(table.rows(), 4096, [&](std::size_t begin, std::size_t end) {
    std::vector<float> values(layout.width());
    for (std::size_t node = begin; node < end; ++node) {
      if (!trained[node] || (start != nullptr && start->given[node])) continue;
      Random random = streams.stream(node);
      random.skip(layout.first);
      for (float& value : std::span(values).first(layout.count)) value = (random.unit() - 0.5F) * spread;
      layout.write(values, table.row(node));
    }
  });
  return table;
}

Matrix& zero_table(Run& run, const std::string& name, std::size_t rows, const RowLayout& layout) {
  return run.table(name, rows, layout, [](Matrix& table) {
    constexpr std::size_t kHugePageFloats = 1U << 19U;
    parallel_blocks(table.size(), kHugePageFloats, [&](std::size_t begin, std::size_t end) {
      std::fill(table.data() + begin, table.data() + end, 0.0F);
    });
  });
}

void set_unit_lengths(Run& run, Matrix& table, const RowLayout& layout) {
  constexpr std::size_t kRowsInMessage = 65536;
  for (std::size_t first = 0; first < table.rows(); first += kRowsInMessage) {
    const std::size_t rows = std::min(kRowsInMessage, table.rows() - first);
    const auto for_each_row = [&](absl::FunctionRef<void(std::size_t, std::span<float>)> visit) {
      parallel_blocks(rows, 512, [&](std::size_t begin, std::size_t end) {
        std::vector<float> values(layout.width());
        for (std::size_t row = begin; row < end; ++row) {
          layout.read(table.row(first + row), values);
          visit(row, values);
        }
      });
    };
    std::vector<float> squares(rows);
    for_each_row([&](std::size_t row, std::span<float> values) {
      squares[row] = kernels::dot(values.data(), values.data(), values.size());
    });
    squares = exchanged(run.collective(), squares);
    for_each_row([&](std::size_t row, std::span<float> values) {
      float square = 0;
      for (std::size_t at = row; at < squares.size(); at += rows) square += squares[at];
      const float scale = square > 0 ? 1 / std::sqrt(square) : 0;
      for (float& value : values) value *= scale;
      layout.write(values, table.row(first + row));
    });
  }
}

}  // namespace amble
