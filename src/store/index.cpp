#include "store/index.h"

#include <tuple>
#include <utility>

#include "io/graph/sides.h"
#include "io/model/model_file.h"
#include "io/model/packing.h"
#include "predict/signals.h"
#include "search/vector_codes.h"

namespace amble {
namespace {

constexpr const char* kLayoutKey = "index";
/// To be raised with any change to the index's tensors or to what they mean.
constexpr const char* kLayout = "1";
constexpr const char* kCodesTensor = "index.codes";
constexpr const char* kOverviewTensor = "index.overview";

struct Packed {
  std::string overview;
  std::string schema;
};

}  // namespace

// Outside the unnamed namespace, since pack() looks for them in that of their arguments.
static auto fields_of(NamedCount& own) {
  return std::tie(own.name, own.count);
}

static auto fields_of(FeatureSummary& own) {
  return std::tie(own.nodes, own.columns, own.gaps, own.names, own.text_model);
}

static auto fields_of(Overview& own) {
  Summary& summary = own.summary;
  return std::tie(summary.nodes, summary.links, summary.self_loops, summary.isolated_nodes, summary.directed,
                  summary.weighted, summary.types, summary.relations, summary.nodes_with_text, summary.words,
                  summary.distinct_words, summary.features, own.id_prefixes);
}

bool is_worth_indexing(const Graph& graph, const RowSource& vectors) {
  return vectors.rows * vectors.columns * sizeof(float) + graph.arc_count() * sizeof(NodeIndex) >=
         kLargeModelBytes;
}

std::function<void(TensorWriter&)> index_of(const Graph& graph, const RowSource& vectors,
                                            std::shared_ptr<const LinkEvidence> evidence) {
  const auto packed = std::make_shared<Packed>();
  pack(Overview{summarize(graph), Sides(graph).names()}, packed->overview);
  const RowCoder coder = {code_width(vectors.columns), encode_vectors};
  return [packed, coder, evidence = std::move(evidence)](TensorWriter& writer) {
    writer.set(kLayoutKey, kLayout);
    writer.add(kOverviewTensor, packed->overview);
    writer.add_codes(kCodesTensor, kVectorsTensor, coder);
    if (!evidence) return;
    evidence->links.add_to(writer);
    evidence->schema.add_to(writer, packed->schema);
  };
}

bool has_index(const TensorReader& reader) {
  return reader.version() >= 2 && reader.has(kLayoutKey) && reader.get(kLayoutKey) == kLayout;
}

Overview Overview::read(const TensorReader& reader) {
  return PackedReader(reader, kOverviewTensor).next<Overview>();
}

StoredArray<char> open_codes(const TensorReader& reader) {
  StoredArray<char> codes = reader.open<char>(kCodesTensor, 2);
  const Shape& vectors = reader.shape_of(kVectorsTensor);
  if (codes.shape != Shape{vectors[0], code_width(vectors[1])})
    throw reader.damaged("its index does not fit its vectors");
  return codes;
}

}  // namespace amble
