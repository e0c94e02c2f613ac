// Model files and checkpoints. Checksums are ignored, or they would turn nearly every input away.
#include <algorithm>

#include "amble/files.h"
#include "fuzz_file.h"
#include "io/model/model_file.h"
#include "io/model/model_parts.h"

namespace amble {
namespace {

/// Follows every index, so that the sanitizers see one that is out of range.
void follow_indices(const Model& model) {
  const Graph& graph = *model.graph;
  for (NodeIndex node = 0; node < graph.node_count(); ++node) {
    require(is_utf8(graph.ids[node]) && find_not_finite(model.vectors.row(node)) == model.vectors.columns());
    require(graph.type_names.empty() || is_utf8(graph.type_names[graph.type(node)]));
    for (const WordIndex word : graph.texts.of(node)) require(is_utf8(graph.texts.vocabulary[word]));
    for (ArcIndex arc = graph.offsets[node]; arc < graph.offsets[node + 1]; ++arc) {
      require(graph.weight(arc) > 0);
      require(graph.directed || std::ranges::binary_search(graph.neighbours(graph.targets[arc]), node));
      if (graph.relations.empty() || graph.directed) continue;
      require(is_utf8(graph.relations[graph.relations[graph.relation(arc)].inverse].name));
    }
  }
}

void fuzz_model(std::string_view bytes) {
  Model model;
  try {
    const FileKind kind =
        bytes.find("checkpoint") == std::string_view::npos ? FileKind::kModel : FileKind::kCheckpoint;
    const TensorReader reader(RandomAccess::of_memory("input", bytes), kind,
                              TensorReader::Checksums::kIgnore);
    read_parameters(reader);
    read_metadata(reader);
    model = read_model(reader, Keep::kEverything);
  } catch (const InputError&) {
    return;
  }
  follow_indices(model);
  const std::string written = to_bytes(model);
  require(to_bytes(from_bytes(written)) == written);
}

}  // namespace
}  // namespace amble

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  amble::fuzz_model(amble::as_text(data, size));
  return 0;
}
