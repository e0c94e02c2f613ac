#include "train/training_memory.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/compose.h"
#include "base/memory.h"
#include "base/threads.h"
#include "linalg/alignment.h"
#include "linalg/standardiser.h"
#include "predict/fit.h"
#include "train/starting_vectors.h"

namespace amble {
namespace {

// What no estimate names: short lists, and arrays rounded up to huge pages.
constexpr std::uint64_t kSundries = std::uint64_t{8} << 20U;

std::uint64_t vector_table_bytes(const Graph& graph, const Choice& choice, const Collective* ranks) {
  std::uint64_t bytes = 0;
  for (const VectorPart& part : vector_parts(choice, ranks))
    bytes += table_bytes(graph.node_count(), part.layout);
  return bytes;
}

// Rows leave the tables in blocks, and a writer of text keeps two rounds of pieces of up to a megabyte.
std::uint64_t output_bytes(const Graph& graph, const TrainOptions& options, Destination destination) {
  constexpr std::uint64_t kTextPerNumber = 24;
  const std::uint64_t dimensions = count(options.dimensions);
  const std::uint64_t rows = std::min<std::uint64_t>(graph.node_count(), 2 * rows_in_block(dimensions));
  const std::uint64_t blocks = (options.smooth > 0 ? 4 : 2) * table_bytes(rows, {dimensions});
  if (destination.in_memory || destination.keep == Keep::kEverything) return blocks;
  const std::uint64_t pieces = 2 * std::min<std::uint64_t>(4 * worker_count(), 64);
  return blocks + std::min(pieces << 20U, kTextPerNumber * graph.node_count() * dimensions);
}

std::uint64_t smoothing_bytes(const Graph& graph, const Choice& choice, std::uint64_t table) {
  const auto steps = static_cast<std::uint64_t>(choice.options.smooth.value_or(0));
  if (steps == 0) return 0;
  const bool balanced = choice.method.smooths_by_relation || choice.options.walk_by == "relation";
  const std::size_t kinds = std::max<std::size_t>(graph.type_names.size(), 1);
  return table * (std::min<std::uint64_t>(steps, 3) - 1) + 8ULL * graph.node_count() +
         (balanced ? sizeof(float) * graph.arc_count() : 0) +
         2 * Standardiser::bytes(kinds, count(choice.options.dimensions), graph.node_count());
}

// The most from the end of training on.
struct Finishing {
  std::uint64_t mapped;
  /// The part that is given back as it is copied.
  std::uint64_t released;
};

// `table` is the part of the `kept` bytes that is the vectors' own table.
Finishing finishing_bytes(const Graph& graph, const Choice& choice, std::uint64_t kept, std::uint64_t table,
                          Destination destination) {
  const TrainOptions& options = choice.options;
  const bool everything = destination.keep == Keep::kEverything;
  const std::uint64_t bytes = kept + smoothing_bytes(graph, choice, table) +
                              output_bytes(graph, options, destination) +
                              (everything ? fit_filter_bytes(graph) : 0);
  if (!destination.in_memory) return {bytes, 0};
  const std::uint64_t with_vectors = bytes + table_bytes(graph.node_count(), {count(options.dimensions)});
  // Vectors that need no smoothing take the place of a table that the model has no use for.
  if (options.smooth.value_or(0) == 0 && (!everything || choice.method.plan != nullptr))
    return {with_vectors, table};
  if (everything && options.precision == "half") return {with_vectors + 2 * kept, kept};
  return {with_vectors, 0};
}

Message remedies(const Choice& choice, const Collective* ranks) {
  const Message half = mention("precision", "half");
  if (choice.options.task == "links")
    return compose("try fewer {}, or leave out {}", mention("dimensions"), mention("task", "links"));
  if (!choice.method.slices) {
    return compose("try fewer {}, or {}, which can use {} and several machines through MPI",
                   mention("dimensions"), mention("method", "deepwalk"), half);
  }
  // A plan works in 16 bits anyway.
  const bool halved = choice.options.precision == "half" || choice.method.plan != nullptr;
  return compose("try {}fewer {}, or {}", halved ? Message() : half + ", ", mention("dimensions"),
                 ranks == nullptr ? "several machines through MPI" : "more machines");
}

}  // namespace

void require_training_memory(const Graph& graph, const Choice& choice, const Job& job,
                             const TrainFiles& files, Destination destination, Collective* ranks) {
  const std::size_t dimensions = count(choice.options.dimensions);
  const std::uint64_t table = vector_table_bytes(graph, choice, ranks);
  std::uint64_t training = job.bytes;
  const bool streams = job.rows && !needs_table(choice.options, files);
  if (job.rows && !streams) training = std::max(training, job.kept + table);
  const std::uint64_t kept = streams                                             ? job.kept
                             : job.rows || destination.keep != Keep::kEverything ? table
                                                                                 : std::max(job.kept, table);
  Finishing finishing = finishing_bytes(graph, choice, kept, streams ? 0 : table, destination);
  // Starting vectors become the method's table, unless a checkpoint has that, or they guide a plan, whose
  // result is then turned towards them.
  const std::uint64_t aligning = Alignment::bytes(graph.node_count(), dimensions);
  if (has_start(files) && (choice.method.plan != nullptr || files.resume)) training += table;
  if (has_start(files) && files.resume) finishing.mapped += table;
  if (has_earlier(files) || (has_start(files) && choice.method.plan != nullptr)) {
    training += aligning;
    finishing.mapped += aligning;
  }
  const std::uint64_t resident = std::max(training, finishing.mapped - finishing.released);
  require_shared_memory(resident + kSundries,
                        fmt::format("{} with {} dimensions", choice.method.name, dimensions),
                        remedies(choice, ranks), ranks, std::max(resident, finishing.mapped) - resident);
}

}  // namespace amble
