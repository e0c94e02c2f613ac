#include "train/gradient_log.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "base/memory.h"
#include "base/threads.h"

namespace amble {
namespace {

// The top byte picks a row's shard, and the bits below it its slot in the shard's table.
constexpr unsigned kShardShift = 56;
constexpr unsigned kSlotShift = 28;
constexpr std::size_t kMostShards = 256;

std::uint64_t hash_of(const float* row) {
  const std::uint64_t spread = reinterpret_cast<std::uintptr_t>(row) * 0x9E3779B97F4A7C15ULL;
  return (spread ^ (spread >> 32U)) * 0xBF58476D1CE4E5B9ULL;
}

std::uint64_t with_spare(std::uint64_t words) {
  return words + words / 8;
}

}  // namespace

std::uint64_t GradientLog::bytes(std::uint64_t tasks, std::uint64_t rows, std::uint64_t words) {
  // The log's two lists and the sorter's five, with room to grow.
  constexpr std::uint64_t kListed = 48;
  constexpr std::uint64_t kSorted = 112;
  const std::uint64_t gradients = allocated_size(with_spare(rows * words) * sizeof(std::uint32_t));
  const std::uint64_t shards = GradientSorter::shards_for(tasks);
  // A log that grows has twice the room for a while, beside the old.
  const std::uint64_t growing = 2 * std::min<std::uint64_t>(worker_count(), tasks);
  return (tasks + growing) * gradients +
         tasks * rows * (kListed + kSorted * std::min<std::uint64_t>(worker_count(), shards) / shards);
}

void GradientLog::reset(std::size_t words) {
  words_ = words;
  rows_.clear();
}

std::uint32_t* GradientLog::append(std::span<float* const> rows, const float* ignored) {
  const std::size_t first = rows_.size();
  rows_.resize(first + rows.size());
  std::ranges::replace_copy(rows, rows_.data() + first, ignored, nullptr);
  if (gradients_.size() < rows_.size() * words_) gradients_.resize(rows_.size() * words_);
  return gradients_.data() + first * words_;
}

void GradientLog::seal(std::size_t shards) {
  // Growing doubled the room, of which later rounds will need only a little.
  if (gradients_.capacity() > with_spare(gradients_.size())) {
    Array<std::uint32_t> fitted;
    fitted.reserve(with_spare(gradients_.size()));
    fitted.assign(gradients_.begin(), gradients_.end());
    gradients_ = std::move(fitted);
  }
  // Ignored gradients go to one more shard, which nobody reads.
  const auto shard_of = [&](const float* row) {
    return row == nullptr ? shards : (hash_of(row) >> kShardShift) & (shards - 1);
  };
  shard_starts_.assign(shards + 3, 0);
  for (const float* row : rows_) ++shard_starts_[shard_of(row) + 2];
  std::partial_sum(shard_starts_.begin(), shard_starts_.end(), shard_starts_.begin());
  by_shard_.resize(rows_.size());
  const std::uint32_t* gradient = gradients_.data();
  for (float* row : rows_) {
    by_shard_[shard_starts_[shard_of(row) + 1]++] = {row, gradient};
    gradient += words_;
  }
  shard_starts_.resize(shards + 1);
}

std::size_t GradientSorter::shards_for(std::size_t tasks) {
  return std::min(std::bit_ceil(tasks), kMostShards);
}

void GradientSorter::for_each_shard(std::span<const GradientLog> logs,
                                    absl::FunctionRef<void(const kernels::RowGradients&)> apply) {
  scratch_.resize(worker_count());
  parallel_for(logs.front().shard_starts_.size() - 1,
               [&](std::size_t shard) { apply(sort(logs, shard, scratch_[worker_index()])); });
}

kernels::RowGradients GradientSorter::sort(std::span<const GradientLog> logs, std::size_t shard,
                                           Scratch& scratch) {
  const auto entries_of = [&](const GradientLog& log) {
    return std::span(log.by_shard_.data() + log.shard_starts_[shard],
                     log.by_shard_.data() + log.shard_starts_[shard + 1]);
  };
  std::size_t count = 0;
  for (const GradientLog& log : logs) count += entries_of(log).size();
  auto& [slots, rows, starts, row_of_entry, gradients] = scratch;
  // Rows are numbered from 1 as they first appear; 0 marks a free slot.
  slots.assign(std::bit_ceil(4 * count), 0);
  rows.resize(count + 1);
  starts.assign(count + 2, 0);
  row_of_entry.resize(count);
  gradients.resize(count);

  std::uint32_t distinct = 0;
  std::uint32_t* noted = row_of_entry.data();
  const std::size_t mask = slots.size() - 1;
  for (const GradientLog& log : logs) {
    for (const GradientLog::Entry& entry : entries_of(log)) {
      std::size_t slot = (hash_of(entry.row) >> kSlotShift) & mask;
      // With the row itself under number 0, a free slot ends the search just as its own slot does.
      for (rows[0] = entry.row; rows[slots[slot]] != entry.row;) slot = (slot + 1) & mask;
      const std::uint32_t is_new = slots[slot] == 0 ? 1 : 0;
      distinct += is_new;
      const std::uint32_t number = slots[slot] += distinct & (0U - is_new);
      rows[number] = entry.row;
      ++starts[number + 1];
      *noted++ = number;
    }
  }
  std::partial_sum(starts.begin(), starts.begin() + distinct + 1, starts.begin());
  noted = row_of_entry.data();
  for (const GradientLog& log : logs) {
    for (const GradientLog::Entry& entry : entries_of(log)) gradients[starts[*noted++]++] = entry.gradient;
  }
  return {std::span(rows).subspan(1, distinct), starts.data(), gradients};
}

}  // namespace amble
