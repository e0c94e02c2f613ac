#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

namespace amble {

/// Fetches each of some items when it is first needed. Safe to use from several threads.
class OnDemand {
 public:
  /// If `fetch` throws, the next need tries again.
  OnDemand(std::size_t count, std::function<void(std::size_t)> fetch)
      : fetch_(std::move(fetch)), held_(count) {}

  void need(std::size_t item) {
    if (!held_[item].load(std::memory_order_acquire)) fetch_once(item);
  }

 private:
  [[gnu::noinline]] void fetch_once(std::size_t item) {
    const std::scoped_lock lock(mutex_);
    if (held_[item]) return;
    fetch_(item);
    held_[item] = true;
  }

  std::function<void(std::size_t)> fetch_;
  std::vector<std::atomic<bool>> held_;
  std::mutex mutex_;
};

/// Room for values that come on demand. It takes up memory only where it is written, a small page at a time.
template <class T>
class Room {
 public:
  explicit Room(std::size_t size) : values_(std::make_unique_for_overwrite<T[]>(size)), size_(size) {}

  std::span<T> all() const { return {values_.get(), size_}; }

 private:
  std::unique_ptr<T[]> values_;
  std::size_t size_;
};

}  // namespace amble
