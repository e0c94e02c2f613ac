#include "train/training_memory.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/compose.h"
#include "base/memory.h"

namespace amble {
namespace {

std::uint64_t training_bytes(const Graph& graph, const Choice& choice, std::uint64_t tables,
                             Destination destination, Collective* ranks) {
  std::uint64_t held = 0;
  std::uint64_t whole = 0;
  for (const VectorPart& part : vector_parts(choice, ranks)) {
    held += part.layout.stored_width();
    whole += kernels::padded_width(part.layout.dimensions);
  }
  const std::uint64_t vectors = row_bytes(graph.node_count(), choice.options);
  const std::uint64_t table = held * graph.node_count() * sizeof(float);
  const std::uint64_t whole_tables = choice.method.slices ? tables / held * whole : tables;
  const std::uint64_t samplers =
      (graph.weights.empty() ? 0 : 8 * graph.arc_count()) + 32ULL * graph.node_count();

  const auto steps = static_cast<std::uint64_t>(choice.options.smooth.value_or(0));
  const std::uint64_t smoothing = table * (std::clamp<std::uint64_t>(steps, 1, 3) - 1);
  if (destination.keep == Keep::kEverything)
    return samplers + smoothing + (destination.in_memory ? whole_tables + vectors : tables);
  // Vectors that need no smoothing take the table's place.
  const std::uint64_t finished = !destination.in_memory ? table : vectors + (steps > 0 ? table : 0);
  return samplers + std::max(tables, smoothing + finished);
}

Message remedies(const Choice& choice, const Collective* ranks) {
  const Message half = mention("precision", "half");
  if (!choice.method.slices) {
    return compose("try fewer {}, or {}, which can use {} and several machines through MPI",
                   mention("dimensions"), mention("method", "deepwalk"), half);
  }
  return compose("try {}fewer {}, or {}", choice.options.precision == "half" ? Message() : half + ", ",
                 mention("dimensions"), ranks == nullptr ? "several machines through MPI" : "more machines");
}

}  // namespace

void require_training_memory(const Graph& graph, const Choice& choice, std::uint64_t tables,
                             Destination destination, Collective* ranks) {
  require_shared_memory(
      training_bytes(graph, choice, tables, destination, ranks),
      fmt::format("{} with {} dimensions", choice.method.name, choice.options.dimensions.value()),
      remedies(choice, ranks), ranks);
}

}  // namespace amble
