#include "model/word_vectors.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/random.h"
#include "base/threads.h"
#include "kernels/dense.h"
#include "linalg/row_products.h"

namespace amble {
namespace {

constexpr std::size_t kMostUsers = 1024;
constexpr std::size_t kMostMeasured = 32768;
/// Imagined users at the mean, which keep a word that one node used from speaking too loudly.
constexpr float kPriorUsers = 2;

}  // namespace

WordVectors::WordVectors(const Texts& texts, const Matrix& vectors, std::span<const WordIndex> wanted)
    : vectors_(vectors), mean_(vectors.columns()), slots_(texts.vocabulary.size(), kNoNode) {
  for (const WordIndex word : wanted) {
    if (word >= slots_.size() || slots_[word] != kNoNode) continue;
    slots_[word] = static_cast<std::uint32_t>(words_.size());
    words_.emplace_back();
  }
  if (words_.empty()) return;
  std::vector<NodeIndex> authors;
  for (NodeIndex node = 0; node < vectors.rows(); ++node) {
    if (!texts.of(node).empty() && !is_zero(vectors.row(node))) authors.push_back(node);
  }
  authors_ = authors.size();
  measure(authors);
  find_users(texts, authors);
  sums_ = Matrix(words_.size(), vectors.columns());
  parallel_for(words_.size(), [&](std::size_t slot) {
    for (const NodeIndex user : words_[slot].users) {
      kernels::add_scaled(vectors.row(user).data(), 1, vectors.columns(), sums_.row(slot).data());
    }
  });
}

void WordVectors::measure(std::span<const NodeIndex> authors) {
  const std::size_t count = std::min(authors.size(), kMostMeasured);
  const float share = 1 / static_cast<float>(std::max<std::size_t>(count, 1));
  float square = 0;
  for (std::size_t index = 0; index < count; ++index) {
    const float* row = vectors_.row(authors[index * authors.size() / count]).data();
    kernels::add_scaled(row, share, mean_.size(), mean_.data());
    square += share * kernels::dot(row, row, mean_.size());
  }
  spread_ = std::sqrt(std::max(0.0F, square - kernels::dot(mean_.data(), mean_.data(), mean_.size())));
}

void WordVectors::find_users(const Texts& texts, std::span<const NodeIndex> authors) {
  std::vector<NodeIndex> last_users(words_.size(), kNoNode);
  Random random;
  for (const NodeIndex node : authors) {
    for (const WordIndex index : texts.of(node)) {
      const std::uint32_t slot = slots_[index];
      if (slot == kNoNode || std::exchange(last_users[slot], node) == node) continue;
      Word& word = words_[slot];
      if (++word.uses <= kMostUsers) {
        word.users.push_back(node);
      } else if (const std::size_t place = random.below(word.uses); place < kMostUsers) {
        word.users[place] = node;  // Reservoir sampling.
      }
    }
  }
  for (Word& word : words_) std::ranges::sort(word.users);
}

bool WordVectors::place(std::span<const WordIndex> words, float distance, NodeIndex left_out,
                        std::span<float> point) const {
  std::vector<WordIndex> distinct(words.begin(), words.end());
  std::ranges::sort(distinct);
  distinct.erase(std::unique(distinct.begin(), distinct.end()), distinct.end());
  std::vector<float> sum(point.size());
  float total = 0;
  for (const WordIndex index : distinct) {
    if (index >= slots_.size() || slots_[index] == kNoNode) continue;
    const Word& word = words_[slots_[index]];
    const bool own = std::ranges::binary_search(word.users, left_out);
    const auto users = static_cast<float>(word.users.size() - (own ? 1 : 0));
    if (users == 0) continue;
    const float rarity = std::log(static_cast<float>(authors_ + 2) / static_cast<float>(word.uses + 1));
    const float weight = std::max(rarity, 1e-6F) / (users + kPriorUsers);
    kernels::add_scaled(sums_.row(slots_[index]).data(), weight, sum.size(), sum.data());
    if (own) kernels::add_scaled(vectors_.row(left_out).data(), -weight, sum.size(), sum.data());
    total += weight * users;
  }
  if (total == 0) return false;
  kernels::add_scaled(mean_.data(), -total, sum.size(), sum.data());
  normalize(sum, point);
  for (std::size_t at = 0; at < point.size(); ++at) point[at] = mean_[at] + distance * point[at];
  return true;
}

}  // namespace amble
