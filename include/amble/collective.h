#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace amble {

/// The processes that share one run, each with a slice of every table's columns. All of them make the same
/// calls in the same order, from the thread that started the run. Once a rank has failed, the calls of the
/// others must throw and not wait for it; a call that has thrown touches none of the caller's memory again.
class Collective {
 public:
  virtual ~Collective() = default;
  virtual std::size_t rank() const = 0;
  virtual std::size_t size() const = 0;

  /// Starts to replace each value by its sum over the ranks, which is the same bytes on all of them. It is
  /// for scores: their number is a multiple of 16, and they may travel in half precision.
  virtual void start_sum(std::span<float> values) = 0;
  /// Waits for the oldest sum that is under way. Its values are not to be touched until then.
  virtual void finish_sum() = 0;

  /// Every rank's message, in the order of the ranks. For short ones, of any length and any bytes.
  virtual std::vector<std::string> exchange(std::string_view message) = 0;
  /// On rank 0, every rank's values end to end, valid until the next call. All give equally many.
  virtual std::span<const float> gather(std::span<const float> values) = 0;
  /// An all-to-all in place. `blocks` is size() blocks of one length, the same on all ranks. Block r goes to
  /// rank r, and what that rank has for this one takes its place. By default it goes through exchange().
  virtual void trade(std::span<std::byte> blocks);
};

}  // namespace amble
