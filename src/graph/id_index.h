#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "amble/graph.h"

namespace amble {

/// Distinct strings, numbered in order of first appearance. Its const members are safe from many threads.
///
/// A look-up costs its cache misses, so strings of up to 11 bytes lie in the slots themselves, and the
/// batch calls prefetch. Plain numbers that fill much of their range need no slot: they index a small table.
class IdIndex {
 public:
  IdIndex() = default;
  /// Copies the ids. If none repeats, find() gives positions in `ids`.
  explicit IdIndex(const StringList& ids) { add_all(ids); }

  /// kNoNode if it is not there.
  NodeIndex find(std::string_view id) const;
  void find_all(std::span<const std::string_view> ids, std::span<NodeIndex> indices) const;

  /// Whether nearly all the ids are in the table of numbers.
  bool is_numbered() const { return hashed_ < size() / 8; }
  /// The index of each number's text, or kNoNode if that is not in the table of numbers.
  void find_numbered(std::span<const std::int64_t> numbers, std::span<NodeIndex> indices) const;

  /// The index of `id`, which is added if it is new.
  NodeIndex add(std::string_view id);
  std::vector<NodeIndex> add_all(const StringList& ids);
  /// Adds, in order, the ids whose index is kNoNode, and writes their indices.
  void add_missing(std::span<const std::string_view> ids, std::span<NodeIndex> indices);

  std::size_t size() const { return ids_.size(); }
  const StringList& ids() const { return ids_; }
  std::vector<std::string> to_vector() const;
  /// Leaves the index empty.
  StringList release();

 private:
  /// A plain number, a short string itself or a long one's hash; the top byte of `high` says which.
  struct Key {
    std::uint64_t low = 0;
    std::uint32_t high = 0;
  };
  struct Slot {
    std::uint64_t low = 0;
    std::uint32_t high = 0;
    NodeIndex index = kNoNode;
  };

  static Key key_of(std::string_view id);
  bool is_tabled(Key key) const;
  void prefetch(Key key) const;
  NodeIndex find(Key key, std::string_view id) const;
  std::size_t home_of(Key key) const;
  /// The slot that holds `id`, or the empty one where it belongs.
  std::size_t slot_of(Key key, std::string_view id) const;
  NodeIndex add(Key key, std::string_view id);
  void widen_numbers();
  void grow();

  StringList ids_;
  Array<Slot> slots_ = Array<Slot>(16);
  std::size_t hashed_ = 0;
  /// A number below its size is here, and in no slot.
  Array<NodeIndex> by_number_;
};

}  // namespace amble
