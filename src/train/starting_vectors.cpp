#include "train/starting_vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "amble/error.h"
#include "base/compose.h"
#include "base/shown.h"
#include "graph/id_index.h"
#include "io/model/load.h"
#include "io/stream/bytes.h"

namespace amble {
namespace {

bool is_too_large_for_half(float value) {
  return std::abs(value) > 65504;
}

void for_each_start(const TrainFiles& files, const Control& control, const VectorConsumer& consume) {
  if (files.init_model == nullptr) return for_each_vector(files.init.value(), control, consume);
  const Model& model = *files.init_model;
  if (!model.graph || model.graph->ids.size() != model.vectors.rows() || !all_finite(model.vectors.values()))
    throw InputError(start_name(files) + " must have one vector of finite numbers for each id");
  for (std::size_t row = 0; row < model.vectors.rows(); ++row)
    consume(model.graph->ids[row], model.vectors.row(row));
}

}  // namespace

bool has_start(const TrainFiles& files) {
  return files.init || files.init_model != nullptr;
}

std::string start_name(const TrainFiles& files) {
  return files.init.value_or("the starting model");
}

StartingVectors read_starting_vectors(const Graph& graph, const TrainFiles& files,
                                      absl::FunctionRef<std::vector<VectorPart>(std::size_t)> tables_for,
                                      const Control& control) {
  const std::string path = start_name(files);
  const IdIndex index(graph.ids);
  StartingVectors start = {.given = std::vector<bool>(graph.node_count())};
  std::vector<VectorPart> parts;
  std::vector<float> slice;
  std::vector<bool> seen(graph.node_count());
  for_each_start(files, control, [&](std::string_view id, std::span<const float> vector) {
    if (parts.empty()) {
      parts = tables_for(vector.size());
      for (const auto& [name, layout] : parts)
        start.tables[name] = Matrix(graph.node_count(), layout.stored_width());
    }
    const NodeIndex node = index.find(id);
    if (node == kNoNode) return;
    if (seen[node])
      throw InputError(fmt::format("{}: two vectors have the id {}. Keep one of them.", path, shown(id)));
    seen[node] = true;
    start.given[node] = !is_zero(vector);
    start.fingerprint += keyed_hash(bytes_of(vector), node);
    if (parts.front().layout.precision == Precision::kHalf &&
        std::ranges::any_of(vector, is_too_large_for_half))
      throw InputError(
          compose("{} has numbers too large for 16 bits; leave out {}", path, mention("precision", "half")));
    for (const auto& [name, layout] : parts) {
      slice.assign(layout.width(), 0);
      std::ranges::copy(vector.subspan(layout.first, layout.count), slice.begin());
      layout.write(slice, start.tables[name].row(node));
      vector = vector.subspan(layout.dimensions);
    }
  });
  const auto found = std::count(seen.begin(), seen.end(), true);
  if (found == 0)
    throw InputError(compose("{} has none of this network's ids; give another {}", path, mention("init")));
  control.note(fmt::format("{} of {} nodes start from {}", found, graph.node_count(), path));
  return start;
}

}  // namespace amble
