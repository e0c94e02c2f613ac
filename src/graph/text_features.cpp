#include "graph/text_features.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <numeric>

#include "amble/error.h"
#include "amble/text_model.h"
#include "base/compose.h"
#include "base/memory.h"
#include "base/reported_loop.h"
#include "base/threads.h"
#include "graph/features.h"
#include "graph/id_index.h"
#include "graph/words.h"

namespace amble {
namespace {

TextEncoder& text_encoder() {
  static TextEncoder encoder;
  return encoder;
}

void require_encoder(const std::string& model) {
  if (text_encoder()) return;
  throw InputError(fmt::format(
      "the text model {} needs amble's Python package with the extra 'text'. In amble's source folder, run "
      "pip install '.[text]', and use the amble command that it installs.",
      model));
}

// The name by which a model can be found again from any working directory.
std::string usable_text_model(const std::string& name) {
  if (name.empty()) throw InputError(mention("text_model") + " needs a model's name or folder");
  require_encoder(name);
  std::error_code not_a_folder;
  return std::filesystem::is_directory(name, not_a_folder) ? std::filesystem::canonical(name).string() : name;
}

struct DistinctTexts {
  IdIndex texts;
  /// kNoNode for a node without one.
  std::vector<NodeIndex> of_node;
};

DistinctTexts distinct_texts(const StringList& texts, std::span<const NodeIndex> nodes,
                             NodeIndex node_count) {
  DistinctTexts distinct = {.of_node = std::vector<NodeIndex>(node_count, kNoNode)};
  const std::vector<std::size_t> order = ordered_texts(texts, nodes);
  for (std::size_t at = 0; at < order.size();) {
    const NodeIndex node = nodes[order[at]];
    std::string joined;
    for (; at < order.size() && nodes[order[at]] == node; ++at) joined.append(texts[order[at]]).append("\n");
    absl::StripAsciiWhitespace(&joined);
    if (!joined.empty()) distinct.of_node[node] = distinct.texts.add(joined);
  }
  return distinct;
}

}  // namespace

std::vector<Option> options_of(TextOptions& options) {
  return {{options.text_model, "text_model",
           "A sentence model, on Hugging Face or in a folder, that makes features of the texts"}};
}

void set_text_encoder(TextEncoder encoder) {
  text_encoder() = std::move(encoder);
}

const Features* find_text_features(const Graph& graph) {
  const auto found =
      std::ranges::find_if(graph.features, [](const Features& block) { return !block.text_model.empty(); });
  return found == graph.features.end() ? nullptr : &*found;
}

void require_same_text_model(const Graph& known, const Graph& change) {
  const Features* trained = find_text_features(known);
  const Features* given = find_text_features(change);
  if (given == nullptr && (trained == nullptr || change.texts.empty())) return;
  if (trained == nullptr)
    throw InputError("the model was trained with no text model; leave out " + mention("text_model"));
  if (given != nullptr && given->text_model == trained->text_model) return;
  throw InputError(compose("the model was trained with {}; read the new texts with that too",
                           mention("text_model", trained->text_model)));
}

FeatureSource encoded_texts(const std::string& model) {
  FeatureMatrix matrix;
  matrix.name = matrix.rows.text_model = usable_text_model(model);
  return {std::move(matrix)};
}

std::string take_text_model(FeatureInputs& features) {
  std::string model;
  std::erase_if(features.sources, [&](const FeatureSource& source) {
    const auto* matrix = std::get_if<FeatureMatrix>(&source.data);
    if (matrix == nullptr || matrix->rows.text_model.empty() || !matrix->rows.columns.empty()) return false;
    if (!model.empty()) throw InputError("the texts can have only one text model");
    model = matrix->rows.text_model;
    return true;
  });
  return model;
}

Matrix encode_texts(const std::string& model, const StringList& texts, const Control& control) {
  require_encoder(model);
  Matrix vectors;
  std::size_t done = 0;
  StageMeter meter({"encoding", "texts", 0, texts.size()}, control);
  text_encoder()(model, texts, worker_count(), [&](std::size_t index, std::span<const float> vector) {
    control.throw_if_cancelled();
    if (done == 0) {
      // With room for the features that they become, so that a refusal comes before the work.
      require_memory(texts.size() * vector.size() * (sizeof(float) + kBytesPerEntry), "the texts' vectors");
      vectors = Matrix(texts.size(), vector.size());
    }
    if (index >= vectors.rows() || vector.size() != vectors.columns())
      throw Error(fmt::format("the text model {} gave vectors that do not match the texts", model));
    std::ranges::copy(vector, vectors.row(index).begin());
    meter.reach(++done);
  });
  if (done != texts.size()) throw Error(fmt::format("the text model {} left texts out", model));
  meter.finish();
  return vectors;
}

Features text_features(const std::string& model, const StringList& texts, std::span<const NodeIndex> nodes,
                       NodeIndex node_count, const Control& control) {
  const DistinctTexts distinct = distinct_texts(texts, nodes, node_count);
  if (distinct.texts.size() == 0) {
    throw InputError(compose("no node has text for {} to encode; give a node table with a text column",
                             mention("text_model")));
  }
  const Matrix vectors = encode_texts(model, distinct.texts.ids(), control);
  FeatureMatrix matrix = empty_matrix("the texts' vectors", vectors.columns());
  const std::uint64_t entries =
      (node_count - std::ranges::count(distinct.of_node, kNoNode)) * vectors.columns();
  require_memory(entries * kBytesPerEntry, matrix.name);
  matrix.rows.indices.reserve(entries);
  matrix.rows.values.reserve(entries);
  for (const NodeIndex text : distinct.of_node)
    text == kNoNode ? end_row(matrix.rows, false) : add_dense_rows(matrix, vectors.row(text));
  matrix.rows.text_model = model;
  return std::move(matrix.rows);
}

FeatureMatrix text_features(const std::string& model, const StringList& texts, const Control& control) {
  std::vector<NodeIndex> nodes(texts.size());
  std::iota(nodes.begin(), nodes.end(), 0);
  FeatureMatrix matrix = {"the texts' vectors"};
  with_threads(control, [&] {
    matrix.rows =
        text_features(usable_text_model(model), texts, nodes, static_cast<NodeIndex>(nodes.size()), control);
  });
  return matrix;
}

}  // namespace amble
