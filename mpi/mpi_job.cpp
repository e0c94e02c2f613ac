#include "mpi_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <numeric>

#include "amble/error.h"
#include "base/system.h"
#include "cores.h"
#include "interrupts.h"

namespace amble::mpi {
namespace {

using std::chrono::microseconds;
using std::chrono::milliseconds;
using std::chrono::seconds;

constexpr microseconds kBusyPause(200);
constexpr milliseconds kIdlePause(50);
constexpr milliseconds kPingEvery(100);
/// Most failures are the same on all ranks. Rank 0 gets this long to meet its own, which needs no rank's
/// name.
constexpr seconds kGrace(1);
constexpr seconds kLongestSilence(30);

std::size_t ask(int (*question)(MPI_Comm, int*), MPI_Comm ranks) {
  int answer = 0;
  question(ranks, &answer);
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
  rank_ = ask(MPI_Comm_rank, MPI_COMM_WORLD);
  size_ = ask(MPI_Comm_size, MPI_COMM_WORLD);
  if (granted < MPI_THREAD_SERIALIZED) {
    if (rank_ == 0)
      std::fputs(
          "amble: this MPI library takes calls from one thread only. Build amble with one that grants "
          "MPI_THREAD_SERIALIZED, as Open MPI and MPICH do.\n",
          stderr);
    MPI_Finalize();
    std::_Exit(EXIT_FAILURE);
  }
  MPI_Comm machine = MPI_COMM_NULL;
  MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &machine);
  bound_ = system::own_cores();
  threads_ = claim_cores(machine);
  // Two ranks of one machine copy each other's scores straight from memory, which takes less than waking a
  // thread.
  sums_need_moving_ = size_ > 2 || ask(MPI_Comm_size, machine) < size_;
  MPI_Comm_free(&machine);
  for (std::size_t other = 0; other < size_; ++other) {
    if ((other == 0) != (rank_ == 0)) watched_[other] = {};
  }
  const std::uint64_t quota = threads_for(own_share(system::processor_allowances(), this));
  threads_ = static_cast<std::int64_t>(std::min<std::uint64_t>(threads_, quota));
  // No rank may fail, and say so, while another is still here.
  MPI_Barrier(MPI_COMM_WORLD);
  mover_ = std::thread(&MpiJob::keep_moving, this);
}

std::int64_t MpiJob::settle_threads(std::int64_t asked) {
  if (asked == 0) return threads_;
  // A binding with room for them all may well be the user's own.
  if (asked <= std::ssize(bound_)) system::run_on(bound_);
  return asked;
}

void MpiJob::keep_moving() {
  std::unique_lock lock(mutex_);
  while (!ending_) {
    move_on();
    while (take_message(kPing)) continue;
    lost_ = grace_is_over();
    wake_.wait_for(lock, sums_need_moving_ && !sums_are_still() ? kBusyPause : microseconds(kIdlePause));
  }
}

bool MpiJob::grace_is_over() const {
  return failure_ && Clock::now() - failed_at_ > kGrace;
}

bool MpiJob::sums_are_still() {
  const auto is_still = [](ScoreSum& sum) { return sum.has_arrived() && sum.is_delivered(); };
  return std::ranges::all_of(under_way_, is_still) && std::ranges::all_of(spare_, is_still);
}

void MpiJob::move_on() {
  take_failure();
  for (ScoreSum& sum : under_way_) {
    if (!sum.advance()) break;
  }
}

// The message is the exit status in one byte, and then the text.
void MpiJob::send_failure(const cli::Failure& failure, std::size_t to) {
  telling_.send_surely(told_.emplace_back(static_cast<char>(failure.status) + failure.message), to, kFailure);
}

void MpiJob::take_failure() {
  const std::optional<std::string> message = take_message(kFailure);
  if (!message) return;
  const int status = static_cast<unsigned char>(message->front());
  // Rank 0 has said why, and the others write no file, so they have nothing to clear away.
  if (rank_ != 0) std::_Exit(status);
  if (failure_) return;
  failure_ = {status, message->substr(1)};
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
  const auto is_over = [&] {
    if (grace_is_over()) throw Cancelled();
    return done();
  };
  while (!poll(is_over, kPingEvery)) ping();
}

// However busy a rank is, its own thread answers. Rank 0 watches the others, and they watch it.
void MpiJob::ping() {
  // When a rank dies, a launcher sends the others SIGTERM, and soon kills them with their files unfinished.
  const int most_missed = cli::Interrupts::received() == SIGTERM ? 5 : 600;
  const std::scoped_lock lock(mutex_);
  for (auto& [rank, watch] : watched_) {
    if (watch.ping.done()) {
      watch.missed = 0;
      watch.ping.send_surely({}, rank, kPing);
    } else if (++watch.missed >= most_missed) {
      throw Error(fmt::format("rank {} does not answer; it has died, or cannot be reached", rank));
    }
  }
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
  lock.unlock();
  if (sums_need_moving_) wake_.notify_one();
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

// In turn t, the ranks whose numbers add up to t trade. The pieces stay in the caches on their way.
void MpiJob::trade(std::span<std::byte> blocks) {
  constexpr std::size_t kPiece = std::size_t{1} << 20U;
  const std::size_t length = blocks.size() / size_;
  sent_.resize(kPiece);
  received_.resize(kPiece);
  for (std::size_t turn = 0; turn < size_; ++turn) {
    const std::size_t other = (turn + size_ - rank_) % size_;
    for (std::size_t at = 0; at < length && other != rank_; at += kPiece) {
      const std::span<std::byte> piece = blocks.subspan(other * length + at, std::min(kPiece, length - at));
      std::ranges::copy(piece, sent_.begin());
      {
        const std::scoped_lock lock(mutex_);
        collective_.receive(std::span(received_).first(piece.size()), other, kTraded);
        collective_.send(std::span(sent_).first(piece.size()), other, kTraded);
      }
      wait([&] { return collective_.done(); });
      std::copy_n(received_.begin(), piece.size(), piece.begin());
    }
  }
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
  poll([&] { return ending_ = sums_are_still(); });
  wake_.notify_one();
  mover_.join();
  MPI_Finalize();
  return status;
}

}  // namespace amble::mpi
