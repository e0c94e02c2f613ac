// Each rank reads a stretch of the files and numbers the ids in it by itself. The stretches are in the order
// of the ranks, so the ids come in order of first appearance if the ranks take turns to add their new ones.
#include "io/graph/edge_shares.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <numeric>

#include "base/collective.h"
#include "base/memory.h"
#include "base/threads.h"
#include "io/stream/bytes.h"

namespace amble {
namespace {

namespace fs = std::filesystem;

/// Messages of this size stay in the cache on their way, and are still few.
constexpr std::size_t kMessageBytes = std::size_t{256} << 10U;
constexpr std::size_t kIdsPerTask = 4096;

bool all_say(std::string_view message, Collective& ranks) {
  return std::ranges::count(ranks.exchange(message), message) == static_cast<std::ptrdiff_t>(ranks.size());
}

std::uint64_t checksum_of(const fs::path& path, const Control& control) {
  ByteSource bytes(path, control.cancelled);
  RunningChecksum sum;
  for (std::string block(kChecksumBlock, '\0'); !block.empty(); sum.add(block))
    block.resize(bytes.read(block));
  return std::move(sum).finish();
}

/// A file on a shared disk has one time everywhere. Copies may not, and are then compared in full.
bool all_see(const std::vector<fs::path>& files, Collective& ranks, const Control& control) {
  std::string times;
  for (const fs::path& file : files) {
    const auto time = static_cast<std::int64_t>(fs::last_write_time(file).time_since_epoch().count());
    times += fmt::format("{} {}\n", file.string(), time);
  }
  if (all_say(times, ranks)) return true;
  std::string sums;
  for (const fs::path& file : files) sums += fmt::format("{} ", checksum_of(file, control));
  return all_say(sums, ranks);
}

/// A message is pieces of up to 4 GB, each after its length.
void put_piece(std::string& message, std::string_view piece) {
  const auto length = static_cast<std::uint32_t>(piece.size());
  message.append(reinterpret_cast<const char*>(&length), sizeof length).append(piece);
}

std::string_view take_piece(std::string_view& message) {
  std::uint32_t length = 0;
  std::memcpy(&length, message.data(), sizeof length);
  const std::string_view piece = message.substr(sizeof length, length);
  message.remove_prefix(sizeof length + length);
  return piece;
}

template <class T>
std::vector<T> take_values(std::string_view& message) {
  const std::string_view piece = take_piece(message);
  std::vector<T> values(piece.size() / sizeof(T));
  std::ranges::copy(piece, writable_bytes_of(values).data());
  return values;
}

/// Each rank writes its `count` items, and all read every rank's, in messages of whole items.
void pass_round(Collective& ranks, std::size_t count,
                absl::FunctionRef<void(std::size_t item, std::string& message)> write,
                absl::FunctionRef<void(std::size_t rank, std::string_view message)> read) {
  std::string message;
  for (std::size_t next = 0;; message.clear()) {
    while (next < count && message.size() < kMessageBytes) write(next++, message);
    const std::vector<std::string> all = ranks.exchange(message);
    if (std::ranges::all_of(all, &std::string::empty)) return;
    for (std::size_t rank = 0; rank < all.size(); ++rank) read(rank, all[rank]);
  }
}

/// Calls `read` for the strings of rank 0, then for those of rank 1 and so on.
void pass_in_turn(Collective& ranks, const StringList& own, absl::FunctionRef<void(std::string_view)> read) {
  for (std::size_t turn = 0; turn < ranks.size(); ++turn) {
    pass_round(
        ranks, turn == ranks.rank() ? own.size() : 0,
        [&](std::size_t item, std::string& message) { put_piece(message, own[item]); },
        [&](std::size_t /*rank*/, std::string_view message) {
          while (!message.empty()) read(take_piece(message));
        });
  }
}

/// Sets the nodes of those `unknown` ids that the index has, and leaves the others in the list.
void look_up_unknown(const StringList& ids, const IdIndex& index, Array<NodeIndex>& unknown,
                     Array<NodeIndex>& nodes) {
  parallel_blocks(unknown.size(), kIdsPerTask, [&](std::size_t begin, std::size_t end) {
    std::vector<std::string_view> texts(end - begin);
    std::vector<NodeIndex> found(end - begin);
    for (std::size_t at = begin; at < end; ++at) texts[at - begin] = ids[unknown[at]];
    index.find_all(texts, found);
    for (std::size_t at = begin; at < end; ++at) nodes[unknown[at]] = found[at - begin];
  });
  std::erase_if(unknown, [&](NodeIndex id) { return nodes[id] != kNoNode; });
}

/// Adds the ids in a message. Where they are `typed`, each is followed by its type.
void add_sent_nodes(std::string_view message, bool typed, Draft& draft) {
  std::vector<std::string_view> ids;
  std::vector<std::string_view> types;
  while (!message.empty()) {
    ids.push_back(take_piece(message));
    if (typed) types.push_back(take_piece(message));
  }
  std::vector<NodeIndex> nodes(ids.size(), kNoNode);
  draft.ids.add_missing(ids, nodes);
  for (std::size_t at = 0; at < types.size(); ++at) draft.set_type(nodes[at], types[at]);
}

/// Returns the draft's node for each of the share's.
Array<NodeIndex> join_nodes(Draft& share, Draft& draft, Collective& ranks) {
  const StringList ids = share.ids.release();
  const std::vector<std::string> any_types = ranks.exchange(share.node_types.empty() ? "" : "typed");
  const bool typed = !std::ranges::all_of(any_types, &std::string::empty);
  Array<NodeIndex> nodes(ids.size(), kNoNode);
  Array<NodeIndex> unknown(ids.size());
  std::iota(unknown.begin(), unknown.end(), 0);
  for (std::size_t turn = 0; turn < ranks.size(); ++turn) {
    // Ranks whose turn is still to come look too, so that they have little left to look up then.
    if (turn <= ranks.rank() && draft.ids.size() > 0) look_up_unknown(ids, draft.ids, unknown, nodes);
    const std::size_t first = draft.ids.size();
    pass_round(
        ranks, turn == ranks.rank() ? unknown.size() : 0,
        [&](std::size_t item, std::string& message) {
          nodes[unknown[item]] = static_cast<NodeIndex>(first + item);
          put_piece(message, ids[unknown[item]]);
          if (typed) put_piece(message, share.type_names.ids()[share.node_types[unknown[item]]]);
        },
        [&](std::size_t /*rank*/, std::string_view message) { add_sent_nodes(message, typed, draft); });
  }
  return nodes;
}

/// Gives the share's links the draft's numbers for nodes and relations.
void renumber(Draft& share, Draft& draft, Collective& ranks) {
  const Array<NodeIndex> nodes = join_nodes(share, draft, ranks);
  const StringList& names = share.relation_names.ids();
  pass_in_turn(ranks, names, [&](std::string_view name) { add_relation(draft.relation_names, name); });
  const std::vector<NodeIndex> relations = draft.relation_names.add_all(names);
  parallel_for(share.links.size(), [&](std::size_t index) {
    for (NodeIndex& end : share.links[index].ends) end = nodes[end];
    for (RelationIndex& relation : share.links[index].relations) {
      if (relation != kNoRelation) relation = static_cast<RelationIndex>(relations[relation]);
    }
  });
}

void join_links(std::vector<LinkBlock> own, Draft& draft, Collective& ranks) {
  std::vector<std::vector<LinkBlock>> all(ranks.size());
  pass_round(
      ranks, own.size(),
      [&](std::size_t item, std::string& message) {
        put_piece(message, bytes_of(own[item].ends));
        put_piece(message, bytes_of(own[item].weights));
        put_piece(message, bytes_of(own[item].relations));
      },
      [&](std::size_t rank, std::string_view message) {
        while (rank != ranks.rank() && !message.empty()) {
          all[rank].push_back({take_values<NodeIndex>(message), take_values<float>(message),
                               take_values<RelationIndex>(message)});
        }
      });
  all[ranks.rank()] = std::move(own);
  for (std::vector<LinkBlock>& blocks : all) std::ranges::move(blocks, std::back_inserter(draft.links));
}

}  // namespace

std::vector<ByteStretch> stretches_of(const Inputs& edges, ReadOptions options, Collective* ranks,
                                      const Control& control) {
  if (size_of(ranks) == 1) return {};
  std::vector<fs::path> files;
  std::vector<std::uint64_t> starts = {0};
  std::string facts;
  bool all_regular = true;
  for (const Input& input : edges) {
    const auto* path = std::get_if<fs::path>(&input);
    all_regular &= path != nullptr && *path != "-";
    starts.push_back(starts.back());
    for (const fs::path& file : all_regular ? files_of(*path) : std::vector<fs::path>()) {
      std::error_code no_size;
      starts.back() += fs::file_size(file, no_size);
      all_regular &= !no_size;
      facts += fmt::format("{} {}\n", starts.size(), starts.back());
      files.push_back(file);
    }
  }
  for (const Option& option : options_of(options)) facts += to_text(option.get()) + "\n";
  const bool shareable = all_regular && (files.size() > 1 || ByteSource(files.at(0)).can_cut());
  if (!all_say(shareable ? facts : "", *ranks) || !shareable || !all_see(files, *ranks, control)) return {};
  const std::uint64_t each = starts.back() / ranks->size() + 1;
  const ByteStretch own = {each * ranks->rank(), each * (ranks->rank() + 1)};
  std::vector<ByteStretch> stretches(edges.size());
  for (std::size_t input = 0; input < edges.size(); ++input) stretches[input] = own.after(starts[input]);
  return stretches;
}

std::optional<AddedLinks> join_shares(std::optional<EdgeShare> share, Draft& draft, StringList& extra,
                                      Collective& ranks) {
  // The ranks may have been given other node tables.
  const StringList& known = draft.ids.ids();
  const std::string state =
      fmt::format("{} {}", checksum(bytes_of(known.bytes)), checksum(bytes_of(known.offsets)));
  if (!all_say(share ? state : "", ranks) || !share) return std::nullopt;
  AddedLinks added = {draft.links.size(), static_cast<NodeIndex>(draft.ids.size())};
  for (const AddedLinks& part : exchanged(&ranks, std::vector{share->added})) {
    added.rows += part.rows;
    added.weights.add(part.weights);
  }
  require_memory((added.rows - share->added.rows) * 2 * sizeof(NodeIndex), "the other ranks' links");
  renumber(share->draft, draft, ranks);
  join_links(std::move(share->draft.links), draft, ranks);
  pass_in_turn(ranks, share->extra, [&](std::string_view cell) { extra.push_back(cell); });
  std::ranges::move(share->draft.report.guesses, std::back_inserter(draft.report.guesses));
  return added;
}

}  // namespace amble
