#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace amble::mpi {

enum Tag : std::uint8_t { kPartialScores, kSummedScores, kFailure, kPing, kTraded };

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
  /// Done only once it has been received.
  void send_surely(std::string_view bytes, std::size_t rank, Tag tag) {
    MPI_Issend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, static_cast<int>(rank), tag,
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

/// A short message from any rank, if one has come.
inline std::optional<std::string> take_message(Tag tag) {
  int arrived = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &arrived, &status);
  if (arrived == 0) return std::nullopt;
  int length = 0;
  MPI_Get_count(&status, MPI_BYTE, &length);
  std::string message(static_cast<std::size_t>(length), '\0');
  MPI_Recv(message.data(), length, MPI_BYTE, status.MPI_SOURCE, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  return message;
}

}  // namespace amble::mpi
