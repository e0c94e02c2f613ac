#include "predict/signals_pool.h"

#include <algorithm>

namespace amble {
namespace {

// Three SparseSums, and the peers' places.
constexpr std::uint64_t kBytesPerNode =
    3 * (sizeof(Sums) + sizeof(std::uint64_t) + sizeof(NodeIndex)) + sizeof(std::uint16_t);
constexpr std::uint64_t kMostBytes = std::uint64_t{2} << 30U;

std::uint64_t most_loans(std::uint64_t nodes) {
  return std::max<std::uint64_t>(kMostBytes / (kBytesPerNode * (nodes + 1)), 2);
}

}  // namespace

std::uint64_t SignalsPool::bytes(std::uint64_t nodes, std::size_t threads) {
  return std::min<std::uint64_t>(threads, most_loans(nodes)) * nodes * kBytesPerNode;
}

SignalsPool::Loan SignalsPool::borrow() {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return lent_ < most_loans(evidence_.links.graph().node_count()); });
  // With room for all, so that taking one back cannot throw.
  idle_.reserve(idle_.size() + lent_ + 1);
  if (idle_.empty()) idle_.push_back(std::make_unique<Signals>(evidence_));
  Signals* signals = idle_.back().release();
  idle_.pop_back();
  ++lent_;
  return {signals, [this](Signals* lent) {
            const std::scoped_lock returning(mutex_);
            idle_.emplace_back(lent);
            --lent_;
            returned_.notify_one();
          }};
}

}  // namespace amble
