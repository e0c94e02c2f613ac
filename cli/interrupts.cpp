#include "interrupts.h"

#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <ctime>

namespace amble::cli {
namespace {

std::atomic<bool> at_once;
std::atomic<int> first_signal;
std::atomic<std::int64_t> first_signal_ms;

std::int64_t now_ms() {
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1000 + now.tv_nsec / 1'000'000;
}

void on_signal(int number) {
  if (at_once) std::_Exit(128 + number);
  // `timeout` and batch schedulers send each signal twice, to the process and to its group.
  std::int64_t first = 0;
  if (first_signal_ms.compare_exchange_strong(first, now_ms())) {
    first_signal = number;
  } else if (now_ms() - first >= 1000) {
    std::_Exit(128 + number);
  }
}

}  // namespace

Interrupts::Interrupts() {
  first_signal = 0;
  first_signal_ms = 0;
  struct sigaction action = {};
  action.sa_handler = on_signal;
  action.sa_flags = SA_RESTART;
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &action, &previous_[i]);
}

Interrupts::~Interrupts() {
  for (std::size_t i = 0; i < kSignals.size(); ++i) sigaction(kSignals[i], &previous_[i], nullptr);
}

Interrupts::AtOnce::AtOnce() {
  at_once = true;
}

Interrupts::AtOnce::~AtOnce() {
  at_once = false;
}

int Interrupts::received() {
  return first_signal.load(std::memory_order_relaxed);
}

}  // namespace amble::cli
