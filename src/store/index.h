#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "amble/summary.h"
#include "io/model/tensor_writer.h"

// A large model's index: what a question would otherwise work out from the whole model, saved beside it.

namespace amble {

struct LinkEvidence;

/// A model with fewer bytes of vectors and links is read whole in a few milliseconds.
inline constexpr std::uint64_t kLargeModelBytes = std::uint64_t{16} << 20U;

bool is_worth_indexing(const Graph& graph, const RowSource& vectors);

/// For ModelRows::add_index. `evidence` is evidence_of(graph), and the graph must outlive the result.
std::function<void(TensorWriter&)> index_of(const Graph& graph, const RowSource& vectors,
                                            std::shared_ptr<const LinkEvidence> evidence);

/// False also for an index of another layout than this release's.
bool has_index(const TensorReader& reader);

/// What the index says of the network as a whole.
struct Overview {
  Summary summary;
  /// The types, that of the sources first, if every id starts with one.
  std::vector<std::string> id_prefixes;

  static Overview read(const TensorReader& reader);
};

/// Those of vector_codes.h.
StoredArray<char> open_codes(const TensorReader& reader);

}  // namespace amble
