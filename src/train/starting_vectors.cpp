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
#include "train/node_tables.h"

namespace amble {
namespace {

bool is_too_large_for_half(float value) {
  return std::abs(value) > 65504;
}

/// Calls `consume` for each vector of the model, or else of the file, with its node or kNoNode.
void for_each_given(const Graph& graph, const Model* model, const std::string& name, const Control& control,
                    absl::FunctionRef<void(NodeIndex, std::span<const float>)> consume) {
  const IdIndex index(graph.ids);
  std::vector<bool> seen(graph.node_count());
  const auto take = [&](std::string_view id, std::span<const float> vector) {
    const NodeIndex node = index.find(id);
    if (node != kNoNode && seen[node])
      throw InputError(fmt::format("{}: two vectors have the id {}. Keep one of them.", name, shown(id)));
    if (node != kNoNode) seen[node] = true;
    consume(node, vector);
  };
  if (model == nullptr) return for_each_vector(name, control, take);
  if (!model->graph || model->graph->ids.size() != model->vectors.rows() ||
      !all_finite(model->vectors.values()))
    throw InputError(name + " must have one vector of finite numbers for each id");
  for (std::size_t row = 0; row < model->vectors.rows(); ++row)
    take(model->graph->ids[row], model->vectors.row(row));
}

}  // namespace

bool has_start(const TrainFiles& files) {
  return files.init || files.init_model != nullptr;
}

std::string start_name(const TrainFiles& files) {
  return files.init.value_or("the starting model");
}

bool has_earlier(const TrainFiles& files) {
  return files.align || files.align_model != nullptr;
}

std::string earlier_name(const TrainFiles& files) {
  return files.align.value_or("the earlier model");
}

Alignment read_earlier_vectors(const Graph& graph, const TrainFiles& files, const Control& control) {
  const std::string name = earlier_name(files);
  std::optional<Alignment> alignment;
  for_each_given(graph, files.align_model, name, control, [&](NodeIndex node, std::span<const float> vector) {
    if (!alignment) alignment.emplace(graph.node_count(), vector.size());
    if (node != kNoNode) alignment->add_target(node, vector);
  });
  if (!alignment) throw InputError(name + " has no vectors");
  const std::size_t needed = alignment->targets_needed(std::ranges::count(linked_nodes(graph), true));
  if (alignment->target_count() >= needed) return std::move(*alignment);
  throw InputError(compose(
      "{} shares too few nodes with this network to be aligned with: {} with a vector, where it takes "
      "{}. Check that they spell their ids alike, or leave out {}",
      name, alignment->target_count(), needed, mention("align")));
}

StartingVectors read_starting_vectors(const Graph& graph, const TrainFiles& files,
                                      absl::FunctionRef<std::vector<VectorPart>(std::size_t)> tables_for,
                                      const Control& control) {
  const std::string path = start_name(files);
  StartingVectors start = {.given = std::vector<bool>(graph.node_count())};
  std::vector<VectorPart> parts;
  std::vector<float> slice;
  std::size_t found = 0;
  for_each_given(graph, files.init_model, path, control, [&](NodeIndex node, std::span<const float> vector) {
    if (parts.empty()) {
      parts = tables_for(vector.size());
      for (const auto& [name, layout] : parts)
        start.tables[name] = Matrix(graph.node_count(), layout.stored_width());
    }
    if (node == kNoNode) return;
    ++found;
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
  if (found == 0)
    throw InputError(compose("{} has none of this network's ids; give another {}", path, mention("init")));
  control.note(fmt::format("{} of {} nodes start from {}", found, graph.node_count(), path));
  return start;
}

}  // namespace amble
