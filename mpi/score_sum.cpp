#include "score_sum.h"

#include <algorithm>
#include <array>

#include "base/threads.h"
#include "kernels/dense.h"
#include "kernels/half.h"

namespace amble::mpi {
namespace {

// In scores: what stays in the first-level cache, and what is worth a task.
constexpr std::size_t kRun = 2048;
constexpr std::size_t kTask = 32 * kRun;

void make_room(Array<float>& buffer, std::size_t size) {
  if (buffer.size() < size) buffer = Array<float>(size + size / 4);
}

}  // namespace

std::span<float> ScoreSum::share(Array<float>& packed, std::size_t rank) const {
  if (swaps()) return {packed.data(), scores_.size() / 2};
  const auto edge = [&](std::size_t at) {
    return packed.data() + scores_.size() / kernels::kLineFloats * at / size_ * kernels::kLineFloats / 2;
  };
  return {edge(rank), edge(rank + 1)};
}

void ScoreSum::pack(std::span<float> scores) {
  scores_ = scores;
  make_room(own_, scores.size() / 2);
  parallel_blocks(scores.size(), kTask, [&](std::size_t begin, std::size_t end) {
    kernels::narrow(scores.data() + begin, end - begin, own_.data() + begin / 2);
  });
}

void ScoreSum::start() {
  sent_all_ = false;
  parts_[rank_] = share(own_, rank_);
  const std::size_t length = parts_[rank_].size();
  make_room(received_, length * (size_ - 1));
  if (!swaps()) make_room(sums_, scores_.size() / 2);
  // Each rank begins with its next neighbour, so that they do not all send to the same one at once.
  for (std::size_t step = 1; step < size_; ++step) {
    const std::size_t other = (rank_ + step) % size_;
    parts_[other] = {received_.data() + (step - 1) * length, length};
    partial_.receive(parts_[other], other, kPartialScores);
    if (!swaps()) summed_.receive(share(sums_, other), other, kSummedScores);
    sends_.send(share(own_, other), other, kPartialScores);
  }
}

bool ScoreSum::advance() {
  if (sent_all_) return true;
  if (!partial_.done()) return false;
  if (!swaps()) send_sums();
  sent_all_ = true;
  return true;
}

// For at most kRun scores.
void ScoreSum::add_parts(std::size_t first, std::span<float> sums) const {
  alignas(64) std::array<float, kRun> part;
  kernels::widen(parts_[0].data() + first / 2, sums.size(), sums.data());
  for (std::size_t rank = 1; rank < size_; ++rank) {
    kernels::widen(parts_[rank].data() + first / 2, sums.size(), part.data());
    kernels::add_scaled(part.data(), 1, sums.size(), sums.data());
  }
}

void ScoreSum::send_sums() {
  const std::span<float> packed = share(sums_, rank_);
  alignas(64) std::array<float, kRun> sums;
  for (std::size_t first = 0; first < 2 * packed.size(); first += kRun) {
    const std::size_t count = std::min(kRun, 2 * packed.size() - first);
    add_parts(first, std::span(sums).first(count));
    kernels::narrow(sums.data(), count, packed.data() + first / 2);
  }
  for (std::size_t step = 1; step < size_; ++step) sends_.send(packed, (rank_ + step) % size_, kSummedScores);
}

void ScoreSum::unpack() const {
  parallel_blocks(scores_.size(), kTask, [&](std::size_t begin, std::size_t end) {
    if (!swaps()) return kernels::widen(sums_.data() + begin / 2, end - begin, scores_.data() + begin);
    for (std::size_t first = begin; first < end; first += kRun) {
      add_parts(first, scores_.subspan(first, std::min(kRun, end - first)));
    }
  });
}

}  // namespace amble::mpi
