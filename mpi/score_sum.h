#pragma once

#include <span>
#include <vector>

#include "amble/array.h"
#include "requests.h"

namespace amble::mpi {

/// One sum of scores over the ranks, which travel in half precision. Each rank adds up one share of them, in
/// the order of the ranks, and sends the result to the others. Two ranks just swap their scores, which is as
/// few bytes in one step. MPI's own reductions promise neither an order nor the same bytes everywhere.
///
/// The steps are called in the order below, and each for several sums in the order of their starts. Only
/// pack() and unpack() touch the caller's scores, and only the others call MPI.
class ScoreSum {
 public:
  ScoreSum(std::size_t rank, std::size_t size) : rank_(rank), size_(size), parts_(size) {}

  void pack(std::span<float> scores);
  void start();
  /// Does what has become possible. True once this rank has sent all that it has to.
  bool advance();
  bool has_arrived() { return sent_all_ && summed_.done(); }
  void unpack() const;
  /// Whether it can be used again.
  bool is_delivered() { return sends_.done(); }

 private:
  bool swaps() const { return size_ == 2; }
  std::span<float> share(Array<float>& packed, std::size_t rank) const;
  void add_parts(std::size_t first, std::span<float> sums) const;
  void send_sums();

  std::size_t rank_;
  std::size_t size_;
  std::span<float> scores_;
  /// These hold two halves in each float's place.
  Array<float> own_;
  Array<float> received_;
  Array<float> sums_;
  /// Each rank's part of the share that this one adds up.
  std::vector<std::span<float>> parts_;
  Requests sends_;
  Requests partial_;
  Requests summed_;
  bool sent_all_ = false;
};

}  // namespace amble::mpi
