#pragma once

#include <array>
#include <csignal>

namespace amble::cli {

/// While it lives, Ctrl-C, SIGTERM and SIGUSR1 (which mpirun passes on) ask the work to stop, so that a
/// checkpoint can be saved. Another one, a second or more later, ends the process at once.
class Interrupts {
 public:
  Interrupts();
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  /// The number of the signal that came, or 0. May be called from any thread.
  static int received();

  /// While it lives, the first signal ends the process: a wait for input polls nothing and has nothing to
  /// save.
  class AtOnce {
   public:
    AtOnce();
    AtOnce(const AtOnce&) = delete;
    AtOnce& operator=(const AtOnce&) = delete;
    ~AtOnce();
  };

 private:
  static constexpr std::array kSignals = {SIGINT, SIGTERM, SIGUSR1};
  std::array<struct sigaction, kSignals.size()> previous_{};
};

}  // namespace amble::cli
