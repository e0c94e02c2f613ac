#include "io/model/vector_readers.h"

#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include <algorithm>

#include "amble/error.h"
#include "graph/id_index.h"
#include "io/stream/bytes.h"
#include "io/stream/text_source.h"

namespace amble {

std::optional<Counts> Counts::parse(std::string_view line) {
  const std::vector<std::string> words =
      absl::StrSplit(std::string(line), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
  Counts counts;
  const bool valid = words.size() == 2 && absl::SimpleAtoi(words[0], &counts.vectors) &&
                     absl::SimpleAtoi(words[1], &counts.dimensions);
  return valid ? std::optional(counts) : std::nullopt;
}

void check_dimensions(std::uint64_t dimensions, const std::string& name) {
  if (dimensions >= 1 && dimensions <= kMaxDimensions) return;
  throw InputError(fmt::format("{}: its vectors have {} numbers, and amble takes 1 to {}", name, dimensions,
                               kMaxDimensions));
}

void FloatChunks::append(std::span<const float> values) {
  constexpr std::size_t kLargestChunk = std::size_t{4} << 20U;
  if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < values.size()) {
    chunks_.emplace_back().reserve(std::max(values.size(), std::min(size_, kLargestChunk)));
  }
  chunks_.back().insert(chunks_.back().end(), values.begin(), values.end());
  size_ += values.size();
}

Matrix FloatChunks::to_matrix(std::size_t columns) && {
  // The matrix takes up memory only as it is written, while the chunks give theirs back.
  Matrix matrix(size_ / columns, columns);
  float* end = matrix.data();
  for (Array<float>& chunk : chunks_) {
    end = std::ranges::copy(chunk, end).out;
    chunk = Array<float>();
  }
  return matrix;
}

std::shared_ptr<const Graph> graph_of_ids(StringList ids, const std::string& name) {
  const std::vector<NodeIndex> firsts = IdIndex().add_all(ids);
  for (std::size_t node = 0; node < ids.size(); ++node) {
    if (firsts[node] != node) {
      throw InputError(fmt::format("{}: vectors {} and {} both have the id {}. Keep one of them.", name,
                                   firsts[node] + 1, node + 1, shown(ids[node])));
    }
  }
  Graph graph{.ids = std::move(ids)};
  graph.offsets.resize(graph.ids.size() + 1);
  return std::make_shared<const Graph>(std::move(graph));
}

void check_finite(std::string_view id, std::span<const float> vector, const std::string& name) {
  if (all_finite(vector)) return;
  throw InputError(fmt::format(
      "{}: the vector of {} holds a value that is not finite. Remove it, or train again.", name, shown(id)));
}

void VectorList::add(std::string_view id, std::span<const float> vector) {
  check_finite(id, vector, name_);
  ++count_;
  if (id.empty() || !is_utf8(id))
    throw InputError(fmt::format("{}: the id of vector {} is empty or not UTF-8 text", name_, count_));
  if (consume_) return consume_(id, vector);
  ids_.push_back(id);
  values_.append(vector);
}

Model VectorList::to_model() && {
  if (count_ == 0) throw InputError(fmt::format("{}: holds no vectors", name_));
  if (ids_.size() >= kNoNode)
    throw InputError(fmt::format("{}: holds more than {} vectors", name_, kNoNode - 1));
  return {graph_of_ids(std::move(ids_), name_), std::move(values_).to_matrix(dimensions_)};
}

}  // namespace amble
