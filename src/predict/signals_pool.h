#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <vector>

#include "predict/signals.h"

namespace amble {

/// Lends out Signals, which take time to make since they have room for every node. Safe to use from several
/// threads. On a very large network there are fewer of them than threads, and a borrower may wait.
class SignalsPool {
 public:
  using Loan = std::unique_ptr<Signals, std::function<void(Signals*)>>;

  /// `evidence` must outlive this, and this its loans.
  explicit SignalsPool(const LinkEvidence& evidence) : evidence_(evidence) {}

  /// The most that a pool holds for so many threads.
  static std::uint64_t bytes(std::uint64_t nodes, std::size_t threads);

  Loan borrow();

 private:
  const LinkEvidence& evidence_;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Signals>> idle_;
  std::size_t lent_ = 0;
};

}  // namespace amble
