#include "search/sentence_query.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <string>

#include "amble/error.h"
#include "amble/search.h"
#include "base/shown.h"
#include "base/threads.h"
#include "graph/text_features.h"

namespace amble {
namespace {

// Enough texts that one odd node does not decide, and few enough that a rare subject is not outvoted.
constexpr std::size_t kMatches = 10;

// The nodes with a text and a vector, best first, as far as the one after the last that counts.
std::vector<Neighbour> best_matches(const Model& model, const Features& sentences,
                                    std::span<const float> meaning) {
  std::vector<Neighbour> matches;
  for (NodeIndex node = 0; node < model.graph->node_count(); ++node) {
    if (sentences.held[node] != 0 && !is_zero(model.vectors.row(node))) matches.push_back({node});
  }
  parallel_blocks(matches.size(), 1024, [&](std::size_t begin, std::size_t end) {
    for (auto& [node, score] : std::span(matches).subspan(begin, end - begin)) {
      for (std::uint64_t at = sentences.offsets[node]; at < sentences.offsets[node + 1]; ++at)
        score += sentences.values[at] * meaning[sentences.indices[at]];
    }
  });
  std::erase_if(matches, [](const Neighbour& match) { return std::isnan(match.score); });
  const std::size_t kept = std::min(kMatches + 1, matches.size());
  std::partial_sort(matches.begin(), matches.begin() + static_cast<std::ptrdiff_t>(kept), matches.end(),
                    [](const Neighbour& one, const Neighbour& other) {
                      return one.score != other.score ? one.score > other.score : one.node < other.node;
                    });
  matches.resize(kept);
  return matches;
}

}  // namespace

std::vector<float> sentence_query(const Model& model, const Features& sentences, std::string_view text,
                                  const Control& control) {
  std::string typed(text);
  absl::StripAsciiWhitespace(&typed);
  if (typed.empty()) throw InputError(fmt::format("there are no words in {}", shown(text)));
  StringList texts;
  texts.push_back(typed);
  const Matrix meaning = encode_texts(sentences.text_model, texts, {.cancelled = control.cancelled});
  if (meaning.columns() != sentences.columns.size()) {
    throw InputError(fmt::format("the text model {} has changed since training. Put it back, or train again.",
                                 sentences.text_model));
  }
  const std::vector<Neighbour> matches = best_matches(model, sentences, meaning.row(0));
  if (matches.empty()) throw InputError("no node with a vector has text");
  std::vector<float> query(model.vectors.columns());
  for (const auto& [node, score] : matches) {
    // Models differ in the range of their cosines, so a match weighs by its lead over the last. Where all
    // tie, they weigh the same.
    const float lead = score - matches.back().score + 1e-6F;
    const std::span<const float> vector = model.vectors.row(node);
    const float length = std::sqrt(std::inner_product(vector.begin(), vector.end(), vector.begin(), 0.0F));
    for (std::size_t column = 0; column < query.size(); ++column)
      query[column] += lead * vector[column] / length;
  }
  return query;
}

}  // namespace amble
