// The lists and the schema of a model's links, as a part of its index. A file may hold anything, so each
// number that is used as an index is checked when it is read.

#include <algorithm>
#include <array>

#include "graph/validation.h"
#include "io/model/packing.h"
#include "io/model/tensor_writer.h"
#include "predict/link_schema.h"

namespace amble {
namespace {

/// With one channel, the graph's own tensors serve as the lists.
std::string list_tensor(std::size_t channels, const char* part) {
  return std::string(channels > 1 ? "index.links." : "graph.") + part;
}

constexpr const char* kByRelationTensor = "index.links.by_relation";
constexpr const char* kChannelsTensor = "index.links.channels";
constexpr const char* kStrengthsTensor = "index.links.strengths";
constexpr const char* kVolumesTensor = "index.links.volumes";
constexpr const char* kKindsTensor = "index.schema.kinds";
constexpr const char* kHasContentTensor = "index.schema.has_content";
constexpr const char* kCountsTensor = "index.schema.counts";

bool all_below(const auto& values, std::size_t bound) {
  return std::ranges::all_of(values, [&](std::size_t value) { return value < bound; });
}

template <class T>
void fetch(const StoredArray<T>& from, ArcRange list, const Room<T>& room) {
  if (!room.all().empty()) from.read(list.begin, room.all().subspan(list.begin, list.size()));
}

InputError unfit(const TensorReader& reader) {
  return reader.damaged("its index does not fit its network");
}

}  // namespace

void LinkLists::add_to(TensorWriter& writer) const {
  static constexpr std::array<std::uint8_t, 2> kAnswers = {0, 1};
  writer.add(kByRelationTensor, std::span(kAnswers).subspan(by_relation_ ? 1 : 0, 1));
  if (channel_count() > 1) {
    writer.add(list_tensor(channel_count(), "offsets"), offsets_);
    writer.add(list_tensor(channel_count(), "targets"), targets_);
  }
  writer.add(kChannelsTensor, channels_);
  writer.add(kStrengthsTensor, strengths_);
  writer.add(kVolumesTensor, std::span(volumes_).first(strengths_.empty() ? 0 : volumes_.size()));
}

LinkLists::LinkLists(const Graph& graph, const TensorReader& reader) : graph_(graph) {
  by_relation_ = PackedReader(reader, kByRelationTensor).next<bool>() && !graph.relations.empty();
  number_channels();
  reader.read(list_tensor(channel_count(), "offsets"), own_offsets_);
  reader.read(kVolumesTensor, volumes_);
  const auto targets = reader.open<NodeIndex>(list_tensor(channel_count(), "targets"), 1);
  const auto channels = reader.open<Channel>(kChannelsTensor, 1);
  const auto strengths = reader.open<float>(kStrengthsTensor, 1);
  const std::size_t arcs = targets.shape[0];
  const std::size_t nodes = graph.node_count();
  const bool weighted = strengths.shape[0] > 0;
  if (arcs == 0 || own_offsets_.size() != nodes + 1 || !are_offsets(own_offsets_, arcs) ||
      channels.shape[0] != (channel_count() > 1 ? arcs : 0) || strengths.shape[0] != (weighted ? arcs : 0) ||
      volumes_.size() != (weighted ? nodes : 0) || !all_finite(volumes_)) {
    throw unfit(reader);
  }
  const auto fetch_list = [=, this, &reader](std::size_t node) {
    const ArcRange list = {offsets_[node], offsets_[node + 1]};
    fetch(targets, list, stored_->targets);
    fetch(channels, list, stored_->channels);
    fetch(strengths, list, stored_->strengths);
    if (!is_valid(list)) throw unfit(reader);
  };
  stored_ = std::make_unique<Stored>(arcs, channels.shape[0], strengths.shape[0], nodes, fetch_list);
  offsets_ = own_offsets_;
  targets_ = stored_->targets.all();
  channels_ = stored_->channels.all();
  strengths_ = stored_->strengths.all();
  measure_nodes();
}

bool LinkLists::is_valid(ArcRange list) const {
  for (ArcIndex arc = list.begin; arc < list.end; ++arc) {
    if (target(arc) >= graph_.node_count() || channel(arc) >= channel_count() || strength(arc) <= 0)
      return false;
    if (arc > list.begin &&
        std::pair(channel(arc), target(arc)) < std::pair(channel(arc - 1), target(arc - 1)))
      return false;
  }
  return true;
}

void LinkSchema::add_to(TensorWriter& writer, std::string& packed) const {
  packed.clear();
  pack(counts_of(*this), packed);
  writer.add(kCountsTensor, packed);
  writer.add(kKindsTensor, kinds_);
  writer.add(kHasContentTensor, has_content_);
}

LinkSchema::LinkSchema(const LinkLists& links, const TensorReader& reader) : links_(links) {
  auto counts = counts_of(*this);
  PackedReader(reader, kCountsTensor).read(counts);
  reader.read(kKindsTensor, kinds_);
  reader.read(kHasContentTensor, has_content_);
  if (!is_valid()) throw unfit(reader);
  list_members();
}

bool LinkSchema::is_valid() const {
  const Graph& graph = links_.graph();
  const auto is_relation = [&](RelationIndex one) {
    return one == kNoRelation || one < graph.relations.size();
  };
  const auto is_end = [&](const auto& entry) {
    return entry.first.kind <= kind_count_ && !entry.second.ranked.empty() &&
           all_below(entry.second.ranked, graph.node_count());
  };
  return kind_count_ > 0 && channels_of_.size() == kind_count_ + std::size_t{1} &&
         (kinds_.empty() || kinds_.size() == graph.node_count()) && all_below(kinds_, channels_of_.size()) &&
         channels_.size() == links_.channel_count() && is_relation(only_relation_) &&
         std::ranges::all_of(channels_of_,
                             [&](const auto& own) { return all_below(own, channels_.size()); }) &&
         std::ranges::all_of(channels_,
                             [&](const auto& own) { return all_below(own.kinds, channels_of_.size()); }) &&
         std::ranges::all_of(ends_, is_end) &&
         std::ranges::all_of(pairs_, [&](const auto& entry) { return is_relation(entry.second.relation); });
}

}  // namespace amble
