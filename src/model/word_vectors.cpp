#include "model/word_vectors.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "base/sort_distinct.h"
#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/normalise.h"

namespace amble {
namespace {

constexpr std::size_t kMostNodesPerWord = 1024;
constexpr std::size_t kMostMeasured = 32768;
/// Added to n_w. It shrinks the vector of a rare word, which rests on few nodes, towards zero.
constexpr float kPseudoCount = 2;

}  // namespace

WordVectors::WordVectors(const Texts& texts, const Matrix& vectors, std::span<const WordIndex> wanted)
    : vectors_(vectors), mean_(vectors.columns()), slots_(texts.vocabulary.size(), kNoNode) {
  for (const WordIndex word : wanted) {
    if (word >= slots_.size() || slots_[word] != kNoNode) continue;
    slots_[word] = static_cast<std::uint32_t>(words_.size());
    words_.emplace_back();
  }
  if (words_.empty()) return;
  std::vector<NodeIndex> documents;
  for (NodeIndex node = 0; node < vectors.rows(); ++node) {
    if (!texts.of(node).empty() && !is_zero(vectors.row(node))) documents.push_back(node);
  }
  document_count_ = documents.size();
  measure_mean_and_spread(documents);
  sample_nodes(texts, documents);
  sums_ = Matrix(words_.size(), vectors.columns());
  parallel_for(words_.size(), [&](std::size_t slot) {
    for (const NodeIndex node : words_[slot].nodes) {
      kernels::add_scaled(vectors.row(node).data(), 1, vectors.columns(), sums_.row(slot).data());
    }
  });
}

void WordVectors::measure_mean_and_spread(std::span<const NodeIndex> documents) {
  const std::size_t count = std::min(documents.size(), kMostMeasured);
  const float share = 1 / static_cast<float>(std::max<std::size_t>(count, 1));
  float square = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const float* row = vectors_.row(documents[index * documents.size() / count]).data();
    kernels::add_scaled(row, share, mean_.size(), mean_.data());
    square += share * kernels::dot(row, row, mean_.size());
  }
  spread_ = std::sqrt(std::max(0.0F, square - kernels::dot(mean_.data(), mean_.data(), mean_.size())));
}

void WordVectors::sample_nodes(const Texts& texts, std::span<const NodeIndex> documents) {
  std::vector<NodeIndex> last_nodes(words_.size(), kNoNode);
  Random random;
  for (const NodeIndex node : documents) {
    for (const WordIndex index : texts.of(node)) {
      const std::uint32_t slot = slots_[index];
      if (slot == kNoNode || std::exchange(last_nodes[slot], node) == node) continue;
      Word& word = words_[slot];
      if (++word.document_frequency <= kMostNodesPerWord) {
        word.nodes.push_back(node);
      } else if (const std::size_t place = random.below(word.document_frequency); place < kMostNodesPerWord) {
        word.nodes[place] = node;  // Reservoir sampling.
      }
    }
  }
  for (Word& word : words_) std::ranges::sort(word.nodes);
}

bool WordVectors::place(std::span<const WordIndex> words, float distance, NodeIndex left_out,
                        std::span<float> point) const {
  std::vector<WordIndex> distinct(words.begin(), words.end());
  sort_distinct(distinct);
  std::vector<float> sum(point.size());
  float total = 0;
  for (const WordIndex index : distinct) {
    if (index >= slots_.size() || slots_[index] == kNoNode) continue;
    const Word& word = words_[slots_[index]];
    const bool own = std::ranges::binary_search(word.nodes, left_out);
    const auto nodes = static_cast<float>(word.nodes.size() - (own ? 1 : 0));
    if (nodes == 0) continue;
    const float idf =
        std::log(static_cast<float>(document_count_ + 2) / static_cast<float>(word.document_frequency + 1));
    const float weight = std::max(idf, 1e-6F) / (nodes + kPseudoCount);
    kernels::add_scaled(sums_.row(slots_[index]).data(), weight, sum.size(), sum.data());
    if (own) kernels::add_scaled(vectors_.row(left_out).data(), -weight, sum.size(), sum.data());
    total += weight * nodes;
  }
  if (total == 0) return false;
  kernels::add_scaled(mean_.data(), -total, sum.size(), sum.data());
  normalise(sum, point);
  for (std::size_t at = 0; at < point.size(); ++at) point[at] = mean_[at] + distance * point[at];
  return true;
}

}  // namespace amble
