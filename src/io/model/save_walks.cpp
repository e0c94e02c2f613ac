#include <atomic>

#include "amble/files.h"
#include "amble/validation.h"
#include "base/threads.h"
#include "io/model/formats.h"
#include "io/stream/atomic_file.h"
#include "io/stream/byte_source.h"
#include "io/stream/formulas.h"
#include "io/stream/text_writer.h"

namespace amble {

void save_walks(const Graph& graph, const TrainOptions& options, const std::filesystem::path& path,
                const Control& control) {
  validate(graph, control);
  refuse_ids_with("\t\n\r", graph.ids, path,
                  "tabs and line ends separate the ids of walks. Rename the node.");
  const std::size_t id_bytes = graph.ids.bytes.size() / (graph.ids.size() + 1) + 1;
  // Under any other name, walks are a corpus for other tools, which need the ids as they are.
  const bool for_spreadsheets = content_extension(path) == ".tsv" || content_extension(path) == ".csv";
  std::atomic<std::uint64_t> formulas = 0;
  AtomicFile file(path);
  const auto write = [&](const Walks& walks) {
    const std::size_t row_bytes = id_bytes * walks.nodes.size() / (walks.size() + 1);
    write_rows(file, walks.size(), row_bytes, control, [&](std::size_t index, std::string& text) {
      // Each id costs two cache misses, which overlap only if they are asked for ahead.
      for (const NodeIndex node : walks[index]) __builtin_prefetch(&graph.ids.offsets[node]);
      for (const NodeIndex node : walks[index]) __builtin_prefetch(graph.ids[node].data());
      for (const NodeIndex node : walks[index]) {
        if (for_spreadsheets && needs_apostrophe(graph.ids[node])) {
          text += '\'';
          ++formulas;
        }
        text += graph.ids[node];
        text += '\t';
      }
      if (!walks[index].empty()) text.back() = '\n';
    });
  };
  with_threads(control, [&] { walk(graph, options, control, write); });
  file.commit();
  note_formulas(file, formulas, control);
}

}  // namespace amble
