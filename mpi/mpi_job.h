#pragma once

#include <absl/functional/function_ref.h>

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <map>
#include <mutex>
#include <thread>

#include "job.h"
#include "score_sum.h"

namespace amble::mpi {

/// The ranks of MPI_COMM_WORLD. There is one in a process, from MPI's start to end().
///
/// MPI moves a message only while it is being called, so a thread of our own keeps calling it while the
/// caller computes. No call blocks, so that a failure elsewhere is always seen, and all that MPI may still
/// read or write belongs to this object.
class MpiJob final : public cli::Job {
 public:
  MpiJob();
  /// With the command's exit status, which it returns. A failure ends every rank, and this one at once.
  int end(int status);

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return size_; }
  void start_sum(std::span<float> values) override;
  void finish_sum() override;
  std::vector<std::string> exchange(std::string_view message) override;
  std::span<const float> gather(std::span<const float> values) override;
  void trade(std::span<std::byte> blocks) override;

  std::int64_t settle_threads(std::int64_t asked) override;
  bool is_lost() const override { return lost_; }
  cli::Failure settle(std::optional<cli::Failure> own) override;

 private:
  using Clock = std::chrono::steady_clock;

  struct Watch {
    Requests ping;
    int missed = 0;
  };

  void keep_moving();
  void move_on();
  bool sums_are_still();
  bool grace_is_over() const;
  void take_failure();
  /// Calls `done` under the lock until it is true, or false once `patience` has passed.
  bool poll(absl::FunctionRef<bool()> done, Clock::duration patience = Clock::duration::max());
  /// Throws Cancelled if another rank has failed, and Error if one has died.
  void wait(absl::FunctionRef<bool()> done);
  void ping();
  void complete(absl::FunctionRef<void(MPI_Request*)> start);
  void send_failure(const cli::Failure& failure, std::size_t to);

  std::size_t rank_ = 0;
  std::size_t size_ = 1;
  std::int64_t threads_ = 1;
  /// The cores that the launcher gave this rank.
  std::vector<int> bound_;
  bool sums_need_moving_ = true;

  /// Guards MPI and all that follows.
  std::mutex mutex_;
  std::list<ScoreSum> under_way_;
  std::list<ScoreSum> spare_;
  std::vector<int> lengths_;
  std::vector<int> offsets_;
  std::string messages_;
  Array<float> gathered_;
  Array<std::byte> sent_;
  Array<std::byte> received_;
  Requests collective_;

  /// On rank 0, the first that another rank has told of.
  std::optional<cli::Failure> failure_;
  Clock::time_point failed_at_;
  std::atomic<bool> lost_ = false;
  std::list<std::string> told_;
  Requests telling_;
  std::map<std::size_t, Watch> watched_;

  bool ending_ = false;
  std::condition_variable wake_;
  std::thread mover_;
};

}  // namespace amble::mpi
