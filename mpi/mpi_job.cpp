#include "mpi_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>
#include <utility>

#include "amble/error.h"
#include "cores.h"

namespace amble::mpi {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr microseconds kBusyPause(200);
constexpr milliseconds kIdlePause(50);
/// Most failures are the same on all ranks. Rank 0 gets this long to meet its own, which needs no rank's
/// name.
constexpr seconds kGrace(1);
constexpr seconds kLongestSilence(30);

std::size_t ask(int (*question)(MPI_Comm, int*)) {
  int answer = 0;
  question(MPI_COMM_WORLD, &answer);
  return static_cast<std::size_t>(answer);
}

std::string machine_name() {
  std::array<char, MPI_MAX_PROCESSOR_NAME> name = {};
  int length = 0;
  MPI_Get_processor_name(name.data(), &length);
  return name.data();
}

}  // namespace

MpiJob::MpiJob() {
  int granted = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &granted);
  rank_ = ask(MPI_Comm_rank);
  size_ = ask(MPI_Comm_size);
  threads_ = claim_cores();
  mover_ = std::thread(&MpiJob::keep_moving, this);
}

void MpiJob::keep_moving() {
  std::unique_lock lock(mutex_);
  while (!ending_) {
    move_on();
    lost_ = failure_ && Clock::now() - failed_at_ > kGrace;
    wake_.wait_for(lock, Clock::now() - last_sum_ < kIdlePause ? kBusyPause : microseconds(kIdlePause));
  }
}

void MpiJob::move_on() {
  take_failure();
  for (ScoreSum& sum : under_way_) {
    if (!sum.advance()) break;
  }
}

// The message is the exit status in one byte, and then the text.
void MpiJob::send_failure(const cli::Failure& failure, std::size_t to) {
  const std::string& message = told_.emplace_back(static_cast<char>(failure.status) + failure.message);
  // Synchronous, so that it is done only when it has been received.
  MPI_Issend(message.data(), static_cast<int>(message.size()), MPI_BYTE, static_cast<int>(to), kFailure,
             MPI_COMM_WORLD, telling_.add());
}

void MpiJob::take_failure() {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, kFailure, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return;
  int length = 0;
  MPI_Get_count(&status, MPI_BYTE, &length);
  std::string message(static_cast<std::size_t>(length), '\0');
  MPI_Recv(message.data(), length, MPI_BYTE, status.MPI_SOURCE, kFailure, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  const int exit_status = static_cast<unsigned char>(message[0]);
  // Rank 0 has said why, and the others write no file, so they have nothing to clear away.
  if (rank_ != 0) std::_Exit(exit_status);
  if (failure_) return;
  failure_ = {exit_status, message.substr(1)};
  failed_at_ = Clock::now();
}

bool MpiJob::poll(absl::FunctionRef<bool()> done, Clock::duration patience) {
  const Clock::time_point start = Clock::now();
  for (Clock::duration waited{}; waited < patience; waited = Clock::now() - start) {
    if (const std::scoped_lock lock(mutex_); move_on(), done()) return true;
    // A long wait leaves the core to others, and is made an eighth longer at most.
    if (waited < milliseconds(1)) {
      std::this_thread::yield();
    } else {
      std::this_thread::sleep_for(std::min<Clock::duration>(waited / 8, milliseconds(1)));
    }
  }
  return false;
}

void MpiJob::wait(absl::FunctionRef<bool()> done) {
  poll([&] {
    if (failure_) throw Cancelled();
    return done();
  });
}

void MpiJob::complete(absl::FunctionRef<void(MPI_Request*)> start) {
  {
    const std::scoped_lock lock(mutex_);
    start(collective_.add());
  }
  wait([&] { return collective_.done(); });
}

void MpiJob::start_sum(std::span<float> values) {
  std::list<ScoreSum> sum;
  std::unique_lock lock(mutex_);
  if (!spare_.empty() && spare_.front().is_delivered()) {
    sum.splice(sum.end(), spare_, spare_.begin());
  } else {
    sum.emplace_back(rank_, size_);
  }
  lock.unlock();
  sum.front().pack(values);
  lock.lock();
  sum.front().start();
  under_way_.splice(under_way_.end(), sum);
  if (Clock::now() - std::exchange(last_sum_, Clock::now()) >= kIdlePause) wake_.notify_one();
}

void MpiJob::finish_sum() {
  wait([&] {
    if (!under_way_.front().has_arrived()) return false;
    spare_.splice(spare_.end(), under_way_, under_way_.begin());
    return true;
  });
  spare_.back().unpack();
}

std::vector<std::string> MpiJob::exchange(std::string_view message) {
  lengths_.assign(size_, static_cast<int>(message.size()));
  complete([&](MPI_Request* request) {
    MPI_Iallgather(MPI_IN_PLACE, 0, MPI_INT, lengths_.data(), 1, MPI_INT, MPI_COMM_WORLD, request);
  });
  offsets_.assign(1, 0);
  std::partial_sum(lengths_.begin(), lengths_.end(), std::back_inserter(offsets_));
  messages_.resize(offsets_.back());
  std::ranges::copy(message, messages_.begin() + offsets_[rank_]);
  complete([&](MPI_Request* request) {
    MPI_Iallgatherv(MPI_IN_PLACE, 0, MPI_BYTE, messages_.data(), lengths_.data(), offsets_.data(), MPI_BYTE,
                    MPI_COMM_WORLD, request);
  });
  std::vector<std::string> all;
  for (std::size_t rank = 0; rank < size_; ++rank)
    all.push_back(messages_.substr(offsets_[rank], lengths_[rank]));
  return all;
}

std::span<const float> MpiJob::gather(std::span<const float> values) {
  gathered_.resize(values.size() * (rank_ == 0 ? size_ : 1));
  std::ranges::copy(values, gathered_.begin());
  const auto count = static_cast<int>(values.size());
  complete([&](MPI_Request* request) {
    MPI_Igather(rank_ == 0 ? MPI_IN_PLACE : gathered_.data(), count, MPI_FLOAT, gathered_.data(), count,
                MPI_FLOAT, 0, MPI_COMM_WORLD, request);
  });
  return gathered_;
}

cli::Failure MpiJob::settle(std::optional<cli::Failure> own) {
  if (rank_ == 0 && own) return *own;
  if (own) {
    const std::scoped_lock lock(mutex_);
    own->message = fmt::format("rank {} on {}: {}", rank_, machine_name(), own->message);
    send_failure(*own, 0);
  }
  poll([&] { return failure_ && (own = failure_); }, kLongestSilence);
  return own.value_or(cli::Failure{1, "another rank has failed"});
}

int MpiJob::end(int status) {
  if (status != 0 && size_ > 1) {
    for (std::size_t rank = 1; rank < size_ && rank_ == 0; ++rank) {
      const std::scoped_lock lock(mutex_);
      send_failure({status}, rank);
    }
    poll([&] { return telling_.done(); }, kGrace);
    // MPI_Finalize would wait for the messages that were given up.
    std::_Exit(status);
  }
  poll([&] { return ending_ = std::ranges::all_of(spare_, &ScoreSum::is_delivered); });
  wake_.notify_one();
  mover_.join();
  MPI_Finalize();
  return status;
}

}  // namespace amble::mpi
