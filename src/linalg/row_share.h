#pragma once

#include <absl/functional/function_ref.h>

#include <algorithm>
#include <cstddef>

#include "base/collective.h"
#include "base/threads.h"

namespace amble {

/// Which rows of a tall matrix this process holds. They are dealt to the ranks in blocks, like cards, and one
/// block for each rank makes a stripe. A process that is alone has one block.
class RowShare {
 public:
  using Work = absl::FunctionRef<void(std::size_t begin, std::size_t end)>;

  RowShare() = default;
  RowShare(std::size_t rows, Collective* ranks)
      : rows_(rows), ranks_(ranks), rank_(rank_in(ranks)), size_(size_of(ranks)) {
    // Long enough to be worth a message, and short enough for a stripe to stay in the caches.
    constexpr std::size_t kLongestBlock = 3072;
    const std::size_t even = std::max<std::size_t>((rows + size_ - 1) / size_, 1);
    block_ = size_ == 1 ? even : std::min(even, kLongestBlock);
  }

  std::size_t rows() const { return rows_; }
  Collective* ranks() const { return ranks_; }
  std::size_t rank() const { return rank_; }
  std::size_t rank_count() const { return size_; }
  std::size_t block() const { return block_; }
  std::size_t stripe() const { return block_ * size_; }
  std::size_t stripe_count() const { return (rows_ + stripe() - 1) / stripe(); }

  /// The first and the end of this process's rows in a stripe. They may be equal in the last.
  std::pair<std::size_t, std::size_t> own_in(std::size_t stripe_number) const {
    const std::size_t first = stripe_number * stripe() + rank_ * block_;
    return {std::min(first, rows_), std::min(first + block_, rows_)};
  }
  std::size_t own_count() const {
    const auto [first, end] = own_in(rows_ / stripe());
    return rows_ / stripe() * block_ + (end - first);
  }

  /// Calls `work` with the row numbers of runs of at most `most` adjacent rows, which together are this
  /// process's rows from its `begin`th up to its `end`th.
  void for_own(std::size_t begin, std::size_t end, std::size_t most, Work work) const {
    while (begin < end) {
      const std::size_t count = std::min({most, end - begin, block_ - begin % block_});
      const std::size_t first = own_in(begin / block_).first + begin % block_;
      work(first, first + count);
      begin += count;
    }
  }
  /// The same for all of them, in parallel.
  void for_all_own(std::size_t most, Work work) const {
    parallel_blocks(own_count(), most,
                    [&](std::size_t begin, std::size_t end) { for_own(begin, end, most, work); });
  }

 private:
  std::size_t rows_ = 0;
  Collective* ranks_ = nullptr;
  std::size_t rank_ = 0;
  std::size_t size_ = 1;
  std::size_t block_ = 1;
};

}  // namespace amble
