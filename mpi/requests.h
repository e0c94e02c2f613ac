#pragma once

#include <mpi.h>

#include <cstdint>
#include <span>
#include <vector>

namespace amble::mpi {

enum Tag : std::uint8_t { kPartialScores, kSummedScores, kFailure };

/// Messages that are under way. Their memory must stay until done() has been true.
class Requests {
 public:
  template <class T>
  void send(std::span<T> values, std::size_t rank, Tag tag) {
    MPI_Isend(values.data(), static_cast<int>(values.size_bytes()), MPI_BYTE, static_cast<int>(rank), tag,
              MPI_COMM_WORLD, add());
  }
  template <class T>
  void receive(std::span<T> values, std::size_t rank, Tag tag) {
    MPI_Irecv(values.data(), static_cast<int>(values.size_bytes()), MPI_BYTE, static_cast<int>(rank), tag,
              MPI_COMM_WORLD, add());
  }
  /// For any other call that starts one.
  MPI_Request* add() { return &requests_.emplace_back(); }

  /// Also lets MPI move them on.
  bool done() {
    int all = 0;
    MPI_Testall(static_cast<int>(requests_.size()), requests_.data(), &all, MPI_STATUSES_IGNORE);
    if (all != 0) requests_.clear();
    return all != 0;
  }

 private:
  std::vector<MPI_Request> requests_;
};

}  // namespace amble::mpi
