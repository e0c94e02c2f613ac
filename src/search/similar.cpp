#include "search/similar.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "amble/error.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/id_lookup.h"
#include "graph/text_features.h"
#include "graph/words.h"
#include "model/requirements.h"
#include "model/word_vectors.h"
#include "search/nearest.h"
#include "search/panels.h"
#include "search/sentence_query.h"

namespace amble {

struct SearchCopy {
  std::size_t rows;
  std::size_t columns;
  std::vector<NodeIndex> candidates;
  Panels panels;
};

namespace {

std::vector<NodeIndex> candidates_of(const Graph& graph, const Matrix& vectors,
                                     std::optional<TypeIndex> type) {
  std::vector<NodeIndex> candidates = all_nodes(graph);
  std::erase_if(candidates, [&](NodeIndex node) {
    return (type && graph.type(node) != *type) || is_zero(vectors.row(node));
  });
  return candidates;
}

/// `query_nodes` has the node of each query, which is left out of its own result.
std::vector<std::vector<Neighbour>> answer(const Searched& searched, std::span<const float* const> queries,
                                           std::span<const NodeIndex> query_nodes,
                                           const SimilarOptions& options, const Control& control) {
  const NodeVectors& vectors = searched.vectors;
  const SearchCopy* copy = searched.copy;
  if (copy != nullptr && (copy->rows != vectors.rows() || copy->columns != vectors.columns())) {
    throw InputError("the search copy is of another model");
  }
  const std::optional<TypeIndex> type = type_named(searched.graph, options.type);
  std::vector<std::vector<Neighbour>> results(queries.size());
  const auto allows = [&](std::size_t query, NodeIndex node) {
    return node != query_nodes[query] && (!type || searched.graph.type(node) == *type);
  };
  const auto keep = [&](std::size_t query, std::vector<Neighbour> nearest) {
    // Rounding can carry a cosine past 1.
    for (Neighbour& neighbour : nearest) neighbour.score = std::clamp(neighbour.score, -1.0F, 1.0F);
    results[query] = std::move(nearest);
  };
  const auto k = static_cast<std::size_t>(checked(options).k);
  with_threads(control, [&] {
    if (vectors.search_file(queries, k, allows, options.exact, control, keep)) return;
    const bool copied = copy != nullptr && !type;
    const std::vector<NodeIndex> own =
        copied ? std::vector<NodeIndex>() : candidates_of(searched.graph, vectors.matrix(), type);
    find_nearest({vectors.matrix(), copied ? copy->candidates : own, queries, k, allows,
                  copied ? &copy->panels : nullptr},
                 options.exact, control, keep);
  });
  return results;
}

std::vector<WordIndex> known_words(const Texts& texts, std::string_view text, const Control& control) {
  if (texts.empty()) {
    throw InputError("this model has no text to search by. Train it with a text column in " +
                     mention("nodes") + ", and save it as .amble.");
  }
  StringList typed;
  WordSplitter().split(text, [&](std::string_view word) { typed.push_back(word); });
  if (typed.empty()) throw InputError(fmt::format("there are no words in {}", shown(text)));
  std::vector<WordIndex> words = positions_in(texts.vocabulary, typed);
  std::vector<std::string> unknown;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (words[index] == kNoNode) unknown.emplace_back(typed[index]);
  }
  std::erase(words, kNoNode);
  if (words.empty()) {
    throw InputError(fmt::format("no node's text has any of the words {}.{}", listed(unknown),
                                 suggestions_for(unknown.front(), texts.vocabulary)));
  }
  if (!unknown.empty()) control.note(fmt::format("No node's text has {}", listed(unknown)));
  return words;
}

}  // namespace

std::vector<Option> options_of(SimilarOptions& options) {
  return {{options.k, "k", "How many nodes to list for each", {1, kNoNode}},
          {options.type, "type", "List only nodes of this type"},
          {options.exact, "exact",
           "Whether to scan every node; by default thousands of queries to a large model use an index"}};
}

std::shared_ptr<const SearchCopy> make_search_copy(const Model& model, const Control& control) {
  const Matrix& vectors = model.vectors;
  const std::vector<NodeIndex> candidates = candidates_of(*model.graph, vectors, std::nullopt);
  std::shared_ptr<const SearchCopy> copy;
  with_threads(control, [&] {
    copy = std::make_shared<SearchCopy>(
        SearchCopy{vectors.rows(), vectors.columns(), candidates, Panels::of(vectors, candidates)});
  });
  return copy;
}

std::vector<std::vector<Neighbour>> nearest_to_nodes(const Searched& searched,
                                                     std::span<const NodeIndex> nodes,
                                                     const SimilarOptions& options, const Control& control) {
  std::vector<const float*> queries;
  std::size_t zeros = 0;
  for (const NodeIndex node : nodes) {
    check_node(searched.graph, node);
    const std::span<const float> vector = searched.vectors.row(node);
    queries.push_back(vector.data());
    if (is_zero(vector) && zeros++ == 0) {
      control.note(fmt::format(
          "Nothing is listed for {}: its vector is zero, as for any node that neither links nor content tie "
          "to the others.",
          shown(searched.graph.ids[node])));
    }
  }
  return answer(searched, queries, nodes, options, control);
}

std::vector<Neighbour> nearest_to_vector(const Searched& searched, std::span<const float> vector,
                                         const SimilarOptions& options, const Control& control) {
  if (vector.size() != searched.vectors.columns()) {
    throw InputError(fmt::format("the vector's length is {}, and that of the model's vectors is {}",
                                 vector.size(), searched.vectors.columns()));
  }
  const auto bad = std::ranges::find_if_not(vector, [](float value) { return std::isfinite(value); });
  if (bad != vector.end()) {
    throw InputError(fmt::format("number {} of the vector is {}; each must be finite as a 32-bit float",
                                 bad - vector.begin() + 1, *bad));
  }
  if (is_zero(vector)) throw InputError("the vector is zero, and so has no direction to search in");
  return answer(searched, std::array{vector.data()}, std::array{kNoNode}, options, control)[0];
}

std::vector<std::vector<Neighbour>> similar(const Model& model, std::span<const NodeIndex> nodes,
                                            const SimilarOptions& options, const Control& control,
                                            const SearchCopy* copy) {
  return nearest_to_nodes({*model.graph, NodeVectors(model.vectors), copy}, nodes, options, control);
}

std::vector<Neighbour> similar_to_vector(const Model& model, std::span<const float> vector,
                                         const SimilarOptions& options, const Control& control,
                                         const SearchCopy* copy) {
  return nearest_to_vector({*model.graph, NodeVectors(model.vectors), copy}, vector, options, control);
}

std::vector<Neighbour> similar_to_text(const Model& model, std::string_view text,
                                       const SimilarOptions& options, const Control& control) {
  std::vector<float> query(model.vectors.columns());
  with_threads(control, [&] {
    if (const Features* sentences = find_text_features(*model.graph)) {
      query = sentence_query(model, *sentences, text, control);
      return;
    }
    const std::vector<WordIndex> words = known_words(model.graph->texts, text, control);
    const WordVectors vectors(model.graph->texts, model.vectors, words);
    if (!vectors.place(words, vectors.spread(), kNoNode, query)) {
      throw InputError(fmt::format("no node with a vector has any of the words in {}", shown(text)));
    }
  });
  return answer({*model.graph, NodeVectors(model.vectors)}, std::array<const float*, 1>{query.data()},
                std::array{kNoNode}, options, control)[0];
}

}  // namespace amble
