#pragma once

#include <cstddef>
#include <span>

namespace amble {

/// The processes that share one run, each with a slice of every table's columns. All of them make the same
/// calls in the same order, from the thread that started the run.
class Collective {
 public:
  virtual ~Collective() = default;
  virtual std::size_t rank() const = 0;
  virtual std::size_t size() const = 0;

  /// Starts to replace each value by its sum over the ranks, which is the same bytes on all of them.
  virtual void start_sum(std::span<float> values) = 0;
  /// Waits for the oldest sum that is under way. Its values are not to be touched until then.
  virtual void finish_sum() = 0;
};

}  // namespace amble
