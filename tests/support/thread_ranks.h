#pragma once

#include <algorithm>
#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <thread>

#include "amble/collective.h"
#include "amble/error.h"

namespace amble {

/// A Collective whose ranks are threads. Its sums are of floats, in the order of the ranks.
class ThreadRanks final : public Collective {
 public:
  /// Calls `work` on so many ranks at once, and rethrows the first exception.
  static void run(std::size_t size, const std::function<void(Collective&)>& work) {
    Shared shared = {.posted = std::vector<std::string>(size)};
    std::vector<std::thread> threads;
    for (std::size_t rank = 0; rank < size; ++rank) {
      threads.emplace_back([&, rank] {
        try {
          ThreadRanks ranks(shared, rank, size);
          work(ranks);
        } catch (const std::exception&) {
          const std::scoped_lock lock(shared.mutex);
          if (!shared.failure) shared.failure = std::current_exception();
          shared.changed.notify_all();
        }
      });
    }
    for (std::thread& thread : threads) thread.join();
    if (shared.failure) std::rethrow_exception(shared.failure);
  }

  std::size_t rank() const override { return rank_; }
  std::size_t size() const override { return size_; }
  void start_sum(std::span<float> values) override { sums_.push_back(values); }

  void finish_sum() override {
    const std::span<float> values = sums_.front();
    sums_.pop_front();
    const float* all = gather(values).data();
    float* sums = values.data();
    const std::size_t count = values.size();
    std::copy_n(all, count, sums);
    for (std::size_t rank = 1; rank < size_; ++rank) {
      for (std::size_t at = 0; at < count; ++at) sums[at] += all[rank * count + at];
    }
  }

  std::vector<std::string> exchange(std::string_view message) override {
    std::unique_lock lock(shared_.mutex);
    shared_.posted[rank_] = message;
    const std::size_t wanted = ++exchanges_ * size_;
    if (++shared_.posts == wanted) shared_.complete = shared_.posted;
    shared_.changed.notify_all();
    shared_.changed.wait(lock, [&] { return shared_.posts >= wanted || shared_.failure; });
    if (shared_.posts < wanted) throw Cancelled();
    return shared_.complete;
  }

  std::span<const float> gather(std::span<const float> values) override {
    gathered_.resize(values.size() * size_);
    char* end = reinterpret_cast<char*>(gathered_.data());
    for (const std::string& part :
         exchange({reinterpret_cast<const char*>(values.data()), values.size_bytes()}))
      end += part.copy(end, values.size_bytes());
    return gathered_;
  }

 private:
  struct Shared {
    std::mutex mutex;
    std::condition_variable changed;
    std::vector<std::string> posted;
    std::vector<std::string> complete;
    std::size_t posts = 0;
    std::exception_ptr failure;
  };

  ThreadRanks(Shared& shared, std::size_t rank, std::size_t size)
      : shared_(shared), rank_(rank), size_(size) {}

  Shared& shared_;
  std::size_t rank_;
  std::size_t size_;
  std::size_t exchanges_ = 0;
  std::deque<std::span<float>> sums_;
  std::vector<float> gathered_;
};

}  // namespace amble
