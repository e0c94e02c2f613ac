#include "graph/id_index.h"

#include <fmt/format.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <utility>

#include "amble/error.h"
#include "base/memory.h"
#include "graph/limits.h"

namespace amble {
namespace {

constexpr std::size_t kMaxInlineBytes = 11;
constexpr std::uint32_t kHashed = 0xFF000000;
constexpr std::uint32_t kNumber = 0xFE000000;
constexpr std::size_t kBatch = 128;
/// At most so many places in the table of numbers for each id, which slots would about match in size.
constexpr std::size_t kPlacesPerId = 16;

template <class Word>
Word load(const char* bytes) {
  Word word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

/// The number that up to eight digits spell, without a zero in front.
[[gnu::always_inline]] inline std::optional<std::uint64_t> plain_number(std::string_view id) {
  static_assert(std::endian::native == std::endian::little);
  constexpr std::uint64_t kEach = 0x0101010101010101;
  const std::size_t size = id.size();
  if (size == 0 || size > 8 || id[0] > '9' || (id[0] == '0' && size > 1)) return std::nullopt;
  // The digits end in the top byte, and loads that overlap agree.
  const auto byte = [&](std::size_t at) { return std::uint64_t{load<std::uint8_t>(&id[at])} << (8 * at); };
  std::uint64_t digits = size >= 4 ? load<std::uint32_t>(id.data()) |
                                         std::uint64_t{load<std::uint32_t>(&id[size - 4])} << (8 * (size - 4))
                                   : byte(0) | byte(size / 2) | byte(size - 1);
  digits = (digits ^ '0' * kEach) << (8 * (8 - size));
  if (((digits | (digits + (0x7F - 9) * kEach)) & 0x80 * kEach) != 0) return std::nullopt;
  digits = (digits * 10 + (digits >> 8U)) & 0x00FF00FF00FF00FF;
  digits = (digits * 100 + (digits >> 16U)) & 0x0000FFFF0000FFFF;
  return (digits * 10000 + (digits >> 32U)) & 0xFFFFFFFF;
}

}  // namespace

std::vector<NodeIndex> IdIndex::add_all(const StringList& ids) {
  constexpr std::size_t kBlock = 4096;
  std::vector<std::string_view> block;
  std::vector<NodeIndex> indices(ids.size(), kNoNode);
  for (std::size_t first = 0; first < ids.size(); first += kBlock) {
    block.resize(std::min(kBlock, ids.size() - first));
    for (std::size_t i = 0; i < block.size(); ++i) block[i] = ids[first + i];
    add_missing(block, std::span(indices).subspan(first));
  }
  return indices;
}

// Overlapping loads cover every byte without a loop; with the length they tell all short strings apart.
[[gnu::always_inline]] inline IdIndex::Key IdIndex::key_of(std::string_view id) {
  const std::size_t size = id.size();
  const char* bytes = id.data();
  if (const auto number = plain_number(id)) return {*number, kNumber};
  if (size > kMaxInlineBytes) return {XXH3_64bits(bytes, size), kHashed};
  const auto length = static_cast<std::uint32_t>(size << 24U);
  if (size >= 8) {
    const auto byte = [&](std::size_t back) {
      return std::uint32_t{load<std::uint8_t>(bytes + size - back)};
    };
    return {load<std::uint64_t>(bytes), length | byte(1) << 16U | byte(2) << 8U | byte(3)};
  }
  if (size >= 4) {
    return {std::uint64_t{load<std::uint32_t>(bytes)} << 32U | load<std::uint32_t>(bytes + size - 4), length};
  }
  std::uint64_t low = 0;
  for (const char byte : id) low = low << 8U | static_cast<std::uint8_t>(byte);
  return {low, length};
}

inline std::size_t IdIndex::home_of(Key key) const {
  std::uint64_t hash = (key.low ^ key.low >> 29U) * 0x9E3779B97F4A7C15 + key.high;
  hash = (hash ^ hash >> 32U) * 0xD6E8FEB86659FD93;
  return (hash ^ hash >> 32U) & (slots_.size() - 1);
}

inline std::size_t IdIndex::slot_of(Key key, std::string_view id) const {
  for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
    const Slot& slot = slots_[at];
    if (slot.index == kNoNode) return at;
    if (slot.low == key.low && slot.high == key.high && (key.high != kHashed || ids_[slot.index] == id)) {
      return at;
    }
  }
}

inline bool IdIndex::is_tabled(Key key) const {
  return key.high == kNumber && key.low < by_number_.size();
}

// GCC sees no effect in a function that only prefetches, and drops the calls that it has not inlined.
[[gnu::always_inline]] inline void IdIndex::prefetch(Key key) const {
  __builtin_prefetch(is_tabled(key) ? static_cast<const void*>(&by_number_[key.low]) : &slots_[home_of(key)]);
}

inline NodeIndex IdIndex::find(Key key, std::string_view id) const {
  return is_tabled(key) ? by_number_[key.low] : slots_[slot_of(key, id)].index;
}

NodeIndex IdIndex::find(std::string_view id) const {
  return find(key_of(id), id);
}

void IdIndex::find_all(std::span<const std::string_view> ids, std::span<NodeIndex> indices) const {
  // Right for all but a long string, which may only have the same hash.
  const auto find_key = [&](Key key) {
    if (is_tabled(key)) return by_number_[key.low];
    for (std::size_t at = home_of(key);; at = (at + 1) & (slots_.size() - 1)) {
      const Slot& slot = slots_[at];
      if (slot.index == kNoNode || (slot.low == key.low && slot.high == key.high)) return slot.index;
    }
  };
  std::array<Key, kBatch> keys;
  for (std::size_t first = 0; first < ids.size(); first += kBatch) {
    const std::size_t count = std::min(kBatch, ids.size() - first);
    bool any_long = false;
    for (std::size_t i = 0; i < count; ++i) {
      keys[i] = key_of(ids[first + i]);
      any_long |= keys[i].high == kHashed;
      prefetch(keys[i]);
    }
    NodeIndex* found = &indices[first];
    for (std::size_t i = 0; i < count; ++i) found[i] = find_key(keys[i]);
    if (!any_long) continue;
    // A long string is compared with its copy in the list, which is two more misses away.
    for (std::size_t i = 0; i < count; ++i) {
      if (found[i] != kNoNode) __builtin_prefetch(&ids_.offsets[found[i]]);
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (keys[i].high != kHashed || found[i] == kNoNode) continue;
      __builtin_prefetch(&ids_[found[i]].front());
      __builtin_prefetch(&ids_[found[i]].back());
    }
    for (std::size_t i = 0; i < count; ++i) {
      if (keys[i].high == kHashed && found[i] != kNoNode && ids_[found[i]] != ids[first + i])
        found[i] = find(keys[i], ids[first + i]);
    }
  }
}

void IdIndex::find_numbered(std::span<const std::int64_t> numbers, std::span<NodeIndex> indices) const {
  std::ranges::transform(numbers, indices.begin(), [table = std::span(by_number_)](std::int64_t number) {
    return static_cast<std::uint64_t>(number) < table.size() ? table[number] : kNoNode;
  });
}

NodeIndex IdIndex::add(std::string_view id) {
  return add(key_of(id), id);
}

NodeIndex IdIndex::add(Key key, std::string_view id) {
  Slot* slot = is_tabled(key) ? nullptr : &slots_[slot_of(key, id)];
  NodeIndex& known = slot != nullptr ? slot->index : by_number_[key.low];
  if (known != kNoNode) return known;
  if (size() == kMaxNodes) {
    throw InputError(fmt::format("there are more than {} distinct ids, which is the limit", kMaxNodes));
  }
  const auto index = static_cast<NodeIndex>(size());
  ids_.push_back(id);
  known = index;
  if (slot == nullptr) return index;
  *slot = {key.low, key.high, index};
  if (++hashed_ * 2 > slots_.size()) grow();
  return index;
}

void IdIndex::add_missing(std::span<const std::string_view> ids, std::span<NodeIndex> indices) {
  std::array<std::pair<Key, std::size_t>, kBatch> missing;
  for (std::size_t next = 0; next < ids.size();) {
    std::size_t count = 0;
    for (; next < ids.size() && count < kBatch; ++next) {
      if (indices[next] != kNoNode) continue;
      missing[count] = {key_of(ids[next]), next};
      prefetch(missing[count++].first);
    }
    for (const auto& [key, at] : std::span(missing).first(count)) indices[at] = add(key, ids[at]);
  }
}

/// Takes in the largest number in a slot that leaves the table dense enough, and the smaller ones.
void IdIndex::widen_numbers() {
  const std::size_t most = std::bit_floor(size() * kPlacesPerId);
  std::size_t wanted = by_number_.size();
  for (const Slot& slot : slots_) {
    if (slot.high == kNumber && slot.low < most) wanted = std::max<std::size_t>(wanted, slot.low + 1);
  }
  if (wanted == by_number_.size()) return;
  by_number_.resize(std::bit_ceil(wanted), kNoNode);
  for (Slot& slot : slots_) {
    if (!is_tabled({slot.low, slot.high})) continue;
    by_number_[slot.low] = slot.index;
    slot = {};
    --hashed_;
  }
}

void IdIndex::grow() {
  require_memory(slots_.size() * 2 * sizeof(Slot) + ids_.bytes.size(), "the index of ids");
  widen_numbers();
  const Array<Slot> old =
      std::exchange(slots_, Array<Slot>(std::max<std::size_t>(16, std::bit_ceil(3 * hashed_))));
  for (const Slot& slot : old) {
    if (slot.index == kNoNode) continue;
    std::size_t at = home_of({slot.low, slot.high});
    while (slots_[at].index != kNoNode) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

std::vector<std::string> IdIndex::to_vector() const {
  std::vector<std::string> strings(size());
  for (std::size_t index = 0; index < size(); ++index) strings[index] = ids_[index];
  return strings;
}

StringList IdIndex::release() {
  return std::exchange(*this, IdIndex()).ids_;
}

}  // namespace amble
