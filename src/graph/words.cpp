#include "graph/words.h"

#include <absl/container/flat_hash_set.h>
#include <absl/strings/ascii.h>
#include <fmt/format.h>
#include <unicode/bytestream.h>
#include <unicode/normalizer2.h>
#include <unicode/ubrk.h>
#include <unicode/uchar.h>
#include <unicode/utext.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "amble/error.h"
#include "base/threads.h"
#include "graph/id_index.h"

namespace amble {
namespace {

constexpr std::size_t kTextsInBlock = 512;

/// The words of some texts, numbered in a vocabulary of their own.
struct WordBlock {
  IdIndex vocabulary;
  std::vector<WordIndex> words;
};

void check(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw Error(fmt::format("ICU cannot split words: {}", u_errorName(status)));
}

/// Makes blanks of the characters on which versions of ICU disagree. ICU 72 takes '@' for a letter. Later
/// ones join letters across ':', and take signs such as the Arabic end of a verse for digits.
void blank_disputed(std::string& text) {
  constexpr UChar32 kFirstSign = 0x600;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(text.data());
  const auto size = static_cast<std::int32_t>(text.size());
  for (std::int32_t start = 0, end = 0; start < size; start = end) {
    UChar32 character = 0;
    U8_NEXT(bytes, end, size, character);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
    if (character == '@' || character == ':' ||
        (character >= kFirstSign &&
         u_hasBinaryProperty(character, UCHAR_PREPENDED_CONCATENATION_MARK) != 0)) {
      std::fill(text.begin() + start, text.begin() + end, ' ');
    }
  }
}

}  // namespace

std::vector<std::size_t> ordered_texts(const StringList& texts, std::span<const NodeIndex> nodes) {
  std::vector<std::size_t> order(nodes.size());
  std::iota(order.begin(), order.end(), 0);
  if (std::ranges::adjacent_find(nodes, std::greater_equal()) == nodes.end()) return order;
  absl::flat_hash_set<std::pair<NodeIndex, std::string_view>> seen;
  std::erase_if(order, [&](std::size_t text) { return !seen.emplace(nodes[text], texts[text]).second; });
  std::ranges::stable_sort(order, {}, [&](std::size_t text) { return nodes[text]; });
  return order;
}

void WordSplitter::split(std::string_view text, absl::FunctionRef<void(std::string_view)> on_word) {
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t start = at;
    bool plain = true;
    for (; at < text.size() && !absl::ascii_isspace(text[at]); ++at) plain &= absl::ascii_isalnum(text[at]);
    if (at == start) continue;
    // ASCII letters and digits between blanks are one word by the rules too, which are ten times slower.
    if (plain) {
      folded_ = text.substr(start, at - start);
      absl::AsciiStrToLower(&folded_);
      on_word(folded_);
    } else {
      split_by_rules(text.substr(start, at - start), on_word);
    }
  }
}

void WordSplitter::split_by_rules(std::string_view text, absl::FunctionRef<void(std::string_view)> on_word) {
  UErrorCode status = U_ZERO_ERROR;
  if (!breaks_) breaks_.reset(ubrk_open(UBRK_WORD, "", nullptr, 0, &status), ubrk_close);
  const icu::Normalizer2* folder = icu::Normalizer2::getNFKCCasefoldInstance(status);
  check(status);
  folded_.clear();
  icu::StringByteSink<std::string> sink(&folded_);
  folder->normalizeUTF8(0, {text.data(), static_cast<std::int32_t>(text.size())}, sink, nullptr, status);
  blank_disputed(folded_);
  const icu::LocalUTextPointer folded(
      utext_openUTF8(nullptr, folded_.data(), static_cast<std::int64_t>(folded_.size()), &status));
  ubrk_setUText(breaks_.get(), folded.getAlias(), &status);
  check(status);
  for (std::int32_t start = 0, end = 0; (end = ubrk_next(breaks_.get())) != UBRK_DONE; start = end) {
    if (ubrk_getRuleStatus(breaks_.get()) < UBRK_WORD_NONE_LIMIT) continue;
    on_word(std::string_view(folded_).substr(start, end - start));
  }
}

Texts split_texts(const StringList& texts, std::span<const NodeIndex> nodes, NodeIndex node_count,
                  const Control& control) {
  const std::vector<std::size_t> order = ordered_texts(texts, nodes);
  std::vector<WordBlock> blocks((order.size() + kTextsInBlock - 1) / kTextsInBlock);
  std::vector<std::size_t> lengths(order.size());
  std::vector<WordSplitter> splitters(worker_count());
  parallel_blocks(order.size(), kTextsInBlock, [&](std::size_t begin, std::size_t end) {
    control.throw_if_cancelled();
    WordBlock& block = blocks[begin / kTextsInBlock];
    for (std::size_t index = begin; index < end; ++index) {
      splitters[worker_index()].split(texts[order[index]], [&](std::string_view word) {
        block.words.push_back(block.vocabulary.add(word));
        ++lengths[index];
      });
    }
  });

  const std::size_t words = std::reduce(lengths.begin(), lengths.end());
  if (words == 0) return {};
  Texts result{.offsets = Array<std::uint64_t>(node_count + std::size_t{1})};
  for (std::size_t index = 0; index < order.size(); ++index) {
    result.offsets[nodes[order[index]] + std::size_t{1}] += lengths[index];
  }
  std::inclusive_scan(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.words.reserve(words);
  IdIndex vocabulary;
  for (WordBlock& block : blocks) {
    const std::vector<WordIndex> renumbered = vocabulary.add_all(block.vocabulary.ids());
    for (const WordIndex word : block.words) result.words.push_back(renumbered[word]);
    block = {};
  }
  result.vocabulary = vocabulary.release();
  return result;
}

}  // namespace amble
